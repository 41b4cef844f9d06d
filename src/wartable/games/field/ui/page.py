"""Field in the browser."""

from wartable.engine.contract import View
from wartable.engine.game import HUMAN
from wartable.engine.match import Match
from wartable.games.field.ui.narration import sabotage_warning
from wartable.games.field.ui.outcome import OUTCOME_FILE, outcome_text, second_file, statistics, why
from wartable.service.page import Page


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


PAGE = Page(
    up_front=("size",),
    trim_view=_with_warnings,
    statistics=statistics,
    downloads=_downloads,
    why=why,
)
