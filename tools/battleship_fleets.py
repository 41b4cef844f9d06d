"""Search for the fixed fleet that does best against Battleship's expert.

    python tools/battleship_fleets.py PRESET SEED

Fleets are bred for the shots that the expert needs to sink them. The best then plays fresh games
from both seats, with the expert shooting for both sides.
"""

import argparse
import random
from collections import defaultdict
from statistics import fmean
from typing import Any

from wartable.engine.bots import Bot, RandomBot, Seat
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput
from wartable.engine.playout import Results, play_games
from wartable.games.battleship import GAME
from wartable.games.battleship.ai.expert import Expert
from wartable.games.battleship.layout import laid_out, write_berth
from wartable.games.battleship.options import BattleshipOptions
from wartable.games.battleship.rules import BattleshipRules

Fleet = tuple[str, ...]

ROUNDS, PARENTS, CHILDREN, TRIAL_GAMES = 25, 6, 24, 16
FINAL_GAMES = 1_000  # from each seat


class Search:
    def __init__(self, preset: str, seed: int) -> None:
        self.options: dict[str, Any] = dict(GAME.presets[preset].changes)
        self.chart = BattleshipRules(BattleshipOptions(**self.options)).chart
        self.random = random.Random(seed)
        self.shots: dict[Fleet, list[int]] = defaultdict(list)

    def play(self, fleet: Fleet, seat: int, shooter: Bot, games: int) -> Results:
        layouts = ((), fleet) if seat else (fleet,)
        rules = BattleshipRules(BattleshipOptions(**self.options, layouts=layouts))
        bots = [Expert(), shooter] if seat else [shooter, Expert()]
        return play_games(rules, bots, Seed.of(self.random.getrandbits(60)), 0, games, 10_000)

    def share_won(self, fleet: Fleet, shooter: Bot) -> float:
        results = [self.play(fleet, seat, shooter, FINAL_GAMES) for seat in (0, 1)]
        return fmean(one.winners.count(seat) for seat, one in enumerate(results)) / FINAL_GAMES

    def moved(self, fleet: Fleet, ships: int) -> Fleet:
        while ships:
            ship = self.random.randrange(len(fleet))
            length = self.chart.fleet[ship]
            berth = write_berth(self.random.choice(list(self.chart.berths[length])), self.chart)
            trial = (*fleet[:ship], f"{berth} {length}", *fleet[ship + 1 :])
            try:
                laid_out(self.chart, trial)
            except BadInput:
                continue
            fleet, ships = trial, ships - 1
        return fleet

    def first_fleet(self) -> Fleet:
        """One that the expert might have placed."""
        state = BattleshipRules(BattleshipOptions(**self.options)).start(Seed.of(0))
        seat = Seat(state, 0, Seed.of(self.random.getrandbits(60)).dice(BOTS, 0))
        ships = []
        for length in self.chart.fleet:
            state.apply(action := Expert().choose(seat))
            ships.append(f"{write_berth(action - self.chart.area, self.chart)} {length}")
        return tuple(ships)

    def best_of(self, fleets: list[Fleet], games: int, kept: int) -> list[Fleet]:
        for fleet in fleets:
            self.shots[fleet] += self.play(fleet, 1, RandomBot(), games).metrics
        return sorted(set(fleets), key=lambda one: (-fmean(self.shots[one]), one))[:kept]

    def best_fleet(self) -> Fleet:
        first = [self.moved(self.first_fleet(), moves % 3 * 10) for moves in range(4 * CHILDREN)]
        parents = self.best_of(first, TRIAL_GAMES, PARENTS)
        for _ in range(ROUNDS):
            children = [
                self.moved(self.random.choice(parents), self.random.randint(1, 2))
                for _ in range(CHILDREN)
            ]
            hopeful = self.best_of(children, TRIAL_GAMES, PARENTS)
            parents = self.best_of(parents + hopeful, 2 * TRIAL_GAMES, PARENTS)
        return self.best_of(parents, 12 * TRIAL_GAMES, 1)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=list(GAME.presets))
    parser.add_argument("seed", type=int)
    arguments = parser.parse_args()
    search = Search(arguments.preset, arguments.seed)
    fleet = search.best_fleet()
    print(*fleet, sep="\n")
    print(f"It wins {search.share_won(fleet, Expert()):.1%} of {2 * FINAL_GAMES:,} fresh games.")


if __name__ == "__main__":
    main()
