# mypyc: compile
"""The types of unit, and the units in a battle."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from wartable.engine.dice import Dice, odds

if TYPE_CHECKING:
    from wartable.games.armies.options import ArmiesOptions

# Power and luck are whole numbers in these units, so every machine rounds a kill alike.
POWER: Final = 10_000
LUCK: Final = 1_000_000

NONE: Final = -1


@final
class TypeTable:
    """The table of unit types and the battle's numbers, in the form that a clash uses."""

    def __init__(self, options: ArmiesOptions) -> None:
        types = options.types
        names = [kind.name for kind in types]
        self.names: list[str] = names
        self.codes: list[str] = [kind.short() for kind in types]
        self.count: i64 = len(types)
        self.soldiers: i64 = options.soldiers
        self.least_luck: i64 = round(options.luck[0] * LUCK)
        self.most_luck: i64 = round(options.luck[1] * LUCK)
        self.bonus: i64 = round(options.defensive_bonus * POWER)
        self.run_length: i64 = options.run_length
        self.stirred: i64 = options.stirred
        self.attack_odds: i64 = odds(options.attack_chance)

        even = round(options.even_power * POWER)
        powers: list[list[int]] = [
            [round(kind.power.get(enemy, options.even_power) * POWER) for enemy in names]
            for kind in types
        ]
        # By type, then enemy type.
        self.power: Final = vec[vec[i64]]([vec[i64](row) for row in powers])
        # For each type, best first: the groups of types that it attacks, and the types it defends.
        self.target_groups = [_groups_by_power(row, even) for row in powers]
        self.wards = [vec[i64]([names.index(name) for name in kind.defends]) for kind in types]


def _groups_by_power(powers: list[int], even: int) -> vec[vec[i64]]:
    levels = sorted({power for power in powers if power >= even}, reverse=True)
    groups = [[kind for kind, power in enumerate(powers) if power == level] for level in levels]
    return vec[vec[i64]]([vec[i64](group) for group in [*groups, list(range(len(powers)))]])


@final
@mypyc_attr(acyclic=True)
class Units:
    """Both armies' units, as columns. They are numbered in army order, seat 0's first."""

    def __init__(self, table: TypeTable, armies: list[vec[i64]]) -> None:
        self.table: Final = table
        types = vec[i64]()
        self.split: i64 = 0  # seat 1's first unit
        for army in armies:
            self.split = len(types)
            for kind in range(len(army)):
                for _unit in range(army[kind]):
                    types = append(types, kind)
        self.types = types
        count = len(self.types)
        self.soldiers = vec[i64]([table.soldiers] * count)
        self.target = vec[i64]([NONE] * count)  # an enemy to attack, or a ward
        self.attacking = vec[bool]([False] * count)
        self.bonus = vec[i64]([0] * count)
        self.living = vec[i64]([unit for unit in range(count)])
        # Where each seat's units of each type begin among the living.
        self.starts = vec[i64]([0] * (2 * table.count + 1))
        self.remove_dead()

    def seat_of(self, unit: i64) -> i64:
        return 0 if unit < self.split else 1

    def first_of(self, seat: i64, kind: i64) -> i64:
        return self.starts[seat * self.table.count + kind]

    def count_of(self, seat: i64, kind: i64) -> i64:
        return self.first_of(seat, kind + 1) - self.first_of(seat, kind)

    def units_left(self, seat: i64) -> i64:
        return self.first_of(seat + 1, 0) - self.first_of(seat, 0)

    def random_of_types(self, seat: i64, kinds: vec[i64], dice: Dice) -> i64:
        """One of the seat's living units of these types, each equally likely, or NONE."""
        count: i64 = 0
        for kind in kinds:
            count += self.count_of(seat, kind)
        if count > 0:
            pick = dice.below_unchecked(count)
            for kind in kinds:
                if pick < self.count_of(seat, kind):
                    return self.living[self.first_of(seat, kind) + pick]
                pick -= self.count_of(seat, kind)
        return NONE

    def remove_dead(self) -> None:
        soldiers, starts, kinds = self.soldiers, self.starts, self.table.count
        living = self.living[:]
        for group in range(len(starts)):
            starts[group] = 0
        count: i64 = 0
        for unit in self.living:
            alive = min(soldiers[unit], 1)  # 0 or 1: adding it is quicker than a random branch
            living[count] = unit
            count += alive
            starts[self.seat_of(unit) * kinds + self.types[unit] + 1] += alive
        self.living = living[:count]
        for group in range(1, len(starts)):
            starts[group] += starts[group - 1]

    def copy(self) -> Units:
        units = Units(self.table, [])
        units.types, units.split = self.types, self.split
        units.soldiers, units.target = self.soldiers[:], self.target[:]
        units.attacking, units.bonus = self.attacking[:], self.bonus[:]
        units.living, units.starts = self.living[:], self.starts[:]
        return units
