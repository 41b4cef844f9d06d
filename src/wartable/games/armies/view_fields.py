"""What an Armies bot sees."""

from typing import Annotated, Literal, TypedDict


class UnitType(TypedDict):
    """A type of unit."""

    name: Annotated[str, "The type's name, as in the action `enlist archers`."]
    code: Annotated[str, "Its short name, as in the unit `HC7`."]
    strong_against: Annotated[
        list[str], "The names of the types against which it has more power than against its own."
    ]


class Units(TypedDict):
    """An army in battle. A unit has the same index in each list, even when it is destroyed."""

    type: Annotated[list[int], "Each unit's type, as an index into `types`."]
    soldiers: Annotated[list[int], "How many soldiers each unit has left."]
    attacking: Annotated[list[bool], "Whether each unit attacks, and does not defend."]
    target: Annotated[
        list[int], "For each unit, the index of the enemy that it attacks or the ally it defends."
    ]
    bonus: Annotated[list[bool], "Whether each unit has the defensive strategy's extra power."]
    left_by_type: Annotated[list[int], "How many units are left, for each of `types`."]
    soldiers_by_type: Annotated[list[int], "How many soldiers are left, for each of `types`."]


class Army(TypedDict):
    """One player's army."""

    size: Annotated[int, "How many units it has when it is complete."]
    enlisted: Annotated[
        list[int] | None,
        "How many units it has of each of `types`, which in a draft is secret until the battle.",
    ]
    strategy: Annotated[
        Literal["aggressive", "cooperative", "defensive", "mixed"] | None,
        "Its strategy, if it is your army and you have chosen one.",
    ]
    units: Annotated[Units | None, "Its units, once the battle has begun."]


class ArmiesView(TypedDict):
    """All that a player can see in Armies."""

    phase: Annotated[
        Literal["draft", "strategy", "battle"],
        "Whether it is time to enlist units, to choose a strategy, or to fight.",
    ]
    round: Annotated[int, "How many clashes have been fought."]
    soldiers: Annotated[int, "How many soldiers a unit starts with."]
    types: Annotated[list[UnitType], "Every type of unit in this game."]
    strategies: Annotated[dict[str, str], "What each strategy does, by its name."]
    armies: Annotated[list[Army], "Each seat's army: yours is number `seat`."]


VIEW = ArmiesView
