"""The search: Optuna explores with few games, and the best finds are then tuned with many.

Every measurement uses the same seeds, so that luck matters less when two are compared.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor, inf
from statistics import fmean
from typing import Any

from wartable.config.options import read_change
from wartable.engine.errors import BadInput, quoted
from wartable.engine.options import Options, plain
from wartable.lab.fairness import Target
from wartable.runs.intervals import Interval
from wartable.runs.variants import RANGE, Axis, as_number, is_not_an_option, label_of

MOST_OPTIONS = 8
MOST_STEPS = 1_000  # in a range that is given without its step
ANY_CHANGE = 0.05  # added for each option that changes, so that fewer changes win a near tie
Point = tuple[int, ...]  # for each option, the index of its value
TRIALS_AT_LEAST, TRIALS_FOR_EACH = 10, 20  # for each option
ROUGH_SHARE = 10  # a rough measurement has a tenth of the games
FINALISTS = 5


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


@dataclass(frozen=True)
class Measurement:
    value: float
    interval: Interval
    games: int
    capped: int
    forfeits: int
    least_fair_seat: int | None = None  # where every seat is judged

    @property
    def margin(self) -> float:
        return (self.interval[1] - self.interval[0]) / 2


class Search:
    """`measure` gives None for a point whose options clash, or where nothing can be measured."""

    def __init__(
        self,
        space: Sequence[Dimension],
        target: Target,
        measure: Callable[[Point, int], Measurement | None],
        games: int,
    ) -> None:
        self.space = space
        self.target = target
        self._measure = measure
        self._games = games
        self._few = max(games // ROUGH_SHARE, min(games, 50))
        self._measurements: dict[tuple[Point, int], Measurement | None] = {}
        self._start = tuple(one.start for one in space)

    def best(self, seed: int) -> Point | None:
        """The least change that meets the target, or else the nearest miss."""
        if not self.change(self._start) and self._is_met(self._start):
            return self._start
        self._explore(seed)
        self._simplify()
        tuned = []
        for point in sorted(self.tried(), key=self._rank)[:FINALISTS]:
            tuned.append(self._tuned(point))
            if self._is_met(tuned[-1]):
                return tuned[-1]
        nearest = min(tuned, key=self._rank_closely, default=None)
        return nearest if nearest is not None and self._read(nearest, self._games) else None

    def tried(self) -> dict[Point, Measurement]:
        """Each point, with its largest measurement."""
        ordered = sorted(self._measurements.items(), key=lambda item: item[0][1])
        return {point: measured for (point, _), measured in ordered if measured}

    def change(self, point: Point) -> float:
        return sum(one.changes[index] for one, index in zip(self.space, point, strict=True))

    def _explore(self, seed: int) -> None:
        with warnings.catch_warnings():  # about a progress bar that is not used here
            warnings.filterwarnings("ignore", "IProgress not found")
            import optuna

        def loss(trial: optuna.Trial) -> float:
            point = tuple(
                trial.suggest_int(one.key, 0, len(one.values) - 1)
                if one.is_ordered
                else trial.suggest_categorical(one.key, list(range(len(one.values))))
                for one in self.space
            )
            measured = self._read(point, self._few)
            if measured is None:
                return inf
            near_enough = self.target.tolerance + measured.margin or 1
            return abs(measured.value - self.target.value) / near_enough + self.change(point)

        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
            study.enqueue_trial({one.key: one.start for one in self.space})
            study.optimize(loss, TRIALS_AT_LEAST + TRIALS_FOR_EACH * len(self.space))
        finally:
            optuna.logging.set_verbosity(verbosity)

    def _simplify(self) -> None:
        """Try each option alone. Then undo each change of the best find, and move another."""
        options = range(len(self.space))
        for option in options:
            self._along(self._start, option, self._few)
        for undone in options:
            best = min(self.tried(), key=self._rank, default=self._start)
            if best[undone] != self._start[undone]:
                without = _with(best, undone, self._start[undone])
                for option in options:
                    if option != undone:
                        self._along(without, option, self._few)

    def _tuned(self, point: Point) -> Point:
        """Moves the changed option that has the finest steps, until the target is hit."""
        changed = [
            n for n, one in enumerate(self.space) if one.is_ordered and one.changes[point[n]]
        ]
        finest = max(changed, key=lambda n: len(self.space[n].values), default=None)
        return point if finest is None else self._along(point, finest, self._games)

    def _along(self, point: Point, option: int, games: int) -> Point:
        """The point nearest to the target that is found by moving one option."""
        count = len(self.space[option].values)
        if self.space[option].is_ordered:
            found = [
                one for end in (0, count - 1) for one in self._towards(point, option, end, games)
            ]
        else:
            found = [_with(point, option, index) for index in range(count)]
        return min([point, *found], key=lambda one: abs(self._miss(one, games)))

    def _towards(self, point: Point, option: int, end: int, games: int) -> Iterator[Point]:
        """If the target lies between a point and one end, close in by interpolating and halving."""
        near, near_miss = point[option], self._miss(point, games)
        far, far_miss = end, self._miss(_with(point, option, end), self._few)
        halves = False
        while abs(far - near) > 1 and -inf < near_miss * far_miss < 0:
            share = 0.5 if halves else near_miss / (near_miss - far_miss)
            index = round(near + (far - near) * share)
            index = min(max(index, min(near, far) + 1), max(near, far) - 1)
            measured = self._read(middle := _with(point, option, index), games)
            if measured is None:
                return
            yield middle
            miss = measured.value - self.target.value
            if abs(miss) <= measured.margin / 4:  # more steps would only follow the luck
                return
            was_slow = abs(miss) > min(abs(near_miss), abs(far_miss)) / 2
            halves = was_slow and not halves
            if (miss < 0) == (near_miss < 0):
                near, near_miss = index, miss
            else:
                far, far_miss = index, miss
        if abs(far - near) == 1:
            yield _with(point, option, far)

    def _rank(self, point: Point) -> tuple[bool, float, float]:
        """Points that may be on target come first, the smallest change leading."""
        miss, measured = abs(self._miss(point, self._few)), self._read(point, self._few)
        is_far = measured is None or miss > max(self.target.tolerance, measured.margin)
        return is_far, miss if is_far else 0, self.change(point)

    def _rank_closely(self, point: Point) -> tuple[float, float]:
        return abs(self._miss(point, self._games)), self.change(point)

    def _is_met(self, point: Point) -> bool:
        """If the interval is too wide to fit, an estimate within half the tolerance is enough."""
        measured, tolerance = self._read(point, self._games), self.target.tolerance
        if measured is None:
            return False
        room = max(tolerance - measured.margin, tolerance / 2)
        return abs(measured.value - self.target.value) <= room

    def _miss(self, point: Point, games: int) -> float:
        measured = self._read(point, games)
        return measured.value - self.target.value if measured else inf

    def _read(self, point: Point, games: int) -> Measurement | None:
        if (point, games) not in self._measurements:
            self._measurements[point, games] = self._measure(point, games)
        return self._measurements[point, games]


def _with(point: Point, option: int, index: int) -> Point:
    return (*point[:option], index, *point[option + 1 :])
