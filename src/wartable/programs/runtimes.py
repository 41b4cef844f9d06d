"""Finds Java and Node. A computer that lacks one stops the run, since no bot is to blame."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wartable.engine.errors import printable
from wartable.programs import janitor
from wartable.programs.program import MachineFault, Program
from wartable.programs.sandbox import installed_under

_JDK = "a JDK, version 11 or later (a JRE is not enough)"


@dataclass(frozen=True)
class Runtime:
    executable: str  # the real one: what is on the path may be a version manager's script
    files: tuple[Path, ...]  # what it reads


def of(program: Program) -> Runtime | None:
    """None for Python and executables, and for a command, which runs as it was typed."""
    if program.java_files:
        return jdk(program.name)
    if program.entry and program.command[:1] == ("node",):
        return node(program.name)
    return None


def jdk(bot: str) -> Runtime:
    said = _ask("java", "-XshowSettings:properties", "--list-modules")
    found = re.search(r"java\.home = (.*)", said)
    if not found or "jdk.compiler" not in said:
        raise _missing(bot, _JDK)
    home = Path(found[1].strip())
    settings = Path("/etc").glob("java*")  # where Linux's packages keep them
    return Runtime(str(home / "bin" / "java"), (home, *settings))


def node(bot: str) -> Runtime:
    found = re.search(r"^at (.+)", _ask("node", "-p", "'at ' + process.execPath"), re.MULTILINE)
    if not found:
        raise _missing(bot, "Node.js")
    file = Path(found[1].strip())
    return Runtime(str(file), (file, *installed_under(file.parent.parent)))


def _missing(bot: str, needed: str) -> MachineFault:
    return MachineFault(
        f"{printable(bot)} needs {needed}, and this computer has none that works. "
        "Install it, and run the command again."
    )


def _ask(name: str, *arguments: str) -> str:
    """What the program prints, or "" if it is missing or fails."""
    file = shutil.which(name)
    return _output(file, *arguments) if file else ""


@cache
def _output(*command: str) -> str:
    try:
        ran = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, **janitor.SHIELDED
        )
    except OSError:
        return ""
    return "" if ran.returncode else os.fsdecode(ran.stdout + ran.stderr)
