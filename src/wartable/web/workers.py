"""Worker processes that run the rules.

Threads would not do: compiled code keeps the interpreter's lock, so one long battle or a
thinking bot would stall every socket.
"""

import asyncio
import logging
import multiprocessing
import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from wartable.engine.errors import BadInput
from wartable.engine.registry import all_games
from wartable.store.database import StoreError
from wartable.web import limits
from wartable.web.messages import Refused
from wartable.web.page import page_of
from wartable.web.referee import Referee

P = ParamSpec("P")
T = TypeVar("T")

LEAST, MOST = 2, 8
PATIENCE = 0.05  # seconds on one job, after which a worker's other matches go elsewhere
SLOW = 0.1  # seconds on one job, after which a worker is not counted on


def _work(pipe: Any, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    referee = Referee(folder)
    with suppress(EOFError, OSError):  # the server is gone, however it went
        while True:
            job, arguments, keywords = pipe.recv()
            try:
                answer = job(referee, *arguments, **keywords)
            except (BadInput, StoreError) as error:
                answer = error
            except Exception:
                logging.exception("A job failed")
                answer = Refused("Something went wrong on the server. Try a reload.", 500)
            pipe.send(answer)


class Worker:
    def __init__(self, folder: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, folder), daemon=True)
        self._process.start()
        theirs.close()
        self.busy_since: float | None = None

    def call(self, job: object) -> Any:
        self._pipe.send(job)
        if not self._pipe.poll(limits.JOB_SECONDS):
            raise TimeoutError
        return self._pipe.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._all: list[Worker] = []
        self._waiting: list[tuple[Worker | None, asyncio.Future[Worker]]] = []
        self._threads = ThreadPoolExecutor(MOST)
        self._starting = 0
        self._patrolling: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._homes: dict[str, Worker] = {}

    async def start(self) -> None:
        await asyncio.gather(*[self._add() for _ in range(LEAST)])
        self._patrolling = self._keep(self._patrol())

    def stop(self) -> None:
        if self._patrolling:
            self._patrolling.cancel()
        for worker in self._all:
            worker.stop()
        self._threads.shutdown(wait=False)

    def forget(self, key: str) -> None:
        self._homes.pop(key, None)

    async def run(
        self,
        home: str | None,
        job: Callable[Concatenate[Referee, P], T],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> T:
        """Run a referee's method, on the worker that last ran one for `home` if it is free."""
        # A job outlives a caller that is cancelled, or its worker would be handed on mid-job.
        answer: T = await asyncio.shield(self._keep(self._run(home, (job, arguments, keywords))))
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def _run(self, home: str | None, job: object) -> Any:
        worker = await self._claim(self._homes.get(home or ""))
        if home:
            self._homes[home] = worker
        try:
            answer = await asyncio.get_running_loop().run_in_executor(
                self._threads, worker.call, job
            )
        except (OSError, EOFError) as error:
            self._all.remove(worker)
            worker.stop()
            self._keep(self._add())
            if isinstance(error, TimeoutError):
                return Refused(
                    f"That took more than the limit of {limits.JOB_SECONDS} seconds.", 503
                )
            return Refused("A worker process died. No acknowledged move is lost; try again.", 503)
        self._release(worker)
        return answer

    async def _claim(self, wanted: Worker | None) -> Worker:
        for worker in [wanted] if wanted in self._steady() else self._all:
            if worker and worker.busy_since is None:
                worker.busy_since = time.monotonic()
                return worker
        granted: asyncio.Future[Worker] = asyncio.Future()
        self._waiting.append((wanted, granted))
        return await granted

    def _steady(self) -> list[Worker]:
        """Those worth waiting for, since another worker would have to replay the match."""
        return [worker for worker in self._all if not _is_held(worker, PATIENCE)]

    def _release(self, worker: Worker) -> None:
        worker.busy_since = None
        steady = self._steady()
        for index, (wanted, granted) in enumerate(self._waiting):
            if not granted.done() and (wanted is worker or wanted not in steady):
                del self._waiting[index]
                worker.busy_since = time.monotonic()
                granted.set_result(worker)
                return

    async def _patrol(self) -> None:
        """One timer for the whole queue: one for each job would swamp a server under load."""
        while True:
            await asyncio.sleep(PATIENCE / 2)
            if self._waiting:
                for worker in self._all:
                    if worker.busy_since is None:
                        self._release(worker)
                self._grow_if_stuck()

    def _grow_if_stuck(self) -> None:
        stuck = all(_is_held(worker, SLOW) for worker in self._all)
        if stuck and not self._starting and len(self._all) < MOST:
            self._keep(self._add())

    async def _add(self) -> None:
        self._starting += 1
        try:
            worker = await asyncio.to_thread(Worker, self._folder)
            await asyncio.to_thread(worker.call, (_warm_up, (), {}))
        finally:
            self._starting -= 1
        self._all.append(worker)
        self._release(worker)

    def _keep(self, work: Any) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _is_held(worker: Worker | None, seconds: float) -> bool:
    """Whether it has been on one job for this long."""
    return bool(worker and worker.busy_since and time.monotonic() - worker.busy_since > seconds)


def _warm_up(referee: Referee) -> None:
    for game in all_games():
        page_of(game)
