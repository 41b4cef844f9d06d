"""Reads a fleet from a drawn grid, or from one ship a line."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wartable.engine.contract import View
from wartable.engine.errors import BadInput, quoted
from wartable.engine.numerals import read_whole
from wartable.engine.text import Source
from wartable.games.battleship.columns import Lines, in_usual_order
from wartable.games.battleship.layout import (
    WORDS_FOR_WAYS,
    add_ship,
    check_complete,
    lengths,
    write_berth,
)
from wartable.games.battleship.options import BattleshipOptions
from wartable.games.battleship.sea import ACROSS, DOWN, Chart, Sea

MAX_LINES = 1_000
MAX_LINE = 1_000
MAX_READINGS_TRIED = 20_000

_SHIP_SIGNS = "*#XS1■█"
_WATER_SIGNS = "_.-~0·□"
_BETWEEN_CELLS = re.compile(r'[\s,;|"]+')
_SHIP_LINE = re.compile(
    r"[0-9a-z][\s,;)\"]+(across|down|right|horizontal|vertical|[adrhv])\b"
    r"|^\W*(?![sx])[a-z][1-9][0-9]?\b",  # S and X may be ships in a grid
    re.IGNORECASE,
)
_CELL_FIRST = re.compile(r"\W*([a-z]\W?[0-9]|[0-9]+\W*[0-9a-z]\b)", re.IGNORECASE)
_ONE_A_LINE = "Write one ship a line instead, as in B7 across 3."


def read_layout(source: Source, options: BattleshipOptions) -> list[str]:
    """The fleet as lines such as `B7 across 3`, longest ship first."""
    chart = Chart(options.size, list(options.fleet), options.touching)
    titles, lines = _titles_and_body(source)
    if any(_SHIP_LINE.search(line) or _names_a_ship(line) for _, line in lines):
        lines = in_usual_order(source, lines, titles)
    else:
        lines = _ships_of_grid(source, lines, chart)

    sea = Sea(chart)
    for number, line in lines:
        try:
            add_ship(sea, line.partition("#")[0].replace('"', ""))
        except BadInput as error:
            raise source.error(str(error), number) from None
    try:
        check_complete(sea)
    except BadInput as error:
        raise source.error(str(error)) from None
    both = zip(sea.berths, chart.fleet, strict=True)
    ships = sorted(((length, berth) for berth, length in both), key=lambda s: (-s[0], s[1]))
    return [f"{write_berth(berth, chart)} {length}" for length, berth in ships]


def read_placings(view: View, source: Source) -> list[str]:
    """The actions that place a file's fleet in an empty sea of the match in view."""
    options = BattleshipOptions(
        size=view["size"], fleet=tuple(view["fleet"]), touching=view["touching"]
    )
    return [f"place {ship.rpartition(' ')[0]}" for ship in read_layout(source, options)]


def _titles_and_body(source: Source) -> tuple[Lines, Lines]:
    lines = [(number, line) for number, line in source.rows() if _BETWEEN_CELLS.sub("", line)]
    if len(lines) > MAX_LINES:
        raise source.error(f"a fleet file may have {MAX_LINES:,} lines at most.")
    for number, line in lines:
        if len(line) > MAX_LINE:
            raise source.error(f"a line may have {MAX_LINE:,} characters at most.", number)
    for start, (_, first) in enumerate(lines):
        if not (_is_comment(first) or _is_title(first)):
            return lines[:start], [one for one in lines[start:] if not _is_comment(one[1])]
    raise source.error(f"there is no fleet here. {_ONE_A_LINE}")


def _has_words(line: str) -> bool:
    return any(set(word.upper()) - set(_SHIP_SIGNS) for word in re.findall(r"[^\W\d_]{3,}", line))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#") and _has_words(line)


def _is_title(line: str) -> bool:
    """Words, or the columns' letters or numbers."""
    signs = _BETWEEN_CELLS.sub("", line).upper()
    if len(signs) > 1 and "ABCDEFGHIJKLMNOPQRSTUVWXYZ".startswith(signs):
        return True
    drawn = sum(sign in "_.~*" for sign in signs) * 2 > len(signs)
    return signs.startswith("123") or (
        _has_words(line) and not (drawn or _CELL_FIRST.match(line) or _names_a_ship(line))
    )


def _names_a_ship(line: str) -> bool:
    """A way, a length, and a cell or two more numbers, in any order."""
    cells = _BETWEEN_CELLS.split(line)
    numbers = sum(bool(re.fullmatch(r"[A-Za-z]?[0-9]{1,2}(\.0+)?", cell)) for cell in cells)
    ways = {cell.lower() for cell in cells} & WORDS_FOR_WAYS.keys()
    return numbers >= 2 and bool(ways - {"a"})  # a title may well say "a"


def _grid_signs(line: str, size: int) -> str:
    """A program may write each 0 or 1 as 1.0 or 1.00e+00."""
    wholes = [read_whole(cell) for cell in _BETWEEN_CELLS.split(line) if cell]
    if len(wholes) == size and set(wholes) <= {0, 1}:
        return "".join(map(str, wholes))
    return _BETWEEN_CELLS.sub("", line).upper()


def _ships_of_grid(source: Source, lines: Lines, chart: Chart) -> Lines:
    size, cells = chart.size, set()
    for row, (number, line) in enumerate(lines):
        signs = _grid_signs(line, size)
        if len(signs) > size and signs.startswith(str(row + 1)) and set(signs) - set("01"):
            signs = signs.removeprefix(str(row + 1))
        if odd := next((sign for sign in signs if sign not in _SHIP_SIGNS + _WATER_SIGNS), None):
            raise source.error(
                f"{quoted(odd)} is neither ship nor water. Draw ships with * and water with _.",
                number,
                line.upper().index(odd) + 1,
            )
        if len(signs) != size:
            raise source.error(f"this row has {len(signs)} cells, and the sea has {size}.", number)
        cells |= {row * size + column for column, sign in enumerate(signs) if sign in _SHIP_SIGNS}
    if len(lines) != size:
        raise source.error(
            f"this grid has {len(lines)} rows, and the sea has {size}.", lines[-1][0]
        )

    fleet = list(chart.fleet)
    if len(cells) != sum(fleet):
        raise source.error(
            f"this grid has {len(cells)} ship cells, "
            f"and the fleet {lengths(fleet)} has {sum(fleet)}."
        )
    tries = iter(range(MAX_READINGS_TRIED))
    readings = list(islice(_readings(frozenset(cells), Counter(fleet), chart, tries), 2))
    if len(readings) > 1 or next(tries, None) is None:
        doubtful = set(readings[0]) ^ set(readings[1]) if len(readings) > 1 else {(0, 0)}
        raise source.error(
            f"ships touch, so this grid reads in more than one way. {_ONE_A_LINE}",
            lines[min(doubtful)[0] // 2 // size][0],
        )
    if not readings:
        raise source.error(f"the ships drawn here are not the fleet {lengths(fleet)}.")
    return [
        (lines[berth // 2 // size][0], f"{write_berth(berth, chart)} {length}")
        for berth, length in readings[0]
    ]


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
