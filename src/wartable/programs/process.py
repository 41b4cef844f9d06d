"""A bot's running process, under watch.

Reads and writes simply block. A watchdog thread ends a process that breaks a limit, which closes
its pipes and so frees whoever was waiting. That works the same on every system.
"""

import errno
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

from wartable.engine.files import MEGABYTE
from wartable.play.controllers import Forfeit
from wartable.programs import janitor, java, runtimes, sandbox
from wartable.programs.program import PYTHON_HOST, MachineFault, Program
from wartable.programs.scratch import Workplace, disk_faults
from wartable.programs.watchdog import TooSlow, Wait, Watch

STDERR_KEPT = 64 * 1024  # of what is taken at one time

LAST_WORDS_SECONDS = 2  # for a slow bot to say where it is
LINE_BYTES = 64 * 1024
STDERR_BYTES = 4 * MEGABYTE  # in one game

# Sets keep one order, text is UTF-8, and NumPy takes one core, as every other bot does.
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_NOT_ITS_OWN = (sys.executable, PYTHON_HOST)
# The signal on which each host prints its stack, and exits.
_ASKS_PLACE = {sys.executable: "SIGUSR1", "java": "SIGTERM", "node": "SIGINT"}
_MACHINE_ERRORS = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC)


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


class Process:
    def __init__(self, program: Program) -> None:
        self._mark = f"{janitor.own_prefix()}{next(_numbers)}/"
        self._workplace: Workplace | None = None
        with disk_faults():
            self._stderr = StderrFile()
        try:
            self._child = self._start(program)
        except BaseException:
            self._clear_up()
            raise
        janitor.add_group(self._child.pid)
        self._violation: Forfeit | None = None
        self._asking_signal = _ASKS_PLACE.get(program.command[0]) if program.is_function else None
        self._kill_time = 0.0
        self._watch = Watch(
            self._child.pid, program.limits.megabytes, self._forfeit, self._check_stderr
        )

    def _start(self, program: Program) -> subprocess.Popen[bytes]:
        runtime, is_confined = runtimes.of(program), sandbox.confines(program)
        try:
            command, classes = java.prepared(program)
        except java.SlowToCompile as failure:
            raise TooSlow(str(failure)) from None
        except java.NotCompiled as failure:
            raise Forfeit(str(failure)) from None
        variables = _ENVIRONMENT | {janitor.MARK: self._mark}
        if not program.is_function:  # the host sees to this once its own modules are cached
            variables["PYTHONDONTWRITEBYTECODE"] = "1"
        streams: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": self._stderr.writer}
        try:
            if not is_confined:
                streams |= janitor.SHIELDED
                variables = os.environ | variables
                return subprocess.Popen(command, cwd=program.folder, env=variables, **streams)
            place = self._workplace = Workplace(program.own_files, program.folder)
            # Wartable's own Python and host may be inside the bot's folder.
            words = [word if word in _NOT_ITS_OWN else place.place_of(word) for word in command]
            readable = [*place.linked, *classes]
            if runtime:
                words[0] = runtime.executable
                readable += runtime.files
            if program.java_files:  # Java does not read TMPDIR or HOME
                words[1:1] = [f"-Djava.io.tmpdir={place.home}", f"-Duser.home={place.home}"]
            folder = place.place_of(program.folder)
            return sandbox.start(words, place.home, readable, variables, cwd=folder, **streams)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            if getattr(error, "errno", None) in _MACHINE_ERRORS:
                raise MachineFault(f"This computer could not start a bot: {cause}.") from None
            raise Forfeit(f"could not be started: {program.command[0]}: {cause}") from None

    def exchange(self, message: bytes, seconds: float, purpose: str, answered: bool) -> bytes:
        """Send a line and, if it is to be answered, read one."""
        assert self._child.stdin
        assert self._child.stdout
        wait = self._watch.wait = Wait(seconds, purpose)
        self._watch.last_asked, line = wait.began, b""
        try:
            with suppress(OSError):  # what it said before it went is the better clue
                self._child.stdin.write(message + b"\n")
                self._child.stdin.flush()
            wait.is_sent = True
            if answered:
                line = self._child.stdout.readline(LINE_BYTES + 1)
        finally:
            self._watch.wait = None
        self._check_stderr()
        if self._violation:
            raise self._violation
        if len(line) > LINE_BYTES:
            raise Forfeit(f"wrote a line of more than {LINE_BYTES // 1024} KB")
        if answered and not line:
            raise Forfeit(f"{self._departure()} when it was to {purpose}")
        if self._workplace and line.startswith(b'{"fault"'):
            return self._workplace.without_copy(line)
        return line

    def take_stderr(self) -> str:
        output = self._stderr.take()
        return self._workplace.as_original(output) if output and self._workplace else output

    def clear_stderr(self) -> None:
        """Start a game's allowance."""
        self._stderr.clear()

    def resident_bytes(self) -> int:
        return self._watch.resident_bytes()

    def close(self) -> None:
        self._watch.stop()
        self._kill()
        for stream in (self._child.stdin, self._child.stdout):
            with suppress(OSError):
                assert stream
                stream.close()
        self._child.wait()
        self._clear_up()

    def _clear_up(self) -> None:
        with suppress(OSError):
            self._stderr.close()
        if self._workplace:
            self._workplace.remove()

    def _departure(self) -> str:
        try:
            status = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its output"
        janitor.end_group(self._child.pid)  # at once: the wait has freed its number
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def _kill(self) -> None:
        janitor.end_group(self._child.pid)
        self._child.kill()
        janitor.sweep(self._mark)

    def _forfeit(self, violation: Forfeit) -> None:
        """The watchdog calls this at each look, for as long as a slow bot lives."""
        is_slow = isinstance(violation, TooSlow)
        if sys.platform != "win32" and self._asking_signal and is_slow and not self._violation:
            self._violation, self._kill_time = violation, time.monotonic() + LAST_WORDS_SECONDS
            with suppress(OSError):
                os.killpg(self._child.pid, signal.Signals[self._asking_signal])
        elif not is_slow or time.monotonic() > self._kill_time:
            self._violation = self._violation or violation
            self._kill()

    def _check_stderr(self) -> None:
        if self._stderr.size() > STDERR_BYTES:
            most = STDERR_BYTES // MEGABYTE
            self._forfeit(Forfeit(f"wrote more than {most} MB to stderr in one game"))
