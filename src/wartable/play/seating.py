"""Who holds the seats of a match that was begun in the browser, and on what terms.

Only the hashes of visitors' tokens and of seat links are stored, so a copy of the database does
not let anyone take a player's seat.
"""

import hashlib
from dataclasses import dataclass, field

import msgspec

from wartable.play.pauses import pauses_since, steps_of
from wartable.play.session import Session

# For each pause, before a clock starts. To wait for Continue would let a player stall for ever.
LOOK_SECONDS = 10


class UndoRequest(msgspec.Struct):
    seat: int
    moves: list[str]  # in words
    agreed: set[int]  # this includes the seat that asked


class Details(msgspec.Struct, omit_defaults=True):
    """The settings that no query searches for. They are stored together, as JSON."""

    advice: bool = True  # whether hints and odds are allowed
    odds_users: set[int] = set()
    seat_links: dict[int, str] = {}
    wins: dict[int, int] = {}  # by seat, in the earlier matches of a run of rematches
    rematch_wanted_by: set[int] = set()
    rematch_declined_by: int | None = None
    undo: UndoRequest | None = None


@dataclass
class Seating:
    holders: dict[int, str] = field(default_factory=dict)  # the visitor who first took each seat
    invitation: str | None = None  # only a match played by link has one
    rematch: str | None = None
    move_seconds: int | None = None
    deadline: float | None = None  # of the move, while a clock runs
    details: Details = field(default_factory=Details)
    devices: dict[str, int] = field(default_factory=dict)  # visitors who came by a seat's link
    cleared: set[int] = field(default_factory=set)  # seats that took the match off their list

    @property
    def by_link(self) -> bool:
        return self.invitation is not None

    def seats(self) -> dict[str, int]:
        """The seat of each visitor who has one."""
        return {visitor: seat for seat, visitor in self.holders.items()} | self.devices

    def seat_of(self, visitor: str) -> int | None:
        return self.seats().get(visitor)

    def free_seats(self, people: list[int]) -> list[int]:
        return [seat for seat in people if seat not in self.holders]

    def forget_rematch(self) -> None:
        """The rematch was deleted, so another needs everyone's agreement again."""
        self.rematch = None
        self.details.rematch_wanted_by.clear()

    def restart_clock(self, session: Session, now: float) -> None:
        """A clock runs once every seat is taken, and only while one person has a move to choose."""
        match, is_full = session.match, not self.free_seats(session.people)
        has_choice = is_full and session.awaits_person() and not session.is_shared()
        self.deadline = now + self.move_seconds if self.move_seconds and has_choice else None
        if self.deadline and match.may_pause:
            last_move = max(steps_of(match, [match.to_move]), default=0)
            self.deadline += LOOK_SECONDS * len(pauses_since(match, None, last_move))


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
