"""Secret turns between friends by link, such as placing a fleet or making a sealed bid.

The engine takes turns in order. A seat that chooses before its turn has its actions kept in the
session's notes, and they are played when the turn comes.
"""

from collections.abc import Iterable
from itertools import dropwhile

from wartable.engine.errors import IllegalMove
from wartable.engine.match import Match
from wartable.engine.position import Playable, Position
from wartable.engine.steps import Move
from wartable.play.session import Session


def prepared(session: Session, seat: int | None) -> list[str]:
    actions: list[str] = session.notes.get("prepared", {}).get(str(seat), [])
    return actions


def early_actions(session: Session, seat: int) -> list[str]:
    """What the seat may choose next, although it is not its turn."""
    position = early_position(session, seat)
    return position.legal() if position else []


def ready_seats(session: Session) -> list[int]:
    """The seats that have made their whole choice in this round, and may still change it."""
    seats = map(int, session.notes.get("prepared", {}))
    early = [seat for seat in seats if early_position(session, seat) is None]
    return sorted({*early, *(seat for seat in session.people if can_withdraw(session, seat))})


def awaited_seats(session: Session) -> list[int]:
    """The people who have a choice to make: the mover, and all who are not ready in a round."""
    match = session.match
    if match.outcome or session.is_shared():
        return []
    return [
        seat for seat in session.people if seat == match.to_move or early_position(session, seat)
    ]


def is_choosing(match: Match) -> bool:
    """Whether the next move is part of a round of secret choices."""
    return match.sealed_choices_left > 0 or bool(match.game.sealed and _choice_now(match))


def moves_this_round(match: Match) -> list[Move]:
    """The secret moves that have been played in the round under way, in order."""
    if not is_choosing(match):
        return []
    left, choice, later = match.sealed_choices_left, _choice_now(match), match.to_move
    moves: list[Move] = []
    is_same_turn = match.is_mid_turn
    for number in reversed(range(match.step_count)):
        if not isinstance(step := match.steps[number], Move):
            continue
        if left:
            is_in_round = step.sealed_choices_left == left + len(moves) + 1
        else:  # such turns go round the seats once, from the first
            is_in_order = is_same_turn or step.seat < later
            is_in_round = is_in_order and match.game.sealed_choice(step.text) == choice
        if not is_in_round:
            break
        moves.append(step)
        later, is_same_turn = step.seat, step.continues_turn
    return moves[::-1]


def can_withdraw(session: Session, seat: int | None) -> bool:
    """Whether the seat's choice was played only because its turn came first."""
    match = session.match
    if not session.by_link or seat == match.to_move:
        return False
    return any(move.seat == seat for move in moves_this_round(match)) and session.can_undo(seat)


def withdraw(session: Session, seat: int) -> None:
    """Take back a played choice. What other people have chosen since waits for their turn again."""
    moves = list(dropwhile(lambda move: move.seat != seat, moves_this_round(session.match)))
    for move in moves:
        if move.seat != seat and move.seat in session.people:
            waiting = session.notes.setdefault("prepared", {})
            waiting.setdefault(str(move.seat), []).append(move.text)
    session.withdraw(len(moves))


def prepare(session: Session, seat: int, actions: list[str]) -> None:
    position = early_position(session, seat)
    for action in actions:
        if position is None:
            raise IllegalMove("There is nothing more to choose before your turn.")
        is_whole_choice = position.sealed_choices_left > 0
        position.play(action)
        position = position if position.is_mid_turn and not is_whole_choice else None
    if actions:
        session.notes.setdefault("prepared", {})[str(seat)] = prepared(session, seat) + actions


def discard(session: Session, seat: int) -> list[str]:
    actions: list[str] = session.notes.get("prepared", {}).pop(str(seat), [])
    return actions


def discard_all(session: Session) -> None:
    session.notes.pop("prepared", None)


def play_prepared(session: Session) -> None:
    match = session.match
    while match.outcome is None and (actions := discard(session, match.to_move)):
        for action in actions:
            session.play(action)


def close_earlier_frames(session: Session, seats: Iterable[int]) -> None:
    """From now on, refuse these seats' choices that were made on an earlier frame."""
    closed = session.notes.setdefault("closed_revisions", {})
    closed.update({str(seat): revision_seen_by(session, seat) for seat in seats})


def is_same_round(session: Session, seat: int, revision: int) -> bool:
    """Whether a sealed choice that was made at this revision belongs to the current round.

    A round cannot end until the seat chooses. So it is the same round unless the seat has chosen.
    """
    closed: int = session.notes.get("closed_revisions", {}).get(str(seat), 0)
    is_open = closed < revision <= revision_seen_by(session, seat)
    return is_open and session.match.sealed_choices_left > 0


def hide_revision(session: Session, seat: int) -> None:
    """Hide the next revision from the other seats, who could otherwise count secret actions."""
    counts = session.notes.setdefault("secret_revisions", {})
    counts[str(seat)] = counts.get(str(seat), 0) + 1


def revision_seen_by(session: Session, viewer: int | None) -> int:
    counts: dict[str, int] = session.notes.get("secret_revisions", {})
    return session.revision - sum(count for seat, count in counts.items() if seat != str(viewer))


def early_position(session: Session, seat: int) -> Position | None:
    """A guessed position in which it is this seat's turn. None if it cannot choose early."""
    match = session.match
    if not session.by_link or seat == match.to_move:
        return None
    if match.sealed_choices_left:
        return None if prepared(session, seat) else _before_sealed_action(match, seat)
    if not match.game.sealed or seat < match.to_move or (choice := _choice_now(match)) is None:
        return None
    position = match.guess(seat, 0)
    while position.to_move < seat and _choice_now(position) == choice:
        position.play(position.legal()[-1])
    if position.to_move != seat or _choice_now(position) != choice:
        return None
    actions = prepared(session, seat)
    for action in actions:
        position.play(action)
    return position if position.is_mid_turn or not actions else None


def _before_sealed_action(match: Match, seat: int) -> Position | None:
    position = match.guess(seat, 0)
    for _ in range(match.sealed_choices_left - 1):
        position.play(position.legal()[-1])
        if position.to_move == seat and position.sealed_choices_left:
            return position
    return None


def _choice_now(position: Playable) -> str | None:
    legal = position.legal()
    return position.game.sealed_choice(legal[0]) if legal else None
