"""Ratings on the Elo scale, with 95% intervals, from the places in games of two seats or more.

A game counts as one contest between each two of its seats. One Bradley-Terry fit takes them all.
"""

from itertools import permutations
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from wartable.runs.intervals import Interval, student_t

MIDDLE = 1500
ELO = 400 / log(10)  # points for a unit of log-odds
PRIOR = (ELO / 700) ** 2  # a weak pull to the middle, so that a perfect score stays finite
ASSUMED = 0.25  # the weight of the model's own spread beside the measured one: one even game

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def rate(
    entrants: int, players: ArrayLike, places: ArrayLike, batches: ArrayLike
) -> list[tuple[float, Interval | None]]:
    """A rating for each entrant, by its number.

    `players` and `places` list the seats of one game after another. A forfeit's place is greater
    than the number of seats. `batches` has a number for each game: games of one batch may share
    their luck, and those of different batches do not.
    """
    batch = np.asarray(batches, np.int64)
    who, place = (np.asarray(one, np.int64).reshape(len(batch), -1) for one in (players, places))
    seats = who.shape[1]

    def contests(seat: int, other: int) -> tuple[Integers, Integers, Floats, Floats]:
        """Both players, whether their contest counts, and the first one's points."""
        counts = (who[:, seat] != who[:, other]) & (place[:, [seat, other]].min(axis=1) <= seats)
        points = (1 + np.sign(place[:, other] - place[:, seat])) / 2
        return who[:, seat], who[:, other], counts * 1.0, counts * points

    taken = np.zeros((entrants, entrants))
    for seat, other in permutations(range(seats), 2):
        own, rival, _, points = contests(seat, other)
        np.add.at(taken, (own, rival), points)
    with threadpool_limits(1):  # on a busy machine, NumPy's threads mostly wait for each other
        strengths, information, variances = _fit(taken)

    surprises = np.zeros(who.shape)  # the points that each seat took, less those expected of it
    for seat, other in permutations(range(seats), 2):
        own, rival, counts, points = contests(seat, other)
        surprises[:, seat] += points - counts / (1 + np.exp(strengths[rival] - strengths[own]))
    squares, samples = _by_batch(entrants, who, batch, surprises)

    # The model takes every contest to be a separate toss of a coin. Ties and a strong seat make
    # results vary less than that, and shared games or seeds make them vary more. So its variance
    # is scaled by the spread between batches. Where that says little, as for a bot that always
    # wins, the scale tends to that of places drawn by lot.
    evidence = information * (1 - 1 / samples) + ASSUMED
    scales = (squares + ASSUMED * (seats + 1) / 3) / evidence
    freedoms = evidence * samples / np.maximum(information, 1e-9)
    rated: list[tuple[float, Interval | None]] = []
    for strength, variance, freedom in zip(strengths, variances * scales, freedoms, strict=True):
        rating, interval = MIDDLE + ELO * float(strength), None
        if round(freedom) >= 1:
            margin = student_t(round(freedom)) * ELO * sqrt(variance)
            interval = (rating - margin, rating + margin)
        rated.append((rating, interval))
    return rated


def _fit(taken: Floats) -> tuple[Floats, Floats, Floats]:
    """Each entrant's strength, its Fisher information and its variance under the model.

    `taken[a, b]` is the points that a won against b.
    """
    games = taken + taken.T
    strengths = np.zeros(len(taken))
    for _ in range(100):  # Newton's method
        chances = 1 / (1 + np.exp(strengths - strengths[:, None]))  # that a row beats a column
        slopes = (taken - games * chances).sum(axis=1) - PRIOR * strengths
        weights = games * chances * (1 - chances)
        certainty = weights.sum(axis=1) + PRIOR
        curvature = np.diag(certainty) - weights
        steps = np.linalg.solve(curvature, slopes)
        largest = np.abs(steps).max()
        strengths += steps / max(largest, 1)
        if largest < 1e-9:
            break
    # An interval is for a player's distance from the mean rating, weighted by certainty.
    # With a plain mean, one bot that always loses would widen everyone's interval.
    covariance, shares = np.linalg.inv(curvature), certainty / certainty.sum()
    with_field = covariance @ shares
    variances = covariance.diagonal() - 2 * with_field + shares @ with_field
    return strengths, weights.sum(axis=1), np.maximum(variances, 0)


def _by_batch(
    entrants: int, who: Integers, batch: Integers, surprises: Floats
) -> tuple[Floats, Floats]:
    """For each entrant: its batches' surprises, squared and summed, and how many batches it has.

    Batches of unequal sizes count as fewer, by Kish's formula.
    """
    keys, index, sizes = np.unique(
        (batch[:, None] * entrants + who).ravel(), return_inverse=True, return_counts=True
    )

    def total(values: ArrayLike) -> Floats:
        return np.bincount(keys % entrants, values, entrants).astype(np.float64)

    squares = total(np.bincount(index, surprises.ravel()) ** 2.0)
    return squares, np.maximum(total(sizes * 1.0) ** 2 / np.maximum(total(sizes**2.0), 1), 1)
