"""Sky Wars in the browser."""

from typing import cast

from wartable.engine.match import Match
from wartable.engine.steps import Move
from wartable.games.skywars.rules import AGGRESSIVE, MODES, SkyWarsRules
from wartable.games.skywars.ui.narration import attackers
from wartable.service.page import Page
from wartable.words import counted


def _limits(match: Match) -> dict[str, int]:
    return dict(zip(MODES, cast(SkyWarsRules, match.rules).limits, strict=True))


def _recap(match: Match, viewer: int | None) -> dict[str, object]:
    """What destroys the ship, where it last flew from, and where its attackers came from."""
    if not match.can_undo:
        return {"limits": _limits(match)}
    earlier = match.copy()
    earlier.take_back()
    before = earlier.view(viewer)
    # An attacker that has only just come through the hole was nowhere before.
    known = [at for at in attackers(match.view(viewer)) if at < len(before["enemies"])]
    return {
        "limits": _limits(match),
        "came_from": before["master"],
        "attacked_from": [before["enemies"][at]["square"] for at in known],
    }


def _why(match: Match, viewer: int | None) -> str:
    view = match.view(viewer)
    met = [view["types"][view["enemies"][at]["type"]] for at in attackers(view)]
    if not met:
        return "The flight ended before any enemy could destroy the ship."
    strength = sum(enemy["strength"] for enemy in met)
    enemies = counted(len(met), "enemy", "enemies")
    if strength != len(met):
        enemies += f", as strong as {strength:,},"
    mode, left = view["mode"], view["aggressive_left"]
    other = "aggressive" if mode == "passive" else "passive"
    if strength >= _limits(match)[other]:
        return f"{enemies} caught the ship, which is too much for either mode."
    if other == "aggressive" and left == 0:
        return f"{enemies} caught the ship when it had no aggressive moves left."
    return f"{enemies} caught the ship in {mode} mode, but {other} mode would have survived."


def _statistics(match: Match) -> dict[str, list[int]]:
    view = match.view(0)
    moves = [step for step in match.steps[: match.step_count] if isinstance(step, Move)]
    return {
        "Moves flown (the score)": [view["moves"]],
        "Aggressive moves made": [sum(move.action % 2 == AGGRESSIVE for move in moves)],
        "Enemies destroyed": [view["kills"]],
        "Enemies left in the sky": [len(view["enemies"])],
    }


PAGE = Page(up_front=("size",), recap=_recap, statistics=_statistics, why=_why)
