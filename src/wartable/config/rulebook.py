"""Fills a game's rules.md with the options of a match. docs/own-game.md describes the marks.

The facts are worked out here for every front end. The page's kit/rules.js puts them into the same
template, which it gets as HTML because the static site cannot render Markdown.
"""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from wartable.engine.errors import BadInput, unknown
from wartable.engine.game import Game
from wartable.engine.options import Options

_HEADER = re.compile(r"<!-- template(?:: ([\w.]+))? -->\s*")
_NAME = re.compile(r"\{\{[#^]?(\w+)\}\}")
_PART = re.compile(r"\{\{([#^])(\w+)\}\}(.*?)\{\{/\2\}\}", re.DOTALL)
_SIGN = re.compile(r"!\[([^]]+)\]\(#[\w-]+\)")
_GAP = "\0"  # where a part's marks were
_EMPTIED_LINE = re.compile(rf"^ *(- )?{_GAP}[ {_GAP}]*\n", re.MULTILINE)


class Sign(NamedTuple):
    """A table's cell that is a sprite in the page, and characters elsewhere."""

    sprite: str
    characters: str


Rows = Sequence[Sequence[str | Sign]]  # a table, with its headings first
Fact = str | bool | Rows


def template(game: Game) -> str:
    """The rulebook with its marks still in it."""
    text = game.rulebook()
    return text[header.end() :] if (header := _HEADER.match(text)) else text


def facts(game: Game, options: Options) -> dict[str, Fact] | None:
    """What each name in the rulebook stands for, or None if the rulebook is plain Markdown."""
    text = game.rulebook()
    if not (header := _HEADER.match(text)):
        return None
    known = {name: _worded(value) for name, value in game.open_options(options).items()}
    known |= {f"version_{one}": one == game.rules_version for one in game.rules_versions}
    if header[1]:
        known |= import_module(f"{game.package}.{header[1]}").facts(options)
    names = _NAME.findall(text)
    for name in names:
        if name not in known:
            raise BadInput(f"{game.title}'s rules.md: {unknown('name', name, known)}")
    return {name: known[name] for name in names}


def filled(game: Game, options: Options) -> str:
    """The rules of a match with these options, in plain Markdown."""
    text, known = template(game), facts(game, options)
    if known is None:
        return text
    text = _SIGN.sub(r"`\1`", text).replace("```picture", "```text")
    text = _EMPTIED_LINE.sub("", _with_parts(text, known)).replace(_GAP, "")
    text = _NAME.sub(lambda mark: _markdown(known[mark[1]]), text)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text))


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _worded(value: object) -> Fact:
    match value:
        case bool() | str():
            return value
        case int() | float():
            return f"{value:,.12g}"
        case [int() | float() as least, int() | float() as most]:
            return _worded(least) if least == most else f"{_worded(least)} to {_worded(most)}"
        case list() | dict():
            return bool(value)
    return ""


def _with_parts(text: str, known: dict[str, Fact]) -> str:
    def choose(part: re.Match[str]) -> str:
        is_set = known[part[2]] not in (False, "", "0")
        kept = _with_parts(part[3], known) if is_set == (part[1] == "#") else ""
        return _GAP + kept + _GAP

    return _PART.sub(choose, text)


def _markdown(fact: Fact | Sign) -> str:
    if isinstance(fact, Sign):
        return _markdown(fact.characters)
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, str):
        return re.sub(r"[\\`*_~&<\[|]", r"\\\g<0>", fact)
    return markdown_table([[_markdown(cell) for cell in row] for row in fact])
