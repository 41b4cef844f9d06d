"""What `simulate`, `sweep` and `compare` do, once their arguments are read."""

from pathlib import Path

from wartable.engine.errors import BadInput, quoted
from wartable.engine.saves import dumps
from wartable.lab import simulation, summary
from wartable.lab.crew import Crew
from wartable.lab.output import Output, check_writable, progress_bar, write
from wartable.lab.sweep import Sweep, plans_of, play_sweep
from wartable.lab.variants import Base


def simulate(
    base: Base, games: int, crew: Crew, output: Output, record: Path | None, which: str
) -> None:
    plan = base.varied({})
    check_writable(record)
    numbered = which.isascii() and which.isdigit() and len(which) < 12 and int(which) < games
    if not numbered and which not in ("longest", "shortest"):
        raise BadInput(f"--which is longest, shortest or 0 to {games - 1}, not {quoted(which)}.")
    with crew, progress_bar(games) as progress:
        tally, timing = simulation.simulate(plan, games, crew, progress)
    if tally.games:
        findings = summary.of_simulation(plan, tally, timing)
        output.give(findings, {"Options": plan}, lambda plots: plots.of_simulation(findings.data))
        if record:
            number = int(which) if numbered else findings.data[which]["number"]
            write(record, dumps(plan.match_of(number, plan.refereed(number))))
    _pass_on(timing.interrupted)


def sweep(base: Base, grid: Sweep, games: int, crew: Crew, output: Output) -> None:
    plans = plans_of(base, grid.axes)
    with crew, progress_bar(games * len(plans)) as progress:
        play_sweep(grid, plans, games, crew, progress)
    if grid.points:
        first = {"Options at the first point": grid.points[0].plan}
        output.give(summary.of_sweep(grid), first, lambda plots: plots.of_sweep(grid))
    _pass_on(grid.interrupted)


def compare(base: Base, described: list[str], games: int, crew: Crew, output: Output) -> None:
    one, other = plans = [base.rule_set(rule_set) for rule_set in described]
    if len(one.players) != len(other.players):
        raise BadInput("The two rule sets must have the same number of seats.")
    with crew, progress_bar(games) as progress:
        pairs, timing = simulation.compare(one, other, games, crew, progress)
    if pairs.games:
        findings = summary.of_comparison(plans, described, pairs, timing)
        both = {"A": one, "B": other}
        output.give(findings, both, lambda plots: plots.of_comparison(findings.data))
    _pass_on(timing.interrupted)


def _pass_on(interrupted: bool) -> None:
    if interrupted:
        raise KeyboardInterrupt
