"""The two ways in which SQLite's write-ahead log could lose a move."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

import wartable
from wartable.play.session import Session
from wartable.store import database
from wartable.store.matches import MatchStore


def pragma(store, name):
    with store.database.transaction() as sql:
        return sql.execute(f"PRAGMA {name}").fetchone()[0]


def mount(place, system):
    return SimpleNamespace(mountpoint=str(place), fstype=system, opts="rw")


@pytest.mark.parametrize(
    ("outer", "inner", "mode"), [("ext4", "nfs4", "delete"), ("cifs", "ext4", "wal")]
)
def test_a_network_folder_has_no_write_ahead_log(tmp_path, monkeypatch, outer, inner, mode):
    folder, session = tmp_path / "home" / "data", Session(wartable.new("field"))
    with closing(MatchStore(folder)) as store:
        store.save(session)
    mounts = [mount(tmp_path, outer), mount(folder.parent, inner), mount(f"{folder}2", "nfs")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    with closing(MatchStore(folder)) as store:
        assert pragma(store, "journal_mode") == mode
        assert store.load(session.key).match.seed == session.match.seed


def test_the_log_stays_short_and_nobody_can_commit_during_a_checkpoint(tmp_path, monkeypatch):
    connect, could_write = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(store.database.path, timeout=0)) as other:
                try:
                    could_write.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def watched(*arguments, **settings):
        connection = connect(*arguments, **settings)
        connection.set_trace_callback(try_to_write)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    monkeypatch.setattr(database, "LOG_BYTES", 200_000)
    session = Session(wartable.new("skywars", seed=1, spawn_chance=0))
    with closing(MatchStore(tmp_path)) as store:
        for _ in range(100):
            session.play("passive")
            store.save(session)
        assert pragma(store, "wal_autocheckpoint") == 0
        assert (tmp_path / "wartable.sqlite3-wal").stat().st_size < 300_000
        assert store.load(session.key).match.move_count == 100
    assert 2 < len(could_write) < 20
    assert not any(could_write)
