"""A row for each game, kept in memory or streamed to a CSV or Parquet file."""

import csv
import io
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from wartable import extras
from wartable.engine.contract import is_winner
from wartable.engine.errors import BadInput, printable
from wartable.engine.files import FilePath, open_draft
from wartable.engine.outputs import FileKind, holds_data, starts_with, unused_path
from wartable.engine.playout import CAPPED, Results
from wartable.runs.experiment import Experiment, Steps
from wartable.runs.report import check_writable, escape_formula, load_pandas, writing

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Any]  # NumPy arrays of one length. A negative winner means no single winner
Labels = Mapping[str, str | float]  # what tells one experiment's rows from another's
_FIRST_COLUMNS = {"number": int, "winner": int, "steps": int, "capped": bool}
ROWS_IN_GROUP = 100_000  # a Parquet file of many small groups is large and slow to read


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
        values += [
            np.isin(winners, [code for code in set(results.winners) if is_winner(seat, code)])
            for seat in _sharing_seats(experiment)
        ]
        count = len(experiment.metric_names)
        values += [results.metrics[index::count] for index in range(count)]
        kinds = column_types(experiment).items()
        both = zip(kinds, values, strict=True)
        return Rows({name: np.asarray(column, kind) for (name, kind), column in both}, steps)


def _sharing_seats(experiment: Experiment) -> range:
    seats = len(experiment.players)
    return range(seats if seats > 1 and experiment.game.can_share_wins else 0)


def column_types(experiment: Experiment) -> dict[str, type]:
    seats = len(experiment.players)
    scores = [f"score_{seat}" for seat in range(seats)] if seats > 1 else ["score"]
    kinds: dict[str, type] = _FIRST_COLUMNS | dict.fromkeys(scores, int)
    kinds |= {f"won_{seat}": bool for seat in _sharing_seats(experiment)}
    for name in experiment.metric_names:
        kinds[f"metric_{name}" if name in kinds else name] = (
            float if name in experiment.metrics else int
        )
    return kinds


class RowCollector:
    """Collects the rows of one or more experiments, each identified by its index."""

    def __init__(self, in_memory: bool = False, path: FilePath | None = None) -> None:
        self.in_memory = in_memory
        self.path = None if path is None else Path(path)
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
        with RowFile(self.path, self._types) as self._file:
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


def _is_parquet_of_rows(stream: BinaryIO) -> bool:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        return {"number", "winner", "steps", "capped"} <= {*parquet.read_schema(stream).names}
    except pa.ArrowException:
        return False


class RowFile:
    """A column that a table lacks is left empty, as is the winner of a game that nobody won.

    Where an earlier file exists, the rows go beside it, and replace it only if they are complete.
    """

    def __init__(self, path: Path, types: Mapping[str, type]) -> None:
        writer = _WRITERS.get(path.suffix.lower())
        if writer is None:
            raise BadInput(
                f"A file of rows must end in .csv or .parquet, unlike {printable(path.name)}."
            )
        if writer is _ParquetWriter:
            extras.require("lab", "A Parquet file", "pyarrow")
        check_writable(path, writer.kind)
        self.path = self._wanted = path
        self.is_complete = False
        self._is_worth_keeping = False
        with writing(path):
            if holds_data(path):
                self._old = path.resolve()
                self.path = unused_path(self._old.with_name(f"{path.stem}-partial{path.suffix}"))
                self._stream = open_draft(self.path, self._old)
            else:
                self._stream = path.open("wb")
            self._writer = writer(self._stream, types)

    def __enter__(self) -> "RowFile":
        return self

    def write(self, table: Columns) -> None:
        self._is_worth_keeping = True
        with self._writing():
            self._writer.write(table)

    def __exit__(self, *_: object) -> None:
        try:
            with self._writing(), self._stream:
                self._writer.close()
        finally:
            if self.path != self._wanted:
                self._settle_draft()

    def _settle_draft(self) -> None:
        with writing(self._wanted):
            if not self._is_worth_keeping:
                self.path.unlink()
            elif self.is_complete:
                self.path.replace(self._old)
                self.path = self._wanted
            else:
                told = f"The run stopped early, so {self._wanted} is unchanged."
                print(printable(f"{told} The new rows are in {self.path}."), file=sys.stderr)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with writing(self._wanted):
            try:
                yield
            except OSError:
                self._is_worth_keeping = False
                raise


class _CsvWriter:
    kind = FileKind("a file of rows", starts_with(rb"(.*,)?number,winner,steps,capped,"))

    def __init__(self, stream: BinaryIO, types: Mapping[str, type]) -> None:
        self._types = types
        self._text = io.TextIOWrapper(stream, "utf-8", errors="replace", newline="")
        self._writer = csv.writer(self._text, lineterminator="\n")
        self._writer.writerow(map(escape_formula, self._types))

    def write(self, table: Columns) -> None:
        empty = [None] * len(table["number"])
        cells = {name: table[name].tolist() if name in table else empty for name in self._types}
        cells["winner"] = [seat if seat >= 0 else None for seat in table["winner"].tolist()]
        for name, kind in self._types.items():
            if kind is str:
                cells[name] = map(
                    {text: escape_formula(text) for text in {*cells[name]}}.get, cells[name]
                )
        self._writer.writerows(zip(*cells.values(), strict=True))
        self._text.flush()

    def close(self) -> None:
        self._text.close()


class _ParquetWriter:
    kind = FileKind("a file of rows", _is_parquet_of_rows)

    def __init__(self, stream: BinaryIO, types: Mapping[str, type]) -> None:
        import pyarrow as pa
        from pyarrow import parquet

        kinds = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
        self._schema = pa.schema({name: kinds[kind] for name, kind in types.items()})
        # Arrow gets a stream, because it could mistake a file's name for a URL.
        self._writer = parquet.ParquetWriter(stream, self._schema)
        self._waiting: list[Any] = []
        self._rows_waiting = 0

    def write(self, table: Columns) -> None:
        import pyarrow as pa

        games = len(table["number"])
        cells = {name: table.get(name, pa.nulls(games)) for name in self._schema.names}
        cells["winner"] = pa.array(table["winner"], mask=table["winner"] < 0)
        self._waiting.append(pa.table(cells, self._schema))
        self._rows_waiting += games
        if self._rows_waiting >= ROWS_IN_GROUP:
            self._flush()

    def _flush(self) -> None:
        import pyarrow as pa

        waiting, self._waiting, self._rows_waiting = self._waiting, [], 0
        if waiting:
            self._writer.write_table(pa.concat_tables(waiting))

    def close(self) -> None:
        with self._writer:
            self._flush()


_WRITERS: dict[str, type[_CsvWriter | _ParquetWriter]] = {
    ".csv": _CsvWriter,
    ".parquet": _ParquetWriter,
}
