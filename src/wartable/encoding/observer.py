"""Turns what an encoding writes into the NumPy arrays that an agent is given."""

from collections.abc import Callable
from functools import lru_cache
from math import gcd
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wartable.encoding.base import Encoding, Part
from wartable.encoding.buffer import LARGEST_BYTE, ObservationBuffer
from wartable.encoding.generic import GenericEncoding
from wartable.engine.contract import Rules, State
from wartable.engine.errors import BadInput, quoted
from wartable.engine.game import Game

Number = TypeVar("Number", bound=np.generic)
Array = NDArray[Any]
Observation = Any  # an array, or with planes a dict of two

ROWS_SCALED_TOGETHER = 32  # NumPy pays for each row that it scales


class Observer:
    """A game's observations in one form: flat or as planes, and float32 or int8."""

    def __init__(self, game: Game, rules: Rules, planes: bool, dtype: DTypeLike) -> None:
        module = game.part("encoding")
        self.encoding: Encoding = module.ENCODING(rules) if module else GenericEncoding(rules)
        self.dtype = _checked_dtype(dtype)
        self.is_narrow = self.dtype == "int8"
        if planes not in (True, False):
            raise BadInput(f"planes is True or False, not {quoted(planes)}.")
        if planes and self.encoding.planes is None:
            raise BadInput(f"{game.title} has no grid to give as planes.")
        self._planes = self.encoding.planes if planes else None
        self._floats = self.encoding.floats
        self._scale = self._by_number(lambda part: 1 / part.unit)
        self._scales = np.tile(self._scale, ROWS_SCALED_TOGETHER)

    def bounds(self) -> tuple[Observation, Observation]:
        """The least and the greatest value of each number."""
        least, most = self._by_number(lambda p: p.least), self._by_number(lambda p: p.most)
        if not self.is_narrow:
            return self._shaped(least * self._scale), self._shaped(most * self._scale)
        steps = self._by_number(lambda part: 1 << part.shift)
        ends = np.clip([least // steps, most // steps], -LARGEST_BYTE - 1, LARGEST_BYTE)
        return self._shaped(ends[0].astype(np.int8)), self._shaped(ends[1].astype(np.int8))

    def scale(self) -> Observation:
        """What to multiply an observation by, to bring it near to the float32 one."""
        return self._shaped(
            self._by_number(lambda part: (1 << part.shift) / part.unit if self.is_narrow else 1)
        )

    def observe(self, state: State, seat: int) -> Observation:
        buffer = self.encoding.observed(state, seat, self.is_narrow)
        if self.is_narrow:
            return self._shaped(to_array(buffer.narrow_cells, np.int8))
        flat = np.array(buffer.cells, np.float32)
        if (floats := self._floats).stop:
            flat[floats] = as_array(buffer.cells, np.float32)[floats]
        return self._shaped(flat * self._scale)

    def observe_rows(
        self, numbers: Array, rows: Array | None = None, out: Observation = None
    ) -> Observation:
        """The observations for these rows of `numbers_in(buffer)`, in `out` or in new arrays."""
        if self._planes is None:
            return self._flat(numbers, rows, out)
        parts = self._shaped(self._flat(numbers, rows, None))
        if out is None:
            return parts
        for name, part in parts.items():
            np.copyto(out[name], part)
        return out

    def _flat(self, numbers: Array, rows: Array | None, out: Array | None) -> Array:
        if rows is not None and self.is_narrow:
            return numbers.take(rows, axis=0, out=out, mode="clip")  # other modes copy twice
        if rows is not None:
            numbers = numbers[rows]
        flat = np.empty(numbers.shape, self.dtype) if out is None else out
        np.copyto(flat, numbers, casting="unsafe")
        if not self.is_narrow:
            if (floats := self._floats).stop:
                flat[:, floats] = numbers.view(np.float32)[:, floats]
            width = len(self._scale) * gcd(len(flat), ROWS_SCALED_TOGETHER)
            joined = flat.reshape(-1, width)
            joined *= self._scales[:width]
        return flat

    def _shaped(self, flat: Array) -> Observation:
        if (planes := self._planes) is None:
            return flat
        grids, outer = flat[..., planes.start : planes.end], flat.shape[:-1]
        if planes.is_by_cell:
            grids = grids.reshape(*outer, planes.rows, planes.columns, planes.count)
            grids = np.moveaxis(grids, -1, -3)
        else:
            grids = grids.reshape(*outer, planes.count, planes.rows, planes.columns)
        rest = np.concatenate([flat[..., : planes.start], flat[..., planes.end :]], axis=-1)
        return {"planes": np.ascontiguousarray(grids), "vector": rest}

    def _by_number(self, value: Callable[[Part], float]) -> NDArray[np.float32]:
        parts = self.encoding.parts
        values = np.repeat([value(part) for part in parts], [part.length for part in parts])
        return values.astype(np.float32)


observer_for = lru_cache(maxsize=16)(Observer)


def as_array(packed: Any, kind: type[Number]) -> NDArray[Number]:
    """A read-only array over a `vec`'s own memory."""
    return np.frombuffer(packed, kind)


def to_array(packed: Any, kind: type[Number]) -> NDArray[Number]:
    """A writable copy of a `vec`, in half the time that `np.array` takes."""
    return np.frombuffer(bytearray(packed), kind)


def numbers_in(buffer: ObservationBuffer) -> Array:
    """A read-only table over the buffer's own memory."""
    if buffer.is_narrow:
        return as_array(buffer.narrow_cells, np.int8).reshape(-1, buffer.size)
    return as_array(buffer.cells, np.int32).reshape(-1, buffer.size)


def masks_in(buffer: ObservationBuffer) -> NDArray[np.int8]:
    """As `numbers_in`, for the masks."""
    return as_array(buffer.masks, np.int8).reshape(-1, buffer.action_count)


def _checked_dtype(dtype: DTypeLike) -> str:
    try:
        name = np.dtype(dtype).name
    except (TypeError, ValueError):
        name = ""
    if name not in ("float32", "int8"):
        raise BadInput(f"dtype is float32 or int8, not {quoted(dtype)}.")
    return name
