# mypyc: compile
"""Field for a learning agent. "Own" is the observing seat's."""

from typing import Final, cast, final

from mypy_extensions import i64

from wartable.engine.contract import Rules, State
from wartable.engine.encoding import Encoding, Sheet
from wartable.games.field.rules import Field, FieldRules, Side

BOOST: Final = 10  # the unit of attack, defence and counts of squares
COINS: Final = 10_000


@final
class FieldEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        squares = cast(FieldRules, rules).squares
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
        squares, holder, boosts = field.rules.squares, field.holder, field.boosts
        for square in range(squares):
            sheet.put(self.held + square, holder[square] == seat)
            sheet.put(self.held + squares + square, holder[square] == 1 - seat)
            sheet.put(self.damage + square, boosts.damage[square])
            sheet.put(self.defence + square, boosts.defence[square])
            sheet.put(self.coins + square, field.coins_on(square))
        _side(field, field.side(seat), self.sides, sheet)
        _side(field, field.side(1 - seat), self.sides + 7, sheet)
        sheet.put(self.prices, field.attack_price)
        sheet.put(self.prices + 1, field.defence_price)
        sheet.put(self.prices + 2, field.square_price)
        sheet.put(self.turn, (field.moves + field.over) // 2)
        sheet.put(self.own_move, field.to_move == seat)


def _side(field: Field, side: Side, at: i64, sheet: Sheet) -> None:
    sheet.put(at, side.attack)
    sheet.put(at + 1, side.defence)
    sheet.put(at + 2, side.hearts)
    sheet.put(at + 3, side.captured)
    sheet.put(at + 4, side.lost)
    sheet.put(at + 5, side.coins)
    sheet.put(at + 6, field.has_path(side.seat))


ENCODING: Final = FieldEncoding
