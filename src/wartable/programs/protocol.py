"""Wartable's side of the bot protocol, which docs/bots.md describes."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from wartable.engine.contract import Event
from wartable.engine.errors import printable, quoted
from wartable.engine.match import Match
from wartable.play.controllers import Forfeit, advice_on_hang, illegal_answer, own_seed
from wartable.programs.explanations import fatal_trace, split_stack
from wartable.programs.process import STDERR_KEPT, Process
from wartable.programs.program import Program
from wartable.programs.python_host.bot import NotText
from wartable.programs.watchdog import TooSlow

if TYPE_CHECKING:
    from wartable.programs.debugging import DebuggedProcess

VERSION = 1
START_TRIES = 3  # a bot that fails to start this often in a row is not waited for again


def read_answer(line: bytes, field: str, example: str) -> Any:
    try:
        answer = msgspec.json.decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        answer = None
    if answer == {} and field == "action":  # JavaScript leaves out a field that is undefined
        raise Forfeit("answered with no action")
    if not isinstance(answer, dict) or field not in answer:
        printed = quoted(line.decode("utf-8", "replace").strip(), 80)
        raise Forfeit(
            f"printed {printed} where a line such as {example} was due (notes belong on stderr)"
        )
    return answer[field]


class BotClient:
    """One outside bot, game after game. After a forfeit it must be stopped.

    The host of a function answers every message, and may answer any with a `fault`.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.last_asked: dict[str, Any] = {}
        self.is_policy = False  # a Python function that takes `observation` or `actions`
        self._process: Process | DebuggedProcess | None = None
        self._is_playing = False
        self._printed_on_loading = ""
        self._pending_stderr = ""
        self._printed_between_games = ""

    def begin(self, match: Match, seat: int, number: int) -> None:
        if self.program.is_function and self._is_playing:
            self.end([], [], [])
        try:
            if self._process is None:
                self._greet()
            else:
                # A program may have crashed just after its last answer, with nobody waiting.
                printed = self._printed_between_games + self.take_stderr()
                self._printed_between_games = printed[-STDERR_KEPT:]
                self._process.clear_stderr()
            self._start(match, seat, number)
        except TooSlow:
            failed_starts[self.program] += 1
            raise
        failed_starts[self.program] = 0

    def choose(self, match: Match, events: list[Event], legal: list[str], **more: object) -> str:
        view = match.view(match.to_move)
        line = self._send("move", type="move", view=view, events=events, legal=legal, **more)
        action = read_answer(line, "action", msgspec.json.encode({"action": legal[0]}).decode())
        if self.program.is_function and isinstance(action, dict):
            action = NotText(str(action.get("shown")))
        if not isinstance(action, str) or action not in legal:
            raise illegal_answer(match, action)
        self._printed_between_games = ""
        return action

    def end(self, events: list[Event], winners: Sequence[int], scores: Sequence[int]) -> None:
        winner = winners[0] if len(winners) == 1 else None
        self._send(
            "end a game", type="end", events=events, winner=winner, winners=winners, scores=scores
        )
        self._is_playing = False

    def take_stderr(self) -> str:
        pending, self._pending_stderr = self._pending_stderr, ""
        return pending + self._process.take_stderr() if self._process else pending

    def unnoticed_trace(self, reason: str) -> str:
        """That of a crash since the last game, if the bot has not answered in this one."""
        return fatal_trace(reason, self._printed_between_games)

    def resident_bytes(self) -> int:
        return self._process.resident_bytes() if self._process else 0

    def stop(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._is_playing, self._printed_between_games = None, False, ""

    def _greet(self) -> None:
        program = self.program
        if not program.command:
            self._pending_stderr = program.compiler_output
            raise Forfeit(program.problem)
        if failed_starts[program] >= START_TRIES:
            raise TooSlow(f"took more than {program.limits.start_seconds:g} s to start")
        if program.is_debugged:
            from wartable.programs.debugging import DebuggedProcess

            self._process = DebuggedProcess(program)
        else:
            self._process = Process(program)
        line = self._send("start", type="hello", protocol=VERSION)
        spoken = read_answer(line, "protocol", f'{{"protocol": {VERSION}}}')
        if spoken != VERSION:
            raise Forfeit(f"speaks protocol {quoted(spoken)}, and this Wartable speaks {VERSION}")
        if program.is_function:
            self._printed_on_loading = self.take_stderr()
            self._process.clear_stderr()

    def _start(self, match: Match, seat: int, number: int) -> None:
        is_function = self.program.is_function
        line = self._send(
            "start" if is_function else "begin a game",
            type="start",
            game=match.game.name,
            options=match.game.open_options(match.options),
            seat=seat,
            seats=match.seats,
            number=number,
            **({"seed": own_seed(match, seat)} if is_function else {}),
        )
        self._is_playing = True
        self.is_policy = is_function and read_answer(line, "policy", '{"policy": true}')
        if is_function and not read_answer(line, "loaded", '{"loaded": true}'):
            self._pending_stderr = self._printed_on_loading  # so that every game shows the same

    def _send(self, purpose: str, **message: Any) -> bytes:
        assert self._process
        limits, is_function = self.program.limits, self.program.is_function
        seconds = limits.start_seconds if purpose == "start" else limits.move_seconds
        answered = is_function or message["type"] in ("hello", "move")
        self.last_asked = message
        try:
            line = self._process.exchange(msgspec.json.encode(message), seconds, purpose, answered)
        except Forfeit as forfeit:
            self._pending_stderr, place = split_stack(self.take_stderr(), self.program.folder)
            forfeit.advice = advice_on_hang(place) if place else forfeit.advice
            raise
        if is_function and line.startswith(b'{"fault"'):
            raise Forfeit(printable(str(read_answer(line, "fault", "a move"))[:300]))
        return line


failed_starts: Counter[Program] = Counter()
