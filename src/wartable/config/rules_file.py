"""Rules files: a game's options, in TOML."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from typing import Any

import msgspec

from wartable.config.options import MAX_ENTRIES
from wartable.config.text import Source
from wartable.engine.errors import BadInput, quoted
from wartable.engine.files import MEGABYTE
from wartable.engine.options import Options, changes_of

FORMAT = 1
MAX_LENGTH = 2 * MEGABYTE  # room for the largest map, spaced out
MAX_NESTING = 20

# tomllib's time grows with the square of a key's dots, and its stack with the brackets.
_TOO_DEEP = re.compile(
    rf"^(?:[^.=#\n]*+\.){{{MAX_NESTING}}}|(?:[\[{{][^\[\]{{}}\n]*+){{{MAX_NESTING}}}", re.MULTILINE
)


@dataclass(frozen=True)
class RulesFile:
    source: Source
    preset: str | None
    changes: dict[str, object]

    def blame(self, error: BadInput, key: str | None = None) -> BadInput:
        """The error with a line number: that of the key, or else of an option that it names."""
        words = re.findall(r"\w+", str(error))
        key = key or next((word for word in words if word in self.changes), None)
        if key is None:
            return self.source.error(str(error))
        return self.source.error(str(error), _line_of(self.source, key))


def read_rules(source: Source, game: str) -> RulesFile:
    if len(source.text) > MAX_LENGTH:
        raise source.error(f"a rules file may have {MAX_LENGTH // MEGABYTE} MB at most.")
    for number, line in source.lines():
        if not line.lstrip().startswith("#") and _TOO_DEEP.search(line):
            raise source.error(f"this nests more than {MAX_NESTING} deep.", number)
    try:
        changes = tomllib.loads(unfenced(source.text))
    except RecursionError:
        raise source.error(f"this nests more than {MAX_NESTING} deep.") from None
    except ValueError as error:
        raise _not_toml(source, error) from None
    if (version := changes.pop("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        raise source.error(
            f"this is format {quoted(version)}, and this Wartable reads format {FORMAT}. "
            "A newer Wartable may read it.",
            _line_of(source, "format"),
        )
    meant = changes.pop("game", game)
    if not isinstance(meant, str) or meant.lower().replace(" ", "") != game:
        raise source.error(
            f"these rules are for the game {quoted(meant)}, not {game}.", _line_of(source, "game")
        )
    preset = changes.pop("preset", None)
    if not isinstance(preset, str | None):
        raise source.error(
            f"preset must be a name in quotes, not {quoted(preset)}.", _line_of(source, "preset")
        )
    if len(changes) > MAX_ENTRIES:
        raise source.error(f"a rules file may set {MAX_ENTRIES:,} options at most.")
    return RulesFile(source, preset, changes)


def unfenced(text: str) -> str:
    """The text without the Markdown fence that it was copied with. Lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*+)```\w*+ *+(\n.*\n) *+```", text.rstrip(), re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def write_rules(game: str, options: Options) -> str:
    """A rules file with the options that differ from the game's defaults."""
    return msgspec.toml.encode({"game": game} | _without_nulls(changes_of(options))).decode()


def _without_nulls(value: Any) -> Any:
    """TOML has no null, so a rules file spells it as `--set` does."""
    if isinstance(value, dict):
        return {key: _without_nulls(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    return "none" if value is None else value


def _line_of(source: Source, key: str) -> int:
    pattern = re.compile(rf"[\s\[\"']*{re.escape(key)}(?![\w-])")
    return next((number for number, line in source.lines() if pattern.match(line)), 0)


def _not_toml(source: Source, error: ValueError) -> BadInput:
    fix = "Write `option = value` lines, with text in quotes."
    if place := re.search(r"\(at line ([0-9]+), column ([0-9]+)\)$", str(error)):
        sign = source.text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not (sign.isascii() or sign.isalnum()):  # a curly quote or hard space looks right
            fix = f"Retype the {unicodedata.name(sign, 'sign').lower()} in a plain text editor."
    return source.error(f"this is not TOML: {error}. {fix}")
