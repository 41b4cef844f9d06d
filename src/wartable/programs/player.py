"""An outside bot as a player. It keeps running between games, since a start costs more than one."""

import atexit
import os
import threading
from functools import cache

import psutil

from wartable.engine.contract import Event
from wartable.engine.errors import BadInput, printable
from wartable.engine.match import Match
from wartable.engine.steps import Step
from wartable.play.controllers import Controller, Forfeit, own_seed
from wartable.programs import janitor
from wartable.programs.explanations import advice_for, error_and_place, fatal_trace, without_folder
from wartable.programs.process import STDERR_KEPT
from wartable.programs.program import Program
from wartable.programs.protocol import BotClient, failed_starts
from wartable.programs.scratch import check_room

ALWAYS_KEPT = 4  # processes, between games
MOST_KEPT = 48  # each holds four files open, and macOS allows 256
MEMORY_SHARE = 0.25  # of the machine's memory, for the idle bots of all workers together
IDLE_SECONDS = 2.0


class ClientPool:
    def __init__(self) -> None:
        self._idle: dict[BotClient, int] = {}  # with their sizes, the longest idle first
        self._most_bytes = psutil.virtual_memory().total * MEMORY_SHARE / (os.cpu_count() or 1)
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        atexit.register(self.clear)

    def take(self, program: Program) -> BotClient:
        if self._timer:
            self._timer.cancel()
        with self._lock:
            for client in self._idle:
                if client.program.name == program.name and client.program == program:
                    del self._idle[client]
                    return client
        return BotClient(program)

    def give_back(self, client: BotClient) -> None:
        with self._lock:
            self._idle[client] = client.resident_bytes()
            # A Python function is idle between games. Any other program may keep a core busy.
            others = [one for one in self._idle if not one.program.is_function]
            for one in others[:-ALWAYS_KEPT]:
                self._stop(one)
            while len(self._idle) > ALWAYS_KEPT and (
                len(self._idle) > MOST_KEPT or sum(self._idle.values()) > self._most_bytes
            ):
                self._stop(next(iter(self._idle)))

    def clear_soon(self) -> None:
        """Stops the bots once they are idle, since a cluster's worker outlives the run."""
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(IDLE_SECONDS, self.clear)
        self._timer.daemon = True
        self._timer.start()

    def clear(self) -> None:
        failed_starts.clear()
        with self._lock:
            for client in list(self._idle):
                self._stop(client)

    def _stop(self, client: BotClient) -> None:
        del self._idle[client]
        client.stop()


CLIENTS = ClientPool()


@cache
def stop_bots_first_at_exit() -> None:
    """Call this after making a temporary folder for bots to run in.

    Windows cannot remove a folder that a process is using, and exit handlers run newest first.
    """
    atexit.register(janitor.sweep, janitor.own_prefix())  # for bots in mid-game, or a worker's
    atexit.register(CLIENTS.clear)


class ProgramController(Controller):
    """The bot is not asked for forced moves. After an undo, it is sent a new game."""

    wants_events = True

    def __init__(self, program: Program, game_number: int | None = None) -> None:
        """With no `game_number`, one is made from the seed, so that single games differ."""
        self._client = CLIENTS.take(program)
        self._game_number = game_number
        self._seat: int | None = None  # None until it has begun
        self._steps_sent = 0  # how many steps' events it has been sent
        self._last_sent: list[Step] | None = None  # None until it has chosen
        # What it printed, by the number of the move that it was choosing. 0 is its start-up.
        self.printed: dict[int, str] = {}

    def begin(self, match: Match, seat: int) -> None:
        number = own_seed(match, seat) >> 1 if self._game_number is None else self._game_number
        try:
            self._client.begin(match, seat, number)
        except Forfeit as forfeit:
            self._stop(0, forfeit)
            raise
        self._keep_printed(0)
        self._seat, self._steps_sent, self._last_sent = seat, 0, None

    def choose(self, match: Match) -> str:
        seat, legal = match.to_move, match.legal()
        if len(legal) == 1:
            return legal[0]
        if self.new_events is None and not self._is_in_step(match):
            self.begin(match, seat)
        events, move = self._unsent_events(match, seat), match.move_count + 1
        try:
            more = _for_a_policy(match) if self._client.is_policy else {}
            action = self._client.choose(match, events, legal, **more)
        except Forfeit as forfeit:
            self._stop(move, forfeit)
            raise
        self._keep_printed(move)
        return action

    def end(self, match: Match, scores: list[int]) -> None:
        winners = match.outcome.winners if match.outcome else ()
        try:
            self._client.end(self._unsent_events(match, self._seat), winners, scores)
        except Forfeit:  # the game is over, so this does not lose it
            self._client.stop()
        CLIENTS.give_back(self._client)

    def stop(self) -> None:
        self._client.stop()

    def _unsent_events(self, match: Match, seat: int | None) -> list[Event]:
        """Outside `play_game`, finding these needs a replay of the match."""
        if self.new_events is not None:
            events = self.new_events.copy()
            self.new_events.clear()
            return events
        events = match.events_since(seat, self._steps_sent)
        self._steps_sent = match.step_count
        self._last_sent = self._step_before_choice(match)
        return events

    def _is_in_step(self, match: Match) -> bool:
        """Steps compare by identity, so one that was undone and played anew is another step."""
        if self._seat is None:
            return False
        return self._last_sent is None or (
            match.step_count > self._steps_sent
            and self._step_before_choice(match) == self._last_sent
        )

    def _step_before_choice(self, match: Match) -> list[Step]:
        return list(match.steps[max(self._steps_sent - 1, 0) : self._steps_sent])

    def _stop(self, move: int, forfeit: Forfeit) -> None:
        """Add to a forfeit what its author needs to know, and end the bot."""
        self._keep_printed(move)
        earlier = self._client.unnoticed_trace(forfeit.reason)
        forfeit.stderr = "".join([earlier, *self.printed.values()])[-STDERR_KEPT:]
        program, asked = self._client.program, self._client.last_asked
        if program.entry:
            forfeit.stderr = without_folder(forfeit.stderr, program.folder)
        if not program.is_function:  # a function's host has named the error already
            crash = error_and_place(fatal_trace(forfeit.reason, forfeit.stderr))
            forfeit.reason += printable(f", after {crash}") if crash else ""
        # Only a `move` message means anything to the author of a function.
        forfeit.asked = {} if program.is_function and asked.get("type") != "move" else asked
        forfeit.advice = advice_for(program, forfeit)
        self._client.stop()
        self._seat = None
        check_room()  # a full disk can be why it failed. What it wrote itself is gone by now

    def _keep_printed(self, move: int) -> None:
        if text := self._client.take_stderr():
            self.printed[move] = self.printed.get(move, "") + text


def _for_a_policy(match: Match) -> dict[str, object]:
    try:
        observation = match.observation(match.to_move).tolist()
    except BadInput as error:
        raise Forfeit(f"takes an observation, which this game cannot give: {error}") from None
    return {"observation": observation, "actions": match.rules.actions}
