# mypyc: compile
"""Sky Wars for a learning agent. Each move earns 1, as it scores."""

from typing import Final, cast, final

from mypy_extensions import i64

from wartable.engine.contract import Rules, State
from wartable.engine.encoding import NOT_FORCED, Encoding
from wartable.engine.sheet import Sheet
from wartable.games.skywars.rules import AGGRESSIVE, NO_LIMIT, OUTSIDE, PASSIVE, Sky, SkyWarsRules

DEFAULTS: Final = {"preset": "pilot"}


@final
class SkyWarsEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        sky = cast(SkyWarsRules, rules)
        self.area = sky.size * sky.size
        self.master = self.flags("master ship", self.area)
        self.enemies = self.size
        for name in sky.names:
            self.amounts(f"{name} counts", self.area, 1, 0)
        self.mode = self.flags("last move was aggressive", 1)
        self.left = self.amounts("aggressive moves left", 1, sky.aggressive_moves, NO_LIMIT)
        self.score = self.amounts("moves, kills", 2, 100, 0)

    def observe(self, state: State, seat: i64, sheet: Sheet) -> None:
        sky = cast(Sky, state)
        sheet.put(self.master + sky.master, 1)
        for enemy in range(len(sky.squares)):
            at = self.enemies + sky.types[enemy] * self.area + sky.squares[enemy]
            sheet.put(at, sheet.get(at) + 1)
        sheet.put(self.mode, sky.mode)
        sheet.put(self.left, sky.aggressive_left)
        sheet.put(self.score, sky.moves)
        sheet.put(self.score + 1, sky.kills)

    def mark_legal(self, state: State, sheet: Sheet) -> None:
        sky = cast(Sky, state)
        if not sky.rules.steer:
            super().mark_legal(state, sheet)
            return
        ahead, may_attack = sky.rules.ahead[sky.master], sky.aggressive_left != 0
        for heading in range(len(ahead)):
            is_inside = ahead[heading] != OUTSIDE
            sheet.allow(2 * heading + PASSIVE, is_inside)
            sheet.allow(2 * heading + AGGRESSIVE, is_inside & may_attack)

    def forced_action(self, state: State) -> i64:
        if cast(Sky, state).aggressive_left != 0:  # there is a mode to choose
            return NOT_FORCED
        return super().forced_action(state)

    def earnings(self, state: State, seat: i64) -> float:
        return float(cast(Sky, state).moves)


ENCODING: Final = SkyWarsEncoding
