# mypyc: compile
"""Where an encoding writes: rows of whole numbers, each with a mask of the actions."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i8, i32, i64, u8

from wartable.engine.dice import Dice
from wartable.engine.errors import DeadEnd

LARGEST: Final = (1 << 31) - 1
LARGEST_BYTE: Final = 127
NO_ROW: Final = -1
DRAWS_PER_ACTION: Final = 100  # so many random draws miss a legal action once in 10^43 tries

Five = tuple[i64, i64, i64, i64, i64]


@final
class ObservationBuffer:
    """Make one, all zeros, with `Encoding.buffer`.

    A narrow buffer keeps each number in a byte: shifted right by its place's shift, then clipped.
    """

    def __init__(
        self,
        shifts: vec[u8],
        action_count: i64,
        cells: vec[i32],
        narrow_cells: vec[i8],
        masks: vec[u8],
    ) -> None:
        self.size: Final[i64] = len(shifts)
        self.action_count: Final = action_count
        self.is_narrow: Final = len(narrow_cells) > 0
        self.shifts: Final = shifts
        self.cells: Final = cells  # one of these two is empty
        self.narrow_cells: Final = narrow_cells
        self.masks: Final = masks
        self._start: i64 = 0  # of the row being written
        self._mask_start: i64 = 0

    def copy(self) -> "ObservationBuffer":
        return ObservationBuffer(
            self.shifts, self.action_count, self.cells[:], self.narrow_cells[:], self.masks[:]
        )

    def move_to(self, row: i64) -> None:
        self._start, self._mask_start = row * self.size, row * self.action_count

    def get(self, at: i64) -> i64:
        """The number as it is kept, so in a narrow buffer it may be shifted or clipped."""
        if self.is_narrow:
            return i64(self.narrow_cells[self._start + at])
        return i64(self.cells[self._start + at])

    def put(self, at: i64, value: i64) -> None:
        if self.is_narrow:
            shift = i64(self.shifts[at & LARGEST]) & 31
            _put_narrow(self.narrow_cells, self._start + at, value >> shift)
        else:
            _put(self.cells, self._start + at, value)

    def put_small(self, at: i64, value: i64) -> None:
        """A quicker `put`, for a part with no shift, such as flags and small counts."""
        if self.is_narrow:
            _put_narrow(self.narrow_cells, self._start + at, value)
        else:
            _put(self.cells, self._start + at, value)

    def put_five_small(self, at: i64, values: Five) -> None:
        """A quicker way to `put_small` five numbers in a row."""
        if self.is_narrow:
            _put_five_narrow(self.narrow_cells, self._start + at, values)
        else:
            _put_five(self.cells, self._start + at, values)

    def allow(self, action: i64, is_legal: bool) -> None:
        _allow(self.masks, self._mask_start + action, is_legal)

    def allow_where(self, first: i64, values: vec[i8], wanted: i64) -> None:
        """A run of actions, each of which is legal if its value is the one wanted."""
        masks, at = self.masks, self._mask_start + first
        for index in range(len(values)):
            _allow(masks, at + index, i64(values[index]) == wanted)

    def draw_allowed(self, rows: vec[i64], dice: Dice) -> vec[i64]:
        """For each of these rows, any legal action with equal chances. NO_ROW gets 0.

        All draw, and those refused draw again. Unlike a loop for each row, this leaves the
        processor no branch to guess, and it need not wait for one mask to read the next.
        """
        masks, count, left = self.masks, self.action_count, i64(0)
        actions = vec[i64]([0] * len(rows))
        waiting, allowed = actions[:], vec[u8]([0] * len(rows))
        for place in range(len(rows)):
            waiting[left] = place
            left += i64(rows[place] != NO_ROW)
        for _round in range(count * DRAWS_PER_ACTION):
            for turn in range(left):
                place, action = waiting[turn] & LARGEST, dice.below_unchecked(count)
                actions[place] = action
                allowed[turn] = masks[(rows[place] * count + action) & LARGEST]
            refusals: i64 = 0
            for turn in range(left):
                waiting[refusals & LARGEST] = waiting[turn]
                refusals += i64(allowed[turn] == 0)
            if refusals == 0:
                return actions
            left = refusals
        raise DeadEnd

    def clear(self) -> None:
        cells, narrow_cells, start = self.cells, self.narrow_cells, self._start
        if self.is_narrow:
            for at in range(start, start + self.size):
                _put_narrow(narrow_cells, at, 0)
        else:
            for at in range(start, start + self.size):
                _put(cells, at, 0)

    def forbid_all(self) -> None:
        masks, start = self.masks, self._mask_start
        for at in range(start, start + self.action_count):
            _allow(masks, at, False)


# Compiled, a store is cheapest through an argument, at an index that cannot be negative. Through
# an attribute, each byte stored makes C read the buffer's attributes again.


def _put(cells: vec[i32], at: i64, value: i64) -> None:
    if (value + LARGEST + 1) >> 32 != 0:  # too large either way, in one test
        value = i64(LARGEST) if value > 0 else i64(-LARGEST - 1)
    cells[at & LARGEST] = i32(value)


def _put_narrow(cells: vec[i8], at: i64, value: i64) -> None:
    if (value + LARGEST_BYTE + 1) >> 8 != 0:
        value = i64(LARGEST_BYTE) if value > 0 else i64(-LARGEST_BYTE - 1)
    cells[at & LARGEST] = i8(value)


def _put_five(cells: vec[i32], at: i64, values: Five) -> None:
    _put(cells, at, values[0])
    _put(cells, at + 1, values[1])
    _put(cells, at + 2, values[2])
    _put(cells, at + 3, values[3])
    _put(cells, at + 4, values[4])


def _put_five_narrow(cells: vec[i8], at: i64, values: Five) -> None:
    _put_narrow(cells, at, values[0])
    _put_narrow(cells, at + 1, values[1])
    _put_narrow(cells, at + 2, values[2])
    _put_narrow(cells, at + 3, values[3])
    _put_narrow(cells, at + 4, values[4])


def _allow(masks: vec[u8], at: i64, is_legal: bool) -> None:
    masks[at & LARGEST] = is_legal
