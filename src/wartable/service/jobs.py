"""What a worker holds. A job is a function that takes it, in the process that a runner picks."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Protocol,
    TypeVar,
    TypeVarTuple,
)

from wartable.engine.advice import Odds
from wartable.engine.errors import BadInput, printable, quoted
from wartable.engine.game import HUMAN, OUTSIDE
from wartable.engine.saves import dumps
from wartable.engine.work import Work
from wartable.play.controllers import Controller, LocalController
from wartable.play.loop import take_turns
from wartable.play.session import Session
from wartable.service import limits, secret_turns
from wartable.service.messages import (
    NO_SUCH_MATCH,
    Reason,
    Refused,
)
from wartable.service.views import may_move_now
from wartable.store.database import StoreError
from wartable.store.matches import MatchStore
from wartable.store.seating import Seating

if TYPE_CHECKING:
    from wartable.service.replays import Replay

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


MOST_PLAYING = 32

Offered = Mapping[str, Callable[[], Controller]]  # for each name, a function that makes its player


class Cache(Generic[T]):
    """Values by their match's key. When it is full, the least recently used is dropped."""

    def __init__(self, most: int) -> None:
        self._held: OrderedDict[str, T] = OrderedDict()
        self._most = most

    def take(self, key: str) -> T | None:
        return self._held.pop(key, None)

    def keep(self, key: str, value: T) -> T:
        self._held[key] = value
        self._held.move_to_end(key)
        if len(self._held) > self._most:
            self._held.popitem(last=False)
        return value

    def shrink(self, wanted: Collection[str] = (), latest: int = 0) -> None:
        """Drop everything except the `wanted` keys and the `latest` that were used."""
        for key in list(reversed(self._held))[latest:]:
            if key not in wanted:
                del self._held[key]


class OutsideBots:
    """A bot may remember its game, so each match keeps its player from move to move."""

    def __init__(self, offered: Offered) -> None:
        self.offered = offered
        self._playing: dict[tuple[str, int], Controller] = {}  # the one last used comes last

    def controllers_of(self, session: Session) -> dict[int, Controller]:
        return {
            seat: self._outside(session.key, seat, name)
            if name.startswith(OUTSIDE)
            else LocalController(name)
            for seat, name in enumerate(session.match.players)
            if name != HUMAN and seat not in session.match.stand_ins
        }

    def release(self, key: str) -> None:
        for place in [place for place in self._playing if place[0] == key]:
            self._playing.pop(place).stop()

    def _outside(self, key: str, seat: int, recorded: str) -> Controller:
        name = recorded.removeprefix(OUTSIDE)
        if name not in self.offered:
            raise BadInput(
                f"This match needs the bot {quoted(name)}, which is not here. "
                "Give it to `wartable serve` or `wartable resume` with --bot NAME=COMMAND."
            )
        player = self._playing.pop((key, seat), None) or self.offered[name]()
        self._playing[key, seat] = player
        if len(self._playing) > MOST_PLAYING:
            self._playing.pop(next(iter(self._playing))).stop()
        return player


class MatchJobs:
    def __init__(self, store: MatchStore, clock: limits.Clock, bots: Offered | None = None) -> None:
        self.store = store
        self.clock = clock
        self.bots = OutsideBots(bots or {})
        self.unfinished: dict[int, Work[Any]] = {}  # background work, between its slices
        self._sessions: Cache[Session] = Cache(most=600)
        self.replays: Cache[Replay] = Cache(most=100)

    def add_public_replay(self, load: Callable[[], Session]) -> str:
        session = finished(load())
        session.key = sha256(dumps(session.match) + repr(session.notes).encode()).hexdigest()[:24]
        try:
            if self.store.revision_of(session.key) is None:
                # It is stored as a match by link in which nobody has a seat, and nobody can join.
                self.store.save(session, Seating(invitation=""), self.clock())
        except StoreError:
            if self.store.revision_of(session.key) is None:  # or else another worker stored it
                raise
        return session.key

    def seating(self, key: str) -> Seating:
        if self.store.revision_of(key) is None:
            raise Refused(NO_SUCH_MATCH, Reason.NOT_FOUND)
        return self.store.seating(key)

    def delete(self, key: str) -> None:
        self._sessions.take(key)
        self.replays.take(key)
        self.bots.release(key)
        self.store.delete(key)

    def let_bots_move(self, session: Session) -> None:
        """Play the bots' moves, up to the first one that a spectator can see."""
        for forfeit in take_turns(session, self.bots.controllers_of(session)):
            if forfeit:
                who = session.match.names[forfeit.seat] if session.match.seats > 2 else "It"
                earlier = session.notes.get("forfeit", "") if session.match.stand_ins else ""
                session.notes["forfeit"] = printable(f"{earlier} {who} {forfeit.reason}.".lstrip())
            if session.match.events(None):
                break

    def odds(self, key: str, revision: int, seat: int) -> Odds | None:
        session = self.session(key)
        if revision != secret_turns.revision_seen_by(session, seat):
            return None
        if early := secret_turns.early_position(session, seat):
            return session.match.analyst.odds(early.advised(seat))
        return session.match.odds(seat) if may_move_now(session, seat) else None

    def revision_of(self, key: str) -> int | None:
        return self.store.revision_of(key)

    def free_memory(self, open_keys: Collection[str]) -> None:
        self._sessions.shrink(open_keys)
        self.replays.shrink(latest=2)

    def add(self, session: Session, seating: Seating, visitor: str) -> str:
        own, everyone = self.store.count_open(visitor, self.clock() - limits.OPEN_DAYS * limits.DAY)
        if own >= limits.MATCHES_PER_VISITOR:
            raise Refused(
                f"You have {own} matches open, the limit. Finish or delete one.", Reason.TOO_MANY
            )
        if everyone >= limits.MATCHES:
            raise Refused(
                f"This server has its limit of {limits.MATCHES:,} open matches.", Reason.UNAVAILABLE
            )
        self.store.save(session, seating, self.clock())
        return session.key

    def session(self, key: str) -> Session:
        """The match as stored. Another worker, or the terminal, may have moved it on."""
        revision = self.store.revision_of(key)
        if revision is None:
            raise Refused(NO_SUCH_MATCH, Reason.NOT_FOUND)
        session = self._sessions.take(key)
        if session is None or session.revision != revision:
            session = self.store.load(key)
        return self._sessions.keep(key, session)

    @contextmanager
    def changing(self, session: Session) -> Iterator[None]:
        """Commits the changes afterwards, whole or not at all."""
        key = session.key
        try:
            yield
            self.store.save(session, now=self.clock())
            if session.match.outcome:
                self.bots.release(key)
        except BaseException as error:
            if not (isinstance(error, BadInput) and session.is_stored()):
                self._sessions.take(key)  # it may be half changed, so load it again next time
            raise


def finished(session: Session) -> Session:
    if session.match.outcome is None:
        raise Refused(
            "Until a match ends, its record would give away secrets and dice.", Reason.FORBIDDEN
        )
    return session


class JobRunner(Protocol):
    async def start(self, jobs: MatchJobs) -> None:
        """Get ready to run jobs on this object, or on copies of it."""

    async def run(self, home: str | None, job: Callable[[MatchJobs, *Ts], T], *given: *Ts) -> T:
        """Jobs with the same `home` (a match's key) should go to the copy that has it loaded."""

    def forget(self, home: str) -> None:
        """Nobody has this match open now, so it need not stay in memory."""

    def stop(self) -> None: ...
