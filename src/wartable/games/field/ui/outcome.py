"""What is told of a finished match: each person's outcome file, why, and the figures."""

import re
from collections.abc import Sequence
from pathlib import Path

from wartable.engine.contract import View
from wartable.engine.game import HUMAN, Outcome
from wartable.engine.match import Match
from wartable.engine.outputs import FileKind, starts_with
from wartable.words import counted, listed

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


def why(match: Match, viewer: int | None) -> str:
    """The winning path, and the rolls and sabotage that built it."""
    view = match.view(None)
    hearts = [side["hearts"] for side in view["sides"]]
    if all(hearts):
        return ""
    winner = 1 - hearts.index(0)
    start = match.practice.step_count if match.practice else 0
    moves = [event for event in match.events_since(None, start) if event["seat"] == winner]
    rolls = [move["won"] for move in moves if move["kind"] == "capture"]
    sabotages = sum("price" in move for move in moves)
    deeds = [f"won {sum(rolls):,} of {counted(len(rolls), 'roll')}"] if rolls else []
    if sabotages:
        deeds.append(f"paid for {counted(sabotages, 'sabotage')}")
    path = view["sides"][winner]["paths"][0]
    columns = {square % view["size"] + 1 for square in path}
    line = f"column {min(columns)}" if len(columns) == 1 else "a diagonal"
    is_you = winner == viewer and match.players[1 - winner] != HUMAN
    who = "You" if is_you and match.players[winner] == HUMAN else match.names[winner]
    return f"{who} {listed([*deeds, f'struck along {line}'])}."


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
