"""The sockets open on one match: who may give which order, and who is told what."""

import asyncio
from dataclasses import dataclass, field

import msgspec

from wartable.engine.errors import BadInput, IllegalMove
from wartable.store.database import StoreError
from wartable.store.matches import MovedOn
from wartable.store.rooms import Seating
from wartable.web import limits
from wartable.web.guard import Visitor
from wartable.web.messages import Join, Order, Refused
from wartable.web.referee import Referee, Stale, Standing
from wartable.web.workers import Workers

BACKLOG = 200  # messages that a slow socket may fall behind by, before it must reconnect


@dataclass(eq=False)
class Guest:
    visitor: Visitor
    seat: int | None = None  # whose view this socket is sent
    outbox: asyncio.Queue[bytes | None] = field(default_factory=asyncio.Queue)

    def send(self, message: dict[str, object]) -> None:
        behind = self.outbox.qsize()
        if behind <= BACKLOG:
            self.outbox.put_nowait(msgspec.json.encode(message) if behind < BACKLOG else None)


def check_access(seating: Seating, visitor: Visitor) -> None:
    """Anyone with its address may watch a match by link. Any other is its owner's alone."""
    if not (seating.by_link or visitor.is_local or seating.seat_of(visitor.token) is not None):
        raise Refused("There is no such match.", 404)


class Room:
    """Orders are taken one at a time, and nobody is told of one until it is committed."""

    def __init__(self, key: str, workers: Workers) -> None:
        self.key = key
        self.users = 0
        self._workers = workers
        self._guests: list[Guest] = []
        self._lock = asyncio.Lock()
        self._seating = Seating()
        self._standing = Standing()
        self._undo_asked: tuple[int, int] | None = None  # by which seat, at which revision

    async def enter(self, guest: Guest) -> None:
        async with self._lock:
            self._seating = await self._workers.run(self.key, Referee.seating, self.key)
            check_access(self._seating, guest.visitor)
            if self._seating.by_link:
                guest.seat = self._seating.seat_of(guest.visitor.token)
            self._check_space(guest)
            self._guests.append(guest)
            await self._refresh([guest])
            self._announce(but=guest)
            await self._move_bots()

    def _check_space(self, guest: Guest) -> None:
        by_link = self._seating.by_link
        alike = sum(other.seat == guest.seat or not by_link for other in self._guests)
        watches = by_link and guest.seat is None
        if alike >= (limits.WATCHERS_PER_MATCH if watches else limits.SOCKETS_PER_SEAT):
            raise Refused("Too many windows are open on this match.", 429)

    def leave(self, guest: Guest) -> None:
        if guest in self._guests:
            self._guests.remove(guest)
            self._announce()

    async def join(self, request: Join, visitor: Visitor) -> None:
        async with self._lock:
            self._seating = await self._workers.run(
                self.key, Referee.join, self.key, request, visitor.token
            )
            for guest in self._guests:
                guest.seat = self._seating.seat_of(guest.visitor.token)
            await self._refresh(self._guests)

    async def obey(self, guest: Guest, order: Order) -> None:
        async with self._lock:
            try:
                await self._obey(guest, order)
                guest.send({"done": order.do})
            except (Stale, MovedOn):
                await self._refresh([guest])
                guest.send({"stale": True})
            except (BadInput, StoreError) as error:
                guest.send({"error": public_words(error)})
            await self._move_bots()

    async def _obey(self, guest: Guest, order: Order) -> None:
        by_link = self._seating.by_link
        match order.do:
            case "sync":
                await self._catch_up(guest, order.revision)
            case "sit" if not by_link:
                self._check_current(order)
                if guest.seat is None:
                    guest.seat = self._standing.to_move
                await self._refresh([guest])
            case _ if guest.seat is None and by_link:
                raise IllegalMove("You are watching, and hold no seat.")
            case _ if guest.seat is None and order.do not in ("undo", "redo"):
                raise IllegalMove("First say who is holding the device.")
            case "hint" | "odds":
                await self._advise(guest, order)
            case "rematch":
                await self._rematch(guest)
            case "undo" | "redo" | "agree" | "refuse" if by_link:
                await self._negotiate(guest, order)
            case "agree" | "refuse" | "sit":
                raise IllegalMove("Nothing has been asked.")
            case _:
                await self._apply(order, guest.seat or 0)

    def _check_current(self, order: Order) -> None:
        if order.revision != self._standing.revision:
            raise Stale

    async def _rematch(self, guest: Guest) -> None:
        self._seating = await self._workers.run(
            self.key, Referee.rematch, self.key, guest.visitor.token
        )
        self._announce()
        guest.send({"go": self._seating.rematch})

    async def _catch_up(self, guest: Guest, revision: int) -> None:
        standing = await self._workers.run(self.key, Referee.look, self.key, ())
        if standing.revision != revision:
            await self._refresh([guest])

    async def _advise(self, guest: Guest, order: Order) -> None:
        assert guest.seat is not None
        asked = (self.key, order.revision, guest.seat)
        if order.do == "odds":
            odds = await self._workers.run(self.key, Referee.odds, *asked)
            guest.send({"odds": odds, "revision": order.revision})
        else:
            hint = await self._workers.run(self.key, Referee.hint, *asked)
            await self._catch_up(guest, order.revision)
            guest.send({"hint": hint})

    async def _negotiate(self, guest: Guest, order: Order) -> None:
        """Between friends an undo is asked for, and happens only if the other agrees."""
        assert guest.seat is not None
        self._check_current(order)
        asker = self._asker()
        if order.do == "redo" or self._standing.finished:
            raise IllegalMove("That cannot be done in a match by link.")
        if order.do == "undo":
            await self._workers.run(self.key, Referee.check_undo, self.key, guest.seat)
            self._undo_asked = guest.seat, order.revision
        elif asker is None or (asker == guest.seat and order.do == "agree"):
            raise IllegalMove("Your friend has not asked to undo.")
        else:
            if order.do == "agree":
                await self._apply(order, asker)
            self._undo_asked = None
        self._announce()

    async def _apply(self, order: Order, seat: int) -> None:
        before = self._standing.revision
        standing = await self._workers.run(
            self.key, Referee.obey, self.key, order, seat, self._viewers()
        )
        await self._publish(standing, before)

    async def _move_bots(self) -> None:
        try:
            while self._standing.awaits_bot and self._guests:
                await self._move_bot()
        except (BadInput, StoreError) as error:
            for guest in self._guests:
                guest.send({"error": public_words(error)})

    async def _move_bot(self) -> None:
        before = self._standing.revision
        try:
            standing = await self._workers.run(
                self.key, Referee.move_bot, self.key, before, self._viewers()
            )
        except (Stale, MovedOn):  # the terminal was quicker
            await self._refresh(self._guests)
        else:
            await self._publish(standing, before)

    async def _publish(self, standing: Standing, before: int) -> None:
        if standing.revision != before + 1:  # moves were made elsewhere, and the logs lack them
            await self._refresh(self._guests)
            return
        self._standing = standing
        for guest in self._guests:
            self._show(guest)

    async def _refresh(self, guests: list[Guest]) -> None:
        """Send these guests the whole picture; and everyone, if the match moved on elsewhere."""
        if not guests:
            return
        known = self._standing.revision
        self._standing = await self._workers.run(self.key, Referee.look, self.key, self._viewers())
        moved = known != self._standing.revision
        for guest in self._guests if moved else guests:
            self._show(guest)

    def _viewers(self) -> set[int | None]:
        if self._seating.by_link:
            return {guest.seat for guest in self._guests}
        if len(self._standing.people) != 1:
            return {None, 0, 1}
        return {*self._standing.people}

    def _show(self, guest: Guest) -> None:
        standing = self._standing
        if not self._seating.by_link:
            guest.seat = self._seat_at_one_device(guest)
        guest.send({"match": msgspec.Raw(standing.frames[guest.seat]), "room": self._about(guest)})

    def _seat_at_one_device(self, guest: Guest) -> int | None:
        """People at one device see the mover's view; with secrets, only after a hand-over."""
        standing = self._standing
        if len(standing.people) < 2:
            return standing.people[0] if standing.people else 0
        if standing.has_secrets and not standing.is_shared and guest.seat != standing.to_move:
            return None
        return standing.to_move

    def _asker(self) -> int | None:
        seat, revision = self._undo_asked or (None, None)
        return seat if revision == self._standing.revision else None

    def _about(self, guest: Guest) -> dict[str, object]:
        seating = self._seating
        has_seat = guest.seat is not None
        is_open = seating.by_link and len(seating.holders) < 2
        return {
            "by_link": seating.by_link,
            "hand_over": not (has_seat or seating.by_link),
            "seat_is_open": is_open,
            "invitation": seating.invitation if is_open and has_seat else None,
            "present": sorted({one.seat for one in self._guests if one.seat is not None}),
            "undo_asked_by": self._asker(),
            "rematch": seating.rematch if seating.by_link else None,
        }

    def _announce(self, but: Guest | None = None) -> None:
        for guest in self._guests if self._seating.by_link else ():
            if guest is not but:
                guest.send({"room": self._about(guest)})


def public_words(error: Exception) -> str:
    """A store's error names a path, which is not a visitor's business."""
    if isinstance(error, StoreError):
        return f"The server could not save this, so it was not played: {error.cause}."
    return str(error)
