# mypyc: compile
"""Battleship's `expert`: placement density, with a bonus for shots that shorten the search.

Against an opponent it is wary. A fleet can be fitted to the gaps in any fixed search, so it draws
its shots at random. The dice are fresh for each shot, and so give nothing away of its own fleet.
"""

from math import sqrt
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.bots import Bot, Seat
from wartable.engine.dice import Dice
from wartable.games.battleship.ai.tracking_grid import TrackingGrid, chart_of, clear_berths
from wartable.games.battleship.sea import DOWN, WATER, Chart

# Set by hand, and compared with a few other values over some thousands of games on seed 1.
SINGLE_WEIGHT: Final = 0.01  # any shot may find a single cell, so the longer ships come first
SEARCH_WEIGHT: Final = 0.5  # of ships not yet hit, while there is a hit to follow
LATTICE_BONUS: Final = 0.3
CROWDING: Final = 0.04  # for each free neighbour
WARY_CROWDING: Final = 0.06
WHIM: Final = 0.6  # the most by which chance raises a cell's worth, when a wary shot follows a hit

MAX_WAYS: Final = 2_000  # reached only if another player left many ships hit but not sunk
NO_ROOM: Final = 0.001  # replaces a count of 0 clear berths: such a ship must have been hit

# Few berths cover a cell at the edge. These weights make up for that, so no cell is safe to skip.
ALONG_EDGE: Final = 1.8
END_AT_EDGE: Final = 1.4
PACKING: Final = 0.1  # a berth's weight is multiplied by this for each cell that it closes
SINGLE_PACKING: Final = 0.8  # mild, because a ship of one cell must be hard to guess
TRIES: Final = 5  # in a crowded sea, a berth may leave no room for the other ships


@final
class Expert(Bot):
    def choose(self, seat: Seat) -> i64:
        view = seat.view()
        if view["placing"]:
            return hide_ship(seat)
        grid, is_wary = TrackingGrid(view, seat.number), view["seas"][0] is not None
        worth = _worth(grid, is_wary)
        if is_wary and len(grid.hits) == 0:
            if grid.chart.touching:  # or a short ship tucked in among the others is found last
                worth = vec[float]([sqrt(one) for one in worth])
            return _draw(worth, seat.dice)
        if is_wary:
            for cell in range(len(worth)):
                worth[cell] *= 1 + WHIM * float(seat.dice.lane()) / 4294967296.0
        return _best(worth, grid, seat.dice)


@final
class Careful(Bot):
    """The lower levels place at random, so that the odds against them are known."""

    def choose(self, seat: Seat) -> i64:
        return seat.random_action() if seat.view()["placing"] else Expert().choose(seat)


def _best(worth: vec[float], grid: TrackingGrid, dice: Dice) -> i64:
    cell = dice.below(len(worth))  # a random start breaks ties
    best, most = cell, -1.0
    for _ in range(len(worth)):
        cell = cell + 1 if cell + 1 < len(worth) else 0
        if grid.unshot[cell] and worth[cell] > most:
            best, most = cell, worth[cell]
    return best


def best_cells(grid: TrackingGrid, is_wary: bool, margin: float = 0.0) -> list[int]:
    """The cells that the expert likes best, or would if their worth rose by this share."""
    worth = _worth(grid, is_wary)
    unshot = [cell for cell in range(len(worth)) if grid.unshot[cell]]
    most = max([worth[cell] for cell in unshot])
    return [cell for cell in unshot if worth[cell] * (1 + margin) >= most]


def wary_heat(grid: TrackingGrid) -> list[float]:
    """By cell, how strongly a wary shooter expects a ship. These are not true chances."""
    density = Density(grid, True)
    heat = vec[float]([0.0] * grid.chart.area)
    for length in grid.lengths:
        _add(heat, density.hidden(length), 1.0)
    if not grid.chart.touching:
        _favour_enclosed(heat, grid, WARY_CROWDING)
    _add(heat, density.damaged, 1.0)
    return [one for one in heat]


def _worth(grid: TrackingGrid, is_wary: bool) -> vec[float]:
    density = Density(grid, is_wary)
    worth = vec[float]([0.0] * grid.chart.area)
    step: i64 = 1  # the shortest ship of 2 or more
    sought = worth
    for length in grid.lengths:
        heat = density.hidden(length)
        _add(worth, heat, 1.0 if length > 1 or is_wary else SINGLE_WEIGHT)
        if length > 1:
            step, sought = length, heat
    if not grid.chart.touching:
        _favour_enclosed(worth, grid, WARY_CROWDING if is_wary else CROWDING)
    elif step > 1:
        _favour_lattice(worth, sought, grid.chart.size, step, is_wary)
    for cell in range(len(worth)):
        worth[cell] = worth[cell] * SEARCH_WEIGHT + density.damaged[cell]
    return worth


def _add(totals: vec[float], heat: vec[float], weight: float) -> None:
    for cell in range(len(totals)):
        totals[cell] += heat[cell] * weight


def _favour_enclosed(worth: vec[float], grid: TrackingGrid, crowding: float) -> None:
    """A ship with little free water round it leaves the others more room, so it is likelier."""
    for cell in range(len(worth)):
        if worth[cell] > 0:
            free: i64 = 0
            for near in grid.chart.around[cell]:
                if grid.blocked[near] == 0:
                    free += 1
            worth[cell] *= 1 - crowding * float(free)


def _favour_lattice(
    worth: vec[float], sought: vec[float], size: i64, step: i64, is_strict: bool
) -> None:
    """Shots on every `step`-th diagonal find any ship of that length.

    There are several such sets of diagonals. Favour those with the fewest cells left to shoot.
    Shots drawn at random must keep strictly to those, or they would stray over all the sets.
    """
    left = vec[i64]([0] * (step * 2))  # by set: the rising ones, and then the falling
    for row in range(size):
        for column in range(size):
            if sought[row * size + column] > 0:
                left[(row + column) % step] += 1
                left[step + (row + size - column) % step] += 1
    least = left[0]
    for count in left:
        least = min(least, count)
    for row in range(size):
        for column in range(size):
            if worth[row * size + column] > 0:
                count = min(left[(row + column) % step], left[step + (row + size - column) % step])
                if not is_strict:
                    worth[row * size + column] *= 1 + LATTICE_BONUS / float(1 + count - least)
                elif count > least:
                    worth[row * size + column] = 0.0


@final
class Density:
    """A quick estimate of where the ships lie. A wary one expects a fleet hidden with care.

    It weighs every way to explain the hits. It assumes that each ship not yet hit lies anywhere
    that it fits, independently of the others.
    """

    def __init__(self, grid: TrackingGrid, is_wary: bool) -> None:
        self.grid = grid
        self.is_wary = is_wary
        room = grid.room()
        self.clear = vec[vec[i64]]([vec[i64]() for _ in range(len(grid.afloat))])  # by length
        self.clear_weight = vec[float]([0.0] * len(grid.afloat))
        for length in grid.lengths:
            self.clear[length] = clear_berths(room, length)
            for berth in self.clear[length]:
                self.clear_weight[length] += self._weight(berth, length)
        self.damaged = vec[float]([0.0] * grid.chart.area)  # the chance of a ship already hit
        self.unfound = vec[float]([0.0] * len(grid.afloat))  # by length, how many are not yet hit
        self.budget: i64 = MAX_WAYS
        total = self._explain(1.0)
        if total > 0:
            for cell in range(len(self.damaged)):
                self.damaged[cell] /= total
            for length in grid.lengths:
                self.unfound[length] /= total
        else:
            self._explain_each_alone()

    def _weight(self, berth: i64, length: i64) -> float:
        return _edge_weight(self.grid.chart.size, berth, length) if self.is_wary else 1.0

    def _explain(self, weight: float) -> float:
        """The total weight of the ways to explain the hits that remain."""
        grid = self.grid
        hit = grid.next_hit()
        self.budget -= 1
        if hit == WATER:
            for length in grid.lengths:
                self.unfound[length] += weight * float(grid.afloat[length])
            return weight
        total = 0.0
        for length in grid.lengths:
            share = float(grid.afloat[length]) / (self.clear_weight[length] + NO_ROOM)
            for berth in grid.berths_through(hit, length):
                if self.budget < 0:
                    return total
                grid.add(berth, length)
                found = self._explain(weight * share * self._weight(berth, length))
                grid.remove(berth, length)
                grid.spread(self.damaged, berth, length, found)
                total += found
        return total

    def _explain_each_alone(self) -> None:
        """For more hits than can be explained together: favour berths that take in several."""
        grid = self.grid
        for length in grid.lengths:
            self.unfound[length] = float(grid.afloat[length]) / 2
            for hit in grid.hits:
                for berth in grid.berths_through(hit, length):
                    hits = float(grid.hits_in(berth, length))
                    grid.spread(self.damaged, berth, length, hits * hits)

    def hidden(self, length: i64) -> vec[float]:
        """By cell, the chance of a ship of this length that has not been hit."""
        heat = vec[float]([0.0] * self.grid.chart.area)
        berths = self.clear[length]
        if len(berths) > 0:
            weight = self.unfound[length] / self.clear_weight[length]
            for berth in berths:
                self.grid.spread(heat, berth, length, weight * self._weight(berth, length))
        return heat


def _edge_weight(size: i64, berth: i64, length: i64) -> float:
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
        weights[berth] = _hiding_weight(chart, closed, berth, length)
    for _ in range(TRIES):
        berth = _draw(weights, seat.dice)
        if seat.allows(chart.area + berth):
            return chart.area + berth
        weights[berth] = 0.0
    return seat.random_action()


def _hiding_weight(chart: Chart, closed: vec[bool], berth: i64, length: i64) -> float:
    for cell in chart.cells_of(berth, length):
        if closed[cell]:
            return 0.0
    if chart.touching:
        return _edge_weight(chart.size, berth, length)
    # A sunk ship gives away the water round it. Packed together, the ships give away least.
    weight = 1.0
    for cell in chart.zones[length][berth]:
        if not closed[cell]:
            weight *= PACKING if length > 1 else SINGLE_PACKING
    return weight


def _draw(weights: vec[float], dice: Dice) -> i64:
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
