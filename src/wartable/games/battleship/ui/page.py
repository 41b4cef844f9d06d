"""Battleship in the browser."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from wartable.engine.advice import advice_dice
from wartable.engine.contract import View
from wartable.engine.game import HUMAN
from wartable.engine.match import Match
from wartable.games.battleship.layout import drawn_placings
from wartable.games.battleship.reader import read_placings
from wartable.service.page import Page
from wartable.words import counted, percent


def _is_part_placed(view: View, seat: int) -> bool:
    return bool(view["placing"] and view["seas"][seat]["ships"])


def _recap(match: Match, viewer: int | None) -> dict[str, list[str]] | None:
    """One way to place the viewer's fleet, which the page can shuffle however crowded the sea."""
    view = match.view(viewer)
    if viewer is None or not view["placing"] or view["seas"][viewer]["ready"]:
        return None
    return {"placings": drawn_placings(view, viewer, advice_dice())}


def _why(match: Match, viewer: int | None) -> str:
    """Where the last ship sank, and how near the loser came."""
    shots = [event for event in match.history(None) if event["kind"] == "shot"]
    view = match.view(None)
    afloat = [len(view["fleet"]) - len(sea["sunk"]) if sea else None for sea in view["seas"]]
    if 0 not in afloat:
        return ""
    winner, cell = shots[-1]["seat"], shots[-1]["cell"]
    is_you = winner == viewer and match.players[winner] == HUMAN and match.players.count(HUMAN) == 1
    blow = f"{'You' if is_you else match.names[winner]} sank the last ship at {cell}"
    if (left := afloat[winner]) is None:
        misses = sum(shot["result"] == "miss" for shot in shots)
        return f"{blow}, after {counted(misses, 'miss', 'misses')} in all."
    return f"{blow}, and still had {counted(left, 'ship')} afloat."


def _statistics(match: Match) -> Mapping[str, Sequence[int | str]]:
    shots = [event for event in match.history(None) if event["kind"] == "shot"]
    seats = [
        _shooting([shot["result"] for shot in shots if shot["seat"] == seat])
        for seat in range(match.seats)
    ]
    rows: dict[str, Sequence[int | str]] = {row: [one[row] for one in seats] for row in seats[0]}
    if match.seats == 1 and match.outcome:
        rows["Score: cells never fired at"] = match.outcome.scores
    return rows


def _shooting(results: list[str]) -> dict[str, int | str]:
    hits = [result != "miss" for result in results]
    runs = [len(list(run)) for is_hit, run in groupby(hits) if is_hit]
    return {
        "Ships sunk": results.count("sunk"),
        "Shots fired": len(hits),
        "Hits": f"{sum(hits)} ({percent(sum(hits) / len(hits))})" if hits else 0,
        "Most hits in a row": max(runs, default=0),
    }


PAGE = Page(
    up_front=("size", "solo"),
    recap=_recap,
    statistics=_statistics,
    why=_why,
    can_take_back=_is_part_placed,
    read_actions=read_placings,
)
