"""Spells out a view as a fixed count of numbers, or says why that cannot be done."""

from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import shake_128
from itertools import chain
from typing import Any

from wartable.encoding.buffer import LARGEST, LARGEST_BYTE, ObservationBuffer
from wartable.engine.contract import Rules, View
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput, DeadEnd, quoted

NONE, PADDING = -1, -2
WORD_CODES = range(-LARGEST_BYTE - 1, PADDING)  # for a word that is longer than its place
# The most random play that is spent to see how long the words get.
TRIAL_GAMES, TRIAL_MOVES = 20, 600

Leaf = str | float | None


def leaves_of(value: Any) -> list[Leaf]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list):
        return [leaf for entry in value for leaf in leaves_of(entry)]
    return [value if isinstance(value, str | int | float) else None]


class Spelling:
    """None is -1, and a word is its characters' codes, padded to the longest seen in its place.

    With `holds_floats`, each cell of a wide buffer gets the bits of a float32, so that a
    fraction needs no unit. The numbers start at `start`.
    """

    def __init__(
        self,
        rules: Rules,
        start: int,
        leaves: Callable[[Any], list[Leaf]] = leaves_of,
        holds_floats: bool = False,
    ) -> None:
        self._start, self._leaves, self._holds_floats = start, leaves, holds_floats
        self._long_words: dict[tuple[str, int, tuple[int, ...]], str] = {}
        self._widths = _kept_widths(rules, holds_floats)
        if not self._widths:
            self._widths.update(_widths(rules, leaves))
        self.lengths = {name: sum(widths) for name, widths in self._widths.items()}

    def write(self, view: View, buffer: ObservationBuffer) -> None:
        at = self._start
        for name in self.lengths:
            if name not in view:
                raise BadInput(f"Some views have no {name}. Give every view the same keys.")
            for cell in self._cells(name, self._numbers(name, view[name]), buffer.is_narrow):
                buffer.put(at, cell)
                at += 1

    def _numbers(self, name: str, value: object) -> list[float]:
        leaves, widths = self._leaves(value), self._widths[name]
        numbers = list(chain.from_iterable(map(_codes, leaves)))
        if len(numbers) == self.lengths[name]:
            return numbers
        if len(leaves) != len(widths):
            raise _changes_size(name)
        numbers = []
        for place, (leaf, width) in enumerate(zip(leaves, widths, strict=True)):
            codes = _codes(leaf)
            if len(codes) > width:
                codes = self._shortened(name, place, str(leaf), width)
            numbers += codes + [PADDING] * (width - len(codes))
        return numbers

    def _shortened(self, name: str, place: int, word: str, width: int) -> list[float]:
        """Codes from a hash, so that a rare word has the same ones in every process."""
        digest = shake_128(word.encode(errors="surrogatepass")).digest(width)
        codes = tuple(WORD_CODES[byte % len(WORD_CODES)] for byte in digest)
        if not width or self._long_words.setdefault((name, place, codes), word) != word:
            raise _changes_size(name)
        return list(codes)

    def _cells(self, name: str, numbers: list[float], is_narrow: bool) -> Any:
        if self._holds_floats and not is_narrow:
            if numbers and not -LARGEST <= min(numbers) <= max(numbers) <= LARGEST:
                numbers = [max(-LARGEST - 1, min(number, LARGEST)) for number in numbers]
            return memoryview(array("f", numbers)).cast("B").cast("i")
        for number in numbers:
            if is_narrow and number not in range(-LARGEST_BYTE - 1, LARGEST_BYTE + 1):
                raise BadInput(
                    f"The view's {name} needs the number {quoted(number)}, and int8 holds only "
                    "whole numbers from -128 to 127. Use float32."
                )
            if number % 1:
                raise BadInput(f"The view's {name} is a fraction, so the encoding must write it.")
        return map(int, numbers)


@lru_cache(maxsize=16)
def _kept_widths(rules: Rules, holds_floats: bool) -> dict[str, list[int]]:
    """Filled once for all the environments of a game, since finding them takes random play."""
    return {}


def _widths(rules: Rules, leaves: Callable[[Any], list[Leaf]]) -> dict[str, list[int]]:
    """Each leaf's room, by key. A key whose numbers always come to one count needs no padding."""
    first = {name: leaves(value) for name, value in rules.start(Seed(0, 0)).view(0).items()}
    usual = {name: list(map(_width, found)) for name, found in first.items()}
    widest = {name: usual[name] for name in first if any(map(_may_be_word, first[name]))}
    uneven = set()
    for view in _random_views(rules) if widest else ():
        for name in view.keys() & widest.keys():
            widths = list(map(_width, leaves(view[name])))
            if len(widths) == len(widest[name]):
                widest[name] = list(map(max, widths, widest[name]))
                if sum(widths) != sum(usual[name]):
                    uneven.add(name)
    return usual | {name: widest[name] for name in uneven}


def _changes_size(name: str) -> BadInput:
    return BadInput(f"The view's {name} changes size. Pad it, or give the game an encoding.")


def _may_be_word(leaf: Leaf) -> bool:
    return leaf is None or isinstance(leaf, str)


def _width(leaf: Leaf) -> int:
    return len(leaf) if isinstance(leaf, str) else 1


def _codes(leaf: Leaf) -> list[float]:
    if isinstance(leaf, str):
        return list(map(ord, leaf))
    return [NONE if leaf is None else leaf]


def _random_views(rules: Rules) -> Iterator[View]:
    moves = 0
    for seed in map(Seed.of, range(TRIAL_GAMES)):
        state, dice = rules.start(seed), seed.dice(BOTS, 0)
        with suppress(DeadEnd):
            while moves < TRIAL_MOVES:
                yield from map(state.view, range(rules.seats))
                if state.over:
                    break
                state.apply(state.random_action(dice))
                moves += 1
