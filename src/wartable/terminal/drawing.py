"""Pieces that the games' pictures share. Each has a sign as well as a colour."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from wartable.terminal.screen import Picture

SEAT_COLOURS = (
    *("bright_blue", "bright_red", "bright_green", "bright_yellow"),
    *("bright_magenta", "bright_cyan", "dark_orange", "white"),
)


def beside(left: Picture, right: Picture, gap: int = 3, stacked: bool = False) -> Picture:
    if stacked:
        return [*left, Text(), *right]
    width = max((line.cell_len for line in left), default=0) + gap
    pairs = zip_longest(left, right, fillvalue=Text())
    return [Text.assemble(one, " " * (width - one.cell_len), other) for one, other in pairs]


def bar(amount: int, most: int, width: int, colour: str) -> Text:
    """Anything above nothing shows as at least one block."""
    full = min(-(-amount * width // max(most, 1)), width)
    return Text.assemble(("█" * full, colour), ("░" * (width - full), "dim"))


def grid(cells: Sequence[Sequence[Text]], width: int, ruled: bool) -> Picture:
    """Rows of cells under numbers from 1, each centred in `width`, with or without lines."""
    columns = len(cells[0])
    wall = Text("│" if ruled else "", "dim")
    gap = " " * len(wall)
    numbers = gap.join(str(column + 1).center(width) for column in range(columns))
    lines = [Text(f"   {gap}{numbers}", "dim")]

    def rule(left: str, middle: str, right: str) -> Picture:
        return [Text(f"   {left}{middle.join(['─' * width] * columns)}{right}", "dim")] * ruled

    for number, row in enumerate(cells, start=1):
        lines += rule("┌", "┬", "┐") if number == 1 else rule("├", "┼", "┤")
        line = Text.assemble((f"{number:>2} ", "dim"), wall)
        for cell in row:
            cell.align("center", width)
            line.append(cell).append(wall)
        lines.append(line)
    return lines + rule("└", "┴", "┘")
