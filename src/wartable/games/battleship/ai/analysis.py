"""Battleship's odds, hints and review."""

import secrets
from collections.abc import Sequence
from math import sqrt
from typing import cast

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import NOBODY, Event, Rules, State, View
from wartable.engine.dice import SET_UP, Seed
from wartable.engine.game import Game
from wartable.games.battleship.ai.density import Density
from wartable.games.battleship.ai.expert import best_cells
from wartable.games.battleship.ai.heat import QUICK, Heat, heat_of
from wartable.games.battleship.ai.tracking_grid import TrackingGrid
from wartable.games.battleship.layout import drawn_placings
from wartable.games.battleship.rules import BattleshipRules
from wartable.words import counted

NOTABLE = 0.03  # a hint says so if the odds favour another cell by this much
CLEAR_GAP = 0.1  # a shot is faulted only if the hint's chance of a hit was this much higher
FEW_FOR_LUCK = 25  # effective samples. Their errors mostly cancel over a game
WASTED = 2.0  # the cost of a shot that cannot hit. Others cost the share of the hint's chance lost


class BattleshipAnalyst(Analyst):
    shows_odds = False
    judges_whole_turns = True
    least_cost = 0.6

    def __init__(self, game: Game, rules: Rules, players: Sequence[str] = ()) -> None:
        super().__init__(game, rules, players)
        # By shooter. No chance is known for a fleet that a person, a program or a file placed.
        layouts = [*cast(BattleshipRules, rules).layouts, None, None]
        self._knows_chances = [layouts[0] is None]
        if self.seats > 1:
            self._knows_chances = [
                layouts[owner] is None and self.players[owner] in game.players for owner in (1, 0)
            ]
        self._position: object = None
        self._heats: dict[float, Heat | None] = {}  # of that position, by effort
        # Advice has fixed dice. With those, anyone could look up the fleet that a hint gave.
        self._fleet_seed = Seed.of(secrets.randbits(60))

    def hint(self, seat: Seat) -> Hint:
        view = seat.view()
        if view["placing"]:
            return self._hint_fleet(seat)
        grid, heat = self._grid(view, seat.number), self._heat(view, seat.number)
        cells = best_cells(grid)
        cell = heat.likeliest(cells) if heat else cells[0]
        if heat and heat.layouts and heat.chances[cell] == 1:
            return Hint(self.actions[cell], "There must be a ship there.")
        if heat and self._may_state(heat, seat.number):
            return Hint(self.actions[cell], _reason(grid, cell, heat))
        return Hint(self.actions[cell], f"{_purpose(grid, cell)}.")

    def _hint_fleet(self, seat: Seat) -> Hint:
        view = seat.view()
        dice = self._fleet_seed.dice(SET_UP, seat.number)
        for _ in view["seas"][seat.number]["ships"]:  # a new draw for each ship already placed
            dice = dice.fork()
        actions = tuple(drawn_placings(view, seat.number, dice))
        reason = "A fleet drawn at random shows no habit for the enemy to learn."
        return Hint(actions[0], reason, actions)

    def odds(self, seat: Seat) -> Odds | None:
        view = seat.view()
        if view["placing"] or seat.number == NOBODY:
            return None
        heat = self._heat(view, seat.number)
        if heat is None:
            return Odds("This sea is too crowded to work out the chances.")
        unshot = _unshot(view["seas"][1 - seat.number]["marks"])
        best, is_calibrated = heat.likeliest(unshot), self._may_state(heat, seat.number)
        summary = f"{self.actions[best]} is likeliest to hit: {heat.words(best)}."
        if not is_calibrated:
            why = "the sea is crowded" if heat.is_rough() else "the fleet may be placed by hand"
            summary = f"{self.actions[best]} looks best. No chance can be given, because {why}."
        figures = {
            "sea": 1 - seat.number,
            "cells": {self.actions[cell]: heat.chances[cell] for cell in unshot},
            "calibrated": is_calibrated,
            "layouts": heat.layouts,
        }
        return Odds(summary, figures)

    def judge(self, choice: Choice) -> Lesson | None:
        view, shooter, played = choice.seat.view(), choice.seat.number, choice.actions[0]
        if view["placing"]:
            return None
        grid = self._grid(view, shooter)
        cells = best_cells(grid)
        if played in cells:
            return None
        if _must_be_water(grid, played):
            better = (self.actions[cells[0]],)
            return Lesson(
                "You fired where no ship could be.", _why_water(grid, played), better, WASTED
            )
        if not grid.hits and not self._knows_chances[shooter]:
            return None  # the player may know the habits of whoever placed the fleet
        quick = self._heat(view, shooter, QUICK)
        if quick is None or _gap(quick, cells, played) < CLEAR_GAP * 0.7:
            return None
        heat = self._heat(view, shooter)
        if heat is None or heat.is_rough() or (gap := _gap(heat, cells, played)) < CLEAR_GAP:
            return None
        best = heat.likeliest(cells)
        headline, detail = _fault(grid, played, best)
        if self._may_state(heat, shooter):
            detail += (
                f" The chance of a hit was {heat.words(best)} at {self.actions[best]},"
                f" and {heat.words(played)} at {self.actions[played]}."
            )
        error = 0 if heat.layouts else sqrt(heat.chances[best] * heat.effective_samples) ** -1
        return Lesson(headline, detail, (self.actions[best],), gap / heat.chances[best], error)

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        view = seat.view()
        if view["placing"] or not self._knows_chances[seat.number]:
            return []
        heat = self._heat(view, seat.number, QUICK)
        if heat is None or not (heat.layouts or heat.effective_samples >= FEW_FOR_LUCK):
            return []
        # Not hits: their expected total could be more than the fleet has cells.
        chance, is_miss = max(1 - heat.chances[action], 0), events[0]["result"] == "miss"
        return [Luck.chanced(seat.number, "misses", is_miss, chance, welcome=False)]

    def _may_state(self, heat: Heat, shooter: int) -> bool:
        return self._knows_chances[shooter] and not heat.is_rough()

    def _grid(self, view: View, shooter: int) -> TrackingGrid:
        return TrackingGrid(view, shooter)

    def _heat(self, view: View, shooter: int, effort: float = 1) -> Heat | None:
        sea = view["seas"][1 - shooter]
        position = (shooter, sea["marks"], sea["sunk"])
        if position != self._position:
            self._position, self._heats = position, {}
        if effort not in self._heats:
            self._heats[effort] = heat_of(self._grid(view, shooter), effort)
        return self._heats[effort]


def _unshot(marks: str) -> list[int]:
    return [cell for cell, mark in enumerate(marks) if mark == "."]


def _gap(heat: Heat, best: list[int], played: int) -> float:
    return heat.chances[heat.likeliest(best)] - heat.chances[played]


def _must_be_water(grid: TrackingGrid, cell: int) -> bool:
    density = Density(grid)
    if grid.blocked[cell] or density.budget < 0:  # then some ways to explain the hits went untried
        return grid.blocked[cell] > 0
    return not density.damaged[cell] and not any(density.hidden(one)[cell] for one in grid.lengths)


def _why_water(grid: TrackingGrid, cell: int) -> str:
    name = grid.chart.names[cell]
    if grid.blocked[cell]:
        return f"{name} is next to a ship that you had sunk, and ships never touch."
    if not grid.chart.touching and any(near in grid.hits for near in grid.chart.around[cell]):
        return f"The ship that you had hit could not reach {name}, and no other could touch it."
    return f"Your earlier shots left no way for a ship to lie on {name}."


def _fault(grid: TrackingGrid, played: int, best: int) -> tuple[str, str]:
    """A headline, and the reason."""
    names, hit = grid.chart.names, _hit_followed(grid, best)
    if hit is None:
        return "You searched in an unlikely place.", f"Few layouts put a ship on {names[played]}."
    if _hit_followed(grid, played) is None:
        reason = "Sink it first: that shows you where the other ships can still be."
        return "You left a damaged ship.", f"You had hit a ship at {names[hit]}. {reason}"
    reason = f"The ship that you hit at {names[hit]} could lie on {names[best]} in far more ways."
    return "You followed up a hit in the wrong place.", reason


def _reason(grid: TrackingGrid, cell: int, heat: Heat) -> str:
    reason = f"{_purpose(grid, cell)}, and hits {heat.words(cell)} of the time."
    likeliest = heat.likeliest(_unshot(grid.marks))
    if heat.chances[likeliest] - heat.chances[cell] < NOTABLE:
        return reason
    lengths = list(grid.lengths)
    plan = "hunts long ships first" if lengths[0] > 1 == lengths[-1] else "prefers this search"
    name = grid.chart.names[likeliest]
    return f"{reason} {name} hits {heat.words(likeliest)}, but the expert {plan}."


def _hit_followed(grid: TrackingGrid, cell: int) -> int | None:
    """A hit whose ship could also lie on this cell."""
    for hit in sorted(grid.hits, key=lambda hit: abs(hit - cell)):
        for length in grid.lengths:
            berths = grid.berths_through(hit, length)
            if any(cell in grid.chart.cells_of(berth, length) for berth in berths):
                return hit
    return None


def _purpose(grid: TrackingGrid, cell: int) -> str:
    if (hit := _hit_followed(grid, cell)) is not None:
        return f"It follows up the hit at {grid.chart.names[hit]}"
    ways = sum(
        cell in grid.chart.cells_of(berth, length)
        for length in grid.lengths
        if length > 1
        for berth in grid.clear_berths(length)
    )
    if ways:
        return f"It tests {counted(ways, 'place')} where a long ship could lie"
    return "It looks for a ship of one cell"


ANALYST = BattleshipAnalyst
