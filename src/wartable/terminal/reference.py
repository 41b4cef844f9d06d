"""A game's rules, options, presets and players, as one Markdown page."""

import json
from collections.abc import Sequence

from wartable.engine.game import Game
from wartable.engine.options import bare, description, expectation, fields, plain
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
        game.rulebook().strip(),
        _section("Players", ("Name", "How it plays"), [("`human`", "a person"), *players]),
        _section("Presets", ("Name", "Summary", "Options"), presets),
        _section("Options", ("Name", "Default", "Meaning"), _options(game)),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _options(game: Game) -> list[tuple[str, ...]]:
    defaults = plain(game.options())
    return [
        (
            f"`{name}`",
            _typed(defaults[name]),
            f"{description(field)}: {expectation(bare(field.type))}".lstrip(": "),
        )
        for name, field in fields(game.options).items()
    ]


def _typed(value: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, list):
        if any(isinstance(entry, list | dict) for entry in value):
            return "see above"
        return ",".join(map(_typed, value)) or "none"
    if isinstance(value, float):
        return f"{value:.4g}"
    return value if isinstance(value, str) else json.dumps(value).replace("null", "none")


def _changes(changes: dict[str, object]) -> str:
    as_json = json.loads(json.dumps(changes))
    return " ".join(f"`{name}={_typed(value)}`" for name, value in as_json.items())


def _section(title: str, header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    table = [header, ("---",) * len(header), *rows]
    return f"## {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in table) if rows else ""
