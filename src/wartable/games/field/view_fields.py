"""What a Field bot sees."""

from typing import Annotated, NamedTuple, TypedDict


class Dice(NamedTuple):
    """How many dice each side rolls for a capture."""

    attack: Annotated[int, "How many dice the attacker rolls."]
    defence: Annotated[int, "How many dice the defender rolls."]


class Boost(NamedTuple):
    """The sum of the boosts on one square. Each number may be negative."""

    damage: Annotated[int, "What the square adds to its holder's attack."]
    defence: Annotated[int, "What the square adds to its holder's defence."]
    coins: Annotated[int, "The coins for the first side to take the square, and after that 0."]


class Side(TypedDict):
    """One player's numbers."""

    attack: Annotated[int, "What it adds to its dice when it tries a capture."]
    defence: Annotated[int, "What it adds to its dice when the other side tries a capture."]
    attack_deficit: Annotated[int, "How far its true attack is below 0."]
    defence_deficit: Annotated[int, "How far its true defence is below 0."]
    hearts: Annotated[int, "How many hearts it has left."]
    coins: Annotated[int, "Its coins, which can be below 0."]
    captured: Annotated[int, "How many times it has taken a square."]
    lost: Annotated[int, "How many times it has lost a square."]
    paths: Annotated[list[list[int]], "Those of `lines` in which it holds every square."]


class Prices(TypedDict):
    """What each kind of sabotage costs, in coins."""

    attack: Annotated[int, "The price of `weaken attack`."]
    defence: Annotated[int, "The price of `weaken defence`."]
    square: Annotated[int, "The price of sabotaging a square."]


class FieldView(TypedDict):
    """All that a player can see in Field."""

    size: Annotated[int, "How many squares are along each side of the grid."]
    die_sides: Annotated[int, "How many sides a die has."]
    dice: Annotated[Dice, "How many dice each side rolls for a capture."]
    weaken_by: Annotated[int, "How far a sabotage lowers attack or defence."]
    steal: Annotated[bool, "Whether a square that you sabotage becomes yours, and not free."]
    lines: Annotated[
        list[list[int]], "Each line that can be a path, as its squares' indexes in `holders`."
    ]
    turn: Annotated[int, "The number of this turn, from 1."]
    holders: Annotated[
        list[int | None], "The seat that holds each square, if any, row by row from the top left."
    ]
    boosts: Annotated[list[Boost], "What each square gives, in the same order as `holders`."]
    sides: Annotated[list[Side], "Each seat's numbers: yours are number `seat`."]
    prices: Annotated[Prices, "What each kind of sabotage costs in this move."]


VIEW = FieldView
