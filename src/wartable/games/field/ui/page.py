"""Field in the browser."""

from collections.abc import Sequence

from wartable.engine.contract import View
from wartable.engine.game import HUMAN
from wartable.engine.match import Match
from wartable.games.field.ui.narration import (
    OUTCOME_FILE,
    outcome_text,
    sabotage_warning,
    second_file,
)
from wartable.service.page import Page
from wartable.words import counted, listed


def _with_warnings(view: View) -> View:
    """For each seat, why a sabotage would change nothing. The page cannot work that out."""
    warnings = [
        {what: sabotage_warning(view, seat, what) for what in ("attack", "defence")}
        for seat in (0, 1)
    ]
    return {**view, "warnings": warnings}


def _downloads(match: Match, viewer: int | None) -> dict[str, str]:
    assert match.outcome is not None
    view, names, outcome = match.view(viewer), match.names, match.outcome
    first = viewer or 0
    files = {first: OUTCOME_FILE}
    if match.players == (HUMAN, HUMAN):
        files[1 - first] = second_file(OUTCOME_FILE, names[1 - first])
    return {
        file.name: outcome_text(view, names[seat], seat, outcome) for seat, file in files.items()
    }


def _why(match: Match, viewer: int | None) -> str:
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


def _statistics(match: Match) -> dict[str, Sequence[int | str]]:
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


PAGE = Page(
    up_front=("size",),
    trim_view=_with_warnings,
    statistics=_statistics,
    downloads=_downloads,
    why=_why,
)
