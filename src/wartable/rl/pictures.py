"""Draws a seat's view as the terminal would, in text or in pixels."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from rich.style import Style
from rich.terminal_theme import MONOKAI

from wartable.engine.game import Game
from wartable.terminal.screen import PLAIN, Picture
from wartable.terminal.still import OffScreen, as_text

COLUMNS, LEAST_ROWS = 80, 16
WIDTH, HEIGHT = 10, 18  # of a character, in pixels
PAPER, INK = (20, 26, 33), (236, 230, 216)

# The font has no such signs. Each is a box: left, top, right and bottom.
_WEST, _EAST, _NORTH, _SOUTH = (0, 9, 5, 9), (5, 9, 9, 9), (5, 0, 5, 9), (5, 9, 5, 17)
_SHAPES = {"█": [(0, 3, 9, 14)], "░": [(0, 8, 9, 9)], "■": [(0, 4, 9, 13)], "·": [(4, 8, 5, 9)]}
for _side, _signs in (
    (_WEST, "─┐┘┤┬┴┼"),
    (_EAST, "─┌└├┬┴┼"),
    (_NORTH, "│└┘├┤┴┼"),
    (_SOUTH, "│┌┐├┤┬┼"),
):
    for _sign in _signs:
        _SHAPES.setdefault(_sign, []).append(_side)


class Painter(OffScreen):
    def __init__(self, game: Game, seats: int) -> None:
        super().__init__(game, game.seat_names[:seats], COLUMNS)
        self._rows = 0  # fixed by the first frame, since a video's frames must match

    def text(self, lines: Picture) -> str:
        return as_text(lines) + "\n"

    def pixels(self, lines: Picture) -> NDArray[np.uint8]:
        self._rows = self._rows or max(len(lines), LEAST_ROWS)
        image = Image.new("RGB", (COLUMNS * WIDTH, self._rows * HEIGHT), PAPER)
        for row, line in enumerate(lines):
            column = 0
            for segment in line.render(self.console):
                style = self.console.get_style(line.style) + (segment.style or Style())
                if style.bgcolor:
                    right = (column + len(segment.text)) * WIDTH
                    box = (column * WIDTH, row * HEIGHT, right, (row + 1) * HEIGHT)
                    image.paste(tuple(style.bgcolor.get_truecolor(MONOKAI)), box)
                for sign in segment.text:
                    image.paste(_colour(style), (column * WIDTH, row * HEIGHT), _glyph(sign))
                    column += 1
        return np.array(image)


def _colour(style: Style) -> tuple[int, ...]:
    colour = style.color.get_truecolor(MONOKAI) if style.color else INK
    return tuple(
        (part + paper) // 2 if style.dim else part
        for part, paper in zip(colour, PAPER, strict=True)
    )


@cache
def _glyph(sign: str) -> Image.Image:
    glyph = Image.new("L", (WIDTH, HEIGHT))
    draw = ImageDraw.Draw(glyph)
    for box in _SHAPES.get(sign, ()):
        draw.rectangle(box, 255)
    if sign not in _SHAPES:
        draw.text((WIDTH / 2, 14), PLAIN.get(sign, sign), 255, ImageFont.load_default(13), "ms")
    return glyph
