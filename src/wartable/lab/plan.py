"""What to play: small enough to send to a worker, and all that a game depends on but its number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wartable.engine.bots import Bot
from wartable.engine.contract import Rules
from wartable.engine.dice import Seed
from wartable.engine.game import Game
from wartable.engine.match import Match, replayed
from wartable.engine.options import Options, plain
from wartable.engine.playout import Results, play_games, play_out
from wartable.engine.registry import find_game
from wartable.engine.settings import Settings


@dataclass(frozen=True)
class Plan:
    name: str
    options: Options
    players: tuple[str, ...]
    seed: int

    @staticmethod
    def of(settings: Settings, players: Sequence[str], seed: int) -> "Plan":
        """A checked plan. Seats with no player named get `random`."""
        game, options = settings.game, settings.options()
        seats = game.rules_for(options).seats
        plan = Plan(game.name, options, tuple(players) or ("random",) * seats, seed)
        plan.bots()
        game.check_players(plan.players, seats)
        return plan

    @property
    def game(self) -> Game:
        return find_game(self.name)

    def rules(self) -> Rules:
        return self.game.rules_for(self.options)

    def bots(self) -> list[Bot]:
        return [self.game.bot(player) for player in self.players]

    def cap(self) -> int:
        return self.game.cap(self.options)

    def play(self, first: int, end: int) -> Results:
        return play_games(self.rules(), self.bots(), Seed.of(self.seed), first, end, self.cap())

    def match(self, number: int) -> Match:
        """One of the games, played again as a match that can be saved."""
        rules, seed, actions = self.rules(), Seed.of(self.seed).game(number), list[int]()
        play_out(rules.start(seed), self.bots(), seed, self.cap(), actions)
        return replayed(self.game, self.options, seed, actions, self.players)

    def changes(self) -> dict[str, Any]:
        """The options that differ from the game's defaults."""
        usual = plain(self.game.options())
        return {name: value for name, value in plain(self.options).items() if value != usual[name]}
