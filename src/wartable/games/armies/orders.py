# mypyc: compile
"""Choosing a target, and each strategy's opening orders."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from wartable.engine.dice import Dice
from wartable.games.armies.hosts import Hosts

AGGRESSIVE: Final = 0
COOPERATIVE: Final = 1
DEFENSIVE: Final = 2
STRATEGIES: Final = ("aggressive", "cooperative", "defensive", "mixed")
SUMMARIES: Final = (
    "every unit attacks",
    "runs of like units attack one target together",
    "every unit defends, with more power",
    "each unit attacks or defends, at even odds",
)


def give_opening_orders(hosts: Hosts, seat: i64, strategy: i64, dice: Dice) -> None:
    run: i64 = 0
    for unit in range(hosts.first_of(seat, 0), hosts.first_of(seat + 1, 0)):
        if strategy == AGGRESSIVE:
            attack(hosts, unit, dice)
        elif strategy == COOPERATIVE:
            if 0 < run < hosts.table.run_length and hosts.types[unit] == hosts.types[unit - 1]:
                _order(hosts, unit, hosts.target[unit - 1], True)
                run += 1
            else:
                attack(hosts, unit, dice)
                run = 1
        elif strategy == DEFENSIVE:
            defend(hosts, unit, dice)
            if not hosts.attacking[unit]:
                hosts.bonus[unit] = hosts.table.bonus
        else:
            attack_or_defend(hosts, unit, dice)


def attack_or_defend(hosts: Hosts, unit: i64, dice: Dice) -> None:
    if dice.happens(hosts.table.attack_odds):
        attack(hosts, unit, dice)
    else:
        defend(hosts, unit, dice)


def attack(hosts: Hosts, unit: i64, dice: Dice) -> None:
    rival = 1 - hosts.seat_of(unit)
    for group in hosts.table.prey[hosts.types[unit]]:
        count: i64 = 0
        for kind in group:
            count += hosts.count_of(rival, kind)
        if count > 0:
            pick = dice.below(count)
            for kind in group:
                if pick < hosts.count_of(rival, kind):
                    _order(hosts, unit, hosts.living[hosts.first_of(rival, kind) + pick], True)
                    return
                pick -= hosts.count_of(rival, kind)


def defend(hosts: Hosts, unit: i64, dice: Dice) -> None:
    seat = hosts.seat_of(unit)
    for kind in hosts.table.wards[hosts.types[unit]]:
        if hosts.count_of(seat, kind) > (1 if kind == hosts.types[unit] else 0):
            _ward_among(hosts, unit, hosts.first_of(seat, kind), hosts.count_of(seat, kind), dice)
            return
    if hosts.units_left(seat) > 1:
        _ward_among(hosts, unit, hosts.first_of(seat, 0), hosts.units_left(seat), dice)
    else:
        attack(hosts, unit, dice)


def _ward_among(hosts: Hosts, unit: i64, first: i64, count: i64, dice: Dice) -> None:
    ward = unit
    while ward == unit:
        ward = hosts.living[first + dice.below(count)]
    _order(hosts, unit, ward, False)


def _order(hosts: Hosts, unit: i64, target: i64, attacking: bool) -> None:
    hosts.target[unit] = target
    hosts.attacking[unit] = attacking
    hosts.bonus[unit] = 0


def stir(hosts: Hosts, dice: Dice) -> vec[i64]:
    """If nobody attacks, a few units from both armies begin to. Returns them."""
    stirred = vec[i64]()
    for unit in hosts.living:
        if hosts.attacking[unit]:
            return stirred
    while len(stirred) < min(hosts.table.stirred, len(hosts.living)):
        unit = hosts.living[dice.below(len(hosts.living))]
        if not hosts.attacking[unit]:
            attack(hosts, unit, dice)
            stirred = append(stirred, unit)
    return stirred


def pick_anew(hosts: Hosts, dice: Dice) -> vec[i64]:
    """Units whose target or ward died choose again. Returns them."""
    changed = vec[i64]()
    for unit in hosts.living:
        if hosts.soldiers[hosts.target[unit]] == 0:
            attack_or_defend(hosts, unit, dice)
            changed = append(changed, unit)
    return changed
