"""A position in plain Python, and the secrets in it."""

import json
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from enum import Enum
from hashlib import sha256
from typing import Any, Generic, Self, TypeVar

from wartable.engine import contract
from wartable.engine.contract import NOBODY, Rules
from wartable.engine.dice import PLAY, Dice, Seed
from wartable.engine.errors import BadInput
from wartable.engine.options import Table
from wartable.engine.view_parts import PAUSE
from wartable.plugin.deck import Pile
from wartable.plugin.sealed import Sealed

T = TypeVar("T")

# Compiled, the base class keeps its fields out of `vars`; interpreted, it does not.
_BASE_FIELDS = {"rules", "seats", "action_count", "dice", "to_move", "over", "winner", "events"}
_BASE_FIELDS |= {"is_endless", "latest_sealed"}
_ATOMS = frozenset({int, bool, float, str, type(None)})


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


class State(contract.State):
    """A position in plain Python. Copies, digests and guesses are made from its attributes."""

    latest_sealed: Sealed | None = None  # a new Sealed sets this

    def __init__(self, rules: Rules, seed: Seed) -> None:
        super().__init__(rules, seed.dice(PLAY, 0))
        self.rules = rules

    def objection(self, action: int) -> str | None:
        return None

    def pause(self) -> None:
        """In `apply`: keep the table as it is now on each person's screen, until they go on."""
        if self.events is not None:
            # A view may share lists with the state, which the rest of the move will change.
            views = [deepcopy(self.view(seat)) for seat in range(NOBODY, self.seats)]
            self.report(PAUSE, only=NOBODY, views=views)

    def copy(self) -> Self:
        twin = type(self).__new__(type(self))
        contract.State.__init__(twin, self.rules, self.dice.copy())
        twin.take_progress(self)
        twin.rules = self.rules
        known = {id(self): twin, id(self.rules): self.rules, id(self.dice): twin.dice}
        vars(twin).update({name: _copied(one, known) for name, one in _attributes(self).items()})
        if self.latest_sealed:
            twin.latest_sealed = _copied(self.latest_sealed, known)
        return twin

    def fingerprint(self) -> list[int]:
        return list(sha256(json.dumps(_as_data(_attributes(self))).encode()).digest())

    def redraw_secrets(self, seat: int) -> None:
        pieces = _secret_holders(self)
        for deck in dict.fromkeys(piece.deck for piece in pieces if isinstance(piece, Pile)):
            deck.redraw(seat, self.dice)
        for piece in pieces:
            if isinstance(piece, Secret) and not piece.is_known_to(seat):
                piece.value = piece.draw(self.dice)
        for piece in pieces:  # last, since what a seat may choose can depend on its other secrets
            if isinstance(piece, Sealed):
                piece.redraw(seat)

    def names_of_cards(self) -> list[str] | None:
        """For the encoding: those of every Deck. None if the state has no Deck and no Sealed."""
        pieces = [one for one in _secret_holders(self) if not isinstance(one, Secret)]
        decks = [piece.deck for piece in pieces if isinstance(piece, Pile)]
        return list({card: 0 for deck in decks for card in deck.order}) if pieces else None

    def sealed_choices_left(self) -> int:
        waiting = self.latest_sealed.waiting if self.latest_sealed else []
        return len(waiting) if waiting[:1] == [self.to_move] else 0


def _attributes(state: State) -> dict[str, object]:
    return {name: value for name, value in vars(state).items() if name not in _BASE_FIELDS}


def _copied(value: Any, known: dict[int, Any]) -> Any:
    """As `deepcopy`, but quicker on what most positions hold: the expert copies thousands."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if id(value) in known:
        return known[id(value)]
    if kind is list:
        entries = known[id(value)] = []
        entries += [_copied(entry, known) for entry in value]
        return entries
    if isinstance(value, Pile | Sealed):
        return value.__deepcopy__(known)
    if kind is Secret:
        secret = known[id(value)] = Secret.__new__(Secret)
        vars(secret).update(vars(value), value=_copied(value.value, known))
        if not isinstance(getattr(value.draw, "__self__", None), Rules):
            secret.draw = deepcopy(value.draw, known)
        return secret
    return deepcopy(value, known)


def _blank(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _blank(entry) for key, entry in value.items()}
    return [_blank(entry) for entry in value] if isinstance(value, list) else None


def _contents(value: object) -> list[object] | None:
    """What a value holds, in an order that is the same in every process; None for a leaf."""
    if isinstance(value, list | tuple):
        return list(value)
    if value is None or isinstance(value, int | float | str | Enum | Rules | Table):
        return None
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(value, key=lambda entry: json.dumps(_as_data(entry)))
    if isinstance(value, Secret):
        return [value.owner, value.is_revealed, value.value]
    if isinstance(value, Pile | Sealed):
        return value.contents()
    if hasattr(value, "__dict__") and not callable(value):
        return list(vars(value).items())
    raise BadInput(
        f"A State cannot hold a {type(value).__name__}. Use numbers, text, lists, tuples, "
        "dicts, sets, enums and plain objects, or keep it in the Rules."
    )


def _as_data(value: object) -> object:
    if (contents := _contents(value)) is not None:
        return [_as_data(entry) for entry in contents]
    if isinstance(value, Rules | Table):  # a record holds the options already
        return None
    return value.name if isinstance(value, Enum) else value


def _secret_holders(state: State) -> list[Secret[Any] | Pile | Sealed]:
    return list(_holders_in(list(_attributes(state).values())))


def _holders_in(value: object) -> Iterator[Secret[Any] | Pile | Sealed]:
    """Every Secret, Pile and Sealed within a value."""
    if isinstance(value, Secret | Pile | Sealed):
        yield value
    else:
        for entry in _contents(value) or ():
            if type(entry) not in _ATOMS:
                yield from _holders_in(entry)
