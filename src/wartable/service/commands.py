"""The commands that change a match, and when a seat may give them."""

from wartable.engine.errors import IllegalMove
from wartable.play.session import Session
from wartable.service.messages import Command
from wartable.service.page import page_of


def carry_out(session: Session, command: Command, seat: int) -> None:
    match command.do:
        case "play":
            for number, action in enumerate(command.actions):
                if number and session.match.outcome:  # a run of clashes may end early
                    break
                check_turn(session, seat)
                session.play(action)
        case "take_back":
            check_turn(session, seat)
            if not can_take_back(session):
                raise IllegalMove("There is nothing to take back.")
            session.match.take_back()
        case "undo":
            session.undo()
        case "agree":
            session.undo(seat)
        case "redo":
            session.redo()
        case "resign":
            session.resign(seat)
        case _:
            raise IllegalMove("That can be done only in a match by link.")


def check_turn(session: Session, seat: int) -> None:
    if not may_move_now(session, seat):
        raise IllegalMove("The game is over." if session.match.outcome else "It is not your move.")


def may_move_now(session: Session, seat: int) -> bool:
    return session.awaits_person() and (seat == session.match.to_move or session.is_shared())


def can_take_back(session: Session) -> bool:
    match = session.match
    return page_of(match.game).can_take_back(match.view(match.to_move), match.to_move)
