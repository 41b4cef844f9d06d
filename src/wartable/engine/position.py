"""A game that can be played on from where it stands, with no history behind it."""

from pkgutil import resolve_name
from typing import Any

from wartable.engine.advice import advice_dice
from wartable.engine.bots import Seat
from wartable.engine.contract import (
    NOBODY,
    Event,
    Rules,
    State,
    View,
    apply_with_events,
    legal_names,
    seen_by,
    winners_in,
)
from wartable.engine.errors import BadInput, IllegalMove, UnknownMove, quoted
from wartable.engine.game import Game, Outcome
from wartable.engine.playout import play_at_random

OBSERVER = "wartable.encoding.observer:observer_for"  # by name, because it loads NumPy


class Playable:
    """What a Match and a Position have in common."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self.game = game
        self.rules = rules
        self.seats = rules.seats

    @property
    def _state(self) -> State:
        raise NotImplementedError

    def _is_over(self) -> bool:
        """Whether the rules or a cap have ended the game."""
        raise NotImplementedError

    @property
    def to_move(self) -> int:
        """The seat whose move it is. At the end it stays where the last move left it."""
        return self._state.to_move

    @property
    def is_mid_turn(self) -> bool:
        """Whether the mover is part of the way through a turn of several actions."""
        return self._state.continues_turn()

    @property
    def sealed_choices_left(self) -> int:
        """How many seats have yet to make a secret choice that all could make at once."""
        return 0 if self._is_over() else self._state.sealed_choices_left()

    @property
    def outcome(self) -> Outcome | None:
        return _outcome(self.game, self._state) if self._is_over() else None

    def legal(self) -> list[str]:
        return [] if self._is_over() else legal_names(self.rules, self._state)

    def objection(self, action: str) -> str | None:
        """Why the action cannot be played now, or None if it can."""
        if not isinstance(action, str) or action not in self.rules.numbers:
            raise UnknownMove(f"{quoted(action)} is not a move in {self.game.title}.")
        if self._is_over():
            return "The game is over."
        return self._state.objection(self.rules.numbers[action])

    def view(self, seat: int | None) -> View:
        """All that the seat may know. None is a spectator."""
        return self._state.view(self._viewer(seat))

    def observation(self, seat: int, planes: bool = False, dtype: Any = "float32") -> Any:
        """All that the seat may know, as the NumPy arrays that an environment would give."""
        if seat is None:
            raise BadInput("An observation is from a seat, so a spectator has none.")
        observer = resolve_name(OBSERVER)(self.game, self.rules, planes, dtype)
        return observer.observe(self._state, self._viewer(seat))

    def advised(self, seat: int) -> Seat:
        """What an analyst is given for this seat."""
        return Seat(self._state, self._viewer(seat), advice_dice())

    def _checked(self, action: str) -> int:
        if (objection := self.objection(action)) is not None:
            raise IllegalMove(objection)
        return self.rules.numbers[action]

    def _viewer(self, seat: int | None) -> int:
        if seat is None:
            return NOBODY
        if seat not in range(self.seats):
            raise BadInput(f"There is no seat {quoted(seat)}: they run from 0 to {self.seats - 1}.")
        return int(seat)

    def _status(self) -> str:
        return str(self.outcome or f"seat {self.to_move} to move")


class Position(Playable):
    """A position to search from, from `Match.guess`. Playing on it changes no match."""

    def __init__(self, game: Game, rules: Rules, state: State, moves_left: int) -> None:
        super().__init__(game, rules)
        self._world = state
        self._moves_left = moves_left

    @property
    def _state(self) -> State:
        return self._world

    def _is_over(self) -> bool:
        return self._world.over or self._world.is_endless or self._moves_left <= 0

    def play(self, action: str) -> list[Event]:
        """Make a move, and return the events that the mover sees."""
        mover = self.to_move
        events = apply_with_events(self._world, self._checked(action))
        self._moves_left -= 1
        return seen_by(mover, events)

    def playout(self) -> Outcome:
        """Make random moves to the end."""
        self._moves_left -= play_at_random(self._world, self._world.dice.fork(), self._moves_left)
        return _outcome(self.game, self._world)

    def copy(self) -> "Position":
        """An independent position with the same secrets and dice."""
        return Position(self.game, self.rules, self._world.copy(), self._moves_left)

    def __copy__(self) -> "Position":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Position":
        return self.copy()

    def __reduce__(self) -> str:
        raise TypeError("A position cannot be pickled. Pickle its match, and guess again.")

    def __repr__(self) -> str:
        return f"<Position of {self.game.title}: {self._status()}>"


def _outcome(game: Game, state: State) -> Outcome:
    scores = tuple(map(state.score, range(state.seats)))
    metrics = dict(zip(game.metrics, state.metrics(), strict=True))
    return Outcome(None, scores, not state.over, metrics).won_by(winners_in(state.winner))
