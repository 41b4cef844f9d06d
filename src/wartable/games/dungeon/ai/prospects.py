"""The score to be expected with good play, on a map that is taken as known."""

from wartable.games.dungeon.ai.campaign import HORIZON, Campaign, FightCost, middle
from wartable.games.dungeon.ai.known_map import KnownMap
from wartable.games.dungeon.ai.odds import win_chance
from wartable.games.dungeon.rules import FIGHTING, Dungeon
from wartable.games.dungeon.terrain import FINISH, GOLD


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
