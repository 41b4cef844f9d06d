"""95% intervals."""

from collections import Counter
from math import sqrt

Z = 1.959963984540054

Interval = tuple[float, float]


def wilson(successes: int, trials: int) -> Interval:
    centre = (successes + Z * Z / 2) / (trials + Z * Z)
    reach = Z * sqrt(successes * (trials - successes) / trials + Z * Z / 4) / (trials + Z * Z)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def mean_of(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


def mean_interval(counts: Counter[int]) -> Interval | None:
    """None for a single game, which shows no spread."""
    games = counts.total()
    if games < 2:
        return None
    total = sum(value * times for value, times in counts.items())
    squares = sum(value * value * times for value, times in counts.items())
    reach = Z * sqrt((games * squares - total * total) / (games - 1)) / games
    return total / games - reach, total / games + reach
