"""A fleet written one ship a line, as `B7 across 3`."""

import re
from collections.abc import Iterable

from wartable.config.cells import read_cell
from wartable.config.numerals import read_whole
from wartable.engine.contract import View
from wartable.engine.dice import Dice
from wartable.engine.errors import BadInput, quoted
from wartable.games.battleship.placing import place_rest
from wartable.games.battleship.sea import ACROSS, DOWN, WATER, WAYS, Chart, Sea

WORDS_FOR_WAYS = dict.fromkeys(("across", "a", "right", "r", "horizontal", "h"), ACROSS)
WORDS_FOR_WAYS |= dict.fromkeys(("down", "d", "vertical", "v"), DOWN)
_SHIP = re.compile(rf"(.+?)[\s,;]+({'|'.join(WORDS_FOR_WAYS)})(?:[\s,;]+([^\s,;]+))?[\s,;]*")
_LONGEST_LINE = 100


def read_berth(typed: str, size: int) -> tuple[int, int | None]:
    """A ship's berth, and its length if the text gives one."""
    found = _SHIP.fullmatch(typed.strip().lower()) if len(typed) <= _LONGEST_LINE else None
    if not found:
        raise BadInput(f"{quoted(typed)} is not a cell and then across or down, as in B7 across.")
    column, row = read_cell(found[1], size, "B7")
    berth = ((row - 1) * size + column - 1) * 2 + WORDS_FOR_WAYS[found[2]]
    length = read_whole(found[3]) if found[3] else None
    if found[3] and length is None:
        raise BadInput(f"{quoted(found[3])} is not a ship's length. Write it as in B7 across 3.")
    return berth, length


def write_berth(berth: int, chart: Chart) -> str:
    return f"{chart.names[berth // 2]} {WAYS[berth % 2]}"


def add_ship(sea: Sea, berth: int, length: int) -> None:
    """Place a ship, or say why not."""
    fleet = list(sea.chart.fleet)
    free = [ship for ship, at in enumerate(sea.berths) if at == WATER and fleet[ship] == length]
    if not free:
        raise BadInput(f"That is one ship of {length} too many for the fleet {lengths(fleet)}.")
    if objection := sea.objection(berth, length):
        raise BadInput(objection)
    sea.place(free[0], berth)


def check_complete(sea: Sea) -> None:
    fleet = list(sea.chart.fleet)
    if missing := [fleet[ship] for ship, berth in enumerate(sea.berths) if berth == WATER]:
        raise BadInput(f"The fleet is {lengths(fleet)}, and this one lacks {lengths(missing)}.")


def laid_out(chart: Chart, lines: Iterable[str]) -> Sea:
    sea = Sea(chart)
    for line in lines:
        berth, length = read_berth(line, chart.size)
        if length is None:
            raise BadInput(f"{quoted(line)} needs its length too, as in B7 across 3.")
        add_ship(sea, berth, length)
    check_complete(sea)
    return sea


def drawn_placings(view: View, seat: int, dice: Dice) -> list[str]:
    """The actions that put the seat's unplaced ships where `auto` would, given these dice."""
    chart = Chart(view["size"], view["fleet"], view["touching"])
    sea = Sea(chart)
    for cells in view["seas"][seat]["ships"]:
        way = DOWN if cells[0][0] == cells[-1][0] else ACROSS
        add_ship(sea, chart.names.index(cells[0]) * 2 + way, len(cells))
    placed = sea.placed
    place_rest(sea, dice)
    return [f"place {write_berth(berth, chart)}" for berth in list(sea.berths)[placed:]]


def lengths(fleet: Iterable[int]) -> str:
    return ",".join(map(str, sorted(fleet, reverse=True)))
