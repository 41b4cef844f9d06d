"""Draws a view off screen: for Python's prompt, a notebook, a page or a video's frame."""

import io
from collections.abc import Sequence

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from wartable.engine.contract import View
from wartable.engine.errors import printable
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.terminal.dialogue import dialogue_for
from wartable.terminal.screen import Picture, Screen

WIDTH = 100
HEIGHT = 30  # of a map that is too large to show whole

# It brings its own background, so that the colours read in a light theme and a dark one.
_THEME = TerminalTheme(
    (24, 26, 32),
    (228, 228, 228),
    [
        (24, 26, 32),
        (255, 110, 100),
        (130, 210, 120),
        (240, 200, 90),
        (110, 170, 255),
        (215, 145, 240),
        (100, 210, 220),
        (228, 228, 228),
    ],
)
_HTML = (
    '<pre style="display: inline-block; padding: .8em 1em; border-radius: 6px; line-height: 1.2; '
    "white-space: pre; background: {background}; color: {foreground}; "
    "font-family: Menlo, 'DejaVu Sans Mono', Consolas, monospace\">{code}</pre>"
)


class OffScreen(Screen):
    """A screen that nobody watches. It draws a game's views as the terminal would."""

    def __init__(
        self, game: Game, names: Sequence[str], width: int, map_height: int | None = None
    ) -> None:
        super().__init__(Console(file=io.StringIO(), width=width, record=True, force_jupyter=False))
        self._map_height = map_height
        self._dialogue = dialogue_for(game, self)
        self._dialogue.names = names

    def picture_height(self) -> int:
        return self._map_height or super().picture_height()

    def lines(self, view: View, seat: int | None) -> Picture:
        return self._dialogue.picture(view, seat)

    def html(self, lines: Picture, theme: TerminalTheme, frame: str = "{code}") -> str:
        # A sign in reversed colours takes its ink from a background that is spelt out.
        style = f"on {theme.background_color.hex}"
        self.console.print(Text("\n").join(lines), style=style, soft_wrap=True, end="")
        return self.console.export_html(theme=theme, code_format=frame, inline_styles=True)


def as_text(lines: Picture) -> str:
    return "\n".join(line.plain.rstrip() for line in lines)


class Still:
    """It is drawn from one seat's view, as the terminal would draw it, so it holds no secret."""

    def __init__(self, match: Match, seat: int | None) -> None:
        self._screen = OffScreen(match.game, match.names, WIDTH, HEIGHT)
        status = match.verdict() or f"{match.names[match.to_move]} is to move."
        heading = Text.assemble((f"{match.game.title}. ", "bold"), printable(status))
        self._lines = [heading, Text(), *self._screen.lines(match.view(seat), seat)]

    def __repr__(self) -> str:
        return as_text(self._lines)

    def _repr_html_(self) -> str:
        return self._screen.html(self._lines, _THEME, _HTML)
