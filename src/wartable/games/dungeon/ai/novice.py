"""How Dungeon's lower levels play in a lapse."""

from wartable.engine.bots import Bot, Seat
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.games.dungeon.ai.expert import guess_of, plan_for
from wartable.games.dungeon.ai.known_map import KnownMap
from wartable.games.dungeon.rules import WALKING
from wartable.games.dungeon.terrain import FINISH


class Novice(Bot):
    """It leaves as soon as it knows a free way out."""

    def choose(self, seat: Seat) -> int:
        dungeon = guess_of(seat)
        if dungeon.phase == WALKING and (known := KnownMap(dungeon)).shows_finish:
            way_out = known.route(1 << FINISH)
            if way_out is not None and way_out.fights == 0:
                return way_out.direction
        return plan_for(dungeon).action


def mood(seat: Seat) -> Dice:
    """It lasts until the next fight, or the player would turn back at every step."""
    player = guess_of(seat).player
    return Seed.of(player.health << 32 | player.experience).dice(BOTS, 0)
