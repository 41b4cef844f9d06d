"""What a Battleship bot sees."""

from typing import Annotated, TypedDict


class Sea(TypedDict):
    """One player's sea."""

    ready: Annotated[bool, "Whether all its ships are placed."]
    marks: Annotated[
        str, "One sign for each cell, row by row: `.` not shot at, `o` miss, `x` hit, `X` sunk."
    ]
    sunk: Annotated[list[list[str]], "Each sunk ship, as a list of its cells, such as `B7`."]
    ships: Annotated[
        list[list[str]] | None,
        "Each placed ship's cells, which only the sea's owner sees until the game ends.",
    ]


class BattleshipView(TypedDict):
    """All that a player can see in Battleship."""

    size: Annotated[int, "How many cells are along each side of a sea."]
    fleet: Annotated[list[int], "The length of each ship in a fleet, longest first."]
    touching: Annotated[bool, "Whether ships may touch each other."]
    placing: Annotated[bool, "Whether the fleets are still being placed."]
    seas: Annotated[
        list[Sea | None],
        "Each seat's sea: you shoot at number `1 - seat`, and in a solo game you have none.",
    ]


VIEW = BattleshipView
