# mypyc: compile
"""Copies, digests and guesses, made from whatever a plug-in's State holds.

This is apart from the State so that it can be compiled: the expert makes thousands of guesses.
"""

import json
from collections.abc import Mapping
from copy import deepcopy
from enum import Enum
from typing import Any, Final

from wartable.engine.contract import Rules, State
from wartable.engine.errors import BadInput
from wartable.engine.options import Table
from wartable.plugin.deck import Pile
from wartable.plugin.secrets import Sealed, Secret

# Compiled, the base class keeps its fields out of `vars`; interpreted, it does not.
_BASE_FIELDS: Final = frozenset(
    {"seats", "action_count", "dice", "to_move", "over", "winner", "is_endless", "events"}
)
_UNDIGESTED: Final = _BASE_FIELDS | {"rules", "latest_sealed"}
_ATOMS: Final = frozenset({int, bool, float, str, type(None)})
_DEEPEST: Final = 300  # compiled code has no RecursionError, so a circle would crash it


def copy_into(twin: State, state: State) -> None:
    given, taken = vars(state), vars(twin)
    known = {id(state): twin, id(given["rules"]): given["rules"], id(state.dice): twin.dice}
    for name, value in given.items():
        if name not in _BASE_FIELDS:
            taken[name] = _copied(value, known)


def as_data(state: State) -> object:
    """JSON data, which is the same in every process."""
    return _as_data(_attributes(state), 0)


def secret_holders(state: State) -> list[object]:
    """Every Secret, Pile and Sealed, however deep it lies."""
    holders: list[object] = []
    _collect_holders(list(_attributes(state).values()), holders, 0)
    return holders


def redraw(state: State, seat: int) -> None:
    holders = secret_holders(state)
    for deck in dict.fromkeys([one.deck for one in holders if isinstance(one, Pile)]):
        deck.redraw(seat, state.dice)
    for one in holders:
        if isinstance(one, Secret) and not one.is_known_to(seat):
            one.value = one.draw(state.dice)
    for one in holders:  # last, since what a seat may choose can depend on its other secrets
        if isinstance(one, Sealed):
            one.redraw(seat)


def _attributes(state: State) -> dict[str, object]:
    return {name: value for name, value in vars(state).items() if name not in _UNDIGESTED}


def _copied(value: Any, known: dict[int, Any]) -> Any:
    """As `deepcopy`, but quicker on what most positions hold."""
    kind: Any = type(value)
    if kind in _ATOMS:
        return value
    if id(value) in known:
        return known[id(value)]
    if kind is tuple and all(type(entry) in _ATOMS for entry in value):
        return value
    if kind is list:
        entries = known[id(value)] = []
        entries += [_copied(entry, known) for entry in value]
        return entries
    if kind is dict:
        pairs = known[id(value)] = {}
        for key, entry in value.items():
            pairs[_copied(key, known)] = _copied(entry, known)
        return pairs
    if isinstance(value, (Pile, Sealed)):
        return value.__deepcopy__(known)
    if kind is Secret:
        secret = known[id(value)] = kind.__new__(kind)
        vars(secret).update(vars(value))
        secret.value = _copied(value.value, known)
        if not isinstance(getattr(value.draw, "__self__", None), Rules):
            secret.draw = deepcopy(value.draw, known)
        return secret
    return deepcopy(value, known)


def _contents(value: Any, depth: int) -> list[object] | None:
    """What a value holds, in an order that is the same in every process; None for a leaf."""
    if depth > _DEEPEST:
        raise BadInput(
            "A State cannot hold a value that holds itself or the State, or a chain of over "
            f"{_DEEPEST // 2} objects. Keep a list, or a name or a number in place of a link."
        )
    if isinstance(value, (list, tuple)):
        return list(value)
    if value is None or isinstance(value, (int, float, str, Enum, Rules, Table)):
        return None
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=lambda entry: json.dumps(_as_data(entry, depth + 1)))
    if isinstance(value, (Secret, Pile, Sealed)):
        return value.contents()
    if hasattr(value, "__dict__") and not callable(value):
        return list(vars(value).items())
    raise BadInput(
        f"A State cannot hold a {type(value).__name__}. Use numbers, text, lists, tuples, "
        "dicts, sets, enums and plain objects, or keep it in the Rules."
    )


def _as_data(value: object, depth: int) -> object:
    if (contents := _contents(value, depth)) is not None:
        return [_as_data(entry, depth + 1) for entry in contents]
    if isinstance(value, (Rules, Table)):  # a record holds the options already
        return None
    return value.name if isinstance(value, Enum) else value


def _collect_holders(value: object, holders: list[object], depth: int) -> None:
    if isinstance(value, (Secret, Pile, Sealed)):
        holders.append(value)
        return
    for entry in _contents(value, depth) or []:
        if type(entry) not in _ATOMS:
            _collect_holders(entry, holders, depth + 1)
