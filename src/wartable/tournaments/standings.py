"""The ranking, from the results so far: counts, ratings on the Elo scale, and faults."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wartable.runs.intervals import Interval, mean_interval, mean_of
from wartable.runs.report import Findings, TextTable, interval_text
from wartable.tournaments.games import GameResult
from wartable.tournaments.terms import Terms
from wartable.words import counted

COUNTS = ("games", "wins", "draws", "capped", "losses", "forfeits")

# The rest of such a reason quotes what the bot said, which changes from game to game.
_QUOTING = ("answered None,", "answered ", "printed ")


@dataclass
class Entrant:
    name: str
    tally: Counter[str] = field(default_factory=Counter)
    # By seed, in a game of one seat. A forfeit has None.
    scores: dict[int, int | None] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)  # won against each rival
    reasons: Counter[str] = field(default_factory=Counter)
    has_finished_a_game: bool = False


class Standings:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.played = 0
        self.measure = "rating" if terms.seats > 1 else "score"
        self._entrants = {name: Entrant(name) for name in terms.players}
        self._numbers = {name: number for number, name in enumerate(terms.players)}
        self._players, self._places, self._batches = array("i"), array("i"), array("i")
        self._forfeit_score = 0  # in a game of one seat: never more than a finished game's

    def add(self, result: GameResult) -> None:
        self.played += 1
        places, forfeits = _places(result), result.forfeits
        self._players.extend(self._numbers[name] for name in result.players)
        self._places.extend(places)
        self._batches.append(self.terms.batch(result.number))
        for seat, name in enumerate(result.players):
            entrant = self._entrants[name]
            entrant.has_finished_a_game |= seat not in forfeits
            if seat == result.best_seat(name):
                entrant.tally[result.ending(seat)] += 1
            if len(result.players) == 1:
                score = None if forfeits else result.scores[seat]
                entrant.scores[self.terms.seed_number(result.number)] = score
                self._forfeit_score = min(self._forfeit_score, score or 0)
            for other, rival in enumerate(result.players):
                if rival != name:
                    taken = (places[seat] < places[other]) + (places[seat] == places[other]) / 2
                    taken *= seat not in forfeits
                    entrant.points[rival] = entrant.points.get(rival, 0) + taken
        for seat, reason in result.forfeits.items():
            self._entrants[result.players[seat]].reasons[reason] += 1

    def rows(self) -> list[dict[str, Any]]:
        """A row for each entrant that has played, best first."""
        rated = self._rated()
        merits = {
            name: (not self._entrants[name].has_finished_a_game, -round(value, 6))
            for name, (value, _) in rated.items()
        }
        ranks: dict[tuple[bool, float], int] = {}
        rows = []
        for place, name in enumerate(sorted(rated, key=lambda name: (merits[name], name)), 1):
            (value, interval), entrant = rated[name], self._entrants[name]
            low, high = (round(end, 2) for end in interval) if interval else (None, None)
            totals = {"games": entrant.tally.total(), "forfeits": entrant.reasons.total()}
            student = self.terms.students.get(name)
            rows.append(
                {
                    "rank": ranks.setdefault(merits[name], place),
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
        form = "{:.0f}" if self.measure == "rating" else "{:z,.1f}"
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
            scores = {one.name: Counter(self._scores(one).values()) for one in active}
            return {name: (mean_of(own), mean_interval(own)) for name, own in scores.items()}
        from wartable.tournaments.ratings import rate  # NumPy is slow to load

        rated = rate(len(self._numbers), self._players, self._places, self._batches)
        return {one.name: rated[self._numbers[one.name]] for one in active}

    def _scores(self, entrant: Entrant) -> dict[int, int]:
        return {
            seed: self._forfeit_score if score is None else score
            for seed, score in entrant.scores.items()
        }

    def _share(self, name: str, rival: str) -> float | None:
        """One entrant's share of the points against a rival. Lone players compare seed by seed."""
        one, other = self._entrants[name], self._entrants[rival]
        if rival in one.points:
            taken = one.points[rival]
            return taken / (taken + other.points[name]) if taken else 0.0
        others = self._scores(other)
        pairs = [(own, others[at]) for at, own in self._scores(one).items() if at in others]
        if not pairs or name == rival:
            return None
        return sum((own > rivals) + (own == rivals) / 2 for own, rivals in pairs) / len(pairs)


def _places(result: GameResult) -> list[int]:
    """Each seat's place, from 1. Those that forfeited come after the last place."""
    seats, forfeits = range(len(result.players)), result.forfeits
    places = result.placings or [1 + (result.winner not in (None, seat)) for seat in seats]
    return [len(seats) + 1 if seat in forfeits else places[seat] for seat in seats]


def _forfeits(name: str, reasons: dict[str, int]) -> str:
    fault, total = by_fault(reasons)[0], sum(reasons.values())
    which = "it" if fault.total() == total else f"in {fault.total():,} of them, it"
    return f"{name} forfeited {counted(total, 'game')}: {which} {tell_fault(fault)}."


def by_fault(reasons: Mapping[str, int]) -> list[Counter[str]]:
    """For each fault, how often each of its reasons was given. The commonest fault comes first."""
    faults: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for reason, count in reasons.items():
        faults[next(filter(reason.startswith, _QUOTING), reason)][reason] = count
    return sorted(faults.values(), key=Counter.total, reverse=True)


def tell_fault(fault: Counter[str]) -> str:
    """Completes "The bot ...", with the fault's first reason."""
    return next(iter(fault)) + ", or the like" * (len(fault) > 1)
