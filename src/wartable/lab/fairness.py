"""A target for the share of wins, and which points of a sweep meet it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from math import isfinite
from numbers import Real
from typing import Any

from wartable.engine.errors import BadInput, quoted
from wartable.lab.tally import Batch, Tally
from wartable.runs.intervals import Interval, wilson
from wartable.runs.variants import Axis, as_number


@dataclass(frozen=True)
class Target:
    value: float
    tolerance: float
    is_equal_share: bool = False
    is_for_every_seat: bool = False  # with two seats, a fair share for one is fair for both

    @staticmethod
    def of_share(percent: float | None, points: float, seats: int) -> "Target":
        """The default is an equal share for each seat, or 50% for a lone player."""
        share = 100 / max(seats, 2) if percent is None else percent
        return Target(
            checked_number("target", share, 0, 100) / 100,
            checked_number("tolerance", points, 0, 100) / 100,
            is_equal_share=percent is None,
            is_for_every_seat=percent is None and seats > 2,
        )

    @property
    def band(self) -> Interval:
        return self.value - self.tolerance, self.value + self.tolerance

    def share_in(self, tally: Tally, seat: int, seats: int) -> tuple[float, float]:
        """The successes and trials to judge. Two teams that each win half the games are equal."""
        return (tally.share_of_wins if self.is_equal_share else tally.seat_share)(seat, seats)

    def is_met(self, interval: Interval) -> bool | None:
        """True if the whole interval is within the band, None if part is, and else False."""
        low, high = interval
        least, most = self.band
        if least <= low and high <= most:
            return True
        return False if high < least or low > most else None


def checked_number(name: str, value: Any, least: float, most: float) -> float:
    if not (isinstance(value, Real) and least <= float(value) <= most and isfinite(value)):
        limits = f" from {least:,} to {most:,}" if isfinite(most) else f", at least {least:,}"
        raise BadInput(
            f"The {name} must be a number{limits * isfinite(least)}, not {quoted(value)}."
        )
    return float(value)


@dataclass(frozen=True)
class SweepPoint(Batch):
    values: tuple[str, ...]
    target: Target

    @property
    def seats(self) -> int:
        return len(self.experiment.players)

    @property
    def leaves_out_games(self) -> bool:
        _, counted = self.tally.seat_share(0, self.seats)
        return counted < self.tally.games

    def share_of(self, seat: int) -> float | None:
        wins, games = self.target.share_in(self.tally, seat, self.seats)
        return wins / games if games else None

    def interval_of(self, seat: int) -> Interval:
        wins, games = self.target.share_in(self.tally, seat, self.seats)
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


@dataclass(frozen=True)
class Sweep:
    axes: list[Axis]
    points: list[SweepPoint]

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
