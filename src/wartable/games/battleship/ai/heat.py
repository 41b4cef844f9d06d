"""The heat map: each cell's chance of holding a ship, counted where it can be, or else sampled."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod

from wartable.engine.advice import advice_dice
from wartable.engine.playout import is_compiled
from wartable.games.battleship.ai.chances import ExactCounter, Sampler
from wartable.games.battleship.ai.tracking_grid import TrackingGrid
from wartable.words import percent

COUNT_BUDGET = 150_000 if is_compiled() else 30_000  # berths tried
SAMPLE_BUDGET = 50_000 if is_compiled() else 2_500  # ships placed
FEW_SAMPLES = 100  # fewer effective samples than this can be far out
ENOUGH_SAMPLES = 4_000  # this many put a cell's chance within a point or two
MOST_BUDGETS = 8 if is_compiled() else 1  # spent on reaching that
QUICK = 1 / 16 if is_compiled() else 1  # of the full effort, for a map that is never shown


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


def heat_of(grid: TrackingGrid, effort: float = 1) -> Heat | None:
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
