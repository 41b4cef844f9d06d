"""Plays many games between bots, in chunks whose tallies add up exactly."""

import time
from collections import Counter
from dataclasses import dataclass, field

from wartable.engine.contract import NOBODY
from wartable.engine.dice import Seed
from wartable.engine.game import Game
from wartable.engine.options import Options
from wartable.engine.playout import CAPPED, play_games

CHUNK = 10_000


@dataclass(frozen=True)
class Plan:
    game: Game
    options: Options
    players: tuple[str, ...]
    seed: int


@dataclass
class Tally:
    """Counts of each value, so memory stays flat however many games are added."""

    games: int = 0
    steps: int = 0
    seconds: float = 0
    winners: Counter[int] = field(default_factory=Counter)
    metrics: dict[str, Counter[int]] = field(default_factory=dict)

    @property
    def capped(self) -> int:
        return self.winners[CAPPED]

    def draws(self, seats: int) -> int:
        """A lone player who does not win has lost, not drawn."""
        return self.winners[NOBODY] if seats > 1 else 0


def simulate(plan: Plan, games: int) -> Tally:
    game = plan.game
    rules = game.rules_for(plan.options)
    bots = [game.bot(player) for player in plan.players]
    game.check_players(plan.players, rules.seats)
    cap = plan.options.max_turns * rules.actions_per_turn
    tally = Tally(metrics={name: Counter() for name in game.metrics})
    began = time.perf_counter()
    for first in range(0, games, CHUNK):
        results = play_games(rules, bots, Seed.of(plan.seed), first, min(first + CHUNK, games), cap)
        tally.games += len(results.winners)
        tally.steps += sum(results.steps)
        tally.winners.update(results.winners)
        for index, counts in enumerate(tally.metrics.values()):
            counts.update(results.metrics[index :: len(game.metrics)])
    tally.seconds = time.perf_counter() - began
    return tally
