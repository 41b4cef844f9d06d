"""Explains a forfeit to the bot's author, with advice on what to do."""

import json
from collections.abc import Iterator

from wartable.engine.errors import printable
from wartable.play.controllers import Forfeit
from wartable.programs.program import Program

STDERR_LINES = 20

# Each key is the start of a forfeit's reason.
_FOR_ANY = {"answered": "Answer with one of the strings in `legal`, just as it is written there."}
_FOR_FUNCTIONS = {
    "answered None": "choose must always return one of the strings in `legal`.",
    "exited": "A bot must return its move, and never call exit().",
    "raised EOFError": 'A bot cannot ask for input. Put that under: if __name__ == "__main__":',
    "raised ModuleNotFoundError": "A bot can import its own files, and what is installed here.",
}
_FOR_PROGRAMS = {
    "answered with no action": "Check that the function which chooses always returns a move.",
    "answered {},": "In JavaScript, that is how a promise is sent. Use await to get its move.",
    "took more": "If it is not slow, check that it ends each answer with a newline and flushes it.",
    "printed": "Only answers may go to stdout, as one line of JSON each.",
    "exited with status 0": "It must keep reading, game after game, until its input ends.",
    "did not read": "It must read every line that it is sent.",
}


def advice_for(program: Program, forfeit: Forfeit) -> str:
    if "java.lang.OutOfMemoryError" in forfeit.stderr and program.java_files:
        return f"Its heap holds {program.limits.heap_megabytes} MB, which --memory sets."
    known = (_FOR_FUNCTIONS if program.is_function else _FOR_PROGRAMS) | _FOR_ANY
    return next((advice for start, advice in known.items() if forfeit.reason.startswith(start)), "")


def explained(name: str, forfeit: Forfeit, whole: bool = False) -> Iterator[str]:
    """A forfeit for the bot's author to read."""
    yield printable(f"{name} {forfeit.reason}.")
    if forfeit.advice:
        yield forfeit.advice
    if forfeit.asked:
        if forfeit.reason.startswith("answered"):
            yield f"\nThe legal moves were:\n{_cut(', '.join(forfeit.asked['legal']), whole)}"
        yield f"\nIt was last sent:\n{_cut(json.dumps(forfeit.asked), whole)}"
    if lines := forfeit.stderr.expandtabs().splitlines():
        yield "\nIts output ends:"
        yield from map(
            printable, lines if whole else [line[:200] for line in lines[-STDERR_LINES:]]
        )


def _cut(text: str, whole: bool) -> str:
    return text if whole or len(text) < 600 else text[:600] + " ..."
