# mypyc: compile
"""Places ships: at random, by search in a crowded sea, or to agree with a shooter's marks."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from wartable.engine.dice import Dice
from wartable.games.battleship.sea import (
    ACROSS,
    DOWN,
    HIT,
    MISS,
    SUNK,
    UNSHOT,
    WATER,
    Chart,
    Sea,
    overlap,
)

MAX_DRAWS: Final = 200_000
MAX_SEARCH: Final = 100_000  # cells visited: about a second even when interpreted
NO_LIMIT: Final = 1 << 62
GUESS_TRIES: Final = 2_000


def can_finish(sea: Sea) -> bool:
    """Whether the search finds room for the ships not yet placed."""
    return Packer(sea.copy(), MAX_SEARCH, None).run()


def is_roomy(chart: Chart) -> bool:
    """Whether every ship will find a berth, wherever the longer ones are placed."""
    margin = 0 if chart.touching else 2
    for ship in range(len(chart.fleet)):
        length = chart.fleet[ship]
        berths = 2 * chart.size * (chart.size - length + 1)
        for earlier in range(ship):
            long, wide = chart.fleet[earlier] + margin, 1 + margin
            berths -= (long + length - 1) * wide + long * (wide + length - 1)
        if berths <= 0:
            return False
    return True


def place_rest(sea: Sea, dice: Dice) -> None:
    """Place the ships not yet placed. There must be room."""
    if _draw_rest(sea, dice):
        return
    for _ in range(20):
        if Packer(sea, MAX_SEARCH // 10, dice).run():
            return
    Packer(sea, NO_LIMIT, None).run()


def _draw_rest(sea: Sea, dice: Dice) -> bool:
    """Any conflict redraws all the ships, which makes every layout equally likely."""
    chart, fleet, kept = sea.chart, sea.chart.fleet, sea.placed
    drawn = sea.berths[:]
    zones = vec[i64]([0] * len(fleet))
    for ship in range(kept):
        zones[ship] = chart.zone_outlines[fleet[ship]][drawn[ship]]
    for _draw in range(i64(MAX_DRAWS)):
        for ship in range(kept, len(fleet)):
            length = fleet[ship]
            berths = chart.berths[length]
            berth = berths[dice.below_unchecked(len(berths))]
            if _enters(chart.ship_outlines[length][berth], zones, ship):
                break
            drawn[ship], zones[ship] = berth, chart.zone_outlines[length][berth]
        else:
            for ship in range(kept, len(fleet)):
                sea.place(ship, drawn[ship])
            return True
    return False


def _enters(outline: i64, zones: vec[i64], count: i64) -> bool:
    enters = False  # no early return: chance decides it, so the processor would guess wrong
    for ship in range(count):
        enters |= overlap(outline, zones[ship])
    return enters


def guess_sea(sea: Sea, dice: Dice) -> Sea:
    """A guess at the sea: the same marks and sunk ships, with the other ships placed at random."""
    chart = sea.chart
    if not sea.is_ready():
        return Sea(chart)
    guess = Sea(chart, shots_of=sea)
    for cell in range(chart.area):  # by cell, because a sunk ship's number is secret too
        ship = i64(sea.ship_at[cell])
        if sea.marks[cell] == SUNK and sea.berths[ship] // 2 == cell:
            length = chart.fleet[ship]
            guess.place(_unplaced(guess, length), sea.berths[ship] if length > 1 else cell * 2)
    afloat = vec[i64]([ship for ship in range(len(chart.fleet)) if guess.berths[ship] == WATER])
    if not _draw_afloat(guess, afloat, dice):
        Packer(guess, NO_LIMIT, None).run()  # the true fleet proves that there is an answer
    for ship in range(len(chart.fleet)):
        guess.unhit[ship] = _marked(guess, guess.berths[ship], chart.fleet[ship], UNSHOT)
    return guess


def _draw_afloat(sea: Sea, ships: vec[i64], dice: Dice) -> bool:
    for _ in range(GUESS_TRIES):
        if _cover_hits(sea, ships, dice) and _scatter(sea, ships, dice):
            return True
        for ship in ships:
            if sea.berths[ship] != WATER:
                sea.lift(ship)
    return False


def _cover_hits(sea: Sea, ships: vec[i64], dice: Dice) -> bool:
    chart = sea.chart
    for cell in range(chart.area):
        if sea.marks[cell] != HIT or sea.ship_at[cell] != WATER:
            continue
        choices: list[tuple[i64, i64]] = []
        for ship in ships:
            length = chart.fleet[ship] if sea.berths[ship] == WATER else 0
            for part in range(length):
                for berth in ((cell - part) * 2 + ACROSS, (cell - part * chart.size) * 2 + DOWN):
                    if berth >= 0 and _agrees(sea, berth, length):
                        choices.append((ship, berth))
        if not choices:
            return False
        ship, berth = choices[dice.below(len(choices))]
        sea.place(ship, berth)
    return True


def _scatter(sea: Sea, ships: vec[i64], dice: Dice) -> bool:
    for ship in ships:
        if sea.berths[ship] != WATER:
            continue
        length = sea.chart.fleet[ship]
        berths = vec[i64]([one for one in sea.chart.berths[length] if _agrees(sea, one, length)])
        if len(berths) == 0:
            return False
        sea.place(ship, berths[dice.below(len(berths))])
    return True


def _agrees(sea: Sea, berth: i64, length: i64) -> bool:
    """Whether a ship still afloat could lie here, given the marks and the other ships."""
    return (
        sea.chart.is_inside(berth, length)
        and _marked(sea, berth, length, MISS) == 0
        and _marked(sea, berth, length, UNSHOT) > 0
        and sea.conflict(berth, length) is None
    )


def _marked(sea: Sea, berth: i64, length: i64, mark: i64) -> i64:
    first, stride = berth // 2, sea.chart.stride(berth)
    count: i64 = 0
    for part in range(length):
        if i64(sea.marks[first + part * stride]) == mark:
            count += 1
    return count


def _unplaced(sea: Sea, length: i64) -> i64:
    for ship in range(len(sea.berths)):
        if sea.chart.fleet[ship] == length and sea.berths[ship] == WATER:
            return ship
    return WATER


@final
class Packer:
    """Packs the unplaced ships, deciding cell by cell: start a ship here, or leave water.

    If ships may not touch, each claims a margin to its right and below, and the sea is one cell
    larger. So every ship is a rectangle, and the spare area limits how many cells can stay water.
    """

    def __init__(self, sea: Sea, budget: i64, dice: Dice | None) -> None:
        self.sea = sea
        self.budget = budget
        self.dice = dice
        self.margin: i64 = 0 if sea.chart.touching else 1
        self.side: i64 = sea.chart.size + self.margin
        self.claimed = vec[bool]([False] * (self.side * self.side))
        self.lengths = vec[i64]()

    def run(self) -> bool:
        """Place every ship and return True, or leave the sea as it was."""
        spare = self.side * self.side
        for ship in range(len(self.sea.berths)):
            length = self.sea.chart.fleet[ship]
            spare -= (length + self.margin) * (1 + self.margin)
            if self.sea.berths[ship] != WATER:
                self._claim(self.sea.berths[ship], length, True)
            elif length not in self.lengths:
                self.lengths = append(self.lengths, length)
        return self._fill(0, spare)

    def _fill(self, start: i64, spare: i64) -> bool:
        sea, size = self.sea, self.sea.chart.size
        if sea.is_ready():
            return self._hits_are_covered()
        for spot in range(start, self.side * self.side):
            self.budget -= 1
            if spare < 0 or self.budget < 0:
                break
            if self.claimed[spot]:
                continue
            column, row = spot % self.side, spot // self.side
            if column < size and row < size:
                if self._start_ship(row * size + column, spot, spare):
                    return True
                if sea.marks[row * size + column] == HIT:
                    break
            spare -= 1
        return False

    def _start_ship(self, cell: i64, spot: i64, spare: i64) -> bool:
        choices = len(self.lengths) * 2
        first = 0 if self.dice is None else self.dice.below(choices)
        for turn in range(choices):
            choice = (first + turn) % choices
            length, berth = self.lengths[choice // 2], cell * 2 + choice % 2
            ship = _unplaced(self.sea, length)
            self.budget -= 1
            if ship == WATER or (length == 1 and choice % 2 == DOWN):
                continue
            if _agrees(self.sea, berth, length):
                self.sea.place(ship, berth)
                self._claim(berth, length, True)
                if self._fill(spot + 1, spare):
                    return True
                self._claim(berth, length, False)
                self.sea.lift(ship)
        return False

    def _claim(self, berth: i64, length: i64, claimed: bool) -> None:
        size = self.sea.chart.size
        column, row = berth // 2 % size, berth // 2 // size
        width = length if berth % 2 == ACROSS else 1
        height = length if berth % 2 == DOWN else 1
        for y in range(row, row + height + self.margin):
            for x in range(column, column + width + self.margin):
                self.claimed[y * self.side + x] = claimed

    def _hits_are_covered(self) -> bool:
        for cell in range(self.sea.chart.area):
            if self.sea.marks[cell] == HIT and self.sea.ship_at[cell] == WATER:
                return False
        return True
