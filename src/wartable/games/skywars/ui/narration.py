"""Sky Wars' events, in words."""

from collections import Counter
from collections.abc import Sequence

from wartable.engine.contract import Event, View
from wartable.engine.game import Outcome
from wartable.words import counted, listed


def narrate(event: Event, names: Sequence[str]) -> str:
    match event["kind"]:
        case "flight":
            column, row = event["master"]
            mode = event["mode"]
            return f"Move {event['move']}: the ship flies to {column},{row} in {mode} mode."
        case "spawn":
            return f"One {event['enemy']} comes through the hole."
    met: Counter[str] = Counter(event["enemies"])
    enemies = listed([counted(number, name, _plural(name)) for name, number in met.items()])
    if event["fatal"]:
        return f"The master ship meets {enemies}, and is destroyed!"
    return f"The master ship destroys {enemies}."


def _plural(name: str) -> str:
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def attackers(view: View) -> list[int]:
    """The enemies that destroyed the ship, by index. No others stay on its square."""
    return [at for at, enemy in enumerate(view["enemies"]) if enemy["square"] == view["master"]]


def verdict(outcome: Outcome, names: Sequence[str]) -> str:
    moves, kills = outcome.metrics["moves"], outcome.metrics["kills"]
    return (
        f"The master ship is lost. Score: {counted(moves, 'move')}, with {counted(kills, 'kill')}."
    )
