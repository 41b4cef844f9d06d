"""Explains a forfeit to the bot's author: what its stack trace says, and what to do about it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from wartable.engine.errors import printable
from wartable.play.controllers import FOR_FUNCTIONS, Forfeit
from wartable.programs.program import Program

STDERR_LINES = 20

# Each key is the start of a forfeit's reason.
_FOR_PROGRAMS = {
    "answered with no action": "Check that the function which chooses always returns a move.",
    "answered {},": "In JavaScript, that is how a promise is sent. Use await to get its move.",
    "took more": "If it is not slow, check that it ends each answer with a newline and flushes it.",
    "printed": "Only answers may go to stdout, as one line of JSON each.",
    "exited with status 0": "It must keep reading, game after game, until its input ends.",
    "did not read": "It must read every line that it is sent.",
}
_CRASHES = ("raised", "exited")
# Each key is how Python, Java, Node or a shell reports it.
_FOR_CONFINED = {
    "Permission ?(denied|Error)|not permitted|AccessDenied|EACCES|EPERM|gaierror|name resolution"
    "|UnknownHost|EAI_AGAIN": (
        "The sandbox refused this. A bot may read only its own files, and write only in the folder "
        "that it starts in. It cannot use the network or reach other programs."
    ),
    "FileNotFound|NoSuchFile|No such file|ENOENT": (
        "A bot runs in a sandbox, with a copy of its own files and no others. "
        "Keep its data in one folder with it, and give that folder as the bot."
    ),
}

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
# How Python's and Java's hosts, or else Node, begin to say where a slow bot is.
_STACK = re.compile(r"Stack \(most recent call first\):|KEYBOARD_INTERRUPT: Script execution")
# Where the stack or the memory runs out is a matter of chance.
_RUNNING_OUT = re.compile("StackOverflowError|OutOfMemoryError|Maximum call stack")
LINE_LENGTH = 300  # that is read of each line


def advice_for(program: Program, forfeit: Forfeit) -> str:
    if "java.lang.OutOfMemoryError" in forfeit.stderr and program.java_files:
        return f"Its heap holds {program.limits.heap_megabytes} MB, which --memory sets."
    if program.own_files and program.limits.sandbox and forfeit.reason.startswith(_CRASHES):
        trace = fatal_trace(forfeit.reason, forfeit.stderr) or forfeit.stderr[-LINE_LENGTH:]
        if found := next((one for one in _FOR_CONFINED if re.search(one, trace)), None):
            return _FOR_CONFINED[found]
    known = FOR_FUNCTIONS if program.is_function else _FOR_PROGRAMS
    apt = (advice for start, advice in known.items() if forfeit.reason.startswith(start))
    return next(apt, forfeit.advice)


def explained(name: str, forfeit: Forfeit, whole: bool = False) -> Iterator[str]:
    """A forfeit for the bot's author to read."""
    yield printable(f"{name} {forfeit.reason}.")
    if forfeit.advice:
        yield forfeit.advice
    if forfeit.asked:
        if forfeit.reason.startswith("answered"):
            yield f"\nThe legal moves were:\n{_cut(', '.join(forfeit.asked['legal']), whole)}"
        sent = msgspec.json.encode(forfeit.asked).decode()  # as the protocol wrote it
        yield f"\nIt was last sent:\n{_cut(printable(sent), whole)}"
    if lines := forfeit.stderr.expandtabs().splitlines():
        yield "\nIts output ends:"
        yield from map(
            printable, lines if whole else [line[:200] for line in lines[-STDERR_LINES:]]
        )


def full_report(name: str, forfeit: Forfeit) -> str:
    return "\n".join(explained(name, forfeit, whole=True)) + "\n"


def _cut(text: str, whole: bool) -> str:
    return text if whole or len(text) < 600 else text[:600] + " ..."


def without_folder(output: str, folder: str) -> str:
    """Names the bot's files as its author does, wherever they were unpacked."""
    path = Path(folder).absolute()
    for start in (path.as_uri() + "/", f"{path}{os.sep}"):
        output = output.replace(start, "")
    return output


def fatal_trace(reason: str, output: str) -> str:
    """The output from its last trace on. After any other forfeit, a trace is of a caught error."""
    if not re.match("raised |called |exited with status [1-9]", reason):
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


def split_stack(output: str, folder: str) -> tuple[str, str]:
    """A stopped bot's output without the stack that ends it, and its innermost own line."""
    printed, *stacks = _STACK.split(output, maxsplit=1)
    stack = without_folder("".join(stacks), folder)
    place = _PYTHON_PLACE.search(stack) or _OTHER_PLACE.search(stack)
    return printed, f"line {place[2]} of {place[1]}" if place else ""


def error_message(trace: str) -> str:
    error = _ERROR.search(_shortened(trace))
    return error[2].strip() if error else ""


def _shortened(trace: str) -> str:
    return "\n".join(line[:LINE_LENGTH] for line in trace.splitlines())
