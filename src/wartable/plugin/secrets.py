"""Hidden values, and choices that several seats make at once and show together."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from wartable.engine.contract import NOBODY
from wartable.engine.dice import Dice

if TYPE_CHECKING:
    from wartable.plugin.state import State

T = TypeVar("T")


class Secret(Generic[T]):
    """A value drawn from the dice that only its owner sees. NOBODY's is hidden from all.

    A bot's guess at the game calls `draw` again for each secret that its seat cannot see.
    """

    def __init__(self, owner: int, draw: Callable[[Dice], T], dice: Dice) -> None:
        self.owner = owner
        self.draw = draw
        self.value = draw(dice)
        self.is_revealed = False

    def reveal(self) -> None:
        self.is_revealed = True

    def is_known_to(self, seat: int) -> bool:
        return self.is_revealed or seat == self.owner != NOBODY

    def seen_by(self, seat: int) -> Any:
        """For a view: a copy of the value, or its shape filled with None."""
        return deepcopy(self.value) if self.is_known_to(seat) else _blank(self.value)

    def contents(self) -> list[object]:
        """What goes into a record's digest."""
        return [self.owner, self.is_revealed, self.value]


def _blank(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _blank(entry) for key, entry in value.items()}
    return [_blank(entry) for entry in value] if isinstance(value, list) else None


class Sealed:
    """One secret action from each seat: by default from all, round the table from the mover.

    The engine asks for them in order, and this passes the turn on. By link, people may choose
    before they are asked.
    """

    def __init__(self, state: "State", seats: Iterable[int] | None = None) -> None:
        round_the_table = [(state.to_move + step) % state.seats for step in range(state.seats)]
        self.seats = round_the_table if seats is None else list(seats)
        if not self.seats or len(set(self.seats) & set(round_the_table)) != len(self.seats):
            raise ValueError(f"Sealed needs one or more different seats, not {self.seats}.")
        self.state = state
        self.actions: dict[int, int] = {}  # by seat
        self.waiting = self.seats  # those that have yet to choose
        state.to_move, state.latest_sealed = self.seats[0], self

    def choose(self, action: int) -> bool:
        """Seal the mover's action. The last one shows all, and gives the first seat the turn."""
        if self.waiting[:1] != [self.state.to_move]:
            raise ValueError(f"This Sealed is not waiting for seat {self.state.to_move}.")
        self._note(action)
        self.state.to_move = (self.waiting or self.seats)[0]
        return not self.waiting

    def seen_by(self, seat: int) -> list[int | None]:
        """For a view: each seat's action, or None while it is hidden or not yet chosen."""
        return [
            self.actions.get(chooser) if chooser == seat or not self.waiting else None
            for chooser in range(self.state.seats)
        ]

    # For the state

    def redraw(self, seat: int) -> None:
        """Let the other seats choose again, at random among what is legal for each."""
        if not self.waiting:
            return
        state, mover, made = self.state, self.state.to_move, self.actions
        self.actions, self.waiting = {}, self.seats
        for chooser, action in made.items():
            state.to_move = chooser
            self._note(action if chooser == seat else state.random_action(state.dice))
        state.to_move = mover

    def contents(self) -> list[object]:
        """What goes into a record's digest."""
        return [self.seats, self.actions]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = type(self).__new__(type(self))
        vars(twin).update(vars(self), actions=self.actions.copy(), state=deepcopy(self.state, memo))
        return twin

    def _note(self, action: int) -> None:
        self.actions[self.waiting[0]] = action
        self.waiting = self.waiting[1:]  # a new list, since copies share the old one
