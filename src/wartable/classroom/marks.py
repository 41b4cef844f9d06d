"""One student's mark and its page. It comes from fixed opponents, and never from classmates."""

from dataclasses import dataclass, field
from functools import partial

from wartable.classroom.feedback import Files, GameSection, add_report, add_review, page_files
from wartable.classroom.goals import Attempt, GoalGame, play_goal, requirement
from wartable.classroom.rubric import Rubric, total
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import Game
from wartable.engine.saves import dumps
from wartable.engine.steps import has_moved
from wartable.programs.explanations import full_report
from wartable.programs.player import CLIENTS, ProgramController
from wartable.programs.program import Program, Student
from wartable.tournaments.games import PRINTED_IN_GAME, shortened


@dataclass
class Mark:
    name: str
    student: Student | None = None  # None unless the bot came from a platform's export
    goals: list[Attempt] = field(default_factory=list)
    file: str = ""  # the one that was run
    flags: list[str] = field(default_factory=list)  # for the teacher, and not for the student
    fault: str = ""  # the reason for its first forfeit; this completes "The bot ..."
    report: str = ""  # that forfeit, explained in full

    @property
    def id(self) -> str:
        return self.student.id if self.student else ""

    @property
    def mark(self) -> float:
        return total([one.points for one in self.goals])

    @property
    def out_of(self) -> float:
        return total([one.goal.points for one in self.goals])


@dataclass
class Examples:
    """The games that the student can learn from."""

    forfeit: GoalGame | None = None  # its first
    loss: GoalGame | None = None  # the worst at the first goal that it missed


def grade_one(program: Program, game: Game, rubric: Rubric, seed: int) -> tuple[Mark, Examples]:
    mark, examples = Mark(program.name, program.student, file=program.entry), Examples()
    if program.correction:
        mark.flags.append(f"marked with {program.correction}")
    elif program.other_entries:
        mark.flags.append(f"could also have run {' or '.join(program.other_entries)}")
    seats = game.rules_for(rubric.options).seats
    for goal in rubric.goals:
        attempt, worst = Attempt(goal, seats), None
        mark.goals.append(attempt)
        for one in play_goal(attempt, partial(ProgramController, program), game, rubric, seed):
            if forfeit := one.played.forfeit:
                if not examples.forfeit:
                    examples.forfeit = one
                    mark.fault, mark.report = forfeit.reason, full_report(program.name, forfeit)
            elif seats == 1 or one.played.outcome.is_loss(one.seat):
                worst = min(worst or one, one, key=lambda lost: lost.score)
        if not (attempt.is_met or examples.loss):
            examples.loss = worst
    CLIENTS.clear()  # an idle bot must not slow the next student's
    return mark, examples


def feedback_files(mark: Mark, examples: Examples, program: Program, game: Game) -> Files:
    """The student's page, with its records. They name no classmate."""
    forfeits, losses, seats = [], [], mark.goals[0].seats
    if one := examples.forfeit:
        shown = _section(printable(f"Your bot {mark.fault}"), one)
        shown.file = "forfeit-1.json" if has_moved(one.played.match.steps, one.seat) else ""
        add_report(shown, mark.fault, mark.report)
        forfeits.append(shown)
    if one := examples.loss:
        shown = _section("Its lowest score" if seats == 1 else "A loss", one)
        shown.file = "loss-1.json"
        printed = shortened(one.played.printed[one.seat], PRINTED_IN_GAME)
        try:
            add_review(shown, one.played.match, one.seat, printed)
        except BadInput as error:
            shown.note = str(error)
        losses.append(shown)
    facts = {"title": game.title, "seats": seats, "program": program, "mark": mark}
    return page_files("marks.html", forfeits, losses, requirement=requirement, **facts)


def _section(heading: str, one: GoalGame) -> GameSection:
    where = f"A game for the goal “{one.attempt.goal.name}”."
    return GameSection(heading, where, record=dumps(one.played.match))
