# mypyc: compile
"""Many environments, stepped in one call."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from wartable.engine.sheet import Sheet
from wartable.rl.episodes import Episodes, Table


@final
class Batch:
    """An environment that has ended restarts on its next step."""

    def __init__(self, table: Table, seat: i64, runs: list[Episodes]) -> None:
        self.table: Final = table
        self.seat = seat
        self.runs: Final = runs
        self.rewards: Final = vec[float]([0.0] * len(runs))
        self.terminated: Final = vec[bool]([False] * len(runs))
        self.truncated: Final = vec[bool]([False] * len(runs))
        self.masks: Final = vec[u8]([0] * (len(runs) * table.action_count))
        self.blank: Final = vec[i32]([0] * (len(runs) * table.encoding.size))
        self.sheet = Sheet(self.blank, self.masks)
        for index in range(len(runs)):
            self.sheet.row = index * table.encoding.size
            self.sheet.mask_row = index * table.action_count
            self._write(runs[index], self.sheet)

    def step(self, given: memoryview) -> None:
        actions = vec[i64](given)  # made here, because mypyc never frees a `vec` that Python passes
        self._check(actions)
        runs, encoding = self.runs, self.table.encoding
        size, action_count, can_amend = encoding.size, self.table.action_count, encoding.can_amend
        if not can_amend:
            self.sheet = Sheet(self.blank, self.masks)
        sheet = self.sheet
        rewards, terminated, truncated = self.rewards, self.terminated, self.truncated
        for index in range(len(actions)):
            run, action = runs[index], actions[index]
            sheet.row, sheet.mask_row = index * size, index * action_count
            if run.is_done:
                rewards[index] = 0.0
                if run.is_spent:
                    self._restart(run, sheet)
                    terminated[index] = truncated[index] = False
                    continue
                self._write(run, sheet)
            else:
                first = run.taken
                rewards[index] = run.take(action, sheet.allows(action))
                if can_amend:
                    encoding.amend(run.state, self.seat, sheet, run.log, first, run.taken)
                    if run.is_done:
                        sheet.forbid_all(action_count)
                else:
                    self._write(run, sheet)
            terminated[index] = run.state.over
            truncated[index] = run.is_truncated()
            run.is_spent = run.is_done

    def _restart(self, run: Episodes, sheet: Sheet) -> None:
        run.restart()
        if self.table.encoding.can_amend:
            sheet.clear(self.table.encoding.size)
        self._write(run, sheet)

    def _write(self, run: Episodes, sheet: Sheet) -> None:
        self.table.encoding.observe(run.state, self.seat, sheet)
        if run.is_done:
            sheet.forbid_all(self.table.action_count)
        else:
            self.table.encoding.mark_legal(run.state, sheet)

    def _check(self, actions: vec[i64]) -> None:
        """All are checked before any is taken, so that a refusal changes nothing."""
        for index in range(len(actions)):
            action = actions[index]
            is_doubtful = self.table.strict or action < 0 or action >= self.table.action_count
            if is_doubtful and not self.runs[index].is_spent:
                self.runs[index].check(action)
