"""Finds the smallest change of the rules that meets a target, and confirms it on fresh seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from wartable import extras
from wartable.config.rules_file import write_rules
from wartable.config.settings import settings_of
from wartable.engine.dice import MAX_SEED, Seed
from wartable.engine.errors import BadInput, unknown
from wartable.engine.files import FilePath
from wartable.engine.outputs import FileKind, starts_with, write_output
from wartable.engine.playout import CAPPED
from wartable.engine.registry import GameArgument
from wartable.lab.fairness import Target, checked_number
from wartable.lab.search import Measurement, Point, Search, dimensions
from wartable.lab.tally import Tally, tally_games
from wartable.runs.arguments import Arguments, Metrics, Players, Vary, checked_games
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import mean_interval, mean_of, wilson
from wartable.runs.pool import Progress, WorkerPool, progress_bar
from wartable.runs.report import Findings, Result, TextTable, interval_columns, interval_text
from wartable.runs.variants import Axis, Baseline, label_of
from wartable.words import counted, listed

if TYPE_CHECKING:
    from wartable.runs.figures import Plots

SHARE, EDGE = "share", "edge"
SHARE_TOLERANCE = 2  # points
MEAN_TOLERANCE = 0.05  # of the target
RULES = FileKind("a rules file from balance", starts_with(rb'game = "[^"\n]+"\n'))
_VERDICTS = {True: "met", None: "unsure", False: "missed"}


@dataclass(frozen=True)
class Goal:
    measure: str
    target: Target

    @staticmethod
    def of(
        experiment: Experiment, measure: str, value: float | None, tolerance: float | None
    ) -> "Goal":
        players = experiment.players
        known = [SHARE, EDGE, *experiment.metric_names, *["score"] * (len(players) == 1)]
        if measure not in known:
            raise BadInput(unknown("measure", measure, known))
        if measure == EDGE and len(set(players)) < 2:
            raise BadInput(
                "An edge is one player's over another in the same game. "
                "Name different players, the better one first."
            )
        if value is None and measure != SHARE:
            what = "the percent of games to win" if measure == EDGE else "the mean to aim for"
            raise BadInput(f"Give a target for {measure}: {what}.")
        if measure in (SHARE, EDGE):
            points = SHARE_TOLERANCE if tolerance is None else tolerance
            return Goal(measure, Target.of_share(value, points, len(players)))
        mean = checked_number("target", value, -inf, inf)
        if tolerance is None and not mean:
            raise BadInput("A target of 0 needs a tolerance.")
        near = abs(mean) * MEAN_TOLERANCE if tolerance is None else tolerance
        return Goal(measure, Target(mean, checked_number("tolerance", near, 0, inf)))

    @property
    def is_share(self) -> bool:
        return self.measure in (SHARE, EDGE)

    def read(
        self, experiment: Experiment, games: int, pool: WorkerPool, progress: Progress
    ) -> Measurement | None:
        """None if there is nothing to measure, as when nobody wins any game."""
        players, seats = experiment.players, len(experiment.players)
        turns = seats if self.measure == EDGE else 1  # the first player sits in each seat in turn
        total, wins, decided = Tally(), 0.0, 0.0
        for seat in range(turns):
            seated = experiment.seated(players[seats - seat :] + players[: seats - seat])
            seated = replace(seated, seed=(experiment.seed + seat) & MAX_SEED)
            [tally], timing = tally_games([seated], -(-games // turns), pool, progress)
            if timing.stopped:
                raise timing.stopped
            measured = tally.least_fair_seat(seats) if self.target.is_for_every_seat else seat
            won, of = self.target.share_in(tally, measured, seats)
            total, wins, decided = total.plus(tally), wins + won, decided + of
        counts = total.games, total.winners[CAPPED], total.forfeits
        if self.is_share:
            if not decided:
                return None
            least_fair = measured if self.target.is_for_every_seat else None
            return Measurement(wins / decided, wilson(wins, decided), *counts, least_fair)
        values = total.metrics.get(self.measure)
        interval = mean_interval(values) if values else None
        return Measurement(mean_of(values), interval, *counts) if values and interval else None


@dataclass(frozen=True)
class Answer:
    experiment: Experiment
    point: Point
    before: Measurement | None  # the given rules, on the fresh seeds
    after: Measurement | None
    fresh_seed: int
    seconds: float


class Balance(Result):
    def __init__(self, goal: Goal, search: Search, answer: Answer, inputs: list[Path]) -> None:
        self._inputs = inputs
        self._goal, self._search, self._answer = goal, search, answer
        self._form = "{:z.1%}" if goal.is_share else "{:z,.2f}"
        seat = "least fair seat" if goal.target.is_for_every_seat else "seat 0"
        self._name = {SHARE: f"{seat} wins", EDGE: f"{answer.experiment.players[0]} wins"}.get(
            goal.measure, f"mean {goal.measure}"
        )
        super().__init__(self._findings(), {"The rules found": answer.experiment})

    @property
    def options(self) -> dict[str, Any]:
        """The rules found, as keywords for `wartable.new` or `wartable.simulate`."""
        return self._answer.experiment.changes()

    def rules_file(self) -> bytes:
        experiment = self._answer.experiment
        return write_rules(experiment.name, experiment.options).encode()

    def save(self, path: FilePath) -> None:
        """Write the rules found as a rules file, but never over the search's own."""
        write_output(path, self.rules_file(), RULES, self._inputs)

    def _values(self, point: Point) -> dict[str, Any]:
        return {one.key: one.values[n] for one, n in zip(self._search.space, point, strict=True)}

    def _findings(self) -> Findings:
        answer, target, experiment = self._answer, self._goal.target, self._answer.experiment
        values, tried = self._values(answer.point), self._search.tried()
        given = {one.key: one.given for one in self._search.space}
        verdict = _VERDICTS[target.is_met(answer.after.interval) if answer.after else False]
        data = {
            "game": experiment.name,
            "players": experiment.players,
            "seed": str(experiment.seed),
            "fresh_seed": str(answer.fresh_seed),
            "measure": self._goal.measure,
            "target": target.value,
            "tolerance": target.tolerance,
            "verdict": verdict,
            "changes": {key: value for key, value in values.items() if value != given[key]},
            "options": experiment.changes(),
            "given": _data(answer.before),
            "found": _data(answer.after),
            "tried": len(tried),
            "seconds": round(answer.seconds, 6),
        }
        options = [
            (key, label_of(given[key]), "the same" if value == given[key] else label_of(value))
            for key, value in values.items()
        ]
        readings = [("given", *self._shown(answer.before)), ("found", *self._shown(answer.after))]
        tables = [
            TextTable(("option", "given", "found"), options),
            TextTable(("rules", self._name, "95% interval", "capped"), readings),
        ]
        rows = [
            self._values(point)
            | {"games": one.games, "value": one.value}
            | interval_columns(one.interval)
            | {"change": round(self._search.change(point), 6), "found": point == answer.point}
            for point, one in tried.items()
        ]
        title = (
            f"{experiment.game.title}: {counted(len(tried), 'set')} of rules tried with "
            f"{listed(experiment.players)}, from seed {experiment.seed}, in {answer.seconds:.1f} s"
        )
        return Findings(title, tables, data, rows, self._notes(verdict, bool(data["changes"])))

    def _shown(self, measured: Measurement | None) -> tuple[str, str, str]:
        if measured is None:
            return "none", "", ""
        value = self._form.format(measured.value)
        if measured.least_fair_seat is not None:
            value = f"seat {measured.least_fair_seat}: {value}"
        return value, interval_text(measured.interval, self._form), f"{measured.capped:,}"

    def _notes(self, verdict: str, has_changes: bool) -> list[str]:
        target, after = self._goal.target, self._answer.after
        band = interval_text(target.band, self._form)
        met = "The target is met" if has_changes else "The given rules already meet the target"
        notes = {
            "met": [f"{met}: the whole interval is within {band}."],
            "unsure": [
                f"The result is unsure: only part of the interval is within {band}.",
                "Try more games, finer steps or a wider tolerance.",
            ],
            "missed": [
                f"The target, {band}, is missed. These rules came nearest.",
                "Try wider ranges, finer steps or other options.",
            ],
        }[verdict]
        if after:
            games = counted(after.games, "game")
            notes.append(f"Each figure is from {games} on seeds that the search never played.")
            if after.forfeits:
                notes.append(f"{counted(after.forfeits, 'game')} had a forfeit.")
        return notes

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        changes = {point: self._search.change(point) for point in self._search.tried()}
        tried = [(changes[point], one.value) for point, one in self._search.tried().items()]
        after = self._answer.after
        found = (changes[self._answer.point], after.value) if after else None
        return plots.of_search(
            tried, found, self._goal.target.band, self._name, self._goal.is_share
        )


def _data(measured: Measurement | None) -> dict[str, object] | None:
    if measured is None:
        return None
    return {
        "value": measured.value,
        "ci95": measured.interval,
        "games": measured.games,
        "capped": measured.capped,
        "forfeits": measured.forfeits,
    }


def balance(
    game: GameArgument,
    vary: Vary,
    *,
    players: Players = (),
    games: int = 20_000,
    seed: int | None = None,
    measure: str = "share",
    target: float | None = None,
    tolerance: float | None = None,
    metrics: Metrics | None = None,
    workers: int | None = None,
    cluster: Any = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    sandbox: bool = True,
    **options: object,
) -> Balance:
    """Find the smallest change that meets a target, as `vary={"coins.0": "3000..15000"}`.

    `measure` is "share" for seat 0's wins, "edge" for the first player's, or a metric's name.
    """
    settings = settings_of(game, preset, rules, **options)
    given = Arguments(settings, players, seed, metrics, sandbox=sandbox)
    axes = given.axes(vary)
    pool = given.pool(workers, cluster)
    return run_search(given.base, axes, measure, target, tolerance, checked_games(games), pool)


def run_search(
    base: Baseline,
    axes: Sequence[Axis],
    measure: str,
    target: float | None,
    tolerance: float | None,
    games: int,
    pool: WorkerPool,
) -> Balance:
    extras.require("lab", "A search for balance", "optuna")
    given, began = base.varied({}), perf_counter()
    goal, space = Goal.of(given, measure, target, tolerance), dimensions(given.options, axes)
    if games < 2:
        raise BadInput("A search needs two games or more for each set of rules.")
    fresh_seed = Seed.of(base.seed).game(0).number()
    clashes: list[str] = []

    def experiment_at(point: Point) -> Experiment:
        return base.varied({one.key: one.values[n] for one, n in zip(space, point, strict=True)})

    with pool, progress_bar(None) as progress:

        def read(point: Point, count: int) -> Measurement | None:
            try:
                experiment = experiment_at(point)
            except BadInput as clash:
                clashes.append(str(clash))
                return None
            if target is None and len(experiment.players) != len(given.players):
                raise BadInput(
                    "An equal share depends on the number of seats. Use sweep to vary it."
                )
            return goal.read(experiment, count, pool, progress)

        search = Search(space, goal.target, read, games)
        best = search.best(base.seed)
        if best is None:
            cause = clashes[0] if clashes else "Nobody won a game under any of them."
            raise BadInput(f"None of the rules that were tried could be measured. {cause}")
        found = experiment_at(best)
        before, after = (
            goal.read(replace(one, seed=fresh_seed), games, pool, progress)
            for one in (given, found)
        )
    answer = Answer(found, best, before, after, fresh_seed, perf_counter() - began)
    return Balance(goal, search, answer, base.settings.rules_paths())
