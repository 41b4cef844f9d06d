import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wartable import IllegalMove, Match
from wartable.config.settings import Settings
from wartable.engine.registry import find_game
from wartable.engine.saves import dumps
from wartable.play.session import Session
from wartable.store.database import StoreError
from wartable.store.matches import MatchStore, MovedOn


@pytest.fixture
def store(tmp_path):
    with closing(MatchStore(tmp_path)) as opened:
        yield opened


def sit(name, *players, **changes):
    game = find_game(name)
    return Session(Match(game, Settings(game, changes=changes).options(), 7, players=players))


def move(session):
    session.play(session.match.bot_move("random"))


def test_what_is_loaded_is_what_was_saved_after_any_run_of_changes(store):
    @given(st.lists(st.sampled_from([move, move, Session.undo, Session.redo, None]), max_size=40))
    def check(changes):
        session = sit("skywars", "human")
        for change in [*changes, None]:
            if change is None:
                store.save(session)
                assert dumps(store.load(session.key).match) == dumps(session.match)
                continue
            with suppress(IllegalMove):
                change(session)

    check()


def test_a_move_writes_the_same_rows_however_long_the_game(store):
    session, written = sit("skywars", "human", spawn_chance=0), []
    for _ in range(200):
        move(session)
        store.save(session)
        with store.database.transaction() as sql:
            written.append(sql.total_changes)
    assert written[-1] - written[-2] == written[2] - written[1] == 2


def test_a_second_window_cannot_overwrite_the_first(store):
    first = sit("field", "human", "classic")
    store.save(first)
    second = store.load(first.key)
    first.play("capture 1,1")
    store.save(first)
    second.play("capture 2,2")
    with pytest.raises(MovedOn):
        store.save(second)
    assert dumps(store.load(first.key).match) == dumps(first.match)


def test_a_newer_schema_is_refused_and_left_alone(store):
    with closing(sqlite3.connect(store.database.path)) as sql:
        sql.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="a newer Wartable"):
        store.save(sit("skywars", "human"))


def test_undo_takes_back_the_bots_answer_too():
    session = sit("field", "human", "classic")
    for _ in range(4):
        move(session)
    session.undo()
    assert (session.match.to_move, session.match.view(0)["turn"]) == (0, 2)
    session.redo()
    assert not session.match.can_redo


def test_a_bots_opening_move_is_not_a_persons_to_undo():
    session = sit("field", "classic", "human")
    move(session)
    with pytest.raises(IllegalMove, match="nothing to undo"):
        session.undo()
    assert (session.match.to_move, session.match.assists) == (1, set())


def test_a_window_that_only_looks_costs_the_other_no_move(store):
    first = sit("field", "human", "classic")
    store.save(first)
    store.save(store.load(first.key))
    first.play("capture 1,1")
    store.save(first)
    assert store.load(first.key).match.to_move == 1


def test_a_folder_that_cannot_exist_holds_no_matches(tmp_path):
    assert MatchStore(tmp_path / ("x" * 300)).recent(False, 1) == []
