"""What is said at the end of a match, in play, in a replay and in a review."""

from wartable.play.session import Session
from wartable.terminal.dialogue import Dialogue


def ending(session: Session, dialogue: Dialogue) -> list[str]:
    views = [session.match.view(seat) for seat in range(session.match.seats)]
    return [verdict(session), *dialogue.reveal(views)]


def verdict(session: Session) -> str:
    """How the match ended, and who had help."""
    return f"{session.match.verdict()} {session.help_used()}".rstrip()
