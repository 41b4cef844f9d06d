"""The chance to win a fight, and the score to be expected on a map that is taken as known.

A fight that is too long to work out has no odds.
"""

from functools import lru_cache
from itertools import pairwise
from statistics import fmean

from wartable.engine.advice import Odds
from wartable.games.dungeon.ai.campaign import HORIZON, Campaign, FightCost, middle
from wartable.games.dungeon.ai.duel import MOST_CELLS, Duel, TooBig
from wartable.games.dungeon.ai.known_map import KnownMap
from wartable.games.dungeon.rules import ALWAYS, FIGHTING, Dungeon, DungeonRules, Fighter
from wartable.games.dungeon.terrain import FINISH, GOLD
from wartable.words import percent

SLICES = 12  # of an enemy's range of health, and at most of its range of critical chance
LEAST_HELP = 0.001  # potions that add less to the chance are not mentioned


def fight_odds(dungeon: Dungeon) -> Odds | None:
    """Where the chance rests on potions, the chance without them stands beside it."""
    moves = by_move(dungeon) if dungeon.phase == FIGHTING else {}
    win = max(moves.values()) if moves else win_chance(dungeon)
    if win is None:
        return None
    is_exact = moves or len(_enemies(dungeon.rules, dungeon.player)) == 1
    figures = {"win": win, "method": "exact" if is_exact else "grid"} | moves
    summary = f"You win this fight {percent(win)} of the time."
    if dungeon.player.potions > 0:
        dry = win_chance(dungeon, drinks=False)
        if dry is not None and win - dry > LEAST_HELP and percent(win) != percent(dry):
            figures["without_potions"] = dry
            summary = (
                f"You win {percent(win)} of the time with potions, and {percent(dry)} without."
            )
    if "drink" in moves and percent(moves["attack"]) != percent(moves["drink"]):
        summary = compared(moves)
    return Odds(summary, figures)


def compared(moves: dict[str, float]) -> str:
    attack, drink = percent(moves["attack"]), percent(moves["drink"])
    return f"You win {attack} of the time if you attack now, and {drink} if you drink."


def by_move(dungeon: Dungeon) -> dict[str, float]:
    """The chance after each move in a fight, with the best use of potions from then on."""
    duel = Duel(dungeon.rules, dungeon.player, dungeon.enemy, MOST_CELLS)
    try:
        drink = {"drink": duel.drinking()} if dungeon.player.potions > 0 else {}
        return {"attack": duel.attacking()} | drink
    except TooBig:
        return {}


def win_chance(dungeon: Dungeon, drinks: bool = True) -> float | None:
    """In this fight or else in the next, with the best use of potions or with none."""
    player = dungeon.player.copy()
    potions = player.potions = player.potions if drinks else 0
    if dungeon.phase == FIGHTING:
        return _mean_chance(dungeon.rules, player, [(dungeon.enemy, 1)])
    numbers = (player.max_health, player.damage, player.armour, player.critical, potions)
    return _against_any_enemy(dungeon.rules, player.health, numbers)


@lru_cache(maxsize=256)
def _against_any_enemy(
    rules: DungeonRules, health: int, numbers: tuple[int, int, int, int, int]
) -> float | None:
    """A review asks again for every guess at the map."""
    player = Fighter(*numbers)
    player.health = health
    return _mean_chance(rules, player, _enemies(rules, player))


def _mean_chance(
    rules: DungeonRules, player: Fighter, enemies: list[tuple[Fighter, float]]
) -> float | None:
    chances, cells = [], MOST_CELLS
    for enemy, _ in enemies:
        duel = Duel(rules, player, enemy, cells)
        try:
            chances.append(duel.best())
        except TooBig:
            return None
        cells = duel.cells
    return fmean(chances, [weight for _, weight in enemies])


def _enemies(rules: DungeonRules, player: Fighter) -> list[tuple[Fighter, float]]:
    """Enemies that stand for all that may be drawn, each with its weight."""
    health, critical = rules.enemy_health, rules.enemy_critical
    # The weakest and the strongest count a little, so that only a certainty reads 0% or 100%.
    weights = dict.fromkeys(zip(health, critical, strict=True), 0.0001)
    # The chance jumps wherever an enemy needs one more blow, so no slice may span such a place.
    blow = max(player.damage - rules.enemy_armour, 1)
    jumps = range(health[0] + -health[0] % blow + 1, health[1] + 1, blow)
    healths = _slices(health, SLICES, jumps if len(jumps) <= 2 * SLICES else range(0))
    criticals = _slices(critical, 2 + (critical[1] - critical[0]) * (SLICES - 2) // ALWAYS)
    for one, share in healths.items():
        weights |= {(one, other): share * part for other, part in criticals.items()}
    return [(rules.new_enemy(*numbers), weight) for numbers, weight in weights.items()]


def _slices(span: tuple[int, int], count: int, also_at: range = range(0)) -> dict[int, float]:
    """A range cut evenly, and also at some places: each slice's middle, and its share."""
    size = span[1] - span[0] + 1
    cuts = {span[0] + index * size // count for index in range(count + 1)}.union(also_at)
    return {(low + high) // 2: (high - low) / size for low, high in pairwise(sorted(cuts))}


def prospects(dungeon: Dungeon) -> float:
    """Between fights, when the player may choose the next one or leave."""
    campaign, forced = _campaign(dungeon, must_fight=False)
    if not campaign.costs:
        return campaign.gold_after[0]
    reserve = campaign.costs[0].reserve(dungeon.player)
    fighting = next_win(dungeon) * campaign.worth_once_won(reserve, forced)
    return fighting if forced else max(fighting, campaign.gold_after[0])


def prospects_of_winner(dungeon: Dungeon, wasted: int = 0) -> float:
    """If the enemy before the player is beaten, and this much of a potion is wasted meanwhile."""
    campaign, forced = _campaign(dungeon, must_fight=True)
    reserve = campaign.costs[0].reserve(dungeon.player) - wasted
    return campaign.worth_once_won(max(reserve, 1.0), forced)


def next_win(dungeon: Dungeon) -> float:
    """The chance in this fight or the next. It is rough for a very long one, so never show it."""
    player = dungeon.player
    if (win := win_chance(dungeon)) is not None:
        return win
    cost = FightCost(dungeon.rules, player, dungeon.enemy if dungeon.phase == FIGHTING else None)
    return cost.survival(cost.reserve(player))


def _campaign(dungeon: Dungeon, must_fight: bool) -> tuple[Campaign, int]:
    """The fights in the expert's order, and how many come before the way out is open."""
    rules, known = dungeon.rules, KnownMap(dungeon, fog=False)
    pile = middle(rules.pile_gold)
    gold = dungeon.gold + pile * known.clear(dungeon.position)
    piles = [known.clear(dungeon.faced)] if must_fight else []  # that each fight opens
    piles += _fight_towards(FINISH, known)
    forced = len(piles)
    piles += _fight_towards(GOLD, known)
    if rules.loot:
        piles += [0] * (known.enemies - len(piles))
    prizes = [float(rules.loot + pile * opened) for opened in piles]
    if len(prizes) > HORIZON:
        prizes[HORIZON - 1 :] = [sum(prizes[HORIZON - 1 :])]
    campaign = Campaign(dungeon, float(gold), prizes)
    if dungeon.phase == FIGHTING:
        campaign.costs[0] = FightCost(rules, dungeon.player, dungeon.enemy)
    return campaign, forced


def _fight_towards(goal: int, known: KnownMap) -> list[int]:
    piles: list[int] = []
    while len(piles) < HORIZON and (route := known.route(1 << goal)) and route.fights:
        piles.append(known.clear(route.first_enemy))
    return piles
