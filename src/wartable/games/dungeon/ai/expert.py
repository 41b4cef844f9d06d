# mypyc: compile
"""The expert: take the unguarded gold, clear a way to the finish, then fight while it pays."""

from typing import Final, final

from mypy_extensions import i64

from wartable.engine.bots import Bot, Seat
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.games.dungeon.ai.campaign import HORIZON, Campaign, FightCost, middle
from wartable.games.dungeon.ai.duel import MOST_CELLS, Blows, Duel, TooBig
from wartable.games.dungeon.ai.known_map import FAR_FOG, FOG, KnownMap, Route
from wartable.games.dungeon.rules import ATTACK, DECLINE, DRINK, FIGHT, FIGHTING, WALKING, Dungeon
from wartable.games.dungeon.terrain import ENEMY, FINISH, GOLD

SAFE: Final = 0.99999  # a fight this likely to be won needs no closer look
LEAST_GAIN: Final = 0.002  # a smaller gain in winning chance is not worth a potion
ANY_FOG: Final = 1 << FOG | 1 << FAR_FOG

# Why the expert walks where it does.
GATHER: Final = 0
EXPLORE: Final = 1
SEARCH: Final = 2
OPEN: Final = 3
LOOT: Final = 4
LEAVE: Final = 5
RETREAT: Final = 6

# Why it attacks or drinks.
PRESS: Final = 7
SLAY: Final = 8
RESCUE: Final = 9
BAIT: Final = 10
TABLE: Final = 11


@final
class Decision:
    def __init__(self, action: i64, motive: i64, route: Route | None = None) -> None:
        self.action = action
        self.motive = motive
        self.route = route


@final
class Expert(Bot):
    def choose(self, seat: Seat) -> i64:
        return plan_for(guess_of(seat)).action


def guess_of(seat: Seat) -> Dungeon:
    dungeon = seat.guess()
    assert isinstance(dungeon, Dungeon)
    return dungeon


def plan_for(dungeon: Dungeon) -> Decision:
    if dungeon.phase == FIGHTING:
        return _plan_blow(dungeon)
    decision = _plan_walk(dungeon, KnownMap(dungeon))
    if dungeon.phase != WALKING:
        ahead = dungeon.rules.terrain.step(dungeon.position, decision.action)
        decision.action = FIGHT if ahead == dungeon.faced or decision.motive == LOOT else DECLINE
    return decision


def _plan_walk(dungeon: Dungeon, known: KnownMap) -> Decision:
    """The aim changes only when something is seen, taken or slain, so the walk cannot loop."""
    rules = dungeon.rules
    wanted: i64 = 1 << GOLD
    if not known.shows_finish or known.piles > 0:
        wanted |= ANY_FOG
    treasure = known.route(wanted)
    if treasure is not None and treasure.fights == 0:
        return _towards(treasure, known)

    way_out = known.route(1 << FINISH if known.shows_finish else 1 << FAR_FOG)
    assert way_out is not None
    if way_out.fights > 0 or not known.shows_finish:
        return Decision(way_out.direction, OPEN if known.shows_finish else SEARCH, way_out)
    if treasure is not None:
        if _is_fight_worthwhile(dungeon, known, treasure.fights):
            return _towards(treasure, known)
    elif rules.loot > 0 and known.enemies > 0:
        to_enemy = known.route(1 << ENEMY | ANY_FOG)
        if to_enemy is not None and to_enemy.fights == 0:
            return _towards(to_enemy, known)
        if to_enemy is None:
            return Decision(way_out.direction, LEAVE, way_out)
        if _is_fight_worthwhile(dungeon, known, 0):
            return Decision(to_enemy.direction, LOOT, to_enemy)
    else:
        return Decision(way_out.direction, LEAVE, way_out)
    return Decision(way_out.direction, RETREAT, way_out)


def _towards(route: Route, known: KnownMap) -> Decision:
    return Decision(route.direction, GATHER if known.cells[route.end] == GOLD else EXPLORE, route)


def _is_fight_worthwhile(dungeon: Dungeon, known: KnownMap, fights_per_pile: i64) -> bool:
    """Whether one more fight is better than leaving now."""
    rules = dungeon.rules
    cost = FightCost(rules, dungeon.player)
    reserve = cost.reserve(dungeon.player)
    if cost.survival(reserve) > SAFE:
        return True
    for_piles = fights_per_pile * known.piles
    prizes: list[float] = []
    for fight in range(1, min(known.enemies, HORIZON) + 1):
        opens = fight <= for_piles and fight % fights_per_pile == 0
        if rules.loot > 0 or fight <= for_piles:
            prizes.append(float(rules.loot + (middle(rules.pile_gold) if opens else 0)))
    if not prizes:
        return False
    gold = float(dungeon.gold)
    once_won = Campaign(dungeon, gold, prizes).worth_once_won(reserve, 1)
    return cost.survival(reserve) * once_won > gold


def _plan_blow(dungeon: Dungeon) -> Decision:
    rules, player, enemy = dungeon.rules, dungeon.player, dungeon.enemy
    dealt = Blows(player, enemy, rules.critical_factor)
    if enemy.health <= dealt.plain:
        return Decision(ATTACK, SLAY)
    if player.potions == 0:
        return Decision(ATTACK, PRESS)
    cost = FightCost(rules, player, enemy)
    if cost.survival(cost.reserve(player)) < SAFE:
        duel = Duel(rules, player, enemy, MOST_CELLS)
        try:
            edge = duel.drinking() - duel.attacking()
        except TooBig:
            edge = 0.0
        if abs(edge) > LEAST_GAIN:
            return Decision(DRINK if edge > 0 else ATTACK, TABLE)
    missing = player.max_health - player.health
    if cost.potion > 0 and missing > 0:
        if player.health <= Blows(enemy, player, rules.critical_factor).critical:
            return Decision(DRINK, RESCUE)
        # A turn spent while the enemy is only scratched may draw out its potion for little.
        scratched = 0 < enemy.max_health - enemy.health <= 2 * dealt.plain
        if missing >= rules.potion_heal and enemy.potions > 0 and scratched:
            return Decision(DRINK, BAIT)
    return Decision(ATTACK, PRESS)


@final
class Novice(Bot):
    """In a lapse, a lower level leaves as soon as it knows a free way out."""

    def choose(self, seat: Seat) -> i64:
        dungeon = guess_of(seat)
        if dungeon.phase == WALKING and (known := KnownMap(dungeon)).shows_finish:
            way_out = known.route(1 << FINISH)
            if way_out is not None and way_out.fights == 0:
                return way_out.direction
        return plan_for(dungeon).action


def mood(seat: Seat) -> Dice:
    """A lapse lasts until the next fight, or the player would turn back at every step."""
    player = guess_of(seat).player
    return Seed(player.health, player.experience).dice(BOTS, 0)
