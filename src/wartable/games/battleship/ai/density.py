# mypyc: compile
"""A quick estimate of where the ships lie.

It weighs every way to explain the hits. It assumes that each ship not yet hit lies anywhere that it
fits, independently of the others. A wary estimate expects a fleet that was hidden with care.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.games.battleship.ai.hiding import edge_weight
from wartable.games.battleship.ai.tracking_grid import TrackingGrid, clear_berths
from wartable.games.battleship.sea import WATER

MAX_WAYS: Final = 2_000  # reached only if another player left many ships hit but not sunk
NO_ROOM: Final = 0.001  # replaces a count of 0 clear berths: such a ship must have been hit


@final
class Density:
    def __init__(self, grid: TrackingGrid, is_wary: bool) -> None:
        self.grid = grid
        self.is_wary = is_wary
        room = grid.room()
        self.clear = vec[vec[i64]]([vec[i64]() for _ in range(len(grid.afloat))])  # by length
        self.clear_weight = vec[float]([0.0] * len(grid.afloat))
        for length in grid.lengths:
            self.clear[length] = clear_berths(room, length)
            for berth in self.clear[length]:
                self.clear_weight[length] += self._weight(berth, length)
        self.damaged = vec[float]([0.0] * grid.chart.area)  # the chance of a ship already hit
        self.unfound = vec[float]([0.0] * len(grid.afloat))  # by length, how many are not yet hit
        self.budget: i64 = MAX_WAYS
        total = self._explain(1.0)
        if total > 0:
            for cell in range(len(self.damaged)):
                self.damaged[cell] /= total
            for length in grid.lengths:
                self.unfound[length] /= total
        else:
            self._explain_each_alone()

    def _weight(self, berth: i64, length: i64) -> float:
        return edge_weight(self.grid.chart.size, berth, length) if self.is_wary else 1.0

    def _explain(self, weight: float) -> float:
        """The total weight of the ways to explain the hits that remain."""
        grid = self.grid
        hit = grid.next_hit()
        self.budget -= 1
        if hit == WATER:
            for length in grid.lengths:
                self.unfound[length] += weight * float(grid.afloat[length])
            return weight
        total = 0.0
        for length in grid.lengths:
            share = float(grid.afloat[length]) / (self.clear_weight[length] + NO_ROOM)
            for berth in grid.berths_through(hit, length):
                if self.budget < 0:
                    return total
                grid.add(berth, length)
                found = self._explain(weight * share * self._weight(berth, length))
                grid.remove(berth, length)
                grid.spread(self.damaged, berth, length, found)
                total += found
        return total

    def _explain_each_alone(self) -> None:
        """For more hits than can be explained together: favour berths that take in several."""
        grid = self.grid
        for length in grid.lengths:
            self.unfound[length] = float(grid.afloat[length]) / 2
            for hit in grid.hits:
                for berth in grid.berths_through(hit, length):
                    hits = float(grid.hits_in(berth, length))
                    grid.spread(self.damaged, berth, length, hits * hits)

    def hidden(self, length: i64) -> vec[float]:
        """By cell, the chance of a ship of this length that has not been hit."""
        heat = vec[float]([0.0] * self.grid.chart.area)
        berths = self.clear[length]
        if len(berths) > 0:
            weight = self.unfound[length] / self.clear_weight[length]
            for berth in berths:
                self.grid.spread(heat, berth, length, weight * self._weight(berth, length))
        return heat
