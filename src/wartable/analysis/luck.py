"""Luck: what the dice did in any game, each kind added up over a match, and how rare that is."""

from dataclasses import dataclass, field
from math import isclose, prod, sqrt
from statistics import NormalDist, mean

from wartable.engine.analyst import Luck
from wartable.engine.contract import State
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.playout import play_at_random
from wartable.engine.search import GUESS_COST, SHORT_HORIZON, has_score, payoff

REROLLS = 19  # of each move that used the dice
BUDGET = 4_000  # actions played out to tell which of a move's results are the good ones
MOST_EXACT = 500  # chances. The exact sum takes quadratic time, so more use the normal curve


@dataclass
class LuckTotal:
    what: str
    welcome: bool
    actual: float = 0
    expected: float = 0
    variance: float = 0
    # The chance of each part, for as long as all are things that either happen or do not.
    chances: list[float] | None = field(default_factory=list)
    is_final: bool = False

    def add(self, luck: Luck) -> None:
        self.is_final = luck.is_final
        self.actual += luck.actual
        self.expected += luck.expected
        self.variance += luck.variance
        chance = luck.expected
        is_yes_or_no = luck.actual in (0, 1) and isclose(luck.variance, chance * (1 - chance))
        if self.chances is not None and is_yes_or_no:
            self.chances.append(chance)
        else:
            self.chances = None

    def sigmas(self) -> float:
        """Standard deviations from the expected; above zero is good luck."""
        surplus = (self.actual - self.expected) * (1 if self.welcome else -1)
        return surplus / sqrt(self.variance) if self.variance > 0 else 0.0

    def rarity(self) -> float:
        """The share of games in which the total is at least this far out, on the same side."""
        if self.chances and self.is_final:
            if self.actual > self.expected:
                return 1 - prod(1 - chance for chance in self.chances)
            return prod(1 - chance for chance in self.chances[: -1 if self.actual else None])
        if not self.chances or len(self.chances) > MOST_EXACT:
            return NormalDist().cdf(-abs(self.sigmas()))
        totals = [1.0]  # the chance of each total
        for chance in self.chances:
            pairs = zip([*totals, 0.0], [0.0, *totals], strict=True)
            totals = [same * (1 - chance) + one_less * chance for same, one_less in pairs]
        actual = int(self.actual)
        return sum(totals[actual:] if actual > self.expected else totals[: actual + 1])


def luck_of_the_dice(before: State, action: int, after: State, move: int) -> list[Luck]:
    """For each seat, whether the real result of a move was better than its usual one.

    The real result is treated just as the rerolled ones are. So the chance given is right,
    however roughly the results are valued.
    """
    if before.dice.lanes() == after.dice.lanes():
        return []
    dice, results = Seed(0, move).dice(BOTS, 1), [after]
    for _ in range(REROLLS):
        results.append(again := before.copy())
        again.dice = dice.fork()
        again.apply(action)
    keys = [(one.over, one.winner, one.to_move, *one.fingerprint()) for one in results]
    distinct = dict(zip(keys, results, strict=True))
    if len(distinct) == 1:
        return []
    values = dict(zip(distinct, _values(list(distinct.values()), dice), strict=True))
    found = []
    for seat in range(before.seats):
        own = [values[key][seat] for key in keys]
        usual = mean(own)
        went_well = [value > usual for value in own]
        if any(went_well):
            chance = sum(went_well) / len(own)
            found.append(
                Luck.chanced(seat, "times that chance went your way", went_well[0], chance)
            )
    return found


def _values(states: list[State], dice: Dice) -> list[list[float]]:
    """What each seat gains from each state in random play, with the same dice for all."""
    seats, work = states[0].seats, 0
    totals = [[0.0] * seats for _ in states]
    while work < BUDGET:
        chances, moves = dice.fork(), dice.fork()
        for state, total in zip(states, totals, strict=True):
            end = state.copy()
            end.dice = chances.copy()
            work += GUESS_COST + play_at_random(end, moves.copy(), SHORT_HORIZON)
            for seat in range(seats):
                total[seat] += end.score(seat) if has_score(end) else payoff(end, seat, seats)
    return totals
