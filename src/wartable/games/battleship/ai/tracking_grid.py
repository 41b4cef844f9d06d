# mypyc: compile
"""Where the enemy's ships afloat may lie, worked out from the shooter's view alone."""

from functools import lru_cache
from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from wartable.engine.contract import View
from wartable.games.battleship.sea import (
    ACROSS,
    DOWN,
    HIT_SIGN,
    SUNK_SIGN,
    UNSHOT_SIGN,
    WATER,
    Chart,
)


@lru_cache(maxsize=8)
def _chart(size: int, fleet: tuple[int, ...], touching: bool) -> Chart:
    return Chart(size, list(fleet), touching)


def chart_of(view: View) -> Chart:
    return _chart(view["size"], tuple(view["fleet"]), view["touching"])


@final
class TrackingGrid:
    """Ships can be added and removed again, to try layouts."""

    def __init__(self, view: View, shooter: i64) -> None:
        chart = chart_of(view)
        sea = view["seas"][1 - shooter]
        marks: str = sea["marks"]
        wrecks: list[list[str]] = sea["sunk"]
        self.chart = chart
        self.marks = marks
        self.afloat = vec[i64]([0] * len(chart.berths))  # by length, without those added
        for length in chart.fleet:
            self.afloat[length] += 1
        for wreck in wrecks:
            self.afloat[len(wreck)] -= 1
        self.lengths = vec[i64]()  # of the ships afloat: each once, longest first
        for length in range(len(self.afloat) - 1, 0, -1):
            if self.afloat[length] > 0:
                self.lengths = append(self.lengths, length)
        self.hits = vec[i64]()
        self.unshot = vec[bool]([False] * chart.area)
        self.blocked = vec[i64]([0] * chart.area)  # by cell; above 0, no ship can lie there
        self.occupied = vec[bool]([False] * chart.area)
        for cell in range(chart.area):
            self._read(cell, ord(marks[cell]))

    def _read(self, cell: i64, sign: i64) -> None:
        if sign == UNSHOT_SIGN:
            self.unshot[cell] = True
        elif sign == HIT_SIGN:
            self.hits = append(self.hits, cell)
        else:
            self.blocked[cell] += 1
            if sign == SUNK_SIGN and not self.chart.touching:
                for near in self.chart.around[cell]:
                    self.blocked[near] += 1

    def clear_berths(self, length: i64) -> vec[i64]:
        """For interpreted callers: mypyc would never free a `room` that they passed in."""
        return clear_berths(self.room(), length)

    def room(self) -> vec[i64]:
        """By berth, the longest ship that could lie there if it has not been hit."""
        size, area = self.chart.size, self.chart.area
        blocked = self.blocked[:]
        for hit in self.hits:
            blocked[hit] = 1
            if not self.chart.touching:
                for near in self.chart.around[hit]:
                    blocked[near] = 1
        room = vec[i64]([0] * (area * 2))
        for row in range(size - 1, -1, -1):
            run: i64 = 0
            for cell in range(row * size + size - 1, row * size - 1, -1):
                if blocked[cell] > 0:
                    run = 0
                    continue
                run += 1
                room[cell * 2 + ACROSS] = run
                room[cell * 2 + DOWN] = 1 if row == size - 1 else room[(cell + size) * 2 + DOWN] + 1
        return room

    def next_hit(self) -> i64:
        """A hit that no added ship explains, or WATER."""
        for hit in self.hits:
            if not self.occupied[hit]:
                return hit
        return WATER

    def berths_through(self, hit: i64, length: i64) -> vec[i64]:
        """Where one more ship of this length could lie over a hit, and still be afloat."""
        berths, size = vec[i64](), self.chart.size
        if self.afloat[length] == 0 or self.blocked[hit] > 0:
            return berths
        for way in range(2):
            along, stride = (hit // size, size) if way == DOWN else (hit % size, 1)
            for part in range(length):
                if part <= along and along - part + length <= size:
                    berth = (hit - part * stride) * 2 + way
                    if self.fits(berth, length) and self.hits_in(berth, length) < length:
                        berths = append(berths, berth)
        return berths

    def fits(self, berth: i64, length: i64) -> bool:
        first, stride = berth >> 1, self.chart.stride(berth)
        for part in range(length):
            if self.blocked[first + part * stride] > 0:
                return False
        return True

    def hits_in(self, berth: i64, length: i64) -> i64:
        first, stride = berth >> 1, self.chart.stride(berth)
        count: i64 = 0
        for part in range(length):
            if not self.unshot[first + part * stride]:
                count += 1
        return count

    def add(self, berth: i64, length: i64) -> None:
        self._draw(berth, length, 1)

    def remove(self, berth: i64, length: i64) -> None:
        self._draw(berth, length, -1)

    def _draw(self, berth: i64, length: i64, change: i64) -> None:
        first, stride = berth >> 1, self.chart.stride(berth)
        self.afloat[length] -= change
        for part in range(length):
            cell = first + part * stride
            self.occupied[cell] = change > 0
            self.blocked[cell] += change
            if not self.chart.touching:
                for near in self.chart.around[cell]:
                    self.blocked[near] += change

    def spread(self, heat: vec[float], berth: i64, length: i64, weight: float) -> None:
        """Add a weight to each cell of a berth."""
        first, stride = berth >> 1, self.chart.stride(berth)
        for part in range(length):
            heat[first + part * stride] += weight


def clear_berths(room: vec[i64], length: i64) -> vec[i64]:
    """Where a ship that has not been hit could lie. A single cell counts once, as across."""
    berths = vec[i64]()
    for berth in range(len(room)):
        if room[berth] >= length and (length > 1 or berth & 1 == ACROSS):
            berths = append(berths, berth)
    return berths
