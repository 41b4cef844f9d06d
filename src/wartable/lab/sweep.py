"""A simulation at each value of one or two options."""

from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from wartable.config.settings import settings_of
from wartable.engine.errors import BadInput, quoted
from wartable.engine.files import FilePath
from wartable.engine.match import Match
from wartable.engine.playout import CAPPED
from wartable.engine.registry import GameArgument
from wartable.lab.fairness import Sweep, SweepPoint, Target
from wartable.lab.rows import Labels, RowCollector
from wartable.lab.simulate import (
    MEAN,
    SHARE,
    ResultWithRows,
    forfeit_notes,
    simulation_data,
    title_of,
)
from wartable.lab.tally import Run, endings, play_run
from wartable.runs.arguments import Arguments, Metrics, Players, Vary, checked_games
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import mean_of
from wartable.runs.pool import WorkerPool
from wartable.runs.report import Findings, TextTable, interval_columns, interval_text
from wartable.runs.variants import MOST_POINTS, Axis, Baseline, label_of
from wartable.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from wartable.runs.figures import Plots


class SweepResult(ResultWithRows):
    def __init__(self, run: Run, sweep: Sweep) -> None:
        first = {"Options at the first point": sweep.points[0].experiment}
        super().__init__(run, _findings(run, sweep), first)
        self._sweep = sweep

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
                return self._match(index, number)
        example = ", ".join(repr(axis.cells[axis.values[0]]) for axis in axes)
        raise BadInput(f"Name one of the sweep's points, as in match({quoted(number)}, {example}).")

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_sweep(self._sweep)


def sweep(
    game: GameArgument,
    vary: Vary,
    *,
    players: Players = (),
    games: int = 10_000,
    seed: int | None = None,
    target: float | None = None,
    tolerance: float = 2,
    metrics: Metrics | None = None,
    workers: int | None = None,
    cluster: Any = None,
    keep_rows: bool = True,
    rows_file: FilePath | None = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    sandbox: bool = True,
    **options: object,
) -> SweepResult:
    """Simulate at each value of one or two options, as `vary={"size": [3, 4, 5]}`.

    `target` and `tolerance`, in percent, say which share of wins is fair for seat 0.
    """
    settings = settings_of(game, preset, rules, **options)
    given = Arguments(settings, players, seed, metrics, sandbox=sandbox)
    axes = given.axes(vary)
    pool, rows = given.pool(workers, cluster), RowCollector(keep_rows, rows_file)
    result = run_sweep(given.base, axes, target, tolerance, checked_games(games), pool, rows)
    result.raise_if_stopped()
    return result


def run_sweep(
    base: Baseline,
    axes: list[Axis],
    percent: float | None,
    tolerance: float,
    games: int,
    pool: WorkerPool,
    rows: RowCollector,
) -> SweepResult:
    experiments = _experiments(base, axes)
    targets = [
        Target.of_share(percent, tolerance, len(one.players)) for one in experiments.values()
    ]
    run = play_run([[one] for one in experiments.values()], _labels(axes), games, pool, rows)
    points = [
        SweepPoint(batch.experiment, batch.tally, batch.timing, values, target)
        for batch, values, target in zip(run.batches, experiments, targets, strict=False)
    ]
    return SweepResult(run, Sweep(axes, points))


def _experiments(base: Baseline, axes: list[Axis]) -> dict[tuple[str, ...], Experiment]:
    """Every point is checked before any is played."""
    if not 1 <= len({axis.key for axis in axes}) == len(axes) <= 2:
        raise BadInput("A sweep varies one thing, or two different things, such as size=3..6.")
    if prod(len(axis.values) for axis in axes) > MOST_POINTS:
        raise BadInput(f"A sweep has {MOST_POINTS:,} points at most.")
    return {
        labels: base.varied(
            {axis.key: axis.value(one) for axis, one in zip(axes, labels, strict=True)}
        )
        for labels in product(*[axis.values for axis in axes])
    }


def _labels(axes: list[Axis]) -> list[Labels]:
    """The labels of each point's rows, in the order of `_experiments`."""
    keys, grid = [axis.key for axis in axes], product(*[axis.cells.values() for axis in axes])
    return [dict(zip(keys, cells, strict=True)) for cells in grid]


def _findings(run: Run, sweep: Sweep) -> Findings:
    first, keys = sweep.points[0], [axis.key for axis in sweep.axes]
    metrics = sweep.metric_names
    judges_every_seat = any(point.target.is_for_every_seat for point in sweep.points)
    shown = [
        (
            *point.values,
            "none" if point.share is None else SHARE.format(point.share),
            interval_text(point.interval, SHARE),
            *[_least_fair(point)] * judges_every_seat,
            f"{point.tally.winners[CAPPED]:,}",
            *[MEAN.format(mean_of(point.tally.metrics[name])) for name in metrics],
            point.fairness.replace("unfair", ""),
        )
        for point in sweep.points
    ]
    shares = ["seat 0 wins", "95% interval", *["least fair seat"] * judges_every_seat]
    header = (*keys, *shares, "capped", *metrics, "")
    crossings = [
        {keys[0]: value, **dict(zip(keys[1:], rest, strict=True))}
        for rest, value in sweep.crossings()
    ]
    target = f"{first.target.value * 100:.4g}%" if sweep.shared_target else "an equal share"
    band = (
        f"{first.target.tolerance * 100:g} points of {target}"
        + ", for every seat" * judges_every_seat
    )
    notes = [f"fair: the whole interval is within {band}. unsure: part of it is."]
    if any(point.leaves_out_games for point in sweep.points):
        notes.append("The shares leave out draws and capped games.")
    notes += [f"Seat 0 crosses {target} near {_place(crossing)}." for crossing in crossings]
    if crossings and judges_every_seat:
        notes.append("The game may still be unfair to the other seats there.")
    notes += forfeit_notes(run)
    games = f"{counted(first.tally.games, 'game')} at each of {counted(len(shown), 'point')},"
    data = {
        "game": first.experiment.name,
        "seed": str(first.experiment.seed),
        "interrupted": run.timing.interrupted,
    }
    points = [
        {"at": dict(zip(keys, point.values, strict=True)), "share": point.share}
        | {"share_ci95": point.interval, "fairness": point.fairness}
        | simulation_data(point)
        for point in sweep.points
    ]
    return Findings(
        title_of(run, games),
        [TextTable(header, shown, labels=len(keys))],
        data | {"points": points, "crossings": crossings},
        [_sweep_row(sweep, point) for point in sweep.points],
        notes,
    )


def _least_fair(point: SweepPoint) -> str:
    seat = point.tally.least_fair_seat(point.seats)
    share = point.share_of(seat)
    return "none" if share is None else f"seat {seat}: {SHARE.format(share)}"


def _place(crossing: dict[str, Any]) -> str:
    return ", ".join(
        f"{key}={float(f'{value:.3g}'):g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in crossing.items()
    )


def _sweep_row(sweep: Sweep, point: SweepPoint) -> dict[str, object]:
    tally = point.tally
    return {
        **{axis.key: value for axis, value in zip(sweep.axes, point.values, strict=True)},
        "games": tally.games,
        **{name: tally.count(code) for name, code in endings(point.seats).items()},
        "share": point.share,
        **interval_columns(point.interval),
        "fairness": point.fairness,
        **{f"mean {name}": mean_of(counts) for name, counts in tally.metrics.items()},
    }
