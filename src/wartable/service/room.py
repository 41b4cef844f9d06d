"""The connections to one match, and how its commands and frames pass between them."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from typing import TypeVar, TypeVarTuple

import msgspec

from wartable.engine.contract import MOST_SEATS
from wartable.engine.errors import BadInput
from wartable.service import commands, limits
from wartable.service.commands import LinkFacts, Reply, Sender, Stale
from wartable.service.jobs import JobRunner, MatchJobs
from wartable.service.messages import Command, Reason, Refused, public_message
from wartable.service.views import Snapshot
from wartable.store.database import StoreError
from wartable.store.matches import MovedOn
from wartable.store.seating import Visitor

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

BACKLOG = 200  # messages that a slow connection may fall behind by, before it must reconnect


@dataclass(eq=False)
class Connection:
    """The transport delivers what is in the outbox. A None there tells it to close the socket."""

    visitor: Visitor
    seat: int | None = None  # whose view it is sent
    outbox: asyncio.Queue[bytes | None] = field(default_factory=asyncio.Queue)

    def send(self, message: dict[str, object]) -> None:
        behind = self.outbox.qsize()
        if behind <= BACKLOG:
            self.outbox.put_nowait(msgspec.json.encode(message) if behind < BACKLOG else None)


class Room(ABC):
    """Commands are taken one at a time, and nobody is told of one until it is committed."""

    def __init__(self, key: str, runner: JobRunner, clock: limits.Clock) -> None:
        self.key = key
        self.users = 0
        self._runner = runner
        self._clock = clock
        self._connections: list[Connection] = []
        self._lock = asyncio.Lock()
        self._snapshot = Snapshot()
        self._facts = LinkFacts()

    @abstractmethod
    async def _admit(self, connection: Connection) -> None:
        """Find a new connection's seat, or refuse it."""

    @abstractmethod
    def _sender(self, connection: Connection) -> Sender: ...

    @abstractmethod
    def _viewers(self) -> set[int | None]:
        """The viewers for whom the next snapshot needs a frame."""

    @abstractmethod
    def _room_state(self, connection: Connection) -> dict[str, object]:
        """The `room` part of a message to this connection."""

    async def enter(self, connection: Connection) -> None:
        async with self._lock:
            await self._admit(connection)
            self._connections.append(connection)
            await self._refresh([connection])
            await self._move_bots()

    async def leave(self, connection: Connection) -> None:
        if connection in self._connections:
            self._connections.remove(connection)

    def tell_deleted(self) -> None:
        for connection in self._connections:
            connection.send({"error": "This match has been deleted.", "fatal": True})

    async def handle(self, connection: Connection, command: Command) -> None:
        async with self._lock:
            try:
                sender = self._sender(connection)
                await self._deliver(connection, await self._run(commands.perform, command, sender))
                connection.send({"done": command.do})
            except (Stale, MovedOn):
                await self._refresh([connection])
                connection.send({"stale": True})
            except (BadInput, StoreError) as error:
                if isinstance(error, Refused) and error.reason is Reason.NOT_FOUND:
                    self.tell_deleted()
                else:
                    connection.send({"error": public_message(error)})
            await self._move_bots()

    def _check_space(self, count: int, most: int) -> None:
        if count >= most:
            raise Refused("Too many windows are open on this match.", Reason.TOO_MANY)

    async def _run(self, job: Callable[[MatchJobs, str, *Ts], Reply], *given: *Ts) -> Reply:
        reply = await self._runner.run(self.key, job, self.key, *given)
        self._facts = reply.facts
        return reply

    async def _deliver(self, connection: Connection, reply: Reply) -> None:
        effects = reply.effects
        for one in self._connections:
            if one.seat in effects.notices:
                one.send({"notice": effects.notices[one.seat]})
        if effects.redraw:
            redrawn = self._connections if effects.redraw == "all" else [connection]
            self._redraw(reply.snapshot, redrawn)
        else:
            await self._publish(reply.snapshot)
        for answer in effects.answers:
            connection.send(answer)
        if effects.announce:
            self._announce()
        for one in self._connections:
            if effects.begins_rematch and one.seat is not None:
                one.send({"go": reply.facts.seating.rematch})

    def _announce(self, but: Connection | None = None) -> None:
        for connection in self._connections:
            if connection is not but:
                connection.send({"room": self._room_state(connection)})

    async def _move_bots(self) -> None:
        try:
            while self._snapshot.awaits_bot and self._connections:
                await self._move_bot()
        except (BadInput, StoreError) as error:
            cause = public_message(error)
            for connection in self._connections:
                room = self._room_state(connection) | {"stalled": cause}
                connection.send({"error": cause, "room": room})

    async def _move_bot(self) -> None:
        try:
            reply = await self._run(
                commands.move_bot, self._snapshot.public_revision, self._viewers()
            )
        except (Stale, MovedOn):  # the terminal was quicker
            await self._refresh(self._connections)
        else:
            await self._publish(reply.snapshot)

    async def _publish(self, snapshot: Snapshot) -> None:
        if snapshot.revision == self._snapshot.revision:
            return
        if snapshot.revision != self._snapshot.revision + 1 or not snapshot.frames:
            # The logs lack moves that were made elsewhere.
            await self._refresh(self._connections)
            return
        self._snapshot = snapshot
        for connection in self._connections:
            self._show(connection)

    async def _refresh(self, connections: list[Connection]) -> None:
        """Send these connections a full frame. If the match has changed, send one to everyone."""
        if not connections:
            return
        self._redraw((await self._run(commands.look, self._viewers())).snapshot, connections)

    def _redraw(self, snapshot: Snapshot, connections: list[Connection]) -> None:
        moved = snapshot.revision != self._snapshot.revision
        self._snapshot = snapshot
        for connection in self._connections if moved else connections:
            self._show(connection)

    def _show(self, connection: Connection) -> None:
        if frame := self._snapshot.frames.get(connection.seat):  # only its seat sees a secret move
            connection.send({"match": msgspec.Raw(frame), "room": self._room_state(connection)})

    def _seats_present(self) -> list[int]:
        return sorted({one.seat for one in self._connections if one.seat is not None})


class DeviceRoom(Room):
    _undo_request: tuple[int, int] | None = None  # its revision, and who would play again

    async def _admit(self, connection: Connection) -> None:
        self._check_space(len(self._connections), limits.SOCKETS_PER_SEAT)

    def _sender(self, connection: Connection) -> Sender:
        return Sender(
            connection.seat,
            self._viewers(),
            connection.visitor.token,
            undo_asker=self._undo_asker(),
            public_mover=self._snapshot.to_move if self._is_public_move() else None,
        )

    async def _deliver(self, connection: Connection, reply: Reply) -> None:
        effects, snapshot = reply.effects, reply.snapshot
        if effects.sits and connection.seat is None and not snapshot.awaits_bot:
            connection.seat = snapshot.to_move
        if effects.redraw == "all":
            asker = effects.undo_asker
            self._undo_request = None if asker is None else (snapshot.revision, asker)
        await super()._deliver(connection, reply)

    def _undo_asker(self) -> int | None:
        """A request lapses when the match changes."""
        request = self._undo_request
        return request[1] if request and request[0] == self._snapshot.revision else None

    def _is_public_move(self) -> bool:
        """Whether anyone may make the next move, so that all are looking at the device."""
        return (
            self._snapshot.is_shared and self._snapshot.has_secrets and self._undo_asker() is None
        )

    async def _publish(self, snapshot: Snapshot) -> None:
        """A page throws away what it drew when its viewer changes, so it needs a full frame."""
        before = [(one, one.seat is None) for one in self._connections]
        await super()._publish(snapshot)
        await self._refresh([one for one, was_public in before if was_public != (one.seat is None)])

    def _viewers(self) -> set[int | None]:
        people = self._snapshot.people
        return {*people} if len(people) == 1 else {None, *range(MOST_SEATS)}

    def _show(self, connection: Connection) -> None:
        connection.seat = self._seat_for(connection)
        super()._show(connection)

    def _seat_for(self, connection: Connection) -> int | None:
        """The device shows the mover's view. If there are secrets, it must be handed over first."""
        snapshot = self._snapshot
        if len(snapshot.people) < 2:
            return snapshot.people[0] if snapshot.people else 0
        if self._undo_asker() is not None:
            return None
        if snapshot.has_secrets and (snapshot.is_shared or connection.seat != snapshot.to_move):
            return None
        return snapshot.to_move

    def _room_state(self, connection: Connection) -> dict[str, object]:
        needs_nobody = self._snapshot.awaits_bot or self._is_public_move()
        return {
            "by_link": False,
            "hand_over": connection.seat is None and not needs_nobody,
            "seat_is_open": False,
            "invitation": None,
            "present": self._seats_present(),
            "undo_asked_by": self._undo_asker(),
            "rematch": None,
        }


class LinkRoom(Room):
    async def enter(self, connection: Connection) -> None:
        await super().enter(connection)
        self._announce(but=connection)

    async def leave(self, connection: Connection) -> None:
        if connection in self._connections:
            await super().leave(connection)
            async with self._lock:
                await self._note_presence(self._seats_present())
                self._announce()

    async def change_seats(self, job: Callable[[MatchJobs, str, *Ts], T], *given: *Ts) -> T:
        """Run a job that may give or take a seat, and then update every connection's view."""
        async with self._lock:
            answer = await self._runner.run(self.key, job, self.key, *given)
            before = self._facts
            await self._reload_facts()
            seats = self._facts.seating.seats()
            if (seats, self._facts.names) != (before.seating.seats(), before.names):
                for connection in self._connections:
                    connection.seat = seats.get(connection.visitor.token)
                await self._note_presence(self._seats_present())
                await self._refresh(self._connections)
                await self._move_bots()
            return answer

    async def check_clock(self) -> None:
        async with self._lock:
            known = self._snapshot.revision
            await self._publish((await self._run(commands.time_out, self._viewers())).snapshot)
            if self._snapshot.revision == known:
                self._announce()

    async def _admit(self, connection: Connection) -> None:
        await self._reload_facts()
        seat = connection.seat = self._facts.seating.seat_of(connection.visitor.token)
        most = limits.WATCHERS_PER_MATCH if seat is None else limits.SOCKETS_PER_SEAT
        self._check_space(sum(other.seat == seat for other in self._connections), most)
        await self._note_presence(self._seats_present() + ([] if seat is None else [seat]))

    async def _note_presence(self, present: list[int]) -> None:
        """If this cannot be stored, people may still come and go."""
        if not self._snapshot.finished:
            with suppress(BadInput, StoreError):
                await self._runner.run(self.key, commands.note_presence, self.key, present)
                await self._reload_facts()

    def _sender(self, connection: Connection) -> Sender:
        seat, token = connection.seat, connection.visitor.token
        may_claim = self._seconds_to_claim(seat) == 0
        return Sender(seat, self._viewers(), token, self._seats_present(), may_claim)

    async def _reload_facts(self) -> None:
        await self._run(commands.look, ())

    def _seconds_to_claim(self, seat: int | None) -> int | None:
        """How long until this seat may claim the win from an absent mover. None if it may not."""
        snapshot, seating = self._snapshot, self._facts.seating
        mover = snapshot.to_move
        is_awaited = mover in seating.holders and not (snapshot.finished or snapshot.is_shared)
        if (
            seat is None
            or commands.is_unhurried(seating)
            or not is_awaited
            or mover in self._seats_present()
        ):
            return None
        away = self._clock() - self._facts.away_since.get(mover, self._clock())
        return max(ceil(limits.AWAY_SECONDS - away), 0)

    def _viewers(self) -> set[int | None]:
        return {connection.seat for connection in self._connections}

    def _room_state(self, connection: Connection) -> dict[str, object]:
        facts, seating, seat = self._facts, self._facts.seating, connection.seat
        free = seating.free_seats(self._snapshot.people)
        return facts.for_all | {
            "seat_is_open": bool(free),
            "free_seats": free,
            "by_seat_link": connection.visitor.token in seating.devices,
            "invitation": seating.invitation if free and seat is not None else None,
            "present": self._seats_present(),
            "seconds_left": seating.deadline and max(seating.deadline - self._clock(), 0),
            "may_abort": seat in facts.may_abort,
            "seconds_to_claim": self._seconds_to_claim(seat),
        }
