"""The connections to one match, and how its commands and frames pass between them."""

import asyncio
from abc import ABC, abstractmethod

import msgspec

from wartable.engine.errors import BadInput
from wartable.service.jobs import MatchJobs, Stale
from wartable.service.messages import Command, Reason, Refused, public_message
from wartable.service.runner import JobRunner
from wartable.service.snapshots import Snapshot
from wartable.service.visitors import Connection
from wartable.store.database import StoreError
from wartable.store.matches import MovedOn


class Room(ABC):
    """Commands are taken one at a time, and nobody is told of one until it is committed."""

    def __init__(self, key: str, runner: JobRunner) -> None:
        self.key = key
        self.users = 0
        self._runner = runner
        self._connections: list[Connection] = []
        self._lock = asyncio.Lock()
        self._snapshot = Snapshot()

    @abstractmethod
    async def _admit(self, connection: Connection) -> None:
        """Find a new connection's seat, or refuse it."""

    @abstractmethod
    async def _handle(self, connection: Connection, command: Command) -> None: ...

    @abstractmethod
    async def _run_bot(self, revision: int) -> Snapshot: ...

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
                if command.do == "sync":
                    await self._catch_up(connection, command.revision)
                else:
                    await self._handle(connection, command)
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

    def _check_current(self, connection: Connection, command: Command) -> None:
        if command.revision != self._snapshot.seen_revisions[connection.seat]:
            raise Stale

    async def _catch_up(self, connection: Connection, revision: int) -> None:
        snapshot = await self._runner.run(self.key, MatchJobs.snapshot, self.key, ())
        if snapshot.seen_revisions[connection.seat] != revision:
            await self._refresh([connection])

    async def _advise(self, connection: Connection, command: Command) -> None:
        assert connection.seat is not None
        asked = (self.key, command.revision, connection.seat)
        if command.do == "odds":
            odds = await self._runner.run(self.key, MatchJobs.odds, *asked)
            connection.send({"odds": odds, "revision": command.revision})
        else:
            hint = await self._runner.run(self.key, MatchJobs.hint, *asked)
            await self._catch_up(connection, command.revision)
            connection.send({"hint": hint})

    async def _rematch(self, connection: Connection) -> str | None:
        visitor = connection.visitor.token
        return (await self._runner.run(self.key, MatchJobs.rematch, self.key, visitor)).rematch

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
            snapshot = await self._run_bot(self._snapshot.seen_revisions[None])
        except (Stale, MovedOn):  # the terminal was quicker
            await self._refresh(self._connections)
        else:
            await self._publish(snapshot)

    async def _publish(self, snapshot: Snapshot) -> None:
        if snapshot.revision == self._snapshot.revision:
            return
        if snapshot.revision != self._snapshot.revision + 1:  # the logs lack moves made elsewhere
            await self._refresh(self._connections)
            return
        self._snapshot = snapshot
        for connection in self._connections:
            self._show(connection)

    async def _refresh(self, connections: list[Connection]) -> None:
        """Send these connections a full frame. If the match has changed, send one to everyone."""
        if not connections:
            return
        known = self._snapshot.revision
        self._snapshot = await self._runner.run(
            self.key, MatchJobs.snapshot, self.key, self._viewers()
        )
        moved = known != self._snapshot.revision
        for connection in self._connections if moved else connections:
            self._show(connection)

    def _show(self, connection: Connection) -> None:
        if frame := self._snapshot.frames.get(connection.seat):  # only its seat sees a secret move
            connection.send({"match": msgspec.Raw(frame), "room": self._room_state(connection)})

    def _seats_present(self) -> list[int]:
        return sorted({one.seat for one in self._connections if one.seat is not None})
