# mypyc: compile
"""Where the expert puts its ships, and where it expects an opponent to put theirs."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.bots import Seat
from wartable.engine.dice import Dice
from wartable.games.battleship.ai.tracking_grid import chart_of
from wartable.games.battleship.sea import DOWN, Chart

# Few berths cover a cell at the edge. These weights make up for that, so no cell is safe to skip.
ALONG_EDGE: Final = 1.8
END_AT_EDGE: Final = 1.4
PACKING: Final = 0.1  # a berth's weight is multiplied by this for each cell that it closes
SINGLE_PACKING: Final = 0.8  # mild, because a ship of one cell must be hard to guess
TRIES: Final = 5  # in a crowded sea, a berth may leave no room for the other ships


def edge_weight(size: i64, berth: i64, length: i64) -> float:
    if length == 1:
        return 1.0
    column, row = (berth >> 1) % size, (berth >> 1) // size
    along, aside = (row, column) if berth & 1 == DOWN else (column, row)
    weight = ALONG_EDGE if aside == 0 or aside == size - 1 else 1.0
    return weight * END_AT_EDGE if along == 0 or along + length == size else weight


def hide_ship(seat: Seat) -> i64:
    """The action that places the next ship, or `auto` if the berths tried leave no room."""
    view = seat.view()
    chart, ships = chart_of(view), view["seas"][seat.number]["ships"]
    closed = vec[bool]([False] * chart.area)
    for ship in ships:
        for name in ship:
            cell: i64 = chart.names.index(name)
            closed[cell] = True
            if not chart.touching:
                for near in chart.around[cell]:
                    closed[near] = True
    length = chart.fleet[len(ships)]
    weights = vec[float]([0.0] * (chart.area * 2))
    for berth in chart.berths[length]:
        weights[berth] = _weight(chart, closed, berth, length)
    for _ in range(TRIES):
        berth = draw(weights, seat.dice)
        if seat.allows(chart.area + berth):
            return chart.area + berth
        weights[berth] = 0.0
    return seat.random_action()


def _weight(chart: Chart, closed: vec[bool], berth: i64, length: i64) -> float:
    for cell in chart.cells_of(berth, length):
        if closed[cell]:
            return 0.0
    if chart.touching:
        return edge_weight(chart.size, berth, length)
    # A sunk ship gives away the water round it. Packed together, the ships give away least.
    weight = 1.0
    for cell in chart.zones[length][berth]:
        if not closed[cell]:
            weight *= PACKING if length > 1 else SINGLE_PACKING
    return weight


def draw(weights: vec[float], dice: Dice) -> i64:
    """An index, with a chance in proportion to its weight."""
    total = 0.0
    for weight in weights:
        total += weight
    left = total * float(dice.lane()) / 4294967296.0
    drawn: i64 = 0
    for index in range(len(weights)):
        if weights[index] > 0 and left >= 0:
            drawn = index
            left -= weights[index]
    return drawn
