"""What a command found, ready to be printed as text, JSON or CSV, or put in a report."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wartable.engine.errors import printable
from wartable.runs.intervals import Interval


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # the leading columns that hold words and not figures

    def text(self) -> str:
        from rich.cells import cell_len

        rows = [list(map(printable, row)) for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

        def padded(index: int, cell: str) -> str:
            gap = " " * (widths[index] - cell_len(cell))
            return cell + gap if index < self.labels else gap + cell

        return "\n".join(
            "  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows
        )


@dataclass
class Findings:
    title: str
    tables: list[TextTable]
    data: dict[str, Any]  # the JSON
    rows: list[dict[str, object]]  # the CSV
    notes: list[str] = field(default_factory=list)

    def text(self) -> str:
        notes = ["\n".join(map(printable, self.notes))] if self.notes else []
        return "\n\n".join([self.title, *[table.text() for table in self.tables], *notes]) + "\n"

    def json(self) -> str:
        return json.dumps(self.data) + "\n"

    def csv(self) -> str:
        names = list(dict.fromkeys(name for row in self.rows for name in row))
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(map(escape_formula, names))
        writer.writerows([escape_formula(row.get(name)) for name in names] for row in self.rows)
        return out.getvalue()


def interval_text(interval: Interval | None, form: str) -> str:
    return " to ".join(map(form.format, interval)) if interval else "needs two games"


def interval_columns(interval: Interval | None) -> dict[str, object]:
    return dict(zip(("ci95_low", "ci95_high"), interval or (None, None), strict=True))


def escape_formula(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    is_number = isinstance(cell, str) and cell.removeprefix("-").replace(".", "", 1).isdigit()
    return f"'{cell}" if is_formula and not is_number else cell
