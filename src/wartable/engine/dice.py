# mypyc: compile
"""The one source of chance.

The generator is Blackman and Vigna's xoshiro128**. Every value stays within 32 bits and every
product within 63, so compiled integers and Python's own give the same rolls.

A draw with arguments out of range raises ValueError. The `_unchecked` draws give a wrong number
instead. They are for hot loops whose arguments are known to be in range.
"""

from collections.abc import Sequence
from typing import Final, NoReturn, TypeVar, final

from mypy_extensions import i64, mypyc_attr, u32, u64

T = TypeVar("T")

LANE: Final = 0xFFFFFFFF
CERTAIN: Final = 1 << 32
MAX_OUTCOMES: Final = 1 << 31  # of one draw
MAX_SEED: Final = (1 << 64) - 1

# Streams. Drawing from one never affects another.
SET_UP: Final = 0  # numbered by seat
PLAY: Final = 1  # numbered by reroll
GAMES: Final = 2  # numbered by game, in a simulation
BOTS: Final = 3  # plus the seat; numbered by step, in a match
PRACTICE: Final = 100  # numbered by try


def odds(chance: float) -> i64:
    """A chance from 0 to 1, in the whole-number form that `Dice.happens` takes."""
    if not 0 <= chance <= 1:
        _refuse("odds", "a chance from 0 to 1", chance)
    return int(chance * CERTAIN + 0.5)


def _refuse(function: str, needs: str, *given: object) -> NoReturn:
    raise ValueError(f"{function}({', '.join(map(repr, given))}) needs {needs}.")


def _check_dice(function: str, count: i64, sides: i64) -> None:
    if count < 0 or not 1 <= sides <= MAX_OUTCOMES:
        _refuse(function, "0 or more dice, with 1 to 2**31 sides", count, sides)


def _scramble(lane: u32) -> u32:
    lane = (lane + 0x9E3779B9) & LANE
    lane = (lane ^ lane >> 16) * 0x21F0AAAD & LANE
    lane = (lane ^ lane >> 15) * 0x735A2D97 & LANE
    return lane ^ lane >> 15


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Dice:
    def __init__(self, a: u32, b: u32, c: u32, d: u32) -> None:
        self.a = a
        self.b = b
        self.c = c
        self.d = d

    def lane(self) -> i64:
        """32 random bits."""
        a, b = self.a, self.b
        c, d = self.c ^ a, self.d ^ b
        self.a = a ^ d
        self.b = b ^ c
        self.c = c ^ (b << 9 & LANE)
        self.d = (d << 11 | d >> 21) & LANE
        b = b * 5 & LANE
        return i64((b << 7 | b >> 25) * 9 & LANE)

    def below(self, bound: i64) -> i64:
        """Exactly uniform from 0 to `bound` - 1, for a bound from 1 to 2**31."""
        if not 1 <= bound <= MAX_OUTCOMES:
            _refuse("below", "a bound from 1 to 2**31", bound)
        return self.below_unchecked(bound)

    def between(self, least: i64, most: i64) -> i64:
        """Exactly uniform, with both ends included."""
        # Compiled, the difference can wrap round, so neither test implies the other.
        if least > most or not 0 <= most - least < MAX_OUTCOMES:
            _refuse("between", "least <= most, and at most 2**31 outcomes", least, most)
        return self.between_unchecked(least, most)

    def roll(self, count: i64, sides: i64) -> i64:
        """The sum of this many dice."""
        _check_dice("roll", count, sides)
        return self.roll_unchecked(count, sides)

    def faces(self, count: i64, sides: i64) -> list[int]:
        """The same dice as `roll`, one by one."""
        _check_dice("faces", count, sides)
        return [1 + self.below(sides) for _die in range(count)]

    def choice(self, things: Sequence[T]) -> T:
        """One of these, each as likely."""
        if len(things) == 0:
            _refuse("choice", "at least one thing", things)
        return things[self.below(len(things))]

    def shuffle(self, things: list[T]) -> None:
        """Put the list in a random order, in place."""
        for last in range(len(things) - 1, 0, -1):
            other = self.below(last + 1)
            things[last], things[other] = things[other], things[last]

    def happens(self, odds: i64) -> bool:
        """True `odds` times in 2**32."""
        if not 0 <= odds <= CERTAIN or i64(odds) != odds:  # interpreted, 0.5 gets this far
            _refuse("happens", "a whole number from 0 to 2**32, as odds(chance) gives", odds)
        return self.lane() < odds

    def below_unchecked(self, bound: i64) -> i64:
        span = u64(bound & LANE)  # unsigned, so that nothing here can raise
        while True:  # Lemire's method
            product = u64(self.lane()) * span
            if product & LANE >= span or product & LANE >= CERTAIN % span:
                return i64(product >> 32)

    def between_unchecked(self, least: i64, most: i64) -> i64:
        return least + self.below_unchecked(most - least + 1)

    def roll_unchecked(self, count: i64, sides: i64) -> i64:
        total = count
        for _die in range(count):
            total += self.below_unchecked(sides)
        return total

    def lanes(self) -> list[int]:
        """The whole state. It changes with every draw."""
        return [self.a, self.b, self.c, self.d]

    def copy(self) -> "Dice":
        return Dice(self.a, self.b, self.c, self.d)

    def take_after(self, other: "Dice") -> None:
        """Copy the other's state, so that both roll the same from here on."""
        self.a, self.b, self.c, self.d = other.a, other.b, other.c, other.d

    def fork(self) -> "Dice":
        """New dice, drawn from these."""
        return Seed(self.lane(), self.lane()).dice(PLAY, 0)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Seed:
    """A 64-bit seed, in halves because a compiled integer stops short of 2**63."""

    def __init__(self, high: i64, low: i64) -> None:
        self.high = high
        self.low = low

    @staticmethod
    def of(number: int) -> "Seed":
        return Seed(number >> 32, number & LANE)

    def number(self) -> int:
        return int(self.high) << 32 | int(self.low)

    def dice(self, stream: i64, number: i64) -> Dice:
        # Each line is reversible, so different seeds, streams or numbers give different dice.
        a, b, c, d = u32(self.low), u32(self.high), u32(stream), u32(number & LANE)
        for _round in range(i64(2)):
            a = _scramble(a + d)
            b = _scramble(b + a)
            c = _scramble(c + b)
            d = _scramble(d + c)
        return Dice(a, b, c, d)

    def game(self, number: i64) -> "Seed":
        """The seed of one game of a simulation."""
        dice = self.dice(GAMES, number)
        return Seed(dice.lane(), dice.lane())
