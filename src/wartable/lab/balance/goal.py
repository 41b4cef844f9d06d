"""What a search aims for, and how near one set of rules comes."""

from dataclasses import dataclass, replace
from math import inf

from wartable.engine.dice import MAX_SEED
from wartable.engine.errors import BadInput, unknown
from wartable.engine.playout import CAPPED
from wartable.lab.simulation import Tally, simulate
from wartable.lab.target import Target, checked_number
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import Interval, mean_interval, mean_of, wilson
from wartable.runs.pool import Progress, WorkerPool

SHARE, EDGE = "share", "edge"
SHARE_TOLERANCE = 2  # points
MEAN_TOLERANCE = 0.05  # of the target


@dataclass(frozen=True)
class Measurement:
    value: float
    interval: Interval
    games: int
    capped: int
    forfeits: int
    least_fair_seat: int | None = None  # where every seat is judged

    @property
    def margin(self) -> float:
        return (self.interval[1] - self.interval[0]) / 2


@dataclass(frozen=True)
class Goal:
    measure: str
    target: Target

    @staticmethod
    def of(
        experiment: Experiment, measure: str, value: float | None, tolerance: float | None
    ) -> "Goal":
        players = experiment.players
        known = [SHARE, EDGE, *experiment.metric_names, *["score"] * (len(players) == 1)]
        if measure not in known:
            raise BadInput(unknown("measure", measure, known))
        if measure == EDGE and len(set(players)) < 2:
            raise BadInput(
                "An edge is one player's over another in the same game. "
                "Name different players, the better one first."
            )
        if value is None and measure != SHARE:
            what = "the percent of games to win" if measure == EDGE else "the mean to aim for"
            raise BadInput(f"Give a target for {measure}: {what}.")
        if measure in (SHARE, EDGE):
            points = SHARE_TOLERANCE if tolerance is None else tolerance
            return Goal(measure, Target.of_share(value, points, len(players)))
        mean = checked_number("target", value, -inf, inf)
        if tolerance is None and not mean:
            raise BadInput("A target of 0 needs a tolerance.")
        near = abs(mean) * MEAN_TOLERANCE if tolerance is None else tolerance
        return Goal(measure, Target(mean, checked_number("tolerance", near, 0, inf)))

    @property
    def is_share(self) -> bool:
        return self.measure in (SHARE, EDGE)

    def read(
        self, experiment: Experiment, games: int, pool: WorkerPool, progress: Progress
    ) -> Measurement | None:
        """None if there is nothing to measure, as when nobody wins any game."""
        players, seats = experiment.players, len(experiment.players)
        turns = seats if self.measure == EDGE else 1  # the first player sits in each seat in turn
        total, wins, decided = Tally(), 0, 0
        for seat in range(turns):
            seated = experiment.seated(players[seats - seat :] + players[: seats - seat])
            seated = replace(seated, seed=(experiment.seed + seat) & MAX_SEED)
            tally, timing = simulate(seated, -(-games // turns), pool, progress)
            if timing.stopped:
                raise timing.stopped
            measured = tally.least_fair_seat(seats) if self.target.is_for_every_seat else seat
            won, of = tally.seat_share(measured, seats)
            total, wins, decided = total.plus(tally), wins + won, decided + of
        counts = total.games, total.winners[CAPPED], total.forfeits
        if self.is_share:
            if not decided:
                return None
            least_fair = measured if self.target.is_for_every_seat else None
            return Measurement(wins / decided, wilson(wins, decided), *counts, least_fair)
        values = total.metrics.get(self.measure)
        interval = mean_interval(values) if values else None
        return Measurement(mean_of(values), interval, *counts) if values and interval else None
