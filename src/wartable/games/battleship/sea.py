# mypyc: compile
"""One player's sea: where the ships lie and where the shots fell.

Cells are numbered row by row from A1. A ship lies in a berth: its first cell times two, plus
ACROSS or DOWN.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i16, i64, mypyc_attr, u8, u16

from wartable.engine.dice import Dice

ACROSS: Final = 0
DOWN: Final = 1
WAYS: Final = ("across", "down")
WATER: Final = -1

# A rectangle's outline has a bit for each of its columns, and above those a bit for each row.
MOST_COLUMNS: Final = 30
COLUMN_BITS: Final = (1 << MOST_COLUMNS) - 1

# What a shooter knows of a cell.
UNSHOT: Final = 0
MISS: Final = 1
HIT: Final = 2
SUNK: Final = 3
# The characters that show those in a view.
UNSHOT_SIGN: Final[i64] = ord(".")
MISS_SIGN: Final[i64] = ord("o")
HIT_SIGN: Final[i64] = ord("x")
SUNK_SIGN: Final[i64] = ord("X")
MARK_SIGNS: Final = vec[i64]([UNSHOT_SIGN, MISS_SIGN, HIT_SIGN, SUNK_SIGN])


@final
class Chart:
    """The sea's geometry, and the fleet that goes on it, longest ship first."""

    def __init__(self, size: i64, fleet: list[int], touching: bool) -> None:
        self.size: Final = size
        self.area: Final[i64] = size * size
        self.fleet: Final = vec[i64](sorted(fleet, reverse=True))
        self.touching: Final = touching
        self.names = [f"{chr(65 + cell % size)}{cell // size + 1}" for cell in range(self.area)]
        self.cells: Final = vec[u16]([u16(cell) for cell in range(self.area)])
        self.no_marks: Final = vec[u8]([UNSHOT] * self.area)
        berths = range(self.area * 2)
        self.strides: Final = vec[i64]([size if berth % 2 == DOWN else 1 for berth in berths])
        self.around = vec[vec[i64]]([self._around(cell) for cell in range(self.area)])
        lengths = range(max(fleet) + 1)
        self.berths: Final = vec[vec[i64]]([self._berths(length) for length in lengths])
        # By length and berth: the cells that no other ship may then use.
        self.zones: Final = vec[vec[vec[i64]]]([self._zones(length) for length in lengths])
        # By length and berth: the outlines of the ship and of its zone.
        self.ship_outlines: Final = vec[vec[i64]](
            [self._outlines(length, False) for length in lengths]
        )
        self.zone_outlines: Final = vec[vec[i64]](
            [self._outlines(length, True) for length in lengths]
        )

    def stride(self, berth: i64) -> i64:
        return self.strides[berth]

    def is_inside(self, berth: i64, length: i64) -> bool:
        cell = berth // 2
        along = cell // self.size if berth % 2 == DOWN else cell % self.size
        return along + length <= self.size

    def cells_of(self, berth: i64, length: i64) -> vec[i64]:
        first, stride = berth // 2, self.stride(berth)
        return vec[i64]([first + part * stride for part in range(length)])

    def _around(self, cell: i64) -> vec[i64]:
        column, row = cell % self.size, cell // self.size
        cells = vec[i64]()
        for y in range(max(row - 1, 0), min(row + 2, self.size)):
            for x in range(max(column - 1, 0), min(column + 2, self.size)):
                if x != column or y != row:
                    cells = append(cells, y * self.size + x)
        return cells

    def _berths(self, length: i64) -> vec[i64]:
        return vec[i64]([berth for berth in range(self.area * 2) if self.is_inside(berth, length)])

    def _zones(self, length: i64) -> vec[vec[i64]]:
        zones = vec[vec[i64]]([vec[i64]() for _ in range(self.area * 2)])
        if length in self.fleet:
            for berth in self.berths[length]:
                ship_cells = self.cells_of(berth, length)
                zones[berth] = ship_cells if self.touching else self._with_margin(ship_cells)
        return zones

    def _with_margin(self, ship_cells: vec[i64]) -> vec[i64]:
        cells = {near for cell in ship_cells for near in self.around[cell]}
        return vec[i64](sorted(cells | {cell for cell in ship_cells}))

    def _outlines(self, length: i64, of_zone: bool) -> vec[i64]:
        outlines = vec[i64]([0] * (self.area * 2))
        if length in self.fleet:
            for berth in self.berths[length]:
                for cell in self.zones[length][berth] if of_zone else self.cells_of(berth, length):
                    column, row = cell % self.size, cell // self.size
                    outlines[berth] |= (1 << column) | (1 << (MOST_COLUMNS + row))
        return outlines


def overlap(outline: i64, other: i64) -> bool:
    """Two rectangles overlap if they share both a column and a row."""
    shared = outline & other
    return (shared & COLUMN_BITS != 0) & (shared > COLUMN_BITS)


@final
@mypyc_attr(acyclic=True)
class Sea:
    """A new sea has no ships. It has no shots either, unless it takes those of another sea."""

    def __init__(self, chart: Chart, shots_of: "Sea | None" = None) -> None:
        if shots_of is None:
            marks, targets, target_index = chart.no_marks, chart.cells, chart.cells
        else:
            marks, targets, target_index = shots_of.marks, shots_of.targets, shots_of.target_index
        self.chart: Final = chart
        self.berths = vec[i64]([WATER] * len(chart.fleet))  # by ship; WATER until it is placed
        self.placed: i64 = 0
        # The grids are narrow, so that a thousand games at once stay in cache.
        self.ship_at = vec[i16]([WATER] * chart.area)
        self.marks: Final[vec[u8]] = marks[:]
        self.unhit = chart.fleet[:]  # by ship
        self.afloat: i64 = len(chart.fleet) if shots_of is None else shots_of.afloat
        self.unshot: i64 = chart.area if shots_of is None else shots_of.unshot
        self.misses: i64 = 0 if shots_of is None else shots_of.misses
        # The first `unshot` of these are the cells not yet shot at, in no order.
        self.targets: Final[vec[u16]] = targets[:]
        self.target_index: Final[vec[u16]] = target_index[:]  # by cell, its place in `targets`

    def objection(self, berth: i64, length: i64) -> str | None:
        """Why a ship cannot lie in this berth, or None if it can."""
        if not self.chart.is_inside(berth, length):
            return "The ship would leave the sea."
        return self.conflict(berth, length)

    def conflict(self, berth: i64, length: i64) -> str | None:
        """As `objection`, for a ship that is known to lie inside the sea."""
        first, stride = berth // 2, self.chart.stride(berth)
        for part in range(length):
            if self.ship_at[first + part * stride] != WATER:
                return "The ship would overlap another."
        if not self.chart.touching:
            for cell in self.chart.zones[length][berth]:
                if self.ship_at[cell] != WATER:
                    return "The ship would touch another, and ships may not, even at a corner."
        return None

    def place(self, ship: i64, berth: i64) -> None:
        self._paint(berth, self.chart.fleet[ship], ship)
        self.berths[ship] = berth
        self.placed += 1

    def lift(self, ship: i64) -> None:
        self._paint(self.berths[ship], self.chart.fleet[ship], WATER)
        self.berths[ship] = WATER
        self.placed -= 1

    def _paint(self, berth: i64, length: i64, ship: i64) -> None:
        ship_at, first, stride = self.ship_at, berth // 2, self.chart.stride(berth)
        for part in range(length):
            ship_at[first + part * stride] = i16(ship)

    def is_ready(self) -> bool:
        return self.placed == len(self.berths)

    def take_shot(self, cell: i64) -> i64:
        """Returns MISS, HIT or SUNK."""
        self.unshot -= 1
        _remove_target(self.targets, self.target_index, cell, self.unshot)
        ship = i64(self.ship_at[cell])
        if ship == WATER:
            _mark(self.marks, cell, MISS)
            self.misses += 1
            return MISS
        _mark(self.marks, cell, HIT)
        self.unhit[ship] -= 1
        if self.unhit[ship] > 0:
            return HIT
        self._sink(ship)
        return SUNK

    def _sink(self, ship: i64) -> None:
        self.afloat -= 1
        first, stride = self.berths[ship] // 2, self.chart.stride(self.berths[ship])
        for part in range(self.chart.fleet[ship]):
            _mark(self.marks, first + part * stride, SUNK)

    def random_unshot_cell(self, dice: Dice) -> i64:
        pick = dice.below_unchecked(self.unshot)
        return i64(self.targets[pick])

    def copy(self) -> "Sea":
        sea = Sea(self.chart, shots_of=self)
        sea.berths, sea.placed = self.berths[:], self.placed
        sea.ship_at, sea.unhit = self.ship_at[:], self.unhit[:]
        return sea


# Compiled, a store is cheapest through an argument.


def _mark(marks: vec[u8], cell: i64, mark: u8) -> None:
    marks[cell] = mark


def _remove_target(targets: vec[u16], index_of: vec[u16], cell: i64, last: i64) -> None:
    """The last unshot cell takes this one's place, so a random shot never needs a search."""
    moved, index = targets[last], index_of[cell]
    targets[i64(index)] = moved
    index_of[i64(moved)] = index
