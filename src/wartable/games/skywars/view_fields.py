"""What a Sky Wars bot sees."""

from typing import Annotated, Literal, TypedDict

from wartable.engine.view_fields import Place


class Enemy(TypedDict):
    """An enemy ship in the sky."""

    type: Annotated[int, "Its type, as an index into `types`."]
    square: Annotated[Place, "Where it is."]


class EnemyType(TypedDict):
    """A type of enemy ship."""

    name: Annotated[str, "The type's name."]
    look: Annotated[str, "The sign that shows it on the board."]
    speed: Annotated[int, "How many squares it flies in one move."]
    strength: Annotated[int, "How many enemies it counts as."]


class SkyWarsView(TypedDict):
    """All that the player can see in Sky Wars."""

    size: Annotated[int, "How many squares are along each side of the sky."]
    steer: Annotated[bool, "Whether an action has a direction too, as in `north passive`."]
    master: Annotated[Place, "Where your ship is."]
    mode: Annotated[Literal["passive", "aggressive"], "Your ship's mode in its last move."]
    aggressive_left: Annotated[
        int | None, "How many more moves may be aggressive, if there is a limit."
    ]
    enemies: Annotated[list[Enemy], "The enemies that are in the sky."]
    types: Annotated[list[EnemyType], "Every type of enemy in this game."]
    moves: Annotated[int, "How many moves you have made, which is your score."]
    kills: Annotated[int, "How many enemies you have destroyed."]


VIEW = SkyWarsView
