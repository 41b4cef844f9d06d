"""Plays many games, in chunks whose tallies are whole numbers and so add up exactly."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import NamedTuple, Protocol, Self, TypeVar

from wartable.engine.contract import NOBODY, is_winner, winners_in
from wartable.engine.interrupts import uninterrupted
from wartable.engine.playout import CAPPED, Results
from wartable.lab.rows import RowCollector, Rows
from wartable.runs.cluster import WorkersLost
from wartable.runs.experiment import Crash, Experiment, Steps
from wartable.runs.pool import Progress, WorkerPool

T = TypeVar("T", bound="Summable")


class Summable(Protocol):
    def plus(self, later: Self) -> Self: ...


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
    metrics: dict[str, Counter[int]] = field(default_factory=dict)
    longest: tuple[int, int] = (-1, 0)  # its steps and its number; the first game wins a tie
    shortest: tuple[int, int] = (1 << 62, 0)
    forfeits: int = 0
    first_forfeit: str = ""
    kept: KeptSteps | None = None
    rows: Rows | None = None  # of one chunk, on their way to a RowCollector

    @staticmethod
    def of(experiment: Experiment, results: Results, first: int) -> "Tally":
        steps = results.steps
        most, fewest = max(steps), min(steps)
        return Tally(
            len(steps),
            sum(steps),
            Counter(results.winners),
            {name: Counter(column) for name, column in columns(experiment, results).items()},
            (most, first + steps.index(most)),
            (fewest, first + steps.index(fewest)),
            len(results.forfeits),
            "".join(results.forfeits[:1]),
        )

    def count(self, ending: int) -> int:
        """The games with one of the `endings`. A shared win counts for each of its seats."""
        return sum(games for code, games in self.winners.items() if has_ending(code, ending))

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
            added_counts(self.metrics, later.metrics),
            later.longest if later.longest[0] > self.longest[0] else self.longest,
            min(self.shortest, later.shortest),
            self.forfeits + later.forfeits,
            self.first_forfeit or later.first_forfeit,
            min(filter(None, (self.kept, later.kept)), default=None),
        )


@dataclass(frozen=True)
class Timing:
    seconds: float  # without start-up
    stopped: BaseException | None = None  # Ctrl-C, or the loss of the workers

    @property
    def interrupted(self) -> bool:
        return self.stopped is not None


def endings(seats: int) -> dict[str, int]:
    """How a game can end, by name. A lone player who does not win has lost, not drawn."""
    named = {f"seat {seat} wins": seat for seat in range(seats)}
    return named | ({"draws": NOBODY} if seats > 1 else {}) | {"capped": CAPPED}


def has_ending(code: int, ending: int) -> bool:
    return code == ending or is_winner(ending, code)


def columns(experiment: Experiment, results: Results) -> dict[str, list[int]]:
    names = experiment.metric_names
    found = {name: results.metrics[index :: len(names)] for index, name in enumerate(names)}
    return found | ({"score": results.scores} if len(experiment.players) == 1 else {})


def tally_games(
    experiment: Experiment,
    games: int,
    pool: WorkerPool,
    progress: Progress,
    rows: RowCollector | None = None,
    index: int = 0,
    keep: int | str | None = None,
) -> tuple[Tally, Timing]:
    """`index` is the experiment's position among those that `rows` collects.

    With an outside player, `keep` names a game to keep: a number, `longest` or `shortest`.
    """

    def take(chunk: Tally) -> None:
        if rows and chunk.rows:
            rows.add({index: chunk.rows})
        progress(chunk.games)

    job = partial(tally_chunk, experiment, keep=keep, with_rows=bool(rows and rows.wants_rows))
    return gather(Tally(), pool, job, games, take)


def gather(
    total: T, pool: WorkerPool, job: Callable[[int, int], T], games: int, take: Callable[[T], None]
) -> tuple[T, Timing]:
    """Adds up the chunks. If the run is stopped, the total holds the games finished so far."""
    began = perf_counter() - pool.start_up_seconds
    stopped: BaseException | None = None
    try:
        for chunk in pool.chunks(job, games):
            with uninterrupted():  # so that the rows and the total hold the same games
                take(chunk)
                total = total.plus(chunk)
    except (KeyboardInterrupt, WorkersLost) as error:
        stopped = error
    except Crash as crash:
        crash.write_record()
        raise
    return total, Timing(perf_counter() - pool.start_up_seconds - began, stopped)


def play_chunk(
    experiment: Experiment, first: int, end: int, keep: int | str | None, with_rows: bool
) -> tuple[Results, Tally]:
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
    return results, tally


def tally_chunk(
    experiment: Experiment,
    first: int,
    end: int,
    keep: int | str | None = None,
    with_rows: bool = False,
) -> Tally:
    return play_chunk(experiment, first, end, keep, with_rows)[1]


def added_counts(
    one: dict[str, Counter[int]], other: dict[str, Counter[int]]
) -> dict[str, Counter[int]]:
    sums = {name: one.get(name, Counter()).copy() for name in other}
    for name, counts in other.items():
        sums[name].update(counts)
    return sums
