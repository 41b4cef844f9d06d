# mypyc: compile
"""Battleship for a learning agent. In a solo game, each miss costs 1."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from wartable.encoding.base import NOT_FORCED, Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.engine.contract import Rules, State
from wartable.games.battleship.rules import Battle, BattleshipRules
from wartable.games.battleship.sea import ACROSS, HIT, SUNK, UNSHOT, WATER, Sea

DEFAULTS: Final = {"solo": True}


@final
class BattleshipEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        chart, self.solo = cast(BattleshipRules, rules).chart, rules.seats == 1
        self.can_update, self.pays_only_at_end = True, not self.solo
        self.area, longest = chart.area, chart.fleet[0]
        self.water: i64 = chart.area - sum([int(length) for length in chart.fleet])
        for sea, ships in (("their", "wrecks"), ("own", "ships"))[: rules.seats]:
            self.flags(f"{sea} sea: misses", self.area)
            self.flags(f"{sea} sea: hits", self.area)
            self.amounts(f"{sea} sea: {ships}", self.area, longest, -longest, longest)
        self.mark_planes(0, chart.size, chart.size)
        self.status = self.size
        self.amounts("their ships afloat", 1, len(chart.fleet), 0, len(chart.fleet))
        if not self.solo:
            self.amounts("length to place", 1, longest, 0, longest)
            self.flags("their fleet is ready, own move", 2)

    def observe(self, state: State, seat: i64, buffer: ObservationBuffer) -> None:
        battle = cast(Battle, state)
        self._sea(battle.sea(1 - seat), 0, False, buffer)
        if not self.solo:
            self._sea(battle.sea(seat), self.area * 3, True, buffer)
        self._status(battle, seat, buffer)

    def mark_legal(self, state: State, buffer: ObservationBuffer) -> None:
        battle = cast(Battle, state)  # known to be one, its objections are inlined
        for action in range(battle.action_count):
            buffer.allow(action, battle.objection(action) is None)

    def forced_action(self, state: State) -> i64:
        battle = cast(Battle, state)
        if not battle.placing and battle.theirs.unshot > 1:
            return NOT_FORCED
        return super().forced_action(state)

    def update(
        self,
        state: State,
        seat: i64,
        buffer: ObservationBuffer,
        actions: vec[i32],
        first: i64,
        end: i64,
    ) -> None:
        battle = cast(Battle, state)
        theirs, has_placed = battle.sea(1 - seat), False
        for index in range(first, end):
            action = i64(actions[index])
            if action >= self.area:
                has_placed = True
                continue
            self._cell(theirs, action, 0, buffer)
            buffer.allow(action, theirs.marks[action] == UNSHOT)
            if not self.solo:
                self._cell(battle.sea(seat), action, self.area * 3, buffer)
        self._status(battle, seat, buffer)
        if has_placed:
            self._sea(battle.sea(seat), self.area * 3, True, buffer)
            self.mark_legal(state, buffer)

    def _status(self, battle: Battle, seat: i64, buffer: ObservationBuffer) -> None:
        theirs = battle.sea(1 - seat)
        buffer.put(self.status, theirs.afloat)
        if not self.solo:
            own = battle.sea(seat)
            buffer.put(self.status + 1, 0 if own.is_ready() else own.chart.fleet[own.placed])
            buffer.put(self.status + 2, theirs.is_ready())
            buffer.put(self.status + 3, battle.to_move == seat)

    def _sea(self, sea: Sea, at: i64, is_own: bool, buffer: ObservationBuffer) -> None:
        marks = sea.marks
        for cell in range(self.area):
            if marks[cell] != UNSHOT:
                self._cell(sea, cell, at, buffer)
        if is_own:
            for ship in range(len(sea.berths)):
                if sea.berths[ship] != WATER:
                    self._ship(sea, ship, at, buffer)

    def _cell(self, sea: Sea, cell: i64, at: i64, buffer: ObservationBuffer) -> None:
        mark = sea.marks[cell]
        grid = at + self.area * i64(mark >= HIT)  # the hits, or else the misses
        buffer.put(grid + cell, mark != UNSHOT)
        if mark == SUNK:
            self._ship(sea, i64(sea.ship_at[cell]), at, buffer)

    def _ship(self, sea: Sea, ship: i64, at: i64, buffer: ObservationBuffer) -> None:
        """Its cells get its length, negative if it lies down, to tell touching ships apart."""
        berth, length = sea.berths[ship], sea.chart.fleet[ship]
        signed = length if berth % 2 == ACROSS or length == 1 else -length
        for part in range(length):
            buffer.put(at + 2 * self.area + berth // 2 + part * sea.chart.stride(berth), signed)

    def returns(self, state: State, seat: i64) -> float:
        if not self.solo:
            return super().returns(state, seat)
        return float(-cast(Battle, state).theirs.misses)

    def worst_return(self, state: State, seat: i64) -> float:
        if not self.solo:
            return super().worst_return(state, seat)
        return float(-self.water)


ENCODING: Final = BattleshipEncoding
