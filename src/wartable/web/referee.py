"""The work on matches. It runs in worker processes, each of which keeps its latest matches."""

import secrets
from collections import OrderedDict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec

from wartable.engine import text
from wartable.engine.analysis import Hint, Odds
from wartable.engine.errors import BadInput, BadRecord, IllegalMove
from wartable.engine.game import HUMAN
from wartable.engine.match import Match, checked_seed, dumps, from_record, loads, to_record
from wartable.engine.options import changed
from wartable.engine.registry import find_game
from wartable.engine.review import review
from wartable.engine.review_words import sections, standing_title
from wartable.engine.settings import Settings
from wartable.store import matches
from wartable.store.database import Database
from wartable.store.matches import Summary
from wartable.store.rooms import Seating, count_open, read_seating, write_seating
from wartable.store.sitting import Sitting, usual_names, with_people
from wartable.web import frames, limits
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
        game = find_game(request.game)
        rules = _source(request.rules) if request.rules else None
        settings = Settings(game, request.preset, rules, dict(request.changes))
        settings.files = {flag: list(map(_source, sent)) for flag, sent in request.files.items()}
        options = settings.options()
        seats = game.rules_for(options).seats
        players = request.players[:seats] or [HUMAN, *[next(iter(game.players))] * (seats - 1)]
        seating = Seating({0: visitor})
        if request.by_link:
            _check_fair(request, settings, seats)
            players, seating.invitation = [HUMAN, HUMAN], secrets.token_urlsafe(18)
        game.check_players(players, seats)
        if HUMAN not in players:
            raise BadInput("A match in the browser needs a person in one seat.")
        names = usual_names(game, players)
        for seat, name in enumerate(request.names[:seats]):
            names[seat] = name if name.strip() else names[seat]
        match = Match(game, options, checked_seed(request.seed or None), names, players)
        return self._add(match, seating, visitor)

    def upload(self, record: Upload, visitor: str) -> str:
        try:
            match = with_people(loads(_source(record).text))
        except BadRecord as error:
            raise text.Source(record.name, "").error(str(error)) from None
        return self._add(match, Seating({0: visitor}), visitor)

    def rematch(self, key: str, visitor: str) -> Seating:
        """The same rules and players again. Friends swap seats."""
        old, seating = self._sitting(key).match, self.seating(key)
        if old.outcome is None:
            raise IllegalMove("This match is not over yet.")
        if seating.rematch and seating.by_link:
            return seating
        spent = {kind.option: () for kind in old.game.files.values() if kind.per_seat}
        names, again = old.names, Seating({0: visitor})
        if seating.by_link:
            holders = {1 - seat: holder for seat, holder in seating.holders.items()}
            names, again = names[::-1], Seating(holders, secrets.token_urlsafe(18))
        match = with_people(Match(old.game, changed(old.options, spent), None, names, old.players))
        seating.rematch = self._add(match, again, visitor)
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
        with self._changing(key) as sitting:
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
        self._check_current(key, order.revision)
        with self._changing(key) as sitting:
            _carry_out(sitting, order, seat)
            matches.save(self.database, sitting)
        return _standing(sitting, viewers, fresh=order.do in ("undo", "agree", "take_back"))

    def move_bot(self, key: str, viewers: Collection[int | None]) -> Standing:
        """Let the bots move, until there is something for a spectator to see."""
        with self._changing(key) as sitting:
            match = sitting.match
            while match.outcome is None and not sitting.awaits_person():
                sitting.play(match.bot_move(match.players[match.to_move]))
                if match.events(None):
                    break
            matches.save(self.database, sitting)
        return _standing(sitting, viewers, fresh=False)

    def hint(self, key: str, revision: int, seat: int) -> Hint:
        """The first one marks the match, and so moves its revision on."""
        self._check_current(key, revision)
        with self._changing(key) as sitting:
            _check_turn(sitting, seat)
            is_marked = "hint" in sitting.match.assists
            hint = sitting.match.hint()
            if not is_marked:
                matches.save(self.database, sitting)
        return hint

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
        return read(match.view(None), _source(file))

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

    def _check_current(self, key: str, revision: int) -> None:
        if revision != self._sitting(key).revision:
            raise Stale("The match has moved on.")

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
    def _changing(self, key: str) -> Iterator[Sitting]:
        sitting = self._sitting(key)
        try:
            yield sitting
        except BaseException:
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


def _check_fair(request: NewMatch, settings: Settings, seats: int) -> None:
    """Whoever sets up a match by link must not come to know their friend's secrets."""
    if seats != 2:
        raise BadInput("Only a game for two can be played by link.")
    if request.seed:
        raise BadInput("A match by link takes no seed: whoever chose it would know the dice.")
    options = settings.options()
    for flag, kind in settings.game.files.items():
        if kind.per_seat and len(getattr(options, kind.option)) > 1:
            raise BadInput(f"In a match by link, your friend brings their own {flag}.")


def _source(upload: Upload) -> text.Source:
    return text.decode(upload.name, upload.data)
