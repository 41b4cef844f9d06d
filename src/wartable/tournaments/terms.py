"""A tournament's settings, as its folder stores them, and the seating and seed of each game."""

from bisect import bisect_right
from functools import cached_property
from typing import Annotated, Any

import msgspec

from wartable.engine.game import Game
from wartable.engine.options import build
from wartable.engine.registry import stored_game
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Student
from wartable.runs.experiment import Experiment
from wartable.tournaments.schedule import Lineup, drawn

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
