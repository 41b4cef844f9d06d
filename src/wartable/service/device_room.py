"""A match that is played at one device: alone, against bots, or by people who take turns at it."""

from copy import copy

from wartable.engine.contract import MOST_SEATS
from wartable.engine.errors import IllegalMove
from wartable.play.undoing import gains_by_undo
from wartable.service import limits
from wartable.service.jobs import MatchJobs
from wartable.service.messages import Command
from wartable.service.room import Room
from wartable.service.runner import JobRunner
from wartable.service.snapshots import Snapshot
from wartable.service.visitors import Connection


class DeviceRoom(Room):
    def __init__(self, key: str, runner: JobRunner) -> None:
        super().__init__(key, runner)
        self._undo_request: tuple[int, int] | None = None  # its revision, and who would play again

    async def _admit(self, connection: Connection) -> None:
        self._check_space(len(self._connections), limits.SOCKETS_PER_SEAT)

    async def _handle(self, connection: Connection, command: Command) -> None:
        if self._is_public_move() and command.do in ("play", "hint", "odds"):
            connection = copy(connection)  # acts for the mover, without being given their view
            connection.seat = self._snapshot.to_move
        match command.do:
            case "sit":
                self._check_current(connection, command)
                if connection.seat is None and not self._snapshot.awaits_bot:
                    connection.seat = self._snapshot.to_move
                await self._refresh([connection])
            case "undo":
                await self._ask_to_undo(connection, command)
            case "agree" | "refuse":
                await self._answer_undo(connection, command)
            case _ if connection.seat is None and command.do != "redo":
                raise IllegalMove("First say who is holding the device.")
            case "hint" | "odds":
                await self._advise(connection, command)
            case "rematch":
                connection.send({"go": await self._rematch(connection)})
            case _:
                await self._carry_out(connection, command)

    async def _carry_out(self, connection: Connection, command: Command) -> None:
        job = (self.key, command, connection.seat or 0, self._viewers())
        await self._publish(await self._runner.run(self.key, MatchJobs.handle, *job))

    async def _ask_to_undo(self, connection: Connection, command: Command) -> None:
        self._check_current(connection, command)
        seat = await self._runner.run(self.key, _gains_by_undo, self.key)
        if seat is None:
            await self._carry_out(connection, command)
        else:
            self._undo_request = (self._snapshot.revision, seat)
            await self._refresh(self._connections)

    async def _answer_undo(self, connection: Connection, command: Command) -> None:
        self._check_current(connection, command)
        if self._undo_asker() is None:
            raise IllegalMove("Nobody has asked to undo.")
        if command.do == "agree":
            await self._carry_out(connection, Command("undo", command.revision))
        else:
            self._undo_request = None
            await self._refresh(self._connections)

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

    async def _run_bot(self, revision: int) -> Snapshot:
        job = (self.key, revision, self._viewers())
        return await self._runner.run(self.key, MatchJobs.move_bot, *job)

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


def _gains_by_undo(jobs: MatchJobs, key: str) -> int | None:
    return gains_by_undo(jobs.session(key))
