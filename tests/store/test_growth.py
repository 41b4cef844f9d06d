"""Late in a long match, a move, an undo or a refusal does no more work than early on."""

import random
import time
from contextlib import closing

import pytest

import wartable
from wartable import IllegalMove
from wartable.engine.saves import dumps, loads
from wartable.service.commands import Sender, perform
from wartable.service.jobs import MatchJobs
from wartable.service.messages import Command, NewMatch
from wartable.service.new_match import create
from wartable.store.matches import MatchStore


@pytest.mark.parametrize(
    ("game", "options"), [("skywars", {"spawn_chance": 0.1}), ("armies", {"draft": True})]
)
def test_the_latest_events_are_the_end_of_the_history(game, options):
    match, dice = wartable.new(game, seed=1, **options), random.Random(1)
    for _ in range(60):
        if match.can_undo and (match.outcome or dice.random() < 0.1):
            match.undo()
        elif dice.random() < 0.1:
            match.reroll()
        else:
            match.play(match.bot_move("random"))
        before = dumps(match)
        for seat in (0, None):
            for most in (1, 5, 500):
                assert match.latest_events(seat, most) == list(match.history(seat))[-most:]
        assert dumps(match) == before


def test_playing_on_between_undos_keeps_few_copies():
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    for _ in range(500):
        for _ in range(11):
            match.play("passive")
        match.undo()
    assert len(match._timeline.checkpoints) < 30
    for moves in reversed(range(5_000)):
        match.undo()
        assert match.view(0)["moves"] == moves


def test_loading_leaves_checkpoints_that_reading_the_log_keeps():
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    for _ in range(2_000):
        match.play("passive")
    loaded = loads(dumps(match))
    loaded.latest_events(0, 500)
    assert loaded._timeline.checkpoints[-1][0] == 1_992
    loaded.undo()
    assert loaded.view(0)["moves"] == 1_999


def test_the_server_replays_no_whole_match_to_undo_or_refuse(tmp_path, monkeypatch):
    jobs = MatchJobs(MatchStore(tmp_path), time.time)
    with closing(jobs.store):
        key = create(jobs, NewMatch("skywars", changes={"spawn_chance": "0"}), "ann")
        perform(jobs, key, Command("play", 1, ["passive"] * 3), Sender(0, [0]))
        monkeypatch.delattr(MatchStore, "load")
        monkeypatch.delattr(wartable.Match, "history")
        with pytest.raises(IllegalMove):
            perform(jobs, key, Command("redo", 2), Sender(0, [0]))
        assert jobs.session(key).can_undo(0)
        assert jobs.session(key).is_stored()
        assert perform(jobs, key, Command("undo", 2), Sender(0, [0])).snapshot.revision == 3
