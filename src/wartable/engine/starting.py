"""Starts a match from Python's keywords, or from a game that was played in bulk."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from wartable.engine import text
from wartable.engine.dice import Seed
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.engine.options import Options
from wartable.engine.registry import find_game
from wartable.engine.settings import Settings


def new(
    game: str,
    *,
    seed: int | None = None,
    preset: str | None = None,
    rules: text.FilePath | None = None,
    names: Sequence[str] = (),
    **options: object,
) -> Match:
    """Start a match. Options are keywords; one that people keep in a file may be its path."""
    settings = settings_of(game, preset, rules, **options)
    return Match(settings.game, settings.options(), seed, names)


def settings_of(
    game: str, preset: str | None = None, rules: text.FilePath | None = None, **options: object
) -> Settings:
    settings = Settings(find_game(game), preset, None if rules is None else text.read(rules))
    for flag, kind in settings.game.files.items():
        if paths := _paths(options.get(kind.option)):
            settings.files[flag] = [text.read(path) for path in paths]
            del options[kind.option]
    settings.changes = options
    return settings


def _paths(value: object) -> list[Path]:
    if isinstance(value, os.PathLike) or (isinstance(value, str) and "\n" not in value):
        return [Path(value)]
    if isinstance(value, list | tuple) and all(isinstance(one, os.PathLike) for one in value):
        return [Path(one) for one in value]
    return []


def replayed(
    game: Game, options: Options, seed: Seed, actions: Iterable[int], players: Sequence[str] = ()
) -> Match:
    """The match of a game that was played in bulk."""
    match = Match(game, options, seed.number(), players=players)
    for action in actions:
        match._check_length(match._line.position + 1)
        match._line.add(match._line.rules.actions[action], None)
    return match
