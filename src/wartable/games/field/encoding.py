# mypyc: compile
"""Field for a learning agent. "Own" is the observing seat's."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.contract import Rules, State
from wartable.engine.encoding import Encoding, Sheet
from wartable.games.field.rules import CAPTURE, Field, FieldRules
from wartable.games.field.side import Side

BOOST: Final = 10  # the unit of attack, defence and counts of squares
COINS: Final = 10_000


@final
class FieldEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        squares = self.squares = cast(FieldRules, rules).squares
        self.can_amend = True
        self.held = self.flags("own squares", squares)
        self.flags("their squares", squares)
        self.damage = self.amounts("damage boosts", squares, BOOST)
        self.defence = self.amounts("defence boosts", squares, BOOST)
        self.coins = self.amounts("coin boosts", squares, COINS)
        self.sides = self.size
        for whose in ("own", "their"):
            self.amounts(f"{whose} attack, defence, hearts, captured, lost", 5, BOOST, 0)
            self.amounts(f"{whose} coins", 1, COINS)
            self.flags(f"{whose} path", 1)
        self.prices = self.amounts("prices: attack, defence, square", 3, COINS, 0)
        self.turn = self.amounts("turns played", 1, 100, 0)
        self.own_move = self.flags("own move", 1)

    def observe(self, state: State, seat: i64, sheet: Sheet) -> None:
        field = cast(Field, state)
        for square in range(self.squares):
            sheet.put(self.damage + square, field.boosts.damage[square])
            sheet.put(self.defence + square, field.boosts.defence[square])
            self._square(field, seat, square, sheet)
        self._status(field, seat, sheet)

    def amend(self, state: State, seat: i64, sheet: Sheet, actions: vec[i64], first: i64) -> None:
        field = cast(Field, state)
        for index in range(first, len(actions)):
            square = actions[index] - CAPTURE
            if square >= 0:  # a capture or, past them, a sabotage
                square -= self.squares * i64(square >= self.squares)
                self._square(field, seat, square, sheet)
        self._status(field, seat, sheet)

    def _square(self, field: Field, seat: i64, square: i64, sheet: Sheet) -> None:
        holder = field.holder[square]
        sheet.put(self.held + square, holder == seat)
        sheet.put(self.held + self.squares + square, holder == 1 - seat)
        sheet.put(self.coins + square, field.coins_on(square))

    def _status(self, field: Field, seat: i64, sheet: Sheet) -> None:
        _side(field.side(seat), self.sides, sheet)
        _side(field.side(1 - seat), self.sides + 7, sheet)
        sheet.put(self.prices, field.attack_price)
        sheet.put(self.prices + 1, field.defence_price)
        sheet.put(self.prices + 2, field.square_price)
        sheet.put(self.turn, (field.moves + field.over) // 2)
        sheet.put(self.own_move, field.to_move == seat)


def _side(side: Side, at: i64, sheet: Sheet) -> None:
    sheet.put(at, side.attack)
    sheet.put(at + 1, side.defence)
    sheet.put(at + 2, side.hearts)
    sheet.put(at + 3, side.captured)
    sheet.put(at + 4, side.lost)
    sheet.put(at + 5, side.coins)
    sheet.put(at + 6, side.paths > 0)


ENCODING: Final = FieldEncoding
