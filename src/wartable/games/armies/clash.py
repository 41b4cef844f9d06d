# mypyc: compile
"""Steps 2 to 4 of a clash: list the enemies, strike them, and take the losses."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr, u8

from wartable.engine.dice import Dice
from wartable.games.armies.units import LUCK, NONE, POWER, Units


@final
@mypyc_attr(acyclic=True)
class Clash:
    """One object is reused for a whole battle, so no clash has to set up columns for the dead."""

    def __init__(self, units: Units) -> None:
        self.units: Final = units
        self.enemies: Final = EnemyList(units)
        # These columns are narrow so that a huge battle stays in cache.
        self.types: Final = vec[u8]([u8(kind) for kind in units.types])
        self.losses: Final = vec[i32]([0] * len(units.types))
        self.blows: i64 = 0  # in the last clash: one for each share of a unit
        self.killed: i64 = 0  # soldiers, in the last clash

    def fight(self, dice: Dice) -> bool:
        """Returns whether any unit fell."""
        self.enemies.read_orders(self.units)
        self.blows = 0
        for unit in self.units.living:
            self.list_enemies(unit)
            if self.enemies.count > 0:
                self._strike(unit, dice)
        return self._take_losses()

    def list_enemies(self, unit: i64) -> None:
        units, enemies = self.units, self.enemies
        enemies.start(unit, units.soldiers[unit])
        if units.attacking[unit]:
            target = units.target[unit]
            enemies.add(target)
            enemies.add_attackers_of(unit)
            enemies.add_defenders_of(target)
        else:
            ward = units.target[unit]
            enemies.add_attackers_of(unit)
            enemies.add_attackers_of(ward)
            if units.attacking[ward]:
                enemies.add(units.target[ward])
                enemies.add_defenders_of(units.target[ward])

    def hardest_hitters(self, before: vec[i64]) -> vec[i64]:
        """For each unit, the type of the enemy that hit it hardest in the last clash, luck aside.

        `before` holds the soldiers as the clash began. Call it before the dead are removed.
        """
        units, enemies = self.units, self.enemies
        hardest, hitters = vec[i64]([0] * len(before)), vec[i64]([0] * len(before))
        after = units.soldiers
        units.soldiers = before
        enemies.read_orders(units)
        for unit in units.living:
            self.list_enemies(unit)
            for index in range(enemies.count):
                enemy = enemies.listed[index]
                share = before[unit] // enemies.count
                if index == 0:
                    share += before[unit] % enemies.count
                power = units.table.power[units.types[unit]][units.types[enemy]]
                force = share * (power + units.bonus[unit])
                if force > hardest[enemy]:
                    hardest[enemy] = force
                    hitters[enemy] = units.types[unit]
        units.soldiers = after
        return hitters

    def _strike(self, unit: i64, dice: Dice) -> None:
        units, table, count = self.units, self.units.table, self.enemies.count
        soldiers, bonus = units.soldiers[unit], units.bonus[unit]
        even_share = soldiers // count
        share = soldiers - even_share * (count - 1)  # the first also gets any left over
        powers = table.power[units.types[unit]]
        listed, losses = self.enemies.listed, self.losses
        least_luck, most_luck = table.least_luck, table.most_luck
        shares = count if even_share > 0 else i64(1)  # no soldiers, no roll
        self.blows += shares
        for index in range(shares):
            enemy = listed[index]
            power = powers[i64(self.types[enemy])] + bonus
            luck = dice.between_unchecked(least_luck, most_luck)
            kills = (share * power * luck + POWER * LUCK // 2) // (POWER * LUCK)  # rounded
            losses[enemy] = i32(min(i64(losses[enemy]) + kills, table.soldiers))
            share = even_share

    def _take_losses(self) -> bool:
        soldiers, losses, any_fell = self.units.soldiers, self.losses, False
        killed: i64 = 0
        for unit in self.units.living:
            left = max(soldiers[unit] - i64(losses[unit]), 0)
            killed += soldiers[unit] - left
            soldiers[unit], losses[unit] = left, 0
            any_fell |= left == 0
        self.killed = killed
        return any_fell


@final
@mypyc_attr(acyclic=True)
class EnemyList:
    """One unit's enemies, each once: the first `count` of `listed`. Every unit reuses it.

    It needs no search of the armies, so a clash takes linear time.
    """

    def __init__(self, units: Units) -> None:
        size = len(units.types)
        self.listed: Final = vec[i64]([NONE] * min(size, units.table.soldiers + 1))
        self.count: i64 = 0
        self._owner: i32 = NONE
        self._limit: i64 = 0
        # A unit's attackers form a linked list in army order, and so do its defenders.
        # The columns are narrow so that a huge battle stays in cache.
        self._first: Final = vec[i32]([NONE] * (2 * size))  # by list
        self._next: Final = vec[i32]([NONE] * size)
        self._listed_by: Final = vec[i32]([NONE] * size)

    def read_orders(self, units: Units) -> None:
        """Call before each clash, to find every unit's attackers and defenders."""
        living, targets, attacking = units.living, units.target, units.attacking
        firsts, nexts, listed_by = self._first, self._next, self._listed_by
        for unit in living:
            firsts[_list_of(unit, True)] = firsts[_list_of(unit, False)] = listed_by[unit] = NONE
        for index in range(len(living) - 1, -1, -1):
            unit = living[index]
            joined = _list_of(targets[unit], attacking[unit])
            nexts[unit] = firsts[joined]
            firsts[joined] = i32(unit)

    def start(self, unit: i64, soldiers: i64) -> None:
        # If enemies outnumber soldiers, the first enemy gets them all, so the list can stop there.
        self._owner, self.count, self._limit = i32(unit), 0, soldiers + 1

    def add(self, enemy: i64) -> None:
        if self._listed_by[enemy] != self._owner and self.count < self._limit:
            self._listed_by[enemy] = self._owner
            self.listed[self.count] = enemy
            self.count += 1

    def add_attackers_of(self, unit: i64) -> None:
        self._add_linked(i64(self._first[_list_of(unit, True)]))

    def add_defenders_of(self, unit: i64) -> None:
        self._add_linked(i64(self._first[_list_of(unit, False)]))

    def _add_linked(self, enemy: i64) -> None:
        while enemy != NONE and self.count < self._limit:
            self.add(enemy)
            enemy = i64(self._next[enemy])


def _list_of(unit: i64, attacking: bool) -> i64:
    """The number of the list of a unit's attackers, or of its defenders."""
    return 2 * unit + i64(attacking)
