"""Dungeon's events, in words."""

from collections.abc import Sequence

from wartable.engine.contract import Event
from wartable.engine.game import Outcome
from wartable.words import listed

_SENTENCES = {
    "walk": "You walk {direction} to {position[0]},{position[1]}.",
    "gold": "You find {amount:,} gold, and now have {gold:,}.",
    "face": "An enemy blocks the way at {position[0]},{position[1]}.",
    "decline": "You stay where you are.",
    "finish": "You reach the finish with {gold:,} gold!",
    "death": "You die, and lose all your gold.",
}


def narrate(event: Event, names: Sequence[str]) -> str:
    yours = event.get("by") == "player"
    match event["kind"]:
        case "fight":
            enemy = event["enemy"]
            return (
                f"The enemy has {enemy['health']:,} health. "
                f"Killing it gives you {enemy['experience']:,} experience."
            )
        case "blow":
            return _blow(event, yours)
        case "drink":
            who, verb = ("You drink", "gain") if yours else ("The enemy drinks", "gains")
            gain = f"{event['gain']:,}" if event["gain"] else "no"
            return f"{who} a potion, and {verb} {gain} health."
        case "kill":
            gains = [f"{event['experience']:,} experience"]
            gains += [f"{event['loot']:,} gold"] if event["loot"] else []
            gains += ["a potion"] if event["potion"] else []
            return f"You kill the enemy, and gain {listed(gains)}."
        case "level":
            player = event["player"]
            return (
                f"You reach level {event['level']:,}! You have {player['health']:,} health, "
                f"{player['damage']:,} damage and {player['armour']:,} armour."
            )
    return _SENTENCES[event["kind"]].format_map(event)


def _blow(event: Event, yours: bool) -> str:
    if event["harm"] == 0:
        whose, armour = ("Your", "the enemy's") if yours else ("The enemy's", "your")
        return f"{whose} blow does not get through {armour} armour."
    hits, has = ("You hit", "The enemy has") if yours else ("The enemy hits", "You have")
    critical = "Critical! " if event["critical"] else ""
    return f"{critical}{hits} for {event['harm']:,}. {has} {event['left']:,} health."


def verdict(outcome: Outcome, names: Sequence[str]) -> str:
    ending = "You win!" if outcome.winner == 0 else "You lose."
    return f"{ending} Score: {outcome.scores[0]:,}."
