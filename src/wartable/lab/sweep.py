"""A game at each point of a grid, and where it is fair."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import prod

from wartable.engine.errors import BadInput
from wartable.lab.rows import Labels
from wartable.lab.simulation import Tally, Timing
from wartable.lab.target import Target
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import Interval, wilson
from wartable.runs.variants import MOST_POINTS, Axis, Baseline, as_number


@dataclass(frozen=True)
class SweepPoint:
    values: tuple[str, ...]
    experiment: Experiment
    tally: Tally
    timing: Timing
    target: Target

    @property
    def seats(self) -> int:
        return len(self.experiment.players)

    @property
    def leaves_out_games(self) -> bool:
        _, counted = self.tally.seat_share(0, self.seats)
        return counted < self.tally.games

    def share_of(self, seat: int) -> float | None:
        wins, games = self.tally.seat_share(seat, self.seats)
        return wins / games if games else None

    def interval_of(self, seat: int) -> Interval:
        wins, games = self.tally.seat_share(seat, self.seats)
        return wilson(wins, games) if games else (0.0, 1.0)

    @property
    def share(self) -> float | None:
        return self.share_of(0)

    @property
    def interval(self) -> Interval:
        return self.interval_of(0)

    @property
    def fairness(self) -> str:
        seats = self.seats if self.target.is_for_every_seat else 1
        verdicts = {self.target.is_met(self.interval_of(seat)) for seat in range(seats)}
        return "unfair" if False in verdicts else "unsure" if None in verdicts else "fair"


@dataclass
class Sweep:
    axes: list[Axis]
    points: list[SweepPoint] = field(default_factory=list)
    stopped: BaseException | None = None

    @property
    def shared_target(self) -> Target | None:
        """None if the points have different targets, as when the number of seats varies."""
        first = self.points[0].target
        return first if all(one.target.value == first.value for one in self.points) else None

    @property
    def metric_names(self) -> list[str]:
        """The metrics that every point has."""
        first = self.points[0].tally.metrics
        return [name for name in first if all(name in one.tally.metrics for one in self.points)]

    def crossings(self) -> Iterator[tuple[tuple[str, ...], float]]:
        """The values of a numeric first axis at which the share crosses the target."""
        for rest in product(*[axis.values for axis in self.axes[1:]]):
            line = [
                (number, point.share - point.target.value)
                for point in self.points
                if point.values[1:] == rest
                and point.share is not None
                and (number := as_number(point.values[0])) is not None
            ]
            for (left, below), (right, above) in pairwise(sorted(line)):
                if (below < 0) != (above < 0):
                    yield rest, left + (right - left) * below / (below - above)


def experiments_of(base: Baseline, axes: list[Axis]) -> dict[tuple[str, ...], Experiment]:
    """Every point is checked before any is played."""
    if not 1 <= len({axis.key for axis in axes}) == len(axes) <= 2:
        raise BadInput("A sweep varies one thing, or two different things, such as size=3..6.")
    if prod(len(axis.values) for axis in axes) > MOST_POINTS:
        raise BadInput(f"A sweep has {MOST_POINTS:,} points at most.")
    return {
        labels: base.varied(
            {axis.key: axis.value(one) for axis, one in zip(axes, labels, strict=True)}
        )
        for labels in product(*[axis.values for axis in axes])
    }


def labels_of(axes: list[Axis]) -> list[Labels]:
    """The labels of each point's rows, in the order of `experiments_of`."""
    keys, grid = [axis.key for axis in axes], product(*[axis.cells.values() for axis in axes])
    return [dict(zip(keys, cells, strict=True)) for cells in grid]
