"""A Python file as a bot: finds its `choose`, and answers the referee's messages with it."""

import builtins
import gc
import os
import random
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from inspect import getfile
from typing import Any

from wartable.engine.calling import AT_START, OFFERED, Call, Known, NotOffered

from .loading import BotFiles, is_from_input
from .seeding import Seeder

MOST_SHOWN = 200  # characters of a value that is no move


class NotText:
    """Stands for a value that `choose` returned. JSON would change it, as a tuple into a list."""

    def __init__(self, shown: str) -> None:
        self.shown = "".join(sign if sign.isprintable() else " " for sign in shown[:MOST_SHOWN])

    def __repr__(self) -> str:
        return self.shown


class PythonBot:
    """It answers every message. The `start` message has a `seed` for the bot's random numbers."""

    def __init__(self, files: BotFiles) -> None:
        self.files = files
        self.load_seconds = 0.0
        self._seeder = Seeder()
        # A bot shares these modules with this code and may change them, so they are restored.
        self._shared = [(vars(one), dict(vars(one))) for one in (builtins, random)]
        self._unused: dict[str, Any] | None = None  # globals that no game has touched
        self._known: dict[str, Any] = {}
        self._choose: Callable[[Known], object] = lambda _: None

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        self._known.update(message)
        if message["type"] == "move":
            action = self._choose(self._known)
            return {"action": action if isinstance(action, str | None) else NotText(repr(action))}
        if message["type"] == "hello":
            self._load_ahead()
            return {"protocol": 1}
        if message["type"] == "start":
            return self._begin(message)
        self._choose = lambda _: None
        return {"ended": True}

    def report(self, error: Exception) -> str:
        """Print the traceback, without Wartable's part of it, and say briefly what happened."""
        if isinstance(error, Unusable):
            return str(error)
        import traceback

        told = traceback.TracebackException.from_exception(error)
        here = os.path.dirname(__file__)
        ours = (here, os.path.dirname(here), os.path.dirname(getfile(Call)))
        told.stack[:] = [
            one
            for one in told.stack
            if os.path.dirname(one.filename) not in ours
            and not one.filename.startswith("<frozen importlib")
        ]
        text = "".join(told.format()).replace(os.path.join(self.files.folder, ""), "")
        print(text, end="", file=sys.stderr)
        places = [(one.filename, one.lineno) for one in told.stack]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [(file, line) for file, line in places if line and self.files.holds(file)]
        where = f" at line {own[-1][1]} of {os.path.basename(own[-1][0])}" if own else ""
        deed = "called input()" if is_from_input(error) else f"raised {type(error).__name__}"
        return f"{deed}{where}".encode("utf-8", "replace").decode()

    def _load_ahead(self) -> None:
        """Run the file to load its libraries. A game can reuse this run, unless it was random."""
        self._seeder.seed(0)
        began = time.perf_counter()
        self._unused = self.files.run()
        self.load_seconds = time.perf_counter() - began
        if self._seeder.was_used():
            self._unused = None
            self._forget()

    def _forget(self) -> None:
        self.files.forget()
        for names, pristine in self._shared:
            names.update(pristine)
            for added in names.keys() - pristine.keys():
                del names[added]
        gc.collect()  # or the tables of past games would count against its memory

    def _begin(self, start: dict[str, Any]) -> dict[str, bool]:
        """Answers whether the file had to be run again, and whether it takes observations."""
        names, self._unused = self._unused, None
        must_run = names is None
        if names is None:
            self._forget()
        self._seeder.seed(start["seed"])
        choose, call = find_choose(self.files.run() if names is None else names, start)
        self._choose = partial(call, choose)
        return {"loaded": must_run, "policy": call.is_policy}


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
