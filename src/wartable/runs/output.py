"""Prints findings, and writes the files that a command was asked for."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wartable import extras
from wartable.engine.errors import BadInput, printable
from wartable.engine.outputs import FileKind, check_replaceable, starts_with, write_output
from wartable.runs.findings import Findings

if TYPE_CHECKING:
    from wartable.lab.results import Result

STANDARD_OUTPUT = 1
REPORT = FileKind(
    "a report from Wartable",
    starts_with(rb"(?s)<!doctype html>.{,300}content=\"default-src 'none'; img-src data:; style"),
)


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

    def give(self, result: "Result", rows_file: Path | None = None) -> None:
        self.print(result.findings)
        if rows_file:
            print(f"Wrote {printable(str(rows_file))}.", file=sys.stderr)
        if self.report:
            from wartable.runs.report import page

            plots = {plot.caption: plot.as_svg() for plot in result.plots().values()}
            write(self.report, page(result.findings, plots, result.experiments), REPORT)
