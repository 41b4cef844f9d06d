"""Rubrics: the rules that a class plays, and the goals that earn its marks.

The static site imports this, so it needs no process and no heavy library.
"""

import math
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import msgspec

from wartable.config import text
from wartable.config.rules_file import read_rules, unfenced, write_rules
from wartable.config.settings import Folder, Settings
from wartable.config.text import Source
from wartable.engine.errors import BadInput, quoted, unknown
from wartable.engine.game import Game
from wartable.engine.names import clean_name
from wartable.engine.options import Options

MOST_GOALS = 20


class Goal(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """With neither `wins` nor `score`, the goal is to play without a forfeit."""

    name: str
    points: int | float
    against: str | None = None  # a built-in player; None in a one-player game
    wins: float | None = None  # the least share of games
    score: float | None = None  # the least mean
    hint: str = ""  # an idea that might reach it

    @property
    def target(self) -> float | None:
        return self.score if self.wins is None else self.wins


@dataclass(frozen=True)
class Rubric:
    options: Options
    goals: tuple[Goal, ...]

    @property
    def points(self) -> float:
        return total([goal.points for goal in self.goals])

    def toml(self, game: Game) -> str:
        """A rubric file that needs no other file beside it."""
        goals = [f"\n[[goal]]\n{msgspec.toml.encode(one).decode()}" for one in self.goals]
        return write_rules(game.name, self.options) + "".join(goals)


def total(points: list[float]) -> float:
    """Without the noise of binary fractions, and whole if it can be."""
    exact = round(math.fsum(points), 6)
    return int(exact) if exact.is_integer() else exact


def load_rubric(game: Game, path: Path | None = None) -> Rubric:
    """The teacher's file, or else the game's own rubric, or else a general one."""
    path = path or own_file(game, "rubric.toml")
    if path is None:
        return general_rubric(game, game.options())
    return read_rubric(game, text.read(path), Folder())


def own_file(game: Game, name: str) -> Path | None:
    path = Path(str(files(game.package)), name) if game.package else None
    return path if path and path.is_file() else None


def read_rubric(game: Game, source: Source, folder: Folder | None = None) -> Rubric:
    """With no `folder`, the options may not name a file."""
    changes = read_rules(source, game.name).changes
    entries = changes.get("goal")
    if not (isinstance(entries, list) and 1 <= len(entries) <= MOST_GOALS):
        raise source.error(f"a rubric needs 1 to {MOST_GOALS} goals, each under a line [[goal]].")
    rules = _without_goals(source)
    if read_rules(rules, game.name).changes.keys() != changes.keys() - {"goal"}:
        raise source.error("write each goal under its own line [[goal]].")
    options = Settings(game, rules=rules, folder=folder).options()
    seats = game.rules_for(options).seats
    goals: list[Goal] = []
    for number, entry in enumerate(entries, 1):
        try:
            goals.append(_checked(msgspec.convert(entry, Goal, strict=False), game, seats, goals))
        except (msgspec.ValidationError, BadInput) as error:
            cause = str(error).replace("`$.", "`")
            raise source.error(f"goal {number} cannot be used. {cause}") from None
    return Rubric(options, tuple(goals))


def _without_goals(source: Source) -> Source:
    """The goals' lines are left blank, so that an error in the rest has its true line number."""
    lines, is_goal = [], False
    for line in unfenced(source.text).split("\n"):
        header = "".join(line.partition("#")[0].split())
        if header.startswith("[") and header.endswith("]"):
            is_goal = header == "[[goal]]"
        lines.append("" if is_goal else line)
    return replace(source, text="\n".join(lines))


def _checked(goal: Goal, game: Game, seats: int, earlier: list[Goal]) -> Goal:
    goal = msgspec.structs.replace(goal, name=clean_name(goal.name, (1, 200)))
    if any(one.name == goal.name for one in earlier):
        raise BadInput(f"Another goal has the name {quoted(goal.name)}.")
    if not 0 <= goal.points <= 1_000_000:
        raise BadInput("Its `points` must be from 0 to 1,000,000.")
    if seats == 1:
        if goal.against is not None or goal.wins is not None:
            raise BadInput("This game has one player. Give `score`, and no `against` or `wins`.")
        if not math.isfinite(goal.score or 0):
            raise BadInput("Its `score` must be an ordinary number.")
        return goal
    if goal.score is not None:
        raise BadInput("`score` is for a game with one player. Give `against` and `wins`.")
    if goal.against is None:
        raise BadInput('It needs an opponent, such as against = "random".')
    if goal.against not in game.players:
        raise BadInput(unknown(f"{game.title} player", goal.against, game.players))
    if not 0 <= (goal.wins or 0) <= 1:
        raise BadInput("`wins` is a share from 0 to 1. For 60%, write 0.6.")
    return goal


def general_rubric(game: Game, options: Options) -> Rubric:
    """For a game that brings no rubric. Only a person can say what a good score is."""
    seats = game.rules_for(options).seats
    hint = "Always return one of the strings in `legal`, and do so in time."
    if seats == 1:
        return Rubric(options, (Goal("Plays legally", 100, hint=hint),))
    even = 1 / seats
    beats, matches = round(even * 1.2, 3), round(even * 0.8, 3)
    goals = (
        Goal("Plays legally", 40, "random", hint=hint),
        Goal("Beats random play", 30, "random", beats, hint="Take a good move when you see one."),
        Goal("Matches the expert", 30, "expert", matches, hint="Look several moves ahead."),
    )
    return Rubric(options, goals)
