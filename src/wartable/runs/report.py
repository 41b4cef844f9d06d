"""Findings as HTML: one page that needs nothing else, or a cell's output in a notebook."""

import json
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import jinja2

from wartable.config.option_text import as_typed
from wartable.engine.options import plain
from wartable.programs import command_line
from wartable.runs.experiment import Experiment
from wartable.runs.findings import Findings

ROWS_IN_NOTEBOOK = 60


def page(
    findings: Findings,
    plots: dict[str, str],
    experiments: dict[str, Experiment],
    by_command: bool = True,
) -> bytes:
    """A plot is SVG in base 64. `experiments` are the rule sets to list, by their headings."""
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


def fragment(findings: Findings, plots: Sequence[object]) -> str:
    cell = template("wartable.runs", "notebook.html")
    return cell.render(findings=findings, plots=plots, most_rows=ROWS_IN_NOTEBOOK)


@cache
def template(package: str, name: str) -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string((files(package) / name).read_text("utf-8"))


def _options(experiment: Experiment) -> list[tuple[str, str, bool]]:
    """Each option, its value, and whether that differs from the default."""
    changes = experiment.changes()
    return [("players", ", ".join(experiment.players), True)] * bool(experiment.players) + [
        (name, as_typed(value) or json.dumps(value, ensure_ascii=False), name in changes)
        for name, value in plain(experiment.options).items()
    ]
