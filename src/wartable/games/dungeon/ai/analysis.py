"""Dungeon's hints, odds and review."""

from collections.abc import Callable, Mapping
from statistics import fmean

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import Event, State
from wartable.engine.dice import Dice
from wartable.games.dungeon.ai import expert
from wartable.games.dungeon.ai.expert import Decision, guess_of, plan_for
from wartable.games.dungeon.ai.known_map import KnownMap
from wartable.games.dungeon.ai.odds import before_fight, during_fight
from wartable.games.dungeon.ai.prospects import prospects, prospects_of_winner
from wartable.games.dungeon.fighter import ALWAYS
from wartable.games.dungeon.rules import ACTIONS, DECLINE, DRINK, FACING, FIGHT, FIGHTING, Dungeon
from wartable.games.dungeon.terrain import FINISH
from wartable.words import counted, percent

GUESSES = 24  # at what the fog hides, averaged for each cost
GUESSED_CELLS = 100_000  # a large map gets fewer guesses
LEAST_COST = 1.0  # in gold

_REASONS = {
    expert.GATHER: "The nearest gold is {way}.",
    expert.EXPLORE: "The nearest cell that you have not seen is {way}.",
    expert.SEARCH: "You must fight to see more of the map. The finish may be {way}.",
    expert.OPEN: "The finish is {way}. Every way there takes a fight.",
    expert.LOOT: "An enemy drops {loot:,} gold, and that is worth the risk.",
    expert.LEAVE: "You know of no more gold that you can reach. The finish is {way}.",
    expert.RETREAT: "Another fight is not worth risking your {gold:,} gold. The finish is {way}.",
    expert.PRESS: "The enemy has {left:,} health left. You do not need a potion yet.",
    expert.SLAY: "The enemy has {left:,} health left, so your next blow kills it.",
    expert.RESCUE: "You have {health:,} health, so the enemy's next blow could kill you.",
    expert.BAIT: "You get the whole potion now, and the enemy may drink its own too early.",
}


class DungeonAnalyst(Analyst):
    def hint(self, seat: Seat) -> Hint:
        dungeon = guess_of(seat)
        decision = plan_for(dungeon)
        reason = _reason(dungeon, decision)
        if dungeon.phase == FACING and (win := before_fight(dungeon).figures["win"]) < 1:
            reason = f"You win this fight {percent(win)} of the time. {reason}"
        return Hint(ACTIONS[decision.action], reason)

    def odds(self, seat: Seat) -> Odds | None:
        if seat.view()["phase"] == "walking":
            return None
        dungeon = guess_of(seat)
        if dungeon.over:
            return None
        return before_fight(dungeon) if dungeon.phase == FACING else during_fight(dungeon)

    def cost_unit(self) -> str:
        return "gold"

    def cost(self, seat: Seat, played: int, best: int) -> float:
        """Steps are free and an enemy waits, so only leaving, fighting and potions can cost."""
        dungeon = guess_of(seat)
        if dungeon.phase == FIGHTING:
            chances = during_fight(dungeon).figures
            loss = _mean(
                seat, lambda one: _after(one, best, chances) - _after(one, played, chances)
            )
            is_blunder = played == DRINK and _wasted(dungeon) * 2 > dungeon.rules.potion_heal
        elif played == FIGHT:
            win = before_fight(dungeon).figures["win"]
            loss = _mean(seat, lambda one: prospects(one) - win * prospects_of_winner(one))
            is_blunder = win < 0.5
        elif played < FIGHT and _is_known_finish(dungeon, played):
            loss, is_blunder = _mean(seat, prospects) - int(dungeon.gold), False
        else:
            return 0.0
        # A blunder is pointed out even if the player is too safe, or too lost, to pay much for it.
        return loss if loss >= LEAST_COST else LEAST_COST if is_blunder else 0.0

    def standing(self, state: State, dice: Dice) -> float:
        assert isinstance(state, Dungeon)
        if state.over:
            return state.score(0)
        if state.phase == FIGHTING:
            return _after(state, plan_for(state).action, during_fight(state).figures)
        return prospects(state)

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        assert isinstance(after, Dungeon)
        rules, found = after.rules, []
        for event in events:
            if event["kind"] == "gold":
                found.append(Luck.drawn(0, "gold in piles", event["amount"], [rules.pile_gold]))
            elif event["kind"] == "fight":
                health = event["enemy"]["health"]
                found.append(Luck.drawn(0, "enemies' health", health, [rules.enemy_health], False))
            elif event["kind"] == "kill":
                drop = rules.potion_drop / ALWAYS
                found.append(Luck.chanced(0, "potions dropped", event["potion"], drop))
            elif event["kind"] == "blow":
                yours = event["by"] == "player"
                what = "critical blows dealt" if yours else "critical blows taken"
                chance = min(seat.view()[event["by"]]["critical"] / 100, 1)
                found.append(Luck.chanced(0, what, event["critical"], chance, yours))
        return found


def _reason(dungeon: Dungeon, decision: Decision) -> str:
    player, route = dungeon.player, decision.route
    if decision.motive == expert.TABLE:
        odds = during_fight(dungeon).figures
        attack, drink = percent(odds["attack"]), percent(odds["drink"])
        return f"You win {attack} of the time if you attack now, and {drink} if you drink."
    if decision.motive == expert.PRESS and player.potions == 0:
        return "You have no potion."
    if decision.motive == expert.PRESS and (wasted := _wasted(dungeon)):
        return f"A potion now would waste {wasted:,} of its {dungeon.rules.potion_heal:,} health."
    way = ""
    if route:
        way = f"{counted(route.steps, 'step')} away"
        way += f", past {counted(route.fights, 'enemy', 'enemies')}" if route.fights else ""
        way += " if you go round this enemy" if decision.action == DECLINE else ""
    return _REASONS[decision.motive].format(
        way=way,
        loot=dungeon.rules.loot,
        gold=dungeon.gold,
        left=dungeon.enemy.health,
        health=player.health,
    )


def _mean(seat: Seat, measure: Callable[[Dungeon], float]) -> float:
    """Over several guesses at what the fog hides."""
    guesses = min(GUESSES, GUESSED_CELLS // guess_of(seat).rules.terrain.area + 1)
    return fmean(measure(guess_of(seat)) for _ in range(guesses))


def _after(dungeon: Dungeon, action: int, chances: Mapping[str, float]) -> float:
    """The expected score after a move in a fight: its odds, times the prospects of the winner."""
    win = chances.get(ACTIONS[action], chances["win"])
    return win * prospects_of_winner(dungeon, _wasted(dungeon) if action == DRINK else 0)


def _wasted(dungeon: Dungeon) -> int:
    """How much of a potion would pass the maximum now."""
    player = dungeon.player
    return max(0, player.health + dungeon.rules.potion_heal - player.max_health)


def _is_known_finish(dungeon: Dungeon, direction: int) -> bool:
    known = KnownMap(dungeon)
    return known.cells[known.terrain.step(known.position, direction)] == FINISH


ANALYST = DungeonAnalyst
