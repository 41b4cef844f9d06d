"""Turns what a user names, a command, a file, a folder or a zip, into programs to run."""

import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wartable.engine.errors import BadInput, printable, quoted
from wartable.engine.game import HUMAN, OUTSIDE
from wartable.engine.names import clean_name
from wartable.programs.program import Limits, Program
from wartable.submissions.corrections import Corrections, Entrants

__all__ = ["Limits", "Program", "as_recorded", "entrants", "gather", "named"]


def gather(commands: Sequence[str], folders: Sequence[Path], limits: Limits) -> dict[str, Program]:
    """The bots of `--bot` and `--bots`, by name."""
    return entrants(commands, folders, limits, Corrections()).checked()


def entrants(
    commands: Sequence[str], folders: Sequence[Path], limits: Limits, corrections: Corrections
) -> Entrants:
    if folders:
        from wartable.programs import sandbox

        sandbox.require(limits)
    found = Entrants([], absent=tuple(corrections.withdrawn))
    if folders or corrections.entries or corrections.replacements:
        from wartable.submissions.roster import read_classes

        found = read_classes(folders, limits, corrections)
    programs = list(found.programs)
    programs += [named(*command.partition("=")[::2], limits) for command in commands]
    names = Counter(program.name.casefold() for program in programs)
    if twice := [name for name, count in names.items() if count > 1 or name == HUMAN]:
        raise BadInput(f"The name {quoted(twice[0])} is taken. Give each bot its own.")
    return replace(found, programs=list(map(_with_runtime_checked, programs)))


def as_recorded(players: Sequence[str], programs: Mapping[str, Program]) -> list[str]:
    """A record names an outside bot, but never its command, so opening one runs nothing."""
    return [OUTSIDE + player if player in programs else player for player in players]


def named(name: str, command: str, limits: Limits) -> Program:
    """A command is split into words as a shell would, but no shell ever sees it."""
    from wartable.programs import command_line, sources
    from wartable.submissions import submission

    if os.path.exists(command):  # noqa: PTH110 (it never raises)
        name = _checked(name)
        program = submission.of_path(name, Path(command), _possible(name, limits))
        return _with_runtime_checked(program)
    try:
        words = command_line.split(command)
    except ValueError as error:
        raise BadInput(f"The command {quoted(command)} cannot be read: {error}.") from None
    if len(words) == 1 and Path(words[0]).suffix in (".zip", *sources.LANGUAGES):
        raise BadInput(f"{printable(words[0])}: there is no such file.")
    if not words:
        raise BadInput("Give a bot as NAME=COMMAND or NAME=FILE, such as mine=bot.py.")
    return submission.of_command(_checked(name), words, limits)


def _possible(name: str, limits: Limits) -> Limits:
    """A bot that is named alone is usually the user's own, so it runs on any system."""
    from wartable.programs import sandbox

    if not limits.sandbox or not (obstacle := sandbox.obstacle()):
        return limits
    if sys.platform != "win32":  # where nobody expects one
        print(f"{name} runs without a sandbox: {obstacle}.", file=sys.stderr)
    return replace(limits, sandbox=False)


def _with_runtime_checked(program: Program) -> Program:
    """Stops the run before its first game, if Java or Node is missing."""
    from wartable.programs import runtimes

    runtimes.of(program)
    return program


def _checked(name: str) -> str:
    return clean_name(printable(name), (1, 100))
