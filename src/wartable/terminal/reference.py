"""A game's rules, options, presets, players and view, as one Markdown page."""

from collections.abc import Sequence

from wartable.config.option_text import as_typed, description, expectation
from wartable.config.options import fields
from wartable.config.rulebook import filled, markdown_table
from wartable.engine import view_fields
from wartable.engine.game import Game
from wartable.terminal.output import open_console


def print_reference(game: Game, markdown: bool) -> None:
    from rich.markdown import Markdown

    console = open_console()
    if markdown:
        console.file.write(reference(game))
    else:
        console.print(Markdown(reference(game)))


def reference(game: Game) -> str:
    players = [(f"`{name}`", player.summary) for name, player in game.players.items()]
    presets = [
        (f"`{name}`", preset.summary, _changes(dict(preset.changes)))
        for name, preset in game.presets.items()
    ]
    sections = [
        filled(game, game.options()).strip(),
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
    fields = view_fields.reference(game)
    columns = 3 if any(field.about for field in fields) else 2
    rows = [(f"`{field.path}`", field.type, field.about)[:columns] for field in fields]
    return _section("What a bot sees", ("Field of `view`", "Type", "Meaning")[:columns], rows)


def _changes(changes: dict[str, object]) -> str:
    return " ".join(f"`{name}={as_typed(value)}`" for name, value in changes.items())


def _section(title: str, header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    return f"## {title}\n\n{markdown_table([header, *rows])}" if rows else ""
