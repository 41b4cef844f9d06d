"""Odds, hints and the judging of moves. A game refines these in its `analysis` module."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, pstdev

from wartable.engine.advice import Hint, Odds
from wartable.engine.bots import Seat, ask
from wartable.engine.contract import Event, Rules, State
from wartable.engine.dice import Dice, Seed
from wartable.engine.game import HUMAN, Game
from wartable.engine.playout import play_at_random
from wartable.engine.search import HORIZON, Tree, has_score, payoff

PLAYOUTS = 40
MOST_TOLD = 3  # events in the story of one turn


@dataclass(frozen=True)
class Estimate:
    """A figure found by sampling, with its standard error."""

    value: float
    error: float


@dataclass(frozen=True)
class Luck:
    """How much of something chance gave a seat on one move, and how much was to be expected."""

    seat: int
    what: str  # a plural, such as "captures won"
    actual: float
    expected: float
    variance: float
    welcome: bool = True  # whether more of it is good for the seat
    is_final: bool = False  # whether it ends the game, and so can happen only once

    @staticmethod
    def chanced(
        seat: int, what: str, happened: bool, chance: float, welcome: bool = True
    ) -> "Luck":
        return Luck(seat, what, int(happened), chance, chance * (1 - chance), welcome)

    @staticmethod
    def drawn(
        seat: int, what: str, total: int, spans: Sequence[tuple[int, int]], welcome: bool = True
    ) -> "Luck":
        """For a total of whole numbers, each drawn evenly between a least and a most."""
        expected = sum((least + most) / 2 for least, most in spans)
        variance = sum(((most - least + 1) ** 2 - 1) / 12 for least, most in spans)
        return Luck(seat, what, total, expected, variance, welcome)


class Analyst:
    """Advises on any game, by search and random playouts.

    A method that takes a `Seat` may be shown during play, so it uses only what that seat knows.
    One that takes a `State` is for the review. It may read secrets, but must not change the state.
    """

    shows_odds = True  # before anyone asks; False where they would spoil the game

    def __init__(self, game: Game, rules: Rules, players: Sequence[str] = ()) -> None:
        self.rules = rules
        self.actions = rules.actions
        self.seats = rules.seats
        self.players = tuple(players) or (HUMAN,) * rules.seats  # who sits in each seat
        self.expert = game.bot("expert")

    def hint(self, seat: Seat) -> Hint:
        """The expert's move, and one line on why."""
        action = ask(self.expert, seat)
        return Hint(self.actions[action], "It did best in games played out from here.")

    @property
    def has_odds(self) -> bool:
        return type(self).odds is not Analyst.odds

    def rough_odds(self, seat: Seat, trials: int) -> Odds | None:
        """Odds from only so many trial games, to show while slow ones are worked out."""
        return None

    def odds(self, seat: Seat) -> Odds | None:
        return None

    def cost_unit(self) -> str:
        is_score = self.seats == 1 or has_score(self.rules.start(Seed(0, 0)))
        return "points of score" if is_score else "points of winning chance"

    def cost(self, seat: Seat, played: int, best: int) -> float:
        """How much worse the move played was than the expert's, given what the seat knew."""
        tree = Tree(seat)
        moves, scale = tree.root.children, 1 if tree.is_for_score else self._scale()
        if played not in moves or best not in moves:
            return 0.0
        return (moves[best].mean() - moves[played].mean()) * scale

    def turn_cost(self, seat: Seat, played: Sequence[int], best: Sequence[int]) -> float:
        """As `cost`, where the hint gave a whole turn. `seat` is as that turn began."""
        return 0.0 if played[0] == best[0] else self.cost(seat, played[0], best[0])

    def standing_name(self) -> str:
        """What `standing` measures. With several seats it is seat 0's, in percent."""
        return "expected score" if self.seats == 1 else "winning chance"

    def standing(self, state: State, dice: Dice) -> float | Estimate:
        """How well seat 0 stands, by an estimate that does not know the dice to come."""
        payoffs = []
        for _ in range(1 if state.over else PLAYOUTS):
            future = state.copy()
            future.dice = dice.fork()
            play_at_random(future, dice, HORIZON)
            payoffs.append(payoff(future, 0, self.seats))
        error = pstdev(payoffs) / sqrt(len(payoffs))
        return Estimate(fmean(payoffs) * self._scale(), error * self._scale())

    def story(self, events: list[Event], tell: Callable[[Event], str]) -> str:
        """What happened in a turn, in short."""
        return " ".join(map(tell, events[:MOST_TOLD]))

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        """What chance did on this move. `seat` is the mover's, as things stood before it."""
        return []

    def _scale(self) -> int:
        return 1 if self.seats == 1 else 100


def analyst_for(game: Game, rules: Rules, players: Sequence[str] = ()) -> Analyst:
    module = game.part("analysis")
    kind: type[Analyst] = module.ANALYST if module else Analyst
    return kind(game, rules, ["expert" if one in game.ladder[-1:] else one for one in players])
