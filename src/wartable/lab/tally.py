"""Plays many games, in chunks whose tallies are whole numbers and so add up exactly."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import sub
from time import perf_counter
from typing import NamedTuple

from wartable.engine.contract import NOBODY, is_winner, winners_in
from wartable.engine.interrupts import uninterrupted
from wartable.engine.playout import CAPPED, Results
from wartable.lab.rows import Labels, RowCollector, Rows
from wartable.runs.experiment import Crash, Experiment, Steps
from wartable.runs.pool import STOPS, Progress, WorkerPool, progress_bar

Counts = dict[str, Counter[int]]  # for each measure, the games with each value
Keep = int | str | None  # a game whose steps are kept: its number, `longest` or `shortest`


class KeptSteps(NamedTuple):
    """The steps of a game that may be the one to record. The lowest `order` is chosen."""

    order: int
    number: int
    steps: Steps


@dataclass
class Tally:
    """Counts of each value, so memory stays flat however many games are added."""

    games: int = 0
    steps: int = 0
    winners: Counter[int] = field(default_factory=Counter)  # by `winner_code`, or CAPPED
    metrics: Counts = field(default_factory=dict)
    longest: tuple[int, int] = (-1, 0)  # its steps and its number; the first game wins a tie
    shortest: tuple[int, int] = (1 << 62, 0)
    forfeits: int = 0
    first_forfeit: str = ""
    kept: KeptSteps | None = None
    differences: Counts = field(default_factory=dict)  # from the experiment that it is paired with
    rows: Rows | None = None  # of one chunk, on their way to a RowCollector

    @staticmethod
    def of(experiment: Experiment, results: Results, first: int) -> "Tally":
        steps = results.steps
        most, fewest = max(steps), min(steps)
        return Tally(
            len(steps),
            sum(steps),
            Counter(results.winners),
            {name: Counter(column) for name, column in _columns(experiment, results).items()},
            (most, first + steps.index(most)),
            (fewest, first + steps.index(fewest)),
            len(results.forfeits),
            "".join(results.forfeits[:1]),
        )

    def count(self, ending: int) -> int:
        """The games with one of the `endings`. A shared win counts for each of its seats."""
        return sum(games for code, games in self.winners.items() if _has_ending(code, ending))

    def seat_share(self, seat: int, seats: int) -> tuple[int, int]:
        """A seat's wins, and the games that had a winner. For a lone player, all games count."""
        decided = self.games - self.winners[NOBODY] - self.winners[CAPPED]
        return self.count(seat), decided if seats > 1 else self.games

    def share_of_wins(self, seat: int, seats: int) -> tuple[float, float]:
        """As `seat_share`, but out of all the seats' wins, so that the shares add up to 1.

        Partners' wins are not independent. So both numbers are scaled to the count of
        independent trials that would give the share the same variance.
        """
        wins, decided = self.seat_share(seat, seats)
        total = sum(map(self.count, range(seats)))
        if total <= decided:
            return wins, decided
        share = wins / total
        squares = sum(
            games * (is_winner(seat, code) - share * len(winners_in(code))) ** 2
            for code, games in self.winners.items()
        )
        trials = min(wins * (total - wins) / squares, total) if squares else decided
        return share * trials, trials

    def least_fair_seat(self, seats: int) -> int:
        """The seat whose share of the wins is furthest from an equal one."""
        equal = sum(map(self.count, range(seats))) / seats
        return max(range(seats), key=lambda seat: abs(self.count(seat) - equal))

    def plus(self, later: "Tally") -> "Tally":
        return Tally(
            self.games + later.games,
            self.steps + later.steps,
            self.winners + later.winners,
            _added(self.metrics, later.metrics),
            later.longest if later.longest[0] > self.longest[0] else self.longest,
            min(self.shortest, later.shortest),
            self.forfeits + later.forfeits,
            self.first_forfeit or later.first_forfeit,
            min(filter(None, (self.kept, later.kept)), default=None),
            _added(self.differences, later.differences),
        )


@dataclass(frozen=True)
class Timing:
    seconds: float  # without start-up
    stopped: BaseException | None = None  # Ctrl-C, or the loss of the workers

    @property
    def interrupted(self) -> bool:
        return self.stopped is not None


@dataclass(frozen=True)
class Batch:
    """The finished games of one experiment."""

    experiment: Experiment
    tally: Tally
    timing: Timing


@dataclass(frozen=True)
class Run:
    """All that a simulation, a sweep or a comparison played."""

    batches: list[Batch]
    rows: RowCollector
    timing: Timing


def endings(seats: int) -> dict[str, int]:
    """How a game can end, by name. A lone player who does not win has lost, not drawn."""
    named = {f"seat {seat} wins": seat for seat in range(seats)}
    return named | ({"draws": NOBODY} if seats > 1 else {}) | {"capped": CAPPED}


def _has_ending(code: int, ending: int) -> bool:
    return code == ending or is_winner(ending, code)


def _columns(experiment: Experiment, results: Results) -> dict[str, list[int]]:
    names = experiment.metric_names
    found = {name: results.metrics[index :: len(names)] for index, name in enumerate(names)}
    return found | ({"score": results.scores} if len(experiment.players) == 1 else {})


def play_run(
    groups: Sequence[Sequence[Experiment]],
    labels: Sequence[Labels],
    games: int,
    pool: WorkerPool,
    rows: RowCollector,
    keep: Keep = None,
) -> Run:
    """Plays group after group. Each is one experiment, or a pair to compare game by game.

    A stopped run returns its finished games, with the cause. If it has none, it raises.
    """
    batches: list[Batch] = []
    experiments, seconds = [one for group in groups for one in group], 0.0
    with pool, rows.taking(experiments, labels), progress_bar(games * len(groups)) as progress:
        for group in groups:
            tallies, timing = tally_games(group, games, pool, progress, rows, len(batches), keep)
            if tallies[0].games:
                batches += [Batch(*both, timing) for both in zip(group, tallies, strict=True)]
                seconds += timing.seconds
            if timing.stopped:
                rows.is_cut_short = True
                break
    if timing.stopped and not batches:
        raise timing.stopped
    return Run(batches, rows, Timing(seconds, timing.stopped))


def tally_games(
    group: Sequence[Experiment],
    games: int,
    pool: WorkerPool,
    progress: Progress,
    rows: RowCollector | None = None,
    index: int = 0,
    keep: Keep = None,
) -> tuple[list[Tally], Timing]:
    """`index` is the group's place among the experiments whose rows are collected."""
    job = partial(tally_chunk, group, keep=keep, with_rows=bool(rows and rows.wants_rows))
    totals, began = [Tally() for _ in group], perf_counter() - pool.start_up_seconds
    stopped = None
    try:
        for chunk in pool.chunks(job, games):
            with uninterrupted():  # so that the rows and the totals hold the same games
                parts = {at: one.rows for at, one in enumerate(chunk, index) if one.rows}
                if rows and parts:
                    rows.add(parts)
                progress(chunk[0].games)
                totals = list(map(Tally.plus, totals, chunk))
    except STOPS as error:
        stopped = error
    except Crash as crash:
        crash.write_record()
        raise
    return totals, Timing(perf_counter() - pool.start_up_seconds - began, stopped)


def tally_chunk(
    group: Sequence[Experiment], first: int, end: int, keep: Keep = None, with_rows: bool = False
) -> list[Tally]:
    tallies, played = [], []
    for experiment in group:
        steps: list[Steps] = []
        results = experiment.play(first, end, steps)
        tally = Tally.of(experiment, results, first)
        order, number = (0, keep) if isinstance(keep, int) else tally.shortest
        if keep == "longest":
            order, number = -tally.longest[0], tally.longest[1]
        if keep is not None and steps and first <= number < end:
            tally.kept = KeptSteps(order, number, steps[number - first])
        if with_rows:
            tally.rows = Rows.of(experiment, results, first, steps)
        tallies.append(tally)
        played.append(results)
    if len(group) == 2:
        a, b = map(_measures, group, played)
        tallies[1].differences = {name: Counter(map(sub, b[name], a[name])) for name in a}
    return tallies


def _measures(experiment: Experiment, results: Results) -> dict[str, list[int]]:
    """For each game, whether it had each ending, and its metrics."""
    measures: dict[str, list[int]] = {}
    for name, ending in endings(len(experiment.players)).items():
        codes = {code for code in set(results.winners) if _has_ending(code, ending)}
        measures[name] = [code in codes for code in results.winners]
    return measures | _columns(experiment, results)


def _added(one: Counts, other: Counts) -> Counts:
    sums = {name: one.get(name, Counter()).copy() for name in other}
    for name, counts in other.items():
        sums[name].update(counts)
    return sums
