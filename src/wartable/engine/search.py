# mypyc: compile
"""An opponent for any game: Monte Carlo tree search over the seat's guesses.

Each playout starts from a new guess, so the tree is one of moves and not of positions
(information-set search, after Cowling, Powley and Whitehouse). Each seat plays for its own score
where the game gives one, and otherwise to win. Once a playout shows that the game has teams, all
play to win. A game with an `estimate` has short playouts.
"""

from math import log, sqrt
from numbers import Real
from typing import Any, Final, final

from mypy_extensions import i64

from wartable.engine.bots import Bot, Seat
from wartable.engine.contract import NOBODY, State, is_shared, is_winner, winners_in
from wartable.engine.dice import Dice
from wartable.engine.errors import BadInput, DeadEnd, quoted
from wartable.engine.playout import play_at_random

BUDGET: Final = 20_000  # actions tried for one choice
LEVEL_BUDGETS: Final = (50, 150, 500, 1_400)  # of the levels below the expert
MOST_BUDGETS: Final = 5  # that the expert spends on trying each move once, where playouts are long
SHORT_HORIZON: Final = 300  # actions in a playout, where random play outlasts the whole budget
ESTIMATED_AFTER: Final = 2  # random actions
GUESS_COST: Final = 5  # in actions
ESTIMATE_COST: Final = 5
EXPLORATION: Final = 0.7


@final
class Node:
    def __init__(self) -> None:
        self.children: dict[int, Node] = {}
        self.after_sealed: Node | None = None  # shared by all the moves that stay secret
        self.visits = 0
        self.offers = 0  # how often this move was legal when its parent was reached
        self.total = 0.0  # of payoffs, to whoever made the move
        self.squares = 0.0

    def mean(self) -> float:
        return self.total / self.visits

    def error(self) -> float:
        """The standard error of the mean."""
        return sqrt(max(self.squares / self.visits - self.mean() ** 2, 0.0) / self.visits)

    def after_any_move(self) -> "Node":
        if self.after_sealed is None:
            self.after_sealed = Node()
        return self.after_sealed


def has_score(state: State) -> bool:
    """Whether the game gives a score of its own, beyond who wins."""
    return type(state).score is not State.score


def payoff(state: State, seat: i64, seats: i64) -> float:
    """A lone player's score; else 1 for a win, 0 for a loss, and an even share otherwise."""
    if seats == 1:
        return float(state.score(seat))
    if state.winner == NOBODY:
        return 1 / int(seats)
    return 1.0 if is_winner(seat, state.winner) else 0.0


def is_team_win(state: State) -> bool:
    """Whether seats share the win for another reason than that they tie for the best score."""
    if not is_shared(state.winner):
        return False
    scores = [state.score(seat) for seat in range(state.seats)]
    best = max(scores)
    leaders = tuple([seat for seat, score in enumerate(scores) if score == best])
    return winners_in(state.winner) != leaders or len(leaders) == len(scores)


def estimate_of(state: Any, seat: int) -> float:
    estimate = state.estimate(seat)
    if not (isinstance(estimate, Real) and 0 <= float(estimate) <= 1):
        raise BadInput(f"estimate must give a number from 0 to 1, not {quoted(estimate)}.")
    return float(estimate)


@final
class Tree:
    def __init__(
        self, seat: Seat, budget: i64 = BUDGET, moves: list[int] | None = None, evenly: bool = False
    ) -> None:
        """It searches only these first moves, if any are given: `evenly`, to compare them."""
        self.root = Node()
        self.horizon: i64 = max(budget, SHORT_HORIZON)
        self.is_estimated = False
        self.is_for_score = False
        self.least = float("inf")
        self.most = float("-inf")
        self.has_teams = False
        moves = moves or seat.legal()
        while not self._search(seat, budget, moves, evenly):
            self.root = Node()
            self.least, self.most = float("inf"), float("-inf")

    def best(self) -> int:
        children = self.root.children
        return max(children, key=lambda action: (children[action].visits, children[action].total))

    def _search(self, seat: Seat, budget: i64, moves: list[int], evenly: bool) -> bool:
        """Spend the budget. False if a playout shows that the search measures the wrong thing."""
        most_work = MOST_BUDGETS * budget if budget >= BUDGET else budget
        work: i64 = 0
        playouts = 0
        while work < budget or (playouts < len(moves) and work < most_work):
            guess = seat.guess()
            if playouts == 0:
                self.is_estimated = callable(getattr(type(guess), "estimate", None))
                self.is_for_score = has_score(guess) and not (self.is_estimated or self.has_teams)
            first = [moves[playouts % len(moves)]] if evenly else moves
            steps = self._playout(guess, seat.dice, first)
            if self.is_for_score and is_team_win(guess):
                self.has_teams = True
                return False
            if steps >= self.horizon and self.horizon != SHORT_HORIZON:
                self.horizon = SHORT_HORIZON
                return False
            work += GUESS_COST + steps + (ESTIMATE_COST if self.is_estimated else 0)
            playouts += 1
        return True

    def _playout(self, state: State, dice: Dice, first: list[int]) -> i64:
        node = self.root
        path: list[tuple[Node, i64]] = []
        is_new = False
        while not (state.over or is_new) and len(path) < self.horizon:
            action = self._select(node, state.legal() if path else first, dice)
            child = node.children[action]
            path.append((child, state.to_move))
            is_new = child.visits == 0
            # Whoever chooses next must not answer a choice that is still sealed.
            node = node.after_any_move() if state.sealed_choices_left() > 1 else child
            state.apply(action)
        length = ESTIMATED_AFTER if self.is_estimated else self.horizon - len(path)
        steps = len(path) + play_at_random(state, dice, length)
        gains: dict[int, float] = {}
        for node, mover in path:
            if mover not in gains:
                gains[mover] = self._gain(state, mover)
            gain = gains[mover]
            self.least, self.most = min(self.least, gain), max(self.most, gain)
            node.visits += 1
            node.total += gain
            node.squares += gain * gain
        return steps

    def _gain(self, state: State, seat: i64) -> float:
        if self.is_estimated and (state.seats == 1 or not state.over):
            return estimate_of(state, seat)
        return float(state.score(seat)) if self.is_for_score else payoff(state, seat, state.seats)

    def _select(self, node: Node, legal: list[int], dice: Dice) -> int:
        if not legal:
            raise DeadEnd
        untried = [action for action in legal if action not in node.children]
        if untried:
            action = untried[dice.below(len(untried))]
            node.children[action] = Node()
            return action
        best, best_bound = legal[0], float("-inf")
        scale = EXPLORATION * max(self.most - self.least, 1e-9)  # scores come in any scale
        for action in legal:
            child = node.children[action]
            child.offers += 1
            bound = child.mean() + scale * sqrt(log(child.offers + 1) / child.visits)
            if bound > best_bound:
                best, best_bound = action, bound
        return best


@final
class SearchBot(Bot):
    def __init__(self, budget: i64 = BUDGET) -> None:
        self.budget = budget

    def choose(self, seat: Seat) -> i64:
        legal = seat.legal()
        return legal[0] if len(legal) == 1 else Tree(seat, self.budget, legal).best()
