"""The bot that is written in the page, run in the engine's own interpreter."""

import io
import re
import sys
from array import array
from bisect import bisect_right
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from functools import cached_property
from hashlib import sha256
from operator import mul
from pathlib import Path
from typing import Any, Protocol, cast

from wartable.engine.contract import Event, View
from wartable.engine.errors import IllegalMove, quoted
from wartable.engine.game import OUTSIDE
from wartable.engine.match import Match
from wartable.engine.registry import find_game
from wartable.engine.saves import dumps
from wartable.play.controllers import Controller, Forfeit
from wartable.play.series import play_in_turn
from wartable.programs.python_host.bot import PythonBot
from wartable.programs.python_host.loading import BotFiles
from wartable.runs.intervals import mean_interval, mean_of, wilson

NAME = "mine"
SECONDS = 3  # for a move. Python is about three times slower here than in a tournament
MOST_PRINTED = 4_000  # characters for a move
MOST_PRINTED_IN_A_GAME = 200_000


class Stopwatch(Protocol):
    """The browser's side, in worker.js. When the time is up, the bot gets a KeyboardInterrupt."""

    def start(self, seconds: float) -> None: ...

    def stop(self) -> None: ...


class BotHost:
    """Holds the player's code for each game. Only one game's code is loaded at a time."""

    def __init__(self, folder: Path, stopwatch: Stopwatch) -> None:
        self.codes: dict[str, str] = {}
        self.file = folder / "bot.py"
        self.stopwatch = stopwatch
        self.playing: OwnBot | None = None

    @cached_property
    def bot(self) -> PythonBot:
        self.file.parent.mkdir(exist_ok=True)
        sys.stdin = io.StringIO()  # as in a tournament, the bot's input() finds nothing
        return PythonBot(BotFiles(str(self.file), "", ""))


class OwnBot(Controller):
    def __init__(self, host: BotHost) -> None:
        self._host = host
        self._asked_at = -1
        self._is_policy = False
        self.printed: dict[int, str] = {}

    def begin(self, match: Match, seat: int) -> None:
        host, game = self._host, match.game
        if game.name not in host.codes:
            raise Forfeit(
                "has no code in this browser, or its code ran on and could not be stopped"
            )
        host.playing = self
        host.bot.files.forget()
        host.file.write_text(host.codes[game.name], "utf-8")
        seed = int.from_bytes(sha256(f"{match.seed} {seat}".encode()).digest()[:4])
        known = {"seat": seat, "seats": match.seats, "options": game.open_options(match.options)}
        begun = self._ask(0, {"type": "start", "game": game.name, "seed": seed, **known})
        self._is_policy = begun["policy"]

    def choose(self, match: Match) -> str:
        if self._host.playing is not self or match.step_count <= self._asked_at:  # an undo
            self.begin(match, match.to_move)
        self._asked_at, answers = match.step_count, []

        def ask(view: View, legal: list[str], events: list[Event]) -> str:
            question = {"type": "move", "view": view, "legal": legal, "events": events}
            extra = _for_a_policy(match) if self._is_policy else {}
            answers.append(self._ask(match.move_count + 1, question | extra)["action"])
            return cast(str, answers[-1])

        try:
            return match.bot_move(ask)
        except IllegalMove:
            raise Forfeit(f"answered {quoted(answers[-1])}, which is not a legal move") from None

    def _ask(self, move: int, message: dict[str, Any]) -> dict[str, Any]:
        bot, stopwatch, output = self._host.bot, self._host.stopwatch, io.StringIO()
        try:
            with redirect_stdout(output), redirect_stderr(output):
                try:
                    stopwatch.start(SECONDS)
                    return bot.answer(message)
                except (Exception, KeyboardInterrupt, SystemExit) as error:
                    stopwatch.stop()
                    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
                    reason = bot.report(cast(Exception, error))
                    too_slow = f"took more than {SECONDS} seconds, and was stopped"
                    raise Forfeit(reason.replace("raised KeyboardInterrupt", too_slow)) from None
        finally:
            stopwatch.stop()
            if text := output.getvalue()[-MOST_PRINTED:]:
                self.printed[move] = text


def _for_a_policy(match: Match) -> dict[str, Any]:
    """The numbers of `match.observation`, which needs NumPy. The site has none."""
    from wartable.encoding.generic import generic_encoding

    module, seat = match.game.part("encoding"), match.to_move
    encoding = module.ENCODING(match.rules) if module else generic_encoding(match.rules)
    cells = encoding.observed(match.advised(seat).guess(), seat, False).cells
    scales = array("f", [1 / part.unit for part in encoding.parts for _ in range(part.length)])
    numbers = array("f", map(mul, array("f", list(cells)), scales))
    return {"observation": numbers.tolist(), "actions": list(match.rules.actions)}


def try_out(host: BotHost, name: str, rival: str | None, number: int) -> dict[str, Any]:
    """One game. The seats rotate, and each game is the same in every run."""
    game = find_game(name)
    bot, mine = OwnBot(host), OUTSIDE + NAME

    def shown(player: str, seat: int) -> str:
        return "My bot" if player == mine else f"Computer {seat + 1}"

    own, played = play_in_turn(bot, mine, str(rival), game, game.options(), 0, number, shown)
    match = played.match
    reason = played.forfeit.reason if played.forfeit else ""
    line = re.search(r" at line (\d+) ", reason)
    return {
        "seat": own,
        "won": played.outcome.winner == own,
        "placing": match.placings()[own],
        "score": played.scores[own],
        "forfeit": reason and f"Your bot {reason}.",
        "line": line and int(line[1]),
        "record": dumps(match).decode(),
        "printed": _shortened(bot.printed),
    }


def _shortened(printed: dict[int, str]) -> dict[str, str]:
    """If a game's output is too long to store, each move keeps an equal share: its end."""

    def total(share: int) -> int:
        return sum(min(len(text), share) for text in printed.values())

    share = bisect_right(range(1, MOST_PRINTED + 1), MOST_PRINTED_IN_A_GAME, key=total)
    return {
        str(move): text if len(text) <= share else f"…{text[len(text) - share :]}"
        for move, text in printed.items()
    }


def summary_of(results: list[int], are_scores: bool) -> str:
    """`results` are scores, or else 1 for each win and 0 for each other game."""
    if not are_scores:
        low, high = wilson(sum(results), len(results))
        return (
            f"Won {sum(results)} of {len(results)}: likely {low * 100:.0f} to {high:.0%} of games"
        )
    counts = Counter(results)
    interval = mean_interval(counts)
    likely = f": likely {max(interval[0], 0):,.0f} to {interval[1]:,.0f}" if interval else ""
    return f"Mean score {mean_of(counts):,.1f}{likely}"
