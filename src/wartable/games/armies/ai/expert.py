"""Armies' expert. It drafts from a mix of plans, and tries each strategy in playouts."""

from functools import lru_cache

from wartable.engine.bots import Bot, Seat
from wartable.engine.contract import State
from wartable.games.armies.ai.forecast import FAIR, KnownArmy, before_battle
from wartable.games.armies.ai.plans import (
    ROTATIONS,
    Army,
    DraftPlan,
    block_of,
    draw_plan,
    fixed_dice,
    last_type,
    mix_applies,
    plans_for,
    weighted_draw,
)
from wartable.games.armies.orders import AGGRESSIVE
from wartable.games.armies.rules import CLASH, ENLIST, ArmiesRules, War
from wartable.games.armies.units import NONE

# The battles for each strategy, by the rival's. Aggressive is the safest, so it is met most often.
TRIALS = {AGGRESSIVE: 80, NONE: 120}


class Expert(Bot):
    def choose(self, seat: Seat) -> int:
        if seat.allows(CLASH):
            return CLASH
        if seat.allows(ENLIST):
            return ENLIST + _next_type(seat)
        armies = armies_seen(seat)
        rules = as_war(seat.guess()).rules
        plans = strategies_for(rules, seat.number, armies[seat.number], armies[1 - seat.number])
        return weighted_draw(plans, seat.dice).strategy


def as_war(state: State) -> War:
    assert isinstance(state, War)
    return state


def armies_seen(seat: Seat) -> list[Army]:
    """Both armies as the seat sees them. A secret one is empty."""
    view = seat.view()
    unseen = [0] * len(view["types"])
    return [tuple(army["enlisted"] or unseen) for army in view["armies"]]


def _next_type(seat: Seat) -> int:
    army = seat.view()["armies"][seat.number]
    enlisted = army["enlisted"]
    last = last_type(enlisted)
    if enlisted[last] % block_of(army["size"]):
        return last  # a guess is slow for big armies, so plan only once for each block
    plan = draw_plan(plans_for(as_war(seat.guess()).rules, seat.number), enlisted, seat.dice)
    return next(kind for kind, want in enumerate(plan.army) if enlisted[kind] < want)


@lru_cache(maxsize=256)
def strategies_for(rules: ArmiesRules, seat: int, ours: Army, theirs: Army) -> list[DraftPlan]:
    """The plans that go with the army in the mix, or else the one that does best in trials."""
    plans = plans_for(rules, seat) if mix_applies(rules) else []
    matching = [plan for plan in plans if plan.army == ours]
    if matching and matching[0].strategy != NONE:
        return matching
    tried = ours
    if matching:  # an army's rotations are alike, so they share their trials
        tried = plans[plans.index(matching[0]) // ROTATIONS * ROTATIONS].army
    return [DraftPlan(1, ours, _best_in_trials(rules, seat, tried, theirs))]


@lru_cache(maxsize=64)
def _best_in_trials(rules: ArmiesRules, seat: int, ours: Army, theirs: Army) -> int:
    def share(strategy: int) -> float:
        total = 0.0
        for against, battles in TRIALS.items():
            sides = [KnownArmy(list(theirs), rules.sizes[1 - seat], against)]
            sides.insert(seat, KnownArmy(list(ours), rules.sizes[seat], strategy))
            total += battles * before_battle(rules, sides, battles, fixed_dice(), FAIR).share(seat)
        return total

    return max(range(CLASH), key=share)
