"""Finds the bots that have the same code as a classmate's, or as a starter."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wartable.classroom.starter import STARTERS, starter_text
from wartable.engine.game import Game
from wartable.programs import sources
from wartable.programs.program import NODE_HOST, PYTHON_HOST, Program
from wartable.submissions.project import Project
from wartable.tournaments.tournament import some_of


def copy_flags(programs: Sequence[Program], game: Game) -> dict[str, str]:
    """What to tell the teacher, by the bot's name. Comments, spacing and file names are ignored."""
    starters = {
        (_bare(starter_text(Path(name), one), Path(name)),)
        for name in STARTERS.values()
        for one in (game, None)
    }
    alike = defaultdict(list)
    for program in programs:
        if code := _code_of(program):
            alike[code].append(program.name)
    flags = {}
    for code, names in alike.items():
        for name in names:
            if code in starters:
                flags[name] = "unchanged starter"
            elif others := [other for other in names if other != name]:
                flags[name] = f"same code as {some_of(others)}"
    return flags


def _code_of(program: Program) -> tuple[str, ...]:
    """The file that it starts from, and the helpers that this uses."""
    words = program.java_files or program.command
    named = [Path(word) for word in words if word not in (PYTHON_HOST, NODE_HOST)]
    files = [file for file in named if sources.language(file) and file.is_file()]
    if not files:
        return (program.digest,) if program.command else ()
    if not program.java_files:
        files = Project(files[0].parent, files[:1]).with_helpers(files[0])
    return tuple(sorted(_bare(sources.decoded(file.read_bytes()), file) for file in files))


def _bare(code: str, file: Path) -> str:
    if sources.language(file) == sources.PYTHON and len(code) <= sources.MOST_PARSED:
        if tree := sources.parsed(code):
            with suppress(ValueError, RecursionError, MemoryError):
                return "".join(map(ast.dump, tree.body[ast.get_docstring(tree) is not None :]))
        return code
    code = re.sub(r"public class \w+", "public class", code)  # it is named after its file
    lines = ["".join(line.split()) for line in code.splitlines()]
    return "".join(line for line in lines if not line.startswith("//"))
