"""Describes an outside bot: its command, its limits and its author."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wartable.engine.errors import Fault

PYTHON_HOST = str(Path(__file__).with_name("host.py"))
NODE_HOST = str(Path(__file__).with_name("node_host.cjs"))


@dataclass(frozen=True)
class Student:
    """One entrant: a student, or a group that handed in one bot."""

    name: str
    id: str  # empty for a group that has `members`, and for Moodle's default group
    platform: Literal["moodle", "canvas"]
    source: str  # their folder's or file's name in the export, which the feedback zip reuses
    late: bool = False  # only Canvas's export says so
    members: tuple["Student", ...] = ()  # Moodle before 4.1 gives each one a copy of the files

    @property
    def recipients(self) -> tuple["Student", ...]:
        """Those to whom the platform must be told to give this entrant's feedback and mark."""
        return self.members or (self,)


class MachineFault(Fault):
    """The computer cannot run a bot. That stops the run, and is never the bot's forfeit."""


@dataclass(frozen=True)
class Limits:
    start_seconds: float = 10
    move_seconds: float = 1
    megabytes: int = 512
    sandbox: bool = True

    @property
    def heap_megabytes(self) -> int:
        """For Java and Node, which collect garbage late, and need room beside their heap."""
        return max(min(self.megabytes * 3 // 4, self.megabytes - 80), 16)


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]  # empty for a submission with nothing to run
    folder: str  # where it runs
    limits: Limits
    student: Student | None = None
    problem: str = ""  # why it cannot run; this completes "The bot ..."
    compiler_output: str = ""
    entry: str = ""  # the file that it starts from, as its author would name it
    other_entries: tuple[str, ...] = ()  # its other files that could have been the bot
    correction: str = ""  # the flags by which a teacher chose or replaced its file
    is_function: bool = False  # only a `choose`, which its language's host runs
    is_debugged: bool = False  # run in this process, with the terminal and no limits
    java_files: tuple[str, ...] = ()  # sources and jars, compiled wherever it first runs
    own_files: tuple[str, ...] = ()  # the files and folders that it may read; a command has none
    digest: str = ""  # a fingerprint of its code and helper files, taken when it was found
    origin: Path | None = None  # the file, folder or zip that it was read from in place
    export: Path | None = None  # the folder or zip that holds its student's uploads
