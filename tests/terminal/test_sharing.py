"""Two people at one screen, and two windows on one match."""

from contextlib import closing

from support.commands import piped

import wartable
from wartable.store.matches import MatchStore
from wartable.terminal.screen import ScrollingScreen


def resumed(game, *actions, typed):
    match = wartable.new(game, seed=1)
    for action in actions:
        match.play(action)
    match.save("start.json")
    return piped("resume", "start.json", typed=typed)


def test_a_move_typed_at_the_hand_over_does_not_open_the_screen():
    ran = resumed("battleship", "auto", "auto", typed=["", "a1", "b2", "c3", "save end.json"])
    assert ran.out.count("without typing") == 1  # A1 hits, B2 misses, and C3 is too late
    assert wartable.load("end.json").to_move == 1


def test_the_log_leaves_no_secret_on_a_screen_that_cannot_be_wiped():
    ran = resumed("battleship", "auto", "auto", typed=["", "log", "save end.json"])
    match = wartable.load("end.json")
    own, public = ({match.game.tell(e, match.names) for e in match.history(s)} for s in (0, None))
    said = " ".join(ran.out.split())
    assert {told for told in own if told in said} == public != own


def test_undo_typed_at_its_own_question_opens_no_other():
    ran = resumed("field", "capture 1,1", typed=[*["undo"] * 400, "y", "save end.json"])
    assert (ran.status, ran.err) == (0, "")
    assert not wartable.load("end.json").can_undo


def test_a_match_deleted_elsewhere_is_saved_anew(monkeypatch):
    read = ScrollingScreen.read

    def delete_then_read(screen, question, complaint):
        monkeypatch.setattr(ScrollingScreen, "read", read)
        with closing(MatchStore()) as store:
            store.delete(store.recent(False, 1)[0].key)
        return read(screen, question, complaint)

    monkeypatch.setattr(ScrollingScreen, "read", delete_then_read)
    assert resumed("skywars", typed=["1"]).status == 0
    with closing(MatchStore()) as store:
        assert store.recent(False, 1)[0].is_imported  # or a record could win its opener a level
    assert "Move 2:" in piped("resume", typed=["1"]).out
