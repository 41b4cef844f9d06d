"""Wraps a user's function, a player or a metric, so that it can be sent to workers."""

import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

from wartable.engine.errors import BadInput, quoted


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
        return self._received or _pack(self.name, self.call)

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.name, None, self.packed), {"_key": self._key}


def name_of(function: Callable[..., Any]) -> str:
    inner = _without_partial(function)
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _without_partial(function: Callable[..., Any]) -> Callable[..., Any]:
    return function if hasattr(function, "__name__") else getattr(function, "func", function)


def _pack(name: str, function: Callable[..., Any]) -> bytes:
    import cloudpickle

    # A worker may not be able to import the caller's own file, so send its code too.
    module = sys.modules.get(getattr(_without_partial(function), "__module__", ""))
    if (
        module
        and _is_users_module(module)
        and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
    ):
        cloudpickle.register_pickle_by_value(module)
        try:
            with suppress(Exception):
                return bytes(cloudpickle.dumps(function))
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:  # an object's own pickling can fail in any way
        raise BadInput(
            f"The function {quoted(name)} cannot be sent to workers: {error}. "
            "Leave out workers and cluster to run it here."
        ) from error


def _is_users_module(module: ModuleType) -> bool:
    file, package = getattr(module, "__file__", None) or "", module.__name__.partition(".")[0]
    return "-packages" not in file and package not in ("wartable", *sys.stdlib_module_names)


@lru_cache(maxsize=64)
def _unpack(name: str, key: bytes, packed: bytes) -> Callable[..., Any]:
    import cloudpickle

    try:
        function: Callable[..., Any] = cloudpickle.loads(packed)
    except (ImportError, AttributeError) as error:
        raise BadInput(
            f"A worker cannot load the function {quoted(name)}: {error}. "
            "Install what it uses on every worker."
        ) from error
    return function


@contextmanager
def seeded_generators(seed: int) -> Iterator[None]:
    """Seeds `random` and NumPy's global generator, and then puts the caller's states back."""
    import numpy as np

    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
