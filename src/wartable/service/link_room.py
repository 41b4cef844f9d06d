"""A match between friends by link: who is there, what they ask of each other, and the clock."""

from collections.abc import Callable
from contextlib import suppress
from math import ceil
from typing import Concatenate, ParamSpec, TypeVar

from wartable.engine.errors import BadInput, IllegalMove
from wartable.service import limits, link_jobs
from wartable.service.jobs import MatchJobs
from wartable.service.link_jobs import LinkFacts
from wartable.service.messages import Command
from wartable.service.room import Room
from wartable.service.runner import JobRunner
from wartable.service.snapshots import Snapshot
from wartable.service.visitors import Connection
from wartable.store.database import StoreError
from wartable.store.seating import UndoRequest
from wartable.words import listed

P = ParamSpec("P")
T = TypeVar("T")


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
