"""Ratings on the Elo scale."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import fmean

from wartable.runs.intervals import Interval, Z

MIDDLE = 1500
ELO = 400 / log(10)  # points for a unit of log-odds
PRIOR = (ELO / 700) ** 2  # a weak pull to the middle, so that a perfect score stays finite


def rate(points: list[list[float]]) -> list[tuple[float, Interval]]:
    """Bradley-Terry ratings with 95% intervals. `points[a][b]` is what a won against b."""
    import numpy as np  # slow to load, and only the standings need it
    from threadpoolctl import threadpool_limits

    taken = np.array(points, dtype=float)
    games = taken + taken.T
    strengths = np.zeros(len(points))
    with threadpool_limits(1):  # on a busy machine, NumPy's threads mostly wait for each other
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
    margins = (Z * ELO * np.sqrt(np.maximum(variances, 0))).tolist()
    ratings = (MIDDLE + ELO * strengths).tolist()
    return [(at, (at - margin, at + margin)) for at, margin in zip(ratings, margins, strict=True)]


def rate_placings(
    games: Sequence[tuple[Sequence[str], Sequence[int]]],
) -> dict[str, tuple[float, Interval]]:
    """Plackett-Luce ratings by OpenSkill, from each game's players and their places."""
    from openskill.models import PlackettLuce

    # OpenSkill's unit of lead is beta * sqrt(seats). Bots do not get stronger, so tau is 0.
    beta = ELO / sqrt(len(games[0][0]))
    model = PlackettLuce(mu=MIDDLE, sigma=ELO, beta=beta, tau=0)
    ratings = {name: model.rating() for players, _ in games for name in players}
    for players, places in games:
        teams = [[model.rating(ratings[name].mu, ratings[name].sigma)] for name in players]
        after = model.rate(teams, ranks=list(places))
        for name in set(players):  # one that fills several seats gets their mean
            own = [team[0] for one, team in zip(players, after, strict=True) if one == name]
            ratings[name] = model.rating(fmean(r.mu for r in own), fmean(r.sigma for r in own))
    return {
        name: (one.mu, (one.mu - Z * one.sigma, one.mu + Z * one.sigma))
        for name, one in ratings.items()
    }
