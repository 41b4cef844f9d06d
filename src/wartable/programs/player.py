"""An outside bot as a player."""

from wartable.engine.contract import Event
from wartable.engine.errors import BadInput, printable
from wartable.engine.match import Match
from wartable.engine.steps import Step
from wartable.play.controllers import Controller, Forfeit, own_seed
from wartable.programs.explanations import advice_for, error_and_place, fatal_trace, without_folder
from wartable.programs.pool import CLIENTS
from wartable.programs.process import STDERR_KEPT
from wartable.programs.program import Program
from wartable.programs.scratch import check_room


class ProgramController(Controller):
    """The bot is not asked for forced moves. After an undo, it is sent a new game."""

    wants_events = True

    def __init__(self, program: Program, game_number: int | None = None) -> None:
        """With no `game_number`, one is made from the seed, so that single games differ."""
        self._client = CLIENTS.take(program)
        self._game_number = game_number
        self._seat: int | None = None  # None until it has begun
        self._steps_sent = 0  # how many steps' events it has been sent
        self._last_sent: list[Step] = []
        self._has_chosen = False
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
        self._seat, self._steps_sent, self._has_chosen = seat, 0, False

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
        self._steps_sent, self._has_chosen = match.step_count, True
        self._last_sent = self._step_before_choice(match)
        return events

    def _is_in_step(self, match: Match) -> bool:
        return self._seat is not None and (not self._has_chosen or self._last_choice_stands(match))

    def _last_choice_stands(self, match: Match) -> bool:
        """Steps compare by identity, so one that was undone and played anew is another step."""
        return (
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
