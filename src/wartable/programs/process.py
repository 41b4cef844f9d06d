"""A bot's running process, under watch.

Reads and writes simply block. A watchdog thread ends a process that breaks a limit, which closes
its pipes and so frees whoever was waiting. That works the same on every system.
"""

import itertools
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from wartable.engine.files import MEGABYTE
from wartable.play.controllers import Forfeit
from wartable.programs import janitor, java
from wartable.programs.program import Program

STDERR_KEPT = 64 * 1024  # of what is taken at one time

LINE_BYTES = 64 * 1024
STDERR_BYTES = 4 * MEGABYTE  # in one game
TICK = 0.025
TICKS_PER_SCAN = 20  # listing a bot's children is slow, so a prompt bot's are listed seldom
IDLE_SECONDS, IDLE_TICKS = 0.5, 200  # a bot that is not playing is looked at seldom
MOST_STARVED = 30  # times its limit that a bot may take by the clock, when it is kept waiting

# Sets keep one order, text is UTF-8, and NumPy takes one core, as every other bot does.
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


class StderrFile:
    def __init__(self) -> None:
        first, name = tempfile.mkstemp(prefix="wartable-")
        os.close(first)
        # The two ends need a position each. Windows deletes the file when the last one closes.
        flags = getattr(os, "O_TEMPORARY", 0) | getattr(os, "O_BINARY", 0)
        self.writer = os.fdopen(os.open(name, flags | os.O_WRONLY | os.O_APPEND), "ab", 0)
        self._reader = os.fdopen(os.open(name, flags | os.O_RDONLY), "rb", 0)
        if os.name == "posix":
            Path(name).unlink()

    def size(self) -> int:
        return os.fstat(self._reader.fileno()).st_size

    def take(self) -> str:
        """The end of what has been written since this was last called."""
        data = self._reader.read(1)  # most bots write nothing, and this is the quickest test
        if not data:
            return ""
        text = (data + self._reader.readall())[-STDERR_KEPT:].decode("utf-8", "replace")
        return text.replace("\r\n", "\n")

    def clear(self) -> None:
        self.writer.truncate(0)
        self.writer.seek(0)  # on Windows the bot does not append, but writes at this position
        self._reader.seek(0)

    def close(self) -> None:
        self.writer.close()
        self._reader.close()


_numbers = itertools.count()
_watched: set["Process"] = set()


class Process:
    def __init__(self, program: Program) -> None:
        self.limits = program.limits
        self._mark = f"{janitor.own_prefix()}{next(_numbers)}/"
        try:
            command = java.command(program)
        except java.NotCompiled as failure:
            raise Forfeit(str(failure)) from None
        environment = os.environ | _ENVIRONMENT | {janitor.MARK: self._mark}
        if not program.is_function:  # the host sees to this once its own modules are cached
            environment["PYTHONDONTWRITEBYTECODE"] = "1"
        self._stderr = StderrFile()
        try:
            self._child = subprocess.Popen(
                command,
                cwd=program.folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr.writer,
                **janitor.SHIELDED,
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            cause = getattr(error, "strerror", error)
            raise Forfeit(f"could not be started: {program.command[0]}: {cause}") from None
        self._family: list[psutil.Process] = []
        with suppress(psutil.NoSuchProcess):  # Windows hides one that has exited already
            self._family.append(psutil.Process(self._child.pid))
        self._wait: _Wait | None = None
        self._violation = ""
        self._last_wait = time.monotonic()
        _start_watchdog()
        _watched.add(self)

    def exchange(self, message: bytes, seconds: float, purpose: str, answered: bool) -> bytes:
        """Send a line and, if it is to be answered, read one."""
        assert self._child.stdin
        assert self._child.stdout
        self._wait = _Wait(seconds, f"did not read its input, when it was to {purpose}")
        self._last_wait, line = self._wait.began, b""
        try:
            with suppress(OSError):  # what it said before it went is the better clue
                self._child.stdin.write(message + b"\n")
                self._child.stdin.flush()
            self._wait.complaint = f"took more than {seconds:g} s to {purpose}"
            if answered:
                line = self._child.stdout.readline(LINE_BYTES + 1)
        finally:
            self._wait = None
        self._check_stderr()
        if self._violation:
            raise Forfeit(self._violation)
        if len(line) > LINE_BYTES:
            raise Forfeit(f"wrote a line of more than {LINE_BYTES // 1024} KB")
        if answered and not line:
            raise Forfeit(f"{self._departure()} when it was to {purpose}")
        return line

    def take_stderr(self) -> str:
        return self._stderr.take()

    def clear_stderr(self) -> None:
        """Start a game's allowance."""
        self._stderr.clear()

    def resident_bytes(self) -> int:
        size = 0
        for one in self._family:  # on Windows, a virtual environment's Python is a launcher's child
            with suppress(psutil.Error):
                size += one.memory_info().rss
        return size

    def close(self) -> None:
        _watched.discard(self)
        self._kill()
        for stream in (self._child.stdin, self._child.stdout, self._stderr):
            with suppress(OSError):
                assert stream
                stream.close()
        self._child.wait()

    def _departure(self) -> str:
        try:
            status = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def _kill(self) -> None:
        if sys.platform != "win32" and self._child.returncode is None:
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        janitor.sweep(self._mark)

    def _forfeit(self, violation: str) -> None:
        if not self._violation:
            self._violation = violation
            self._kill()

    def _check_stderr(self) -> None:
        if self._stderr.size() > STDERR_BYTES:
            self._forfeit(f"wrote more than {STDERR_BYTES // MEGABYTE} MB to stderr in one game")

    def watch(self, tick: int) -> None:
        wait = self._wait
        if not wait and time.monotonic() - self._last_wait > IDLE_SECONDS and tick % IDLE_TICKS:
            return
        if not self._family:
            raise psutil.NoSuchProcess(self._child.pid)
        is_late = wait is not None and time.monotonic() - wait.began > TICK
        if is_late or tick % TICKS_PER_SCAN == 0:
            self._family[1:] = self._family[0].children(recursive=True)
        self._check_stderr()
        if self._is_over_memory():
            self._forfeit(f"used more than {self.limits.megabytes} MB of memory")
        if wait and is_late and wait.is_spent(self._family) and wait is self._wait:
            self._forfeit(wait.complaint)

    def _is_over_memory(self) -> bool:
        most, sizes = self.limits.megabytes * MEGABYTE, [self._family[0].memory_info().rss]
        for child in self._family[1:]:
            try:
                sizes.append(child.memory_info().rss)
            except psutil.NoSuchProcess:  # as a Python bot's does after every game
                self._family.remove(child)
        if sys.platform == "linux" and max(sizes) <= most < sum(sizes):
            # A fork shares most of its pages. Counting those once is slow, so it comes last.
            return sum(one.memory_full_info().pss for one in self._family) > most
        return sum(sizes) > most

    def watch_blindly(self) -> None:
        """For when it cannot be examined, as when it has exited and left its pipes to a child."""
        self._family[1:] = []
        wait = self._wait
        if wait and wait.is_spent([]) and wait is self._wait:
            self._forfeit(wait.complaint)


class _Wait:
    """Time charged to a bot: what it computes and what it sleeps, but not a queue for a core."""

    def __init__(self, seconds: float, complaint: str) -> None:
        self.seconds = seconds
        self.complaint = complaint
        self.began = time.monotonic()
        self._charged = 0.0
        self._cpu: float | None = None

    def is_spent(self, family: list[psutil.Process]) -> bool:
        cpu = sum(sum(one.cpu_times()[:4]) for one in family)
        computed, self._cpu = max(cpu - (cpu if self._cpu is None else self._cpu), 0), cpu
        self._charged += min(computed, TICK * 2) if any(map(_wants_to_run, family)) else TICK
        return (
            self._charged > self.seconds
            or time.monotonic() - self.began > self.seconds * MOST_STARVED + 1
        )


def _wants_to_run(process: psutil.Process) -> bool:
    if sys.platform != "linux":  # where alone a thread's state can be read
        return False
    states = {psutil.Process(thread.id).status() for thread in process.threads()}
    return bool(states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP})


@cache
def _start_watchdog() -> None:
    def patrol() -> None:
        for tick in itertools.count():
            time.sleep(TICK)
            for process in list(_watched):
                try:
                    process.watch(tick)
                except (psutil.Error, OSError, ValueError):
                    process.watch_blindly()

    threading.Thread(target=patrol, daemon=True).start()
