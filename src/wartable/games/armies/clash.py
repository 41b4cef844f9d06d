# mypyc: compile
"""The fighting of one clash, in time linear in the number of units."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.dice import Dice
from wartable.games.armies.hosts import NONE, Hosts
from wartable.games.armies.table import LUCK, POWER


@final
class Clash:
    def __init__(self, hosts: Hosts) -> None:
        count = len(hosts.types)
        self.hosts = hosts
        # Those attacking a unit form a chain in army order, and so do those defending it.
        self.first_attacker = vec[i64]([NONE] * count)
        self.first_defender = vec[i64]([NONE] * count)
        self.next_in_chain = vec[i64]([NONE] * count)
        for index in range(len(hosts.living) - 1, -1, -1):
            unit = hosts.living[index]
            firsts = self.first_attacker if hosts.attacking[unit] else self.first_defender
            self.next_in_chain[unit] = firsts[hosts.target[unit]]
            firsts[hosts.target[unit]] = unit
        self.listed_by = vec[i64]([NONE] * count)
        self.enemies = vec[i64]([NONE] * min(count, hosts.table.soldiers + 1))
        self.enemy_count: i64 = 0
        self.losses = vec[i64]([0] * count)

    def fight(self, dice: Dice) -> None:
        hosts = self.hosts
        for unit in hosts.living:
            self.list_enemies(unit)
            if self.enemy_count > 0:
                self._strike(unit, dice)
        for unit in hosts.living:  # all losses land together
            hosts.soldiers[unit] -= min(self.losses[unit], hosts.soldiers[unit])

    def list_enemies(self, unit: i64) -> None:
        hosts = self.hosts
        self.enemy_count = 0
        if hosts.attacking[unit]:
            target = hosts.target[unit]
            self._list(unit, target)
            self._list_chain(unit, self.first_attacker[unit])
            self._list_chain(unit, self.first_defender[target])
        else:
            ward = hosts.target[unit]
            self._list_chain(unit, self.first_attacker[unit])
            self._list_chain(unit, self.first_attacker[ward])
            if hosts.attacking[ward]:
                self._list(unit, hosts.target[ward])
                self._list_chain(unit, self.first_defender[hosts.target[ward]])

    def _list_chain(self, unit: i64, enemy: i64) -> None:
        while enemy != NONE and self._has_room(unit):
            self._list(unit, enemy)
            enemy = self.next_in_chain[enemy]

    def _list(self, unit: i64, enemy: i64) -> None:
        if self.listed_by[enemy] != unit and self._has_room(unit):
            self.listed_by[enemy] = unit
            self.enemies[self.enemy_count] = enemy
            self.enemy_count += 1

    def _has_room(self, unit: i64) -> bool:
        """With more enemies than soldiers, all go to the first, so the list can stop there."""
        return self.enemy_count <= self.hosts.soldiers[unit]

    def _strike(self, unit: i64, dice: Dice) -> None:
        hosts, table = self.hosts, self.hosts.table
        even_share = hosts.soldiers[unit] // self.enemy_count
        share = hosts.soldiers[unit] - even_share * (self.enemy_count - 1)
        powers = table.power[hosts.types[unit]]
        for index in range(self.enemy_count if even_share > 0 else 1):
            enemy = self.enemies[index]
            power = powers[hosts.types[enemy]] + hosts.bonus[unit]
            luck = dice.between(table.least_luck, table.most_luck)
            self.losses[enemy] += (share * power * luck + POWER * LUCK // 2) // (POWER * LUCK)
            share = even_share
