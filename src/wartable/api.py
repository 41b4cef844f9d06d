"""Starts and opens matches, for `import wartable`."""

from collections.abc import Sequence

from wartable.config import text
from wartable.config.settings import settings_of
from wartable.engine.errors import BadInput, BadRecord, printable
from wartable.engine.files import FilePath
from wartable.engine.match import Match
from wartable.engine.record import MAX_RECORD_BYTES
from wartable.engine.registry import GameArgument, open_game
from wartable.engine.saves import loading
from wartable.engine.work import completed


def new(
    game: GameArgument,
    *,
    seed: int | None = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    names: Sequence[str] = (),
    **options: object,
) -> Match:
    """Start a match. Options are keywords; one that people keep in a file may be its path."""
    settings = settings_of(game, preset, rules, **options)
    return Match(settings.game, settings.options(), seed, names)


def load(path: FilePath, game: GameArgument | None = None) -> Match:
    """Open a record. It is replayed and checked whole, or BadRecord is raised.

    A game that is not installed must be given, as a Game or as its .py file.
    """
    given = None if game is None else open_game(game)
    try:
        source = text.read(path, MAX_RECORD_BYTES)
    except BadInput as error:
        raise BadRecord(str(error)) from None
    try:
        return completed(loading(source.text, given))
    except BadRecord as error:
        raise BadRecord(f"{printable(source.name)}: {error}") from None
