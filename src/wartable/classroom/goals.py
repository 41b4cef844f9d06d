"""Plays a bot against a goal until the goal is clearly met or missed.

The results are looked at five times at most. Each look uses a 99% interval, so all five hold
together at least 95 times in 100, wherever play stops. The static site imports this.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import comb

from wartable.classroom.rubric import Goal, Rubric
from wartable.engine.game import Game
from wartable.play.controllers import Controller
from wartable.play.loop import YOUR_BOT, FinishedGame, play_in_turn
from wartable.runs.intervals import Interval, deviation, mean_of
from wartable.words import counted

LOOKS = (20, 40, 100, 250, 600)  # games played, rounded up so that every seat has as many
GAMES_APART = 1_000  # between the first games of two goals, so that no seed is met twice
_TAIL, _Z = 0.005, 2.5758293035489  # of a 99% interval


@dataclass
class Attempt:
    """A bot's results against one goal, so far."""

    goal: Goal
    seats: int
    # For each game: its score, or 1 for a win, or 1 for having no forfeit, as the goal asks.
    values: Counter[int] = field(default_factory=Counter)
    forfeits: int = 0

    def add(self, has_won: bool, score: int, has_forfeited: bool) -> None:
        self.forfeits += has_forfeited
        if self.goal.score is not None:
            self.values[score] += 1
        else:
            self.values[int(not has_forfeited and (has_won or self.goal.wins is None))] += 1

    @property
    def games(self) -> int:
        return self.values.total()

    @property
    def measured(self) -> float:
        return mean_of(self.values)

    @property
    def ci95(self) -> Interval:
        """It allows for the choice of when to stop."""
        if self.goal.score is not None:
            return _mean_interval(self.values)
        return _least_share(self.values[1], self.games), 1 - _least_share(
            self.values[0], self.games
        )

    @property
    def is_met(self) -> bool:
        """A bot that forfeits every game meets no goal, however low."""
        if self.goal.target is None:
            return not self.forfeits
        return self.forfeits < self.games and self.measured >= self.goal.target

    @property
    def points(self) -> float:
        return self.goal.points if self.is_met else 0

    @property
    def is_borderline(self) -> bool:
        """Whether other seeds might well give the other verdict."""
        if self.goal.target is None or self.forfeits == self.games:
            return False
        low, high = self.ci95
        return low < self.goal.target <= high

    @property
    def is_over(self) -> bool:
        looks = [games + -games % self.seats for games in LOOKS]
        if self.goal.target is None:
            return bool(self.forfeits) or self.games == looks[0]
        if self.goal.score is not None and self.forfeits < self.games:
            # A few games may hold no rare disaster, so they can show only that a goal is missed.
            looks = looks[2:] if self.is_met or len(self.values) == 1 else looks
        return self.games in looks and (self.games == looks[-1] or not self.is_borderline)

    def result(self) -> str:
        games = counted(self.games, "game")
        if self.goal.target is None:
            return f"A forfeit in game {self.games}" if self.forfeits else f"No forfeit in {games}"
        if self.goal.score is not None:
            return f"An average of {self.measured:z,.1f} in {games}"
        return f"Won {self.values[1]} of {games} ({self.measured:.1%})"


@dataclass(frozen=True)
class GoalGame:
    attempt: Attempt
    number: int  # among its goal's games, from 1
    seat: int
    played: FinishedGame

    @property
    def title(self) -> str:
        against = self.attempt.goal.against
        rival = f", against {against}" if against else ""
        return f'game {self.number} of "{self.attempt.goal.name}"{rival}'

    @property
    def score(self) -> int:
        return self.played.scores[self.seat]

    @property
    def has_won(self) -> bool:
        return self.seat in self.played.outcome.winners

    @property
    def is_stuck(self) -> bool:
        """A lone player may reach the cap by playing well, and then has a score."""
        return self.played.outcome.capped and (self.attempt.seats > 1 or not self.score)

    @property
    def why_zero(self) -> str | None:
        """Why a lone player scored 0: forfeited, capped, died, lost or finished."""
        if self.attempt.seats > 1 or self.score:
            return None
        if self.played.forfeit:
            return "forfeited"
        if self.played.outcome.capped:
            return "capped"
        if any(event["kind"] == "death" for event in self.played.match.events(self.seat)):
            return "died"
        return "finished" if self.has_won else "lost"


@cache
def _least_share(wins: int, games: int) -> float:
    """The low end of Clopper and Pearson's exact interval, found by halving."""
    ways = [(won, float(comb(games, won))) for won in range(wins, games + 1)]
    low, high = 0.0, wins / games
    while high - low > 1e-5:
        share = (low + high) / 2
        tail = sum(many * share**won * (1 - share) ** (games - won) for won, many in ways)
        low, high = (share, high) if tail < _TAIL else (low, share)
    return low


def _mean_interval(scores: Counter[int]) -> Interval:
    """Student's interval, stretched towards the long tail that many games' scores have."""
    games, mean, spread = scores.total(), mean_of(scores), deviation(scores)
    if not spread:
        return mean, mean
    t = _Z + (_Z**3 + _Z) / (4 * (games - 1))  # the first terms of Fisher's expansion
    skew = sum(((score - mean) / spread) ** 3 * times for score, times in scores.items()) / games
    stretch = skew * (2 * t * t + 1) / (6 * games**0.5)  # Johnson's correction
    error = spread / games**0.5
    return mean - (t - min(stretch, 0)) * error, mean + (t + max(stretch, 0)) * error


def requirement(goal: Goal) -> str:
    if goal.wins is not None:
        return f"Win {goal.wins * 100:g}% of games against {goal.against}"
    if goal.score is not None:
        return f"Score {goal.score:,.10g} on average"
    return "Play without a forfeit"


def play_goal(
    attempt: Attempt, player: Callable[[int], Controller], game: Game, rubric: Rubric, seed: int
) -> Iterator[GoalGame]:
    """Fills in the attempt, and yields each game.

    `player` makes the bot for the game with that number. The games depend only on the seed and
    on the goal's place in the rubric.
    """
    first, rival = rubric.goals.index(attempt.goal) * GAMES_APART, attempt.goal.against or ""
    while not attempt.is_over:
        number = first + attempt.games
        seat, played = play_in_turn(
            player(number), YOUR_BOT, rival, game, rubric.options, seed, number
        )
        attempt.add(seat in played.outcome.winners, played.scores[seat], bool(played.forfeit))
        yield GoalGame(attempt, attempt.games, seat, played)
