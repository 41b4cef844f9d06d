"""Every game for Gymnasium and PettingZoo. Importing this registers the environments."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wartable import extras
from wartable.engine.errors import BadInput
from wartable.engine.registry import GameArgument, all_games, is_installed, open_game
from wartable.runs import packing  # noqa: F401 (it lets a Game be copied and pickled)

if TYPE_CHECKING:
    from wartable.rl.turns import TurnEnv
    from wartable.rl.vector import GameVectorEnv

__all__ = ["aec", "register", "selfplay"]

_NAMES: dict[str, str] = {}  # the game behind each of Gymnasium's names


def aec(game: GameArgument, **options: Any) -> "TurnEnv":
    """A game as a PettingZoo environment, with an agent in each seat."""
    from wartable.rl.turns import TurnEnv

    return TurnEnv(game, **options)


def selfplay(game: GameArgument, num_envs: int = 1, **options: Any) -> "GameVectorEnv":
    """A batch in which the caller moves for every seat. Its rewards have a column for each."""
    from wartable.rl.vector import GameVectorEnv

    if "seat" in options:
        raise BadInput("In self-play the caller moves for every seat, so it takes no seat.")
    return GameVectorEnv(game, num_envs, seat=None, **options)


def register(game: GameArgument) -> str:
    """Make a game known to Gymnasium. Returns the name to give to `make` and `make_vec`."""
    import gymnasium

    found = open_game(game)
    name = f"wartable/{''.join(filter(str.isalnum, found.title.title()))}-v0"
    if _NAMES.setdefault(name, found.name) != found.name:
        raise BadInput(f"{name} is the game '{_NAMES[name]}'. Give '{found.name}' another title.")
    gymnasium.registry.pop(name, None)
    gymnasium.register(
        name,
        "wartable.rl.single:GameEnv",
        vector_entry_point="wartable.rl.vector:GameVectorEnv",
        kwargs={"game": found.name if is_installed(found) else found},
    )
    return name


extras.require("rl", "wartable.rl")
for _game in all_games():
    with suppress(BadInput):  # of two games with one title, the first keeps the name
        register(_game)
