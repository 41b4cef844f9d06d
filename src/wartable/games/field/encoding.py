# mypyc: compile
"""Field for a learning agent. "Own" is the observing seat's."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from wartable.encoding.base import NOT_FORCED, Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.engine.contract import Rules, State
from wartable.games.field.rules import (
    CAPTURE,
    STRIKE,
    WEAKEN_ATTACK,
    WEAKEN_DEFENCE,
    Field,
    FieldRules,
)
from wartable.games.field.side import Side

BOOST: Final = 10  # the unit of attack, defence and counts of squares
COINS: Final = 10_000
NO_SEAT: Final = 2

# Where each part begins, counted in whole grids.
OWN_GRID: Final = 0
THEIR_GRID: Final = 1
DAMAGE_GRID: Final = 2
DEFENCE_GRID: Final = 3
COIN_GRID: Final = 4
STATUS: Final = 5
# Offsets within the status.
PURSE: Final = 5
SIDE: Final = 7
PRICES: Final = 2 * SIDE
SQUARE_PRICE: Final = PRICES + 2


@final
class FieldEncoding(Encoding):
    def lay_out(self, rules: Rules) -> None:
        size, squares = cast(FieldRules, rules).size, cast(FieldRules, rules).squares
        self.can_update = self.pays_only_at_end = True
        self.flags("own squares", squares)
        self.flags("their squares", squares)
        self.amounts("damage boosts", squares, BOOST)
        self.amounts("defence boosts", squares, BOOST)
        self.amounts("coin boosts", squares, COINS)
        self.mark_planes(0, size, size)
        for whose in ("own", "their"):
            self.amounts(f"{whose} attack, defence, hearts, captured, lost", 5, BOOST, 0)
            self.amounts(f"{whose} coins", 1, COINS)
            self.flags(f"{whose} path", 1)
        self.amounts("prices: attack, defence, square", 3, COINS, 0)
        self.amounts("turns played", 1, 100, 0)
        self.flags("own move", 1)

    def observe(self, state: State, seat: i64, buffer: ObservationBuffer) -> None:
        field = cast(Field, state)
        squares = field.rules.squares
        for square in range(squares):
            buffer.put_small(DAMAGE_GRID * squares + square, field.damage_on[square])
            buffer.put_small(DEFENCE_GRID * squares + square, field.defence_on[square])
            buffer.put(COIN_GRID * squares + square, field.coins_on[square])
            _holder(field, seat, square, buffer)
        _status(field, seat, buffer)

    def mark_legal(self, state: State, buffer: ObservationBuffer) -> None:
        field = cast(Field, state)
        for square in range(field.rules.squares):
            buffer.allow(CAPTURE + square, i64(field.holder[square]) != field.mover.seat)
        _mark_sabotages(field, buffer)
        _mark_first_three(field, buffer)

    def forced_action(self, state: State) -> i64:
        field = cast(Field, state)
        if field.rules.squares - field.mover.held > 1:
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
        field = cast(Field, state)
        rules, victim = field.rules, _victim(field)
        for index in range(first, end):
            # An action with no square rewrites square 0, which is harmless and saves a branch.
            square = i64(rules.square_of[i64(actions[index])])
            holder = _holder(field, seat, square, buffer)
            buffer.allow(CAPTURE + square, holder != seat)
            buffer.allow(rules.first_sabotage + square, holder == victim)
            if buffer.get(COIN_GRID * rules.squares + square) != 0:  # coins go, and never come
                buffer.put(COIN_GRID * rules.squares + square, field.coins_on[square])
        if _affordability_may_have_changed(field, victim, buffer):
            _mark_sabotages(field, buffer)
        _mark_first_three(field, buffer)
        _status(field, seat, buffer)


def _victim(field: Field) -> i64:
    """The seat whose squares the mover can afford to sabotage, or NO_SEAT."""
    rival = field.rival.seat
    return rival if field.mover.coins >= field.square_price else i64(NO_SEAT)


def _affordability_may_have_changed(field: Field, victim: i64, buffer: ObservationBuffer) -> bool:
    """Whether the mover could pay for a square at its last move and cannot now, or the reverse.

    The buffer still holds that move's purse and price. They share a unit, so rounding to int8
    leaves only a tie in doubt.
    """
    at = STATUS * field.rules.squares
    had_spare = buffer.get(at + PURSE) - buffer.get(at + SQUARE_PRICE)
    return (had_spare == 0) | ((had_spare > 0) == (victim == NO_SEAT))


def _mark_sabotages(field: Field, buffer: ObservationBuffer) -> None:
    buffer.allow_where(field.rules.first_sabotage, field.holder, _victim(field))


def _mark_first_three(field: Field, buffer: ObservationBuffer) -> None:
    buffer.allow(STRIKE, field.mover.has_path())
    buffer.allow(WEAKEN_ATTACK, field.mover.coins >= field.attack_price)
    buffer.allow(WEAKEN_DEFENCE, field.mover.coins >= field.defence_price)


def _holder(field: Field, seat: i64, square: i64, buffer: ObservationBuffer) -> i64:
    """Writes who holds the square, and returns it."""
    holder, squares = i64(field.holder[square]), field.rules.squares
    buffer.put_small(OWN_GRID * squares + square, holder == seat)
    buffer.put_small(THEIR_GRID * squares + square, holder == 1 - seat)
    return holder


def _status(field: Field, seat: i64, buffer: ObservationBuffer) -> None:
    at, is_own_move = STATUS * field.rules.squares, field.to_move == seat
    _side(field.mover, at + SIDE * i64(not is_own_move), buffer)
    _side(field.rival, at + SIDE * i64(is_own_move), buffer)
    buffer.put(at + PRICES, field.attack_price)
    buffer.put(at + PRICES + 1, field.defence_price)
    buffer.put(at + SQUARE_PRICE, field.square_price)
    buffer.put(at + PRICES + 3, (field.moves + field.over) >> 1)
    buffer.put_small(at + PRICES + 4, is_own_move)


def _side(side: Side, at: i64, buffer: ObservationBuffer) -> None:
    buffer.put_five_small(at, (side.attack, side.defence, side.hearts, side.captured, side.lost))
    buffer.put(at + PURSE, side.coins)
    buffer.put_small(at + 6, side.has_path())


ENCODING: Final = FieldEncoding
