"""What is told of a finished match: each person's outcome file, and the result's figures."""

import re
from collections.abc import Sequence
from pathlib import Path

from wartable.engine.contract import View
from wartable.engine.game import Outcome
from wartable.engine.match import Match
from wartable.engine.outputs import FileKind, starts_with

OUTCOME = FileKind("a game's outcome", starts_with(rb"Name: .*\nTurns played: "))
OUTCOME_FILE = Path("outcome.txt")


def outcome_text(view: View, name: str, seat: int, outcome: Outcome) -> str:
    winner = outcome.winner
    undecided = "capped" if outcome.capped else "aborted"
    side = view["sides"][seat]
    lines = {
        "Name": name,
        "Turns played": outcome.metrics["turns"],
        "Attack": side["attack"],
        "Defence": side["defence"],
        "Squares captured": side["captured"],
        "Squares lost": side["lost"],
        "Result": undecided if winner is None else "won" if winner == seat else "lost",
    }
    return "".join(f"{label}: {value}\n" for label, value in lines.items())


def second_file(first: Path, name: str) -> Path:
    """The other person's file, such as outcome-Bob.txt. No name can lead out of the folder."""
    safe_name = "-".join(re.findall(r"\w+", name)) or "2"
    return first.parent / f"{first.stem}-{safe_name}{first.suffix}"


def statistics(match: Match) -> dict[str, Sequence[int | str]]:
    assert match.outcome is not None
    view = match.view(None)
    rolled, won, spent = [0, 0], [0, 0], [0, 0]
    for event in match.history(None):
        seat = event["seat"]
        rolled[seat] += event["kind"] == "capture"
        won[seat] += event.get("won", False)
        spent[seat] += event.get("price", 0)
    return {
        "Turns played": [match.outcome.metrics["turns"]],
        "Hearts left": [side["hearts"] for side in view["sides"]],
        "Squares captured": [side["captured"] for side in view["sides"]],
        "Squares lost": [side["lost"] for side in view["sides"]],
        "Rolls won": [f"{wins:,} of {rolls:,}" for wins, rolls in zip(won, rolled, strict=True)],
        "Coins spent": spent,
    }
