"""The service works with whatever store, clock and job runner it is handed."""

import subprocess
import sys
from contextlib import closing

import pytest
from support.commands import not_under_wine
from support.service import Clock, exchange, run, service_in

import wartable
from wartable.play.session import Session
from wartable.service import limits
from wartable.service.jobs import MatchJobs
from wartable.service.messages import NewMatch, Reason, Refused
from wartable.store.matches import MatchStore
from wartable.store.seating import Visitor

ANN = Visitor("ann", is_local=False)


def test_a_whole_match_needs_no_server(tmp_path):
    async def scenario():
        async with service_in(tmp_path, Clock(1_000)) as service:
            key = await service.create(ANN, NewMatch("field", players=["human", "classic"]))
            move = {"do": "play", "revision": 1, "actions": ["capture 1,1"]}
            told = await exchange(service, ANN, key, move, {"do": "resign", "revision": 3})
            return told, await service.list_matches(ANN)

    told, listed = run(scenario())
    frames = [message["match"] for message in told if "match" in message]
    assert [frame["to_move"] for frame in frames[:3]] == [0, 1, 0]
    assert frames[-1]["outcome"]["winner"] == 1
    assert [(one["moves"], one["updated"]) for one in listed["finished"]] == [(3, 1_000)]


def test_matches_stop_counting_as_open_by_the_clock_it_was_given(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MATCHES_PER_VISITOR", 1)
    clock = Clock()

    async def scenario():
        async with service_in(tmp_path, clock) as service:
            await service.create(ANN, NewMatch("field"))
            with pytest.raises(Refused) as refusal:
                await service.create(ANN, NewMatch("field"))
            clock.now += limits.OPEN_DAYS * limits.DAY + 1
            await service.create(ANN, NewMatch("field"))
            return refusal.value.reason

    assert run(scenario()) is Reason.TOO_MANY


def test_two_workers_may_store_the_same_public_replay_at_once(tmp_path, monkeypatch):
    def load():
        match = wartable.new("field", seed=1)
        match.resign(0)
        return Session(match)

    with closing(MatchStore(tmp_path)) as store, closing(MatchStore(tmp_path)) as others_store:
        save, keys = store.save, []

        def save_after_the_other(*arguments):
            keys.append(MatchJobs(others_store, Clock()).add_public_replay(load))
            save(*arguments)

        monkeypatch.setattr(store, "save", save_after_the_other)
        assert [MatchJobs(store, Clock()).add_public_replay(load)] == keys


@not_under_wine("the workaround for Wine's pipes imports multiprocessing")
def test_it_loads_no_web_server_or_process_pool():
    script = "import sys, wartable.service.service; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "wartable.service.room" in loaded
    assert not {"multiprocessing", "starlette", "uvicorn"} & set(loaded)
