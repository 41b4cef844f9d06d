"""A fault in a game's rules, found in one game of many."""

import traceback
from contextlib import suppress

from wartable.engine.errors import Fault
from wartable.engine.match import Match
from wartable.engine.outputs import RECORD, write_output
from wartable.engine.saves import dumps
from wartable.engine.work import completed


class Crash(Fault):
    """It holds only text and bytes, so that it can come back from a worker."""

    def __init__(self, message: str, file_name: str, record: bytes) -> None:
        super().__init__(message, file_name, record)
        self.message = message
        self.file_name = file_name
        self.record = record

    @staticmethod
    def of(error: Exception, game: str, number: int, seed: int, match: Match | None) -> "Crash":
        message, record = f"Game {number} from seed {seed} crashed", b""
        if match is not None:
            steps = [step.text for step in match.steps]
            if failed := steps[match.step_count :]:
                message += f" on move {match.move_count + 1}, '{failed[0]}'"
            with suppress(Exception):  # the rules may crash in this too
                record = _record(match, steps[: match.step_count])
        trace = "".join(traceback.format_exception(error, chain=False))
        return Crash(f"{trace}{message}.", f"{game}-crash-{number}.json", record)

    def write_record(self) -> None:
        if self.record:
            with suppress(OSError):
                write_output(self.file_name, self.record, RECORD)
                self.message += f" Its record, up to the move before, is {self.file_name}."

    def __str__(self) -> str:
        return self.message


def _record(crashed: Match, steps: list[str]) -> bytes:
    """The crashed match stopped in mid-move, so the steps are replayed in a new one."""
    match = Match(crashed.game, crashed.options, crashed.seed, crashed.names, crashed.players)
    completed(match.restoring(steps, len(steps)))
    return dumps(match)
