"""The `wartable` command. It parses arguments, and loads the rest only when a command needs it."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# isort: off
# `--help` lists the commands in this order.
from wartable.cli import playing, bots, grade, lab, new_game

# isort: on
from wartable.cli.flags import app
from wartable.engine.errors import BadInput, Fault

__all__ = ["bots", "grade", "lab", "main", "new_game", "playing"]


@contextmanager
def _standard_streams() -> Iterator[None]:
    """Any text can be printed, and a reader that stops early, as `head` does, is no crash."""
    # Windows would give a file or a pipe an old code page, which lacks most of the world's letters.
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting flushes again
        sys.exit(1)


def _is_closed_pipe(error: OSError) -> bool:
    is_windows_word = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return is_windows_word or isinstance(error, BrokenPipeError)


@_standard_streams()
def main() -> None:
    try:
        app(prog_name="wartable")
    except (BadInput, Fault) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
