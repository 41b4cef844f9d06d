# mypyc: compile
"""Many environments, stepped in one call."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.encoding.buffer import NO_ROW, ObservationBuffer
from wartable.engine.bots import Bot
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import IllegalMove
from wartable.rl.episodes import EVERY_SEAT, Episodes, EpisodeSetup

STALE: Final = -1  # a row that is left from an earlier episode


@final
class StepResults:
    """What the last step did in each environment. The entries for an end last until its restart."""

    def __init__(self, count: i64, agents: i64, seats: i64) -> None:
        self.rewards: Final = vec[float]([0.0] * (count * agents))
        self.terminated: Final = vec[bool]([False] * count)
        self.truncated: Final = vec[bool]([False] * count)
        self.finished: Final = vec[bool]([False] * count)  # by the rules or by the game's own cap
        self.winners: Final = vec[i64]([0] * count)
        self.scores: Final = vec[i64]([0] * (count * seats))
        self.seats: Final = seats
        self.has_ends = self.has_finishes = self.has_forfeits = False

    def add_end(self, index: i64, run: Episodes, is_out_of_steps: bool) -> None:
        state = run.state
        self.has_ends = True
        self.terminated[index] = state.over
        self.truncated[index] = is_out_of_steps or run.is_truncated()
        if run.is_done:
            self.finished[index] = self.has_finishes = True
            self.has_forfeits |= run.forfeit is not None
            self.winners[index] = state.winner
            for seat in range(self.seats):
                self.scores[index * self.seats + seat] = state.score(seat)

    def clear_end(self, index: i64) -> None:
        self.terminated[index] = self.truncated[index] = self.finished[index] = False
        self.winners[index] = 0
        for seat in range(self.seats):
            self.scores[index * self.seats + seat] = 0


@final
class Batch:
    """An environment whose end has been reported restarts on its next step.

    After `step` or `restart`, the caller moves for a Python opponent in each of the `waiting`
    environments, and then calls `report_waiting`.
    """

    def __init__(
        self, setup: EpisodeSetup, runs: list[Episodes], is_narrow: bool, most_steps: i64
    ) -> None:
        count: i64 = len(runs)
        seats: i64 = setup.rules.seats
        agents = seats if setup.seat == EVERY_SEAT else i64(1)
        # Each agent keeps its own row, so that `update` can go on from that agent's last move.
        rows_each = agents if setup.encoding.can_update else i64(1)
        self.setup: Final = setup
        self.runs: Final = vec[Episodes](runs)
        self.most_steps: Final = most_steps
        self.agents: Final = agents
        self.rows_each: Final = rows_each
        self.buffer = setup.encoding.buffer(count * rows_each, is_narrow)
        self._blank: Final = None if setup.encoding.can_update else self.buffer.copy()
        self.results: Final = StepResults(count, agents, seats)
        self.viewers: Final = vec[i64]([0] * count)  # the seat that each observation is for
        self.rows: Final = vec[i64]([0] * count)  # of the buffer, where each observation lies
        self.waiting: list[int] = []
        self._written: Final = vec[i64]([STALE] * (count * rows_each))  # the actions that it shows
        self._returns: Final = vec[float]([0.0] * (count * agents))
        for index in range(count):
            self._show(index, runs[index])
            self._pay(index, runs[index])

    def step(self, given: memoryview) -> None:
        actions = vec[i64](given)  # made here, because mypyc never frees a `vec` that Python passes
        self._check(actions)
        runs = self.runs
        self.results.has_ends = self.results.has_finishes = self.results.has_forfeits = False
        if self._blank is not None:  # copying it is quicker than clearing each row
            self.buffer = self._blank.copy()
        for index in range(len(runs)):
            run = runs[index]
            if run.is_spent:
                self._restart(index, run)
            else:
                run.step(actions[index])
            self._report(index, run)

    def restart(self, places: list[int]) -> None:
        for index in places:
            self._restart(index, self.runs[index])
            self._report(index, self.runs[index])

    def report_waiting(self) -> None:
        waiting, self.waiting = self.waiting, []
        for index in waiting:
            self._report(index, self.runs[index])

    def bot_actions(self, bot: Bot) -> vec[i64]:
        runs = self.runs
        return vec[i64]([runs[index].bot_action(bot) for index in range(len(runs))])

    def random_actions(self, seed: Seed) -> vec[i64]:
        """They are drawn from the masks, which lie together, so no game's state is read."""
        runs, rows = self.runs, self.rows[:]
        for index in range(len(runs)):
            if runs[index].is_done:
                rows[index] = NO_ROW
        return self.buffer.draw_allowed(rows, seed.dice(BOTS, 0))

    def forfeit_reasons(self) -> list[str | None]:
        return [None if run.forfeit is None else run.forfeit.reason for run in self.runs]

    def spent(self) -> list[int]:
        runs = self.runs
        return [index for index in range(len(runs)) if runs[index].is_spent]

    def _check(self, actions: vec[i64]) -> None:
        """All are checked before any is taken, so that a refusal changes nothing."""
        is_strict, action_count = self.setup.strict, self.setup.action_count
        for index in range(len(actions)):
            action = actions[index]
            is_doubtful = is_strict or action < 0 or action >= action_count
            if is_doubtful and not self.runs[index].is_spent:
                try:
                    self.runs[index].check(action)
                except IllegalMove as error:
                    raise IllegalMove(f"Env {index}: {error}") from None

    def _restart(self, index: i64, run: Episodes) -> None:
        run.restart()
        self.results.clear_end(index)
        for row in range(index * self.rows_each, (index + 1) * self.rows_each):
            self._written[row] = STALE

    def _report(self, index: i64, run: Episodes) -> None:
        if run.is_waiting():
            self.waiting.append(index)
            return
        self._show(index, run)
        if run.is_done or run.steps == 0 or not self.setup.encoding.pays_only_at_end:
            self._pay(index, run)
        is_out_of_steps = run.steps >= self.most_steps
        # An opponent can end an episode before its first step. That step then reports the end.
        if (run.is_done or is_out_of_steps) and run.steps > 0:
            run.is_spent = True
            self.results.add_end(index, run, is_out_of_steps)

    def _show(self, index: i64, run: Episodes) -> None:
        encoding, buffer, state, seat = self.setup.encoding, self.buffer, run.state, run.viewer()
        row = index * self.rows_each + seat if self.rows_each > 1 else index
        written = self._written[row]
        _store(self._written, row, run.taken)
        _store(self.viewers, index, seat)
        _store(self.rows, index, row)
        buffer.move_to(row)
        if encoding.can_update and written >= run.logged and run.forfeit is None:
            first, end = written - run.logged, run.taken - run.logged
            encoding.update(state, seat, buffer, run.recent, first, end)
        else:
            if encoding.can_update or written == STALE:  # otherwise the buffer is new
                buffer.clear()
            encoding.observe(state, seat, buffer)
            if not run.is_done:
                run.mark_legal(buffer)
        if run.is_done:
            buffer.forbid_all()

    def _pay(self, index: i64, run: Episodes) -> None:
        for agent in range(self.agents):
            at = index * self.agents + agent
            returns = run.returns(agent if run.seat == EVERY_SEAT else run.seat)
            self.results.rewards[at] = returns - self._returns[at] if run.steps > 0 else 0.0
            self._returns[at] = returns


def observe_movers(setup: EpisodeSetup, runs: list[Episodes], is_narrow: bool) -> ObservationBuffer:
    """A row and a mask for the seat that is to move in each run."""
    buffer = setup.encoding.buffer(len(runs), is_narrow)
    for row, run in enumerate(runs):
        buffer.move_to(row)
        setup.encoding.observe(run.state, run.state.to_move, buffer)
        run.mark_legal(buffer)
    return buffer


def _store(numbers: vec[i64], at: i64, number: i64) -> None:
    numbers[at] = number  # through an argument, a store counts no reference
