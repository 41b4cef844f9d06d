"""Who plays whom. The tables depend on who the entrants are, and not on when they joined."""

import hashlib
from collections.abc import Sequence
from itertools import combinations, cycle, islice
from math import ceil, comb

import msgspec

TABLES_EACH = 24  # about how many an entrant sits at, when there are too many to play them all

Lineup = tuple[str, ...]


def drawn(seed: str, *purpose: object) -> int:
    """A 64-bit number that tells nothing about the seed, or about any other purpose's number."""
    return int.from_bytes(hashlib.sha256(msgspec.json.encode([seed, *purpose])).digest()[:8])


def tables_of(names: Sequence[str], seats: int, seed: str, rival: str | None) -> list[Lineup]:
    """One more entrant adds only tables that it sits at, though it may displace others."""
    names = sorted(names)
    if rival is not None:
        others = [name for name in names if name != rival]
        return [(name, *[rival] * (seats - 1)) for name in others] if seats > 1 else [(rival,)]
    if seats <= 2:
        return list(combinations(names, seats))
    if len(names) < seats:
        return [tuple(islice(cycle(names), seats))]
    rounds = ceil(TABLES_EACH / seats)
    if comb(len(names), seats) <= rounds * len(names):
        groups = list(combinations(names, seats))
    else:
        rings = [_shuffled(names, seed, "ring", number) for number in range(rounds)]
        groups = sorted({tuple(sorted(one)) for ring in rings for one in neighbours(ring, seats)})
    # In the order of their names, one bot would always move after the same rival.
    return [_shuffled(group, seed, "seats", group) for group in groups]


def neighbours(ring: Sequence[str], count: int) -> list[Lineup]:
    """Every `count` neighbours in a ring, so that everyone is in equally many groups."""
    twice = (*ring, *ring)
    return [twice[at : at + count] for at in range(len(ring))]


def _shuffled(names: Sequence[str], seed: str, *purpose: object) -> Lineup:
    """Any two names keep their order, whichever others are there."""
    return tuple(sorted(names, key=lambda name: drawn(seed, *purpose, name)))


def rescheduled(
    tables: Sequence[Lineup | None], before: Sequence[Lineup], after: Sequence[Lineup]
) -> list[Lineup | None]:
    """A folder's tables, once the entrants' `tables_of` have changed from `before` to `after`.

    A table that is dropped leaves a gap, and new ones come last, so no game's number changes.
    """
    if set(filter(None, tables)) == set(before):
        wanted, known = set(after), set(before)
        kept = [one if one in wanted else None for one in tables]
        return kept + [one for one in after if one not in known]
    # An older format chose these tables. They stay, and only those without a seat get new ones.
    entrants = {name for one in after for name in one}
    kept = [one if one and entrants.issuperset(one) else None for one in tables]
    seated = {name for one in kept for name in one or ()}
    return kept + [one for one in after if not seated.issuperset(one)]
