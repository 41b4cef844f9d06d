"""Reads a fleet from a drawn grid, a list of ships or a list of cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from string import ascii_uppercase

from wartable.config.cells import read_cell
from wartable.config.numerals import read_whole
from wartable.config.tables import Columns, Row, read_table
from wartable.config.text import Source
from wartable.engine.contract import View
from wartable.engine.errors import BadInput, quoted
from wartable.games.battleship.layout import (
    WORDS_FOR_WAYS,
    add_ship,
    check_complete,
    lengths,
    write_berth,
)
from wartable.games.battleship.options import BattleshipOptions
from wartable.games.battleship.sea import ACROSS, DOWN, WAYS, Chart, Sea

MAX_READINGS_TRIED = 20_000

_SHIP_SIGNS = "*#XS1■█"
_SIGNS = _SHIP_SIGNS + "_.-~0·□"
_ONE_A_LINE = "Write one ship a line instead, as in B7 across 3."

_COLUMNS = Columns(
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

_PAIR = re.compile(r"(?<![\w.])([0-9]{1,2}) *, *([0-9]{1,2})(?![\w.]| *, *[0-9])")
_SHIP_HEADINGS = ("ship|boat|name|type", "id")  # beside a ship's name, an id may number the lines

Cell = tuple[int, int]
FoundShip = tuple[Row, int, int]  # the row where it starts, its berth and its length


def read_layout(source: Source, options: BattleshipOptions) -> list[str]:
    """The fleet as lines such as `B7 across 3`, longest ship first."""
    chart = Chart(options.size, list(options.fleet), options.touching)
    ships = _ships(source, chart)
    if not ships:
        raise source.error("there is no fleet here. Write one ship a line, as in B7 across 3.")
    sea, line = Sea(chart), 0
    try:
        for row, berth, length in ships:
            line = row.number
            add_ship(sea, berth, length)
        check_complete(sea)
    except BadInput as error:
        raise source.error(str(error), line) from None
    both = sorted(zip(chart.fleet, sea.berths, strict=True), key=lambda one: (-one[0], one[1]))
    return [f"{write_berth(berth, chart)} {length}" for length, berth in both]


def read_placings(view: View, source: Source) -> list[str]:
    """The actions that place a file's fleet in an empty sea of the match in view."""
    options = BattleshipOptions(
        size=view["size"], fleet=tuple(view["fleet"]), touching=view["touching"]
    )
    return [f"place {ship.rpartition(' ')[0]}" for ship in read_layout(source, options)]


def _ships(source: Source, chart: Chart) -> list[FoundShip]:
    titles, rows = read_table(source, _is_title, _COLUMNS, _SIGNS)
    if ships := _ships_of_cells(read_table(source, lambda _: False)[1], chart):
        return ships
    drawn = [row for row in rows if _is_mostly(row, _SIGNS + "O")]  # O may be ship or water
    if sum(not _ListedShip(row).is_likely(chart.size) for row in drawn) * 2 > len(rows):
        if titles and len(rows) == chart.size - 1 and _is_mistyped(titles[-1]):
            rows.insert(0, titles[-1])
        return _ships_of_grid(rows, chart)
    # Read again, since outside a drawing any # starts a comment.
    return _ships_of_list(*read_table(source, _is_title, _COLUMNS), chart)


def _is_title(row: Row) -> bool:
    """Words, or the columns' letters or numbers."""
    signs = "".join(row.words).upper()
    is_ruler = ascii_uppercase.startswith(signs) or signs.startswith(("123", "X1Y1X2"))
    is_text = row.has_text(_SIGNS) and not _is_mostly(row, "_.~*")
    return (is_text or (is_ruler and len(signs) > 1)) and not _ListedShip(row).is_whole


def _is_mistyped(title: Row) -> bool:
    """Whether it is a grid's row with a word in one of its cells."""
    signs = [word for word in title.words if len(word) == 1 and word.upper() in _SIGNS]
    return len(signs) * 2 > len(title.words)


def _is_mostly(row: Row, signs: str) -> bool:
    drawn = "".join(row.words).upper()
    return sum(sign in signs for sign in drawn) * 2 > len(drawn)


def _ships_of_grid(rows: list[Row], chart: Chart) -> list[FoundShip]:
    """A fleet drawn as a grid. There must be exactly one way to divide it into the ships."""
    size, fleet, source = chart.size, list(chart.fleet), rows[0].source
    drawn = "".join(_signs(row, str(count), size) for count, row in enumerate(rows, start=1))
    if len(rows) != size:
        raise rows[-1].error(f"this grid has {len(rows)} rows, and the sea has {size}.")
    cells = frozenset(cell for cell, sign in enumerate(drawn) if sign in _SHIP_SIGNS)
    if len(cells) != sum(fleet):
        message = f"this grid has {len(cells)} ship cells, and the fleet {lengths(fleet)} has"
        raise source.error(f"{message} {sum(fleet)}.")
    tries = iter(range(MAX_READINGS_TRIED))
    readings = list(islice(_readings(cells, Counter(fleet), chart, tries), 2))
    if len(readings) > 1 or next(tries, None) is None:
        doubtful = set(readings[0]) ^ set(readings[1]) if len(readings) > 1 else {(0, 0)}
        row = rows[min(doubtful)[0] // 2 // size]
        raise row.error(f"ships touch, so this grid reads in more than one way. {_ONE_A_LINE}")
    if not readings:
        raise source.error(f"the ships drawn here are not the fleet {lengths(fleet)}.")
    return [(rows[berth // 2 // size], berth, length) for berth, length in readings[0]]


def _signs(row: Row, label: str, size: int) -> str:
    wholes = [read_whole(word) for word in row.words]  # a program may write 1.0 or 1.00e+00
    if len(wholes) == size and set(wholes) <= {0, 1}:
        return "".join(map(str, wholes))
    signs = "".join(row.words)
    start = len(label) if len(signs) > size and signs.startswith(label) and signs.strip("01") else 0
    for index, sign in enumerate(signs[start:], start):
        if sign.upper() not in _SIGNS:
            advice = "Draw ships with * and water with _."
            raise row.error(f"{quoted(sign)} is neither ship nor water. {advice}", index)
    if len(signs) - start != size:
        raise row.error(f"this row has {len(signs) - start} cells, and the sea has {size}.")
    return signs[start:].upper()


def _readings(
    cells: frozenset[int], fleet: Counter[int], chart: Chart, tries: Iterator[int]
) -> Iterator[list[tuple[int, int]]]:
    """Each way to cut the cells into the fleet, as berths and lengths."""
    if not cells:
        yield []
    elif next(tries, None) is not None:
        first = min(cells)
        for length in fleet:
            for berth in [first * 2 + way for way in (ACROSS, DOWN)[:length]]:
                ship = frozenset(chart.cells_of(berth, length))
                if chart.is_inside(berth, length) and ship <= cells:
                    for rest in _readings(cells - ship, fleet - Counter([length]), chart, tries):
                        yield [(berth, length), *rest]


class _ListedShip:
    """A row's cells, and the direction and length nearest to them. Names and ids are ignored."""

    def __init__(self, row: Row) -> None:
        self.row, named = row, _COLUMNS.values(row)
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
        if not (through := _ship_through(cells, chart)):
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


def _ship_through(cells: list[Cell], chart: Chart) -> tuple[int, int] | None:
    """The berth and length of the ship that has these as its ends, or as all of its cells."""
    (left, top), (right, bottom) = min(cells), max(cells)
    whole = [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]
    if (left != right and top != bottom) or (len(cells) > 2 and sorted(cells) != whole):
        return None
    first = (top - 1) * chart.size + left - 1
    return first * 2 + (DOWN if bottom > top else ACROSS), len(whole)


def _ships_of_list(titles: list[Row], rows: list[Row], chart: Chart) -> list[FoundShip]:
    """A fleet listed one ship a line: by its first cell, its two ends, or all of its cells."""
    ships = [_ListedShip(row) for row in rows]
    if len(ships) < len(chart.fleet):  # `Submarine F9` is a title only if no ship is missing
        ships[:0] = [ship for ship in map(_ListedShip, titles) if ship.is_likely(chart.size)]
    ids = list(range(1, max(len(ships), 3) + 1))
    if [ship.numbers for ship in ships] == [[one] for one in ids] and ids != sorted(chart.fleet):
        for ship in ships:  # these number the rows, and are no lengths
            ship.numbers = []
    if re.fullmatch("[^a-z]+", "".join(cell for ship in ships for cell in ship.cells)):
        _count_from_one(titles, ships, chart)
    by_cells, found = any(len(ship.cells) > 1 for ship in ships), []
    for ship in ships:
        try:
            found.append((ship.row, *ship.placing(chart, by_cells)))
        except BadInput as error:
            raise ship.row.error(str(error)) from None
    return found


def _count_from_one(titles: list[Row], ships: list[_ListedShip], chart: Chart) -> None:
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


def _ships_of_cells(rows: list[Row], chart: Chart) -> list[FoundShip]:
    """A fleet as programs often write it: one cell a line, or a ship's ends as pairs of numbers.

    Empty if the rows are in another form.
    """
    for index, header in enumerate(rows):
        named, below = _COLUMNS.of(header), rows[index + 1 :]
        if "direction" in named or "end" in named:
            return []
        if named.count("column") == named.count("row") == 2 and below:
            ends = _numbered_cells(below, named, chart)
            return [_between(row, one, chart) for row, one in zip(below, ends, strict=True)]
        is_numbered = named.count("column") == named.count("row") == 1
        is_named = named.count("cell") == 1 and _ship_column(header) is not None
        if (is_numbered or is_named) and len(below) > len(chart.fleet):
            if is_numbered and _heads(header, below[0]):
                return _grouped(header, below, _numbered_cells(below, named, chart), chart)
            if is_named and len(below) == sum(chart.fleet):
                cells = [[_named_cell(row, named.index("cell"), chart)] for row in below]
                return _grouped(header, below, cells, chart)
    _refuse_pairs(rows, chart)
    return []


def _heads(header: Row, first: Row) -> bool:
    """Whether it names the columns of the numbers below, and is not a title that mentions them."""
    is_sentence = bool({"and", "by", "in", "of"} & {*map(str.lower, header.cells)})
    has_numbers = any(read_whole(cell) is not None for cell in first.cells)
    return 1 < len(first.cells) <= len(header.cells) and has_numbers and not is_sentence


def _ship_column(header: Row) -> int | None:
    words = [re.findall("[a-z]+", cell.lower()) for cell in header.cells]
    for heading in _SHIP_HEADINGS:
        for index, cell in enumerate(words):
            if re.fullmatch(f"({heading})(id|name|type|no|number)?", "".join(cell)):
                return index
    return None


def _value(row: Row, index: int) -> str:
    if not any(row.cells[index : index + 1]):
        raise row.error(f"value {index + 1} of this line is missing. Fill in every column.")
    return row.cells[index]


def _named_cell(row: Row, index: int, chart: Chart) -> Cell:
    value = _value(row, index)
    if not re.search("[A-Za-z]", value):
        raise row.error(f"{quoted(value)} could have its row or its column first. Write it as B7.")
    try:
        return read_cell(value, chart.size, "B7")
    except BadInput as error:
        raise row.error(str(error)) from None


def _numbered_cells(rows: list[Row], named: list[str | None], chart: Chart) -> list[list[Cell]]:
    """Each row's cells, counted from 1. The numbers must show where they count from."""

    def numbers(row: Row, heading: str) -> list[int]:
        found = []
        for value in (_value(row, index) for index, one in enumerate(named) if one == heading):
            number = read_whole(value)
            if number is None or not 0 <= number <= chart.size:
                raise row.error(f"{quoted(value)} is not the number of a {heading} of this sea.")
            found.append(number)
        return found

    cells = [list(zip(numbers(row, "column"), numbers(row, "row"), strict=True)) for row in rows]
    used = {number for line in cells for cell in line for number in cell}
    if (0 in used) == (chart.size in used):
        cause = f"run from 0 to {chart.size}, one too many" if 0 in used else ""
        raise rows[0].error(
            f"these bare numbers {cause or 'could count from 0 or 1'}. "
            f"Write one ship a line, as in A1 across {chart.fleet[0]}."
        )
    return [[(x + (0 in used), y + (0 in used)) for x, y in line] for line in cells]


def _grouped(
    header: Row, rows: list[Row], cells: list[list[Cell]], chart: Chart
) -> list[FoundShip]:
    if (column := _ship_column(header)) is None:
        raise header.error("nothing says which ship each cell is in. Add a column called ship.")
    ships: dict[str, tuple[Row, list[Cell]]] = {}
    for row, cell in zip(rows, cells, strict=True):
        ships.setdefault(_value(row, column).lower(), (row, []))[1].extend(cell)
    fleet = []
    for row, ship in ships.values():
        found = _ship_through(ship, chart)
        if not found or found[1] != len(ship):
            raise row.error(
                f"the cells of ship {quoted(row.cells[column])} are not one straight ship. "
                "List each cell once, and give each ship a name of its own."
            )
        fleet.append((row, *found))
    return fleet


def _between(row: Row, ends: list[Cell], chart: Chart) -> FoundShip:
    if not (found := _ship_through(ends, chart)):
        raise row.error(f"{quoted(row.text.strip())} is not one straight ship. Check its ends.")
    return row, *found


def _refuse_pairs(rows: list[Row], chart: Chart) -> None:
    """Programs write `0,1;0,2` with the row first as often as with the column first."""
    lines = [(row, [(int(a), int(b)) for a, b in _PAIR.findall(row.text)]) for row in rows]
    ships = [(row, pairs) for row, pairs in lines if len(pairs) > 1]
    has_ways = any(word.lower() in WORDS_FOR_WAYS for row, _ in ships for word in row.words)
    is_straight = all(
        len({*pairs}) == len(pairs) and _ship_through(pairs, chart) for _, pairs in ships
    )
    if ships and is_straight and not has_ways:
        used = {number for _, pairs in lines for pair in pairs for number in pair}
        also = "" if used & {0, chart.size} else ", and could count from 0 or 1"
        raise ships[0][0].error(
            f"these pairs of numbers could have the row or the column first{also}. "
            "Name each cell by its column's letter and its row's number, as in A1 A2 A3."
        )
