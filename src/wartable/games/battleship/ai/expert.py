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
from wartable.games.battleship.ai.density import Density
from wartable.games.battleship.ai.hiding import draw, hide_ship
from wartable.games.battleship.ai.tracking_grid import TrackingGrid

# Set by hand, and compared with a few other values over some thousands of games on seed 1.
SINGLE_WEIGHT: Final = 0.01  # any shot may find a single cell, so the longer ships come first
SEARCH_WEIGHT: Final = 0.5  # of ships not yet hit, while there is a hit to follow
LATTICE_BONUS: Final = 0.3
CROWDING: Final = 0.04  # for each free neighbour
WARY_CROWDING: Final = 0.06
WHIM: Final = 0.6  # the most by which chance raises a cell's worth, when a wary shot follows a hit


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
            return draw(worth, seat.dice)
        if is_wary:
            for cell in range(len(worth)):
                worth[cell] *= 1 + WHIM * float(seat.dice.lane()) / 4294967296.0
        return _best(worth, grid, seat.dice)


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
