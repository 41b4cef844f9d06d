"""Writes rows as they come, as CSV or Parquet."""

import csv
import io
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from wartable import extras
from wartable.engine.errors import BadInput, printable
from wartable.engine.files import open_draft
from wartable.engine.outputs import FileKind, holds_data, starts_with, unused_path
from wartable.lab.rows import Columns
from wartable.runs.report import check_writable, escape_formula, writing

ROWS_IN_GROUP = 100_000  # a Parquet file of many small groups is large and slow to read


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

    kind: FileKind

    def __init__(self, path: Path, types: Mapping[str, type]) -> None:
        check_writable(path, self.kind)
        self.path = self._wanted = path
        self.is_complete = False
        self._is_worth_keeping = False
        self._types = types
        with writing(path):
            if holds_data(path):
                self._old = path.resolve()
                self.path = unused_path(self._old.with_name(f"{path.stem}-partial{path.suffix}"))
                self._stream = open_draft(self.path, self._old)
            else:
                self._stream = path.open("wb")

    def __enter__(self) -> "RowFile":
        with writing(self._wanted):
            self._open()
        return self

    def write(self, table: Columns) -> None:
        self._is_worth_keeping = True
        with self._writing():
            self._write(table)

    def __exit__(self, *_: object) -> None:
        try:
            with self._writing(), self._stream:
                self._close()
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

    def _open(self) -> None:
        raise NotImplementedError

    def _write(self, table: Columns) -> None:
        raise NotImplementedError

    def _close(self) -> None:
        raise NotImplementedError

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with writing(self._wanted):
            try:
                yield
            except OSError:
                self._is_worth_keeping = False
                raise


class CsvFile(RowFile):
    kind = FileKind("a file of rows", starts_with(rb"(.*,)?number,winner,steps,capped,"))

    def _open(self) -> None:
        self._text = io.TextIOWrapper(self._stream, "utf-8", errors="replace", newline="")
        self._writer = csv.writer(self._text, lineterminator="\n")
        self._writer.writerow(map(escape_formula, self._types))

    def _write(self, table: Columns) -> None:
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

    def _close(self) -> None:
        self._text.close()


class ParquetFile(RowFile):
    kind = FileKind("a file of rows", _is_parquet_of_rows)

    def _open(self) -> None:
        import pyarrow as pa
        from pyarrow import parquet

        kinds = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
        self._schema = pa.schema({name: kinds[kind] for name, kind in self._types.items()})
        # Arrow gets a stream, because it could mistake a file's name for a URL.
        self._writer = parquet.ParquetWriter(self._stream, self._schema)
        self._waiting: list[Any] = []
        self._rows_waiting = 0

    def _write(self, table: Columns) -> None:
        import pyarrow as pa

        games = len(table["number"])
        cells = {name: table.get(name, pa.nulls(games)) for name in self._types}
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

    def _close(self) -> None:
        with self._writer:
            self._flush()


def open_rows(path: Path, types: Mapping[str, type]) -> RowFile:
    kind = {".csv": CsvFile, ".parquet": ParquetFile}.get(path.suffix.lower())
    if kind is None:
        raise BadInput(
            f"A file of rows must end in .csv or .parquet, unlike {printable(path.name)}."
        )
    if kind is ParquetFile:
        extras.require("lab", "A Parquet file", "pyarrow")
    return kind(path, types)
