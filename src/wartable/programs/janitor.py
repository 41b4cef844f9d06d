"""Sees that no bot's process outlives the one that started it, even one killed outright.

Every bot carries a mark in its environment, which its children inherit wherever they move. The
janitor is a small process that waits for its parent's pipe to close, and then ends all so marked.
It also removes their temporary folders, which a worker or a killed process leaves behind.

macOS hides the environment of its own programs, such as /bin/sh. So the janitor is also told,
through the pipe, which process groups are bots', and ends those too.
"""

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

MARK = "WARTABLE_BOT"
FAMILY = "WARTABLE_RUN"  # inherited by workers, so that their parent's sweep covers their bots

# Popen's arguments for a process that Ctrl-C does not reach. A bot that died of it would forfeit.
SHIELDED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    SHIELDED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

_groups: set[int] = set()


def sweep(prefix: str) -> None:
    for _ in range(100):  # one may be forking while it is found
        marked = []
        for process in psutil.process_iter():
            with suppress(Exception):  # macOS even raises SystemError for another's process
                if process.environ().get(MARK, "").startswith(prefix):
                    marked.append(process)
                    process.kill()
        if not marked:
            return


def own_prefix() -> str:
    """Starts this process's janitor, the first time, and returns the start of its bots' marks."""
    return _started()[0]


def add_group(leader: int) -> None:
    """For a bot that was started SHIELDED, and so leads a process group."""
    _groups.add(leader)
    _tell(f"add {leader}")


def end_group(leader: int) -> None:
    """Only the first call counts, since the number may then pass to another process."""
    with suppress(KeyError):
        _groups.remove(leader)
        _kill_group(leader)
        _tell(f"drop {leader}")


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _tell(line: str) -> None:
    pipe = _started()[1].stdin
    assert pipe
    with suppress(OSError, ValueError):  # at exit, the janitor may have finished already
        pipe.write(f"{line}\n".encode())


@cache
def _started() -> tuple[str, subprocess.Popen[bytes]]:
    prefix = f"{os.environ.get(FAMILY, '')}{os.urandom(8).hex()}/"
    os.environ[FAMILY] = prefix
    janitor = subprocess.Popen(
        [sys.executable, "-P", __file__, prefix],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **SHIELDED,
    )
    atexit.register(janitor.communicate)
    return prefix, janitor


def folder_prefix(prefix: str) -> str:
    """How the temporary folders start that the janitor of `prefix` removes."""
    return f"wartable-{prefix.replace('/', '-')}"


if __name__ == "__main__":
    for verb, number in map(str.split, sys.stdin):
        if verb == "add":
            _groups.add(int(number))
        else:
            _groups.discard(int(number))
    for group in _groups:
        _kill_group(group)
    sweep(sys.argv[1])
    for folder in Path(tempfile.gettempdir()).glob(folder_prefix(sys.argv[1]) + "*"):
        shutil.rmtree(folder, ignore_errors=True)
