# mypyc: compile
"""Dungeon for a learning agent. The finish earns the score, in thousands."""

from typing import Final, cast, final

from mypy_extensions import i64

from wartable.encoding.base import Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.engine.contract import Rules, State
from wartable.games.dungeon.rules import (
    ALWAYS,
    DRINK,
    FIGHTING,
    WALKING,
    WINDOW,
    Dungeon,
    DungeonRules,
    Fighter,
    window_start,
)
from wartable.games.dungeon.terrain import OUT_OF_SIGHT, UNSEEN

KINDS: Final = 4  # empty, enemy, gold, finish


@final
class DungeonEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        terrain, memory = cast(DungeonRules, rules).terrain, cast(DungeonRules, rules).memory
        self.pays_only_at_end = True
        self.sight = self.flags("sight", 9 * KINDS)
        self.mark_planes(self.sight, 3, 3, is_by_cell=True)
        self.place = self.amounts("column", 1, terrain.width, 0, terrain.width)
        self.amounts("row", 1, terrain.height, 0, terrain.height)
        self.phase = self.flags("walking, facing, fighting", 3)
        self.faced = self.flags("enemy faced: up, down, right, left", 4)
        self.player = self._fighter("player")
        self.enemy = self._fighter("enemy")
        self.gains = self.amounts("gold, experience needed", 2, 10_000, 0)
        self.amounts("level, kills", 2, 10, 0)
        self.columns: i64 = min(terrain.width, WINDOW) if memory else 0
        self.rows: i64 = min(terrain.height, WINDOW) if memory else 0
        self.memory = self.size
        if memory:
            self.flags("memory", self.columns * self.rows * KINDS)
            self.mark_planes(self.memory, self.rows, self.columns, is_by_cell=True)

    def _fighter(self, who: str) -> i64:
        start = self.amounts(f"{who}: health, maximum, experience", 3, 1_000, 0)
        self.amounts(f"{who}: damage, armour", 2, 100, 0)
        self.amounts(f"{who}: critical chance", 1, ALWAYS, 0)
        self.amounts(f"{who}: potions", 1, 10, 0)
        return start

    def observe(self, state: State, seat: i64, buffer: ObservationBuffer) -> None:
        dungeon = cast(Dungeon, state)
        terrain = dungeon.rules.terrain
        column, row = dungeon.position % terrain.width, dungeon.position // terrain.width
        at = self.sight
        for y in range(row - 1, row + 2):
            for x in range(column - 1, column + 2):
                if (cell := terrain.sighted(x, y)) != OUT_OF_SIGHT:
                    buffer.put(at + i64(dungeon.cells[cell]), 1)
                at += KINDS
        buffer.put(self.place, column)
        buffer.put(self.place + 1, row)
        buffer.put(self.phase + dungeon.phase, 1)
        for side in range(i64(0) if dungeon.phase == WALKING else i64(4)):
            buffer.put(self.faced + side, terrain.step(dungeon.position, side) == dungeon.faced)
        _numbers(dungeon.player, self.player, buffer)
        if dungeon.phase == FIGHTING:
            _numbers(dungeon.enemy, self.enemy, buffer)
        buffer.put(self.gains, dungeon.gold)
        buffer.put(self.gains + 1, dungeon.need)
        buffer.put(self.gains + 2, dungeon.level)
        buffer.put(self.gains + 3, dungeon.kills)
        if self.rows > 0:
            self._memory(dungeon, column, row, buffer)

    def _memory(self, dungeon: Dungeon, column: i64, row: i64, buffer: ObservationBuffer) -> None:
        terrain, columns = dungeon.rules.terrain, self.columns
        seen, cells = dungeon.seen(), dungeon.cells
        for y in range(self.rows):
            first = (window_start(row, terrain.height) + y) * terrain.width
            first += window_start(column, terrain.width)
            for x in range(columns):
                if seen[first + x] != UNSEEN:
                    kind = i64(cells[first + x])
                    buffer.put_small(self.memory + (y * columns + x) * KINDS + kind, 1)

    def mark_legal(self, state: State, buffer: ObservationBuffer) -> None:
        dungeon = cast(Dungeon, state)  # known to be one, its objections are inlined
        for action in range(i64(DRINK + 1)):
            buffer.allow(action, dungeon.objection(action) is None)

    def returns(self, state: State, seat: i64) -> float:
        return state.score(seat) / 1_000 if state.over else 0.0


def _numbers(fighter: Fighter, at: i64, buffer: ObservationBuffer) -> None:
    buffer.put(at, fighter.health)
    buffer.put(at + 1, fighter.max_health)
    buffer.put(at + 2, fighter.experience)
    buffer.put(at + 3, fighter.damage)
    buffer.put(at + 4, fighter.armour)
    buffer.put(at + 5, fighter.critical)
    buffer.put(at + 6, fighter.potions)


ENCODING: Final = DungeonEncoding
