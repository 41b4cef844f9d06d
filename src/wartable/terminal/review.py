"""What is said of a match once it is over: the verdict, what was hidden, and the review."""

from rich.text import Text

from wartable.analysis.review import review
from wartable.analysis.review_text import story
from wartable.engine.game import HUMAN
from wartable.engine.match import Match
from wartable.play.session import Session
from wartable.terminal.dialogue import Dialogue
from wartable.terminal.output import open_console
from wartable.terminal.still import HEIGHT, OffScreen


def print_review(match: Match) -> None:
    stories, console = [story(match, one) for one in review(match)], open_console()
    result = verdict(Session(match)) if match.outcome else "The game is unfinished."
    console.print(Text(f"{match.game.title}: {result}", "dim"))
    screen, position = OffScreen(match.game, match.names, console.width, HEIGHT), match.copy()
    for told in stories:
        reader = f"For {told.name}: " * (match.players.count(HUMAN) != 1 and match.seats > 1)
        console.print(Text(f"\n{reader}{told.verdict}", "bold"))
        for scene in told.moments:
            console.print(Text(f"\nMove {scene.move:,}: {scene.headline}", "bold yellow"))
            console.print(Text(f"{scene.detail}\n"))
            position.seek(scene.move - 1)
            for line in screen.lines(position.view(told.seat), told.seat):
                console.print(line, no_wrap=True, crop=True)
            console.print(Text.assemble("\nYour move: ", (scene.played_text, "bold red")))
            console.print(Text.assemble("Better:    ", (scene.better_text, "bold green")))
            again = f"To try again: in wartable replay, type {scene.move - 1} and then try."
            console.print(Text(again, "dim"))
        if told.luck:
            console.print(Text("\n".join(["\nYour luck", *told.luck]), "dim"))


def ending(session: Session, dialogue: Dialogue) -> list[str]:
    views = [session.match.view(seat) for seat in range(session.match.seats)]
    return [verdict(session), *dialogue.reveal(views)]


def verdict(session: Session) -> str:
    """How the match ended, and who had help."""
    return f"{session.match.verdict()} {session.help_used()}".rstrip()
