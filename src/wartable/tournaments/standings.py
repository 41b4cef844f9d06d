"""The ranking, from the results so far: counts, ratings on the Elo scale, and faults."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log, sqrt
from statistics import fmean
from typing import Any

from wartable.runs.intervals import Interval, Z, mean_interval, mean_of
from wartable.runs.report import Findings, TextTable, interval_text
from wartable.tournaments.game_result import GameResult
from wartable.tournaments.terms import Terms
from wartable.words import counted

COUNTS = ("games", "wins", "draws", "capped", "losses", "forfeits")

_POINTS = {"wins": 1.0, "draws": 0.5, "capped": 0.5, "losses": 0.0}

MIDDLE = 1500
ELO = 400 / log(10)  # points for a unit of log-odds
PRIOR = (ELO / 700) ** 2  # a weak pull to the middle, so that a perfect score stays finite

# The rest of such a reason quotes what the bot said, which changes from game to game.
_QUOTING = ("answered None,", "answered ", "printed ")


@dataclass
class Entrant:
    name: str
    tally: Counter[str] = field(default_factory=Counter)
    scores: dict[int, int] = field(default_factory=dict)  # by seed, in a game of one seat
    points: dict[str, float] = field(default_factory=dict)  # won against each rival
    reasons: Counter[str] = field(default_factory=Counter)


class Standings:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.played = 0
        self.measure = "rating" if terms.seats > 1 else "score"
        self._entrants = {name: Entrant(name) for name in terms.players}
        self._placed: list[GameResult] = []

    def add(self, result: GameResult) -> None:
        self.played += 1
        for seat, name in enumerate(result.players):
            entrant = self._entrants[name]
            if seat == result.best_seat(name):
                entrant.tally[result.ending(seat)] += 1
            if len(result.players) == 1:
                entrant.scores[self.terms.seed_number(result.number)] = result.scores[seat]
            for other, rival in enumerate(result.players):
                if rival != name:
                    taken = _points(result, seat, other)
                    entrant.points[rival] = entrant.points.get(rival, 0) + taken
        if result.placings:
            self._placed.append(result)
        for seat, reason in result.forfeits.items():
            self._entrants[result.players[seat]].reasons[reason] += 1

    def rows(self) -> list[dict[str, Any]]:
        """A row for each entrant that has played, best first."""
        rated = self._rated()
        exact = {name: round(value, 6) for name, (value, _) in rated.items()}
        ranks: dict[float, int] = {}
        rows = []
        for place, name in enumerate(sorted(rated, key=lambda name: (-exact[name], name)), 1):
            (value, interval), entrant = rated[name], self._entrants[name]
            low, high = (round(end, 2) for end in interval) if interval else (None, None)
            totals = {"games": entrant.tally.total(), "forfeits": entrant.reasons.total()}
            student = self.terms.students.get(name)
            rows.append(
                {
                    "rank": ranks.setdefault(exact[name], place),
                    "name": name,
                    self.measure: round(value, 2),
                    "ci95_low": low,
                    "ci95_high": high,
                    **{count: totals.get(count, entrant.tally[count]) for count in COUNTS},
                    "id": (student.id or None) if student else None,
                    "reasons": dict(sorted(entrant.reasons.items())),
                }
            )
        return rows

    def findings(self) -> Findings:
        experiment, rows = self.terms.experiment, self.rows()
        names, total = [row["name"] for row in rows], self.terms.total
        stopped = f" of {total:,}, then interrupted" * (self.played < total)
        data = {
            "game": experiment.name,
            "seed": str(experiment.seed),
            "options": experiment.changes(),
            "games": self.played,
            "interrupted": bool(stopped),
            "standings": rows,
            "cross_table": {
                one: {other: self._share(one, other) for other in names} for one in names
            },
        }
        games = counted(self.played, "game") + stopped
        title = f"{experiment.game.title} tournament: {games}, from seed {experiment.seed}"
        flat = [{key: value for key, value in row.items() if key != "reasons"} for row in rows]
        notes = [_forfeits(row["name"], row["reasons"]) for row in rows if row["reasons"]]
        return Findings(title, [self._table(rows)], data, flat, notes)

    def _table(self, rows: list[dict[str, Any]]) -> TextTable:
        form = "{:.0f}" if self.measure == "rating" else "{:,.1f}"
        labels = ["", "player", *(["id"] if self.terms.students else [])]
        shown = []
        for row in rows:
            interval = None if row["ci95_low"] is None else (row["ci95_low"], row["ci95_high"])
            counts = (row["wins"], row["draws"] + row["capped"], row["losses"], row["forfeits"])
            who = [str(row["rank"]), row["name"], row["id"] or ""][: len(labels)]
            figures = [form.format(row[self.measure]), interval_text(interval, form)]
            shown.append([*who, *figures, *map("{:,}".format, counts)])
        header = [*labels, self.measure, "95% interval", "won", "even", "lost", "forfeits"]
        return TextTable(header, shown, len(labels))

    def _rated(self) -> Mapping[str, tuple[float, Interval | None]]:
        active = [one for one in self._entrants.values() if one.tally]
        if self.terms.seats == 1 or not active:
            scores = {one.name: Counter(one.scores.values()) for one in active}
            return {name: (mean_of(own), mean_interval(own)) for name, own in scores.items()}
        if self.terms.seats > 2:
            # OpenSkill's ratings depend on the order of games, so the tables take turns.
            self._placed.sort(key=lambda one: (one.number % self.terms.games, one.number))
            return rate_placings([(one.players, one.placings) for one in self._placed])
        points = [[one.points.get(other.name, 0) for other in active] for one in active]
        return dict(zip([one.name for one in active], rate(points), strict=True))

    def _share(self, name: str, rival: str) -> float | None:
        """One entrant's share of the points against a rival. Lone players compare seed by seed."""
        one, other = self._entrants[name], self._entrants[rival]
        if rival in one.points:
            taken = one.points[rival]
            return taken / (taken + other.points[name]) if taken else 0.0
        pairs = [(own, other.scores[at]) for at, own in one.scores.items() if at in other.scores]
        if not pairs or name == rival:
            return None
        return sum((own > rivals) + (own == rivals) / 2 for own, rivals in pairs) / len(pairs)


def _points(result: GameResult, seat: int, other: int) -> float:
    if not result.placings:
        return _POINTS[result.ending(seat)]
    own, rivals = result.placings[seat], result.placings[other]
    return (own < rivals) + (own == rivals) / 2


def _forfeits(name: str, reasons: dict[str, int]) -> str:
    fault, total = by_fault(reasons)[0], sum(reasons.values())
    which = "it" if fault.total() == total else f"in {fault.total():,} of them, it"
    return f"{name} forfeited {counted(total, 'game')}: {which} {tell_fault(fault)}."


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


def by_fault(reasons: Mapping[str, int]) -> list[Counter[str]]:
    """For each fault, how often each of its reasons was given. The commonest fault comes first."""
    faults: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for reason, count in reasons.items():
        faults[next(filter(reason.startswith, _QUOTING), reason)][reason] = count
    return sorted(faults.values(), key=Counter.total, reverse=True)


def tell_fault(fault: Counter[str]) -> str:
    """Completes "The bot ...", with the fault's first reason."""
    return next(iter(fault)) + ", or the like" * (len(fault) > 1)
