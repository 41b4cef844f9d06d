"""A review of a finished match: its turning points, each seat's mistakes, and each seat's luck."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, hypot
from time import process_time

from wartable.analysis.luck import LuckTotal
from wartable.engine.advice import Hint, advice_dice
from wartable.engine.analyst import Analyst, Estimate, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import NOBODY, Event, State
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput
from wartable.engine.match import Match
from wartable.engine.steps import Move, Reroll, Step
from wartable.engine.work import PartialResult, Work, completed

MAX_MOVES = 20_000  # a turn of several actions counts once
MAX_SECONDS = 600  # of processor time
TRIAL_MOVES, TRIAL_SECONDS = 10, 3  # the time is estimated only after both have passed
MOST_STANDINGS = 200  # a longer match is measured at even intervals
MOST_LISTED = 5
LEAST_COST = 0.005  # a cost that rounds to nothing is no mistake
LEAST_SWING = 2  # points of winning chance; a smaller swing is no turning point
CLEAR_SWING = 3  # standard errors; a smaller swing of an estimate may be its noise


@dataclass(frozen=True)
class TurningPoint:
    move: int
    story: str
    before: float
    after: float


@dataclass(frozen=True)
class Alternative:
    """A turn that cost something. Of several actions, it names the costliest or the first."""

    move: int  # the turn's last
    seat: int
    played: str
    expert: str
    reason: str
    cost: float
    first_move: int


@dataclass
class SeatReview:
    name: str
    choices: int = 0
    sound: int = 0  # choices that cost nothing against the expert's
    cost: float = 0
    luck: list[LuckTotal] = field(default_factory=list)

    def add_luck(self, luck: Luck) -> None:
        total = next((one for one in self.luck if one.what == luck.what), None)
        if total is None:
            self.luck.append(total := LuckTotal(luck.what, luck.welcome))
        total.add(luck)


@dataclass
class Review:
    standing_name: str
    cost_unit: str
    seats: list[SeatReview]
    standings: list[tuple[int, float]] = field(default_factory=list)  # by move
    turning_points: list[TurningPoint] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)  # the costliest of each seat


@dataclass
class _Turn:
    """One choice of a player's, which may take several actions."""

    first_move: int
    start: State
    hint: Hint | None = None  # as it began; None if there was no choice
    actions: list[int] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    mistakes: list[tuple[float, int, Hint]] = field(default_factory=list)  # cost, action and hint


def review(match: Match, only: int | None = None) -> Review:
    return completed(reviewing(match, only))


def reviewing(match: Match, only: int | None = None) -> Work[Review]:
    """With `only`, it judges that seat's moves alone, and looks for no turning points."""
    analyst = match.analyst
    turns = sum(map(_begins_turn, match.steps[: match.step_count]))
    if turns > MAX_MOVES:
        raise BadInput(f"A review covers {MAX_MOVES:,} moves at most, not {turns:,}.")
    found = Review(analyst.standing_name(), analyst.cost_unit(), list(map(SeatReview, match.names)))
    began, stride = process_time(), -(-turns // MOST_STANDINGS)
    standings, stories = [(0, _standing(analyst, match.first_state()))], {}
    found.standings.append((0, standings[0][1].value))
    for done, (turn, move, after) in enumerate(_turns(match, found, only), start=1):
        _judge(found, analyst, turn, move)
        if only is None and (done % stride == 0 or done == turns):
            standings.append((move, _standing(analyst, after)))
            found.standings.append((move, standings[-1][1].value))
            stories[move] = analyst.story(turn.events, match.tell)
        spent = process_time() - began
        _check_pace(spent, done, turns)
        yield PartialResult.of(done / turns, found.standings)
        began = process_time() - spent  # other work may have had the processor meanwhile
    found.turning_points = _turning_points(standings, stories, LEAST_SWING * (match.seats > 1))
    found.alternatives = _costliest(found.alternatives, match.seats)
    return found


def _begins_turn(step: Step) -> bool:
    return not step.continues_turn if isinstance(step, Move) else not isinstance(step, Reroll)


def _turns(match: Match, found: Review, only: int | None) -> Iterator[tuple[_Turn, int, State]]:
    """Each turn, the number of its last move, and the state after it. Luck is added on the way."""
    analyst, before, move = match.analyst, match.first_state(), 0
    turn: _Turn | None = None
    for step, events, after in match.replay():
        if _begins_turn(step):
            if turn:
                yield turn, move, before
            turn = _Turn(move + 1, before)
        if turn and not isinstance(step, Reroll):
            move += 1
            turn.events += [event for event in events if event.get("only") != NOBODY]
            if isinstance(step, Move) and only in (None, step.seat):
                _add_action(turn, analyst, before, step.action)
                for luck in analyst.luck(_seat(before), step.action, events, after):
                    found.seats[luck.seat].add_luck(luck)
        before = after.copy()
    if turn:
        yield turn, move, before


def _check_pace(seconds: float, done: int, moves: int) -> None:
    """A move's cost varies a thousandfold with the options, so a count of moves is not enough."""
    if done >= TRIAL_MOVES and seconds >= TRIAL_SECONDS and seconds * moves / done > MAX_SECONDS:
        raise BadInput(
            f"A review may take {MAX_SECONDS // 60} minutes at most, and at this pace "
            f"these {moves:,} moves would take {ceil(seconds * moves / done / 60):,}."
        )


def _seat(state: State) -> Seat:
    return Seat(state, state.to_move, advice_dice())


def _standing(analyst: Analyst, state: State) -> Estimate:
    """The dice are the same for every position, which steadies an estimate."""
    standing = analyst.standing(state, Seed(0, 1).dice(BOTS, 0))
    return standing if isinstance(standing, Estimate) else Estimate(standing, 0)


def _add_action(turn: _Turn, analyst: Analyst, before: State, played: int) -> None:
    """Each action is weighed by itself, unless the hint gave a whole turn to weigh them against."""
    turn.actions.append(played)
    if (turn.hint and len(turn.hint.actions) > 1) or len(before.legal()) == 1:
        return
    hint = analyst.hint(_seat(before))
    turn.hint = turn.hint or hint
    best = analyst.actions.index(hint.action)
    if best != played and len(turn.hint.actions) <= 1:
        turn.mistakes.append((max(analyst.cost(_seat(before), played, best), 0), played, hint))


def _judge(found: Review, analyst: Analyst, turn: _Turn, move: int) -> None:
    if turn.hint is None:
        return
    mover, mistakes = turn.start.to_move, turn.mistakes
    if len(turn.hint.actions) > 1:
        best = list(map(analyst.actions.index, turn.hint.actions))
        cost = analyst.turn_cost(_seat(turn.start), turn.actions, best)
        mistakes = [(cost, turn.actions[0], turn.hint)]
    seat, cost = found.seats[mover], sum(mistake[0] for mistake in mistakes)
    seat.choices += 1
    if cost < LEAST_COST:
        seat.sound += 1
        return
    seat.cost += cost
    _, action, hint = max(mistakes, key=lambda mistake: mistake[0])
    played = analyst.actions[action]
    found.alternatives.append(
        Alternative(move, mover, played, hint.action, hint.reason, cost, turn.first_move)
    )


def _turning_points(
    standings: list[tuple[int, Estimate]], stories: dict[int, str], least: float
) -> list[TurningPoint]:
    swings = [
        TurningPoint(move, stories[move], before.value, after.value)
        for (_, before), (move, after) in pairwise(standings)
        if round(before.value, 1) != round(after.value, 1)
        and abs(after.value - before.value)
        > max(CLEAR_SWING * hypot(before.error, after.error), least)
    ]
    swings.sort(key=lambda swing: -abs(swing.after - swing.before))
    return sorted(swings[:MOST_LISTED], key=lambda swing: swing.move)


def _costliest(alternatives: list[Alternative], seats: int) -> list[Alternative]:
    ranked = sorted(alternatives, key=lambda one: -one.cost)
    by_seat = [[one for one in ranked if one.seat == seat][:MOST_LISTED] for seat in range(seats)]
    return sorted((one for own in by_seat for one in own), key=lambda one: one.move)
