# mypyc: compile
"""Plays out battles by the real rules, on a budget. One unit in one clash is one unit of work."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.contract import NOBODY
from wartable.engine.dice import Dice
from wartable.games.armies.rules import CLASH, ArmiesRules, War
from wartable.games.armies.units import NONE

MOST_CLASHES: Final = 200  # at full strength. Some options make battles endless
CLASH_OVERHEAD: Final = 4  # what a clash costs apart from its units, counted in units


@final
class Effort:
    """How much a search may spend. Scaling down saves the most, so no shown figure comes of it."""

    def __init__(self, most_units: i64, work_per_battle: i64) -> None:
        self.most_units = most_units  # in both armies together; a bigger battle is scaled down
        self.work_per_battle = work_per_battle  # twenty units against twenty take about 400


QUICK: Final = Effort(100, 800)
FAIR: Final = Effort(600, 1_600)


@final
class KnownArmy:
    """An army as far as it is known. Its vacancies, and a strategy of NONE, are drawn at random."""

    def __init__(self, army: list[int], size: int, strategy: int = NONE) -> None:
        self.army = army
        self.size = size
        self.strategy = strategy


@final
class Forecast:
    """The results of up to `battles` battles: fewer, if they are long ones."""

    def __init__(self, battles: i64, budget: i64, patience: i64 = 0) -> None:
        self.wanted = battles
        self.budget = budget
        self.patience = patience  # work that one battle may take, even beyond MOST_CLASHES
        self.work: i64 = 0
        self.battles: i64 = 0
        self.wins: list[int] = [0, 0]
        self.cut_short: i64 = 0  # the side with more soldiers wins these

    def share(self, seat: int) -> float:
        """The seat's wins, and half of the draws."""
        return 0.5 + (self.wins[seat] - self.wins[1 - seat]) / (2 * int(self.battles))

    def wants_more(self) -> bool:
        return self.battles < self.wanted and self.work < self.budget

    def fight(self, war: War) -> None:
        usual = MOST_CLASHES * (len(war.units.living) + CLASH_OVERHEAD)
        limit = self.work + max(usual, self.patience)
        while not war.over and self.work < limit:
            self.work += len(war.units.living) + CLASH_OVERHEAD
            war.apply(CLASH)
        winner = war.winner
        if not war.over:
            self.cut_short += 1
            lead = war.soldiers_left(0) - war.soldiers_left(1)
            winner = NOBODY if lead == 0 else 0 if lead > 0 else 1
        self.battles += 1
        if winner != NOBODY:
            self.wins[winner] += 1


def apportion(counts: list[int], total: int) -> list[int]:
    """Whole numbers in the same proportions that add up to `total`, by largest remainder."""
    whole = max(sum(counts), 1)
    shares = [count * total // whole for count in counts]
    order = sorted([(-(count * total % whole), kind) for kind, count in enumerate(counts)])
    for _, kind in order[: total - sum(shares)]:
        shares[kind] += 1
    return shares


def before_battle(
    rules: ArmiesRules, sides: list[KnownArmy], battles: i64, dice: Dice, effort: Effort = QUICK
) -> Forecast:
    forecast = Forecast(battles, battles * effort.work_per_battle)
    sides = scaled_down(sides, effort.most_units)
    while forecast.wants_more():
        forecast.fight(opening(rules, sides, dice))
    return forecast


def scaled_down(sides: list[KnownArmy], most_units: int) -> list[KnownArmy]:
    total = sides[0].size + sides[1].size
    if total <= most_units:
        return sides
    smaller = []
    for side in sides:
        size = max((side.size * most_units + total // 2) // total, 1)
        army = apportion(side.army, sum(side.army) * size // side.size)
        smaller.append(KnownArmy(army, size, side.strategy))
    return smaller


def opening(rules: ArmiesRules, sides: list[KnownArmy], dice: Dice) -> War:
    """A battle that is about to begin."""
    war = War(rules, dice.fork(), [vec[i64](side.army) for side in sides])
    for seat in range(2):
        side = sides[seat]
        war.enlist_at_random(seat, side.size - sum(side.army), war.dice)
        war.strategies[seat] = war.dice.below(CLASH) if side.strategy == NONE else side.strategy
    war.begin_battle()
    return war
