"""What the lab's commands print and write, once their arguments are read."""

from collections.abc import Sequence
from pathlib import Path

from wartable.engine.errors import BadInput, quoted
from wartable.engine.outputs import RECORD, unused_path
from wartable.engine.saves import dumps
from wartable.lab import runs
from wartable.lab.rows import RowCollector
from wartable.runs.pool import WorkerPool
from wartable.runs.report import Output, check_distinct, check_writable, write
from wartable.runs.variants import Axis, Baseline


def simulate(
    base: Baseline,
    games: int,
    pool: WorkerPool,
    output: Output,
    rows: RowCollector,
    record: Path | None,
    which: str,
) -> None:
    check_writable(record, RECORD)
    check_distinct(record, rows.path, output.report)
    numbered = which.isascii() and which.isdigit() and len(which) < 12 and int(which) < games
    if not numbered and which not in ("longest", "shortest"):
        raise BadInput(f"--which is longest, shortest or 0 to {games - 1}, not {quoted(which)}.")
    keep = None if record is None else int(which) if numbered else which
    run = runs.simulate(base, games, pool, rows, keep)
    output.give(run, rows.path)
    number = int(which) if numbered else run.summary[which]["number"]
    if record and number < run.summary["games"]:
        write(record, dumps(run.match(number)), RECORD)
    run.raise_if_stopped()


def balance(
    base: Baseline,
    axes: Sequence[Axis],
    aim: tuple[str, float | None, float | None],
    games: int,
    pool: WorkerPool,
    output: Output,
    out: Path | None,
) -> None:
    """`aim` is the measure, its target and the tolerance."""
    from wartable.lab.balance import run
    from wartable.lab.balance.result import RULES

    out = out or unused_path(Path(f"{base.settings.game.name}-balanced.toml"))
    check_writable(out, RULES, base.settings.rules_paths())
    check_distinct(out, output.report)
    found = run.balance(base, axes, *aim, games, pool)
    output.give(found)
    write(out, found.rules_file(), RULES)
