"""The work on matches. It runs in worker processes, each of which keeps its latest matches."""

import secrets
from collections import OrderedDict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec

from wartable.engine.analysis import Hint, Odds
from wartable.engine.errors import BadInput, IllegalMove
from wartable.engine.match import Match
from wartable.engine.review import review
from wartable.engine.review_words import sections, standing_title
from wartable.engine.saves import dumps, from_record, to_record
from wartable.store import matches
from wartable.store.database import Database
from wartable.store.matches import Summary
from wartable.store.rooms import Seating, count_open, read_seating, write_seating
from wartable.store.sitting import Sitting
from wartable.web import beginning, frames, limits
from wartable.web.messages import Join, NewMatch, Order, Refused, Upload
from wartable.web.page import page_of

KEPT = 600  # matches


class Stale(IllegalMove):
    """The order was given for a position that has passed, so it is not applied."""


@dataclass(frozen=True)
class Standing:
    """Where a match stands, with a frame for each viewer asked for."""

    revision: int = 0
    people: list[int] = field(default_factory=list)
    to_move: int = 0
    finished: bool = False
    awaits_bot: bool = False
    is_shared: bool = False
    has_secrets: bool = False
    frames: dict[int | None, bytes] = field(default_factory=dict)


class Referee:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder)
        self._kept: OrderedDict[str, Sitting] = OrderedDict()
        self._replayed: tuple[str, int, Match] | None = None

    def list_matches(self, visitor: str, local: bool) -> dict[str, list[Summary]]:
        return {
            "unfinished": matches.recent(self.database, False, 200, visitor, local),
            "finished": matches.recent(self.database, True, 12, visitor, local),
        }

    def create(self, request: NewMatch, visitor: str) -> str:
        return self._add(*beginning.from_form(request, visitor), visitor)

    def upload(self, record: Upload, visitor: str) -> str:
        return self._add(*beginning.from_upload(record, visitor), visitor)

    def rematch(self, key: str, visitor: str) -> Seating:
        """Friends share one rematch, whoever asks first."""
        old, seating = self._sitting(key).match, self.seating(key)
        if old.outcome is None:
            raise IllegalMove("This match is not over yet.")
        if seating.by_link and matches.revision_of(self.database, seating.rematch or ""):
            return seating
        seating.rematch = self._add(*beginning.rematch(old, seating, visitor), visitor)
        with self.database.transaction(writing=True) as sql:
            write_seating(key, seating, sql)
        return seating

    def seating(self, key: str) -> Seating:
        if matches.revision_of(self.database, key) is None:
            raise Refused("There is no such match.", 404)
        return read_seating(self.database, key)

    def join(self, key: str, request: Join, visitor: str) -> Seating:
        seating = self.seating(key)
        right = (seating.invitation or "").encode()
        if not (right and secrets.compare_digest(request.invitation.encode(), right)):
            raise Refused("That invitation is not for this match.", 403)
        if seating.seat_of(visitor) is not None:
            return seating
        if len(seating.holders) == 2:
            raise Refused("Someone else has taken that seat. You can watch.", 409)
        seat = 1 if 0 in seating.holders else 0
        seating.holders[seat] = visitor
        sitting = matches.load(self.database, key)  # not the kept one, in case the save fails
        names = list(sitting.match.names)
        names[seat] = request.name if request.name.strip() else names[seat]
        sitting.match._seat(names, sitting.match.players)
        matches.save(self.database, sitting, partial(write_seating, key, seating))
        return seating

    def delete(self, key: str) -> None:
        self._kept.pop(key, None)
        matches.delete(self.database, key)

    def look(self, key: str, viewers: Collection[int | None]) -> Standing:
        return _standing(self._sitting(key), viewers, fresh=True)

    def obey(self, key: str, order: Order, seat: int, viewers: Collection[int | None]) -> Standing:
        """Carry out a seat's order and commit it, whole or not at all."""
        with self._changing(key, order.revision) as sitting:
            _carry_out(sitting, order, seat)
        return _standing(sitting, viewers, fresh=order.do in ("undo", "agree", "take_back"))

    def check_undo(self, key: str, seat: int) -> None:
        """Refuse a request to undo that no consent could grant."""
        self._sitting(key).check_undo(seat)

    def move_bot(self, key: str, revision: int, viewers: Collection[int | None]) -> Standing:
        """Let the bots move, until there is something for a spectator to see."""
        with self._changing(key, revision) as sitting:
            match = sitting.match
            while match.outcome is None and not sitting.awaits_person():
                sitting.play(match.bot_move(match.players[match.to_move]))
                if match.events(None):
                    break
        return _standing(sitting, viewers, fresh=False)

    def hint(self, key: str, revision: int, seat: int) -> Hint:
        """The first one marks the match, and so moves its revision on."""
        with self._changing(key, revision) as sitting:
            _check_turn(sitting, seat)
            if seat != sitting.match.to_move:  # a hint is made from what the mover knows
                raise IllegalMove("There is nothing to choose here.")
            return sitting.match.hint()

    def odds(self, key: str, revision: int, seat: int) -> Odds | None:
        sitting = self._sitting(key)
        is_current = revision == sitting.revision and frames.may_move_now(sitting, seat)
        return sitting.match.odds(seat) if is_current else None

    def review(self, key: str) -> dict[str, object]:
        found = review(self._finished(key).match)
        return {
            "standing": standing_title(found),
            "percent": len(found.seats) > 1,
            "standings": found.standings,
            "sections": sections(found),
        }

    def read_actions(self, key: str, file: Upload) -> list[str]:
        match = self._sitting(key).match
        read = page_of(match.game).read_actions
        if read is None:
            raise BadInput(f"{match.game.title} takes no file once it has begun.")
        return read(match.view(None), beginning.source_of(file))

    def record(self, key: str) -> bytes:
        return dumps(self._finished(key).match)

    def replay(self, key: str, move: int, viewer: int | None) -> bytes:
        sitting = self._finished(key)
        if self._replayed is None or self._replayed[:2] != (key, sitting.revision):
            self._replayed = key, sitting.revision, from_record(to_record(sitting.match))
        match, length = self._replayed[2], sitting.match._line.moves
        match._seek(min(move, length))
        shown = frames.position(match, viewer, match.events(viewer)[-limits.LOG_EVENTS :])
        shown["assists"] = sorted(sitting.match.assists)
        return msgspec.json.encode(shown | {"move": match._line.moves, "length": length})

    def _finished(self, key: str) -> Sitting:
        sitting = self._sitting(key)
        if sitting.match.outcome is None:
            raise Refused("Until a match ends, its record would give away secrets and dice.", 403)
        return sitting

    def _add(self, match: Match, seating: Seating, visitor: str) -> str:
        own, everyone = count_open(self.database, visitor, limits.OPEN_DAYS)
        if own >= limits.MATCHES_PER_VISITOR:
            raise Refused(f"You have {own} matches open, the limit. Finish or delete one.", 429)
        if everyone >= limits.MATCHES:
            raise Refused(f"This server has its limit of {limits.MATCHES:,} open matches.", 503)
        sitting = Sitting(match)
        matches.save(self.database, sitting, partial(write_seating, sitting.key, seating))
        return sitting.key

    def _sitting(self, key: str) -> Sitting:
        """The match as stored. Another worker, or the terminal, may have moved it on."""
        revision = matches.revision_of(self.database, key)
        if revision is None:
            raise Refused("There is no such match.", 404)
        sitting = self._kept.pop(key, None)
        if sitting is None or sitting.revision != revision:
            sitting = matches.load(self.database, key)
        self._kept[key] = sitting
        if len(self._kept) > KEPT:
            self._kept.popitem(last=False)
        return sitting

    @contextmanager
    def _changing(self, key: str, revision: int) -> Iterator[Sitting]:
        """The match, if it is still at this revision. What is done to it is then committed."""
        sitting = self._sitting(key)
        if revision != sitting.revision:
            raise Stale("The match has moved on.")
        try:
            yield sitting
            matches.save(self.database, sitting)
        except BaseException as error:
            if not (isinstance(error, BadInput) and sitting.is_stored()):
                del self._kept[key]  # it may be half changed, and the store is not
            raise


def _carry_out(sitting: Sitting, order: Order, seat: int) -> None:
    match order.do:
        case "play":
            for number, action in enumerate(order.actions):
                if number and sitting.match.outcome:  # a run of clashes may end early
                    break
                _check_turn(sitting, seat)
                sitting.play(action)
        case "take_back":
            _check_turn(sitting, seat)
            if not frames.can_take_back(sitting):
                raise IllegalMove("There is nothing to take back.")
            sitting.take_back()
        case "undo":
            sitting.undo()
        case "agree":
            sitting.undo(seat)
        case "redo":
            sitting.redo()
        case "resign":
            sitting.resign(seat)


def _check_turn(sitting: Sitting, seat: int) -> None:
    if not frames.may_move_now(sitting, seat):
        raise IllegalMove("The game is over." if sitting.match.outcome else "It is not your move.")


def _standing(sitting: Sitting, viewers: Collection[int | None], fresh: bool) -> Standing:
    match, news = sitting.match, sitting.news()
    finished = match.outcome is not None
    return Standing(
        sitting.revision,
        sitting.people,
        match.to_move,
        finished,
        awaits_bot=not finished and not sitting.awaits_person(),
        is_shared=sitting.is_shared(),
        has_secrets=len(sitting.people) > 1 and not finished and sitting.has_secrets(),
        frames={
            viewer: frames.frame(sitting, viewer, None if fresh else news[viewer])
            for viewer in viewers
            if viewer in news
        },
    )
