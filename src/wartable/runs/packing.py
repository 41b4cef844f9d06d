"""Sends the user's own code to other processes: functions, and games that are not installed."""

import copyreg
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, partial
from types import MemberDescriptorType, ModuleType
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from wartable.engine.errors import BadInput, printable, quoted
from wartable.engine.game import Game
from wartable.engine.game_file import GameFile, file_of
from wartable.engine.options import Options
from wartable.engine.registry import OWN, SENT, UnknownGame, find_game, is_installed

MOST_KEPT = 64  # games, and functions, that a worker keeps unpacked

_UNPACKED: dict[bytes, Game] = {}
_PACKED_HERE: WeakValueDictionary[bytes, Game] = WeakValueDictionary()


class Function:
    """It pickles even if it is a closure, a lambda or from a notebook's cell."""

    def __init__(self, name: str, function: Callable[..., Any] | None, packed: bytes = b"") -> None:
        self.name = name
        self._function = function
        self._received = packed
        self._key = os.urandom(8)  # so that a worker never reuses an earlier run's copy

    @property
    def call(self) -> Callable[..., Any]:
        """A worker unpacks it here, inside the job, so that a failure reaches the caller."""
        if self._function is None:
            self._function = _unpack(self.name, self._key, self._received)
        return self._function

    @cached_property
    def packed(self) -> bytes:
        if self._received:
            return self._received
        try:
            module = getattr(_without_partial(self.call), "__module__", "")
            return _pack(self.call, [module])
        except Exception as error:  # an object's own pickling can fail in any way
            raise BadInput(
                f"The function {quoted(self.name)} cannot be sent to workers: {error!r}. "
                "Leave out workers and cluster to run it here."
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.name, None, self.packed), {"_key": self._key}


def name_of(function: Callable[..., Any]) -> str:
    inner = _without_partial(function)
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _without_partial(function: Callable[..., Any]) -> Callable[..., Any]:
    return function if hasattr(function, "__name__") else getattr(function, "func", function)


@lru_cache(maxsize=MOST_KEPT)
def _unpack(name: str, key: bytes, packed: bytes) -> Callable[..., Any]:
    try:
        function: Callable[..., Any] = pickle.loads(packed)
    except (ImportError, AttributeError) as error:
        raise _cannot_load(f"function {quoted(name)}", error) from error
    return function


def _cannot_load(what: str, error: Exception) -> BadInput:
    return BadInput(
        f"A worker cannot load the {what}: {error}. Install what it uses on every worker."
    )


def _pack(value: object, modules: Iterable[str]) -> bytes:
    """A worker may not be able to import the caller's own files, so their code goes too."""
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as undo, suppress(Exception):
        for name in set(modules) - registered:
            if (module := sys.modules.get(name)) and _is_users_module(module):
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return _pickled(value)
    return _pickled(value)


def _is_users_module(module: ModuleType) -> bool:
    file, package = getattr(module, "__file__", None) or "", module.__name__.partition(".")[0]
    return "-packages" not in file and package not in ("wartable", *sys.stdlib_module_names)


def _pickled(value: object) -> bytes:
    import cloudpickle

    by_value = {"__main__", *cloudpickle.list_registry_pickle_by_value()}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        """cloudpickle cannot copy msgspec's classes, which a game's options are."""

        def reducer_override(self, one: Any) -> Any:
            if isinstance(one, Game) and (one is value or not is_installed(one)):
                return _new, (Game,), {field.name: vars(one)[field.name] for field in fields(one)}
            if isinstance(one, msgspec.Meta):
                return partial(msgspec.Meta, **dict(one.__rich_repr__())), ()
            is_struct = isinstance(one, type) and issubclass(one, msgspec.Struct)
            if is_struct and (one.__module__ in by_value or "<locals>" in one.__qualname__):
                return _struct_class, _struct_parts(one)
            reduced = super().reducer_override(one)
            if isinstance(one, type) and reduced is not NotImplemented and len(reduced) > 2:
                reduced[2][0].pop("__msgspec_cache__", None)  # as on an Enum of choices
            return reduced

    file = io.BytesIO()
    Pickler(file).dump(value)
    return file.getvalue()


def _new(kind: type) -> object:
    return object.__new__(kind)


def _struct_parts(kind: type[msgspec.Struct]) -> tuple[Any, ...]:
    members = {
        name: member
        for name, member in vars(kind).items()
        if not isinstance(member, MemberDescriptorType)
        and not name.startswith(("__struct", "__msgspec", "__annot", "__slots", "__match"))
    }
    own = msgspec.structs.fields(kind)
    declared = [(one.name, one.type, one.default, one.default_factory) for one in own]
    return kind.__name__, kind.__bases__, declared, members


def _struct_class(name: str, bases: Any, declared: list[Any], members: dict[str, Any]) -> type:
    made = [
        (field, kind, msgspec.field(default=default, default_factory=factory))  # type: ignore[call-overload]
        for field, kind, default, factory in declared
    ]
    return msgspec.defstruct(name, made, bases=bases, namespace=members, kw_only=True)


@dataclass(frozen=True)
class Parcel:
    """A game on its way. A fault shows only when it is opened, since a job may not need it."""

    name: str
    key: bytes
    contents: GameFile | bytes | BadInput

    @staticmethod
    def of(game: Game) -> "Parcel":
        key = os.urandom(8)
        _PACKED_HERE[key] = game
        # A package has other parts that its code does not name, so a worker must import it.
        modules = [] if game.package else [game.rules.__module__, game.options.__module__]
        try:
            return Parcel(game.name, key, file_of(game) or _pack(game, modules))
        except Exception as error:  # an object's own pickling can fail in any way
            cause = f"The game {quoted(game.name)} cannot be sent to workers: {error}."
            return Parcel(game.name, key, BadInput(f"{cause} Give workers=1 to play it here."))

    def open(self) -> Game:
        if game := _PACKED_HERE.get(self.key) or _UNPACKED.get(self.key):
            return game
        if isinstance(self.contents, BadInput):
            raise self.contents
        try:
            held = self.contents
            opened: Game = held.game() if isinstance(held, GameFile) else pickle.loads(held)
        except (BadInput, ImportError, AttributeError) as error:
            raise _cannot_load(f"game {quoted(self.name)}", error) from error
        if len(_UNPACKED) >= MOST_KEPT:
            _UNPACKED.clear()
        return _UNPACKED.setdefault(self.key, opened)


class Courier:
    """Wraps each job so that it takes the user's games along, and is unpickled inside the job.

    A failure then reaches the caller as an ordinary error, and does not end the worker.
    """

    @cached_property
    def _parcels(self) -> list[Parcel]:
        return [Parcel.of(game) for game in OWN.values()]

    def wrap(self, job: Callable[..., object], *arguments: object) -> tuple[Any, ...]:
        file = io.BytesIO()
        _JobPickler(file).dump(partial(job, *arguments))
        return _run, pickle.dumps(self._parcels), file.getvalue()


class _JobPickler(pickle.Pickler):
    """Names each game, and each of its options, by the game's name."""

    def reducer_override(self, one: Any) -> Any:
        for name, game in OWN.items() if isinstance(one, Game | Options) else ():
            if one is game:
                return find_game, (name,)
            if type(one) is game.options is not Options:
                return _options, (name, msgspec.json.encode(one))
        return NotImplemented


def _options(name: str, data: bytes) -> Options:
    return msgspec.json.decode(data, type=find_game(name).options)


def _run(parcels: bytes, job: bytes) -> Any:
    before = SENT.set({parcel.name: parcel.open for parcel in pickle.loads(parcels)})
    try:
        try:
            call = pickle.loads(job)
        except ImportError as error:
            raise _missing(f"It lacks the module {quoted(error.name)}.") from None
        return call()
    except UnknownGame as error:
        raise _missing(printable(str(error))) from None
    finally:
        SENT.reset(before)


def _missing(cause: str) -> BadInput:
    return BadInput(
        f"A worker does not have this game. {cause} Install the game's package on every worker."
    )


def _stored_installed(name: str, version: int) -> Game:
    """Stored pickles name this function."""
    return find_game(name).at_version(version)


def _reduce(game: Game) -> tuple[Any, ...]:
    if is_installed(game):
        return _stored_installed, (game.name, game.rules_version)
    return Parcel.open, (Parcel.of(game),)


copyreg.pickle(Game, _reduce)
