"""The interface of every player that is not a person, and what is said when one fails."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from wartable.engine.contract import Event
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import printable, quoted
from wartable.engine.functions import Chooser
from wartable.engine.game import HUMAN
from wartable.engine.match import Match

SOME_MOVES = 4
NO_RETURN = (
    "choose ended without giving a move. Check that every path through it ends in a `return` "
    "of one of the strings in `legal`."
)
# Each key is the start of a forfeit's reason.
FOR_FUNCTIONS = {
    "exited": "A bot must return its move, and never call exit().",
    "called input()": "Nobody is there to type. All that a bot may know is in `view` and `legal`.",
    "raised ModuleNotFoundError": "A bot can import its own files, and what is installed here.",
}


class Forfeit(Exception):
    """The player has lost the game by a fault. The reason completes "The bot ..."."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.seat = 0  # the loop fills this in
        self.stderr = ""
        self.advice = ""  # for its author
        self.asked: dict[str, Any] = {}  # the last message that it was sent


class Controller:
    """One seat's player for one match. `begin` and `choose` may raise Forfeit."""

    printed: Mapping[int, str] = {}  # a program's output, by the number of the move
    wants_events = False
    new_events: list[Event] | None = None  # `play_game` then adds the seat's; it may clear them

    def begin(self, match: Match, seat: int) -> None:
        """Called when a whole game is played in one go."""

    def choose(self, match: Match) -> str:
        raise NotImplementedError

    def end(self, match: Match, scores: list[int]) -> None:
        """Called after `begin`, unless this player forfeited."""

    def stop(self) -> None:
        """Called instead of `end`, when the player is no longer needed."""


class LocalController(Controller):
    """A built-in bot, by its name, or a Python function."""

    def __init__(self, bot: str | Chooser) -> None:
        self._bot = bot

    def choose(self, match: Match) -> str:
        return match.bot_move(self._bot)


class SimulatedController(Controller):
    """A built-in bot that uses the same dice as in `play_out`, so that both give the same game."""

    def __init__(self, name: str) -> None:
        self._name = name

    def begin(self, match: Match, seat: int) -> None:
        self._bot = match.game.bot(self._name)
        self._dice = Seed.of(match.seed).dice(BOTS + seat, 0)

    def choose(self, match: Match) -> str:
        return match.ask_bot(self._bot, self._dice)


def own_seed(match: Match, seat: int) -> int:
    """A seed for a bot's own random numbers. It is too short to reveal the match's seed."""
    return int.from_bytes(hashlib.sha256(f"bot {match.seed} {seat}".encode()).digest()[:4])


def controllers_of(
    match: Match, make: Callable[[str], Controller] = LocalController
) -> Mapping[int, Controller]:
    """A player for each seat that no person holds, made from the name that the match records."""
    return {seat: make(name) for seat, name in enumerate(match.players) if name != HUMAN}


def illegal_answer(match: Match, answer: object) -> Forfeit:
    """For a bot that gave this in place of a legal move."""
    legal = match.legal()
    some = ", ".join(legal[:SOME_MOVES]) + ", ..." * (len(legal) > SOME_MOVES)
    forfeit = Forfeit(f"answered {quoted(answer)}, which is not among the legal moves ({some})")
    if answer is None:
        forfeit.advice = NO_RETURN
    elif isinstance(answer, str) and answer in match.rules.numbers:
        forfeit.advice = printable(f"The rules say: {match.objection(answer)}")
    else:
        fault = "No move has that name" if isinstance(answer, str) else "A move is a string"
        example = quoted(legal[0])
        forfeit.advice = f"{fault}. Give one from `legal` just as it is written, such as {example}."
    return forfeit


def advice_on_hang(place: str) -> str:
    """`place` is where a slow bot was stopped, such as "line 7 of bot.py"."""
    return f"It was stopped at {place}. Look there for a loop that never ends, or that is too slow."
