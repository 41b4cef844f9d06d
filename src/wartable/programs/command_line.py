"""Splits a command into words and joins words into one, by the rules of this system's shell."""

import shlex
import subprocess
import sys
from collections.abc import Sequence


def split(command: str) -> list[str]:
    """Raises ValueError if a quotation is not closed."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # where a path may hold backslashes and apostrophes
        words.escape, words.quotes = "", '"'
    return list(words)


def join(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
