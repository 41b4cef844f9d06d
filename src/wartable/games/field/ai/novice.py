"""How Field's lower levels play in a lapse."""

from typing import cast

from wartable.engine.bots import Bot, Seat
from wartable.games.field.rules import CAPTURE, STRIKE, Field


class Novice(Bot):
    """It adds to any line that it has begun, and never spends a coin or looks at the other side."""

    def choose(self, seat: Seat) -> int:
        if seat.allows(STRIKE):
            return STRIKE
        field = cast(Field, seat.guess())
        lines = field.rules.lines
        begun = [at for at in range(len(lines)) if field.mover.gaps(at) < field.rules.size]
        line = lines[seat.dice.choice(begun or range(len(lines)))]
        return seat.dice.choice([CAPTURE + at for at in line if seat.allows(CAPTURE + at)])
