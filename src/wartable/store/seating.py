"""Who holds the seats of a match that was begun in the browser, and on what terms.

Only the hashes of visitors' tokens and of seat links are stored, so a copy of the database does
not let anyone take a player's seat.
"""

import hashlib
import sqlite3
from dataclasses import dataclass, field

import msgspec

from wartable.play.session import Session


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
        is_full = not self.free_seats(session.people)
        has_choice = is_full and session.awaits_person() and not session.is_shared()
        self.deadline = now + self.move_seconds if self.move_seconds and has_choice else None


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def read_seating(sql: sqlite3.Connection, key: str) -> Seating:
    room = sql.execute(
        "SELECT invitation, rematch, move_seconds, deadline, details FROM rooms WHERE key = ?",
        (key,),
    ).fetchone()
    if room is None:
        return Seating()
    invitation, rematch, move_seconds, deadline, stored = room
    try:
        details = msgspec.json.decode(stored, type=Details)
    except (msgspec.DecodeError, TypeError):  # the seats matter more than these
        details = Details()
    seating = Seating({}, invitation, rematch, move_seconds, deadline, details)
    for visitor, seat, is_first, is_listed in sql.execute(
        "SELECT visitor, seat, is_first, is_listed FROM devices WHERE key = ?", (key,)
    ):
        if is_first:
            seating.holders[seat] = visitor
        else:
            seating.devices[visitor] = seat
        if not is_listed:
            seating.cleared.add(seat)
    return seating


def match_before(sql: sqlite3.Connection, key: str) -> str | None:
    """The match of which this one is the rematch."""
    row = sql.execute("SELECT key FROM rooms WHERE rematch = ?", (key,)).fetchone()
    return row[0] if row else None


def set_rematch(sql: sqlite3.Connection, key: str, rematch: str) -> None:
    sql.execute("UPDATE rooms SET rematch = ? WHERE key = ?", (rematch, key))


def write_seating(sql: sqlite3.Connection, key: str, seating: Seating) -> None:
    details = msgspec.json.encode(seating.details).decode()
    room = seating.invitation, seating.rematch, seating.move_seconds, seating.deadline, details
    sql.execute("DELETE FROM rooms WHERE key = ?", (key,))
    sql.execute("INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?)", (key, *room))
    sql.executemany(
        "INSERT INTO devices VALUES (?, ?, ?, ?, ?)",
        [
            (key, visitor, seat, visitor not in seating.devices, seat not in seating.cleared)
            for visitor, seat in seating.seats().items()
        ],
    )
