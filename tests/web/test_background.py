"""Uploads, lists of moves and reviews, which are done in slices."""

import asyncio

import pytest
from support.service import Clock, exchange, run, service_in

import wartable
from wartable.analysis import review
from wartable.analysis.review_text import story
from wartable.engine.saves import dumps
from wartable.service import background, limits, replays
from wartable.service.messages import NewMatch, Refused, Upload
from wartable.store.seating import Visitor
from wartable.web import routes

ANN, BOB = Visitor("ann", is_local=True), Visitor("bob", is_local=True)


@pytest.fixture(autouse=True)
def _one_step_to_a_slice(monkeypatch):
    monkeypatch.setattr(background, "SLICE_SECONDS", 0)


@pytest.fixture
def begun(monkeypatch):
    """The matches whose review was begun."""
    matches = []

    def reviewing(match):
        matches.append(match)
        return review.reviewing(match)

    monkeypatch.setattr(replays, "reviewing", reviewing)
    return matches


def flight(moves):
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    for _ in range(moves):
        match.play("passive")
    match.resign(0)
    return match


def record(moves):
    return Upload("game.json", dumps(flight(moves)))


async def pass_turns(turns=20):
    for _ in range(turns):
        await asyncio.sleep(0)


def test_a_review_is_computed_once_for_all_who_ask_and_tells_its_progress(tmp_path, begun):
    async def scenario():
        async with service_in(tmp_path) as service:
            key = await service.upload(ANN, record(30))
            bobs, shares = asyncio.create_task(service.review(BOB, key)), []
            while "progress" in (anns := await service.review(ANN, key, wait_seconds=0)):
                shares.append(anns["progress"])
            return shares, [anns, await bobs, await service.review(ANN, key)]

    shares, answers = run(scenario())
    assert len(begun) == 1
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < 0.9 < shares[-1] <= 1
    stories = [story(begun[0], one) for one in review.review(begun[0])]
    assert answers == [{"seats": stories}] * 3


def test_a_match_that_is_undone_and_ends_again_gets_a_new_review(tmp_path):
    async def scenario():
        async with service_in(tmp_path) as service:
            key = await service.upload(ANN, record(2))
            before = await service.review(ANN, key)
            await exchange(service, ANN, key, {"do": "undo", "revision": 1})
            with pytest.raises(Refused, match="Until a match ends"):
                await service.review(ANN, key)
            move = {"do": "play", "revision": 2, "actions": ["passive"]}
            await exchange(service, ANN, key, move, {"do": "resign", "revision": 3})
            return before, await service.review(ANN, key)

    assert [one["seats"][0].verdict[:12] for one in run(scenario())] == [
        "You scored 2",
        "You scored 3",
    ]


def test_the_time_limit_ends_an_upload_but_not_a_review(tmp_path, monkeypatch):
    async def scenario():
        async with service_in(tmp_path) as service:
            key = await service.upload(ANN, record(5))
            monkeypatch.setattr(limits, "JOB_SECONDS", -1)
            with pytest.raises(Refused, match="more than the limit"):
                await service.upload(ANN, record(6))
            return await service.review(ANN, key)

    assert run(scenario())["seats"]


def test_a_review_stops_soon_after_its_page_leaves_and_can_be_asked_for_again(tmp_path, begun):
    async def scenario():
        clock = Clock()
        async with service_in(tmp_path, clock) as service:
            key = await service.upload(ANN, record(50))
            while not begun:
                await service.review(ANN, key, wait_seconds=0)
            assert service._runner.jobs.unfinished
            clock.now += background.LINGER_SECONDS + 1
            await pass_turns(10)
            assert not service._runner.jobs.unfinished
            return await service.review(ANN, key)

    assert run(scenario())["seats"]
    assert len(begun) == 2


def test_one_visitors_long_uploads_hold_up_nobody_and_stop_when_they_leave(tmp_path):
    async def scenario():
        async with service_in(tmp_path) as service:
            anns = [asyncio.create_task(service.upload(ANN, record(200 + n))) for n in range(8)]
            await pass_turns()
            await service.create(BOB, NewMatch("field"))
            await service.upload(BOB, record(5))
            assert not any(one.done() for one in anns)
            for one in anns:
                one.cancel()
            await pass_turns()
            return service._runner.jobs.unfinished, await service.list_matches(ANN)

    unfinished, listed = run(scenario())
    assert (unfinished, [one["moves"] for one in listed["finished"]]) == ({}, [6])


def test_a_request_whose_visitor_leaves_is_cancelled():
    class Leaving:
        async def receive(self):
            return {"type": "http.disconnect"}

    async def scenario():
        work = asyncio.Future()
        with pytest.raises(routes.ClientDisconnect):
            await routes._until_disconnect(Leaving(), work)
        return work.cancelled()

    assert run(scenario())


def test_two_replays_each_keep_their_place(tmp_path, monkeypatch):
    async def scenario():
        async with service_in(tmp_path) as service:
            keys = [await service.upload(ANN, record(moves)) for moves in (5, 6)]
            for key in keys:
                await service.replay(ANN, key, 0, 0, fresh=True)
            monkeypatch.setattr(replays, "Replay", None)
            return [await service.replay(ANN, key, 1, 0, fresh=False) for key in keys]

    first, second = run(scenario())
    assert first.endswith(b'"move":1,"length":6}')
    assert second.endswith(b'"move":1,"length":7}')
