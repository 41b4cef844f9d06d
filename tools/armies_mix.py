"""Find the mix of armies that Armies' expert drafts from, or the best counter to that mix.

    python tools/armies_mix.py mix SEED        prints the rows of FAMILIES, for ai/plans.py
    python tools/armies_mix.py counter SEED    tries every plan against it

It is a double oracle: solve the game among a pool of plans, add each side's best replies to the
other's mix, and repeat. The rival may also draft at random, under any one strategy.
Each job takes 3 or 4 minutes, and needs SciPy.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, product
from math import sqrt

import numpy as np
from scipy.optimize import linprog  # type: ignore[import-untyped]

from wartable.engine.dice import PLAY, Seed
from wartable.games.armies.ai.forecast import KnownArmy, before_battle
from wartable.games.armies.ai.plans import MIX, ROTATIONS, UNITS, rotations
from wartable.games.armies.options import TYPES, ArmiesOptions
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.rules import ArmiesRules

DraftPlan = tuple[tuple[int, ...], int]  # the count of each type, and a strategy
Mix = dict[DraftPlan, float]

RULES = ArmiesRules(ArmiesOptions())
RANDOM_DRAFTS: list[DraftPlan] = [
    ((0,) * len(TYPES), strategy) for strategy in range(len(STRATEGIES))
]
ROUNDS = 24
# Target shares of wins. The mix maximises its worst margin over them.
AGAINST_FIXED, AGAINST_RANDOM = 0.475, 0.625
LEAST_WEIGHT = 0.004
# For each stage of the search for a counter: the battles for each plan, and the plans that go on.
RACE = ((30, 16_000), (90, 3_000), (300, 500), (1_500, 60), (6_000, 5))


def with_rotations(mix: Mix) -> Mix:
    """The search for a mix treats a plan's three rotations as one, and so needs far fewer plans."""
    whole: Mix = {}
    for plan, weight in mix.items():
        for army in rotations(plan[0]):
            whole[army, plan[1]] = whole.get((army, plan[1]), 0) + weight / ROTATIONS
    return whole


class Search:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.dice = Seed.of(seed).dice(PLAY, 0)

    def wins(self, plan: DraftPlan, mix: Mix, battles: int) -> float:
        """A draw counts as half."""
        total = 0.0
        for rival, n in Counter(self.random.choices(list(mix), [*mix.values()], k=battles)).items():
            sides = [KnownArmy(list(army), UNITS, strategy) for army, strategy in (plan, rival)]
            total += n * before_battle(RULES, sides, n, self.dice).share(0)
        return total

    def any_plan(self, strategy: int) -> DraftPlan:
        skew = self.random.choice((1, 4))
        leanings = [self.random.random() ** skew for _ in TYPES]
        units = self.random.choices(range(len(TYPES)), leanings, k=UNITS)
        return tuple(map(units.count, range(len(TYPES)))), strategy

    def neighbour(self, plan: DraftPlan) -> DraftPlan:
        army = list(plan[0])
        for _ in range(self.random.randint(1, 2)):
            giver = self.random.choice([kind for kind, count in enumerate(army) if count])
            moved = min(self.random.choice((1, 1, 1, 2, 3)), army[giver])
            army[giver] -= moved
            army[self.random.randrange(len(army))] += moved
        return tuple(army), plan[1]

    def best_replies(self, mix: Mix, known: Sequence[DraftPlan], effort: int) -> list[DraftPlan]:
        """The best plan for each strategy. One that falls far behind the others is given up."""
        wins: dict[DraftPlan, float] = {}
        battles: Counter[DraftPlan] = Counter()

        def share(plan: DraftPlan) -> float:  # less a standard error, so that luck does not lead
            return wins[plan] / battles[plan] - 0.5 / sqrt(battles[plan])

        strategies = range(len(STRATEGIES))
        trying = [*known, *(self.any_plan(one) for one in strategies for _ in range(effort // 6))]
        for generation in range(10):
            for plan in trying:
                wins[plan] = wins.get(plan, 0) + self.wins(plan, mix, effort)
                battles[plan] += effort
            ranked = sorted(wins, key=share, reverse=True)
            leaders = [[plan for plan in ranked if plan[1] == one][:6] for one in strategies]
            leaders = [some for some in leaders if share(some[0]) > share(ranked[0]) - 0.1]
            trying = [plan for some in leaders for plan in some]
            if generation < 8:
                trying += [self.neighbour(plan) for plan in trying * 2]
        return [some[0] for some in leaders]


class Pool:
    """The plans found so far, and their results against each other."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.plans: list[DraftPlan] = []
        self.wins: dict[tuple[DraftPlan, DraftPlan], float] = {}
        self.battles: Counter[tuple[DraftPlan, DraftPlan]] = Counter()

    def add(self, plan: DraftPlan) -> None:
        if (plan := (max(rotations(plan[0])), plan[1])) not in self.plans:
            self.plans.append(plan)
            for rival in self.plans + RANDOM_DRAFTS * 10:
                self.measure(plan, rival, 100)

    def measure(self, plan: DraftPlan, rival: DraftPlan, battles: int) -> None:
        won = self.search.wins(plan, with_rotations({rival: 1}), battles)
        for pair, wins in (((plan, rival), won), ((rival, plan), battles - won)):
            self.wins[pair] = self.wins.get(pair, 0) + wins
            self.battles[pair] += battles

    def margin(self, plan: DraftPlan, rival: DraftPlan) -> float:
        target = AGAINST_RANDOM if rival in RANDOM_DRAFTS else AGAINST_FIXED
        return self.wins[plan, rival] / self.battles[plan, rival] - target

    def solve(self) -> tuple[float, Mix, Mix]:
        """The best worst margin, our mix that has it, and the rival's mix that holds us to it."""
        rivals, size = RANDOM_DRAFTS + self.plans, len(self.plans)
        found = linprog(
            [0] * size + [-1],
            A_ub=[[-self.margin(plan, rival) for plan in self.plans] + [1] for rival in rivals],
            b_ub=np.zeros(len(rivals)),
            A_eq=[[1] * size + [0]],
            b_eq=[1],
            bounds=[(0, 1)] * size + [(-1, 1)],
        )
        sides = (
            zip(self.plans, found.x, strict=False),
            zip(rivals, -found.ineqlin.marginals, strict=True),
        )
        ours, theirs = ({plan: p for plan, p in side if p > LEAST_WEIGHT} for side in sides)
        return -found.fun, ours, theirs

    def refine(self, battles: int) -> None:
        """Measure again the results that the solution rests on, since it favours lucky ones."""
        _, ours, theirs = self.solve()
        for plan, rival in product(ours, theirs):
            self.measure(plan, rival, int(battles * (ours[plan] + theirs[rival]) / 8) + 1)


def find_mix(search: Search) -> None:
    pool = Pool(search)
    for strategy in range(len(STRATEGIES)):
        pool.add(search.any_plan(strategy))
    for number in range(ROUNDS):
        margin, ours, theirs = pool.solve()
        print(f"Round {number}: {len(ours)} plans, margin {margin:.3f}", file=sys.stderr)
        for mix in (ours, theirs):
            known = [plan for plan in pool.plans if plan in ours | theirs] + pool.plans[-8:]
            for reply in search.best_replies(with_rotations(mix), known, 60 + 10 * number):
                pool.add(reply)
        for _ in range(4):
            pool.refine(10_000)
    for _ in range(20):
        pool.refine(20_000)
    mix = pool.solve()[1]
    for (army, strategy), weight in sorted(mix.items(), key=lambda row: -row[1]):
        print(f'    ({round(weight * 1000)}, {army}, "{STRATEGIES[strategy]}"),')


def find_counter(search: Search) -> None:
    """Race every plan against the mix, and measure the leaders again on fresh battles."""
    mix = {(army, STRATEGIES.index(name)): float(weight) for weight, army, name in MIX}
    every = combinations_with_replacement(range(len(TYPES)), UNITS)
    armies = {max(rotations(tuple(map(units.count, range(len(TYPES)))))) for units in every}
    wins = dict.fromkeys(product(sorted(armies), range(len(STRATEGIES))), 0.0)
    for battles, kept in RACE:
        wins = {plan: won + search.wins(plan, mix, battles) for plan, won in wins.items()}
        wins = dict(sorted(wins.items(), key=lambda row: -row[1])[:kept])
    for plan in wins:
        share = search.wins(plan, mix, 40_000) / 40_000
        print(f"{plan[0]}, {STRATEGIES[plan[1]]}: {share:.1%} of 40,000 fresh battles")


if __name__ == "__main__":
    jobs: dict[str, Callable[[Search], None]] = {"mix": find_mix, "counter": find_counter}
    parser = argparse.ArgumentParser(description="Search Armies' drafts.")
    parser.add_argument("job", choices=jobs)
    parser.add_argument("seed", type=int)
    arguments = parser.parse_args()
    jobs[arguments.job](Search(arguments.seed))
