"""A fleet listed one ship a line: by its first cell, by its two ends, or by all of its cells."""

import re

from wartable.config.cells import read_cell
from wartable.config.numerals import read_whole
from wartable.config.tables import Columns, Row
from wartable.engine.errors import BadInput, quoted
from wartable.games.battleship.layout import WORDS_FOR_WAYS, write_berth
from wartable.games.battleship.sea import ACROSS, DOWN, WAYS, Chart

COLUMNS = Columns(
    "cell square start position, cells squares positions coordinates, end, column col x, row y, "
    "direction dir way orientation, length len size",
    needed=["column row direction length", "cell direction length", "cell end", "cells"],
)
_WORD = re.compile(r"(?:[\w.+-]|(?<=[0-9]),(?=[0-9]))+")
_CELL = re.compile(r"\b(?:[a-z][0-9]{1,3}|[0-9]{1,3}[a-z])(?![\w+])")
# `B 7` and `2 7` could be anything, so they are a cell only after any name and before a direction.
_SPACED_CELL = re.compile(
    r"(?:\W*[^\W\d]{2,}\b)*\W*((?:[a-z]|[0-9]+)[\s,;-]+(?:[a-z]|[0-9]+))"
    rf"(?=\W+(?:{'|'.join(WORDS_FOR_WAYS)})\b|(?<![adrhv])\W+1\W*$)"
)
_ROW_FIRST = r"(\b|_)(row|y)(\b|_).*(\b|_)(col|x\b)"


class ListedShip:
    """A row's cells, and the direction and length nearest to them. Names and ids are ignored."""

    def __init__(self, row: Row) -> None:
        self.row, named = row, COLUMNS.values(row)
        spills = len(row.cells) > len(row.header) and ("cells" in row.header or all(row.header))
        if "row" not in row.header and (spills or not all(named[:1]) or not row.cells[1:]):
            named = []  # the header only describes the row, and does not line up with it
        wholes = [value if (whole := read_whole(value)) is None else str(whole) for value in named]
        text = " ".join(wholes or row.cells).lower()
        self.cells, parts = _CELL.findall(text), _CELL.split(text)
        if not self.cells and (found := _SPACED_CELL.match(text)):
            self.cells, parts = [found[1]], ["", text[found.end() :]]
        before = [word for word in _WORD.findall(parts[0]) if word != "a"]  # as in "A fleet"
        words = _WORD.findall(parts[-1]) + before[::-1] if self.cells else before
        self.way = next((WORDS_FOR_WAYS[word] for word in words if word in WORDS_FOR_WAYS), None)
        self.numbers = [number for number in map(read_whole, words) if number is not None]
        self.is_whole = bool(self.cells and self.numbers) and self.way is not None

    def is_likely(self, size: int) -> bool:
        """Whether it has a cell, or a few numbers that a row of 0 and 1 would not have."""
        letters = [cell.strip("0123456789") for cell in self.cells if cell.isalnum()]
        is_bare = len(self.numbers) > 2 and 1 < max(self.numbers[1:]) <= size
        is_bare = is_bare and len(self.row.words) != size  # that is a grid's row, or its ruler
        has_way = self.way is not None and (bool(self.cells) or 1 < len(self.numbers) < size)
        return is_bare or has_way or any(ord(letter) - ord("a") < size for letter in letters)

    def placing(self, chart: Chart, by_cells: bool) -> tuple[int, int]:
        """Its berth and length. In a list by cells, a number is only an id or a count."""
        text, example = quoted(self.row.text.strip()), f"A1 across {chart.fleet[0]}"
        cells = sorted(read_cell(cell, chart.size, "B7") for cell in self.cells)
        if not cells:
            is_short = len(self.row.cells) < len(self.row.header)
            is_bare = len(re.findall(r"\b[0-9]+\b", text)) > 1 and not is_short
            cause = "has bare numbers that could count from 0 or 1" if is_bare else "names no cell"
            raise BadInput(f"{text} {cause}. Write a ship as in {example}.")
        if not (through := ship_through(cells, chart)):
            raise BadInput(f"{text} is not one straight ship. Give its ends, or every cell.")
        if len(cells) > 1 or (self.way is None and (by_cells or self.numbers[:1] in ([], [1]))):
            return through
        if self.way is None:
            raise BadInput(f"{text} needs across or down too, as in {example}.")
        berth = through[0] - ACROSS + self.way
        if not self.numbers:
            fits = [length for length in chart.fleet if chart.is_inside(berth, length)]
            line = f"{write_berth(berth, chart)} {fits[0]}" if fits else example
            raise BadInput(f"{text} gives no length. Add a whole number, as in {line}.")
        return berth, self.numbers[0]


def ship_through(cells: list[tuple[int, int]], chart: Chart) -> tuple[int, int] | None:
    """The berth and length of the ship that has these as its ends, or as all of its cells."""
    (left, top), (right, bottom) = min(cells), max(cells)
    whole = [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]
    if (left != right and top != bottom) or (len(cells) > 2 and sorted(cells) != whole):
        return None
    first = (top - 1) * chart.size + left - 1
    return first * 2 + (DOWN if bottom > top else ACROSS), len(whole)


def ships_of_list(titles: list[Row], rows: list[Row], chart: Chart) -> list[tuple[Row, str]]:
    """Each ship as `B7 across 3`, with its row."""
    ships = [ListedShip(row) for row in rows]
    if len(ships) < len(chart.fleet):  # `Submarine F9` is a title only if no ship is missing
        ships[:0] = [ship for ship in map(ListedShip, titles) if ship.is_likely(chart.size)]
    ids = list(range(1, max(len(ships), 3) + 1))
    if [ship.numbers for ship in ships] == [[one] for one in ids] and ids != sorted(chart.fleet):
        for ship in ships:  # these number the rows, and are no lengths
            ship.numbers = []
    if re.fullmatch("[^a-z]+", "".join(cell for ship in ships for cell in ship.cells)):
        _count_from_one(titles, ships, chart)
    by_cells, lines = any(len(ship.cells) > 1 for ship in ships), []
    for ship in ships:
        try:
            berth, length = ship.placing(chart, by_cells)
        except BadInput as error:
            raise ship.row.error(str(error)) from None
        lines.append((ship.row, f"{write_berth(berth, chart)} {length}"))
    return lines


def _count_from_one(titles: list[Row], ships: list[ListedShip], chart: Chart) -> None:
    """Settle where a list of bare numbers starts counting, or refuse it."""
    first, ships = ships[0].row, [ship for ship in ships if ship.cells]
    for title in titles:  # with no header, the column comes first
        if not first.header and re.search(_ROW_FIRST, title.text.lower()):
            raise title.error("a header names column, row, direction and length, once each.")
    pairs = [[int(number) for number in re.findall("[0-9]+", ship.cells[0])] for ship in ships]
    reach = max(
        max(*pair, pair[ship.way or 0] + sum(ship.numbers[:1]) - 1)
        for ship, pair in zip(ships, pairs, strict=True)
    )
    has_zero = min(map(min, pairs)) == 0
    # Our own words for the directions come with our own way of counting.
    is_ours = any(way in ship.row.text.lower() for ship in ships for way in WAYS)
    if has_zero and first.header:
        for ship, (column, row) in zip(ships, pairs, strict=True):
            ship.cells = [f"{column + 1} {row + 1}"]
    elif has_zero or not (is_ours or reach >= chart.size):
        cause = "count from 0, with no header" if has_zero else "could count from 0 or 1"
        advice = f"Name each cell by letter and number, as in A1 across {chart.fleet[0]}."
        raise first.error(f"these bare numbers {cause}. {advice}")
