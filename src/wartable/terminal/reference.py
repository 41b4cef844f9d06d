"""A game's rules, options, presets, players and view, as one Markdown page."""

from collections.abc import Sequence

from wartable.config.option_text import as_typed, description, expectation
from wartable.config.options import fields
from wartable.config.rulebook import filled, markdown_table
from wartable.config.settings import Settings
from wartable.engine import view_fields
from wartable.engine.game import Game
from wartable.terminal.screen import open_console


def print_reference(game: Game, markdown: bool, preset: str | None) -> None:
    from rich.markdown import Markdown

    console, page = open_console(), reference(game, preset)
    if markdown:
        console.file.write(page)
    else:
        console.print(Markdown(page))


def reference(game: Game, preset_name: str | None = None) -> str:
    players = [(f"`{name}`", player.summary) for name, player in game.players.items()]
    presets = [
        (f"`{name}`", preset.summary, _changes(dict(preset.changes)))
        for name, preset in game.presets.items()
    ]
    sections = [
        filled(game, Settings(game, preset=preset_name).options()).strip(),
        _section("Players", ("Name", "How it plays"), [("`human`", "a person"), *players]),
        _section("Presets", ("Name", "Summary", "Options"), presets),
        _section("Options", ("Name", "Default", "Meaning"), _options(game)),
        _view_section(game),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _options(game: Game) -> list[tuple[str, ...]]:
    defaults = game.options()
    own_first = sorted(fields(game.options).items(), key=lambda item: item[0] == "max_turns")
    return [
        (
            f"`{name}`",
            as_typed(getattr(defaults, name)) or "see above",
            f"{description(field)}: {expectation(field.type)}".lstrip(": "),
        )
        for name, field in own_first
    ]


def _view_section(game: Game) -> str:
    """A list, because a table in a narrow terminal would cut the longer names short."""
    lines = [
        f"- `{field.path}` ({field.type}). {field.about}".rstrip()
        for field in view_fields.reference(game)
    ]
    return "\n".join(["## What a bot sees", "", *(lines or ["Its `view` is empty."])])


def _changes(changes: dict[str, object]) -> str:
    return " ".join(f"`{name}={as_typed(value)}`" for name, value in changes.items())


def _section(title: str, header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    return f"## {title}\n\n{markdown_table([header, *rows])}" if rows else ""
