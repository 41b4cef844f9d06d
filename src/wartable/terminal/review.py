"""Prints a match's review."""

from rich.padding import Padding
from rich.text import Text

from wartable.analysis.review import review
from wartable.analysis.review_text import sections
from wartable.engine.match import Match
from wartable.play.session import Session
from wartable.terminal.ending import verdict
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
