"""Runs a Python bot inside Wartable's own process, where a debugger has the terminal."""

import json
import os
import pdb
import signal
import subprocess
import sys
from bdb import BdbQuit
from dataclasses import replace
from types import TracebackType

from wartable.engine.errors import BadInput
from wartable.play.controllers import Forfeit
from wartable.programs.program import Program
from wartable.programs.python_host.bot import PythonBot, Unusable
from wartable.programs.python_host.loading import BotFiles


def debugged(program: Program) -> Program:
    """Marks a program for debugging. It may instead rerun the whole command, and then exit."""
    if program.command and not (program.is_function and program.command[0] == sys.executable):
        raise BadInput("--debug needs a Python file that defines `choose` and does not read stdin.")
    if sys.flags.hash_randomization and os.environ.get("PYTHONHASHSEED") != "0":
        # Sets must iterate as in a normal run, and the hash seed is fixed when Python starts.
        signal.signal(signal.SIGINT, lambda *_: None)
        again = [sys.executable, "-P", "-m", "wartable", *sys.argv[1:]]
        sys.exit(subprocess.call(again, env=os.environ | {"PYTHONHASHSEED": "0"}))
    return replace(program, is_debugged=True)


class DebuggedProcess:
    """Stands in for a Process. What the bot prints goes straight to the terminal."""

    def __init__(self, program: Program) -> None:
        sys.dont_write_bytecode = True
        file, root, classroom = program.command[-3:]
        self._bot = PythonBot(BotFiles(file, root, classroom, program.folder))

    def exchange(self, message: bytes, seconds: float, purpose: str, answered: bool) -> bytes:
        try:
            answer = self._bot.answer(json.loads(message))
        except BdbQuit:
            sys.exit(1)
        except SystemExit:
            raise Forfeit(f"exited when it was to {purpose}") from None
        except Exception as error:
            answer = {"fault": self._bot.report(error)}
            if not isinstance(error, Unusable | SyntaxError):
                print("The debugger is at the error. Type p NAME to see a value, or q to leave.")
                pdb.post_mortem(self._to_own_line(error))
        return json.dumps(answer, default=vars).encode()

    def _to_own_line(self, error: Exception) -> TracebackType | None:
        """The traceback, cut so that the debugger opens in the bot's code and not a library's."""
        step, last_own = error.__traceback__, None
        while step:
            if self._bot.files.holds(step.tb_frame.f_code.co_filename):
                last_own = step
            step = step.tb_next
        if last_own:
            last_own.tb_next = None
        return error.__traceback__

    def take_stderr(self) -> str:
        return ""

    def clear_stderr(self) -> None:
        pass

    def resident_bytes(self) -> int:
        return 0

    def close(self) -> None:
        self._bot.files.forget()
