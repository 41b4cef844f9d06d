"""The games behind `analyse`. A trial plays one seed, and depends on the seed's number alone."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import sqrt
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from wartable.engine.analyst import analyst_for
from wartable.engine.bots import Seat, ask
from wartable.engine.contract import NOBODY, State, winners_in
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.errors import BadInput, DeadEnd
from wartable.engine.playout import play_at_random
from wartable.engine.search import BUDGET, GUESS_COST, SHORT_HORIZON, SearchBot, Tree, has_score
from wartable.runs.experiment import Crash, Experiment

T = TypeVar("T")
Choose = Callable[[Seat, list[int]], int]  # given the legal actions
Side = tuple[int, ...]  # seats that win together

FEW_NAMES = 16
FEW_NAMES_OF_FEW_WORDS = 40  # where the first words would give only one or two kinds
STAGES = 10  # at which the favourite is found
PLAYOUTS = 40  # at each stage
CLEAR_LEAD = 3  # standard errors, so that the playouts' own luck seldom makes a leader
STAND_IN_BUDGET = 1_600  # of the search that chooses for a bot that has no second choice

# Work is counted and never timed, so that a seed repeats. These turn the counts into seconds.
MOVE_SECONDS = 10e-6
ACTION_SECONDS = 0.5e-6  # in a search
LINE_SECONDS = 0.07e-6  # of a plug-in's Python
PRICED_BUDGET = 200


class Move(NamedTuple):
    seat: int
    action: int
    legal: list[int]


Played = tuple[State, list[Move]]  # how a game ended, and its moves


class Ban(NamedTuple):
    """What forbidding one kind of action did to a seat."""

    loss: float
    usual_plays: int
    forced_plays: int  # in spite of the ban


@dataclass(frozen=True)
class Prices:
    action: float = 0  # the seconds for one action in a search
    overshoot: int = 0  # the actions by which a search's last playout passes its budget
    choices: float = 1  # in a game


@dataclass
class Plain:
    """What one ordinary game showed."""

    winners: tuple[int, ...]
    score: int  # seat 0's
    is_capped: bool
    length: int
    choices: float  # the mean number of legal actions
    played: Counter[str] = field(default_factory=Counter)  # by kind
    offered: Counter[str] = field(default_factory=Counter)  # when another kind was legal too
    taken: Counter[str] = field(default_factory=Counter)  # of those offers


def sides_of(games: Sequence[Plain], seats: int) -> list[Side]:
    """The teams, if these games show fixed ones. Otherwise each seat plays for itself."""
    teams = sorted({game.winners for game in games} - {()})
    members = [seat for team in teams for seat in team]
    if len(members) == len(teams) or len(members) > len(set(members)):
        return [(seat,) for seat in range(seats)]
    never_won = tuple(seat for seat in range(seats) if seat not in members)
    return [*teams, never_won] if never_won else teams


def kinds_of(actions: Sequence[str]) -> list[str]:
    words = [action.partition(" ")[0] for action in actions]
    few = FEW_NAMES_OF_FEW_WORDS if len(set(words)) <= 2 else FEW_NAMES
    return list(actions) if len(actions) <= few else words


@dataclass(frozen=True)
class Setup:
    """All that a worker needs. The experiment's player sits in every seat."""

    experiment: Experiment
    prices: Prices
    limit: int  # of actions in a game

    def run(
        self, trial: Callable[..., T], given: tuple[Any, ...], first: int, end: int
    ) -> list[tuple[T, float]]:
        """The result of each trial, and its counted seconds."""
        results, trials, experiment = [], Trials(self), self.experiment
        for number in range(first, end):
            trials.seed, trials.spent = Seed.of(experiment.seed).game(number), 0.0
            trials.seat = number % trials.rules.seats
            try:
                results.append((trial(trials, *given), trials.spent))
            except BadInput:
                raise
            except Exception as error:
                raise Crash.of(error, experiment.name, number, experiment.seed, None) from None
        return results


class Trials:
    def __init__(self, setup: Setup) -> None:
        experiment = setup.experiment
        self.game, self.rules = experiment.game, experiment.rules()
        self.prices, self.limit = setup.prices, setup.limit
        self.kinds = kinds_of(self.rules.actions)
        self.bot = self.game.bot(experiment.players[0])
        self.free = self._player(experiment.players[0])
        self.seed = Seed.of(experiment.seed)
        self.seat = 0  # the one under test, which changes from seed to seed
        self.spent = 0.0

    def plain(self) -> Plain:
        end, moves = self._play(self.free)
        choices = fmean([len(move.legal) for move in moves] or [0])
        game = Plain(winners_in(end.winner), end.score(0), not end.over, len(moves), choices)
        for move in moves:
            kind, kinds = self.kinds[move.action], {self.kinds[one] for one in move.legal}
            game.played[kind] += 1
            if len(kinds) > 1:
                game.offered.update(kinds)
                game.taken[kind] += 1
        return game

    def duel(self, upper: str, lower: str, sides: Sequence[Side]) -> float:
        """The upper level's share of two games. Between equals its mean is a half.

        Each level takes half of the sides, and then the other half. If there is only one side,
        each level plays it, and the better game wins.
        """
        one, other = self._player(upper), self._player(lower)
        if len(sides) == 1:
            return (1 + _better(self._play(one)[0], self._play(other)[0], self.seat)) / 2
        order = list(sides)
        self._dice(0).shuffle(order)  # where teams change, any fixed order could split them all

        def share(half: list[Side]) -> float:
            own = {seat for side in half for seat in side}
            end, _ = self._play(lambda at, legal: (one if at.number in own else other)(at, legal))
            winners = winners_in(end.winner)
            return fmean(seat in own for seat in winners) if winners else 0.5

        return (share(order[::2]) + share(order[1::2])) / 2

    def bans(self, kinds: Sequence[str]) -> list[Ban]:
        """For each kind, what the seat loses when it may choose that only if nothing else is legal.

        The seat chooses as usual, and if that is forbidden it takes its second choice.
        """
        end, moves = self._play(self.free)
        analyst = analyst_for(self.game, self.rules)
        if isinstance(self.bot, SearchBot):
            second = self._search(self.bot.budget)
        elif analyst.has_second_choice:
            second = self._priced(analyst.best_of, self.price("expert"))
        else:
            return [self._ban_with_stand_in(kind, moves) for kind in kinds]

        def ban(kind: str) -> Ban:
            begun = self._before(kind, moves, [self.seat])
            if len(begun) == len(moves):
                return Ban(0, 0, 0)
            barred = self._play(self._without(kind, self.free, second), begun)
            return self._ban(kind, (end, moves), barred)

        return list(map(ban, kinds))

    def _ban(self, kind: str, usual: Played, barred: Played) -> Ban:
        plays = [
            sum(move.seat == self.seat and self.kinds[move.action] == kind for move in moves)
            for _, moves in (usual, barred)
        ]
        return Ban(self._lost(usual[0], barred[0]), *plays)

    def _ban_with_stand_in(self, kind: str, moves: list[Move]) -> Ban:
        """A search may be weaker than the game's bot, which would make every kind look valuable.

        So it takes over each choice of this kind, for every seat and in both games.
        """
        search, begun = self._search(STAND_IN_BUDGET), self._before(kind, moves, self._seats)

        def play(barred: int) -> Played:
            def choose(seat: Seat, legal: list[int]) -> int:
                action, others = self.free(seat, legal), self._others(kind, legal)
                if self.kinds[action] != kind or not others:
                    return action
                return search(seat, others if seat.number == barred else legal)

            return self._play(choose, begun)

        if len(begun) == len(moves):
            return Ban(0, 0, 0)
        return self._ban(kind, play(NOBODY), play(self.seat))

    def loss_by_habit(self, kind: str) -> float:
        """What the seat loses by taking any action of this kind whenever it can."""

        def choose(seat: Seat, legal: list[int]) -> int:
            own = [one for one in legal if self.kinds[one] == kind and seat.number == self.seat]
            return seat.dice.choice(own) if own else self.free(seat, legal)

        return self._lost(self._play(self.free)[0], self._play(choose)[0])

    def suspense(self) -> tuple[list[float], int] | None:
        """Whether each stage's favourite won, and the changes of lead. None if nobody won."""
        end, moves = self._play(self.free)
        if not (winners := winners_in(end.winner)):
            return None
        right, leaders = [], []
        for stage in range(STAGES):
            state, played = self.rules.start(self.seed), moves[: len(moves) * stage // STAGES]
            for move in played:
                state.apply(move.action)
            ends = self._random_ends(state, self._dice(stage), 4 * len(moves) + SHORT_HORIZON)
            wins = Counter(seat for one in ends.elements() for seat in one)
            most = max(wins.values(), default=0)
            right.append(fmean(seat in winners for seat in self._seats if wins[seat] == most))
            (leader, first), (_, second), *_ = [*ends.most_common(2), ((), 0), ((), 0)]
            if played and first - second > CLEAR_LEAD * sqrt(first + second):
                leaders.append(set(leader))
        return right, sum(one.isdisjoint(then) for one, then in pairwise([*leaders, set(winners)]))

    def _random_ends(self, state: State, dice: Dice, most: int) -> Counter[tuple[int, ...]]:
        """Who wins playouts from one seat's guesses, since a shuffled deck is not yet known."""
        ends: Counter[tuple[int, ...]] = Counter()
        for _ in range(PLAYOUTS):
            guess = state.guess(self.seat, dice)
            self.spent += int(GUESS_COST + play_at_random(guess, dice, most)) * self.prices.action
            ends[winners_in(guess.winner)] += 1
        del ends[()]
        return ends

    def pilot(self) -> Prices:
        """Prices the game by the lines of Python that a few small searches run."""
        _, moves = self._play(self.free)
        choices = [step for step, move in enumerate(moves) if len(move.legal) > 1]
        state, seats = self.rules.start(self.seed), []
        for step, move in enumerate(moves):
            if step in choices[:: len(choices) // 4 + 1]:
                seats.append((state.copy(), move.seat))
            state.apply(move.action)

        def search() -> None:
            for position, seat in seats:
                Tree(Seat(position, seat, self._dice(0)), PRICED_BUDGET)

        overshoot = 0 if hasattr(state, "estimate") else min(len(moves) // 4, SHORT_HORIZON)
        lines = _lines_run(search) / max(len(seats), 1) / (PRICED_BUDGET + overshoot)
        return Prices(ACTION_SECONDS + LINE_SECONDS * lines, overshoot, max(len(choices), 1))

    def price(self, player: str) -> float:
        """The seconds that a player takes for one choice."""
        bot = self.game.bot(player)
        if self.game.skills and not isinstance(bot, SearchBot):
            return self.game.skills.seconds / self.prices.choices
        budget = bot.budget if isinstance(bot, SearchBot) else BUDGET
        return 0 if player == "random" else self._search_price(budget)

    @property
    def _seats(self) -> range:
        return range(self.rules.seats)

    def _dice(self, number: int) -> Dice:
        """Dice that no seat uses."""
        return self.seed.dice(BOTS + self.rules.seats, number)

    def _play(self, choose: Choose, begun: Sequence[Move] = ()) -> Played:
        """Each move has dice of its own, so two games stay alike until a choice differs."""
        state, moves = self.rules.start(self.seed), list(begun)
        for move in begun:
            state.apply(move.action)
        while not (state.over or state.is_endless) and len(moves) < self.limit:
            mover, legal = state.to_move, state.legal()
            if not legal:
                raise DeadEnd
            seat = Seat(state, mover, self.seed.dice(BOTS + mover, len(moves)))
            moves.append(Move(mover, choose(seat, legal) if legal[1:] else legal[0], legal))
            state.apply(moves[-1].action)
        self.spent += (len(moves) + 1) * (MOVE_SECONDS + self.prices.action)
        return state, moves

    def _player(self, name: str) -> Choose:
        bot = self.game.bot(name)
        return self._priced(lambda seat, _: ask(bot, seat), self.price(name))

    def _search(self, budget: int) -> Choose:
        price = self._search_price(budget)
        return self._priced(lambda seat, moves: Tree(seat, budget, moves).best(), price)

    def _search_price(self, budget: int) -> float:
        return (budget + self.prices.overshoot) * self.prices.action

    def _priced(self, choose: Choose, seconds: float) -> Choose:
        def priced(seat: Seat, moves: list[int]) -> int:
            if len(moves) == 1:
                return moves[0]
            self.spent += seconds
            return choose(seat, moves)

        return priced

    def _without(self, kind: str, first: Choose, second: Choose) -> Choose:
        def choose(seat: Seat, legal: list[int]) -> int:
            action = first(seat, legal)
            is_barred = seat.number == self.seat and self.kinds[action] == kind
            others = self._others(kind, legal) if is_barred else []
            return second(seat, others) if others else action

        return choose

    def _others(self, kind: str, legal: list[int]) -> list[int]:
        return [action for action in legal if self.kinds[action] != kind]

    def _before(self, kind: str, moves: list[Move], seats: Sequence[int]) -> list[Move]:
        """The moves until one of these seats first prefers this kind to another."""
        for step, (seat, action, legal) in enumerate(moves):
            if seat in seats and self.kinds[action] == kind and self._others(kind, legal):
                return moves[:step]
        return moves

    def _lost(self, usual: State, changed: State) -> float:
        """A lone player with a score is matched with its usual self, and would win half."""
        if usual.seats == 1 and has_score(usual):
            return _better(usual, changed, 0) / 2
        return (self.seat in winners_in(usual.winner)) - (self.seat in winners_in(changed.winner))


def _better(one: State, other: State, seat: int) -> int:
    """1 if the first game has the higher score, -1 if the second has, and else 0."""
    return (one.score(seat) > other.score(seat)) - (one.score(seat) < other.score(seat))


def _lines_run(work: Callable[[], None]) -> int:
    """It leaves out code that may be compiled, so that every installation counts the same."""
    lines = 0

    def on_line(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        return on_line

    def on_call(frame: Any, *_: Any) -> Any:
        module = frame.f_globals.get("__name__", "")
        return None if module.startswith(("wartable.engine.", "wartable.games.")) else on_line

    work()  # which fills any caches, as an earlier run in this process would have
    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        work()
    finally:
        sys.settrace(earlier)
    return lines
