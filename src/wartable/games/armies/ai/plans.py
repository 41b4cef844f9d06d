"""The armies that the expert aims to draft, and how to match an unfinished draft to one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain

from wartable.engine.dice import BOTS, Dice, Seed
from wartable.games.armies.ai.forecast import QUICK, KnownArmy, apportion, before_battle
from wartable.games.armies.options import ArmiesOptions
from wartable.games.armies.orders import AGGRESSIVE, DEFENSIVE, STRATEGIES
from wartable.games.armies.rules import ArmiesRules
from wartable.games.armies.units import NONE, TypeTable

Army = tuple[int, ...]  # the count of each type, in the table's order

UNITS = 20
ROTATIONS = 3

# The mix that the expert drafts from, under the usual table and against an unseen rival. Each row
# is a weight, an army and a strategy, as printed by `python tools/armies_mix.py mix 1`.
FAMILIES: tuple[tuple[int, Army, str], ...] = (
    (175, (6, 6, 1, 0, 4, 3), "defensive"),
    (165, (6, 1, 5, 2, 1, 5), "aggressive"),
    (156, (1, 7, 1, 5, 5, 1), "aggressive"),
    (155, (4, 3, 4, 3, 3, 3), "defensive"),
    (104, (5, 6, 1, 0, 5, 3), "defensive"),
    (92, (4, 3, 4, 3, 3, 3), "cooperative"),
    (83, (7, 0, 7, 0, 0, 6), "defensive"),
    (41, (0, 8, 0, 6, 6, 0), "aggressive"),
    (28, (10, 1, 0, 8, 0, 1), "defensive"),
)

MOST_BLOCKS = 50
FIRST_TRIALS, GENERATIONS, LEADERS, TRIALS = 600, 5, 3, 36  # trials are battles

# Given an army's proportions, its strategy and a number of battles, the share that it wins.
Trial = Callable[[Army, int, int, Dice], float]


def rotations(army: Army) -> list[Army]:
    """Equally good armies: the table is the same if each type takes the place of one it beats."""
    found = [army]
    while len(found) < ROTATIONS:
        found.append(tuple(found[-1][kind] for kind in (2, 3, 5, 4, 1, 0)))
    return found


MIX = tuple((weight, one, name) for weight, army, name in FAMILIES for one in rotations(army))


@dataclass(frozen=True)
class DraftPlan:
    weight: int
    army: Army
    strategy: int  # NONE where it is left to playouts


def block_of(size: int) -> int:
    """A big army is enlisted in blocks of this many like units."""
    return max(size // MOST_BLOCKS, 1)


def fixed_dice() -> Dice:
    """For work that must give the same result every time."""
    return Seed(0, 2).dice(BOTS, 0)


def mix_applies(rules: ArmiesRules) -> bool:
    return all(rules.drafts) and _numbers(rules.table) == _numbers(TypeTable(ArmiesOptions()))


def _numbers(table: TypeTable) -> list[object]:
    columns = [*table.power, *table.wards, *chain.from_iterable(table.target_groups)]
    fighting = [table.soldiers, table.least_luck, table.most_luck, table.bonus]
    return [*map(list, columns), *fighting, table.run_length, table.stirred, table.attack_odds]


@lru_cache(maxsize=16)
def plans_for(rules: ArmiesRules, seat: int) -> list[DraftPlan]:
    size = rules.sizes[seat]
    if not mix_applies(rules):
        shape = search(rules, (AGGRESSIVE, DEFENSIVE), partial(_try_shape, rules, seat))
        return [DraftPlan(1, _in_blocks(shape, size), NONE)]
    as_solved = size == rules.sizes[1 - seat] == UNITS
    return [
        DraftPlan(weight, _in_blocks(army, size), STRATEGIES.index(name) if as_solved else NONE)
        for weight, army, name in MIX
    ]


def _in_blocks(shape: Army, size: int) -> Army:
    block = block_of(size)
    army = [blocks * block for blocks in apportion(list(shape), size // block)]
    army[last_type(army)] += size % block
    return tuple(army)


def last_type(army: list[int]) -> int:
    return max((kind for kind, count in enumerate(army) if count), default=0)


def _try_shape(
    rules: ArmiesRules, seat: int, shape: Army, strategy: int, battles: int, dice: Dice
) -> float:
    """In a draft, the rival's army is either given in the options or unseen."""
    size = rules.sizes[seat]
    sides = [KnownArmy(list(rules.given[1 - seat]), rules.sizes[1 - seat])]
    sides.insert(seat, KnownArmy(apportion(list(shape), size), size, strategy))
    return before_battle(rules, sides, battles, dice).share(seat)


def search(rules: ArmiesRules, strategies: Sequence[int], trial: Trial) -> Army:
    """A short hill climb for the best proportions of an army, in UNITS parts."""
    if sum(rules.sizes) > QUICK.most_units:  # a scaled battle would flatter it
        strategies = [one for one in strategies if one != DEFENSIVE]
    dice, kinds = fixed_dice(), range(rules.table.count)
    shapes = [[UNITS * (kind == only) for kind in kinds] for only in kinds]
    shapes.append(apportion([1] * len(kinds), UNITS))
    shapes += [list(army) for _, army, _ in FAMILIES[:4] if len(army) == len(kinds)]
    trying = [(tuple(shape), opening) for shape in shapes for opening in strategies]
    shares: dict[tuple[Army, int], list[float]] = {}
    battles = FIRST_TRIALS // len(trying)
    for _ in range(1 + GENERATIONS):
        for shape, strategy in trying:
            shares.setdefault((shape, strategy), []).append(trial(shape, strategy, battles, dice))
        # One added result of 50% keeps a plan from leading after a single lucky trial.
        leaders = sorted(shares, key=lambda one: -(sum(shares[one]) + 0.5) / (len(shares[one]) + 1))
        trying, battles = leaders[:LEADERS], TRIALS
        trying += [(_varied(shape, dice), strategy) for shape, strategy in trying * 2]
    return leaders[0][0]


def _varied(shape: Army, dice: Dice) -> Army:
    army = list(shape)
    givers = [kind for kind, count in enumerate(army) if count]
    giver = givers[dice.below(len(givers))]
    moved = min(dice.between(1, 5), army[giver])
    army[giver] -= moved
    army[dice.below(len(army))] += moved
    return tuple(army)


def _surplus(enlisted: list[int], plan: DraftPlan) -> int:
    """The enlisted units for which the plan has no place."""
    return sum(max(have - want, 0) for have, want in zip(enlisted, plan.army, strict=True))


def draw_plan(plans: list[DraftPlan], enlisted: list[int], dice: Dice) -> DraftPlan:
    """A weighted draw among the plans that match the units enlisted so far, or come nearest.

    The expert enlists in the table's order. So drawing again for each unit gives every army the
    same chance as one draw at the start would.
    """
    passed = last_type(enlisted)
    gaps = [
        (_surplus(enlisted, plan), plan.army[:passed] != (*enlisted[:passed],)) for plan in plans
    ]
    least = min(gaps)
    nearest = [plan for plan, gap in zip(plans, gaps, strict=True) if gap == least]
    return weighted_draw(nearest, dice)


def weighted_draw(plans: list[DraftPlan], dice: Dice) -> DraftPlan:
    pick = dice.below(sum(plan.weight for plan in plans))
    for plan in plans:
        pick -= plan.weight
        if pick < 0:
            break
    return plan
