"""Shares the time of `analyse` among its trials, and runs them."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from math import ceil, log2
from statistics import fmean
from typing import Any, TypeVar

from wartable.engine.interrupts import uninterrupted
from wartable.engine.search import SHORT_HORIZON
from wartable.lab.trials import MOVE_SECONDS, Plain, Prices, Setup, Side, Trials, sides_of
from wartable.runs.experiment import Experiment
from wartable.runs.pool import WorkerPool, progress_bar

T = TypeVar("T")

# Counted seconds of one core.
PLAIN_SECONDS, LADDER_SECONDS, WORTH_SECONDS, SUSPENSE_SECONDS, HABIT_SECONDS = 30, 80, 90, 30, 15
GAME_SECONDS = 0.15  # the strongest level that is this quick plays the games
FIRST_SEEDS = 8  # which show what a trial costs
MOST_SEEDS = 2_000
LEAST_RUNG_GAMES = 10
MOST_KINDS = 60  # with more, such as one for each square, only the commonest are tested
COMMONEST_KINDS = 12


@dataclass
class Samples:
    """The results of the trials that are finished, with an entry for each seed."""

    plain: list[Plain] = field(default_factory=list)
    duels: dict[tuple[str, str], list[float]] = field(default_factory=dict)  # by lower and upper
    losses: dict[str, Sequence[float]] = field(default_factory=dict)  # by kind
    still_played: dict[str, float] = field(default_factory=dict)  # by kind, in spite of its ban
    suspense: list[tuple[list[float], int]] = field(default_factory=list)
    habit: list[float] = field(default_factory=list)  # the losses from always taking the best kind
    slow_levels: list[str] = field(default_factory=list)  # which had no time to play

    def total(self, count: str) -> Counter[str]:
        total: Counter[str] = Counter()
        for game in self.plain:
            total.update(getattr(game, count))
        return total


class Survey:
    """With `games`, each trial has that many seeds. Otherwise it has those that fit its time."""

    def __init__(self, experiment: Experiment, games: int | None, pool: WorkerPool) -> None:
        self._games, self._pool = games, pool
        self.samples = Samples()
        self.step = ""  # the one under way
        game, self._seats = experiment.game, len(experiment.players)
        experiment = experiment.seated(["expert" if game.skills else "level1"] * self._seats)
        setup = Setup(experiment, Prices(), game.cap(experiment.options))
        pilots = [prices for prices, _ in setup.run(Trials.pilot, (), 0, 3)]
        prices = Prices(
            _rounded(fmean(one.action for one in pilots)),
            round(fmean(one.overshoot for one in pilots)),
            fmean(one.choices for one in pilots),
        )
        self._price = Trials(replace(setup, prices=prices)).price
        self._choices = prices.choices
        levels = game.ladder[:-1]
        quick = [level for level in levels if self._game_seconds(level) <= GAME_SECONDS]
        self.player = "expert" if game.skills else quick[-1] if quick else levels[0]
        self.experiment = experiment.seated([self.player] * self._seats)
        self._setup = replace(setup, experiment=self.experiment, prices=prices)

    def measure(self) -> None:
        samples = self.samples
        samples.plain = self._fill("Ordinary games", PLAIN_SECONDS, Trials.plain)
        sides = sides_of(samples.plain, self._seats)
        self._climb(sides)
        if len(sides) > 1:
            found = self._fill("Who is ahead", SUSPENSE_SECONDS, Trials.suspense)
            samples.suspense = [one for one in found if one]
        # A seat that may not make the move that it needs could go round in circles for long.
        longest = max(game.length for game in samples.plain)
        self._setup = replace(
            self._setup, limit=min(self._setup.limit, 2 * longest + SHORT_HORIZON)
        )
        played = samples.total("played")
        kinds = sorted({*played, *samples.total("offered")}, key=lambda one: (-played[one], one))
        kinds = kinds if len(kinds) <= MOST_KINDS else kinds[:COMMONEST_KINDS]
        bans = self._fill("Forbidding each kind of action", WORTH_SECONDS, Trials.bans, kinds)
        with uninterrupted():  # so that a report has every kind or none
            for kind, own in zip(kinds, zip(*bans, strict=True), strict=True):
                samples.losses[kind], usual, forced = zip(*own, strict=True)
                samples.still_played[kind] = sum(forced) / max(sum(usual), 1)

    def measure_habit(self, kind: str) -> None:
        self.samples.habit = self._fill(
            "Always choosing the best kind", HABIT_SECONDS, Trials.loss_by_habit, kind
        )

    def _climb(self, sides: list[Side]) -> None:
        """A slow level plays fewer games, or none: the top one can take a minute for each."""
        rungs = pairwise(["random", *self.experiment.game.ladder])
        costs = {rung: sum(map(self._game_seconds, rung)) for rung in rungs}  # for two games
        most = ceil(self._games / 2) if self._games else MOST_SEEDS // 2
        left = max(
            LADDER_SECONDS, (self._games or 0) * len(costs) * self._game_seconds(self.player)
        )
        least = min(most, LEAST_RUNG_GAMES // 2)
        slow = [upper for (_, upper), cost in costs.items() if cost * least > left / 2]
        self.samples.slow_levels = slow
        costs = {rung: cost for rung, cost in costs.items() if rung[1] not in slow}
        for done, ((lower, upper), cost) in enumerate(costs.items()):
            seeds = max(least, min(most, int(left / (len(costs) - done) / cost)))
            left -= seeds * cost
            self._announce(f"{upper} against {lower}")
            results = self._run(Trials.duel, (upper, lower, sides), 0, seeds)
            self.samples.duels[lower, upper] = [share for share, _ in results]

    def _game_seconds(self, player: str) -> float:
        return self._choices * (self._price(player) + MOVE_SECONDS)

    def _fill(self, step: str, seconds: float, trial: Callable[..., T], *given: Any) -> list[T]:
        self._announce(step)
        results = self._run(trial, given, 0, self._games or FIRST_SEEDS)
        if not self._games:
            seeds = min(MOST_SEEDS, int(seconds / fmean(spent for _, spent in results)))
            seeds = max(seeds, FIRST_SEEDS)
            results += self._run(trial, given, FIRST_SEEDS, seeds + -seeds % self._seats)
        return [result for result, _ in results]

    def _run(
        self, trial: Callable[..., T], given: tuple[Any, ...], first: int, end: int
    ) -> list[tuple[T, float]]:
        results = []
        unit = "games" if trial is Trials.plain and first == 0 else "seeds"  # one warning at most
        with progress_bar(end, unit) as progress:
            progress(first)
            for chunk in self._pool.chunks(partial(self._setup.run, trial, given), end, first):
                results += chunk
                progress(len(chunk))
        return results

    def _announce(self, step: str) -> None:
        self.step = step
        print(f"{step}...", file=sys.stderr, flush=True)


def _rounded(seconds: float) -> float:
    """To within a tenth, as versions of Python count lines a little differently."""
    return float(2 ** (round(4 * log2(seconds)) / 4))
