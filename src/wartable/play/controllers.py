"""The interface of every player that is not a person."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from wartable.engine.contract import Event
from wartable.engine.dice import BOTS, Seed
from wartable.engine.functions import Chooser
from wartable.engine.game import HUMAN
from wartable.engine.match import Match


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
