# mypyc: compile
"""A quick estimate of where the ships lie.

Every way to explain the hits is weighed. The ships that a way leaves unfound are taken to lie
anywhere that they fit, without regard to each other.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.games.battleship.reckoning.plot import Plot, clear_berths
from wartable.games.battleship.sea import WATER

MAX_WAYS: Final = 2_000  # only hits that someone else left unfollowed come near it
NO_ROOM: Final = 0.001  # stands for no clear berths: such a ship must be one of those hit


@final
class Density:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        room = plot.room()
        self.clear = vec[vec[i64]]([vec[i64]() for _ in range(len(plot.afloat))])  # by length
        for length in plot.lengths:
            self.clear[length] = clear_berths(room, length)
        self.wounded = vec[float]([0.0] * plot.chart.area)  # the chance of a ship already hit
        self.unfound = vec[float]([0.0] * len(plot.afloat))  # by length, how many are not yet hit
        self.budget: i64 = MAX_WAYS
        total = self._explain(1.0)
        if total > 0:
            for cell in range(len(self.wounded)):
                self.wounded[cell] /= total
            for length in plot.lengths:
                self.unfound[length] /= total
        else:
            self._explain_each_alone()

    def _explain(self, weight: float) -> float:
        """The total weight of the ways to explain the hits that remain."""
        plot = self.plot
        hit = plot.next_hit()
        self.budget -= 1
        if hit == WATER:
            for length in plot.lengths:
                self.unfound[length] += weight * float(plot.afloat[length])
            return weight
        total = 0.0
        for length in plot.lengths:
            share = float(plot.afloat[length]) / (float(len(self.clear[length])) + NO_ROOM)
            for berth in plot.berths_through(hit, length):
                if self.budget < 0:
                    return total
                plot.pencil(berth, length)
                found = self._explain(weight * share)
                plot.rub_out(berth, length)
                plot.spread(self.wounded, berth, length, found)
                total += found
        return total

    def _explain_each_alone(self) -> None:
        """For more hits than can be explained together: favour berths that take in several."""
        plot = self.plot
        for length in plot.lengths:
            self.unfound[length] = float(plot.afloat[length]) / 2
            for hit in plot.hits:
                for berth in plot.berths_through(hit, length):
                    wounds = float(plot.wounds(berth, length))
                    plot.spread(self.wounded, berth, length, wounds * wounds)

    def hidden(self, length: i64) -> vec[float]:
        """By cell, the chance of a ship of this length that has not been hit."""
        heat = vec[float]([0.0] * self.plot.chart.area)
        berths = self.clear[length]
        if len(berths) > 0:
            weight = self.unfound[length] / float(len(berths))
            for berth in berths:
                self.plot.spread(heat, berth, length, weight)
        return heat
