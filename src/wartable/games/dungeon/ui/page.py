"""Dungeon in the browser."""

from collections import Counter

from wartable.engine.contract import State
from wartable.engine.match import Match
from wartable.engine.steps import Move
from wartable.games.dungeon.rules import ACTIONS, FIGHT, Dungeon
from wartable.games.dungeon.terrain import ENEMY, GOLD, SIGNS
from wartable.service.page import Page
from wartable.words import counted, listed


def recap(match: Match, viewer: int | None) -> dict[str, object]:
    """Each different step of the player's path. At the end, also the whole map as it was left."""
    first = _dungeon(match.first_state())
    terrain = first.rules.terrain
    steps: dict[tuple[int, int], None] = {}  # a cell and a direction, in order
    cell, direction, last = terrain.start, 0, first
    for step, _, state in match.replay():
        if isinstance(step, Move) and step.action < FIGHT:
            direction = step.action  # a kill takes the step that met the enemy
        last = _dungeon(state)
        if (reached := last.position) != cell:
            steps[cell, direction] = None
            cell = reached
    width = terrain.width
    past: dict[str, object] = {
        "steps": [[at % width + 1, at // width + 1, ACTIONS[way]] for at, way in steps],
        "critical_factor": first.rules.critical_factor,  # the view does not have it
    }
    if match.outcome:
        signs = "".join(SIGNS[cell] for cell in last.cells)
        past["rows"] = [signs[at : at + width] for at in range(0, terrain.area, width)]
    return past


def why(match: Match, viewer: int | None) -> str:
    assert match.outcome is not None
    view = match.view(0)
    lost = f"{view['gold']:,} gold"
    if view["player"]["health"] == 0:
        blow, _ = match.latest_events(0, 2)
        kind = "A critical blow" if blow["critical"] else "The enemy's blow"
        potions = view["player"]["potions"]
        unused = f"with {counted(potions, 'potion')} unused" if potions else "with no potion left"
        return f"{kind} killed you {unused}, so you lost your {lost}."
    if match.outcome.winner is None:
        return f"The game stopped before you reached the finish, so your {lost} does not count."
    last = _dungeon(match.last_state())
    piles, enemies, loot = last.count(GOLD), last.count(ENEMY), last.rules.loot
    left = [f"{counted(piles, 'pile')} of gold"] if piles else []
    if enemies and loot:
        left.append(f"{counted(enemies, 'enemy', 'enemies')} worth {enemies * loot:,} gold")
    if not left:
        return "You reached the finish with all the gold on the map."
    return f"You reached the finish, but left behind {listed(left)}."


def statistics(match: Match) -> dict[str, list[int | str]]:
    last, view = _dungeon(match.last_state()), match.view(0)
    seen = Counter(event["kind"] for event in match.history(0) if event.get("by") != "enemy")
    piles, enemies = last.count(GOLD) + seen["gold"], last.count(ENEMY) + seen["kill"]
    return {
        "Gold carried": [view["gold"]],
        "Piles of gold found": [f"{seen['gold']:,} of {piles:,}"],
        "Enemies killed": [f"{seen['kill']:,} of {enemies:,}"],
        "Potions drunk": [seen["drink"]],
        "Steps taken": [seen["walk"] + seen["kill"]],
    }


def _dungeon(state: State) -> Dungeon:
    assert isinstance(state, Dungeon)
    return state


PAGE = Page(
    up_front=("width", "height", "enemies", "piles"), recap=recap, statistics=statistics, why=why
)
