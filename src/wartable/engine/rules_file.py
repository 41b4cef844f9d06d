"""Rules files: a game's options, in TOML."""

import re
import tomllib
from dataclasses import dataclass

from wartable.engine.errors import BadInput, quoted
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

    def blame(self, error: BadInput, key: str | None = None) -> BadInput:
        """The error, placed at the line that sets the key, or else an option that it names."""
        words = re.findall(r"\w+", str(error))
        key = key or next((word for word in words if word in self.changes), None)
        if key is None:
            return self.source.error(str(error))
        pattern = re.compile(rf"[\s\[\"']*{re.escape(key)}(?![\w-])")
        lines = (number for number, line in self.source.lines() if pattern.match(line))
        return self.source.error(str(error), next(lines, 0))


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
    if (version := changes.pop("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        raise source.error(
            f"this is format {quoted(version)}, and this Wartable reads format {FORMAT}. "
            "A newer Wartable may read it."
        )
    meant = changes.pop("game", game)
    if not isinstance(meant, str) or meant.lower().replace(" ", "") != game:
        raise source.error(f"these rules are for the game {quoted(meant)}, not {game}.")
    preset = changes.pop("preset", None)
    if not isinstance(preset, str | None):
        raise source.error(f"preset must be a name in quotes, not {quoted(preset)}.")
    return RulesFile(source, preset, changes)
