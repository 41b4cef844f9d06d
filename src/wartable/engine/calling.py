"""Works out which values a bot's function takes, and calls it with them.

It imports only the standard library, since each Python bot's process loads it too.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from inspect import CO_VARARGS, Parameter, Signature, isfunction, ismethod, signature
from types import MethodType
from typing import Any

AT_START = ("seat", "seats", "game", "options")
FOR_POLICIES = ("observation", "actions")  # sent only to a function that names one of them
OFFERED = ("view", "legal", "events", *AT_START, *FOR_POLICIES)
MOST_DECORATORS = 10

Known = Mapping[str, Any]

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class NotOffered(Exception):
    """The function needs a value that it cannot be given. The message is the value's name."""


class Call:
    """The values that one function takes. Making it is slow, and calling it is quick."""

    def __init__(self, function: Any, offered: tuple[str, ...]) -> None:
        self._positional, self._by_name = _taken(function, offered)
        self.names = self._positional + self._by_name
        self.is_policy = any(name in FOR_POLICIES for name in self.names)

    def __call__(self, function: Any, known: Known) -> Any:
        by_name = {name: known[name] for name in self._by_name} if self._by_name else {}
        return function(*map(known.__getitem__, self._positional), **by_name)


def _taken(function: Any, offered: tuple[str, ...]) -> tuple[list[str], list[str]]:
    signatures = list(_signatures(function))
    usable = [one for one in signatures if not _unknown(one, offered)]
    exact = [one for one in usable if not any(p.kind in _VARIADIC for p in one.parameters.values())]
    odd = [name for one in signatures for name in _unknown(one, offered)]
    if odd and not exact and (not usable or len(signatures) > 1):
        raise NotOffered(odd[0])
    if not usable:
        return [], []
    positional, by_name = _arguments(exact[0] if exact else usable[-1], offered)
    try:
        signatures[0].bind(*positional, **dict.fromkeys(by_name))
    except TypeError:  # a decorator that passes on only keywords
        positional, by_name = [], positional + by_name
    return positional, by_name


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
    if kinds[:1] == [Parameter.VAR_POSITIONAL] and "legal" in offered:
        positional = [name for name in ("view", "legal") if name not in taken.parameters]
    takes_all = Parameter.VAR_KEYWORD in kinds and "legal" in offered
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


def _may_be_wrapper(function: Any) -> bool:
    code = function.__code__
    if code.co_flags & CO_VARARGS:
        return True
    return not code.co_argcount and function.__name__ not in ("choose", "<lambda>")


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
    if isfunction(function) and not _may_be_wrapper(function):  # so these are its helpers
        functions = [one for one in functions if one.__name__ == "choose"]
    return min(functions, key=lambda one: one.__name__ != "choose", default=None)
