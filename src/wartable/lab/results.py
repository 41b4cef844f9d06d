"""The results of runs, which the commands print and the Python functions return."""

from typing import TYPE_CHECKING

from wartable.engine.errors import BadInput, quoted
from wartable.engine.match import Match
from wartable.lab import summary
from wartable.lab.rows import RowCollector
from wartable.lab.simulation import PairedTallies, Tally, Timing
from wartable.lab.sweep import Sweep
from wartable.runs.experiment import Experiment
from wartable.runs.report import Result
from wartable.runs.variants import checked_whole, label_of

if TYPE_CHECKING:
    import pandas as pd

    from wartable.runs.figures import Plots


class ResultWithRows(Result):
    """A result with a row for each game."""

    _rows: RowCollector

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each game: its number, winner, steps, whether capped, scores and metrics."""
        return self._rows.to_pandas()

    def _match(self, index: int, experiment: Experiment, tally: Tally, number: int) -> Match:
        number = checked_whole("A game's number", number, 0, tally.games - 1)
        kept = tally.kept.steps if tally.kept and tally.kept.number == number else None
        return experiment.match_of(number, kept or self._rows.steps_of(index, number))


class Simulation(ResultWithRows):
    def __init__(
        self, experiment: Experiment, tally: Tally, timing: Timing, rows: RowCollector
    ) -> None:
        findings = summary.of_simulation(experiment, tally, timing)
        super().__init__(findings, {"Options": experiment}, timing.stopped)
        self._experiment, self._tally, self._rows = experiment, tally, rows

    def match(self, number: int) -> Match:
        """One of the games, finished. Undo steps back through it."""
        return self._match(0, self._experiment, self._tally, number)

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_simulation(self.findings.data)


class SweepResult(ResultWithRows):
    def __init__(self, sweep: Sweep, rows: RowCollector) -> None:
        first = {"Options at the first point": sweep.points[0].experiment}
        super().__init__(summary.of_sweep(sweep), first, sweep.stopped)
        self._sweep, self._rows = sweep, rows

    def table(self) -> "pd.DataFrame":
        labels = {axis.key: axis.cells for axis in self._sweep.axes}
        frame = super().table()
        return frame.assign(**{key: frame[key].map(cells) for key, cells in labels.items()})

    def match(self, number: int, *values: object) -> Match:
        """One of the games at a point, which is given as a value for each thing varied."""
        axes = self._sweep.axes
        for index, point in enumerate(self._sweep.points):
            given = zip(axes, point.values, values, strict=False)
            if len(values) == len(axes) and all(
                label == label_of(value) or axis.cells[label] == value
                for axis, label, value in given
            ):
                return self._match(index, point.experiment, point.tally, number)
        example = ", ".join(repr(axis.cells[axis.values[0]]) for axis in axes)
        raise BadInput(f"Name one of the sweep's points, as in match({quoted(number)}, {example}).")

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_sweep(self._sweep)


class Comparison(ResultWithRows):
    def __init__(
        self,
        experiments: list[Experiment],
        labels: list[str],
        pairs: PairedTallies,
        timing: Timing,
        rows: RowCollector,
    ) -> None:
        findings = summary.of_comparison(experiments, labels, pairs, timing)
        super().__init__(findings, dict(zip("AB", experiments, strict=True)), timing.stopped)
        self._pairs, self._rows = pairs, rows

    def match(self, number: int, rules: str = "A") -> Match:
        """One of the games, under rule set "A" or "B"."""
        if rules not in self.experiments:
            raise BadInput(f"The rule sets are 'A' and 'B', not {quoted(rules)}.")
        index = "AB".index(rules)
        tally = (self._pairs.one, self._pairs.other)[index]
        return self._match(index, self.experiments[rules], tally, number)

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_comparison(self.findings.data)
