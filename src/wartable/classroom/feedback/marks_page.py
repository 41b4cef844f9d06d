"""A student's page for a mark: each goal, the first forfeit, and a game to learn from."""

import base64

from wartable.classroom.feedback.pages import GameSection, add_report, add_review, excerpt
from wartable.classroom.goals import requirement
from wartable.classroom.marks import Mark
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import Game
from wartable.engine.saves import loads
from wartable.engine.steps import has_moved
from wartable.programs.program import Program
from wartable.runs.report import template
from wartable.tournaments.feedback_files import PAGE
from wartable.words import counted


def marks_files(mark: Mark, program: Program, game: Game) -> dict[str, bytes]:
    """The page and its records, by their file names. They name no classmate."""
    records, forfeits, losses = {}, [], []
    is_alone = mark.goals[0].seats == 1
    if forfeit := mark.forfeit:
        heading = printable(f"Your bot {forfeit.reason}")
        shown = GameSection(heading, f"A game for the goal “{forfeit.goal}”.")
        add_report(shown, forfeit.reason, forfeit.report)
        if has_moved(loads(forfeit.record).steps, forfeit.seat):
            shown.file = "forfeit-1.json"
            records[shown.file] = forfeit.record
        forfeits.append(shown)
    if loss := mark.loss:
        heading = "Its lowest score" if is_alone else "A loss"
        shown = GameSection(heading, f"A game for the goal “{loss.goal}”.", "loss-1.json")
        records[shown.file] = loss.record
        try:
            add_review(shown, loads(loss.record), loss.seat, loss.printed)
        except BadInput as error:
            shown.note = str(error)
        losses.append(shown)
    html = template("wartable.classroom.feedback", "marks.html").render(
        frame=template("wartable.classroom.feedback", "page.html"),
        excerpt=excerpt,
        counted=counted,
        requirement=requirement,
        title=game.title,
        mark=mark,
        program=program,
        row={"name": mark.name, "losses": True},  # so that the frame never says it lost no games
        is_alone=is_alone,
        has_stand_ins=mark.goals[0].seats > 2,
        forfeits=forfeits,
        losses=losses,
        records={name: base64.b64encode(data).decode() for name, data in records.items()},
    )
    return {PAGE: html.encode("utf-8", "replace"), **records}
