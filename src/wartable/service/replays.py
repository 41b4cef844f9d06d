"""A finished match, as the replay page asks for it."""

from collections import Counter
from time import process_time

import msgspec

from wartable.analysis.review import readers, reviewing
from wartable.analysis.review_text import story
from wartable.engine.contract import NOBODY, Event, seen_by
from wartable.engine.errors import printable
from wartable.engine.saves import dumps
from wartable.engine.steps import Move, Redraw
from wartable.engine.work import Work, as_part
from wartable.play.pauses import latest_pauses
from wartable.play.session import Session
from wartable.service import limits, views
from wartable.service.jobs import MatchJobs, finished
from wartable.store.seating import Visitor

MOST_LINES = 12  # for one turn, in the list of moves
LOG_LENGTHS = (4, 16, 64, 256, limits.LOG_EVENTS)
CHECKPOINT_MOVES = 16
LOADING_SHARE = 0.05  # of a review's progress
LOG_SECONDS = 0.002  # once a log takes this long to make, a longer one is not tried


def record(jobs: MatchJobs, key: str) -> bytes:
    return dumps(finished(jobs.session(key)).match)


def position(
    jobs: MatchJobs, key: str, visitor: Visitor, move: int, viewer: int | None, fresh: bool
) -> bytes:
    replay = jobs.replays.take(key)
    if replay is None or replay.revision != jobs.store.revision_of(key):
        replay = Replay(finished(jobs.session(key)))
    seating = jobs.store.seating(key)
    own_seat = seating.seat_of(visitor.token) if seating.by_link else None
    return jobs.replays.keep(key, replay).frame(max(move, 0), viewer, fresh, own_seat)


class Replay:
    """A copy of a match that stays where it was last shown, so that a step from there is quick."""

    def __init__(self, session: Session) -> None:
        self.revision = session.revision
        self._match = session.match.copy()
        self._length = session.match.move_count

    def frame(
        self, move: int, viewer: int | None, fresh: bool, own_seat: int | None = None
    ) -> bytes:
        """The position after a move. `fresh` is for a page that lacks the previous position."""
        match = self._match
        match.seek(min(move, self._length))
        shown = views.position(match, viewer, match.events(viewer)[-limits.LOG_EVENTS :], fresh)
        shown["pauses"] = latest_pauses(match, viewer)
        if fresh:
            shown["log"] = views.narrated(match, self._log(viewer))
            shown["reader"] = readers(match)[0] if own_seat is None else own_seat
        elif move % CHECKPOINT_MOVES == 0:
            match.latest_events(viewer, 1)  # this leaves a checkpoint, for a later step back
        return msgspec.json.encode(shown | {"move": match.move_count, "length": self._length})

    def _log(self, viewer: int | None) -> list[Event]:
        """Events are found by replaying their moves, so slow moves get a short log."""
        for most in LOG_LENGTHS:
            began = process_time()
            log = self._match.latest_events(viewer, most)
            if len(log) < most or process_time() - began > LOG_SECONDS:
                break
        return log


def list_moves(jobs: MatchJobs, key: str, viewer: int | None) -> Work[list[dict[str, object]]]:
    return (yield from turns(finished((yield from jobs.store.loading(key))), viewer))


def turns(session: Session, viewer: int | None) -> Work[list[dict[str, object]]]:
    """Each turn with the number of its last move, what the viewer saw of it, and a bot's output."""
    match, printed = session.match, session.notes.get("printed", {})
    found: list[dict[str, object]] = []
    lines: Counter[str] = Counter()
    steps = ((step, events) for step, events, _ in match.replay() if not isinstance(step, Redraw))
    for number, (step, events) in enumerate(steps, start=1):
        if number > limits.LISTED_MOVES:
            break
        if not (isinstance(step, Move) and step.continues_turn):
            lines = Counter()
            is_shared = step.text == match.game.shared_action
            found.append({} if is_shared else {"seat": getattr(step, "seat", None)})
        seen = seen_by(NOBODY if viewer is None else viewer, events)
        if match.practice and number == match.practice.move_count + 1:
            lines.update(["The practice game begins."])
        lines.update(match.tell_stand_ins(number))
        lines.update(match.tell(event) for event in seen)
        if number == match.move_count and "forfeit" in session.notes:
            lines.update([session.notes["forfeit"]])
        found[-1] |= {"move": number, "lines": _merge_repeats(lines)}
        if output := (number == 1) * printed.get("0", "") + printed.get(str(number), ""):
            text = "\n".join(map(printable, output.expandtabs().split("\n")))
            found[-1]["printed"] = f"{found[-1].get('printed', '')}{text}"
        yield number / match.move_count
    return found


def _merge_repeats(lines: Counter[str]) -> list[str]:
    """A draft repeats the same line many times, so each is shown once, with its count."""
    told = [line if n == 1 else f"{line.removesuffix('.')} (× {n:,})." for line, n in lines.items()]
    if len(told) > MOST_LINES:
        told[MOST_LINES - 2 : -1] = ["…"]
    return told or ["A secret move."]


def review_match(jobs: MatchJobs, key: str) -> Work[dict[str, object]]:
    match = finished((yield from as_part(jobs.store.loading(key), 0, LOADING_SHARE))).match
    found = yield from as_part(reviewing(match), LOADING_SHARE, 1)
    return {"seats": [story(match, one) for one in found]}
