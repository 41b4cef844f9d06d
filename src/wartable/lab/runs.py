"""Simulations, sweeps and comparisons, for the commands and for Python alike.

A stopped run returns its finished games, with the cause in `stopped`. If it has none, it raises.
"""

from collections.abc import Mapping, Sequence

from wartable.engine.errors import BadInput
from wartable.lab import simulation
from wartable.lab.results import Comparison, Simulation, SweepResult
from wartable.lab.rows import RowCollector
from wartable.lab.sweep import Sweep, SweepPoint, experiments_of, labels_of
from wartable.lab.target import Target
from wartable.runs.pool import WorkerPool, progress_bar
from wartable.runs.variants import Axis, Baseline, described


def simulate(
    base: Baseline, games: int, pool: WorkerPool, rows: RowCollector, keep: int | str | None = None
) -> Simulation:
    experiment = base.varied({})
    with pool, rows.taking([experiment], [{}]), progress_bar(games) as progress:
        tally, timing = simulation.simulate(experiment, games, pool, progress, rows, keep=keep)
        rows.is_cut_short = bool(timing.stopped)
    if timing.stopped and not tally.games:
        raise timing.stopped
    return Simulation(experiment, tally, timing, rows)


def sweep(
    base: Baseline,
    axes: list[Axis],
    percent: float | None,
    tolerance: float,
    games: int,
    pool: WorkerPool,
    rows: RowCollector,
) -> SweepResult:
    experiments = experiments_of(base, axes)
    targets = [
        Target.of_share(percent, tolerance, len(one.players)) for one in experiments.values()
    ]
    grid = Sweep(axes)
    with (
        pool,
        rows.taking(list(experiments.values()), labels_of(axes)),
        progress_bar(games * len(experiments)) as progress,
    ):
        for index, (values, experiment) in enumerate(experiments.items()):
            tally, timing = simulation.simulate(experiment, games, pool, progress, rows, index)
            if tally.games:
                grid.points.append(SweepPoint(values, experiment, tally, timing, targets[index]))
            grid.stopped = timing.stopped
            if grid.stopped:
                rows.is_cut_short = True
                break
    if grid.stopped and not grid.points:
        raise grid.stopped
    return SweepResult(grid, rows)


def compare(
    base: Baseline,
    rule_sets: Sequence[str | Mapping[str, object]],
    games: int,
    pool: WorkerPool,
    rows: RowCollector,
) -> Comparison:
    one, other = experiments = [base.rule_set(rule_set) for rule_set in rule_sets]
    if len(one.players) != len(other.players):
        raise BadInput("The two rule sets must have the same number of seats.")
    labels = [{"rules": "A"}, {"rules": "B"}]
    with pool, rows.taking(experiments, labels), progress_bar(games) as progress:
        pairs, timing = simulation.compare(one, other, games, pool, progress, rows)
        rows.is_cut_short = bool(timing.stopped)
    if timing.stopped and not pairs.games:
        raise timing.stopped
    return Comparison(experiments, list(map(described, rule_sets)), pairs, timing, rows)
