"""What a search found, in words, figures and a rules file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wartable.config.rules_file import write_rules
from wartable.engine.files import FilePath
from wartable.engine.outputs import FileKind, starts_with, write_output
from wartable.lab.balance.goal import EDGE, SHARE, Goal, Measurement
from wartable.lab.balance.search import Search
from wartable.lab.balance.space import Point
from wartable.runs.experiment import Experiment
from wartable.runs.report import Findings, Result, TextTable, interval_columns, interval_text
from wartable.runs.variants import label_of
from wartable.words import counted, listed

if TYPE_CHECKING:
    from wartable.runs.figures import Plots

RULES = FileKind("a rules file from balance", starts_with(rb'game = "[^"\n]+"\n'))

_VERDICTS = {True: "met", None: "unsure", False: "missed"}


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
        self._form = "{:.1%}" if goal.is_share else "{:,.2f}"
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
                notes.append(f"{counted(after.forfeits, 'game')} ended in a forfeit.")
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
