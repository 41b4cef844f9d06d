"""Who holds the seats of a match that was begun in the browser, on what terms, and until when.

Only the hashes of visitors' tokens and of seat links are stored, so a copy of the database does
not let anyone take a player's seat.
"""

import hashlib
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass, field

import msgspec

from wartable.play.pauses import pauses_since, steps_of
from wartable.play.session import Session
from wartable.store.database import Database

# For each pause, before a clock starts. To wait for Continue would let a player stall for ever.
LOOK_SECONDS = 10
STALL = 5  # seconds. A longer gap between two checks means that the server was not working

_LAST_CHECK = "(SELECT seen FROM heartbeat)"
# Each kind of timer: its table, the column to move, the rows that are counting, and their start.
_TIMERS = (
    ("rooms", "deadline", "deadline IS NOT NULL", "deadline - move_seconds"),
    ("absences", "since", f"since > {_LAST_CHECK} - :away_seconds", "since"),
)


@dataclass(frozen=True)
class Visitor:
    token: str  # hashed
    is_local: bool  # this is the owner of the data folder, who also has the terminal's matches

    def may_open(self, seating: "Seating") -> bool:
        """Anyone with its address may watch a match by link. Any other is its owner's alone."""
        return seating.by_link or self.is_local or seating.seat_of(self.token) is not None


TERMINAL = Visitor("", is_local=True)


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


def check_deadlines(
    database: Database, now: float, started: float, away_seconds: float
) -> tuple[set[str], list[str]]:
    """Give back any downtime. Returns the keys whose times were moved, and the overdue ones.

    Time counts only while a server is running. `started` is when this one started. An absence
    stops counting after `away_seconds`.
    """
    values = {"now": now, "started": started, "away_seconds": away_seconds}
    counting = [f"SELECT 1 FROM {table} WHERE {rows}" for table, _, rows, _ in _TIMERS]
    if not database.read(" UNION ALL ".join(counting) + " LIMIT 1", values):
        return set(), []
    moved: set[str] = set()
    with database.transaction(writing=True) as sql:
        for table, column, is_counting, start in _TIMERS:
            counted_to = f"max({start}, {_LAST_CHECK})"
            was_down = f"{is_counting} AND {counted_to} < max(:started, :now - {STALL})"
            keys = sql.execute(f"SELECT key FROM {table} WHERE {was_down}", values)
            moved.update(key for (key,) in keys)
            later = f"{column} + (:now - {counted_to})"
            sql.execute(f"UPDATE {table} SET {column} = {later} WHERE {was_down}", values)
        sql.execute("UPDATE heartbeat SET seen = :now", values)
        overdue = sql.execute("SELECT key FROM rooms WHERE deadline <= :now", values)
        return moved, [key for (key,) in overdue]


def absences(database: Database, key: str) -> dict[int, float]:
    """When each seat that is away left."""
    return dict(database.read("SELECT seat, since FROM absences WHERE key = ?", (key,)))


def save_absences(database: Database, key: str, away: Collection[int], now: float) -> None:
    """Exactly these seats are away. One that was away already keeps its time."""
    known = absences(database, key)
    if known.keys() == set(away):
        return
    with database.transaction(writing=True) as sql:
        back = [(key, seat) for seat in known if seat not in away]
        sql.executemany("DELETE FROM absences WHERE key = ? AND seat = ?", back)
        gone = [(key, seat, now) for seat in away]
        sql.executemany("INSERT OR IGNORE INTO absences VALUES (?, ?, ?)", gone)
