"""Everything that a visitor can ask for. A transport only carries the questions and answers."""

from collections.abc import AsyncIterable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, TypeVarTuple

from wartable.engine.errors import BadInput
from wartable.play.session import Session
from wartable.service import commands, ladder, limits, listing, new_match, replays, seats
from wartable.service.background import Background, Reviews, Semaphores
from wartable.service.jobs import JobRunner, MatchJobs, Offered
from wartable.service.messages import (
    FULL,
    NO_SUCH_MATCH,
    Address,
    Command,
    Join,
    NewMatch,
    Reason,
    Refused,
    TryAgain,
    Upload,
    parse,
)
from wartable.service.room import Connection, DeviceRoom, LinkRoom, Room
from wartable.store.database import StoreError
from wartable.store.matches import MatchStore, Medals
from wartable.store.seating import Seating, Visitor

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class MatchService:
    """Each method may raise BadInput, of which Refused is one kind, or StoreError."""

    def __init__(
        self,
        store: MatchStore,
        clock: limits.Clock,
        runner: JobRunner,
        background: JobRunner,
        bots: Offered | None = None,
    ) -> None:
        """`background` runs long work. Where there is only one thread, it may be `runner` too."""
        self._jobs = MatchJobs(store, clock, bots)
        self._clock = clock
        self._runner = runner
        self._rooms: dict[str, Room] = {}
        self._connections = 0
        self._started = clock()
        self._background_runner = background
        self._background = Background(background)
        self._reviews = Reviews(self._background, clock)
        self._loads = Semaphores(limits.LOADS_PER_VISITOR)

    async def start(self) -> None:
        await self._background_runner.start(self._jobs)
        await self._runner.start(self._jobs)

    def stop(self) -> None:
        self._background_runner.stop()
        self._runner.stop()

    async def list_matches(self, visitor: Visitor, page: int = 0) -> dict[str, object]:
        return await self._runner.run(None, listing.list_matches, visitor, page)

    async def preview(self, visitor: Visitor, wanted: NewMatch) -> dict[str, object]:
        return await self._runner.run(None, new_match.preview_form, wanted)

    async def create(self, visitor: Visitor, wanted: NewMatch) -> str:
        return await self._runner.run(None, new_match.create, wanted, visitor.token)

    async def upload(self, visitor: Visitor, record: Upload) -> str:
        return await self._background.run(visitor, new_match.store_upload, record, visitor)

    async def add_public_replay(self, load: Callable[[], Session]) -> str:
        """Store a finished match that anyone may watch, and nobody lists. A worker calls `load`."""
        return await self._runner.run(None, MatchJobs.add_public_replay, load)

    async def check_clocks(self) -> None:
        """End the matches whose time is up. A server calls this about once a second."""
        extended, overdue = await self._runner.run(None, commands.check_clocks, self._started)
        for key in [*overdue, *filter(self._rooms.__contains__, extended)]:
            with self._link_room(key) as room, suppress(BadInput, StoreError):
                await room.check_clock()

    async def delete(self, visitor: Visitor, key: str) -> None:
        """A match by link only leaves this player's list. It is deleted when nobody lists it."""
        is_deleted = await self._on_match(visitor, key, seats.remove_from_list, visitor.token)
        if is_deleted and (room := self._rooms.get(key)):
            room.tell_deleted()

    async def join(self, visitor: Visitor, key: str, request: Join) -> None:
        await self._change_seats(visitor, key, seats.join, request, visitor.token)

    async def seat_bots(self, visitor: Visitor, key: str) -> None:
        await self._change_seats(visitor, key, seats.seat_bots, visitor.token)

    async def make_seat_link(self, visitor: Visitor, key: str) -> str:
        return await self._change_seats(visitor, key, seats.make_link, visitor.token)

    async def follow_seat_link(self, visitor: Visitor, key: str, secret: str) -> None:
        await self._change_seats(visitor, key, seats.follow_link, secret, visitor.token)

    async def revoke_seat_link(self, visitor: Visitor, key: str) -> None:
        """Devices follow their player into each rematch, so they are signed out of them all."""
        await self._check_access(visitor, key)
        first, holder = await self._runner.run(None, seats.start_of_series, key, visitor.token)
        following: str | None = first
        while following:
            with self._link_room(following) as room:
                following = await room.change_seats(seats.revoke_link, holder)

    async def qr_code(self, visitor: Visitor, wanted: Address) -> list[list[int]]:
        return await self._runner.run(None, seats.qr_code, wanted.address)

    async def read_file(self, visitor: Visitor, key: str, file: Upload) -> list[str]:
        return await self._on_match(visitor, key, commands.read_actions, file)

    async def record(self, visitor: Visitor, key: str) -> bytes:
        return await self._on_match(visitor, key, replays.record)

    async def replay(
        self, visitor: Visitor, key: str, move: int, seat: int | None, fresh: bool
    ) -> bytes:
        return await self._on_match(visitor, key, replays.position, visitor, move, seat, fresh)

    async def moves(self, visitor: Visitor, key: str, seat: int | None) -> list[dict[str, object]]:
        await self._check_access(visitor, key)
        return await self._background.run(visitor, replays.list_moves, key, seat)

    async def result(self, visitor: Visitor, key: str) -> dict[str, object]:
        return await self._on_match(visitor, key, listing.result, visitor)

    async def medals(self, visitor: Visitor, key: str) -> Medals:
        await self._check_access(visitor, key)
        return await self._background.run(visitor, ladder.award_medals, key)

    async def next_level(self, visitor: Visitor, key: str) -> str:
        return await self._on_match(visitor, key, new_match.next_level, visitor.token)

    async def practise(self, visitor: Visitor, key: str, start: TryAgain) -> str:
        return await self._on_match(visitor, key, new_match.practise, start, visitor.token)

    async def review(
        self, visitor: Visitor, key: str, wait_seconds: float | None = None
    ) -> dict[str, object]:
        """A review that is not ready in `wait_seconds` seconds gives only its `progress`."""
        await self._check_access(visitor, key)
        revision = await self._runner.run(None, MatchJobs.revision_of, key)
        return await self._reviews.of(visitor, key, revision, wait_seconds)

    async def serve(
        self, connection: Connection, key: str, messages: AsyncIterable[str | bytes]
    ) -> None:
        """Carry out a connection's messages until they end. An error raised here ends it too."""
        if self._connections >= limits.SOCKETS:
            raise Refused(FULL, Reason.UNAVAILABLE)
        seating = await self._check_access(connection.visitor, key)
        self._connections += 1
        with self._room(key, seating.by_link) as room:
            try:
                async with self._loads.of(connection.visitor.token):
                    await room.enter(connection)
                await self._take_commands(room, connection, messages)
            finally:
                self._connections -= 1
                await room.leave(connection)

    async def _take_commands(
        self, room: Room, connection: Connection, messages: AsyncIterable[str | bytes]
    ) -> None:
        limiter = limits.RateLimiter(limits.MESSAGES_PER_SECOND, self._clock)
        async for message in messages:
            if not limiter.take():
                too_many = f"Too many messages: the limit is {limiter.per_second} a second."
                raise Refused(too_many, Reason.TOO_MANY)
            try:
                command = parse(message, Command)
            except BadInput as error:
                connection.send({"error": str(error)})
            else:
                await room.handle(connection, command)

    async def _on_match(
        self, visitor: Visitor, key: str, job: Callable[[MatchJobs, str, *Ts], T], *given: *Ts
    ) -> T:
        """Run a job where its match is loaded. A load may be slow, so a visitor has few at once."""
        await self._check_access(visitor, key)
        try:
            async with self._loads.of(visitor.token):
                return await self._runner.run(key, job, key, *given)
        finally:
            if key not in self._rooms:
                self._runner.forget(key)

    async def _check_access(self, visitor: Visitor, key: str) -> Seating:
        seating = await self._runner.run(None, MatchJobs.seating, key)
        if not visitor.may_open(seating):
            raise Refused(NO_SUCH_MATCH, Reason.NOT_FOUND)
        return seating

    async def _change_seats(
        self, visitor: Visitor, key: str, job: Callable[[MatchJobs, str, *Ts], T], *given: *Ts
    ) -> T:
        if not (await self._check_access(visitor, key)).by_link:
            raise Refused("This match is not played by link.", Reason.FORBIDDEN)
        with self._link_room(key) as room:
            return await room.change_seats(job, *given)

    @contextmanager
    def _link_room(self, key: str) -> Iterator[LinkRoom]:
        with self._room(key, by_link=True) as room:
            assert isinstance(room, LinkRoom)
            yield room

    @contextmanager
    def _room(self, key: str, by_link: bool) -> Iterator[Room]:
        if key not in self._rooms:
            self._rooms[key] = (LinkRoom if by_link else DeviceRoom)(key, self._runner, self._clock)
        room = self._rooms[key]
        room.users += 1
        try:
            yield room
        finally:
            room.users -= 1
            if room.users == 0:
                del self._rooms[key]
                self._runner.forget(key)
