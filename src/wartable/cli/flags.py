"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from wartable.engine import text
from wartable.engine.errors import BadInput, quoted
from wartable.engine.registry import find_game
from wartable.engine.settings import Settings

app = typer.Typer(
    help="Five turn-based games on one engine. With no command, choose one from a menu.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name.")]
Players = Annotated[
    str | None, typer.Option("--players", metavar="A,B", help="A player for each seat.")
]
SeedText = Annotated[
    str | None, typer.Option("--seed", metavar="N", help="From 0 to 2^64-1; fresh by default.")
]
PresetName = Annotated[
    str | None, typer.Option("--preset", metavar="NAME", help="A named set of options.")
]
RulesPath = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE.toml", help="Options from a rules file.")
]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An option. Repeatable.")
]
BoostsPath = Annotated[
    Path | None, typer.Option("--boosts", metavar="FILE", help="A boosts table.")
]
MapPath = Annotated[Path | None, typer.Option("--map", metavar="FILE", help="A map.")]
LayoutPaths = Annotated[
    list[Path] | None, typer.Option("--layout", metavar="FILE", help="A fleet; once for each seat.")
]
DataFolder = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="The folder of autosaved games.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def settings_from(
    game: str,
    preset: str | None,
    rules: Path | None,
    changes: list[str] | None,
    boosts: Path | None,
    map_: Path | None,
    layouts: list[Path] | None,
) -> Settings:
    settings = Settings(find_game(game), preset, text.read(rules) if rules else None)
    settings.changes = dict(map(key_and_value, changes or ()))
    paths = {"boosts": [boosts] if boosts else [], "map": [map_] if map_ else [], "layout": layouts}
    settings.files = {flag: list(map(text.read, given)) for flag, given in paths.items() if given}
    return settings


def key_and_value(change: str) -> tuple[str, str]:
    key, equals, value = change.partition("=")
    if not equals:
        raise BadInput(f"Write an option as KEY=VALUE, such as size=4, not {quoted(change)}.")
    return key.strip(), value


def player_list(players: str | None) -> list[str]:
    return [player.strip().lower() for player in players.split(",")] if players else []
