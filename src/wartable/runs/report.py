"""What a run found, as text, JSON, CSV, a web page or a notebook's cell."""

import csv
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wartable import extras
from wartable.config.option_text import as_typed
from wartable.engine.errors import BadInput, printable
from wartable.engine.options import plain
from wartable.engine.outputs import FileKind, check_replaceable, starts_with, write_output
from wartable.programs import command_line
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import Interval

if TYPE_CHECKING:
    import jinja2
    import pandas as pd

    from wartable.runs.figures import Plots

ROWS_IN_NOTEBOOK = 60
STANDARD_OUTPUT = 1
REPORT = FileKind(
    "a report from Wartable",
    starts_with(rb"(?s)<!doctype html>.{,300}content=\"default-src 'none'; img-src data:; style"),
)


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
    headlines: list[str] = field(default_factory=list)  # they come before all else

    def text(self) -> str:
        first, last = ("\n".join(map(printable, one)) for one in (self.headlines, self.notes))
        tables = [table.text() for table in self.tables]
        return "\n\n".join(filter(None, [self.title, first, *tables, last])) + "\n"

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


class Result:
    """docs/notebooks.md lists the public members. The others serve the commands."""

    def __init__(
        self,
        findings: Findings,
        experiments: dict[str, Experiment],  # the rules that a report lists, by heading
        stopped: BaseException | None = None,  # what cut the run short
    ) -> None:
        self.findings = findings
        self.experiments = experiments
        self.stopped = stopped

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        data: dict[str, Any] = json.loads(self.findings.json())
        return data

    def table(self) -> "pd.DataFrame":
        """What the command prints with `--csv`."""
        return load_pandas().DataFrame(self.findings.rows)

    def plots(self) -> "Plots":
        """Matplotlib figures, by the name of what each one measures."""
        extras.require("lab", "A plot", "matplotlib")
        return self._plots()

    def raise_if_stopped(self) -> None:
        if self.stopped:
            raise self.stopped

    def _plots(self) -> "Plots":
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.findings.text().rstrip()

    def _repr_html_(self) -> str:
        plots = list(self.plots().values()) if find_spec("matplotlib") else []
        cell = template("wartable.runs", "notebook.html")
        return cell.render(findings=self.findings, plots=plots[:1], most_rows=ROWS_IN_NOTEBOOK)


def load_pandas() -> Any:
    extras.require("lab", "A table for pandas", "pandas")
    import pandas as pd

    return pd


def page(
    findings: Findings,
    plots: dict[str, str],
    experiments: dict[str, Experiment],
    by_command: bool = True,
) -> bytes:
    """A plot is SVG in base 64. `experiments` are the rule sets to list, by their headings."""
    from importlib.metadata import version

    seed = [] if "--seed" in " ".join(sys.argv) else ["--seed", findings.data["seed"]]
    html = template("wartable.runs", "report.html").render(
        findings=findings,
        plots=plots,
        experiments={heading: _options(experiment) for heading, experiment in experiments.items()},
        seed=next(iter(experiments.values())).seed,
        command=command_line.join(["wartable", *sys.argv[1:], *seed]) if by_command else "",
        version=version("wartable"),
    )
    return html.encode("utf-8", "replace")


@cache
def template(package: str, name: str) -> "jinja2.Template":
    from importlib.resources import files

    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string((files(package) / name).read_text("utf-8"))


def _options(experiment: Experiment) -> list[tuple[str, str, bool]]:
    """Each option, its value, and whether that differs from the default."""
    changes = experiment.changes()
    return [("players", ", ".join(experiment.players), True)] * bool(experiment.players) + [
        (name, as_typed(value) or json.dumps(value, ensure_ascii=False), name in changes)
        for name, value in plain(experiment.options).items()
    ]


def check_writable(path: Path | None, kind: FileKind, inputs: Iterable[Path] = ()) -> None:
    """Fails before a long run starts, if its file could not be written at the end."""
    if path is None:
        return
    with writing(path):
        if path.is_dir() or not os.access(Path(os.path.realpath(path)).parent, os.W_OK):
            cause = "it is a folder" if path.is_dir() else "its folder is missing or read-only"
            raise BadInput(f"{printable(str(path))} cannot be written: {cause}.")
        if path.is_file() and os.path.samestat(path.stat(), os.fstat(STANDARD_OUTPUT)):
            raise BadInput(f"{printable(str(path))} already takes what this command prints.")
        check_replaceable(path, kind, inputs)


def check_distinct(*paths: Path | None) -> None:
    """Fails if one command would write two of its outputs to one file."""
    places = [os.path.realpath(path) for path in paths if path]
    for place in places:
        if places.count(place) > 1 and not Path(place).is_char_device():
            raise BadInput(f"{printable(place)} is named for two outputs. Give each its own file.")


def write_failure(path: Path, error: OSError) -> str:
    """On Windows, a file that is open in Excel is locked, and the error does not say so."""
    message = f"{printable(str(path))} cannot be written: {error.strerror or error}."
    if isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113 (it never raises)
        message += " If it is open in Excel or another program, close it and repeat the command."
    return message


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(write_failure(path, error)) from None


def write(path: Path, data: bytes, kind: FileKind) -> None:
    with writing(path):
        write_output(path, data, kind)
    print(f"Wrote {printable(str(path))}.", file=sys.stderr)


@dataclass(frozen=True)
class Output:
    as_json: bool
    as_csv: bool
    report: Path | None

    def __post_init__(self) -> None:
        if self.as_json and self.as_csv:
            raise BadInput("Give --json or --csv, not both.")
        if self.report:
            extras.require("lab", "A report", "matplotlib")
            check_writable(self.report, REPORT)

    def print(self, findings: Findings) -> None:
        form = findings.json if self.as_json else findings.csv if self.as_csv else findings.text
        print(form(), end="", flush=True)

    def give(self, result: Result, rows_file: Path | None = None) -> None:
        self.print(result.findings)
        if rows_file:
            print(f"Wrote {printable(str(rows_file))}.", file=sys.stderr)
        if self.report:
            plots = {plot.caption: plot.as_svg() for plot in result.plots().values()}
            write(self.report, page(result.findings, plots, result.experiments), REPORT)
