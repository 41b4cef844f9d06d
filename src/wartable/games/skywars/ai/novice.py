"""How Sky Wars' lower levels play in a lapse."""

from typing import cast

from wartable.engine.bots import Bot, Seat
from wartable.games.skywars.ai.expert import evaluator_for
from wartable.games.skywars.rules import PASSIVE, Sky


class Novice(Bot):
    """It stays passive, and flies to any square but the worst."""

    def choose(self, seat: Seat) -> int:
        sky = cast(Sky, seat.guess())
        lives = evaluator_for(sky.rules).lives(sky)
        passive = sorted((one for one in lives if one % 2 == PASSIVE), key=lives.__getitem__)
        return seat.dice.choice(passive[1:] or passive)
