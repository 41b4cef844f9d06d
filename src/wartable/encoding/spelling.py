# mypyc: compile
"""Spells out a view as a fixed count of numbers, or says why that cannot be done."""

from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import shake_128
from typing import Any, Final, final

from wartable.encoding.buffer import LARGEST, LARGEST_BYTE, ObservationBuffer
from wartable.engine.contract import Rules, View
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput, DeadEnd, quoted
from wartable.engine.view_parts import is_board, is_cards

NONE: Final = -1
PADDING: Final = -2
WORD_CODES: Final = range(-LARGEST_BYTE - 1, PADDING)  # for a word that is longer than its place
# The most random play that is spent to see how long the words get.
TRIAL_GAMES: Final = 20
TRIAL_MOVES: Final = 600

# Compiled, the type `float` would refuse a whole number.
Number = Any
Leaf = Any  # a number, a word or None


@final
class Spelling:
    """None is -1, and a word is its characters' codes, padded to the longest seen in its place.

    The numbers start after a flag for each seat. With `holds_floats`, each cell of a wide buffer
    gets the bits of a float32, so that a fraction needs no unit. A game with a Board, a Deck or a
    Sealed gives `cards`. Its boards are then left out, and its piles are counted.
    """

    def __init__(
        self, rules: Rules, holds_floats: bool = False, cards: list[str] | None = None
    ) -> None:
        self._start, self._holds_floats = rules.seats, holds_floats
        self._has_pieces = cards is not None
        self._cards = {card: number for number, card in enumerate(cards or [])}
        # A name takes one number, as None does, so a choice may be hidden and then shown.
        names = {card: len(rules.actions) + number for card, number in self._cards.items()}
        self._names = names | rules.numbers if self._has_pieces else {}
        self._long_words: dict[tuple[str, int, tuple[int, ...]], str] = {}
        self._widths = _kept_widths(rules, holds_floats)
        if not self._widths:
            self._widths.update(self._find_widths(rules))
        self.lengths = {name: sum(widths) for name, widths in self._widths.items()}

    def write(self, view: View, buffer: ObservationBuffer) -> list[View]:
        """Returns the boards that were left out."""
        boards = [view] if self._has_pieces and is_board(view) else []
        leaves, at = self._leaves(view, boards), self._start
        for name in self.lengths:
            if name not in leaves:
                raise BadInput(f"Some views have no {name}. Give every view the same keys.")
            for cell in self._cells(name, self._numbers(name, leaves[name]), buffer.is_narrow):
                buffer.put(at, cell)
                at += 1
        return boards

    def _leaves(self, view: View, boards: list[View]) -> dict[str, list[Leaf]]:
        leaves: dict[str, list[Leaf]] = {}
        for name, value in view.items():
            leaves[name] = []
            self._collect(value, leaves[name], boards)
        return leaves

    def _collect(self, value: Any, leaves: list[Leaf], boards: list[View]) -> None:
        if value is None or isinstance(value, (int, float)):
            leaves.append(value)
        elif isinstance(value, str):
            leaves.append(self._names.get(value, value))
        elif isinstance(value, list):
            for entry in value:
                self._collect(entry, leaves, boards)
        elif not isinstance(value, Mapping):
            leaves.append(None)
        elif self._has_pieces and is_board(value):
            boards.append(value)
        elif self._cards and is_cards(value):
            leaves.extend(self._counted(value["cards"]))
        else:
            self._collect(list(value.values()), leaves, boards)

    def _counted(self, cards: list[str | None]) -> list[int]:
        """How many of each card are seen, the place of each from 1, and how many are hidden."""
        counts, places = [0] * len(self._cards), [0] * len(self._cards)
        for place, card in enumerate(cards, start=1):
            if card is None:
                continue
            if card not in self._cards:
                raise BadInput(f"The view shows {quoted(card)}, which no deck held at the start.")
            counts[self._cards[card]] += 1
            places[self._cards[card]] = place
        return [*counts, *places, cards.count(None)]

    def _find_widths(self, rules: Rules) -> dict[str, list[int]]:
        """Each leaf's room, by key. A key whose numbers always come to one count is not padded."""
        first = self._leaves(rules.start(Seed(0, 0)).view(0), [])
        usual = {name: list(map(_width, found)) for name, found in first.items()}
        widest = {name: usual[name] for name in first if any(map(_may_be_word, first[name]))}
        uneven = set()
        for view in _random_views(rules) if widest else ():
            for name, leaves in self._leaves(view, []).items():
                if name in widest and len(leaves) == len(widest[name]):
                    widths = list(map(_width, leaves))
                    widest[name] = list(map(max, widths, widest[name]))
                    if sum(widths) != sum(usual[name]):
                        uneven.add(name)
        return usual | {name: widest[name] for name in uneven}

    def _numbers(self, name: str, leaves: list[Leaf]) -> list[Number]:
        numbers, widths = _codes(leaves), self._widths[name]
        if len(numbers) == self.lengths[name]:
            return numbers
        if len(leaves) != len(widths):
            raise _changes_size(name)
        numbers = []
        for place, (leaf, width) in enumerate(zip(leaves, widths, strict=True)):
            codes = _codes([leaf])
            if len(codes) > width:
                codes = self._shortened(name, place, str(leaf), width)
            numbers += codes + [PADDING] * (width - len(codes))
        return numbers

    def _shortened(self, name: str, place: int, word: str, width: int) -> list[Number]:
        """Codes from a hash, so that a rare word has the same ones in every process."""
        digest = shake_128(word.encode(errors="surrogatepass")).digest(width)
        codes = tuple(WORD_CODES[byte % len(WORD_CODES)] for byte in digest)
        if not width or self._long_words.setdefault((name, place, codes), word) != word:
            raise _changes_size(name)
        return list(codes)

    def _cells(self, name: str, numbers: list[Number], is_narrow: bool) -> Any:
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


def _changes_size(name: str) -> BadInput:
    return BadInput(f"The view's {name} changes size. Pad it, or give the game an encoding.")


def _may_be_word(leaf: Leaf) -> bool:
    return leaf is None or isinstance(leaf, str)


def _width(leaf: Leaf) -> int:
    return len(leaf) if isinstance(leaf, str) else 1


def _codes(leaves: list[Leaf]) -> list[Number]:
    codes: list[Number] = []
    for leaf in leaves:
        if isinstance(leaf, str):
            codes.extend(map(ord, leaf))
        else:
            codes.append(NONE if leaf is None else leaf)
    return codes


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
