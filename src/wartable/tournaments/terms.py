"""A tournament's settings, as its folder stores them: who plays whom, and on which seeds.

The tables depend on who the entrants are, and not on when they joined.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, cycle, islice
from math import ceil, comb
from typing import Annotated, Any

import msgspec

from wartable.engine.game import Game
from wartable.engine.options import build
from wartable.engine.registry import stored_game
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Student
from wartable.runs.experiment import Experiment

TABLES_EACH = 24  # about how many an entrant sits at, when there are too many to play them all

Lineup = tuple[str, ...]

FORMAT = 4
MOST_GAMES = 5_000_000


class Terms(msgspec.Struct, kw_only=True, dict=True):
    """Each table plays `games` games in a row, and its players move one seat after each."""

    format: int = FORMAT
    game: str
    rules_version: int
    seed: str
    games: Annotated[int, msgspec.Meta(ge=1)]  # for each table
    players: list[str]  # sorted, so that their order in the command changes nothing
    late: list[str] = []  # those that joined afterwards, in the order that they did
    rival: str | None = None  # if there is one, the others play only against it
    bots: dict[str, str]  # a fingerprint of each outside bot
    students: dict[str, Student] = {}
    limits: dict[str, Any] | None = None
    options: dict[str, Any]
    tables: list[Lineup | None] = []  # in the order of their games; None for one that was dropped
    # Spans of the games played under formats 1 and 2, in which all tables had the same seeds.
    shared_seeds: list[tuple[int, int]] = []

    @property
    def definition(self) -> Game:
        return stored_game(self.game).at_version(self.rules_version)

    @cached_property
    def experiment(self) -> Experiment:
        """The game, its options and the seed, with nobody seated."""
        options = build(self.definition.options, self.options)
        return Experiment(self.game, self.rules_version, options, (), checked_seed(self.seed))

    @cached_property
    def seats(self) -> int:
        return self.experiment.rules().seats

    @cached_property
    def total(self) -> int:
        return sum(map(bool, self.tables)) * self.games

    @property
    def end(self) -> int:
        """One more than the last game's number."""
        return len(self.tables) * self.games

    def has_game(self, number: int) -> bool:
        return 0 <= number < self.end and self.tables[number // self.games] is not None

    def seated(self, number: int) -> Lineup:
        table, turn = self.tables[number // self.games], number % self.seats
        assert table
        return table[turn:] + table[:turn]

    def table_seed(self, number: int) -> int:
        """The seed of a game's table. No bot meets a seed twice, so memory is of no use to it.

        Entrants that never meet get the same seeds, which makes their results easier to compare.
        """
        if self.seats == 1:
            return self.experiment.seed
        return drawn(self.seed, "games", self.rival or self.tables[number // self.games])

    def seed_number(self, number: int) -> int:
        """Which of the games that come from its table's seed this is."""
        return number % self.games

    def has_shared_seed(self, number: int) -> bool:
        after = bisect_right(self.shared_seeds, number, key=lambda span: span[0])
        return after > 0 and number < self.shared_seeds[after - 1][1]

    def batch(self, number: int) -> int:
        """The same for linked games: those of one shared seed, or of one rotation of the seats."""
        if self.has_shared_seed(number):
            return number % self.games // self.seats
        return self.games + number // self.seats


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
