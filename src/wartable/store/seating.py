"""Reads and writes who holds the seats of a match."""

import sqlite3

import msgspec

from wartable.play.seating import Details, Seating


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
