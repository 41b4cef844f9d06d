"""Information-set Monte Carlo tree search, for any game with rivals. It plays Field's `classic`.

python examples/mcts.py [GAMES]
"""

import math
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable

import wartable

PLAYOUTS = 1_000  # for each move
EXPLORATION = 0.7


class Node:
    """A move. It stands for every position that the moves so far could lead to."""

    def __init__(self) -> None:
        self.children: dict[tuple[int, str], Node] = defaultdict(Node)  # by seat and action
        self.visits = 0
        self.wins = 0  # for the seat that made the move
        self.offers = 0  # how often the move was legal

    def promise(self) -> float:
        if self.visits == 0:
            return math.inf
        doubt = math.sqrt(math.log(self.offers) / self.visits)
        return self.wins / self.visits + EXPLORATION * doubt


def mcts(seat: int, guess: Callable[[int], wartable.Position]) -> str:
    root, dice = Node(), random.Random(0)
    for seed in range(PLAYOUTS):
        world, node, path = guess(seed), root, []  # each playout has its own secrets and dice
        while (node is root or node.visits) and (legal := world.legal()):
            mover, children = world.to_move, node.children
            dice.shuffle(legal)  # so that ties fall at random
            for action in legal:
                children[mover, action].offers += 1
            action = max(legal, key=lambda action: children[mover, action].promise())
            node = children[mover, action]
            path.append((mover, node))
            world.play(action)
        winners = world.playout().winners
        for mover, node in path:
            node.visits += 1
            node.wins += mover in winners
    return max(root.children, key=lambda move: root.children[move].visits)[1]


def main(games: int) -> None:
    wins = searches = 0
    began = time.process_time()
    for game in range(games):
        match, seat = wartable.new("field", size=3, seed=game // 2), game % 2
        while (outcome := match.outcome) is None:
            searches += match.to_move == seat and len(match.legal()) > 1
            match.play(match.bot_move(mcts if match.to_move == seat else "classic"))
        wins += outcome.winner == seat
    rate = searches * PLAYOUTS / (time.process_time() - began)
    print(f"The search won {wins} of {games} games, at {rate:,.0f} playouts a second.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
