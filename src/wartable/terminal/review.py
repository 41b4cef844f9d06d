"""What is said of a match once it is over: the verdict, what was hidden, and the review."""

from rich.padding import Padding
from rich.text import Text

from wartable.analysis.review import review
from wartable.analysis.review_text import sections
from wartable.engine.match import Match
from wartable.play.session import Session
from wartable.terminal.dialogue import Dialogue
from wartable.terminal.output import open_console


def print_review(match: Match) -> None:
    found, console = sections(review(match)), open_console()
    ending = verdict(Session(match)) if match.outcome else "The game is unfinished."
    console.print(Text(f"{match.game.title}: {ending}", "bold"))
    for title, remarks in found.items():
        console.print(Text(f"\n{title}", "bold yellow"))
        for remark in remarks:
            console.print(Padding(Text(remark.text), (0, 0, 0, 2), expand=False))
            if remark.detail:
                console.print(Padding(Text(remark.detail, "dim"), (0, 0, 0, 4), expand=False))


def ending(session: Session, dialogue: Dialogue) -> list[str]:
    views = [session.match.view(seat) for seat in range(session.match.seats)]
    return [verdict(session), *dialogue.reveal(views)]


def verdict(session: Session) -> str:
    """How the match ended, and who had help."""
    return f"{session.match.verdict()} {session.help_used()}".rstrip()
