"""A value to aim for, with its tolerance."""

from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

from wartable.engine.errors import BadInput, quoted
from wartable.runs.intervals import Interval


@dataclass(frozen=True)
class Target:
    value: float
    tolerance: float
    is_for_every_seat: bool = False  # with two seats, a fair share for one is fair for both

    @staticmethod
    def of_share(percent: float | None, points: float, seats: int) -> "Target":
        """The default is an equal share for each seat, or 50% for a lone player."""
        share = 100 / max(seats, 2) if percent is None else percent
        return Target(
            checked_number("target", share, 0, 100) / 100,
            checked_number("tolerance", points, 0, 100) / 100,
            is_for_every_seat=percent is None and seats > 2,
        )

    @property
    def band(self) -> Interval:
        return self.value - self.tolerance, self.value + self.tolerance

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
