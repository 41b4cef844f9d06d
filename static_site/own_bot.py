"""The bot that is written in the page, run in the engine's own interpreter."""

import io
import re
import sys
from array import array
from contextlib import redirect_stderr, redirect_stdout
from functools import cached_property
from operator import mul
from pathlib import Path
from typing import Any, Protocol, cast

from wartable.engine.contract import Event, View
from wartable.engine.match import Match
from wartable.play.controllers import (
    FOR_FUNCTIONS,
    Controller,
    Forfeit,
    advice_on_hang,
    illegal_answer,
    own_seed,
)
from wartable.programs.python_host.bot import PythonBot
from wartable.programs.python_host.loading import BotFiles

NAME = "mine"
SECONDS = 3  # for a move. Python is about three times slower here than in a tournament
MOST_PRINTED = 4_000  # characters for a move

_PLACE = re.compile(r"line (\d+) of bot\.py")


class Stopwatch(Protocol):
    """The browser's side, in worker.js. When the time is up, the bot gets a KeyboardInterrupt."""

    def start(self, seconds: float, key: str) -> None: ...

    def stop(self) -> None: ...


class BotHost:
    """Runs one bot at a time."""

    def __init__(self, folder: Path, stopwatch: Stopwatch) -> None:
        self.codes: dict[str, str] = {}  # the editor's, by game
        self.hung: list[str] = []  # the keys of matches whose bot did not heed its interrupt
        self.fault: dict[str, Any] | None = None  # the latest
        self.file = folder / "bot.py"
        self.stopwatch = stopwatch
        self.playing: OwnBot | None = None

    @cached_property
    def bot(self) -> PythonBot:
        self.file.parent.mkdir(exist_ok=True)
        sys.stdin = io.StringIO()  # as in a tournament, the bot's input() finds nothing
        return PythonBot(BotFiles(str(self.file), "", ""))


class OwnBot(Controller):
    def __init__(self, host: BotHost, code: str | None, key: str = "") -> None:
        """`key` is that of a stored match."""
        self._host, self._code, self._key = host, code, key
        self._asked_at = -1
        self._is_policy = False
        self.printed: dict[int, str] = {}
        self.asked: list[tuple[int, str | None]] = []  # each move's number, and the legal answer

    def begin(self, match: Match, seat: int) -> None:
        host, game = self._host, match.game
        if self._code is None:
            raise Forfeit("has no code in this browser")
        if self._key in host.hung:
            raise Forfeit(f"took more than {SECONDS} s to move")
        host.playing = self
        host.bot.files.forget()
        host.file.write_text(self._code, "utf-8")
        seed = own_seed(match, seat)
        known = {"seat": seat, "seats": match.seats, "options": game.open_options(match.options)}
        begun = self._ask(0, {"type": "start", "game": game.name, "seed": seed, **known})
        self._is_policy = begun["policy"]

    def choose(self, match: Match) -> str:
        try:
            return self._choose(match)
        except Forfeit as forfeit:
            self._host.fault = fault_of(forfeit, self._code or "")
            raise

    def _choose(self, match: Match) -> str:
        if self._host.playing is not self or match.step_count <= self._asked_at:  # an undo
            self.begin(match, match.to_move)
        self._asked_at, move = match.step_count, match.move_count + 1

        def ask(view: View, legal: list[str], events: list[Event]) -> str:
            question = {"type": "move", "view": view, "legal": legal.copy(), "events": events}
            extra = _for_a_policy(match) if self._is_policy else {}
            self.asked.append((move, None))
            action = self._ask(move, question | extra)["action"]
            if not isinstance(action, str) or action not in legal:
                forfeit = illegal_answer(match, action)
                forfeit.stderr = self.printed.get(move, "")
                raise forfeit
            self.asked[-1] = (move, str(action))
            return action

        return match.bot_move(ask)

    def _ask(self, move: int, message: dict[str, Any]) -> dict[str, Any]:
        bot, stopwatch, output = self._host.bot, self._host.stopwatch, io.StringIO()
        try:
            with redirect_stdout(output), redirect_stderr(output):
                try:
                    stopwatch.start(SECONDS, self._key)
                    return bot.answer(message)
                except (Exception, KeyboardInterrupt, SystemExit) as error:
                    stopwatch.stop()
                    forfeit = _forfeit_for(error, bot, message["type"])
                    forfeit.stderr = output.getvalue()[-MOST_PRINTED:]
                    raise forfeit from None
        finally:
            stopwatch.stop()
            if text := output.getvalue()[-MOST_PRINTED:]:
                self.printed[move] = text


def _forfeit_for(error: BaseException, bot: PythonBot, purpose: str) -> Forfeit:
    """In the terminal's words. There a bot is a process, so an exit or a stop has no traceback."""
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    with redirect_stderr(sys.stderr if isinstance(error, Exception) else io.StringIO()):
        reason = bot.report(cast(Exception, error))
    if isinstance(error, KeyboardInterrupt):
        forfeit, place = Forfeit(f"took more than {SECONDS} s to {purpose}"), _PLACE.search(reason)
        forfeit.advice = advice_on_hang(place[0]) if place else ""
        return forfeit
    if isinstance(error, SystemExit):
        status = error.code if isinstance(error.code, int) else int(error.code is not None)
        reason = f"exited with status {status} when it was to {purpose}"
    forfeit = Forfeit(reason)
    forfeit.advice = next((v for start, v in FOR_FUNCTIONS.items() if reason.startswith(start)), "")
    return forfeit


def fault_of(forfeit: Forfeit, code: str) -> dict[str, Any]:
    """With the text of its line, by which the editor finds that line after a change."""
    place = _PLACE.search(f"{forfeit.reason} {forfeit.advice}")
    line = int(place[1]) if place else 0
    return {
        "words": f"Your bot {forfeit.reason}.",
        "advice": forfeit.advice,
        "output": forfeit.stderr,
        "line": line,
        "source": "".join(code.split("\n")[line - 1 : line]),
    }


def _for_a_policy(match: Match) -> dict[str, Any]:
    """The numbers of `match.observation`, which needs NumPy. The site has none."""
    from wartable.encoding.generic import GenericEncoding

    module, seat = match.game.part("encoding"), match.to_move
    encoding = module.ENCODING(match.rules) if module else GenericEncoding(match.rules)
    cells = encoding.observed(match.advised(seat).guess(), seat, False).cells
    scales = array("f", [1 / part.unit for part in encoding.parts for _ in range(part.length)])
    numbers: array[Any] = array("f", list(cells))
    numbers[encoding.floats] = array("f", array("i", list(cells)[encoding.floats]).tobytes())
    numbers = array("f", map(mul, numbers, scales))
    return {"observation": numbers.tolist(), "actions": list(match.rules.actions)}
