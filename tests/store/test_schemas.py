"""Databases that people already have open whole."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from wartable.service.jobs import MatchJobs
from wartable.service.listing import list_matches
from wartable.store.database import MIGRATIONS
from wartable.store.matches import MatchStore
from wartable.store.seating import TERMINAL, UndoRequest, Visitor, absences

SAMPLES = Path(__file__).parents[1] / "samples"


def restored(folder, version):
    store = MatchStore(folder / str(version))
    store.database.path.parent.mkdir()
    with closing(sqlite3.connect(store.database.path)) as sql:
        sql.executescript((SAMPLES / f"database-schema-{version}.sql").read_text("utf-8"))
    return closing(store)


def schema(store):
    with store.database.transaction() as sql:
        version = sql.execute("PRAGMA user_version").fetchone()
        return version, sorted(sql.execute("SELECT name, sql FROM sqlite_master"))


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_database_of_each_schema_opens_whole_and_plays_on(tmp_path, version):
    with restored(tmp_path, version) as store, closing(MatchStore(tmp_path)) as new:
        assert schema(store) == schema(new)
        listed = [[one.key for one in store.recent(over, 9)] for over in (False, True)]
        assert listed == [["undone"], ["finished"]]
        assert store.load("finished").match.outcome.winner == 1
        session = store.load("undone")
        record = session.match.to_record()
        assert (record.seed, record.names) == (str(2**64 - 1), ["Zoë"])
        assert record.actions == ["passive", "reroll 1", "passive", "passive"]
        assert (record.position, record.rerolls, record.assists) == (3, 1, ["reroll", "undo"])
        session.redo()
        store.save(session)
        assert store.load("undone").match.view(0)["moves"] == 3


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_match_that_ended_under_any_schema_is_listed_with_its_result(tmp_path, version):
    with restored(tmp_path, version) as store:
        [entry] = list_matches(MatchJobs(store, time.time), TERMINAL, page=0)["finished"]
    assert (entry["result"].verdict, entry["updated"]) == ("Computer wins!", 1790000000)


def test_who_used_help_is_kept_in_a_database_of_schema_3(tmp_path):
    with restored(tmp_path, 3) as store:
        assert store.load("linked").help_used() == "Bob used hints."


@pytest.mark.parametrize("version", range(2, len(MIGRATIONS) + 1))
def test_friends_keep_their_seats(tmp_path, version):
    with restored(tmp_path, version) as store:
        seating = store.seating("linked")
        assert (seating.holders, seating.invitation) == ({0: "ann", 1: "bob"}, "invitation")
        assert seating.details.advice == (version < 4)
        assert [one.key for one in store.recent(False, 9, Visitor("bob", False))] == ["linked"]
        match = store.load("linked").match
        assert (match.names, match.to_move) == (("Ann", "Bob"), 1)


def test_a_clock_a_second_device_and_a_score_are_kept_in_a_database_of_schema_4(tmp_path):
    with restored(tmp_path, 4) as store:
        seating = store.seating("linked")
    assert (seating.move_seconds, seating.deadline) == (86_400, 1790086400)
    assert (seating.seat_of("phone"), seating.details.wins) == (0, {0: 2, 1: 1})


def test_an_absence_and_a_request_to_undo_are_kept_in_a_database_of_schema_5(tmp_path):
    with restored(tmp_path, 5) as store:
        assert absences(store.database, "linked") == {1: 1790000060}
        assert store.seating("linked").details.undo == UndoRequest(0, ["Ann's whole fleet."], {0})
