"""Odds, hints and the judging of moves. A game refines these in its `analysis` module."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

from wartable.engine.advice import Hint, Odds
from wartable.engine.bots import Seat, ask
from wartable.engine.contract import Event, Rules, State, is_winner
from wartable.engine.game import HUMAN, Game
from wartable.engine.search import Tree

SURE = 200  # guesses in which a move must win at once, to be called a win


@dataclass(frozen=True)
class Choice:
    """A move to be judged."""

    seat: Seat  # the mover's, just before it
    actions: Sequence[int]  # one, unless the analyst judges whole turns
    end: State  # where the match ended. It only tells whether this choice led to a death


@dataclass(frozen=True)
class Lesson:
    """What a review could say of one choice, to the player who made it."""

    headline: str  # such as "You left too early."
    detail: str  # why, with no figure that is not calibrated
    better: tuple[str, ...]  # the actions to play instead. With none, the choice was sound
    cost: float  # in any one unit. It puts the lessons in order, and is never shown
    error: float = 0  # the standard error of a cost that comes from samples
    is_fatal: bool = False  # whether the choice led to the player's death. That is always told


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

    A method that takes a `Seat` uses only what that seat knows.
    """

    shows_odds = True  # before anyone asks; False where they would spoil the game
    judges_whole_turns = False  # whether a turn of several actions, such as a draft, is one choice
    shares_luck = False  # whether one seat's move can bring luck to another
    least_cost = 0.25  # a lesson that costs less is a trifle. The search can be this far out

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
    def has_second_choice(self) -> bool:
        return type(self).best_of is not Analyst.best_of

    def best_of(self, seat: Seat, moves: list[int]) -> int:
        """The expert's choice among only these moves, for an expert that can rank them."""
        raise NotImplementedError

    @property
    def has_odds(self) -> bool:
        return type(self).odds is not Analyst.odds

    def rough_odds(self, seat: Seat, trials: int) -> Odds | None:
        """Odds from only so many trial games, to show while slow ones are worked out."""
        return None

    def odds(self, seat: Seat) -> Odds | None:
        return None

    def judge(self, choice: Choice) -> Lesson | None:
        """What was wrong with a choice, given what the seat knew."""
        played, search = choice.actions[0], Tree(choice.seat)
        best, moves = search.best(), search.root.children
        span = search.most - search.least if search.is_for_score else 1
        if played in moves and moves[best].mean() - moves[played].mean() <= self.least_cost * span:
            return None
        # The best of many moves owes something to luck, so the two are measured afresh.
        duel = Tree(choice.seat, moves=[best, played], evenly=True).root.children
        better, worse = duel[best], duel[played]
        if not span or better.mean() <= worse.mean():
            return None
        if self.seats > 1 and all(_wins(choice.seat, best) for _ in range(SURE)):
            headline, detail = "You missed a win.", "The better move wins at once."
        else:
            did = "scored clearly more" if search.is_for_score else "did clearly better"
            headline, detail = "You had a better move.", f"In trial games from here, it {did}."
        # A few trials can all agree by chance, so one result of the other kind is allowed for.
        error = hypot(better.error() / span, worse.error() / span, 1 / worse.visits)
        cost = (better.mean() - worse.mean()) / span
        return Lesson(headline, detail, (self.actions[best],), cost, error)

    def explain_death(self, seat: Seat, action: int, end: State) -> Lesson | None:
        """For a game's last move, even a forced one, if no lesson has explained a death."""
        return None

    @property
    def has_luck(self) -> bool:
        return type(self).luck is not Analyst.luck

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        """What chance did on this move. `seat` is the mover's, as things stood before it."""
        return []


def _wins(seat: Seat, action: int) -> bool:
    state = seat.guess()
    state.apply(action)
    return state.over and is_winner(seat.number, state.winner)


def analyst_for(game: Game, rules: Rules, players: Sequence[str] = ()) -> Analyst:
    module = game.part("analysis")
    kind: type[Analyst] = module.ANALYST if module else Analyst
    return kind(game, rules, ["expert" if one in game.ladder[-1:] else one for one in players])
