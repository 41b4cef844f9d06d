"""Reads a fleet from a drawn grid, or from one ship a line."""

from string import ascii_uppercase

from wartable.config.tables import Row, read_table
from wartable.config.text import Source
from wartable.engine.contract import View
from wartable.engine.errors import BadInput
from wartable.games.battleship.cell_list import ships_of_cells
from wartable.games.battleship.grid import SIGNS, ships_of_grid
from wartable.games.battleship.layout import add_ship, check_complete, write_berth
from wartable.games.battleship.options import BattleshipOptions
from wartable.games.battleship.sea import Chart, Sea
from wartable.games.battleship.ship_list import COLUMNS, ListedShip, ships_of_list


def read_layout(source: Source, options: BattleshipOptions) -> list[str]:
    """The fleet as lines such as `B7 across 3`, longest ship first."""
    chart = Chart(options.size, list(options.fleet), options.touching)
    ships = _ships(source, chart)
    if not ships:
        raise source.error("there is no fleet here. Write one ship a line, as in B7 across 3.")
    sea, line = Sea(chart), 0
    try:
        for row, ship in ships:
            line = row.number
            add_ship(sea, ship)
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


def _ships(source: Source, chart: Chart) -> list[tuple[Row, str]]:
    titles, rows = read_table(source, _is_title, COLUMNS, SIGNS)
    if ships := ships_of_cells(read_table(source, lambda _: False)[1], chart):
        return ships
    drawn = [row for row in rows if _is_mostly(row, SIGNS + "O")]  # O may be ship or water
    if sum(not ListedShip(row).is_likely(chart.size) for row in drawn) * 2 > len(rows):
        if titles and len(rows) == chart.size - 1 and _is_mistyped(titles[-1]):
            rows.insert(0, titles[-1])
        return ships_of_grid(rows, chart)
    # Read again, since outside a drawing any # starts a comment.
    return ships_of_list(*read_table(source, _is_title, COLUMNS), chart)


def _is_title(row: Row) -> bool:
    """Words, or the columns' letters or numbers."""
    signs = "".join(row.words).upper()
    is_ruler = ascii_uppercase.startswith(signs) or signs.startswith(("123", "X1Y1X2"))
    is_text = row.has_text(SIGNS) and not _is_mostly(row, "_.~*")
    return (is_text or (is_ruler and len(signs) > 1)) and not ListedShip(row).is_whole


def _is_mistyped(title: Row) -> bool:
    """Whether it is a grid's row with a word in one of its cells."""
    signs = [word for word in title.words if len(word) == 1 and word.upper() in SIGNS]
    return len(signs) * 2 > len(title.words)


def _is_mostly(row: Row, signs: str) -> bool:
    drawn = "".join(row.words).upper()
    return sum(sign in signs for sign in drawn) * 2 > len(drawn)
