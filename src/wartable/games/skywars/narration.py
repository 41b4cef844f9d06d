"""Sky Wars' events, in words."""

from collections import Counter
from collections.abc import Sequence

from wartable.engine.contract import Event
from wartable.engine.words import listed


def narrate(event: Event, names: Sequence[str]) -> str:
    match event["kind"]:
        case "flight":
            column, row = event["master"]
            return (
                f"Move {event['move']}: the master ship flies to {column},{row}, {event['mode']}."
            )
        case "spawn":
            return f"One {event['enemy']} comes through the hole."
    met: Counter[str] = Counter(event["enemies"])
    enemies = listed([f"{number} {name}{'s' * (number > 1)}" for name, number in met.items()])
    if event["fatal"]:
        return f"The master ship meets {enemies}, and is destroyed!"
    return f"The master ship destroys {enemies}."
