# mypyc: compile
"""Field's `classic` computer, and its novice."""

from typing import cast, final

from mypy_extensions import i8, i64

from wartable.engine.bots import Bot, Seat
from wartable.engine.dice import Dice
from wartable.games.field.rules import CAPTURE, STRIKE, WEAKEN_ATTACK, WEAKEN_DEFENCE, Field


@final
class Classic(Bot):
    def choose(self, seat: Seat) -> i64:
        field, dice = cast(Field, seat.guess()), seat.dice
        if field.moves < 2:
            return _capture(field, dice)
        rival = field.rival.seat
        can_pay = field.mover.coins >= field.square_price
        if can_pay and field.has_path(rival):
            squares = sorted({square for path in field.paths(rival) for square in path})
            return field.rules.first_sabotage + squares[dice.below(len(squares))]
        if seat.allows(STRIKE):
            return STRIKE
        if dice.below(2) == 0:
            return _capture(field, dice)
        fifth = dice.below(5)
        if fifth < 4:
            weaken: i64 = WEAKEN_ATTACK if fifth < 2 else WEAKEN_DEFENCE
            return weaken if seat.allows(weaken) else _capture(field, dice)
        if can_pay and i8(rival) in field.holder:
            return _any_square(field, field.rules.first_sabotage, dice)
        return _capture(field, dice)


def _capture(field: Field, dice: Dice) -> i64:
    return _any_square(field, CAPTURE, dice)


def _any_square(field: Field, first_action: i64, dice: Dice) -> i64:
    while True:
        action = first_action + dice.below(field.rules.squares)
        if field.objection(action) is None:
            return action


@final
class Novice(Bot):
    """In a lapse, a lower level adds to any line that it has begun, and ignores all else."""

    def choose(self, seat: Seat) -> i64:
        if seat.allows(STRIKE):
            return STRIKE
        field = cast(Field, seat.guess())
        lines = field.rules.lines
        begun = [at for at in range(len(lines)) if field.mover.gaps(at) < field.rules.size]
        line = lines[seat.dice.choice(begun or range(len(lines)))]
        return seat.dice.choice([CAPTURE + at for at in line if seat.allows(CAPTURE + at)])
