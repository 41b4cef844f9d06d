"""The expert's reasons in words, for hints and lessons."""

from wartable.games.dungeon.ai import expert
from wartable.games.dungeon.ai.expert import Decision
from wartable.games.dungeon.ai.odds import by_move, compared
from wartable.games.dungeon.rules import DECLINE, Dungeon
from wartable.words import counted

_REASONS = {
    expert.GATHER: "The nearest gold is {way}.",
    expert.EXPLORE: "The nearest cell that you have not seen is {way}.",
    expert.SEARCH: "You must fight to see more of the map. The finish may be {way}.",
    expert.OPEN: "The finish is {way}. Every way there takes a fight.",
    expert.LOOT: "An enemy drops {loot:,} gold, and that is worth the risk.",
    expert.LEAVE: "You know of no more gold that you can reach. The finish is {way}.",
    expert.RETREAT: "Another fight is not worth risking your {gold:,} gold. The finish is {way}.",
    expert.PRESS: "The enemy has {left:,} health left. You do not need a potion yet.",
    expert.SLAY: "The enemy has {left:,} health left, so your next blow kills it.",
    expert.RESCUE: "You have {health:,} health, so the enemy's next blow could kill you.",
    expert.BAIT: "You get the whole potion now, and the enemy may drink its own too early.",
}


def reason(dungeon: Dungeon, decision: Decision) -> str:
    player, route = dungeon.player, decision.route
    if decision.motive == expert.TABLE:
        return compared(by_move(dungeon))
    if decision.motive == expert.PRESS and player.potions == 0:
        return "You have no potion."
    if decision.motive == expert.PRESS and (waste := wasted(dungeon)):
        return f"A potion now would waste {waste:,} of its {dungeon.rules.potion_heal:,} health."
    way = ""
    if route:
        way = f"{counted(route.steps, 'step')} away"
        way += f", past {counted(route.fights, 'enemy', 'enemies')}" if route.fights else ""
        way += " if you go round this enemy" if decision.action == DECLINE else ""
    return _REASONS[decision.motive].format(
        way=way,
        loot=dungeon.rules.loot,
        gold=dungeon.gold,
        left=dungeon.enemy.health,
        health=player.health,
    )


def wasted(dungeon: Dungeon) -> int:
    """How much of a potion would pass the maximum now."""
    player = dungeon.player
    return max(0, player.health + dungeon.rules.potion_heal - player.max_health)
