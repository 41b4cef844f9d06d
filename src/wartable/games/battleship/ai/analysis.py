"""Battleship's heat map, hints and review."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import cast

from wartable.engine.advice import Hint, Odds, advice_dice
from wartable.engine.analyst import Analyst, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import NOBODY, Event, Rules, State, View
from wartable.engine.dice import SET_UP, Dice, Seed
from wartable.engine.game import Game
from wartable.engine.playout import is_compiled
from wartable.games.battleship.ai import outlook
from wartable.games.battleship.ai.chances import ExactCounter, Sampler
from wartable.games.battleship.ai.expert import best_cells
from wartable.games.battleship.ai.tracking_grid import TrackingGrid
from wartable.games.battleship.layout import drawn_placings
from wartable.games.battleship.rules import Battle
from wartable.words import counted, percent

COUNT_BUDGET = 150_000 if is_compiled() else 30_000  # berths tried
SAMPLE_BUDGET = 50_000 if is_compiled() else 2_500  # ships placed
NOISE = 1.25  # two standard errors of a gap between usual chances, for a single sample
FEW_SAMPLES = 100  # fewer effective samples than this can be far out
ENOUGH_SAMPLES = 4_000  # this many put a cell's chance within a point or two
MOST_BUDGETS = 8 if is_compiled() else 1  # spent on reaching that
NOTABLE = 0.03  # a hint says so if the odds favour another cell by this much


@dataclass(frozen=True)
class Heat:
    chances: list[float]  # by cell
    layouts: int | None  # how many remain, if all were counted
    effective_samples: float = 0

    def is_rough(self) -> bool:
        return not self.layouts and self.effective_samples < FEW_SAMPLES

    def words(self, cell: int) -> str:
        chance = self.chances[cell]
        return percent(chance) if self.layouts else f"about {chance:.0%}"

    def likeliest(self, cells: Iterable[int]) -> int:
        return max(cells, key=self.chances.__getitem__)


def heat_of(grid: TrackingGrid) -> Heat | None:
    """None in a sea so crowded that the layouts can be neither counted nor drawn."""
    counter = ExactCounter(grid)
    if counter.run(COUNT_BUDGET):
        return Heat(counter.chances(), int(counter.total))
    sampler = Sampler(grid)
    samples = SAMPLE_BUDGET // max(sum(grid.afloat), 5)
    worth = sampler.run(samples, advice_dice())
    more_would_help = worth * MOST_BUDGETS > 2 * FEW_SAMPLES
    budgets = min(round(ENOUGH_SAMPLES / worth), MOST_BUDGETS) if more_would_help else 1
    if budgets > 1:  # where ships may not touch, most samples weigh little
        sampler = Sampler(grid)
        worth = sampler.run(samples * budgets, advice_dice())
    return Heat(sampler.chances(), None, worth) if worth else None


class BattleshipAnalyst(Analyst):
    shows_odds = False

    def __init__(self, game: Game, rules: Rules, players: Sequence[str] = ()) -> None:
        super().__init__(game, rules, players)
        self._last: tuple[object, Heat | None] = (None, None)  # a review asks three times
        # Advice has fixed dice. With those, anyone could look up the fleet that a hint gave.
        self._fleet_seed = Seed.of(secrets.randbits(60))

    def hint(self, seat: Seat) -> Hint:
        view = seat.view()
        if view["placing"]:
            return self._hint_fleet(seat)
        grid, heat = TrackingGrid(view, seat.number), self._heat(view, seat.number)
        cells = best_cells(grid)
        cell = heat.likeliest(cells) if heat else cells[0]
        return Hint(self.actions[cell], _reason(grid, cell, heat))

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
        best = heat.likeliest(unshot)
        caution = " It is only a rough guide in so crowded a sea." if heat.is_rough() else ""
        cells = {self.actions[cell]: heat.chances[cell] for cell in unshot}
        return Odds(
            f"{self.actions[best]} is likeliest to hit: {heat.words(best)}, "
            f"if the fleet was placed at random.{caution}",
            {"sea": 1 - seat.number, "cells": cells, "layouts": heat.layouts},
        )

    def cost_unit(self) -> str:
        return "points of hit chance"

    def cost(self, seat: Seat, played: int, best: int) -> float:
        view = seat.view()
        heat = None if view["placing"] else self._heat(view, seat.number)
        if heat is None or played in best_cells(TrackingGrid(view, seat.number)):
            return 0.0
        gap = heat.chances[best] - heat.chances[played]
        return (
            100 * gap
            if gap > (0 if heat.layouts else NOISE / sqrt(heat.effective_samples))
            else 0.0
        )

    def standing_name(self) -> str:
        if self.seats == 1:
            return "expected score with expert play"
        return "chance to win with expert play on both sides"

    def standing(self, state: State, dice: Dice) -> float:
        if state.over:
            return state.score(0) * self._scale()
        view, mover = state.view(NOBODY), state.to_move
        if self.seats == 1:
            grid = TrackingGrid(view, 0)
            misses = sum(n * chance for n, chance in enumerate(outlook.misses_to_come(grid)))
            return grid.marks.count(".") - outlook.hits_to_come(grid) - misses
        mover = 0 if view["placing"] else mover
        extra_shot = cast(Battle, state).rules.extra_shot
        first, second = (
            outlook.turns_to_come(TrackingGrid(view, one), extra_shot) for one in (mover, 1 - mover)
        )
        chance = outlook.chance_to_finish_first(first, second, view["touching"])
        return 100 * (chance if mover == 0 else 1 - chance)

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        view = seat.view()
        heat = None if view["placing"] else self._heat(view, seat.number)
        if heat is None:
            return []
        chance, is_hit = heat.chances[action], events[0]["result"] != "miss"
        return [Luck.chanced(seat.number, "hits", is_hit, chance)]

    def _heat(self, view: View, shooter: int) -> Heat | None:
        sea = view["seas"][1 - shooter]
        known = (sea["marks"], sea["sunk"], view["fleet"], view["touching"])
        if known != self._last[0]:
            self._last = (known, heat_of(TrackingGrid(view, shooter)))
        return self._last[1]


def _unshot(marks: str) -> list[int]:
    return [cell for cell, mark in enumerate(marks) if mark == "."]


def _reason(grid: TrackingGrid, cell: int, heat: Heat | None) -> str:
    if heat is None or heat.is_rough():
        return f"{_purpose(grid, cell)}."
    if heat.layouts and heat.chances[cell] == 1:
        return "There must be a ship there."
    reason = f"{_purpose(grid, cell)}, and hits {heat.words(cell)} of the time."
    likeliest = heat.likeliest(_unshot(grid.marks))
    if heat.chances[likeliest] - heat.chances[cell] < NOTABLE:
        return reason
    lengths = list(grid.lengths)
    plan = "hunts long ships first" if lengths[0] > 1 == lengths[-1] else "prefers this search"
    name = grid.chart.names[likeliest]
    return f"{reason} {name} hits {heat.words(likeliest)}, but the expert {plan}."


def _purpose(grid: TrackingGrid, cell: int) -> str:
    for hit in sorted(grid.hits, key=lambda hit: abs(hit - cell)):
        for length in grid.lengths:
            berths = grid.berths_through(hit, length)
            if any(cell in grid.chart.cells_of(berth, length) for berth in berths):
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
