"""The jobs that go through a whole match, and so are done in the background."""

from contextlib import suppress

from wartable.engine.errors import BadRecord
from wartable.engine.work import Work, as_part
from wartable.play.session import Session
from wartable.service import new_match, replays
from wartable.service.jobs import MatchJobs
from wartable.service.messages import Upload
from wartable.service.visitors import Visitor

LOADING_SHARE = 0.05  # of a review's progress


def upload(jobs: MatchJobs, record: Upload, visitor: Visitor) -> Work[str]:
    """Store a record as a match, and return its key. If the visitor has it already, use that."""
    match, seating = yield from new_match.from_upload(record, visitor.token)
    for key in jobs.store.keys_like(match, visitor.token, visitor.is_local):
        with suppress(BadRecord):  # the record may be meant to replace a damaged match
            if (yield from jobs.store.loading(key)).match.to_record() == match.to_record():
                return key
    key = jobs.add(match, seating, visitor.token)
    jobs.store.mark_imported(key)
    return key


def moves(jobs: MatchJobs, key: str, viewer: int | None) -> Work[list[dict[str, object]]]:
    return (yield from replays.turns((yield from _finished(jobs, key)), viewer))


def review(jobs: MatchJobs, key: str) -> Work[dict[str, object]]:
    session = yield from as_part(_finished(jobs, key), 0, LOADING_SHARE)
    return (yield from as_part(replays.review_of(session.match), LOADING_SHARE, 1))


def _finished(jobs: MatchJobs, key: str) -> Work[Session]:
    return replays.finished((yield from jobs.store.loading(key)))
