"""What a Dungeon bot sees."""

from typing import Annotated, Literal, TypedDict

from wartable.engine.view_fields import Place


class Cell(TypedDict):
    """A cell that you can see."""

    position: Annotated[Place, "Where the cell is."]
    sign: Annotated[
        Literal["-", "G", "E", "F", "P"],
        "What is there: `-` nothing, `G` gold, `E` an enemy, `F` the finish, `P` you.",
    ]


class Fighter(TypedDict):
    """You, or an enemy."""

    health: Annotated[int, "The health that is left."]
    max_health: Annotated[int, "The most health that a potion can bring it to."]
    damage: Annotated[int, "The health that its blow takes, before armour."]
    armour: Annotated[int, "How much is subtracted from each blow that it gets."]
    critical: Annotated[float, "The chance that its blow is critical, in percent."]
    potions: Annotated[int, "How many potions it has."]
    experience: Annotated[int, "Your experience in this level, or what an enemy gives if killed."]


class DungeonView(TypedDict):
    """All that the player can see in Dungeon."""

    width: Annotated[int, "How many columns the map has."]
    height: Annotated[int, "How many rows the map has."]
    corner: Annotated[Place, "Where the first sign of `rows` is on the map."]
    rows: Annotated[
        list[str],
        "Up to 31 by 31 cells of the map around you, with the signs of `sight` and `#` for fog.",
    ]
    sight: Annotated[list[Cell], "Your own cell, and the cells around it that you can see."]
    position: Annotated[Place, "Where you are."]
    phase: Annotated[
        Literal["walking", "facing", "fighting"],
        "What you are doing: when `facing` an enemy, you must fight or decline.",
    ]
    faced: Annotated[Place | None, "Where the enemy is, while you face it or fight it."]
    player: Annotated[Fighter, "Your own numbers."]
    enemy: Annotated[Fighter | None, "The enemy's numbers, during a fight."]
    gold: Annotated[int, "Your gold, which is your score if you reach the finish."]
    level: Annotated[int, "Your level, from 1."]
    need: Annotated[int, "You gain a level when your experience is more than this."]
    kills: Annotated[int, "How many enemies you have killed."]
    in_danger: Annotated[bool, "Whether the enemy could survive your attack, and then kill you."]


VIEW = DungeonView
