# mypyc: compile
"""Battleship for a learning agent. Alone, each miss costs 1."""

from typing import Final, cast, final

from mypy_extensions import i64

from wartable.engine.contract import Rules, State
from wartable.engine.encoding import Encoding, Sheet
from wartable.games.battleship.rules import Battle, BattleshipRules
from wartable.games.battleship.sea import ACROSS, HIT, MISS, WATER, Sea

DEFAULTS: Final = {"solo": True}


@final
class BattleshipEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        chart, self.solo = cast(BattleshipRules, rules).chart, rules.seats == 1
        self.area, longest = chart.area, chart.fleet[0]
        for sea, ships in (("their", "wrecks"), ("own", "ships"))[: rules.seats]:
            self.flags(f"{sea} sea: misses", self.area)
            self.flags(f"{sea} sea: hits", self.area)
            self.amounts(f"{sea} sea: {ships}", self.area, longest, -longest, longest)
        self.status = self.size
        self.amounts("their ships afloat", 1, len(chart.fleet), 0, len(chart.fleet))
        if not self.solo:
            self.amounts("length to place", 1, longest, 0, longest)
            self.flags("their fleet is ready, own move", 2)

    def observe(self, state: State, seat: i64, sheet: Sheet) -> None:
        battle = cast(Battle, state)
        theirs = battle.sea(1 - seat)
        self._sea(theirs, 0, False, sheet)
        sheet.put(self.status, theirs.afloat)
        if not self.solo:
            own = battle.sea(seat)
            self._sea(own, self.area * 3, True, sheet)
            sheet.put(self.status + 1, 0 if own.is_ready() else own.chart.fleet[own.placed])
            sheet.put(self.status + 2, theirs.is_ready())
            sheet.put(self.status + 3, battle.to_move == seat)

    def _sea(self, sea: Sea, at: i64, is_own: bool, sheet: Sheet) -> None:
        area, marks = self.area, sea.marks
        for cell in range(area):
            sheet.put(at + cell, marks[cell] == MISS)
            sheet.put(at + area + cell, marks[cell] >= HIT)
        # A ship's cells hold its length, negative if it lies down, so ships that touch stay apart.
        for ship in range(len(sea.berths)):
            berth, length = sea.berths[ship], sea.chart.fleet[ship]
            if berth != WATER and (is_own or sea.unhit[ship] == 0):
                signed = length if berth % 2 == ACROSS or length == 1 else -length
                for part in range(length):
                    sheet.put(at + 2 * area + berth // 2 + part * sea.chart.stride(berth), signed)

    def earnings(self, state: State, seat: i64) -> float:
        if not self.solo:
            return super().earnings(state, seat)
        battle = cast(Battle, state)
        hits: i64 = 0
        for ship in range(len(battle.theirs.unhit)):
            hits += battle.theirs.chart.fleet[ship] - battle.theirs.unhit[ship]
        return float(hits - battle.shots(0))


ENCODING: Final = BattleshipEncoding
