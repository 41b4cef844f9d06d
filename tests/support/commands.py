"""Runs the `wartable` command: in this process with piped text, or on a real terminal."""

import io
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

import pyte
import pytest
import typer.main

from wartable.cli import main

# Typer would build every command again for each run.
typer.main.get_command = cache(typer.main.get_command)

# Popen's arguments for a process that `press_ctrl_c` can reach without reaching the tests.
OWN_CONSOLE = {"start_new_session": True}
if sys.platform == "win32":
    OWN_CONSOLE = {"creationflags": subprocess.CREATE_NO_WINDOW}

_CTRL_C_ON_WINDOWS = """import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1]))
system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def not_under_wine(reason):
    return pytest.mark.skipif(sys.platform == "win32" and "WINEPREFIX" in os.environ, reason=reason)


runs_dask = not_under_wine("Dask waits for ever for a coarse clock, which Wine lacks")


@dataclass
class Ran:
    status: int
    out: str
    err: str


def piped(*arguments, typed=(), encoding="utf-8"):
    lines = [line if isinstance(line, bytes) else line.encode() for line in typed]
    stdin = io.TextIOWrapper(io.BytesIO(b"".join(line + b"\n" for line in lines)), encoding)
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), encoding, newline="\n") for _ in range(2))
    argv = ["wartable", *map(str, arguments)]
    handler = signal.getsignal(signal.SIGTERM)
    with (
        patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr, argv=argv),
        patch.dict(os.environ, {} if encoding == "utf-8" else {"PYTHONIOENCODING": encoding}),
    ):
        try:
            main()
        except SystemExit as leaving:
            status = leaving.code or 0
    signal.signal(signal.SIGTERM, handler)
    return Ran(status, *(_written(stream, encoding) for stream in (stdout, stderr)))


def _written(stream, encoding):
    stream.flush()
    return stream.buffer.getvalue().decode(encoding)


class Terminal:
    """The command on an 80 by 24 terminal, whose screen can be read."""

    def __init__(self, *arguments, **environment):
        if sys.platform == "win32":
            pytest.skip("pexpect needs a POSIX terminal")
        import pexpect

        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "wartable", *map(str, arguments)],
            env=os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8", **environment},
            dimensions=(24, 80),
        )
        self.child.delaybeforesend = None
        self.screen = pyte.HistoryScreen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def _read(self, seconds):
        import pexpect

        try:
            data = self.child.read_nonblocking(65536, seconds)
        except pexpect.TIMEOUT:
            return False
        self.output += data
        self._stream.feed(data)
        return True

    def sees(self, wanted):
        deadline = time.monotonic() + 60
        while wanted not in self.text:
            assert time.monotonic() < deadline, f"No {wanted!r} on:\n{self.text}"
            self._read(0.1)
        while self._read(0.03):
            pass
        return self

    def types(self, *lines):
        return self.presses("".join(line + "\r" for line in lines))

    def presses(self, keys):
        self.child.send(keys)
        return self

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)
        return self

    def status(self):
        import pexpect

        self.child.expect(pexpect.EOF, timeout=60)
        self.output += self.child.before
        self.child.close()
        return self.child.exitstatus


@contextmanager
def running(*command):
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, command)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **OWN_CONSOLE,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def press_ctrl_c(process):
    """As a terminal does it: to the process, and to every child that is not shielded."""
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", _CTRL_C_ON_WINDOWS, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not (result := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
