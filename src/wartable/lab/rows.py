"""A row for each game, kept in memory or streamed to a file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wartable.engine.errors import BadInput
from wartable.engine.playout import CAPPED, Results
from wartable.runs.experiment import Experiment, Steps
from wartable.runs.report import load_pandas

if TYPE_CHECKING:
    import pandas as pd

    from wartable.lab.row_files import RowFile

Columns = dict[str, Any]  # NumPy arrays of one length. A negative winner means that nobody won
Labels = Mapping[str, str | float]  # what tells one experiment's rows from another's

_FIRST_COLUMNS = {"number": int, "winner": int, "steps": int, "capped": bool}


@dataclass(frozen=True)
class Rows:
    """Some consecutive games of one experiment."""

    columns: Columns
    steps: Sequence[Steps]  # kept only if an outside player makes the games unrepeatable

    @staticmethod
    def of(experiment: Experiment, results: Results, first: int, steps: Sequence[Steps]) -> "Rows":
        import numpy as np

        games, seats = len(results.steps), len(experiment.players)
        winners = np.array(results.winners)
        values = [np.arange(first, first + games), winners, results.steps, winners == CAPPED]
        values += [results.scores[seat::seats] for seat in range(seats)]
        count = len(experiment.metric_names)
        values += [results.metrics[index::count] for index in range(count)]
        kinds = column_types(experiment).items()
        both = zip(kinds, values, strict=True)
        return Rows({name: np.asarray(column, kind) for (name, kind), column in both}, steps)


def column_types(experiment: Experiment) -> dict[str, type]:
    seats = len(experiment.players)
    scores = [f"score_{seat}" for seat in range(seats)] if seats > 1 else ["score"]
    kinds: dict[str, type] = _FIRST_COLUMNS | dict.fromkeys(scores, int)
    for name in experiment.metric_names:
        kinds[f"metric_{name}" if name in kinds else name] = (
            float if name in experiment.metrics else int
        )
    return kinds


class RowCollector:
    """Collects the rows of one or more experiments, each identified by its index."""

    def __init__(self, in_memory: bool = False, path: Path | None = None) -> None:
        self.in_memory = in_memory
        self.path = path
        self.is_cut_short = False
        self._labels: Sequence[Labels] = ()
        self._types: dict[str, type] = {}
        self._file: RowFile | None = None
        self._tables: list[Columns] = []
        self._steps: defaultdict[int, list[Steps]] = defaultdict(list)

    @property
    def wants_rows(self) -> bool:
        return self.in_memory or self.path is not None

    @contextmanager
    def taking(self, experiments: Sequence[Experiment], labels: Sequence[Labels]) -> Iterator[None]:
        kinds = {name: kind for one in experiments for name, kind in column_types(one).items()}
        self._labels = [
            {f"option_{key}" if key in kinds else key: value for key, value in one.items()}
            for one in labels
        ]
        self._types = {key: type(value) for key, value in self._labels[0].items()} | kinds
        if self.path is None:
            yield
            return
        from wartable.lab.row_files import open_rows

        with open_rows(self.path, self._types) as self._file:
            yield
            self._file.is_complete = not self.is_cut_short
        self.path = self._file.path

    def add(self, parts: Mapping[int, Rows]) -> None:
        """Several experiments' rows for the same games are interleaved, game by game."""
        import numpy as np

        tables = []
        for index, rows in parts.items():
            games = len(rows.columns["number"])
            labels = {key: np.full(games, value) for key, value in self._labels[index].items()}
            tables.append(labels | rows.columns)
            if self.in_memory:
                self._steps[index] += rows.steps
        table = {name: np.stack([one[name] for one in tables], 1).ravel() for name in tables[0]}
        if self._file:
            self._file.write(table)
        if self.in_memory:
            self._tables.append(table)

    def steps_of(self, index: int, number: int) -> Steps | None:
        return self._steps[index][number] if self._steps[index] else None

    def to_pandas(self) -> "pd.DataFrame":
        if not self.in_memory:
            raise BadInput("This run kept no rows. Run it again without keep_rows=False.")
        pandas = load_pandas()
        frame = pandas.concat(map(pandas.DataFrame, self._tables), ignore_index=True)
        frame["winner"] = frame["winner"].where(frame["winner"] >= 0)
        return frame[list(self._types)]
