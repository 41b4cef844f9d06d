"""Dungeon's mistakes. Steps are free and an enemy waits, so only leaving and fights can cost.

A cost is the gold by which a choice lowers the expected score.
"""

from collections.abc import Callable
from math import sqrt
from statistics import fmean, stdev

from wartable.engine.analyst import Lesson
from wartable.engine.bots import Seat
from wartable.games.dungeon.ai import expert
from wartable.games.dungeon.ai.campaign import middle
from wartable.games.dungeon.ai.expert import guess_of, plan_for
from wartable.games.dungeon.ai.known_map import KnownMap
from wartable.games.dungeon.ai.odds import by_move, compared, win_chance
from wartable.games.dungeon.ai.prospects import next_win, prospects, prospects_of_winner
from wartable.games.dungeon.ai.reasons import reason, wasted
from wartable.games.dungeon.rules import ACTIONS, DRINK, FIGHT, Dungeon
from wartable.games.dungeon.terrain import ENEMY, GOLD, UNSEEN, count_of
from wartable.words import percent

GUESSES = 24  # at what the fog hides, averaged for each cost
GUESSED_CELLS = 50_000  # a large map gets fewer guesses
LEAST_RISK = 0.0001  # a smaller loss of winning chance is never the cause of a death
LEAST_BLAME = 0.1  # nor is a choice that made a smaller share of the risk
LEAVING = (expert.LEAVE, expert.RETREAT)


def of_leaving(dungeon: Dungeon, played: int, end: Dungeon) -> Lesson | None:
    """Whether to leave is judged by what the player knew, and the loss by the true map."""
    decision = plan_for(dungeon)
    if decision.action == played or decision.motive in LEAVING:
        return None
    truth, rules = end.copy(), end.rules
    truth.position = dungeon.position
    known, pile = KnownMap(truth, fog=False), middle(rules.pile_gold)
    left = pile * count_of(GOLD, end.cells) + rules.loot * count_of(ENEMY, end.cells)
    free = pile * known.clear(truth.position)
    detail = f"About {left:,} gold was still on the map"
    if free:
        detail += f", and {'all' if free == left else f'about {free:,}'} of it needed no fight."
    elif (win := win_chance(truth)) is not None:
        helped = ", with potions" if truth.player.potions > 0 else ""
        detail += f". Your chance to win the first fight for it was {percent(win)}{helped}."
    else:
        detail += "."
    if dungeon.seen[end.position] == UNSEEN:
        detail = f"You stepped over the edge into fog, and the finish was there. {detail}"
    cost = prospects(truth) - int(end.gold)
    return Lesson("You left too early.", detail, (ACTIONS[decision.action],), cost)


def of_fighting(seat: Seat, dungeon: Dungeon, died: bool) -> Lesson | None:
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
        headline, f"{detail} {reason(dungeon, decision)}", ("decline",), cost, error, died
    )


def of_blow(seat: Seat, dungeon: Dungeon, played: int, died: bool) -> Lesson | None:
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
    waste = wasted(dungeon) if played == DRINK else 0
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
