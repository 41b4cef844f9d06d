"""The moments within a move at which a game lets people look, as when a trick is complete."""

from collections.abc import Sequence
from typing import TypedDict

from wartable.engine.contract import NOBODY, View, seen_by
from wartable.engine.match import Match
from wartable.engine.steps import Move
from wartable.engine.view_parts import PAUSE
from wartable.play.session import Session


class Pause(TypedDict):
    view: View
    text: str  # what the viewer was told of the move up to there


def pauses_since(match: Match, viewer: int | None, step_count: int) -> list[Pause]:
    """They are found by replaying, so a stored match and a new page have them too."""
    start = min(step_count, match.step_count)  # another window may have undone moves
    seat = NOBODY if viewer is None else viewer
    pauses: list[Pause] = []
    for _, events, _ in match.replay(start) if match.may_pause else ():
        first = 0
        for at, event in enumerate(events):
            if event["kind"] == PAUSE:
                told = map(match.tell, seen_by(seat, events[first:at]))
                pauses.append({"view": event["views"][seat + 1], "text": " ".join(told)})
                first = at
    return pauses


def latest_pauses(match: Match, viewer: int | None) -> list[Pause]:
    """Those of the last move, for someone who only watches."""
    return pauses_since(match, viewer, max(match.step_count - 1, 0))


def onlookers(session: Session, viewer: int | None) -> Sequence[int]:
    """The people who look at this viewer's screen. Several get a spectator's view of a pause."""
    if not session.by_link and (session.match.outcome or not session.has_secrets()):
        return session.people
    return [seat for seat in session.people if seat == viewer]


def steps_of(match: Match, seats: Sequence[int]) -> list[int]:
    """Where these seats moved. They have seen every pause before the last of those moves."""
    steps = enumerate(match.steps[: match.step_count])
    return [at for at, step in steps if isinstance(step, Move) and step.seat in seats]
