"""Finds games: the installed ones by their entry points, and those that the user brings.

A name can come from anyone, as in a record or a web request, so `find_game` never reads a file.
Only `open_game` does, and only the command line and Python's callers reach it.
"""

import os
import sys
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from wartable.engine.errors import BadInput, printable, quoted, unknown
from wartable.engine.game import Game
from wartable.engine.game_file import GameFile, file_of
from wartable.engine.options import check_types
from wartable.engine.parts import check_spelling

GameArgument = Game | str | os.PathLike[str]  # a game, its name, or the path of its .py file

# By name, the games that are not installed and that this process has been given.
OWN: dict[str, Game] = {}
# Those that came with a worker's job. A cluster's threads may be working for different people.
SENT: ContextVar[Mapping[str, Callable[[], Game]]] = ContextVar("sent")


class UnknownGame(BadInput):
    """No game of this name is installed or has been given."""


@cache
def _entries() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="wartable.games")}


def _entry(name: str) -> EntryPoint | None:
    return _entries().get(name) or _entries().get(name.lower().replace(" ", ""))


def find_game(name: str) -> Game:
    if unpack := SENT.get({}).get(name):
        return unpack()
    if name in OWN:
        return OWN[name]
    if (entry := _entry(name)) is None:
        raise UnknownGame(unknown("game", name, [*_entries(), *OWN]))
    return _installed(entry)


def stored_game(name: str) -> Game:
    """The game that a record or a tournament's folder names."""
    try:
        return find_game(name)
    except UnknownGame as error:
        raise UnknownGame(
            f"{error} If the game is in a file, add --game-file FILE.py to the command. "
            "In Python, give the game or its file to load, as game=."
        ) from None


def open_game(given: GameArgument) -> Game:
    """From here on, `find_game` knows the game by its name."""
    if isinstance(given, str) and not given.lower().endswith(".py"):
        return find_game(given)
    if isinstance(given, str | os.PathLike):
        return _adopted(GameFile.read(given).game())
    if not isinstance(given, Game):
        raise BadInput(f"Give a game's name, its .py file or a Game, not {quoted(given)}.")
    return _adopted(given)


def all_games() -> list[Game]:
    """Every game that loads, in menu order. One broken plug-in does not hide the rest."""
    games = list(OWN.values())
    for name in _entries():
        try:
            games.append(find_game(name))
        except BadInput as error:
            print(error, file=sys.stderr)
    return sorted(games, key=lambda game: (game.menu_place, game.name))


def is_installed(game: Game) -> bool:
    if (entry := _entries().get(game.name)) is None:
        return False
    installed = _installed(entry)
    return game in map(installed.at_version, installed.rules_versions)


def _adopted(game: Game) -> Game:
    """A newer game from the same place takes over the name, as when a cell is run again."""
    if is_installed(game):
        return game
    _check(game)
    if not (game.name.isascii() and game.name.replace("-", "").replace("_", "").isalnum()):
        raise BadInput(  # it goes into addresses and the names of files
            f"A game's name holds only English letters, digits, - and _, not {quoted(game.name)}."
        )
    taken = f"The name '{game.name}' of the game in {printable(_origin(game))} is taken by"
    if entry := _entry(game.name):
        if file_of(game) and _origin(game) == _origin(_installed(entry)):
            return _installed(entry)
        raise BadInput(f"{taken} an installed game. Give it another name.")
    if (other := _origin(OWN.get(game.name, game))) != _origin(game):
        raise BadInput(f"{taken} the game in {printable(other)}. Give it another name.")
    OWN[game.name] = game
    return game


def _origin(game: Game) -> str:
    if file := file_of(game):
        return file.path
    path = getattr(sys.modules.get(game.rules.__module__), "__file__", None)
    return os.path.realpath(path) if path else game.rules.__module__


@cache
def _installed(entry: EntryPoint) -> Game:
    try:
        game = entry.load()
    except Exception as error:  # a plug-in can fail in any way
        raise BadInput(f"The game '{entry.name}' does not load: {error!r}") from error
    if not isinstance(game, Game):
        raise BadInput(f"The entry point {entry.value} is not a wartable Game.")
    if game.name != entry.name:  # its records could never be loaded
        raise BadInput(f"The entry point '{entry.name}' must have its game's name, '{game.name}'.")
    _check(game)
    return game


def _check(game: Game) -> None:
    try:
        check_spelling(game.package)
        check_types(game.options)
    except BadInput as error:
        raise BadInput(f"The game {quoted(game.name)} does not load: {error}") from None
