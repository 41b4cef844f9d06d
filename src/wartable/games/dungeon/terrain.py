# mypyc: compile
"""The map: its shape, what can be seen from where, and how one is generated.

Cells are numbered row by row from the top left.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from wartable.engine.dice import Dice

EMPTY: Final = 0
ENEMY: Final = 1
GOLD: Final = 2
FINISH: Final = 3
SIGNS: Final = "-EGF"
OUT_OF_SIGHT: Final = -1
MOST_GUARDS: Final = 4  # a generated finish has an enemy on each side
ANYWHERE: Final = -1  # in place of a number of guards: a file's finish may lie in any cell

# What the player knows of a cell.
UNSEEN: Final = 0
SEEN: Final = 1
VISITED: Final = 3  # it has the bit of SEEN too

# The directions. The fourth is left.
UP: Final = 0
DOWN: Final = 1
RIGHT: Final = 2


@final
class Terrain:
    def __init__(self, width: i64, height: i64, wrap_sight: bool) -> None:
        self.width = width
        self.height = height
        self.wrap_sight = wrap_sight
        self.area: i64 = width * height
        self.start: i64 = (height - 1) * width
        self.blank: Final = vec[u8]([EMPTY] * self.area)  # quicker to copy than to fill

    def step(self, cell: i64, direction: i64) -> i64:
        """The next cell. Stepping off an edge enters at the opposite one."""
        if direction == UP:
            return cell - self.width if cell >= self.width else cell + self.start
        if direction == DOWN:
            return cell + self.width if cell < self.start else cell - self.start
        column = cell % self.width
        if direction == RIGHT:
            return cell + 1 if column < self.width - 1 else cell - column
        return cell - 1 if column > 0 else cell + self.width - 1

    def crosses_edge(self, cell: i64, onward: i64) -> bool:
        """Whether the step between two cells wraps round the map."""
        gap = onward - cell if onward > cell else cell - onward
        return gap != 1 and gap != self.width

    def in_sight(self, cell: i64) -> vec[i64]:
        """The cell and its eight neighbours."""
        cells = vec[i64](capacity=9)
        column, row = cell % self.width, cell // self.width
        for y in range(row - 1, row + 2):
            for x in range(column - 1, column + 2):
                if (sighted := self.sighted(x, y)) != OUT_OF_SIGHT:
                    cells = append(cells, sighted)
        return cells

    def look_around(self, cell: i64, seen: vec[u8]) -> None:
        column, row = cell % self.width, cell // self.width
        for y in range(row - 1, row + 2):
            for x in range(column - 1, column + 2):
                if (sighted := self.sighted(x, y)) != OUT_OF_SIGHT:
                    seen[sighted] |= SEEN
        seen[cell] = VISITED

    def sighted(self, x: i64, y: i64) -> i64:
        """The cell seen at a column and row, which may lie just past an edge."""
        if 0 <= x < self.width and 0 <= y < self.height:
            return y * self.width + x
        return y % self.height * self.width + x % self.width if self.wrap_sight else OUT_OF_SIGHT

    def is_far(self, cell: i64) -> bool:
        """Whether a generated finish may lie here: 70% of the longest walk from the start."""
        right, up = cell % self.width, self.height - 1 - cell // self.width
        steps = min(right, self.width - right) + min(up, self.height - up)  # either way round
        longest = self.width // 2 + self.height // 2
        return steps * 10 >= longest * 7

    def generate(self, enemies: i64, piles: i64, dice: Dice) -> vec[u8]:
        cells = self.blank[:]
        finish = dice.below(self.area)
        while not self.is_far(finish):
            finish = dice.below(self.area)
        cells[finish] = FINISH
        guards = enemies if enemies < MOST_GUARDS else i64(MOST_GUARDS)
        for side in range(guards):
            cells[self.step(finish, side)] = ENEMY
        self._scatter(cells, ENEMY, enemies - guards, dice)
        self._scatter(cells, GOLD, piles, dice)
        return cells

    def _scatter(self, cells: vec[u8], thing: u8, count: i64, dice: Dice) -> None:
        while count > 0:
            cell = dice.below(self.area)
            if cells[cell] == EMPTY and cell != self.start:
                cells[cell] = thing
                count -= 1

    def redraw(
        self, cells: vec[u8], seen: vec[u8], enemies: i64, piles: i64, guards: i64, dice: Dice
    ) -> None:
        """Fill the unseen cells anew, so that the map holds this many enemies and piles."""
        unseen = vec[i32](capacity=self.area)
        finish: i64 = OUT_OF_SIGHT
        for cell in range(self.area):
            if seen[cell] == UNSEEN:
                cells[cell] = EMPTY
                unseen = append(unseen, i32(cell))
            elif cells[cell] == ENEMY:
                enemies -= 1
            elif cells[cell] == GOLD:
                piles -= 1
            elif cells[cell] == FINISH:
                finish = cell
        _shuffle(unseen, dice)
        if finish == OUT_OF_SIGHT:
            finish = self._hide_finish(cells, seen, unseen, guards)
            cells[finish] = FINISH
        for side in range(guards):
            if seen[self.step(finish, side)] == UNSEEN:
                cells[self.step(finish, side)] = ENEMY
                enemies -= 1
        _deal(cells, unseen, ENEMY, enemies)
        _deal(cells, unseen, GOLD, piles)

    def _hide_finish(self, cells: vec[u8], seen: vec[u8], unseen: vec[i32], guards: i64) -> i64:
        # While the finish is unseen no guard is dead, unless it was killed across an edge.
        for cell in unseen:
            possible = guards == ANYWHERE or self.is_far(i64(cell))
            for side in range(guards):
                guard = self.step(i64(cell), side)
                possible = possible and (seen[guard] == UNSEEN or cells[guard] == ENEMY)
            if possible:
                return i64(cell)
        for cell in unseen:
            if self.is_far(i64(cell)):
                return i64(cell)
        return i64(unseen[0])


def _shuffle(places: vec[i32], dice: Dice) -> None:
    for index in range(len(places)):
        other = dice.between_unchecked(index, len(places) - 1)
        places[index], places[other] = places[other], places[index]


def _deal(cells: vec[u8], places: vec[i32], thing: u8, count: i64) -> None:
    """Put the things in the first of these places that are empty."""
    for place in places:
        if count <= 0:
            return
        if cells[i64(place)] == EMPTY:
            cells[i64(place)] = thing
            count -= 1


def count_of(thing: u8, cells: vec[u8]) -> i64:
    count: i64 = 0
    for cell in cells:
        if cell == thing:
            count += 1
    return count
