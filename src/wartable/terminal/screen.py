"""What a dialogue talks to: a picture, a log of what happened, and questions."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from wartable.engine.errors import BadInput, printable, quoted

MAX_TYPED = 1_000
# Each sign that the boards draw, and what stands in for it, at the same width, in ASCII.
PLAIN = dict(zip("─│┌┐└┘├┤┬┴┼━·•█░■♥♡×→←↑↓›…▌", "-|+++++++++-.*#.#*-x><^v>.|", strict=True))
PLAIN |= dict(zip("●○▲△□◆◇♠♦♣", "XOAV=%&SDC", strict=True))
# What an arrow key puts in a line, on a terminal that does not edit.
_ARROWS = {
    f"\x1b{mode}{letter}": name
    for letter, name in zip("ABCD", ("up", "down", "right", "left"), strict=True)
    for mode in "[O"
}

T = TypeVar("T")
Picture = list[Text]


@dataclass(frozen=True)
class Question:
    prompt: str
    menu: Sequence[str] = ()
    keys: Mapping[str, str] = field(default_factory=dict)  # a key, and the answer that it gives


class Screen:
    """The prompts, common to a screen that is redrawn and one that only scrolls."""

    wipes = False  # whether what was shown can be made to vanish

    def __init__(self, console: Console) -> None:
        self.console = console
        self.title = "Wartable"
        self.reminder = ""  # of the commands, once a game is under way
        # Sees each answer first, and says whether it was a command.
        self.commands: Callable[[str], bool] = lambda typed: False

    def running(self) -> AbstractContextManager[None]:
        """Holds the terminal while the screen is in use."""
        return nullcontext()

    def show(self, picture: Picture) -> None:
        raise NotImplementedError

    def show_fitted(self, draw: Callable[[], Picture]) -> None:
        """Show a picture that is drawn again whenever the window changes size."""
        self.show(draw())

    def say(self, text: str, style: str = "") -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Drop what has been said, where that is possible."""

    def forget_answers(self) -> None:
        """Make sure that nothing typed so far can be brought back, since it may be a secret."""

    def page(self, lines: Picture) -> None:
        """Something to read, in place of the picture until the next answer."""
        width, wrapped = self.console.width, []
        for line in lines:  # wrapping is slow, and a log can be very long
            wrapped += [line] if line.cell_len <= width else list(line.wrap(self.console, width))
        self._show_page(wrapped)

    def _show_page(self, lines: Picture) -> None:
        raise NotImplementedError

    def linger(self, seconds: float, interruptible: bool = False) -> bool:
        """Let the picture be seen. True if it is interruptible and a key was pressed."""
        raise NotImplementedError

    def settle(self, seconds: float) -> None:
        """Let the picture be seen until no key has come for this long, and drop those that do."""

    @property
    def is_narrow(self) -> bool:
        """As on a phone, where a picture's parts go one above another."""
        return self.console.width < 60

    def picture_height(self) -> int:
        """Rows that a picture can take and still leave room for the log and a prompt."""
        return 15

    def read(self, question: Question, complaint: str) -> str:
        raise NotImplementedError

    def ask(self, question: Question | str, parse: Callable[[str], T], blank: bool = False) -> T:
        """Ask until `parse` accepts the answer, giving the reason each time that it does not."""
        question = Question(question) if isinstance(question, str) else question
        complaint = ""
        while True:
            typed = self.read(question, complaint).strip()
            complaint = ""
            try:
                _check_typed(typed)
                if self.commands(typed):
                    continue
                if not typed and not blank:
                    raise BadInput("Type an answer, and then press Enter.")
                return parse(typed)
            except BadInput as error:
                complaint = str(error)

    def choose(
        self, prompt: str, choices: Sequence[str], keys: Mapping[str, str] | None = None
    ) -> int:
        """A numbered menu, answered by number or by name. Returns the choice's index."""
        return self.ask(menu(prompt, choices, keys), lambda typed: read_choice(typed, choices))

    def number(self, prompt: str, least: int, most: int) -> int:
        question = f"{prompt} ({least:,} to {most:,})"
        return self.ask(question, lambda typed: read_number(typed, least, most))

    def confirm(self, prompt: str) -> bool:
        return self.ask(f"{prompt} Y/N", read_yes_or_no)

    def wait(self, prompt: str) -> None:
        self.ask(prompt, str, blank=True)


def menu(prompt: str, choices: Sequence[str], keys: Mapping[str, str] | None = None) -> Question:
    return Question(prompt, [f"{n} {text}" for n, text in enumerate(choices, start=1)], keys or {})


def read_choice(typed: str, choices: Sequence[str]) -> int:
    wanted = typed.lower()
    names = [re.split(r"[:(]", choice)[0].strip().lower() for choice in choices]
    if wanted in names:
        return names.index(wanted)
    near = [index for index, name in enumerate(names) if name.startswith(wanted)]
    if len(near) == 1 and len(wanted) > 2 and wanted[0].isalpha():
        return near[0]
    return read_number(typed.removesuffix("."), 1, len(choices)) - 1


def read_number(typed: str, least: int, most: int) -> int:
    if re.fullmatch(r"\+?([0-9]{1,12}|[0-9]{1,3}(,[0-9]{3}){1,3})", typed):
        number = int(typed.replace(",", ""))
        if least <= number <= most:
            return number
    raise BadInput(f"{quoted(typed, 20)} is not a whole number from {least:,} to {most:,}.")


def read_yes_or_no(typed: str) -> bool:
    if typed.lower() not in ("y", "yes", "1", "n", "no", "2"):
        raise BadInput(f"{quoted(typed, 20)} is neither yes nor no. Type Y or N.")
    return typed.lower() in ("y", "yes", "1")


def _check_typed(typed: str) -> None:
    if len(typed) > MAX_TYPED:
        raise BadInput(f"That answer is too long. The limit is {MAX_TYPED:,} characters.")
    if re.search("[\ufffd\ud800-\udfff]", typed):
        raise BadInput("That was not valid text. Check the terminal's encoding.")
    if re.search("[\0-\x08\n-\x1f\x7f-\x9f]", typed):
        raise BadInput("That answer contains a control character or an escape sequence.")


def menu_lines(entries: Sequence[str], width: int) -> Picture:
    """A menu across the screen if its entries are short, and else down it."""
    lines: Picture = []
    across = all(len(entry) <= 30 for entry in entries)
    for entry in entries:
        text = Text(entry)
        text.highlight_regex(r"^#?\d+", "bold cyan")
        if across and lines and lines[-1].cell_len + 3 + text.cell_len <= width:
            lines[-1].append("   ").append(text)
        else:
            lines.append(text)
    return lines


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


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    signs = error.object[error.start : error.end]
    return "".join(PLAIN.get(sign, "?") for sign in signs), error.end


codecs.register_error("wartable", _plain_signs)


def open_console() -> Console:
    """Any text can be written to it, whatever the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="wartable")
    # Names are shown as typed, so nothing in a string is ever read as markup.
    return Console(markup=False, emoji=False, highlight=False)
