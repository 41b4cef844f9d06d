"""The screen for pipes and dumb terminals: the same dialogue, line by line."""

import io
import sys

from rich.console import Console
from rich.text import Text

from wartable.engine.errors import printable
from wartable.terminal.screen import MAX_TYPED, Picture, Question, Screen, menu_lines

# What an arrow key puts in a line, on a terminal that does not edit.
_ARROWS = {
    f"\x1b{mode}{letter}": name
    for letter, name in zip("ABCD", ("up", "down", "right", "left"), strict=True)
    for mode in "[O"
}


class ScrollingScreen(Screen):
    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._picture: Picture = []
        self._printed: list[str] = []
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace", newline=None)

    def show(self, picture: Picture) -> None:
        self._picture = picture

    def say(self, text: str, style: str = "") -> None:
        self.console.print(Text(text, style))

    def _show_page(self, lines: Picture) -> None:
        self._print(lines)

    def linger(self, seconds: float, interruptible: bool = False) -> bool:
        if interruptible:
            self._print_picture()
        return False

    def read(self, question: Question, complaint: str) -> str:
        self._print_picture()
        if complaint:
            self.say(complaint, "red")
        else:
            self._print(menu_lines(question.menu, self.console.width))
        self.console.print(f"{question.prompt} > ", end="", soft_wrap=True)
        try:
            typed = _read_line()
        except (EOFError, KeyboardInterrupt):
            self.console.print()
            raise
        if not sys.stdin.isatty():  # nothing else echoes it
            self.console.print(printable(typed[:40]), soft_wrap=True)
        return question.keys.get(_ARROWS.get(typed.strip(), ""), typed)

    def _print_picture(self) -> None:
        plain = [line.plain.rstrip() for line in self._picture]
        if plain and plain != self._printed:
            self._print([Text(), *self._picture, Text()])
        self._printed = plain

    def _print(self, lines: Picture) -> None:
        if lines:
            for line in lines:
                line.rstrip()
            # A terminal would break a long line inside a word. A pipe gets it whole.
            self.console.print(Text("\n").join(lines), soft_wrap=not self.console.is_terminal)


def _read_line() -> str:
    """A line of input. Of an endless one, only enough is kept to refuse it."""
    try:
        line = rest = sys.stdin.readline(MAX_TYPED + 2) if sys.stdin else ""
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(1 << 16)
    except OSError:
        raise EOFError from None
    if not line:
        raise EOFError
    return line.removesuffix("\n").removeprefix("\ufeff")
