"""Who sits with whom, in a game of more than two seats."""

from itertools import combinations, cycle, islice
from math import ceil, comb

from wartable.engine.dice import Dice

Lineup = tuple[str, ...]


def tables_of(names: list[str], seats: int, dice: Dice) -> list[Lineup]:
    """Every possible table, or a sample in which an entrant has about one table per rival."""
    if len(names) < seats:
        return [tuple(islice(cycle(names), seats))]
    rounds = ceil((len(names) - 1) / seats)
    if comb(len(names), seats) <= rounds * len(names):
        return list(combinations(names, seats))
    return [table for _ in range(rounds) for table in _neighbours(names, seats, dice)]


def tables_for(newcomer: str, names: list[str], seats: int, dice: Dice) -> list[Lineup]:
    if len(names) < seats:
        return tables_of([*names, newcomer], seats, dice)
    return [(*others, newcomer) for others in _neighbours(names, seats - 1, dice)]


def _neighbours(names: list[str], count: int, dice: Dice) -> list[Lineup]:
    """Every `count` neighbours in a shuffled ring, so that everyone is in equally many tables."""
    ring = list(names)
    dice.shuffle(ring)
    return [tuple((ring + ring)[at : at + count]) for at in range(len(ring))]
