"""Battleship's odds, hints and review.

They rest on a heat map: each cell's chance of holding a ship, counted or else sampled.
"""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod, sqrt
from typing import cast

from wartable.engine.advice import Hint, Odds, advice_dice
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import NOBODY, Event, Rules, State, View
from wartable.engine.dice import SET_UP, Seed
from wartable.engine.game import Game
from wartable.engine.playout import is_compiled
from wartable.games.battleship.ai.chances import ExactCounter, Sampler
from wartable.games.battleship.ai.expert import WHIM, Density, best_cells, hide_ship, wary_heat
from wartable.games.battleship.ai.tracking_grid import TrackingGrid
from wartable.games.battleship.layout import drawn_placings
from wartable.games.battleship.rules import BattleshipRules
from wartable.words import counted, percent

COUNT_BUDGET = 150_000 if is_compiled() else 30_000  # berths tried
SAMPLE_BUDGET = 50_000 if is_compiled() else 2_500  # ships placed
FEW_SAMPLES = 100  # fewer effective samples than this can be far out
ENOUGH_SAMPLES = 4_000  # this many put a cell's chance within a point or two
MOST_BUDGETS = 8 if is_compiled() else 1  # spent on reaching that
QUICK = 1 / 16 if is_compiled() else 1  # of the full effort, for a map that is never shown

NOTABLE = 0.03  # a hint says so if the odds favour another cell by this much
CLEAR_GAP = 0.1  # a shot is faulted only if the hint's chance of a hit was this much higher
FEW_FOR_LUCK = 25  # effective samples. Their errors mostly cancel over a game
WASTED = 2.0  # the cost of a shot that cannot hit. Others cost the share of the hint's chance lost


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


def _heat_of(grid: TrackingGrid, effort: float = 1) -> Heat | None:
    """None in a sea so crowded that the layouts can be neither counted nor drawn."""
    budget = round(COUNT_BUDGET * effort)
    if _likely_layouts(grid) <= budget:
        return _counted(grid, budget) or _sampled(grid, effort)
    heat = _sampled(grid, effort)
    # Where few samples fit, the ships leave each other far fewer layouts than it seemed.
    return heat if heat and not heat.is_rough() else _counted(grid, budget) or heat


def _likely_layouts(grid: TrackingGrid) -> float:
    """Leaves out a ship for each hit, and takes no ship to be in another's way."""
    choices: list[float] = []
    for length in grid.lengths:
        berths = len(grid.clear_berths(length))
        choices += [max(berths - n, 1) / (n + 1) for n in range(int(grid.afloat[length]))]
    return prod(sorted(choices, reverse=True)[len(grid.hits) :])


def _counted(grid: TrackingGrid, budget: int) -> Heat | None:
    counter = ExactCounter(grid)
    return Heat(counter.chances(), int(counter.total)) if counter.run(budget) else None


def _sampled(grid: TrackingGrid, effort: float) -> Heat | None:
    sampler = Sampler(grid)
    samples = round(SAMPLE_BUDGET * effort / max(int(sum(grid.afloat)), 5))
    worth = sampler.run(samples, advice_dice())
    more_would_help = worth * MOST_BUDGETS > 2 * FEW_SAMPLES * effort
    budgets = min(round(ENOUGH_SAMPLES * effort / worth), MOST_BUDGETS) if more_would_help else 1
    if budgets > 1:  # where ships may not touch, most samples weigh little
        sampler = Sampler(grid)
        worth = sampler.run(samples * budgets, advice_dice())
    return Heat(sampler.chances(), None, worth) if worth else None


class BattleshipAnalyst(Analyst):
    shows_odds = False
    judges_whole_turns = True
    least_cost = 0.6

    def __init__(self, game: Game, rules: Rules, players: Sequence[str] = ()) -> None:
        super().__init__(game, rules, players)
        # By shooter. Chances are known only for a fleet that was placed at random.
        at_random = game.players.keys() - {"expert"}
        layouts = [*cast(BattleshipRules, rules).layouts, None, None]
        self._knows_chances = [layouts[0] is None]
        if self.seats > 1:
            self._knows_chances = [
                layouts[owner] is None and self.players[owner] in at_random for owner in (1, 0)
            ]
        self._position: object = None
        self._heats: dict[float, Heat | None] = {}  # of that position, by effort
        # Advice has fixed dice. With those, anyone could look up the fleet that a hint gave.
        self._fleet_seed = Seed.of(secrets.randbits(60))

    def hint(self, seat: Seat) -> Hint:
        view = seat.view()
        if view["placing"]:
            return self._hint_fleet(seat)
        grid, heat = TrackingGrid(view, seat.number), self._heat(view, seat.number)
        cells = best_cells(grid, not self._knows_chances[seat.number])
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
        state, actions = seat.guess(), []
        trial = Seat(state, seat.number, dice)
        for _ in view["fleet"][len(view["seas"][seat.number]["ships"]) :]:
            action = hide_ship(trial)
            if self.actions[action] == "auto":
                actions += drawn_placings(trial.view(), seat.number, dice)
                break
            actions.append(self.actions[action])
            state.apply(action)
        reason = "This fleet is drawn at random, and is as likely to lie at the edge as elsewhere."
        if not view["touching"] and view["fleet"][0] > 1:
            reason = "A sunk ship gives away the water round it. Packed ships give away least."
        return Hint(actions[0], reason, tuple(actions))

    def odds(self, seat: Seat) -> Odds | None:
        view = seat.view()
        if view["placing"] or seat.number == NOBODY:
            return None
        heat = self._heat(view, seat.number)
        if heat is None:
            return Odds("This sea is too crowded to work out the chances.")
        unshot = _unshot(view["seas"][1 - seat.number]["marks"])
        cells = {self.actions[cell]: heat.chances[cell] for cell in unshot}
        figures = {"sea": 1 - seat.number, "cells": cells, "layouts": heat.layouts}
        if self._may_state(heat, seat.number):
            best = heat.likeliest(unshot)
            return Odds(f"{self.actions[best]} is likeliest to hit: {heat.words(best)}.", figures)
        weights, why = heat.chances, "the sea is so crowded"
        if not self._knows_chances[seat.number]:
            weights = wary_heat(TrackingGrid(view, seat.number))
            why = "the fleet may not lie at random"
        best = max(unshot, key=weights.__getitem__)
        ranking = {self.actions[cell]: weights[cell] / weights[best] for cell in unshot}
        summary = f"{self.actions[best]} looks best. There are no percentages, because {why}."
        return Odds(summary, figures | {"ranking": ranking})

    def judge(self, choice: Choice) -> Lesson | None:
        view, shooter, played = choice.seat.view(), choice.seat.number, choice.actions[0]
        if view["placing"]:
            return None
        grid = TrackingGrid(view, shooter)
        cells = best_cells(grid, not self._knows_chances[shooter])
        if _must_be_water(grid, played):
            better = (self.actions[cells[0]],)
            return Lesson(
                "You fired where no ship could be.", _why_water(grid, played), better, WASTED
            )
        if played in cells or self._is_defensible(grid, shooter, played):
            return None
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

    def _is_defensible(self, grid: TrackingGrid, shooter: int, cell: int) -> bool:
        """Whoever hides a fleet can foresee a fixed search, so it is right to vary the shots."""
        if self.seats == 1 and self._knows_chances[shooter]:
            return False
        if not grid.hits:
            return True
        return cell in best_cells(grid, True, WHIM) or cell in best_cells(grid, False)

    def _may_state(self, heat: Heat, shooter: int) -> bool:
        return self._knows_chances[shooter] and not heat.is_rough()

    def _heat(self, view: View, shooter: int, effort: float = 1) -> Heat | None:
        sea = view["seas"][1 - shooter]
        position = (shooter, sea["marks"], sea["sunk"])
        if position != self._position:
            self._position, self._heats = position, {}
        if effort not in self._heats:
            self._heats[effort] = _heat_of(TrackingGrid(view, shooter), effort)
        return self._heats[effort]


def _unshot(marks: str) -> list[int]:
    return [cell for cell, mark in enumerate(marks) if mark == "."]


def _gap(heat: Heat, best: list[int], played: int) -> float:
    return heat.chances[heat.likeliest(best)] - heat.chances[played]


def _must_be_water(grid: TrackingGrid, cell: int) -> bool:
    density = Density(grid, False)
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
