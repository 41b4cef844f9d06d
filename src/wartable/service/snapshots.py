"""What a job hands back to a room: the state of a match, and the frames to send."""

from collections.abc import Collection
from dataclasses import dataclass, field

from wartable.play.session import Session
from wartable.service import frames, secret_turns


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
    seen_revisions: dict[int | None, int] = field(default_factory=dict)  # by viewer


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
            viewer: frames.frame(session, viewer, None if fresh else news[viewer])
            for viewer in viewers
            if viewer in news
        },
        seen_revisions={viewer: secret_turns.revision_seen_by(session, viewer) for viewer in news},
    )
