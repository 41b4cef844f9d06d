"""One kind of luck, added up over a match, and how rare that total is."""

from dataclasses import dataclass, field
from math import isclose, prod, sqrt
from statistics import NormalDist

from wartable.engine.analyst import Luck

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
