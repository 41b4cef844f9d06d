"""The screen for a real terminal, redrawn in place on the alternate screen.

Nothing drawn there reaches the scrollback, so a fleet cannot be found by scrolling up.
"""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from string import ascii_letters
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console
from rich.control import Control
from rich.text import Text

from wartable.engine.errors import printable
from wartable.terminal.screen import Picture, Question, Screen, menu_lines

if TYPE_CHECKING:
    from wartable.terminal.keyboard import Keyboard

_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
_LEAST_LOG = 2
_RESIZE_SECONDS = 0.2  # between looks at the window's size
_SCROLLS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class LiveScreen(Screen):
    wipes = True

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._picture: Picture = []
        self._redraw: Callable[[], Picture] | None = None
        self._drawn_for = console.size
        self._page: Picture | None = None
        self._scrolled = 0
        self._log: deque[Text] = deque(maxlen=200)
        self._unread = 0  # entries said since the last answer
        self._drawn = ""
        self._can_scroll = False
        self._arrows_move = False  # whether this game has used Up and Down for its moves
        self._closing = ExitStack()

    @contextmanager
    def running(self) -> Iterator[None]:
        with closing(self), full_screen(self.console, self._mark_blank):
            yield

    def close(self) -> None:
        self._closing.close()

    def _mark_blank(self) -> None:
        self._drawn = ""

    @cached_property
    def _keyboard(self) -> "Keyboard":
        """Loaded after the first prompt is drawn, because prompt_toolkit is slow to import."""
        from wartable.terminal.keyboard import Keyboard

        keyboard = Keyboard()
        self._closing.callback(keyboard.loop.close)
        return keyboard

    def show(self, picture: Picture) -> None:
        self._picture, self._redraw = picture, None

    def show_fitted(self, draw: Callable[[], Picture]) -> None:
        self._picture, self._redraw, self._drawn_for = draw(), draw, self.console.size

    def say(self, text: str, style: str = "") -> None:
        self._log.append(Text(text, style))
        self._unread += 1

    def forget(self) -> None:
        self._log.clear()
        self._unread = 0

    def forget_answers(self) -> None:
        self._keyboard.forget()

    def _show_page(self, lines: Picture) -> None:
        self._page, self._scrolled = lines, 0

    def picture_height(self) -> int:
        return max(self.console.height - 9, 5)

    def linger(self, seconds: float, interruptible: bool = False) -> bool:
        self._draw([Text("Press any key to pause." if interruptible else "", "dim")])
        pressed = self._keyboard.has_key(seconds) and interruptible
        # A letter is kept, since it may begin a command.
        if pressed and self._keyboard.waiting[0].key not in set(ascii_letters):
            self._keyboard.waiting.popleft()
        return pressed

    def settle(self, seconds: float) -> None:
        self._draw([Text()])
        while self._keyboard.has_key(seconds):
            self._keyboard.waiting.clear()

    def read(self, question: Question, complaint: str) -> str:
        self._arrows_move |= "up" in question.keys
        if not self._drawn:
            self._draw(*self._footer(question, complaint, "", ""))
        while True:
            reading = self._page is not None
            typed = self._read_line(question, complaint, {} if reading else question.keys)
            if reading:
                self._page, self._scrolled = None, 0
            if typed or not reading:
                self._unread = 0
                return typed

    def _read_line(self, question: Question, complaint: str, keys: Mapping[str, str]) -> str:
        keyboard = self._keyboard
        while True:
            size, line = None, keyboard.line.document
            while not keyboard.has_key(0 if size is None else _RESIZE_SECONDS):
                if size != self.console.size or not self._drawn:
                    size = self.console.size
                    typed = line.text_before_cursor, line.text_after_cursor
                    self._draw(*self._footer(question, complaint, *typed))
            press = keyboard.waiting.popleft()
            key = "\t" if press.key == "c-i" else press.key
            if key in ("c-m", "c-j"):
                return keyboard.take_line()
            if key in keys and not line.text:
                return keys[key]
            # Someone who walks into a question with Up held down wants no earlier answer.
            if key in _SCROLLS and (self._can_scroll or self._arrows_move or "page" in key):
                self._scrolled += _SCROLLS[key]
            else:
                keyboard.edit(press)

    def _footer(
        self, question: Question, complaint: str, before: str, after: str
    ) -> tuple[Picture, int]:
        """The question with the text before and after the cursor, and the cursor's column."""
        width = self.console.width
        entries = menu_lines(question.menu, width)
        lines = [line for entry in entries for line in entry.wrap(self.console, width)]
        if complaint:
            lines += Text(complaint, "bold red").wrap(self.console, width)
        *above, prompt = Text(f"{question.prompt} ›", "bold").wrap(self.console, width - 8)
        before = printable(before[-width:])
        while before and prompt.cell_len + cell_len(before) + 2 > width:
            before = before[1:]
        last = Text.assemble(prompt, " ", before, printable(after[:width]))
        last.truncate(width - 1)
        return [*lines, *above, last], prompt.cell_len + 1 + cell_len(before)

    def _draw(self, footer: Picture, cursor: int | None = None) -> None:
        if self._redraw and self._drawn_for != self.console.size:
            self.show_fitted(self._redraw)
        width, height = self.console.size
        room = height - 1 - len(footer)
        if self._page is not None:
            body = self._window(self._page, room - 1, " Enter closes.")
            body.append(
                Text("" if len(self._page) >= room else "Press Enter to close this.", "dim")
            )
        else:
            body = self._window(self._picture, room - _LEAST_LOG - 1, "")
            body.append(Text())
            body += self._latest(room - len(body), width)
        lines = [self._header(width), *body, *footer][-height:]
        with self.console.capture() as capture:
            for line in lines:
                self.console.print(line, no_wrap=True, overflow="crop")
        # Clearing first spares a full line its last cell, which clearing after would erase.
        rows = [_CLEAR_LINE + row for row in capture.get().removesuffix("\n").split("\n")]
        frame = _HOME + "\r\n".join(rows) + _CLEAR_BELOW
        if cursor is not None:
            frame += str(Control.move_to_column(cursor))
        if frame != self._drawn:
            self._drawn = frame
            self.console.file.write(frame)
            self.console.file.flush()

    def _header(self, width: int) -> Text:
        gap = " " * max(width - cell_len(self.title) - len(self.reminder) - 2, 1)
        return Text.assemble((f" {self.title}", "bold"), f"{gap}{self.reminder} ", style="reverse")

    def _window(self, lines: Picture, rows: int, note: str) -> Picture:
        """As much of a tall picture as fits, with a line that says how to see the rest."""
        self._can_scroll = len(lines) > rows
        if not self._can_scroll:
            return list(lines)
        rows = max(rows - 1, 1)
        top = self._scrolled = max(0, min(self._scrolled, len(lines) - rows))
        place = f"Lines {top + 1} to {top + rows} of {len(lines)}. PgUp and PgDn scroll.{note}"
        return [*lines[top : top + rows], Text(place, "dim")]

    def _latest(self, rows: int, width: int) -> Picture:
        lines: Picture = []
        for age, entry in enumerate(reversed(self._log)):
            unread = age < self._unread
            wrapped = list(
                (entry if unread else Text(entry.plain, "dim")).wrap(self.console, width)
            )
            if len(lines) + len(wrapped) > rows:
                if unread:
                    more = Text("… Type log to read the earlier lines.", "dim")
                    lines = [more, *(wrapped + lines)[len(wrapped) + len(lines) - rows + 1 :]]
                break
            lines = wrapped + lines
        return lines + [Text()] * (rows - len(lines) if self._picture and self.reminder else 0)


@contextmanager
def full_screen(console: Console, on_blank: Callable[[], None]) -> Iterator[None]:
    """The alternate screen, without echo. `on_blank` is called when Ctrl-Z has emptied it."""
    modes = ExitStack()

    def enter() -> None:
        if sys.platform != "win32":
            import termios
            import tty

            modes.enter_context(suppress(termios.error))  # the terminal may be gone by the end
            modes.callback(termios.tcsetattr, 0, termios.TCSANOW, termios.tcgetattr(0))
            # In prompt_toolkit's raw mode, Ctrl-C could not stop a bot that is thinking.
            tty.setcbreak(0, termios.TCSANOW)
            modes.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, suspend))
        modes.callback(console.set_alt_screen, False)
        console.set_alt_screen(True)

    def suspend(number: int, frame: object) -> None:
        if sys.platform != "win32":
            modes.close()
            os.kill(os.getpid(), signal.SIGSTOP)
            enter()
            on_blank()

    try:
        enter()
        yield
    finally:
        with suppress(OSError):
            modes.close()
