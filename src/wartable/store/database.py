"""Opens the SQLite file, keeps each commit safe, and brings the schema up to date."""

import os
import sqlite3
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from wartable.engine.errors import Fault, printable

FILE_NAME = "wartable.sqlite3"
LOG_BYTES = 4 << 20  # a longer write-ahead log is copied into the database, and begun again
NETWORK_SYSTEMS = {
    *("9p", "afpfs", "afs", "beegfs", "ceph", "cifs", "gpfs", "lustre", "nfs", "nfs4", "smb3"),
    *("smbfs", "vboxsf", "webdav", "fuse.glusterfs", "fuse.rclone", "fuse.sshfs"),
}

# The schema's version is the number of these that have run. Add to the list; never edit an entry.
MIGRATIONS = (
    """
    CREATE TABLE matches (
        key TEXT PRIMARY KEY,
        game TEXT NOT NULL,
        names TEXT NOT NULL,
        players TEXT NOT NULL,
        position INTEGER NOT NULL,
        rerolls INTEGER NOT NULL,
        assists TEXT NOT NULL,
        moves INTEGER NOT NULL,
        finished INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        updated REAL NOT NULL
    );
    CREATE INDEX matches_by_age ON matches (finished, updated);
    -- Apart from the match's row, so that a move never rewrites a large map.
    CREATE TABLE setups (
        key TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        rules_version INTEGER NOT NULL,
        seed TEXT NOT NULL,
        options TEXT NOT NULL
    );
    CREATE TABLE steps (
        key TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        number INTEGER NOT NULL,
        action TEXT NOT NULL,
        PRIMARY KEY (key, number)
    ) WITHOUT ROWID
    """,
    """
    -- A match with no room was begun in the terminal.
    CREATE TABLE rooms (
        key TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        invitation TEXT,
        rematch TEXT
    );
    CREATE TABLE seats (
        key TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        visitor TEXT NOT NULL,
        PRIMARY KEY (key, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_visitor ON seats (visitor)
    """,
    """
    -- Both are JSON. A match that ended before this column came has no result yet.
    ALTER TABLE matches ADD COLUMN result TEXT;
    ALTER TABLE matches ADD COLUMN notes TEXT NOT NULL DEFAULT '{}';
    CREATE INDEX setups_by_seed ON setups (seed)
    """,
    """
    -- A seat may now be held on several devices.
    CREATE TABLE devices (
        key TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        visitor TEXT NOT NULL,
        seat INTEGER NOT NULL,
        is_first INTEGER NOT NULL,
        is_listed INTEGER NOT NULL,
        PRIMARY KEY (key, visitor)
    ) WITHOUT ROWID;
    INSERT INTO devices SELECT key, visitor, seat, 1, 1 FROM seats;
    DROP TABLE seats;
    CREATE INDEX devices_by_visitor ON devices (visitor);
    ALTER TABLE rooms ADD COLUMN move_seconds INTEGER;
    ALTER TABLE rooms ADD COLUMN deadline REAL;
    ALTER TABLE rooms ADD COLUMN details TEXT NOT NULL DEFAULT '{}';
    CREATE INDEX rooms_by_deadline ON rooms (deadline) WHERE deadline IS NOT NULL;
    -- When a server last looked at the clocks.
    CREATE TABLE heartbeat (seen REAL NOT NULL);
    INSERT INTO heartbeat VALUES (0)
    """,
    """
    -- The seats of a match by link that have no window open.
    CREATE TABLE absences (
        key TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        since REAL NOT NULL,
        PRIMARY KEY (key, seat)
    ) WITHOUT ROWID;
    CREATE INDEX absences_by_age ON absences (since);
    CREATE INDEX rooms_by_rematch ON rooms (rematch) WHERE rematch IS NOT NULL
    """,
    "ALTER TABLE matches ADD COLUMN stand_ins TEXT NOT NULL DEFAULT '{}'",
)


class StoreError(Fault):
    """The database cannot be read or written. What it held before is untouched."""

    def __init__(self, cause: str, path: str = "") -> None:
        super().__init__(cause, path)
        self.cause = cause
        self.path = path

    def __str__(self) -> str:
        return f"{printable(self.path)}: {self.cause}." if self.path else self.cause


def data_folder() -> Path:
    if chosen := os.environ.get("WARTABLE_DATA"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("wartable", appauthor=False)


class Database:
    """One connection, opened on first use and shared between threads."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / FILE_NAME
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Database"], tuple[Path]]:
        """Another process opens a connection of its own."""
        return Database, (self.path.parent,)

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                connection = self._connection = self._connection or self._open()
                with connection:
                    connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                    yield connection
                if writing:
                    checkpoint_if_due(connection, self.path)
        except (sqlite3.Error, OSError) as error:
            raise StoreError(_cause(error), str(self.path)) from error

    def read(self, query: str, values: Sequence[object] | Mapping[str, object] = ()) -> list[Any]:
        with self.transaction() as sql:
            return sql.execute(query, values).fetchall()

    def read_one(self, query: str, *values: object) -> Any:
        """The first value of the first row, or None if there is no row."""
        rows = self.read(query, values)
        return rows[0][0] if rows else None

    def write(self, statement: str, *values: object) -> None:
        with self.transaction(writing=True) as sql:
            sql.execute(statement, values)

    def check_writable(self) -> None:
        """SQLite opens a read-only file without complaint, so only a real write will tell."""
        self.write(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _keep_private(self.path)
        connection = sqlite3.connect(
            self.path, timeout=10, isolation_level=None, check_same_thread=False
        )
        # Damaged text in one row must not fail a query for many.
        connection.text_factory = lambda data: data.decode(errors="replace")
        try:
            choose_journal(connection, self.path.parent)
            connection.execute("PRAGMA foreign_keys = ON")
            _migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection


def _keep_private(path: Path) -> None:
    """The folder may be open to other accounts. SQLite gives its logs the database's mode."""
    with suppress(FileExistsError):  # closing an existing file would drop this process's locks
        path.touch(mode=0o600, exist_ok=False)
    for ending in ("", "-wal", "-shm"):
        with suppress(OSError):  # it may be absent, or on a disk that has no modes
            file = path.with_name(path.name + ending)
            file.chmod(file.stat().st_mode & 0o700)


def _cause(error: sqlite3.Error | OSError) -> str:
    """SQLite may call a full disk or a read-only folder an I/O error, or a file it cannot open."""
    if isinstance(error, OSError):
        return str(error.strerror)
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return f"{error}; check that the data folder can be written and that its disk has room"
    return str(error)


def _migrate(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA user_version").fetchone()[0] == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise sqlite3.DatabaseError(
                f"a newer Wartable wrote this (schema {version}; this one knows {len(MIGRATIONS)})"
            )
        for migration in MIGRATIONS[version:]:
            for statement in migration.split(";"):  # executescript would commit halfway
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def choose_journal(connection: sqlite3.Connection, folder: Path) -> None:
    """The write-ahead log is faster, but needs shared memory, which is not always there.

    A network folder has none, and neither does Python in a browser. https://sqlite.org/wal.html
    explains this hazard, and the one in `checkpoint_if_due`.
    """
    if sys.platform == "emscripten" or is_on_network(folder):
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.execute("PRAGMA synchronous = FULL")
        return
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # If a new file is busy, another process is setting the same mode, and that will last.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    # A commit then survives any kill. A power cut may cost the last ones, never the file.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA wal_autocheckpoint = 0")
    connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")


def checkpoint_if_due(connection: sqlite3.Connection, path: Path) -> None:
    """Copy a long log into the database, while no other process can write.

    Up to SQLite 3.51.2, a checkpoint that starts as another process commits can lose commits.
    SQLite's automatic checkpoints take no write lock, so they are off.
    """
    with suppress(sqlite3.Error, OSError):  # the commit stands, and the next one will try again
        if Path(f"{path}-wal").stat().st_size > LOG_BYTES:
            with connection, closing(sqlite3.connect(path)) as copier:
                connection.execute("BEGIN IMMEDIATE")
                copier.execute("PRAGMA wal_checkpoint(PASSIVE)")


def is_on_network(folder: Path) -> bool:
    import psutil

    try:
        mounts = psutil.disk_partitions(all=True)
    except OSError:
        return False
    folder = folder.resolve()
    above = [mount for mount in mounts if folder.is_relative_to(mount.mountpoint)]
    if not above:
        return folder.drive.startswith("\\\\")  # a Windows share
    # Of two mounts at one place, the later hides the earlier.
    nearest = max(reversed(above), key=lambda mount: len(mount.mountpoint))
    return nearest.fstype in NETWORK_SYSTEMS or "remote" in nearest.opts.split(",")
