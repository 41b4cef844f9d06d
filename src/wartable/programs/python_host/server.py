"""The process of a Python bot.

For fresh globals, the bot's own files are run again for each game. A bot that is slow to load, or
that may leave state in a library, plays each game in a fork instead, where that is safe.
"""

import faulthandler
import gc
import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from .bot import PythonBot
from .loading import BotFiles

FORK_SECONDS = 0.005  # about what a fork costs
PIPE_BYTES = 4096  # what any pipe holds with nobody reading it

_ENCODER = json.JSONEncoder(default=vars)  # for a NotText


def main(kind: str, file: str, root: str, classroom: str) -> None:
    sys.breakpointhook = _skip_breakpoint
    files = BotFiles(file, root, classroom, os.getcwd())
    if kind == "program":
        files.run(as_main=True)
    else:
        _Server(PythonBot(files)).serve()


def _skip_breakpoint(*_: object, **__: object) -> None:
    print("breakpoint() is skipped. To stop here, add --debug to bot check.", file=sys.stderr)


class _Server:
    def __init__(self, bot: PythonBot) -> None:
        self._bot = bot
        # The bot's own input() finds nothing, and its print() goes to stderr.
        self._messages = os.fdopen(os.dup(0), "rb")
        self._answers = os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = self._output = sys.stderr
        if sys.platform != "win32":  # the referee asks where a slow bot is, and that ends it
            faulthandler.register(signal.SIGUSR1, 2, all_threads=False, chain=True)
        self._from_game, self._to_parent = os.pipe()
        self._held_at_start = _threads_and_files()
        gc.freeze()  # so that collecting after a game looks only at what the bot made

    def serve(self) -> None:
        for message in map(json.loads, self._messages):
            if message["type"] == "start" and self._should_fork():
                self._play_in_fork(message)
            else:
                self._answer(message)

    def _should_fork(self) -> bool:
        is_worth_it = self._bot.load_seconds > FORK_SECONDS or self._bot.files.uses_libraries()
        return (
            is_worth_it
            and self._held_at_start is not None
            and self._held_at_start == _threads_and_files()
        )

    def _answer(self, message: dict[str, Any]) -> None:
        try:
            answer = self._bot.answer(message)
        except Exception as error:
            answer = {"fault": self._bot.report(error)}
        with suppress(ValueError):  # the bot may have closed it
            self._output.flush()
        self._answers.write(_ENCODER.encode(answer).encode() + b"\n")
        self._answers.flush()

    def _play_in_fork(self, start: dict[str, Any]) -> None:
        """The referee waits for each answer, so neither process reads a line of the other's."""
        assert sys.platform == "linux"
        gc.freeze()  # a collection would make the fork copy every page
        if (game := os.fork()) == 0:
            self._play_and_exit(start)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])  # or two stacks would mix
        status = os.waitstatus_to_exitcode(os.waitpid(game, 0)[1])
        os.set_blocking(self._from_game, False)
        try:
            libraries = os.read(self._from_game, PIPE_BYTES).decode().split()
        except BlockingIOError:
            _exit_with(status)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])
        for library in libraries:  # so that an import inside `choose` is slow only once
            with suppress(Exception):
                import_module(library)

    def _play_and_exit(self, start: dict[str, Any]) -> NoReturn:
        files, before = self._bot.files, set(sys.modules)
        self._answer(start)
        for message in map(json.loads, self._messages):
            self._answer(message)
            if message["type"] == "end":
                new = [one for one in list(sys.modules) if one not in before]
                names = sorted((one for one in new if not files.is_own(one)), key=len)
                told = " ".join(["sys", *filter(str.isascii, names), ""])[:PIPE_BYTES]
                os.write(self._to_parent, told.rpartition(" ")[0].encode())
                break
        os._exit(0)


def _threads_and_files() -> tuple[int, int] | None:
    """A fork loses threads and shares open files, so a bot that holds either is not forked.

    Only Linux forks at all: Windows cannot, and macOS's system libraries do not survive it.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            return len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))
    return None


def _exit_with(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)
