"""Makes the experiments of a run from its baseline, and reads the values to vary."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from math import isfinite
from typing import Any

from wartable.config import text
from wartable.config.settings import Settings
from wartable.engine.errors import BadInput, quoted, unknown
from wartable.programs.program import Program
from wartable.runs.experiment import Experiment
from wartable.runs.packing import Function, name_of

MOST_POINTS = 2_500

_NUMBER = r"\s*(-?[0-9]{1,12}(?:\.[0-9]{1,9})?)\s*"
RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Axis:
    """One thing to vary. Its values come as text from a command, or as objects from Python."""

    key: str
    typed: str = ""
    given: Mapping[str, object] = field(default_factory=dict)  # by label

    @cached_property
    def values(self) -> list[str]:
        """The label of each."""
        return list(self.given) or _values(self.typed)

    def value(self, label: str) -> object:
        return self.given.get(label, label)

    @cached_property
    def cells(self) -> dict[str, str | float]:
        """For a table, by label: numbers if all the values are, and else text."""
        numbers = [number for number in map(as_number, self.values) if number is not None]
        if len(numbers) < len(self.values):
            return {label: label for label in self.values}
        kind = int if all(one.is_integer() and abs(one) < 2**53 for one in numbers) else float
        return dict(zip(self.values, map(kind, numbers), strict=True))


@dataclass(frozen=True)
class Baseline:
    settings: Settings
    players: Sequence[str]
    seed: int
    seed_was_given: bool = True
    programs: Mapping[str, Program] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=dict)
    metrics: Mapping[str, Function] = field(default_factory=dict)
    withdrawn: tuple[str, ...] = ()  # the names and ids of students who are left out on purpose

    def named_players(self, players: Sequence[str] = ()) -> list[str]:
        """The players' names in lower case, except that outside bots keep their own spelling."""
        spellings = {name.lower(): name for name in (*self.programs, *self.functions)}
        return [spellings.get(player.lower(), player.lower()) for player in players or self.players]

    def varied(self, changes: Mapping[str, Any]) -> Experiment:
        """A key is an option, `preset`, `players`, or one seat's player such as `players.0`."""
        options = {key: value for key, value in changes.items() if not is_not_an_option(key)}
        kept = {key: value for key, value in self.settings.changes.items() if key not in options}
        preset = changes.get("preset", self.settings.preset)
        # A data file overrides a change, so leave out any file that sets a varied option.
        varied = [flag for flag, kind in self.settings.game.files.items() if kind.option in options]
        files = {flag: given for flag, given in self.settings.files.items() if flag not in varied}
        settings = replace(self.settings, preset=preset, changes=kept | options, files=files)
        named = self.named_players(player_list(changes.get("players")))
        players = list(self._experiment(settings, named).players)
        seats = [f"players.{seat}" for seat in range(len(players))]
        for key in changes:
            if key.startswith("players."):
                if key not in seats:
                    raise BadInput(unknown("seat", key, seats))
                players[seats.index(key)] = changes[key]
        return self._experiment(settings, self.named_players(players))

    def rule_set(self, described: str | Mapping[str, object]) -> Experiment:
        """Changes, a rules file, a preset's name, or KEY=VALUE words with spaces between them."""
        if not isinstance(described, str):
            return self.varied(described)
        if described.lower().endswith(".toml"):
            settings = replace(self.settings, rules=text.read(described))
            return replace(self, settings=settings).varied({})
        if "=" not in described:
            return self.varied({"preset": described})
        return self.varied(
            dict(map(key_and_value, re.split(r"\s+(?=[\w.-]+=)", described.strip())))
        )

    def _experiment(self, settings: Settings, players: Sequence[str]) -> Experiment:
        experiment = Experiment.of(settings, players, self.seed, self.programs, self.functions)
        seated = {name: one for name, one in self.functions.items() if name in players}
        return replace(experiment, functions=seated, metrics=self.metrics)


def label_of(value: object) -> str:
    """A value from Python, much as it would be typed after `--set`."""
    match value:
        case str() | os.PathLike():
            return os.fspath(value)
        case bool() | None:
            return str(value).lower()
        case float():
            return f"{value:.12g}"
        case list() | tuple() if not any(isinstance(one, list | tuple | dict) for one in value):
            return ",".join(map(label_of, value))
        case list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return name_of(value) if callable(value) else str(value)


def described(rule_set: str | Mapping[str, object]) -> str:
    if isinstance(rule_set, str):
        return rule_set
    return " ".join(f"{key}={label_of(value)}" for key, value in rule_set.items()) or "unchanged"


def as_number(value: str) -> float | None:
    try:
        return float(value) if isfinite(float(value)) else None
    except ValueError:
        return None


def checked_whole(what: str, value: Any, least: int, most: int) -> int:
    """It takes NumPy's numbers and `1e6` too."""
    is_number = hasattr(value, "__int__") and not isinstance(value, bool)
    if not (is_number and least <= value <= most and value == int(value)):
        raise BadInput(f"{what} is a whole number from {least:,} to {most:,}, not {quoted(value)}.")
    return int(value)


def is_not_an_option(key: str) -> bool:
    return key == "preset" or key.partition(".")[0] == "players"


def key_and_value(change: str) -> tuple[str, str]:
    key, equals, value = change.partition("=")
    if not equals:
        raise BadInput(f"Write an option as KEY=VALUE, such as size=4, not {quoted(change)}.")
    return key.strip(), value


def player_list(players: str | None) -> list[str]:
    return [player.strip() for player in players.split(",")] if players else []


def read_axes(described: Sequence[str]) -> list[Axis]:
    return [Axis(*key_and_value(one)) for one in described]


def _values(described: str) -> list[str]:
    """`3,4,5`; `1000..5000:500`; or, for values that hold commas, `4,3;5,4,3`."""
    if found := RANGE.fullmatch(described):
        least, most, step = (Decimal(number or 1) for number in found.groups())
        if step <= 0 or most < least or (most - least) / step >= MOST_POINTS:
            raise BadInput(
                f"{quoted(described)} must go from low to high, with a step above 0 "
                f"and at most {MOST_POINTS:,} values."
            )
        return [f"{least + step * n:f}" for n in range(int((most - least) / step) + 1)]
    parts = [part.strip() for part in described.split(";" if ";" in described else ",")]
    if not any(parts):
        raise BadInput("Give the values to vary, as in size=3,4,5 or size=3..6.")
    return list(dict.fromkeys(filter(None, parts)))
