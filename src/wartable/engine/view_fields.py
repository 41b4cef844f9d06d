"""What each field of a game's view holds, for people who write bots.

A game describes its view in `view_fields.py`, as a TypedDict called `VIEW`. Each field is
`Annotated` with one sentence. A NamedTuple stands for a short list, such as `[x, y]`.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from wartable.engine.game import Game
from wartable.engine.match import Match

SAMPLE_MOVES = 60

# The words for one of each kind, and for many.
_WORDS: dict[type, tuple[str, str]] = {
    int: ("whole number", "whole numbers"),
    float: ("number", "numbers"),
    bool: ("true or false", "true or false"),
    str: ("string", "strings"),
    list: ("list", "lists"),
    dict: ("dict", "dicts"),
    object: ("any value", "values"),
}


class Place(NamedTuple):
    """A place on the grid. The top left is 1, 1."""

    x: Annotated[int, "The column, from 1 at the left."]
    y: Annotated[int, "The row, from 1 at the top."]


@dataclass(frozen=True)
class Field:
    path: str  # such as seas[i].marks
    type: str  # in plain words
    about: str


@dataclass(frozen=True)
class Shape:
    """A type, taken apart."""

    kind: type  # a key of _WORDS, or tuple
    about: str = ""
    may_be_null: bool = False
    choices: tuple[str, ...] = ()  # of a string
    item: "Shape | None" = None  # of a list, or of a dict with no fixed keys
    fields: tuple[tuple[str, "Shape"], ...] = ()
    source: type | None = None  # the class that lists those fields


def described(game: Game) -> Shape | None:
    module = game.part("view_fields")
    return _from_hint(module.VIEW) if module else None


def reference(game: Game) -> list[Field]:
    """Every field, in order. Without a description, the fields are those of some real views."""
    return list(_flat(described(game) or _from_values(_sample_views(game)), ""))


def _from_hint(hint: Any) -> Shape:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return replace(_from_hint(inner[0]), about=inner[1])
    if origin in (Union, UnionType):
        [other] = [one for one in inner if one is not NoneType]
        return replace(_from_hint(other), may_be_null=True)
    if origin is Literal:
        return Shape(str, choices=inner)
    if origin in (list, dict):
        return Shape(origin, item=_from_hint(inner[-1]))
    if hint in _WORDS:
        return Shape(hint)
    hints = get_type_hints(hint, include_extras=True)
    fields = tuple((name, _from_hint(one)) for name, one in hints.items())
    return Shape(tuple if issubclass(hint, tuple) else dict, fields=fields, source=hint)


def _sample_views(game: Game) -> list[Any]:
    match = Match(game, game.options(), seed=1)
    views = []
    while match.outcome is None and match.move_count < SAMPLE_MOVES:
        views.append(json.loads(json.dumps(match.view(match.to_move))))
        match.play(match.bot_move("random"))
    return views


def _from_values(values: Sequence[Any], is_root: bool = True) -> Shape:
    """The shape that all of these values have."""
    present = [value for value in values if value is not None]
    kinds = {type(value) for value in present}
    kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else object
    shape = Shape(kind, may_be_null=len(present) < len(values))
    if kind is list:
        return replace(shape, item=_from_values([one for items in present for one in items], False))
    if kind is not dict:
        return shape
    names = list(dict.fromkeys(name for value in present for name in value))
    is_fixed = all(len(value) == len(names) for value in present)
    if not (is_root or is_fixed):
        inner = [one for value in present for one in value.values()]
        return replace(shape, item=_from_values(inner, False))
    columns = {name: [value[name] for value in present if name in value] for name in names}
    return replace(shape, fields=tuple((n, _from_values(v, False)) for n, v in columns.items()))


def _flat(shape: Shape, path: str) -> Iterator[Field]:
    if shape.item:
        yield from _flat(shape.item, path + ("[i]" if shape.kind is list else "[key]"))
    if shape.kind is dict:
        for name, field in shape.fields:
            inner = f"{path}.{name}" if path else name
            yield Field(inner, _in_words(field), field.about)
            yield from _flat(field, inner)


def _in_words(shape: Shape, many: bool = False) -> str:
    if shape.kind is tuple:
        words = f"[{', '.join(name for name, _ in shape.fields)}]"
    else:
        words = _WORDS[shape.kind][many]
    if shape.choices:
        words = f"one of {', '.join(map(json.dumps, shape.choices))}"
    if shape.item:
        words += f" of {_in_words(shape.item, many=True)}"
    return words + (" or None" if many else ", or None") * shape.may_be_null
