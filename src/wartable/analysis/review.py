"""A review of a finished match: each seat's clear mistakes, and its luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from statistics import NormalDist
from time import process_time

from wartable.analysis.luck import LuckTotal, luck_of_the_dice
from wartable.engine.advice import advice_dice
from wartable.engine.analyst import Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import Event, State
from wartable.engine.errors import BadInput
from wartable.engine.game import HUMAN, OUTSIDE
from wartable.engine.match import Match
from wartable.engine.steps import Move
from wartable.engine.work import Work, completed

MAX_MOVES = 20_000  # a turn of several actions counts once
MAX_SECONDS = 600  # of processor time
TRIAL_MOVES, TRIAL_SECONDS = 10, 3  # the time is estimated only after both have passed
MOST_MOMENTS = 3
FALSE_BLAME = 0.002  # the most that sampling error may add to a player's chance of being blamed


@dataclass(frozen=True)
class Moment:
    move: int  # the number of the first action played, so the position is the one before it
    played: tuple[str, ...]
    lesson: Lesson

    @property
    def kind(self) -> object:
        """To overlook one move for many turns is one lesson."""
        return self.lesson.is_fatal or (self.lesson.headline, self.lesson.better)


@dataclass
class SeatReview:
    seat: int
    choices: int = 0
    mistakes: list[Moment] = field(default_factory=list)  # the costliest first
    sound_death: Moment | None = None  # a choice that was right, and yet ended the game
    luck: list[LuckTotal] = field(default_factory=list)

    def add_luck(self, luck: Luck) -> None:
        total = next((one for one in self.luck if one.what == luck.what), None)
        if total is None:
            self.luck.append(total := LuckTotal(luck.what, luck.welcome))
        total.add(luck)

    def moments(self) -> list[Moment]:
        """The mistakes to show: the costliest of each kind."""
        lessons: dict[object, Moment] = {}
        for one in self.mistakes:
            lessons.setdefault(one.kind, one)
        fatal = [one for one in lessons.values() if one.lesson.is_fatal]
        others = [one for one in lessons.values() if not one.lesson.is_fatal]
        return sorted(fatal + others[: MOST_MOMENTS - len(fatal)], key=_costliest_first)


def readers(match: Match) -> list[int]:
    """The seats to coach: the people, or else the outside bots, or else all."""
    people = [seat for seat, player in enumerate(match.players) if player == HUMAN]
    bots = [seat for seat, player in enumerate(match.players) if player.startswith(OUTSIDE)]
    return people or bots or list(range(match.seats))


def review(match: Match, seats: Sequence[int] = ()) -> list[SeatReview]:
    return completed(reviewing(match, seats))


def reviewing(match: Match, seats: Sequence[int] = ()) -> Work[list[SeatReview]]:
    """A review for each of these seats, or else for each reader."""
    analyst, end = match.analyst, match.last_state()
    steps = [step for step in match.steps[: match.step_count] if isinstance(step, Move)]
    if (turns := sum(not step.continues_turn for step in steps)) > MAX_MOVES:
        raise BadInput(f"A review covers {MAX_MOVES:,} moves at most, not {turns:,}.")
    found = {seat: SeatReview(seat) for seat in seats or readers(match)}
    candidates: dict[int, list[Moment]] = {seat: [] for seat in found}
    skipped = match.practice.move_count if match.practice else 0  # they belong to another match
    began = process_time()
    for index, (number, before, events, after) in enumerate(_moves(match)):
        if number <= skipped:
            continue
        step = steps[index]
        is_own = step.seat in found and number <= match.stand_ins.get(step.seat, number)
        is_part = analyst.judges_whole_turns and step.continues_turn
        if is_own and not is_part and len(before.legal()) > 1:
            turn = _turn(steps, index) if analyst.judges_whole_turns else [step]
            found[step.seat].choices += 1
            choice = Choice(_seat(before), [one.action for one in turn], end)
            if lesson := analyst.judge(choice):
                played = tuple(one.text for one in turn)
                candidates[step.seat].append(Moment(number, played, lesson))
        is_unexplained = is_own and after.over and not any(map(_is_death, candidates[step.seat]))
        if is_unexplained and (lesson := analyst.explain_death(_seat(before), step.action, end)):
            candidates[step.seat].append(Moment(number, (step.text,), lesson))
        lucks = []
        if not analyst.has_luck:
            lucks = luck_of_the_dice(before, step.action, after, number)
        elif is_own or analyst.shares_luck:
            lucks = analyst.luck(_seat(before), step.action, events, after)
        for luck in lucks:
            if luck.seat in found:
                found[luck.seat].add_luck(luck)
        spent = process_time() - began
        _check_pace(spent, number - skipped, len(steps) - skipped)
        yield (index + 1) / len(steps)
        began = process_time() - spent  # other work may have had the processor meanwhile
    for seat, one in found.items():
        _keep_clear(one, candidates[seat], analyst.least_cost)
    return list(found.values())


def _moves(match: Match) -> Iterator[tuple[int, State, list[Event], State]]:
    """Each move's number, the state before it, its events, and the state after it."""
    before, number = match.first_state(), 0
    for step, events, after in match.replay():
        if isinstance(step, Move):
            number += 1
            yield number, before, events, after
        before = after.copy()


def _turn(steps: list[Move], first: int) -> list[Move]:
    last = first + 1
    while last < len(steps) and steps[last].continues_turn:
        last += 1
    return steps[first:last]


def _seat(state: State) -> Seat:
    return Seat(state, state.to_move, advice_dice())


def _keep_clear(found: SeatReview, candidates: list[Moment], least_cost: float) -> None:
    """The more choices are judged, the further out the worst sampling error among them will be."""
    sigmas = NormalDist().inv_cdf(1 - FALSE_BLAME / max(found.choices, 1))
    for one in candidates:
        lesson = one.lesson
        if not lesson.better:
            found.sound_death = one
        elif lesson.is_fatal or lesson.cost >= max(least_cost, sigmas * lesson.error):
            found.mistakes.append(one)
    found.mistakes.sort(key=_costliest_first)
    if any(one.lesson.is_fatal for one in found.mistakes):
        found.sound_death = None  # a right choice, and then a wrong one, is not bad luck


def _is_death(moment: Moment) -> bool:
    return moment.lesson.is_fatal or not moment.lesson.better


def _costliest_first(moment: Moment) -> float:
    return -moment.lesson.cost


def _check_pace(seconds: float, done: int, moves: int) -> None:
    """A move's cost varies a thousandfold with the options, so a count of moves is not enough."""
    if done >= TRIAL_MOVES and seconds >= TRIAL_SECONDS and seconds * moves / done > MAX_SECONDS:
        raise BadInput(
            f"A review may take {MAX_SECONDS // 60} minutes at most, and at this pace "
            f"these {moves:,} moves would take {ceil(seconds * moves / done / 60):,}."
        )
