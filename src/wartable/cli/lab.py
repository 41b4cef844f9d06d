"""The commands that play many games."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wartable.cli import flags
from wartable.cli.flags import app, with_flags
from wartable.config.settings import Settings
from wartable.engine.errors import BadInput, quoted

if TYPE_CHECKING:
    from wartable.lab.rows import RowCollector
    from wartable.runs.pool import WorkerPool
    from wartable.runs.report import Output
    from wartable.runs.variants import Baseline

ReportPath = Annotated[
    Path | None,
    typer.Option(
        "--report",
        metavar="FILE.html",
        help="Also write a web page with plots. Needs the lab extra.",
    ),
]


def _output(
    as_json: flags.AsJson = False, as_csv: flags.AsCsv = False, report: ReportPath = None
) -> "Output":
    from wartable.runs.report import Output

    return Output(as_json, as_csv, report)


def _rows(
    rows_file: Annotated[
        Path | None,
        typer.Option(
            "--rows",
            metavar="FILE",
            help="Also write a .csv or .parquet file, with one row for each game. "
            "Parquet needs the lab extra.",
        ),
    ] = None,
) -> "RowCollector":
    from wartable.lab.rows import RowCollector

    return RowCollector(path=rows_file)


@app.command(epilog="Example: wartable simulate GAME --players expert,random --games 100")
@with_flags(base=flags.base, pool=flags.pool, output=_output, rows=_rows)
def simulate(
    base: "Baseline",
    pool: "WorkerPool",
    output: "Output",
    rows: "RowCollector",
    games: flags.Games = 1_000,
    record: Annotated[
        Path | None,
        typer.Option(
            "--record",
            metavar="FILE",
            help="Save one of the games to this file, for replay or review.",
        ),
    ] = None,
    which: Annotated[
        str,
        typer.Option(
            "--which",
            metavar="WHICH",
            help="The game that --record saves: longest, shortest or a game's number, from 0.",
        ),
    ] = "longest",
) -> None:
    """Play many games between bots, and show who wins.

    Without --players, every player is the `random` bot. Without --seed, a new seed is chosen
    and printed. Ctrl-C stops the run, and prints the results so far.
    """
    from wartable.engine.outputs import RECORD
    from wartable.engine.saves import dumps
    from wartable.lab.simulate import run_simulation
    from wartable.runs.report import check_distinct, check_writable, write

    check_writable(record, RECORD)
    check_distinct(record, rows.path, output.report)
    numbered = which.isascii() and which.isdigit() and len(which) < 12 and int(which) < games
    if not numbered and which not in ("longest", "shortest"):
        raise BadInput(f"--which is longest, shortest or 0 to {games - 1}, not {quoted(which)}.")
    keep = None if record is None else int(which) if numbered else which
    run = run_simulation(base, games, pool, rows, keep)
    output.give(run, rows.path)
    number = int(which) if numbered else run.summary[which]["number"]
    if record and number < run.summary["games"]:
        write(record, dumps(run.match(number)), RECORD)
    run.raise_if_stopped()


@app.command(epilog="Example: wartable sweep GAME --vary size=3..6")
@with_flags(base=flags.base, pool=flags.pool, output=_output, rows=_rows)
def sweep(
    base: "Baseline",
    pool: "WorkerPool",
    output: "Output",
    rows: "RowCollector",
    vary: Annotated[
        list[str],
        typer.Option(
            "--vary",
            metavar="KEY=VALUES",
            help="What to vary. Give a list (size=3,4,5), a range with a step (size=3..9:2), "
            "or the players of one seat (players.1=random,expert). "
            "Repeat it to vary a second thing.",
        ),
    ],
    games: flags.Games = 10_000,
    target: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            help="The share of wins that is fair for seat 0. The default is an equal share.",
        ),
    ] = None,
    tolerance: Annotated[
        float,
        typer.Option(
            metavar="POINTS", help="How many percentage points from the target still count as fair."
        ),
    ] = 2,
) -> None:
    """Show how the results change as an option changes.

    For each value, this plays --games games, and reports how often seat 0, the first player,
    wins. Without --players, every player is the `random` bot.
    """
    from wartable.lab.sweep import run_sweep
    from wartable.runs.report import check_distinct
    from wartable.runs.variants import read_axes

    check_distinct(rows.path, output.report)
    result = run_sweep(base, read_axes(vary), target, tolerance, games, pool, rows)
    output.give(result, rows.path)
    result.raise_if_stopped()


@app.command(epilog="Example: wartable compare GAME standard my-rules.toml")
@with_flags(base=flags.base, pool=flags.pool, output=_output, rows=_rows)
def compare(
    base: "Baseline",
    pool: "WorkerPool",
    output: "Output",
    rows: "RowCollector",
    one: Annotated[
        str,
        typer.Argument(
            metavar="A",
            help="The first set of rules: a .toml file, a preset, or changes as KEY=VALUE. "
            'Put several changes in one pair of quotes, as "size=3 hearts=1".',
        ),
    ],
    other: Annotated[
        str, typer.Argument(metavar="B", help="The second set of rules, in any of those forms.")
    ],
    games: flags.Games = 10_000,
) -> None:
    """Show how the results differ between two sets of rules.

    Each set plays --games games, with the same seeds. Each difference has a 95% confidence
    interval. Without --players, every player is the `random` bot.
    """
    from wartable.lab.compare import run_comparison
    from wartable.runs.report import check_distinct

    check_distinct(rows.path, output.report)
    result = run_comparison(base, [one, other], games, pool, rows)
    output.give(result, rows.path)
    result.raise_if_stopped()


@app.command(epilog="Example: wartable balance GAME --vary size=3..9")
@with_flags(base=flags.base, pool=flags.pool, output=_output)
def balance(
    base: "Baseline",
    pool: "WorkerPool",
    output: "Output",
    vary: Annotated[
        list[str],
        typer.Option(
            "--vary",
            metavar="KEY=RANGE",
            help="An option that the search may change. Give a range (coins.0=3000..15000) "
            "or a list (diagonals=true,false). Repeat it for each option.",
        ),
    ],
    measure: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="What to measure. `share` is how often seat 0 wins. `edge` is how often the first "
            "of --players wins, when it takes each seat in turn. You can also name any metric "
            "that `simulate` shows.",
        ),
    ] = "share",
    target: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="The value to aim for: a percentage, or the mean of a metric. "
            "For `share`, the default is an equal share.",
        ),
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="How far from the target is close enough. The default is 2 percentage points, "
            "or 5% of the target for a metric.",
        ),
    ] = None,
    games: flags.Games = 20_000,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.toml",
            help="Write the rules that are found to this file. "
            "The default is GAME-balanced.toml, with a number added if that exists.",
        ),
    ] = None,
) -> None:
    """Search for options that make a game fair.

    The search prefers the smallest change, and checks its answer with --games new games. To aim
    for something other than equal chances, use --measure and --target. Without --players, every
    player is the `random` bot. This command needs the lab extra.
    """
    from wartable.engine.outputs import unused_path
    from wartable.lab.balance import RULES, run_search
    from wartable.runs.report import check_distinct, check_writable, write
    from wartable.runs.variants import read_axes

    axes = read_axes(vary)
    out = out or unused_path(Path(f"{base.settings.game.name}-balanced.toml"))
    check_writable(out, RULES, base.settings.rules_paths())
    check_distinct(out, output.report)
    found = run_search(base, axes, measure, target, tolerance, games, pool)
    output.give(found)
    write(out, found.rules_file(), RULES)


@app.command(epilog="Example: wartable analyse GAME --report report.html")
@with_flags(settings=flags.settings, pool=flags.pool, output=_output)
def analyse(
    settings: Settings,
    pool: "WorkerPool",
    output: "Output",
    seed: flags.SeedText = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="How many games to play for each measure. "
            "The default is as many as take about two minutes on two cores.",
        ),
    ] = None,
) -> None:
    """Report on a game's design.

    This shows whether the seats are fair, how much skill counts, what each kind of action is
    worth, and how early the winner is known. Ctrl-C stops it, and prints the finished parts.
    """
    from wartable.engine.seeds import checked_seed
    from wartable.lab.analyse import run_analysis

    result = run_analysis(settings, checked_seed(seed), games, pool)
    output.give(result)
    result.raise_if_stopped()
