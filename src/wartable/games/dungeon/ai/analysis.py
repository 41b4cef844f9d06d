"""Dungeon's hints, odds and review.

Steps are free and an enemy waits, so only leaving and fights can be mistakes. The cost of one is
the gold by which it lowers the expected score.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import cast

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import Event, Rules, State
from wartable.engine.game import Game
from wartable.games.dungeon.ai import expert
from wartable.games.dungeon.ai.campaign import middle
from wartable.games.dungeon.ai.expert import Decision, guess_of, plan_for
from wartable.games.dungeon.ai.known_map import KnownMap
from wartable.games.dungeon.ai.odds import (
    by_move,
    compared,
    fight_odds,
    next_win,
    prospects,
    prospects_of_winner,
    win_chance,
)
from wartable.games.dungeon.rules import (
    ACTIONS,
    ALWAYS,
    DECLINE,
    DRINK,
    FACING,
    FIGHT,
    Dungeon,
    DungeonRules,
)
from wartable.games.dungeon.terrain import ENEMY, GOLD, UNSEEN
from wartable.words import counted, percent

TRIFLE = 0.01  # of all the gold in the game

GUESSES = 24  # at what the fog hides, averaged for each cost
GUESSED_CELLS = 50_000  # a large map gets fewer guesses
LEAST_RISK = 0.0001  # a smaller loss of winning chance is never the cause of a death
LEAST_BLAME = 0.1  # nor is a choice that made a smaller share of the risk
LEAVING = (expert.LEAVE, expert.RETREAT)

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
    def __init__(self, game: Game, rules: Rules, players: Sequence[str] = ()) -> None:
        super().__init__(game, rules, players)
        assert isinstance(rules, DungeonRules)
        piles, enemies = rules.piles, rules.enemies
        if drawn := list(rules.drawn):
            piles, enemies = drawn.count(GOLD), drawn.count(ENEMY)
        worth = rules.gold + piles * middle(rules.pile_gold) + enemies * rules.loot
        self.least_cost = max(TRIFLE * int(worth), 1)

    def hint(self, seat: Seat) -> Hint:
        dungeon = guess_of(seat)
        decision = plan_for(dungeon)
        why = _reason(dungeon, decision)
        odds = fight_odds(dungeon) if dungeon.phase == FACING else None
        if odds and (odds.figures["win"] < 1 or "without_potions" in odds.figures):
            why = f"{odds.summary} {why}"
        return Hint(ACTIONS[decision.action], why)

    def odds(self, seat: Seat) -> Odds | None:
        if seat.view()["phase"] == "walking":
            return None
        dungeon = guess_of(seat)
        return None if dungeon.over else fight_odds(dungeon)

    def judge(self, choice: Choice) -> Lesson | None:
        seat, [played], end = choice.seat, choice.actions, choice.end
        assert isinstance(end, Dungeon)
        if played < FIGHT:
            (x, y), terrain = seat.view()["position"], end.rules.terrain
            reached = terrain.step((y - 1) * terrain.width + x - 1, played)
            has_left = end.winner == 0 and reached == end.position
            return _judge_leaving(guess_of(seat), played, end) if has_left else None
        if played == DECLINE:
            return None
        dungeon = guess_of(seat)
        died = end.player.health == 0 and end.kills == dungeon.kills
        if played == FIGHT:
            return _judge_fighting(seat, dungeon, died)
        return _judge_blow(seat, dungeon, played, died)

    def explain_death(self, seat: Seat, action: int, end: State) -> Lesson | None:
        if cast(Dungeon, end).player.health > 0:
            return None
        dungeon = guess_of(seat)
        detail = "No single move was clearly to blame."
        if dungeon.player.potions == 0:
            detail = "You had no potion, so you could only attack."
        if (win := win_chance(dungeon)) is not None:
            detail += f" Before your last move, your chance to win was {percent(win)}."
        return Lesson("You died in a fight.", detail, (), 0)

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


def _judge_leaving(dungeon: Dungeon, played: int, end: Dungeon) -> Lesson | None:
    """Whether to leave is judged by what the player knew, and the loss by the true map."""
    decision = plan_for(dungeon)
    if decision.action == played or decision.motive in LEAVING:
        return None
    truth, rules = end.copy(), end.rules
    truth.position = dungeon.position
    known, pile = KnownMap(truth, fog=False), middle(rules.pile_gold)
    left = pile * end.count(GOLD) + rules.loot * end.count(ENEMY)
    free = pile * known.clear(truth.position)
    detail = f"About {left:,} gold was still on the map"
    if free:
        detail += f", and {'all' if free == left else f'about {free:,}'} of it needed no fight."
    elif (win := win_chance(truth)) is not None:
        helped = ", with potions" if truth.player.potions > 0 else ""
        detail += f". Your chance to win the first fight for it was {percent(win)}{helped}."
    else:
        detail += "."
    if dungeon.seen()[end.position] == UNSEEN:
        detail = f"You stepped over the edge into fog, and the finish was there. {detail}"
    cost = prospects(truth) - int(end.gold)
    return Lesson("You left too early.", detail, (ACTIONS[decision.action],), cost)


def _judge_fighting(seat: Seat, dungeon: Dungeon, died: bool) -> Lesson | None:
    """For the choice to take a fight."""
    decision = plan_for(dungeon)
    if decision.action == FIGHT:
        return _sound_death(win_chance(dungeon)) if died else None
    win = next_win(dungeon)
    cost, error = _mean(seat, dungeon, lambda one: prospects(one) - win * prospects_of_winner(one))
    risked, chance = (1 - win) * prospects_of_winner(dungeon), win_chance(dungeon)
    # The expert only puts some fights off, and their risk would have come anyway.
    is_needless = cost > max(2 * error, LEAST_BLAME * risked, 1) or decision.motive in LEAVING
    if died and not is_needless:
        return _sound_death(chance)
    died = died and chance != 1  # or else the fault came later
    detail = "It used up health that you needed for later fights."
    if died or risked >= cost / 2:
        detail = f"You risked your {dungeon.gold:,} gold." if dungeon.gold else "You risked death."
        if chance is not None:
            detail = f"Your chance to win it was {percent(chance)}. {detail}"
    headline = (
        "You died in a fight that you could avoid." if died else "This fight was not worth it."
    )
    return Lesson(
        headline, f"{detail} {_reason(dungeon, decision)}", ("decline",), cost, error, died
    )


def _judge_blow(seat: Seat, dungeon: Dungeon, played: int, died: bool) -> Lesson | None:
    """For an attack or a potion."""
    decision = plan_for(dungeon)
    if decision.action == played:
        return None
    better, moves = ACTIONS[decision.action], by_move(dungeon)
    if moves:
        best, win = moves[better], moves[ACTIONS[played]]
        is_fatal = died and best - win >= max(LEAST_RISK, LEAST_BLAME * (1 - win))
    else:
        best = win = next_win(dungeon)
        is_fatal = died and decision.motive == expert.RESCUE
    waste = _wasted(dungeon) if played == DRINK else 0
    if best - win < LEAST_RISK and not waste and not is_fatal:
        return None
    cost, error = _mean(
        seat,
        dungeon,
        lambda one: best * prospects_of_winner(one) - win * prospects_of_winner(one, waste),
    )
    if played == DRINK:
        headline, heal = "You drank at the wrong time.", dungeon.rules.potion_heal
        detail = "A potion costs you a blow, and the enemy still strikes."
        if waste:
            headline = "You drank too early."
            detail = f"You wasted {waste:,} of the potion's {heal:,} health."
    else:
        headline = "You attacked when you needed a potion."
        detail = f"You had {dungeon.player.health:,} health left."
    if percent(best) != percent(win):
        detail += f" {compared(moves)}"
    if is_fatal:
        detail += " You died in this fight."
    return Lesson(headline, detail, (better,), cost, error, is_fatal)


def _sound_death(win: float | None) -> Lesson | None:
    if win is None:
        return Lesson("You died in a fight that was right to take.", "No way was better.", (), 0)
    if win < 0.5:
        detail = f"Your chance to win it was {percent(win)}, but by then no choice was better."
        return Lesson("You died in a fight against the odds.", detail, (), 0)
    detail = f"You were right to take that fight: your chance to win it was {percent(win)}."
    return Lesson("Your death was bad luck.", detail, (), 0) if win < 1 else None


def _mean(seat: Seat, dungeon: Dungeon, measure: Callable[[Dungeon], float]) -> tuple[float, float]:
    """Over several guesses at what the fog hides, with its standard error."""
    guesses = min(GUESSES, GUESSED_CELLS // dungeon.rules.terrain.area + 2)
    values = [measure(guess_of(seat)) for _ in range(guesses)]
    return fmean(values), stdev(values) / sqrt(guesses)


def _reason(dungeon: Dungeon, decision: Decision) -> str:
    player, route = dungeon.player, decision.route
    if decision.motive == expert.TABLE:
        return compared(by_move(dungeon))
    if decision.motive == expert.PRESS and player.potions == 0:
        return "You have no potion."
    if decision.motive == expert.PRESS and (waste := _wasted(dungeon)):
        return f"A potion now would waste {waste:,} of its {dungeon.rules.potion_heal:,} health."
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


def _wasted(dungeon: Dungeon) -> int:
    """How much of a potion would pass the maximum now."""
    player = dungeon.player
    return max(0, player.health + dungeon.rules.potion_heal - player.max_health)


ANALYST = DungeonAnalyst
