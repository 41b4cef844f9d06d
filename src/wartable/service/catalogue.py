"""Describes each game for the page: its rules, players, presets and options."""

from collections.abc import Iterable
from typing import Any

from msgspec import inspect

from wartable.config import rulebook
from wartable.config.option_text import as_typed, bare, choices, description
from wartable.config.options import fields, named_choice
from wartable.engine.game import OUTSIDE, Game
from wartable.engine.options import plain
from wartable.engine.parts import find_path
from wartable.service.page import page_of


def describe(game: Game, outside_bots: Iterable[str] = ()) -> dict[str, Any]:
    from markdown_it import MarkdownIt

    page, defaults = page_of(game), game.options()
    values = plain(defaults)
    up_front = page.up_front if game.part("page") else list(values)[:5]
    folder = find_path(game.package, "static")
    files = sorted(file.name for file in folder.iterdir()) if folder else []
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "rules": MarkdownIt("js-default").render(rulebook.template(game)),  # it escapes any HTML
        "rule_facts": rulebook.facts(game, defaults),
        "seats": game.rules_for(defaults).seats,
        "seat_names": game.seat_names,
        "name_length": game.name_length,
        "bots": [{"name": name, "summary": one.summary} for name, one in game.players.items()],
        "outside_bots": [OUTSIDE + name for name in outside_bots],
        "levels": game.levels,
        "ladder": game.ladder,
        "recommended": game.recommended,
        "original_opponent": game.original_opponent,
        "names_computer": page.names_computer,
        "presets": [
            {"name": name, "summary": one.summary, "changes": _typed(game, one.changes)}
            for name, one in game.all_presets.items()
        ],
        "by_link": _typed(game, page.by_link),
        "files": list(game.files),
        "file_options": {flag: kind.option for flag, kind in game.files.items()},
        "static": [f"/games/{game.name}/{name}" for name in files],
        "defaults": values,
        "options": [
            _option(field, typed) | {"up_front": name in up_front}
            for name, field in fields(game.options).items()
            if name != "max_turns"
            and name not in [kind.option for kind in game.files.values()]
            and (typed := as_typed(getattr(defaults, name))) is not None
        ],
    }


def _typed(game: Game, changes: Any) -> dict[str, str | None]:
    """Changes as the form shows them. A choice is spelt as it is in the form's list."""
    known = fields(game.options)
    return {
        name: as_typed(named_choice(known[name].type, value) if name in known else value)
        for name, value in changes.items()
    }


def _option(field: inspect.Field, default: str) -> dict[str, Any]:
    kind = bare(field.type)
    option = {"name": field.name, "about": description(field), "default": default, "kind": "text"}
    if isinstance(kind, inspect.UnionType) and kind.includes_none and not choices(kind):
        is_number = any(isinstance(bare(one), inspect.IntType) for one in kind.types)
        return option | {"blank": "No limit" if is_number else "None"}
    match kind:
        case inspect.BoolType():
            return option | {"kind": "switch"}
        case inspect.IntType():
            return {**option, "kind": "whole", "least": kind.ge, "most": kind.le}
    if offered := choices(kind):
        return {**option, "kind": "choice", "choices": [as_typed(one) for one in offered]}
    return option
