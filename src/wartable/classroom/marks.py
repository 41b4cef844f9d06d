"""Gives each student a mark, from goals against fixed opponents and never from classmates."""

from dataclasses import dataclass, field
from functools import partial

from wartable.classroom.goals import Attempt, play_goal
from wartable.classroom.rubric import Rubric, total
from wartable.engine.game import Game
from wartable.engine.saves import dumps
from wartable.programs.explanations import explained
from wartable.programs.player import CLIENTS, ProgramController
from wartable.programs.program import Program, Student
from wartable.tournaments.games import PRINTED_IN_GAME, shortened


@dataclass(frozen=True)
class Example:
    """A game that the student can learn from."""

    goal: str
    seat: int
    record: bytes
    printed: dict[int, str]
    reason: str = ""  # for a forfeit; this completes "The bot ..."
    report: str = ""  # the forfeit, explained in full


@dataclass
class Mark:
    name: str
    student: Student | None = None  # None unless the bot came from a platform's export
    goals: list[Attempt] = field(default_factory=list)
    file: str = ""  # the one that was run
    flags: list[str] = field(default_factory=list)  # for the teacher, and not for the student
    forfeit: Example | None = None  # its first
    loss: Example | None = None  # from the first goal that it missed

    @property
    def id(self) -> str:
        return self.student.id if self.student else ""

    @property
    def mark(self) -> float:
        return total([one.points for one in self.goals])

    @property
    def out_of(self) -> float:
        return total([one.goal.points for one in self.goals])


def grade_one(program: Program, game: Game, rubric: Rubric, seed: int) -> Mark:
    mark = Mark(program.name, program.student, file=program.entry)
    if program.correction:
        mark.flags.append(f"marked with {program.correction}")
    elif program.other_entries:
        mark.flags.append(f"could also have run {' or '.join(program.other_entries)}")
    seats = game.rules_for(rubric.options).seats
    for goal in rubric.goals:
        attempt, worst = Attempt(goal, seats), None
        mark.goals.append(attempt)
        player = partial(ProgramController, program)
        for seat, played in play_goal(attempt, player, game, rubric, seed):
            if played.forfeit and not mark.forfeit:
                report = "\n".join(explained(program.name, played.forfeit, whole=True)) + "\n"
                reason = played.forfeit.reason
                mark.forfeit = Example(goal.name, seat, dumps(played.match), {}, reason, report)
            is_loss = seats == 1 or played.outcome.is_loss(seat)
            is_worst = not worst or played.scores[seat] < worst[1].scores[worst[0]]
            if is_loss and is_worst and not played.forfeit:
                worst = seat, played
        if worst and not (attempt.is_met or mark.loss):
            seat, played = worst
            printed = shortened(played.printed[seat], PRINTED_IN_GAME)
            mark.loss = Example(goal.name, seat, dumps(played.match), printed)
    CLIENTS.clear()  # an idle bot must not slow the next student's
    return mark
