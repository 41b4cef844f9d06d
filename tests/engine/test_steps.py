"""A game's actions are never taken for the engine's own steps, and a turn is undone whole."""

import pytest
from support import tally

import wartable
from wartable import IllegalMove
from wartable.engine.saves import dumps, loads
from wartable.engine.steps import Move, Reroll, Resignation
from wartable.play.session import Session


@pytest.fixture
def match(monkeypatch):
    tally.install(monkeypatch, "FIRST")
    return wartable.new("tally", seed=1)


@pytest.mark.parametrize("action", tally.ACTIONS)
def test_one_undo_takes_back_one_move_whatever_its_name(match, action):
    for _ in range(3):
        match.play(action)
    match.undo()
    for one in (match, loads(dumps(match))):
        assert (one.view(0)["points"], one.outcome) == (2, None)


def test_a_record_keeps_a_reroll_apart_from_an_action_of_the_same_name(match):
    match.play("reroll 1")
    match.reroll()
    match.play("resign 0")
    match.resign(0)
    loaded = loads(dumps(match))
    assert [type(step) for step in loaded.steps] == [Move, Reroll, Move, Resignation]
    assert (loaded.view(0), loaded.outcome.winner) == (match.view(0), 1)


@pytest.mark.parametrize(
    ("seat", "seen"), [(0, ["public", "private"]), (1, ["public"]), (None, ["public"])]
)
def test_an_event_for_nobody_goes_to_nobody(match, seat, seen):
    match.play("reroll ones")
    for events in (match.events(seat), match.history(seat), match.latest_events(seat, 9)):
        assert [event["kind"] for event in events] == seen


def session_of(game, *players, **options):
    match = wartable.new(game, seed=1, **options)
    match.assign_seats(match.names, players)
    return Session(match)


def play_turn(session):
    match = session.match
    session.play(match.legal()[0])
    while match.is_mid_turn:
        session.play(match.legal()[0])


SET_UPS = [("battleship", {}), ("armies", {"draft": True})]


@pytest.mark.parametrize(("game", "options"), SET_UPS)
def test_a_fleet_or_a_draft_is_undone_and_redone_whole(game, options):
    session = session_of(game, "human", "human", **options)
    play_turn(session)
    actions, done = session.match.move_count, session.match.view(0)
    session.undo()
    assert (actions > 1, session.match.move_count) == (True, 0)
    session.redo()
    assert (session.match.move_count, session.match.view(0)) == (actions, done)


@pytest.mark.parametrize(("game", "options"), SET_UPS)
def test_undo_in_the_middle_of_a_turn_starts_that_turn_again(game, options):
    session = session_of(game, "human", "human", **options)
    play_turn(session)
    start = session.match.move_count
    for _ in range(2):
        session.play(session.match.legal()[0])
    session.undo()
    assert (session.match.move_count, session.match.to_move) == (start, 1)


def test_asking_whether_a_seat_may_undo_changes_nothing():
    session = session_of("field", "human", "human")
    play_turn(session)
    before = dumps(session.match)
    assert (session.can_undo(0), session.can_undo(1)) == (True, False)
    with pytest.raises(IllegalMove, match="nothing to undo"):
        session.undo(1)
    assert dumps(session.match) == before
