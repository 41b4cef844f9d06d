"""What an undo would do, for people at one screen who may have to agree to it first."""

from wartable.engine.errors import IllegalMove
from wartable.play.session import Session


def after_undo(session: Session) -> Session:
    """A copy of the session, with the last turn of any person taken back."""
    if objection := session.undo_objection(None):
        raise IllegalMove(objection)
    undone = Session(session.match.copy())
    undone.undo()
    return undone


def gains_by_undo(session: Session) -> int | None:
    """The person who would choose again, if they may have learned another's secret since."""
    if len(session.people) < 2:
        return None
    undone = after_undo(session)
    if undone.is_shared() or not (undone.has_secrets() or session.has_secrets()):
        return None
    return undone.match.to_move
