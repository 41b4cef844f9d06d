"""Who is asking, and the connection on which they get a match's messages."""

import asyncio
from dataclasses import dataclass, field

import msgspec

from wartable.play.seating import Seating
from wartable.service.messages import NO_SUCH_MATCH, Reason, Refused

BACKLOG = 200  # messages that a slow connection may fall behind by, before it must reconnect


@dataclass(frozen=True)
class Visitor:
    token: str  # hashed
    is_local: bool  # this is the owner of the data folder, who also has the terminal's matches

    def check_access(self, seating: Seating) -> None:
        """Anyone with its address may watch a match by link. Any other is its owner's alone."""
        if not (seating.by_link or self.is_local or seating.seat_of(self.token) is not None):
            raise Refused(NO_SUCH_MATCH, Reason.NOT_FOUND)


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
