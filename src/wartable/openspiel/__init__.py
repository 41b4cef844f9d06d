"""Every game for OpenSpiel. Importing this registers the game `wartable` with it."""

from wartable import extras

extras.require("openspiel", "wartable.openspiel")

from wartable.config.settings import settings_of  # noqa: E402
from wartable.engine.files import FilePath  # noqa: E402
from wartable.engine.registry import GameArgument  # noqa: E402
from wartable.openspiel.adapter import SpielGame, parameters_of  # noqa: E402

__all__ = ["load"]


def load(
    game: GameArgument,
    *,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> SpielGame:
    """The game as a `pyspiel.Game`. The options are those of `wartable.new`."""
    settings = settings_of(game, preset, rules, **options)
    return SpielGame(parameters_of(settings.game, settings.options()))
