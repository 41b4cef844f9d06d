"""The values that a search may give each option, and how large a change each one is."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor
from statistics import fmean
from typing import Any

from wartable.config.options import read_change
from wartable.engine.errors import BadInput, quoted
from wartable.engine.options import Options, plain
from wartable.runs.variants import RANGE, Axis, as_number, is_not_an_option, label_of

MOST_OPTIONS = 8
MOST_STEPS = 1_000  # in a range that is given without its step
ANY_CHANGE = 0.05  # added for each option that changes, so that fewer changes win a near tie

Point = tuple[int, ...]  # for each option, the index of its value


@dataclass(frozen=True)
class Dimension:
    key: str
    given: Any  # under the rules that the search starts from
    values: Sequence[Any]
    changes: Sequence[float]  # for each value: its distance from `given`, as a share of the range
    is_ordered: bool

    @property
    def start(self) -> int:
        """The value nearest to the given one."""
        return self.changes.index(min(self.changes))


def dimensions(options: Options, axes: Sequence[Axis]) -> list[Dimension]:
    if not 1 <= len({axis.key for axis in axes}) == len(axes) <= MOST_OPTIONS:
        raise BadInput(f"A search varies 1 to {MOST_OPTIONS} different options.")
    if special := [axis.key for axis in axes if is_not_an_option(axis.key)]:
        raise BadInput(
            f"A search varies options, and {quoted(special[0])} is not one. Try a sweep."
        )
    return [_dimension(options, axis) for axis in axes]


def _dimension(options: Options, axis: Axis) -> Dimension:
    before = plain(options)

    def read(value: object) -> Any:
        """Converts to the option's type. Only the search checks it against the other options."""
        return _entry(before | read_change(type(options), before, axis.key, value), axis.key)

    given = _entry(before, axis.key)
    if (found := RANGE.fullmatch(axis.typed)) and not found[3]:
        is_whole = not any(isinstance(read(end), float) for end in (found[1], found[2]))
        listed: Sequence[object] = _stepped(Decimal(found[1]), Decimal(found[2]), is_whole)
    else:
        listed = [axis.value(label) for label in axis.values]
    values = list(map(read, listed))
    if len(values) < 2:
        raise BadInput(f"Give {quoted(axis.key)} two values or more, or a range that rises.")
    are_numbers = all(as_number(label_of(value)) is not None for value in listed)
    if not are_numbers or (here := _size(given)) is None:
        changes = [(1 + ANY_CHANGE) * (value != given) for value in values]
        return Dimension(axis.key, given, values, changes, is_ordered=False)
    sizes = [_size(value) or 0 for value in values]
    if given not in values and min(sizes) <= here <= max(sizes):
        values, sizes = [given, *values], [here, *sizes]
    ordered = sorted(zip(sizes, values, strict=True), key=lambda both: both[0])
    span = max(sizes) - min(sizes) or 1
    changes = [abs(size - here) / span + ANY_CHANGE * (value != given) for size, value in ordered]
    return Dimension(axis.key, given, [value for _, value in ordered], changes, is_ordered=True)


def _stepped(least: Decimal, most: Decimal, is_whole: bool) -> list[str]:
    """The ends, and round numbers between them."""
    if most <= least:
        return []
    step = Decimal(10) ** ceil(((most - least) / MOST_STEPS).log10())
    step = max(step, Decimal(1)) if is_whole else step
    between = [step * n for n in range(floor(least / step) + 1, ceil(most / step))]
    return [f"{value:f}" for value in (least, *between, most)]


def _entry(data: Any, key: str) -> Any:
    """The value at a dotted key, or None if there is none yet."""
    for part in key.split("."):
        if isinstance(data, list):
            named = {one.get("name"): one for one in data if isinstance(one, dict)}
            data = named | {str(index): one for index, one in enumerate(data)}
        if not isinstance(data, dict):
            return None
        alike = {_spelling(name): value for name, value in data.items()}
        data = data.get(part, alike.get(_spelling(part)))
    return data


def _spelling(name: object) -> str:
    return str(name).strip().lower().replace("-", "_")


def _size(value: Any) -> float | None:
    """The number itself, or the mean of a list of numbers, such as one for each seat."""
    entries = value if isinstance(value, list) else [value]
    is_numeric = entries and all(type(one) in (int, float) for one in entries)
    return fmean(entries) if is_numeric else None
