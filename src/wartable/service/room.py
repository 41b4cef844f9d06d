"""The connections to one match, and how its commands and frames pass between them."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from math import ceil
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from wartable.engine.contract import MOST_SEATS
from wartable.engine.errors import BadInput, IllegalMove
from wartable.play.seating import UndoRequest
from wartable.play.undoing import gains_by_undo
from wartable.service import limits, link_jobs
from wartable.service.jobs import JobRunner, MatchJobs, Stale
from wartable.service.link_jobs import LinkFacts
from wartable.service.messages import Command, Reason, Refused, public_message
from wartable.service.views import Snapshot
from wartable.service.visitors import Connection
from wartable.store.database import StoreError
from wartable.store.matches import MovedOn
from wartable.words import listed

P = ParamSpec("P")
T = TypeVar("T")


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


class LinkRoom(Room):
    def __init__(self, key: str, runner: JobRunner, clock: limits.Clock) -> None:
        super().__init__(key, runner)
        self._clock = clock
        self._facts = LinkFacts()

    async def enter(self, connection: Connection) -> None:
        await super().enter(connection)
        self._announce(but=connection)

    async def leave(self, connection: Connection) -> None:
        if connection in self._connections:
            await super().leave(connection)
            async with self._lock:
                await self._note_presence(self._seats_present())
                self._announce()

    async def change_seats(
        self,
        job: Callable[Concatenate[MatchJobs, str, P], T],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> T:
        """Run a job that may give or take a seat, and then update every connection's view."""
        async with self._lock:
            answer = await self._runner.run(self.key, job, self.key, *arguments, **keywords)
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
            ended = await self._runner.run(self.key, link_jobs.time_out, self.key, self._viewers())
            await self._reload_facts()
            if ended:
                await self._publish(ended)
            else:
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
                await self._runner.run(self.key, link_jobs.note_presence, self.key, present)
                await self._reload_facts()

    async def _handle(self, connection: Connection, command: Command) -> None:
        if (seat := connection.seat) is None:
            raise IllegalMove("You are watching, and hold no seat.")
        match command.do:
            case "hint" | "odds":
                await self._advise(connection, command)
            case "rematch" | "offer" | "decline":
                await self._agree_rematch(connection, seat, command)
            case "undo" if seat in self._facts.ready:  # nobody has seen it, so nobody is asked
                await self._apply(Command("take_back", command.revision), seat)
            case "undo" | "redo" | "agree" | "refuse":
                self._check_current(connection, command)
                await self._agree_undo(seat, command)
            case "sit":
                raise IllegalMove("In a match by link, each player has their own device.")
            case "claim" if self._seconds_to_claim(seat) != 0:
                raise IllegalMove("You can claim the win only from a friend who has left.")
            case _:
                await self._apply(command, seat)

    async def _apply(self, command: Command, seat: int) -> None:
        snapshot = await self._runner.run(
            self.key, link_jobs.handle, self.key, command, seat, self._viewers()
        )
        was_ready, request = self._facts.ready, self._facts.seating.details.undo
        await self._reload_facts()
        is_public = snapshot.seen_revisions[None] != self._snapshot.seen_revisions[None]
        if is_public and command.do == "play" and not snapshot.finished:
            self._notify_asker(request, seat, "played on, so nothing was undone")
        await self._publish(snapshot)
        if not is_public and self._facts.ready != was_ready:
            self._announce()

    async def _run_bot(self, revision: int) -> Snapshot:
        job = (self.key, revision, self._viewers())
        snapshot = await self._runner.run(self.key, link_jobs.move_bot, *job)
        await self._reload_facts()
        return snapshot

    async def _advise(self, connection: Connection, command: Command) -> None:
        details = self._facts.seating.details
        if not details.advice:
            raise IllegalMove("Hints and odds are off in this match.")
        await super()._advise(connection, command)
        if command.do == "odds":
            if connection.seat is None or connection.seat in details.odds_users:
                return
            await self._runner.run(self.key, link_jobs.note_odds, self.key, connection.seat)
        await self._reload_facts()
        self._announce()

    async def _agree_undo(self, seat: int, command: Command) -> None:
        """An undo is asked for, and happens only if every friend agrees."""
        if command.do == "redo" or self._snapshot.finished:
            raise IllegalMove("That cannot be done in a match by link.")
        request = self._facts.seating.details.undo
        if command.do == "undo":
            await self._runner.run(self.key, link_jobs.ask_to_undo, self.key, seat)
        elif request is None or (request.seat == seat and command.do == "agree"):
            raise IllegalMove("Your friend has not asked to undo.")
        elif command.do == "agree" and request.agreed | {seat} < set(self._facts.seating.holders):
            agreed = UndoRequest(request.seat, request.moves, request.agreed | {seat})
            await self._runner.run(self.key, link_jobs.save_undo_request, self.key, agreed)
        elif command.do == "agree":
            revision = self._snapshot.seen_revisions[request.seat]
            await self._apply(Command("agree", revision), request.seat)
            self._notify_asker(request, seat, "agreed to undo")
        else:
            await self._runner.run(self.key, link_jobs.save_undo_request, self.key, None)
            self._notify_asker(request, seat, "refused to undo")
        await self._reload_facts()
        self._announce()

    def _notify_asker(self, request: UndoRequest | None, seat: int, answer: str) -> None:
        for connection in self._connections:
            if request and connection.seat == request.seat != seat:
                connection.send({"notice": f"{self._facts.names[seat]} {answer}."})

    async def _agree_rematch(self, connection: Connection, seat: int, command: Command) -> None:
        """A rematch begins when every player wants it. After that, asking leads to it."""
        await self._reload_facts()
        is_wanted = command.do != "decline"
        if is_wanted and self._facts.seating.rematch:
            connection.send({"go": self._facts.seating.rematch})
            return
        await self._answer_rematch(connection, seat, is_wanted)
        seating, going = self._facts.seating, []
        if seating.details.rematch_wanted_by == set(seating.holders):
            await self._rematch(connection)
            await self._reload_facts()
            going = [one for one in self._connections if one.seat is not None]
        self._announce()
        for one in going:
            one.send({"go": self._facts.seating.rematch})

    async def _answer_rematch(self, connection: Connection, seat: int, is_wanted: bool) -> None:
        """An absent player's offer lapses, or they could lose a match that they never saw."""
        away = self._facts.seating.details.rematch_wanted_by.difference(self._seats_present())
        if self._is_unhurried() or not is_wanted:
            away.clear()
        await self._runner.run(self.key, link_jobs.answer_rematch, self.key, seat, is_wanted, away)
        await self._reload_facts()
        if away:
            names = listed([self._facts.names[one] for one in sorted(away)])
            connection.send({"notice": f"The rematch will wait for {names} to come back."})

    def _is_unhurried(self) -> bool:
        return (self._facts.seating.move_seconds or 0) >= limits.UNHURRIED_SECONDS

    async def _reload_facts(self) -> None:
        self._facts = await self._runner.run(self.key, link_jobs.facts, self.key)

    def _seconds_to_claim(self, seat: int | None) -> int | None:
        """How long until this seat may claim the win from an absent mover. None if it may not."""
        snapshot, seating = self._snapshot, self._facts.seating
        mover = snapshot.to_move
        is_awaited = mover in seating.holders and not (snapshot.finished or snapshot.is_shared)
        if seat is None or self._is_unhurried() or not is_awaited or mover in self._seats_present():
            return None
        away = self._clock() - self._facts.away_since.get(mover, self._clock())
        return max(ceil(limits.AWAY_SECONDS - away), 0)

    def _viewers(self) -> set[int | None]:
        return {connection.seat for connection in self._connections}

    def _room_state(self, connection: Connection) -> dict[str, object]:
        facts, seating, seat = self._facts, self._facts.seating, connection.seat
        free, undo = seating.free_seats(self._snapshot.people), seating.details.undo
        return {
            "by_link": True,
            "hand_over": False,
            "seat_is_open": bool(free),
            "free_seats": free,
            "awaits_friend": facts.awaits_friend,
            "by_seat_link": connection.visitor.token in seating.devices,
            "invitation": seating.invitation if free and seat is not None else None,
            "present": self._seats_present(),
            "rules": facts.rules,
            "advice": seating.details.advice,
            "help_used": facts.help_used,
            "move_seconds": seating.move_seconds,
            "seconds_left": seating.deadline and max(seating.deadline - self._clock(), 0),
            "ready": facts.ready,
            "may_abort": seat in facts.may_abort,
            "seconds_to_claim": self._seconds_to_claim(seat),
            "undo_asked_by": undo.seat if undo else None,
            "undo_moves": undo.moves if undo else [],
            "undo_agreed_by": sorted(undo.agreed) if undo else [],
            "rematch": seating.rematch,
            "rematch_wanted_by": sorted(seating.details.rematch_wanted_by),
            "rematch_declined_by": seating.details.rematch_declined_by,
            "wins": facts.wins,
        }

    def _announce(self, but: Connection | None = None) -> None:
        for connection in self._connections:
            if connection is not but:
                connection.send({"room": self._room_state(connection)})
