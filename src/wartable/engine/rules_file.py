"""Rules files: a game's options, in TOML."""

import re
import tomllib
from dataclasses import dataclass

from wartable.engine.errors import quoted
from wartable.engine.text import Source

FORMAT = 1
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

    def line_of(self, key: str) -> int:
        pattern = re.compile(rf"[\s\[\"']*{re.escape(key)}\b")
        return next((number for number, line in self.source.lines() if pattern.match(line)), 0)


def read_rules(source: Source, game: str) -> RulesFile:
    for number, line in source.lines():
        if not line.lstrip().startswith("#") and _TOO_DEEP.search(line):
            raise source.error(f"this nests more than {MAX_NESTING} deep.", number)
    try:
        changes = tomllib.loads(source.text)
    except RecursionError:
        raise source.error(f"this nests more than {MAX_NESTING} deep.") from None
    except ValueError as error:
        raise source.error(f"this is not TOML: {error}. Write `option = value` lines.") from None
    if (version := changes.pop("format", FORMAT)) != FORMAT:
        raise source.error(
            f"this is format {quoted(version)}, and this Wartable reads format {FORMAT}. "
            "A newer Wartable may read it."
        )
    if (meant := changes.pop("game", game)) != game:
        raise source.error(f"these rules are for the game {quoted(meant)}, not {game}.")
    preset = changes.pop("preset", None)
    return RulesFile(source, None if preset is None else str(preset), changes)
