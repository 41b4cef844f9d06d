"""Reads the stack trace that Python, Java or Node prints when a bot crashes."""

import os
import re
from pathlib import Path

_STARTS = (
    r"Traceback \(most recent call last\)",
    r'  File ".*", line \d+$',  # Python's syntax errors
    r"Exception in thread",  # Java
    r".+:\d+\n.*\n *\^+$",  # Node: a place, that line of code, and a pointer under it
)
_START = re.compile(f"^(?:{'|'.join(_STARTS)})", re.MULTILINE)
_ERROR = re.compile(
    r'^(?:Exception in thread ".*?" )?(?:\w+\.)*(\w*(?:Error|Exception)\b(?: \[\w+\])?):? ?(.*)',
    re.MULTILINE,
)
# Places in the bot's own files. Python's innermost comes last, and the others' come first.
_PYTHON_PLACE = re.compile(r'File "([^"/\\<]+)", line (\d+)')
_OTHER_PLACE = re.compile(
    r"(?:^(?: +at )?|\bat [\w.$<> ]+\()(?:[\w-]+[/\\])*([\w .-]+\.(?:java|[cm]?js)):(\d+)",
    re.MULTILINE,
)
# Where the stack or the memory runs out is a matter of chance.
_RUNNING_OUT = re.compile("StackOverflowError|OutOfMemoryError|Maximum call stack")
LINE_LENGTH = 300  # that is read of each line


def without_folder(output: str, folder: str) -> str:
    """Names the bot's files as its author does, wherever they were unpacked."""
    path = Path(folder).absolute()
    for start in (path.as_uri() + "/", f"{path}{os.sep}"):
        output = output.replace(start, "")
    return output


def fatal_trace(reason: str, output: str) -> str:
    """The output from its last trace on. After any other forfeit, a trace is of a caught error."""
    if not re.match("raised |exited with status [1-9]", reason):
        return ""
    starts = [found.start() for found in _START.finditer(output)]
    return output[starts[-1] :] if starts else ""


def error_and_place(trace: str) -> str:
    """Such as "TypeError at line 25 of bot.js". It is the same each time that one bug strikes."""
    trace = _shortened(trace)
    error = _ERROR.search(trace)
    if error and _RUNNING_OUT.search(error[0]):
        return error[1]
    places = _PYTHON_PLACE.findall(trace)[::-1] or _OTHER_PLACE.findall(trace)
    if not places:
        return error[1] if error else ""
    file, line = places[0]
    return f"{error[1] if error else 'an error'} at line {line} of {file}"  # JavaScript throws text


def error_message(trace: str) -> str:
    error = _ERROR.search(_shortened(trace))
    return error[2].strip() if error else ""


def _shortened(trace: str) -> str:
    return "\n".join(line[:LINE_LENGTH] for line in trace.splitlines())
