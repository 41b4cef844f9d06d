"""Deadlines, and how long players have been away. Time counts only while a server is running."""

from collections.abc import Collection

from wartable.store.database import Database

STALL = 5  # seconds. A longer gap between two checks means that the server was not working

_LAST_CHECK = "(SELECT seen FROM heartbeat)"
_RUNNING = "deadline IS NOT NULL"
_RECENT = f"since > {_LAST_CHECK} - :away_seconds"
# Each kind of timer: its table, the column to move, the rows that are counting, and their start.
_TIMERS = (
    ("rooms", "deadline", _RUNNING, "deadline - move_seconds"),
    ("absences", "since", _RECENT, "since"),
)


def check_deadlines(
    database: Database, now: float, started: float, away_seconds: float
) -> tuple[set[str], list[str]]:
    """Give back any downtime. Returns the keys whose times were moved, and the overdue ones.

    `started` is when this server started. An absence stops counting after `away_seconds`.
    """
    values = {"now": now, "started": started, "away_seconds": away_seconds}
    with database.transaction() as sql:
        counting = f"SELECT 1 FROM rooms WHERE {_RUNNING} UNION ALL "
        if not sql.execute(f"{counting} SELECT 1 FROM absences WHERE {_RECENT}", values).fetchone():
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
    with database.transaction() as sql:
        return dict(sql.execute("SELECT seat, since FROM absences WHERE key = ?", (key,)))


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
