"""Finds `choose` among a file's globals, and calls it with what it asks for."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from inspect import Parameter, Signature, isfunction, ismethod, signature
from types import MethodType
from typing import Any

AT_START = ("seat", "seats", "game", "options")
FOR_POLICIES = ("observation", "actions")  # sent only to a function that names one of them
OFFERED = ("view", "legal", "events", *AT_START, *FOR_POLICIES)
MOST_DECORATORS = 10

Known = Mapping[str, Any]

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Unusable(Exception):
    """The file has no `choose` that can be called. The message completes "The bot ..."."""


class Call:
    """Calls a function with those of the known values that it takes."""

    def __init__(self, function: Any, positional: list[str], by_name: list[str]) -> None:
        self._function, self._positional, self._by_name = function, positional, by_name
        self.is_policy = any(name in FOR_POLICIES for name in positional + by_name)

    def __call__(self, known: Known) -> Any:
        by_name = {name: known[name] for name in self._by_name}
        return self._function(*[known[name] for name in self._positional], **by_name)


def find_choose(names: Mapping[str, Any], start: Known) -> Call:
    """The `choose` to call in one game. If it is a class's method, the class is instantiated."""
    choose = names.get("choose")
    if not callable(choose):
        owner = _owner_of_choose(names)
        if isinstance(owner, type):
            owner = _by_name(owner, f"class {owner.__name__}", AT_START)(start)
        choose = owner.choose
    return _by_name(choose, "function choose", OFFERED)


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


def _by_name(function: Any, what: str, offered: tuple[str, ...]) -> Call:
    signatures = list(_signatures(function))
    usable = [one for one in signatures if not _unknown(one, offered)]
    exact = [one for one in usable if not any(p.kind in _VARIADIC for p in one.parameters.values())]
    odd = [name for one in signatures for name in _unknown(one, offered)]
    if odd and not exact and (not usable or len(signatures) > 1):
        raise Unusable(
            f"has a {what} that cannot take {odd[0]}. It may take any of: {', '.join(offered)}"
        )
    if not usable:
        return Call(function, [], [])
    positional, by_name = _arguments(exact[0] if exact else usable[-1], offered)
    try:
        signatures[0].bind(*positional, **dict.fromkeys(by_name))
    except TypeError:  # a decorator that passes on only keywords
        positional, by_name = [], positional + by_name
    return Call(function, positional, by_name)


def _unknown(taken: Signature, offered: tuple[str, ...]) -> list[str]:
    return [
        name
        for name, one in taken.parameters.items()
        if name not in offered and one.kind not in _VARIADIC and one.default is one.empty
    ]


def _arguments(taken: Signature, offered: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The names of the values to pass by position, and of those to pass as keywords."""
    positional = []
    for name, one in taken.parameters.items():
        if one.kind not in _POSITIONAL or name not in offered:
            break
        positional.append(name)
    kinds = [one.kind for one in taken.parameters.values()]
    if kinds[:1] == [Parameter.VAR_POSITIONAL] and offered == OFFERED:
        positional = [name for name in ("view", "legal") if name not in taken.parameters]
    takes_all = Parameter.VAR_KEYWORD in kinds and offered == OFFERED
    rest = [name for name in offered if name not in positional]
    unnamed = set(rest) - set(FOR_POLICIES) if takes_all else set()
    return positional, [name for name in rest if name in unnamed or name in taken.parameters]


def _signatures(function: Any) -> Iterator[Signature]:
    """The function's own, and then those of whatever its decorators wrap."""
    for _ in range(MOST_DECORATORS):
        with suppress(ValueError, TypeError):
            yield signature(function, follow_wrapped=False)
        if (function := _wrapped(function)) is None:
            return


def _wrapped(function: Any) -> Any:
    """Students often leave out `functools.wraps`, so this also looks at what a wrapper holds."""
    if ismethod(function):
        inner = _wrapped(function.__func__)
        return inner and MethodType(inner, function.__self__)
    if isinstance(function, type):
        return None
    if inner := getattr(function, "__wrapped__", None):
        return inner
    held = list(getattr(function, "__dict__", {}).values())
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # a cell may be empty
            held.append(cell.cell_contents)
    functions = [one for one in held if isfunction(one) and one is not function]
    return min(functions, key=lambda one: one.__name__ != "choose", default=None)
