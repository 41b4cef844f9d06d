"""Runs a search, and confirms its answer on seeds that it never saw."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from wartable import extras
from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput
from wartable.lab.balance.goal import Goal, Measurement
from wartable.lab.balance.result import Answer, Balance
from wartable.lab.balance.search import Search
from wartable.lab.balance.space import Point, dimensions
from wartable.runs.experiment import Experiment
from wartable.runs.pool import WorkerPool, progress_bar
from wartable.runs.variants import Axis, Baseline


def balance(
    base: Baseline,
    axes: Sequence[Axis],
    measure: str,
    target: float | None,
    tolerance: float | None,
    games: int,
    pool: WorkerPool,
) -> Balance:
    extras.require("lab", "A search for balance", "optuna")
    given, began = base.varied({}), perf_counter()
    goal, space = Goal.of(given, measure, target, tolerance), dimensions(given.options, axes)
    if games < 2:
        raise BadInput("A search needs two games or more for each set of rules.")
    fresh_seed = Seed.of(base.seed).game(0).number()
    clashes: list[str] = []

    def experiment_at(point: Point) -> Experiment:
        return base.varied({one.key: one.values[n] for one, n in zip(space, point, strict=True)})

    with pool, progress_bar(None) as progress:

        def read(point: Point, count: int) -> Measurement | None:
            try:
                experiment = experiment_at(point)
            except BadInput as clash:
                clashes.append(str(clash))
                return None
            if target is None and len(experiment.players) != len(given.players):
                raise BadInput(
                    "An equal share depends on the number of seats. Use sweep to vary it."
                )
            return goal.read(experiment, count, pool, progress)

        search = Search(space, goal.target, read, games)
        best = search.best(base.seed)
        if best is None:
            cause = clashes[0] if clashes else "Nobody won a game under any of them."
            raise BadInput(f"None of the rules that were tried could be measured. {cause}")
        found = experiment_at(best)
        before, after = (
            goal.read(replace(one, seed=fresh_seed), games, pool, progress)
            for one in (given, found)
        )
    answer = Answer(found, best, before, after, fresh_seed, perf_counter() - began)
    return Balance(goal, search, answer, base.settings.rules_paths())
