"""A tournament's settings, as its folder stores them, and the seating of each game."""

from functools import cached_property
from itertools import combinations, cycle, islice
from math import ceil, comb
from typing import Annotated, Any

import msgspec

from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.game import Game
from wartable.engine.options import build
from wartable.engine.registry import find_game
from wartable.engine.seeds import checked_seed
from wartable.programs.student import Student
from wartable.runs.experiment import Experiment

FORMAT = 2
MOST_GAMES = 5_000_000


class Terms(msgspec.Struct, kw_only=True, dict=True):
    """Every pairing plays the same seeds, each of them once from every seat."""

    format: int = FORMAT
    game: str
    rules_version: int
    seed: str
    games: Annotated[int, msgspec.Meta(ge=1)]  # for each pairing, table or lone player
    players: list[str]  # sorted, so that their order in the command changes nothing
    late: list[str] = []  # those that joined afterwards, in the order of their games
    rival: str | None = None  # if there is one, the others play only against it
    bots: dict[str, str]  # a fingerprint of each outside bot
    students: dict[str, Student] = {}
    limits: dict[str, Any] | None = None
    options: dict[str, Any]

    @property
    def definition(self) -> Game:
        return find_game(self.game).at_version(self.rules_version)

    @cached_property
    def experiment(self) -> Experiment:
        """The game, its options and the seed, with nobody seated."""
        options = build(self.definition.options, self.options)
        return Experiment(self.game, self.rules_version, options, (), checked_seed(self.seed))

    @cached_property
    def seats(self) -> int:
        return self.experiment.rules().seats

    @cached_property
    def pairings(self) -> list[tuple[str, ...]]:
        """A late entrant's pairings come last, so that no game's number ever changes."""
        present = [name for name in self.players if name not in self.late]
        if self.seats > 2:
            return self._tables(present)
        pairings = list(combinations(present, self.seats))
        for name in self.late:
            pairings += [
                tuple(sorted((*others, name))) for others in combinations(present, self.seats - 1)
            ]
            present.append(name)
        return [one for one in pairings if self.rival is None or self.rival in one]

    def _tables(self, present: list[str]) -> list[tuple[str, ...]]:
        if self.rival is not None:
            others = [name for name in (*present, *self.late) if name != self.rival]
            return [(name, *[self.rival] * (self.seats - 1)) for name in others]
        dice = Seed.of(checked_seed(self.seed)).dice(BOTS, 0)
        tables = tables_of(present, self.seats, dice)
        for count, name in enumerate(self.late):
            tables += tables_for(name, [*present, *self.late[:count]], self.seats, dice)
        return tables

    @property
    def total(self) -> int:
        return len(self.pairings) * self.games

    def seated(self, number: int) -> tuple[str, ...]:
        pairing, turn = self.pairings[number // self.games], number % self.seats
        return pairing[turn:] + pairing[:turn]

    def seed_number(self, number: int) -> int:
        """Which of the shared seeds a game is played from."""
        return number % self.games // self.seats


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
