"""Each side's chance to win, from trial battles at their full size.

A player is expected to choose by who they are, and by what has been seen of their army. The dice
are fixed, so odds, hints and reviews get the same figures.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import hypot, sqrt

from wartable.engine.dice import BOTS, Dice, Seed, odds
from wartable.engine.playout import is_compiled
from wartable.games.armies.ai.expert import strategies_for
from wartable.games.armies.ai.forecast import (
    QUICK,
    Forecast,
    KnownArmy,
    apportion,
    opening,
    scaled_down,
)
from wartable.games.armies.ai.plans import (
    ROTATIONS,
    Army,
    DraftPlan,
    fixed_dice,
    plans_for,
    search,
    weighted_draw,
)
from wartable.games.armies.orders import AGGRESSIVE, COOPERATIVE, DEFENSIVE, STRATEGIES
from wartable.games.armies.rules import CLASH, ArmiesRules, War
from wartable.games.armies.units import NONE

# How often each level below the expert plays cooperative. Otherwise it plays aggressive.
LAPSES = {"level1": 1, "level2": 0.5, "level3": 0}

BATTLES = 400 if is_compiled() else 100
START_BATTLES = 1_000 if is_compiled() else 120  # more, since a hint's choice rests on them
PLAN_BATTLES = 30  # for each of the expert's plans, where there is no time for a search
WORK_PER_BATTLE = 4_000 if is_compiled() else 800  # longer battles are fought fewer times
# What did best in trials was probably lucky in them, so a figure is measured on other dice.
MEASURING, CHOOSING = Seed(0, 3), Seed(0, 4)


@dataclass(frozen=True)
class Side:
    """A player before the battle. Their army may be unfinished or unseen, and so their strategy."""

    player: str
    army: Army
    strategy: int = NONE


Sides = tuple[Side, ...]  # by seat


def is_predictable(player: str) -> bool:
    """A built-in bot chooses by a known method. A person or an outside bot does not."""
    return player in (*STRATEGIES, *LAPSES, "random", "expert")


def draw_army(rules: ArmiesRules, sides: Sides, seat: int, dice: Dice) -> KnownArmy:
    """What the seat might bring to one battle. A player with no known method chooses at random."""
    side, size = sides[seat], rules.sizes[seat]
    army, strategy = side.army, side.strategy
    if side.player == "expert" and sum(army) < size:
        army = weighted_draw(plans_for(rules, seat), dice).army
    if strategy == NONE:
        if side.player == "expert":
            strategy = weighted_draw(experts_plans(rules, sides, seat, army), dice).strategy
        elif side.player in LAPSES:
            strategy = COOPERATIVE if dice.happens(odds(LAPSES[side.player])) else AGGRESSIVE
        elif side.player in STRATEGIES:
            strategy = STRATEGIES.index(side.player)
    return KnownArmy(list(army), size, strategy)


def experts_plans(rules: ArmiesRules, sides: Sides, seat: int, army: Army) -> list[DraftPlan]:
    """What the expert would play with this army."""
    seen = (0,) * len(army) if rules.drafts[1 - seat] else sides[1 - seat].army
    return strategies_for(rules, seat, army, seen)


def assumption(player: str, drafts: bool) -> str:
    """What `draw_army` expects of an opponent, in a sentence."""
    if player == "expert":
        return "This assumes that the expert chooses as it usually does."
    if player in LAPSES:
        return "This assumes that the computer chooses as it usually does at this level."
    if player in STRATEGIES:
        army = ", with a random army" if drafts else ""
        return f"This assumes that the computer plays {player}{army}."
    who = "the computer" if player == "random" else "the opponent"
    return f"This assumes that {who} picks {'an army and ' if drafts else ''}a strategy at random."


@dataclass(frozen=True)
class Chances:
    wins: tuple[float, ...]  # by seat, as a share of the battles
    battles: int
    is_finished: bool  # if any battle was too long to finish, these are no figures to show

    def share(self, seat: int) -> float:
        """The seat's wins, and half of the draws."""
        return (1 + self.wins[seat] - self.wins[1 - seat]) / 2

    def cautious(self, seat: int) -> float:
        """The chance with half a win and half a loss added, so that no upset is impossible."""
        return (self.wins[seat] * self.battles + 0.5) / (self.battles + 1)

    def lead(self, other: "Chances", seat: int) -> tuple[float, float]:
        """How much more often the seat wins here than there, and the standard error of that."""
        return self.wins[seat] - other.wins[seat], hypot(self.error(seat), other.error(seat))

    def error(self, seat: int) -> float:
        return sqrt(self.cautious(seat) * (1 - self.cautious(seat)) / self.battles)


def in_battle(position: War, battles: int | None = None) -> Chances:
    def resumed(dice: Dice) -> War:
        war = position.copy()
        war.dice = dice.fork()
        return war

    # A copy includes the dead, so it takes work even when few are left.
    return _fought(resumed, battles or BATTLES, MEASURING.dice(BOTS, 0), len(position.units.types))


def before_start(rules: ArmiesRules, sides: Sides, battles: int | None = None) -> Chances:
    return _before_start(rules, sides, battles or START_BATTLES, MEASURING)


@lru_cache(maxsize=64)
def _before_start(rules: ArmiesRules, sides: Sides, battles: int, seed: Seed) -> Chances:
    def drawn(dice: Dice) -> War:
        return opening(rules, [draw_army(rules, sides, seat, dice) for seat in (0, 1)], dice)

    return _fought(drawn, battles, seed.dice(BOTS, 0))


def _fought(start: Callable[[Dice], War], battles: int, dice: Dice, start_work: int = 0) -> Chances:
    budget = battles * WORK_PER_BATTLE
    forecast = Forecast(battles, budget, patience=budget)
    while forecast.wants_more():
        forecast.work += start_work
        forecast.fight(start(dice))
    wins = tuple(won / int(forecast.battles) for won in forecast.wins)
    return Chances(wins, forecast.battles, not forecast.cut_short)


def by_strategy(
    rules: ArmiesRules, sides: Sides, seat: int, battles: int | None = None, seed: Seed = MEASURING
) -> list[Chances]:
    choices = [with_choice(sides, seat, sides[seat].army, one) for one in range(CLASH)]
    return [_before_start(rules, chosen, battles or START_BATTLES, seed) for chosen in choices]


def best_of(tried: list[Chances], seat: int) -> int:
    """The one that wins most often, and among equals loses least."""
    return max(range(len(tried)), key=lambda one: (tried[one].wins[seat], tried[one].share(seat)))


def with_best_strategy(rules: ArmiesRules, sides: Sides, seat: int, army: Army) -> Sides:
    tried = by_strategy(rules, with_choice(sides, seat, army), seat, START_BATTLES // 4, CHOOSING)
    return with_choice(sides, seat, army, best_of(tried, seat))


@lru_cache(maxsize=16)
def best_army(rules: ArmiesRules, sides: Sides, seat: int) -> Army:
    """The best that a short search finds, among armies that keep the units enlisted so far."""
    enlisted, size = sides[seat].army, rules.sizes[seat]
    if any(enlisted):
        # Whoever follows a hint unit by unit is led to one army all the way.
        first = best_army(rules, with_choice(sides, seat, (0,) * len(enlisted)), seat)
        if all(have <= want for have, want in zip(enlisted, first, strict=True)):
            return first

    def trial(shape: Army, strategy: int, battles: int, dice: Dice) -> float:
        army = _completed(enlisted, shape, size)
        chosen = with_choice(sides, seat, army, strategy)
        forecast = Forecast(battles, battles * QUICK.work_per_battle)
        while forecast.wants_more():
            armies = [draw_army(rules, chosen, side, dice) for side in (0, 1)]
            forecast.fight(opening(rules, scaled_down(armies, QUICK.most_units), dice))
        return forecast.share(seat)

    if is_compiled():
        shape = search(rules, (AGGRESSIVE, COOPERATIVE, DEFENSIVE), trial)
    else:
        plans, dice = plans_for(rules, seat)[::ROTATIONS], fixed_dice()
        shape = max(plans, key=lambda one: trial(one.army, one.strategy, PLAN_BATTLES, dice)).army
    return _completed(enlisted, shape, size)


def with_choice(sides: Sides, seat: int, army: Army, strategy: int = NONE) -> Sides:
    chosen = replace(sides[seat], army=army, strategy=strategy)
    return (*sides[:seat], chosen, *sides[seat + 1 :])


def _completed(enlisted: Army, shape: Army, size: int) -> Army:
    """The whole army that comes nearest to the shape's proportions."""
    wanted = zip(apportion(list(shape), size), enlisted, strict=True)
    added = apportion([max(want - have, 0) for want, have in wanted], size - sum(enlisted))
    return tuple(have + more for have, more in zip(enlisted, added, strict=True))
