"""Battleship's events, in words."""

from collections.abc import Sequence

from wartable.engine.contract import Event
from wartable.engine.game import Outcome, plain_verdict
from wartable.words import counted


def narrate(event: Event, names: Sequence[str]) -> str:
    name = names[event["seat"]]
    match event["kind"]:
        case "place":
            ships = event["ships"]
            what = _ship(ships[0]) if len(ships) == 1 else f"{len(ships)} ships"
            return f"{name} places {what}."
        case "ready":
            return f"{name}'s fleet is ready."
    result = f"sunk! It was {_ship(event['ship'])}" if event["ship"] else event["result"]
    return f"{name} fires at {event['cell']}: {result}."


def _ship(cells: list[str]) -> str:
    where = f"at {cells[0]}" if len(cells) == 1 else f"from {cells[0]} to {cells[-1]}"
    return f"a ship of {counted(len(cells), 'cell')}, {where}"


def verdict(outcome: Outcome, names: Sequence[str]) -> str:
    if len(names) == 1 and outcome.winner == 0:
        return f"The fleet is sunk, in {counted(outcome.metrics['shots'], 'shot')}."
    return plain_verdict(outcome, names)
