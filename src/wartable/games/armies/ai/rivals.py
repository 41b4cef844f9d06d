"""What to expect of each player, from who they are and what has been seen of their army."""

from dataclasses import dataclass

from wartable.engine.dice import Dice, odds
from wartable.games.armies.ai.expert import strategies_for
from wartable.games.armies.ai.forecast import KnownArmy
from wartable.games.armies.ai.mix import Army
from wartable.games.armies.ai.plans import DraftPlan, plans_for, weighted_draw
from wartable.games.armies.orders import AGGRESSIVE, COOPERATIVE, STRATEGIES
from wartable.games.armies.rules import ArmiesRules
from wartable.games.armies.units import NONE

# How often each level below the expert plays cooperative. Otherwise it plays aggressive.
LAPSES = {"level1": 1, "level2": 0.5, "level3": 0}


@dataclass(frozen=True)
class Side:
    """A player before the battle. Their army may be unfinished or unseen, and so their strategy."""

    player: str
    army: Army
    strategy: int = NONE


Sides = tuple[Side, ...]  # by seat


def is_predictable(player: str) -> bool:
    """A built-in bot chooses by a known method. A person or an outside bot does not."""
    return player in (*STRATEGIES, *LAPSES, "random", "expert")


def draw_army(rules: ArmiesRules, sides: Sides, seat: int, dice: Dice) -> KnownArmy:
    """What the seat might bring to one battle. A player with no known method chooses at random."""
    side, size = sides[seat], rules.sizes[seat]
    army, strategy = side.army, side.strategy
    if side.player == "expert" and sum(army) < size:
        army = weighted_draw(plans_for(rules, seat), dice).army
    if strategy == NONE:
        if side.player == "expert":
            strategy = weighted_draw(experts_plans(rules, sides, seat, army), dice).strategy
        elif side.player in LAPSES:
            strategy = COOPERATIVE if dice.happens(odds(LAPSES[side.player])) else AGGRESSIVE
        elif side.player in STRATEGIES:
            strategy = STRATEGIES.index(side.player)
    return KnownArmy(list(army), size, strategy)


def experts_plans(rules: ArmiesRules, sides: Sides, seat: int, army: Army) -> list[DraftPlan]:
    """What the expert would play with this army."""
    seen = (0,) * len(army) if rules.drafts[1 - seat] else sides[1 - seat].army
    return strategies_for(rules, seat, army, seen)


def assumption(player: str, drafts: bool) -> str:
    """What `draw_army` expects of an opponent, in a sentence."""
    if player == "expert":
        return "This assumes that the expert chooses as it usually does."
    if player in LAPSES:
        return "This assumes that the computer chooses as it usually does at this level."
    if player in STRATEGIES:
        army = ", with a random army" if drafts else ""
        return f"This assumes that the computer plays {player}{army}."
    who = "the computer" if player == "random" else "the opponent"
    return f"This assumes that {who} picks {'an army and ' if drafts else ''}a strategy at random."
