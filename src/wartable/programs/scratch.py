"""Folders for bots' unpacked and compiled files, which are removed at exit."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path


@cache
def _scratch() -> str:
    folder = tempfile.mkdtemp(prefix="wartable-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def new_folder() -> Path:
    """A private folder, which lasts as long as this process."""
    return Path(tempfile.mkdtemp(dir=_scratch())).resolve()
