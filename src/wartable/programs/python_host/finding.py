"""Finds `choose` among a file's globals."""

from collections.abc import Mapping
from typing import Any

from wartable.engine.calling import AT_START, OFFERED, Call, Known, NotOffered


class Unusable(Exception):
    """The file has no `choose` that can be called. The message completes "The bot ..."."""


def find_choose(names: Mapping[str, Any], start: Known) -> tuple[Any, Call]:
    """The `choose` to call in one game. If it is a class's method, the class is instantiated."""
    choose = names.get("choose")
    if not callable(choose):
        owner = _owner_of_choose(names)
        if isinstance(owner, type):
            owner = _call_of(owner, f"class {owner.__name__}", AT_START)(owner, start)
        choose = owner.choose
    return choose, _call_of(choose, "function choose", OFFERED)


def _call_of(function: Any, what: str, offered: tuple[str, ...]) -> Call:
    try:
        return Call(function, offered)
    except NotOffered as name:
        raise Unusable(
            f"has a {what} that cannot take {name}. It may take any of: {', '.join(offered)}"
        ) from None


def _owner_of_choose(names: Mapping[str, Any]) -> Any:
    """The object or class to play. A base class, or one that is only imported, comes last."""
    classes = [one for one in names.values() if isinstance(one, type) and _can_choose(one)]
    objects = [one for one in names.values() if _can_choose(type(one))]
    own = [one for one in classes if one.__module__ == names.get("__name__")]
    own_objects = [one for one in objects if type(one) in own]
    kinds = {*map(type, own_objects)} or {*own} or {*map(type, objects)} or {*classes}
    kinds -= {base for kind in kinds for base in kind.__mro__[1:]}
    if len(own) > 1 and not own_objects:
        kinds = {kind for kind in kinds if kind.__name__ == "Bot"} or kinds
    if not kinds:
        raise Unusable("has no function called choose. Write: def choose(view, legal)")
    if len(kinds) > 1:
        found = sorted(kind.__name__ for kind in kinds)
        raise Unusable(
            f"has several classes with choose: {', '.join(found)}. "
            f"Say which one plays, with a last line such as: choose = {found[0]}().choose"
        )
    [kind] = kinds
    return next((one for one in objects if type(one) is kind), kind)


def _can_choose(kind: type) -> bool:
    # NumPy's arrays have a method of that name.
    return callable(getattr(kind, "choose", None)) and not kind.__module__.startswith("numpy")
