"""Builds all that a viewer is sent of a match, so that secrets are kept in one place."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from wartable.config import rulebook
from wartable.engine.contract import Event
from wartable.engine.match import Match
from wartable.engine.view_parts import wording
from wartable.play.pauses import latest_pauses, onlookers, pauses_since, steps_of
from wartable.play.session import Session
from wartable.service import limits, secret_turns
from wartable.service.page import page_of


def position(
    match: Match, viewer: int | None, events: Iterable[Event], fresh: bool
) -> dict[str, Any]:
    """What a replay and a live match have in common."""
    page, view, outcome = page_of(match.game), match.view(viewer), match.outcome
    return {
        "game": match.game.name,
        "names": match.names,
        "players": match.players,
        "seat": viewer,
        "to_move": match.to_move,
        "view": page.trim_view(view),
        "events": narrated(match, events),
        "recap": page.recap(match, viewer) if fresh or outcome else None,
        "rule_facts": rulebook.facts(match.game, match.options) if fresh else None,
        "outcome": outcome,
        "verdict": match.verdict(),
        "resignation": (last := match.resignation) and {"seat": last.seat, "cause": last.cause},
        "downloads": page.downloads(match, viewer) if outcome else {},
        "assists": sorted(match.assists),
        "is_practice": match.practice is not None,
        "card_texts": match.game.card_texts,
    }


def _pauses(session: Session, viewer: int | None) -> dict[str, Any]:
    """A player gets all since their last move. The page counts those that it has shown."""
    match = session.match
    if not (match.may_pause and (seats := onlookers(session, viewer))):
        return {"pauses": latest_pauses(match, viewer)}
    moves = steps_of(match, seats)
    pauses = pauses_since(match, viewer if len(seats) == 1 else None, max(moves, default=0))
    return {"pauses": pauses, "own_moves": len(moves)}


def _words(match: Match, actions: list[str]) -> dict[str, list[str]]:
    """Those of each action that names a player."""
    named = [action for action in actions if "seat " in action]
    words_of = wording(match.rules.actions, match.names) if named else str.split
    return {action: words_of(action) for action in named}


def narrated(match: Match, events: Iterable[Event]) -> list[Event]:
    page = page_of(match.game)
    return [{**page.trim_event(one), "text": match.tell(one)} for one in page.condense(events)]


def frame(session: Session, viewer: int | None, news: list[Event] | None) -> bytes:
    """`news` holds the events since the last frame. If it is None, the page's log is replaced."""
    match = session.match
    if news is None:
        events = match.latest_events(viewer, page_of(match.game).log_length(match))
    else:
        events = news[-limits.LOG_EVENTS :]
    # At one device, a move that is anyone's is made while all look on, from a spectator's view.
    is_player = viewer is not None or (not session.by_link and session.is_shared())
    may_move = is_player and may_move_now(session, match.to_move if viewer is None else viewer)
    is_ready = viewer in secret_turns.ready_seats(session)
    undoer = viewer if session.by_link else None
    legal = match.legal() if may_move else []
    early = [] if viewer is None else secret_turns.early_actions(session, viewer)
    prepared = secret_turns.prepared(session, viewer)
    return msgspec.json.encode(
        position(match, viewer, events, fresh=news is None)
        | _pauses(session, viewer)
        | {
            "revision": secret_turns.revision_seen_by(session, viewer),
            "fresh": news is None,
            "legal": legal,
            "early": early,
            "prepared": prepared,
            "words": _words(match, legal + early + prepared),
            "can_undo": is_player and (is_ready or session.can_undo(undoer)),
            "has_odds": match.analyst.has_odds,
            "shows_odds": match.analyst.shows_odds,
            "can_redo": is_player and match.can_redo,
            "can_take_back": is_ready or (may_move and can_take_back(session)),
        }
    )


@dataclass(frozen=True)
class Snapshot:
    revision: int = 0
    people: list[int] = field(default_factory=list)
    to_move: int = 0
    finished: bool = False
    awaits_bot: bool = False
    is_shared: bool = False
    has_secrets: bool = False
    frames: dict[int | None, bytes] = field(default_factory=dict)  # by viewer; None is a spectator
    public_revision: int = 0  # as a spectator knows it


def snapshot_of(session: Session, viewers: Collection[int | None], fresh: bool) -> Snapshot:
    match, news = session.match, session.news()
    finished = match.outcome is not None
    return Snapshot(
        session.revision,
        session.people,
        match.to_move,
        finished,
        awaits_bot=not finished and not session.awaits_person(),
        is_shared=session.is_shared(),
        has_secrets=len(session.people) > 1 and not finished and session.has_secrets(),
        frames={
            viewer: frame(session, viewer, None if fresh else news[viewer])
            for viewer in viewers
            if viewer in news
        },
        public_revision=secret_turns.revision_seen_by(session, None),
    )


def may_move_now(session: Session, seat: int) -> bool:
    return session.awaits_person() and (seat == session.match.to_move or session.is_shared())


def can_take_back(session: Session) -> bool:
    match = session.match
    return page_of(match.game).can_take_back(match.view(match.to_move), match.to_move)
