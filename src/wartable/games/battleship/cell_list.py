"""A fleet as programs often write it: one cell a line, or a ship's cells as pairs of numbers."""

import re

from wartable.config.cells import read_cell
from wartable.config.numerals import read_whole
from wartable.config.tables import Row
from wartable.engine.errors import BadInput, quoted
from wartable.games.battleship.layout import WORDS_FOR_WAYS, write_berth
from wartable.games.battleship.sea import Chart
from wartable.games.battleship.ship_list import COLUMNS, ship_through

_PAIR = re.compile(r"(?<![\w.])([0-9]{1,2}) *, *([0-9]{1,2})(?![\w.]| *, *[0-9])")
_SHIP_HEADINGS = ("ship|boat|name|type", "id")  # beside a ship's name, an id may number the lines

Cell = tuple[int, int]


def ships_of_cells(rows: list[Row], chart: Chart) -> list[tuple[Row, str]]:
    """Each ship as `B7 across 3`, with its first row. Empty if the rows are in another form."""
    for index, header in enumerate(rows):
        named, below = COLUMNS.of(header), rows[index + 1 :]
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
) -> list[tuple[Row, str]]:
    if (column := _ship_column(header)) is None:
        raise header.error("nothing says which ship each cell is in. Add a column called ship.")
    ships: dict[str, tuple[Row, list[Cell]]] = {}
    for row, cell in zip(rows, cells, strict=True):
        ships.setdefault(_value(row, column).lower(), (row, []))[1].extend(cell)
    lines = []
    for row, ship in ships.values():
        found = ship_through(ship, chart)
        if not found or found[1] != len(ship):
            raise row.error(
                f"the cells of ship {quoted(row.cells[column])} are not one straight ship. "
                "List each cell once, and give each ship a name of its own."
            )
        lines.append((row, f"{write_berth(found[0], chart)} {found[1]}"))
    return lines


def _between(row: Row, ends: list[Cell], chart: Chart) -> tuple[Row, str]:
    if not (found := ship_through(ends, chart)):
        raise row.error(f"{quoted(row.text.strip())} is not one straight ship. Check its ends.")
    return row, f"{write_berth(found[0], chart)} {found[1]}"


def _refuse_pairs(rows: list[Row], chart: Chart) -> None:
    """Programs write `0,1;0,2` with the row first as often as with the column first."""
    lines = [(row, [(int(a), int(b)) for a, b in _PAIR.findall(row.text)]) for row in rows]
    ships = [(row, pairs) for row, pairs in lines if len(pairs) > 1]
    has_ways = any(word.lower() in WORDS_FOR_WAYS for row, _ in ships for word in row.words)
    is_straight = all(
        len({*pairs}) == len(pairs) and ship_through(pairs, chart) for _, pairs in ships
    )
    if ships and is_straight and not has_ways:
        used = {number for _, pairs in lines for pair in pairs for number in pair}
        also = "" if used & {0, chart.size} else ", and could count from 0 or 1"
        raise ships[0][0].error(
            f"these pairs of numbers could have the row or the column first{also}. "
            "Name each cell by its column's letter and its row's number, as in A1 A2 A3."
        )
