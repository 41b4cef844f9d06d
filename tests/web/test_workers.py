"""The pool that runs the rules."""

import asyncio
import random
import time

import psutil
import pytest
from support.service import run
from support.worker_jobs import die, echo, held, nap, sign, wait_for

from wartable.service import limits
from wartable.service.commands import look
from wartable.service.jobs import MatchJobs
from wartable.service.messages import NewMatch, Refused
from wartable.service.new_match import create
from wartable.store.matches import MatchStore
from wartable.web import process_runner, worker


@pytest.fixture
def with_pool(tmp_path):
    async def around(scenario, **settings):
        pool = process_runner.ProcessRunner(**settings)
        await pool.start(MatchJobs(MatchStore(tmp_path), time.time))
        try:
            return await asyncio.wait_for(scenario(pool), 60)
        finally:
            pool.stop()

    return lambda scenario, **settings: run(around(scenario, **settings))


async def gather_at_one_worker(pool, keys):
    """New matches go to the two workers in turn."""
    for key in keys:
        await pool.run(key, nap, 0)
        await pool.run(f"not {key}", nap, 0)


def test_each_caller_gets_its_own_answer_whatever_its_size(with_pool):
    dice = random.Random(1)
    sent = [dice.randbytes(size) for size in [0, 1, 70_000, limits.REQUEST_BYTES, *range(200)]]

    async def scenario(pool):
        return await asyncio.gather(*[pool.run(f"{len(one) % 7}", echo, one) for one in sent])

    assert with_pool(scenario) == sent


def test_a_match_waits_for_the_worker_that_holds_it(with_pool, monkeypatch):
    for module in (worker, process_runner):
        monkeypatch.setattr(module, "PATIENCE", 30)

    async def scenario(pool):
        return await asyncio.gather(*[pool.run(key, nap, 0.01) for key in "aabaabba"])

    pids = with_pool(scenario)
    assert "".join("ab"[pid != pids[0]] for pid in pids) == "aabaabba"


def test_jobs_behind_a_stuck_one_are_done_elsewhere_and_only_there(with_pool, tmp_path):
    book, release = tmp_path / "book", tmp_path / "release"

    async def scenario(pool):
        await gather_at_one_worker(pool, "ab")
        stuck = asyncio.create_task(pool.run("a", wait_for, release))
        pids = await asyncio.gather(*[pool.run("b", sign, book, name) for name in "xyz"])
        release.touch()
        stuck_pid = await stuck
        assert await pool.run("a", nap, 0) == stuck_pid  # it has passed all that was sent before
        return stuck_pid in pids

    assert not with_pool(scenario)
    assert sorted(book.read_text().split()) == ["x", "y", "z"]


def test_jobs_that_end_near_the_deadline_are_each_done_once(with_pool, tmp_path):
    dice, book = random.Random(1), tmp_path / "book"
    naps = [
        dice.choice([0, 0, 0, dice.uniform(0.5, 2) * process_runner.PATIENCE]) for _ in range(100)
    ]

    async def scenario(pool):
        jobs = [pool.run(f"{n % 9}", sign, book, n, seconds) for n, seconds in enumerate(naps)]
        await asyncio.gather(*jobs)

    with_pool(scenario)
    assert sorted(map(int, book.read_text().split())) == list(range(100))


def test_an_idle_worker_takes_over_matches_that_queue_at_a_busy_one(with_pool):
    async def scenario(pool):
        await gather_at_one_worker(pool, "abcdefgh")
        first = {await pool.run(key, nap, 0) for key in "abcdefgh"}
        naps = [pool.run(key, nap, process_runner.PATIENCE / 2) for key in "abcdefgh"]
        return len(first), len(set(await asyncio.gather(*naps)))

    before, after = with_pool(scenario)
    assert before == 1 < after


def test_a_worker_that_dies_fails_only_the_job_that_it_was_on(with_pool, tmp_path):
    book = tmp_path / "book"

    async def scenario(pool):
        await gather_at_one_worker(pool, "abc")
        jobs = [pool.run("a", sign, book, "a"), pool.run("b", die), pool.run("c", sign, book, "c")]
        return await asyncio.gather(*jobs, return_exceptions=True)

    assert [type(answer) for answer in with_pool(scenario)] == [int, Refused, int]
    assert sorted(book.read_text().split()) == ["a", "c"]


def test_the_answer_to_a_caller_that_left_goes_to_nobody_else(with_pool):
    async def scenario(pool):
        gone = [asyncio.create_task(pool.run(None, nap, 0.02)) for _ in range(4)]
        await asyncio.sleep(0)
        for caller in gone:
            caller.cancel()
        return await asyncio.gather(*[pool.run(None, echo, number) for number in range(4)])

    assert with_pool(scenario) == [0, 1, 2, 3]


def test_a_job_past_the_time_limit_ends_its_worker_and_the_match_goes_on(with_pool, monkeypatch):
    async def scenario(pool):
        pid = await pool.run("a", nap, 0)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "JOB_SECONDS", 0.1)
            with pytest.raises(Refused, match=r"more than the limit of 0\.1 seconds"):
                await pool.run("a", nap, 60)
        return psutil.pid_exists(pid), await pool.run("a", echo, "on")

    assert with_pool(scenario) == (False, "on")


def test_workers_that_die_while_idle_cost_no_caller_an_error(with_pool):
    async def scenario(pool):
        pids = await asyncio.gather(*[pool.run(None, nap, 0) for _ in range(process_runner.LEAST)])
        for pid in pids:
            psutil.Process(pid).kill()
        while any(one._process.pid in pids for one in pool._all):
            await asyncio.sleep(0.01)
        return await pool.run(None, echo, "on")

    assert with_pool(scenario) == "on"


def test_a_spare_worker_starts_when_needed_and_ends_once_its_match_is_left(with_pool):
    async def scenario(pool):
        pid = await pool.run("a", nap, 0)
        (worker,) = pool._all
        while not worker.is_idle(0.01):
            await asyncio.sleep(0.01)
        assert not pool._is_spare(worker)
        assert await pool.run("a", nap, 0) == pid
        pool.forget("a")
        while psutil.pid_exists(pid):
            await asyncio.sleep(0.01)
        return await pool.run("a", echo, "on")

    assert with_pool(scenario, least=0, most=1, idle_seconds=0.01) == "on"


def test_a_heavy_worker_keeps_only_open_matches_and_the_last_one_left(with_pool, monkeypatch):
    async def scenario(pool):
        keys = [await pool.run(None, create, NewMatch("field"), "ann") for _ in range(4)]
        for key in keys:
            await pool.run(key, look, key, ())
        for key in keys[1:]:
            pool.forget(key)
        assert await pool.run(None, held) == keys
        monkeypatch.setattr(worker, "MEMORY", 0)
        while (kept := await pool.run(None, held)) == keys:
            await asyncio.sleep(0.01)
        return [keys.index(key) for key in kept]

    monkeypatch.setattr(worker, "MEMORY", 10**12)
    assert with_pool(scenario, least=1, most=1) == [0, 3]
