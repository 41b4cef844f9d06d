# mypyc: compile
"""The map as the player knows it, and the cheapest routes across it."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from wartable.games.dungeon.rules import Dungeon
from wartable.games.dungeon.terrain import EMPTY, ENEMY, FINISH, GOLD, UNSEEN, count_of

FOG: Final = 4
FAR_FOG: Final = 5  # fog that may hide the finish
UNREACHED: Final = 4  # in place of a direction


@final
class Route:
    def __init__(self, direction: i64, end: i64, steps: i64, fights: i64, first_enemy: i64) -> None:
        self.direction = direction  # of the first step
        self.end = end
        self.steps = steps
        self.fights = fights
        self.first_enemy = first_enemy  # its cell, if there are fights


@final
class KnownMap:
    def __init__(self, dungeon: Dungeon, fog: bool = True) -> None:
        rules = dungeon.rules
        self.terrain = rules.terrain
        self.position: i64 = dungeon.position
        self.cells = cells = dungeon.cells[:]
        self.from_file: bool = len(rules.drawn) > 0
        hidden: i64 = 0
        if fog:
            seen = dungeon.seen()
            for cell in range(len(cells)):
                if seen[cell] == UNSEEN:
                    cells[cell] = FOG
                    hidden += 1
        self.shows_finish: bool = FINISH in cells
        # What is left. A file's counts are secret: its fog is taken to hide one more of each.
        self.piles: i64 = rules.piles - dungeon.piles_taken
        self.enemies: i64 = rules.enemies - dungeon.kills
        if self.from_file:
            self.piles = count_of(GOLD, cells) + min(hidden, 1)
            self.enemies = count_of(ENEMY, cells) + min(hidden, 1)

    def route(self, goals: i64) -> Route | None:
        """To the nearest goal, by fewest fights, then fewest steps. `goals` has a bit per kind.

        It never crosses a finish, nor steps blindly over an edge to where one may lie.
        """
        terrain, cells = self.terrain, self.cells
        way = vec[u8]([UNREACHED] * terrain.area)  # by cell, the first step towards it
        way[self.position] = 0
        steps = vec[i32]([0] * terrain.area)
        first_enemy = steps[:]
        starts = vec[i64]([self.position])  # reached with one more fight; the nearest first
        fights: i64 = 0
        while len(starts) > 0:
            queue, beyond = vec[i64](), vec[i64]()
            start: i64 = 0
            head: i64 = 0
            while start < len(starts) or head < len(queue):
                if head == len(queue) or (
                    start < len(starts) and steps[starts[start]] <= steps[queue[head]]
                ):
                    cell, start = starts[start], start + 1
                else:
                    cell, head = queue[head], head + 1
                if goals >> self._kind(cell) & 1:
                    length, enemy = i64(steps[cell]), i64(first_enemy[cell])
                    return Route(i64(way[cell]), cell, length, fights, enemy)
                for direction in range(i64(4)):
                    onward = terrain.step(cell, direction)
                    if way[onward] != UNREACHED or not self._passable(cell, onward):
                        continue
                    way[onward] = u8(direction) if cell == self.position else way[cell]
                    steps[onward] = steps[cell] + 1
                    first_enemy[onward] = first_enemy[cell] if fights > 0 else i32(onward)
                    if cells[onward] == ENEMY:
                        beyond = append(beyond, onward)
                    else:
                        queue = append(queue, onward)
            starts, fights = beyond, fights + 1
        return None

    def clear(self, start: i64) -> i64:
        """Empty a cell, and take the piles that need no fight from there. Returns how many."""
        terrain, cells = self.terrain, self.cells
        cells[start] = EMPTY
        reached = vec[bool]([False] * terrain.area)
        queue = vec[i64]([start])
        head: i64 = 0
        piles: i64 = 0
        while head < len(queue):
            for direction in range(i64(4)):
                onward = terrain.step(queue[head], direction)
                if reached[onward] or cells[onward] == ENEMY or cells[onward] == FINISH:
                    continue
                reached[onward] = True
                queue = append(queue, onward)
                if cells[onward] == GOLD:
                    cells[onward] = EMPTY
                    piles += 1
            head += 1
        return piles

    def _passable(self, cell: i64, onward: i64) -> bool:
        if self.cells[cell] == FINISH:
            return False
        return not self.terrain.crosses_edge(cell, onward) or self._kind(onward) != FAR_FOG

    def _kind(self, cell: i64) -> i64:
        """Far fog is told from other fog only here, since most routes reach few cells."""
        if self.cells[cell] != FOG:
            return i64(self.cells[cell])
        is_far = self.from_file or (not self.shows_finish and self.terrain.is_far(cell))
        return i64(FAR_FOG) if is_far else i64(FOG)
