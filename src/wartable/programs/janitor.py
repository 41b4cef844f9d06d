"""Sees that no bot's process outlives the one that started it, even one killed outright.

Every bot carries a mark in its environment, which its children inherit wherever they move. The
janitor is a small process that waits for its parent's pipe to close, and then ends all so marked.
It also removes their temporary folders, which a worker or a killed process leaves behind.
"""

import atexit
import os
import shutil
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


@cache
def own_prefix() -> str:
    """Starts this process's janitor, the first time, and returns the start of its bots' marks."""
    prefix = f"{os.environ.get(FAMILY, '')}{os.urandom(8).hex()}/"
    os.environ[FAMILY] = prefix
    janitor = subprocess.Popen(
        [sys.executable, "-P", __file__, prefix],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **SHIELDED,
    )
    atexit.register(janitor.communicate)
    return prefix


def folder_prefix(prefix: str) -> str:
    """How the temporary folders start that the janitor of `prefix` removes."""
    return f"wartable-{prefix.replace('/', '-')}"


if __name__ == "__main__":
    sys.stdin.read()
    sweep(sys.argv[1])
    for folder in Path(tempfile.gettempdir()).glob(folder_prefix(sys.argv[1]) + "*"):
        shutil.rmtree(folder, ignore_errors=True)
