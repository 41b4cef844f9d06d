"""95% intervals, and the shape of a distribution, from counts of each value.

Values are whole numbers, unless a caller's own metric gives fractions.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import ceil, isclose, sqrt

Z = 1.959963984540054
MOST_BINS = 40

Interval = tuple[float, float]


def wilson(successes: float, trials: float) -> Interval:
    centre = (successes + Z * Z / 2) / (trials + Z * Z)
    margin = Z * sqrt(successes * (trials - successes) / trials + Z * Z / 4) / (trials + Z * Z)
    return (centre - margin if successes else 0.0), (centre + margin if successes < trials else 1.0)


def paired_shares(differences: Counter[int]) -> Interval:
    """For the difference of two shares on shared seeds, by Bonett and Price's adjusted Wald.

    The plain interval shrinks to nothing when few games differ.
    """
    games = differences.total() + 2
    gained, lost = (differences[1] + 1) / games, (differences[-1] + 1) / games
    margin = Z * sqrt((gained + lost - (gained - lost) ** 2) / games)
    return max(gained - lost - margin, -1.0), min(gained - lost + margin, 1.0)


def bounded_mean(values: Sequence[float], least: float, most: float, z: float) -> Interval:
    """For the mean of values that have limits, at `z` standard errors.

    As Agresti and Coull do for a share, it adds values at each limit, so that a few equal values
    prove nothing.
    """
    added, count = z * z / 2, len(values) + z * z
    mean = (sum(values) + added * (least + most)) / count
    squares = sum(value * value for value in values) + added * (least * least + most * most)
    margin = z * sqrt((squares / count - mean * mean) / count)
    return max(mean - margin, least), min(mean + margin, most)


def mean_of(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


def deviation(counts: Counter[int]) -> float:
    games, least = counts.total(), min(counts)  # subtracting the least reduces rounding error
    total = sum((value - least) * times for value, times in counts.items())
    squares = sum((value - least) ** 2 * times for value, times in counts.items())
    return sqrt((games * squares - total * total) / (games * (games - 1))) if games > 1 else 0.0


def mean_interval(counts: Counter[int]) -> Interval | None:
    """Student's interval. None for a single game, which has no spread."""
    games = counts.total()
    if games < 2:
        return None
    margin = student_t(games - 1) * deviation(counts) / sqrt(games)
    return mean_of(counts) - margin, mean_of(counts) + margin


def student_t(freedom: int) -> float:
    """The 97.5% point of Student's t, to three decimals. SciPy would take a second to load."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    terms = (  # Fisher's expansion
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92_160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def quantiles(counts: Counter[int], percents: tuple[int, ...]) -> list[int]:
    """For each percentage, the lowest value that at least that share of games is at or below."""
    values = sorted(counts)
    totals = list(accumulate(counts[value] for value in values))
    return [values[bisect_left(totals, -(-percent * totals[-1] // 100))] for percent in percents]


def histogram(counts: Counter[int]) -> list[tuple[float, float, int]]:
    """Bins of equal width, as their least value, their greatest and their games."""
    least = min(counts)
    if isclose(least, max(counts)):
        return [(least, max(counts), counts.total())]
    if not all(isinstance(value, int) for value in counts):
        import numpy as np

        heights, edges = np.histogram(list(counts), MOST_BINS, weights=list(counts.values()))
        return list(zip(edges[:-1].tolist(), edges[1:].tolist(), map(int, heights), strict=True))
    width = ceil((max(counts) - least + 1) / MOST_BINS)
    games: Counter[int] = Counter()
    for value, times in counts.items():
        games[(value - least) // width] += times
    return [
        (least + n * width, least + (n + 1) * width - 1, games[n]) for n in range(max(games) + 1)
    ]
