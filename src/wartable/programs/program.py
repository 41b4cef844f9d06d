"""Describes an outside bot: its command, its limits and its author."""

from dataclasses import dataclass
from pathlib import Path

from wartable.engine.errors import Fault
from wartable.programs.student import Student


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
