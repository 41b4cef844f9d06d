# mypyc: compile
"""Dungeon for a learning agent. The finish earns the score, in thousands."""

from typing import Final, cast, final

from mypy_extensions import i64

from wartable.engine.contract import Rules, State
from wartable.engine.encoding import Encoding
from wartable.engine.sheet import Sheet
from wartable.games.dungeon.fighter import ALWAYS, Fighter
from wartable.games.dungeon.rules import (
    DRINK,
    FIGHTING,
    WALKING,
    WINDOW,
    Dungeon,
    DungeonRules,
    window_start,
)
from wartable.games.dungeon.terrain import OUT_OF_SIGHT

KINDS: Final = 4  # empty, enemy, gold, finish


@final
class DungeonEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        terrain, memory = cast(DungeonRules, rules).terrain, cast(DungeonRules, rules).memory
        self.sight = self.flags("sight", 9 * KINDS)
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

    def _fighter(self, who: str) -> i64:
        start = self.amounts(f"{who}: health, maximum, experience", 3, 1_000, 0)
        self.amounts(f"{who}: damage, armour", 2, 100, 0)
        self.amounts(f"{who}: critical chance", 1, ALWAYS, 0)
        self.amounts(f"{who}: potions", 1, 10, 0)
        return start

    def observe(self, state: State, seat: i64, sheet: Sheet) -> None:
        dungeon = cast(Dungeon, state)
        terrain = dungeon.rules.terrain
        column, row = dungeon.position % terrain.width, dungeon.position // terrain.width
        at = self.sight
        for y in range(row - 1, row + 2):
            for x in range(column - 1, column + 2):
                if (cell := terrain.sighted(x, y)) != OUT_OF_SIGHT:
                    sheet.put(at + i64(dungeon.cells[cell]), 1)
                at += KINDS
        sheet.put(self.place, column)
        sheet.put(self.place + 1, row)
        sheet.put(self.phase + dungeon.phase, 1)
        for side in range(i64(0) if dungeon.phase == WALKING else i64(4)):
            sheet.put(self.faced + side, terrain.step(dungeon.position, side) == dungeon.faced)
        _numbers(dungeon.player, self.player, sheet)
        if dungeon.phase == FIGHTING:
            _numbers(dungeon.enemy, self.enemy, sheet)
        sheet.put(self.gains, dungeon.gold)
        sheet.put(self.gains + 1, dungeon.need)
        sheet.put(self.gains + 2, dungeon.level)
        sheet.put(self.gains + 3, dungeon.kills)
        for y in range(self.rows):
            first = (window_start(row, terrain.height) + y) * terrain.width
            first += window_start(column, terrain.width)
            for x in range(self.columns):
                if dungeon.has_seen(first + x):
                    kind = i64(dungeon.cells[first + x])
                    sheet.put(self.memory + (y * self.columns + x) * KINDS + kind, 1)

    def mark_legal(self, state: State, sheet: Sheet) -> None:
        dungeon = cast(Dungeon, state)  # known to be one, its objections are inlined
        for action in range(i64(DRINK + 1)):
            sheet.allow(action, dungeon.objection(action) is None)

    def earnings(self, state: State, seat: i64) -> float:
        return state.score(seat) / 1_000 if state.over else 0.0


def _numbers(fighter: Fighter, at: i64, sheet: Sheet) -> None:
    sheet.put(at, fighter.health)
    sheet.put(at + 1, fighter.max_health)
    sheet.put(at + 2, fighter.experience)
    sheet.put(at + 3, fighter.damage)
    sheet.put(at + 4, fighter.armour)
    sheet.put(at + 5, fighter.critical)
    sheet.put(at + 6, fighter.potions)


ENCODING: Final = DungeonEncoding
