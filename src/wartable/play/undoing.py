"""What an undo would do, for people who may have to agree to it first."""

from wartable.engine.errors import IllegalMove
from wartable.engine.steps import Move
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


def moves_to_undo(session: Session, seat: int) -> list[str]:
    """Every move that the seat's undo would take back, in words that give away no secret."""
    if objection := session.undo_objection(seat):
        raise IllegalMove(objection)
    match, twin = session.match, session.match.copy()
    twin.undo_turn([seat])
    lines = []
    while twin.step_count < match.step_count:
        step, name = twin.steps[twin.step_count], twin.names[twin.to_move]
        twin.redo()
        if (choice := match.game.sealed_choice(step.text)) is None:
            told = [match.tell(event) for event in twin.events(None)]
            lines.append(" ".join(told) or f"A secret move by {name}.")
        elif isinstance(step, Move) and not step.continues_turn:
            lines.append(f"{name}'s whole {choice}.")
    early = [one for one in session.people if session.notes.get("prepared", {}).get(str(one))]
    return lines + [f"What {match.names[one]} has chosen since, in secret." for one in early]
