"""The pool of workers: which one takes which job, and when the pool grows and shrinks."""

import asyncio
import logging
import pickle
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, TypeVarTuple

from wartable.service import limits
from wartable.service.jobs import MatchJobs
from wartable.service.messages import FULL, Reason, Refused, took_too_long
from wartable.web.worker import PATIENCE, Job, Worker

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

LEAST, MOST = 2, 8
DEPTH = 8  # jobs at one worker
SLOW = 0.1  # seconds on one job, after which a worker is not counted on
HOMES = 10_000  # matches whose last worker is remembered
STOPPING = "The server is stopping."


class ProcessRunner:
    """A JobRunner. Each worker gets a copy of the jobs, so their store and clock must pickle."""

    def __init__(self, least: int = LEAST, most: int = MOST, idle_seconds: float = 5) -> None:
        """Workers beyond the least start when needed, and end once they have idled for so long."""
        self._least, self._most, self._idle_seconds = least, most, idle_seconds
        self._all: list[Worker] = []
        self._waiting: list[Job] = []
        self._starting = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._homes: OrderedDict[str | None, Worker] = OrderedDict()
        self._open: set[str] = set()
        self._last_left = ""
        self._is_stopped = False

    async def start(self, jobs: MatchJobs) -> None:
        self._jobs = jobs
        await asyncio.gather(*[self._add() for _ in range(self._least)])
        self._keep(self._watch())

    def stop(self) -> None:
        self._is_stopped = True
        for task in self._tasks:
            task.cancel()
        refusal = Refused(STOPPING, Reason.UNAVAILABLE)
        while self._all:
            self._all.pop().stop(refusal)
        self._refuse_waiting(refusal)

    def _refuse_waiting(self, refusal: Refused) -> None:
        while self._waiting:
            self._waiting.pop().settle(refusal)

    def forget(self, home: str) -> None:
        self._open.discard(home)
        self._last_left = home

    async def run(self, home: str | None, job: Callable[[MatchJobs, *Ts], T], *given: *Ts) -> T:
        """Run a job on the worker that last ran one for `home`, unless that worker is stuck."""
        if self._is_stopped:
            raise Refused(STOPPING, Reason.UNAVAILABLE)
        if home:
            self._open.add(home)
        queued = Job(home, pickle.dumps((job, given)))
        self._waiting.append(queued)
        self._assign_all()
        answer: T = await queued.answer
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _suits(self, worker: Worker, job: Job) -> bool:
        """A match's last worker is worth waiting for, since another would have to replay it."""
        last = self._homes.get(job.home, worker)
        return last is worker or last not in self._all or last.is_held(PATIENCE)

    def _next_for(self, worker: Worker) -> Job | None:
        """With nothing of its own to do, a worker takes over a match that has been kept waiting."""
        first = self._waiting[0]  # the late ones come first
        own = (job for job in self._waiting if self._suits(worker, job))
        return next(own, first if first.was_late else None)

    def _assign_all(self) -> None:
        for worker in sorted(self._all, key=Worker.load):
            self._assign(worker)

    def _assign(self, worker: Worker) -> None:
        if worker in self._all and worker.should_free_memory():
            worker.free_memory({*self._open_at(worker), self._last_left})  # which may be reloading
        while self._waiting and self._has_room(worker):
            job = self._next_for(worker)
            # A job that was late once waits for an empty worker, and no other passes it.
            if job is None or (job.was_late and worker.load()):
                return
            self._waiting.remove(job)
            if job.home:
                self._settle_in(job.home, worker)
            worker.take(job)

    def _settle_in(self, home: str, worker: Worker) -> None:
        if self._homes.pop(home, None) is not worker:
            self._all.remove(worker)  # so that the next new match goes to another
            self._all.append(worker)
        self._homes[home] = worker
        if len(self._homes) > HOMES:
            self._homes.popitem(last=False)

    def _open_at(self, worker: Worker) -> set[str]:
        return {home for home in self._open if self._homes.get(home) is worker}

    def _has_room(self, worker: Worker) -> bool:
        return worker.load() < DEPTH and worker in self._all and not worker.is_held(PATIENCE)

    def _take_back(self, job: Job) -> None:
        self._waiting.insert(sum(other.was_late for other in self._waiting), job)
        job.was_late = True

    def _remove(self, worker: Worker) -> None:
        if worker in self._all:
            self._all.remove(worker)

    def _is_spare(self, worker: Worker) -> bool:
        is_extra = len(self._all) > self._least
        return is_extra and worker.is_idle(self._idle_seconds) and not self._open_at(worker)

    async def _watch(self) -> None:
        """One timer for all jobs: one for each would swamp a server under load."""
        while True:
            heard_until = time.monotonic()  # the loop reads every socket while this sleeps
            await asyncio.sleep(PATIENCE / 2)
            await asyncio.sleep(0)  # Windows' loop takes one more turn to finish a read
            for worker in list(self._all):
                worker.hand_back(heard_until)
                if worker.is_held(limits.JOB_SECONDS) or self._is_spare(worker):
                    self._remove(worker)
                    worker.stop(took_too_long())
            self._assign_all()
            stuck = self._waiting and all(worker.is_held(SLOW) for worker in self._all)
            if not self._starting and len(self._all) < (self._most if stuck else self._least):
                self._keep(self._grow())

    async def _grow(self) -> None:
        try:
            await self._add()
        except (OSError, Refused) as error:
            logging.warning("A worker process could not start: %s", error)
            if not self._all:
                self._refuse_waiting(Refused(FULL, Reason.UNAVAILABLE))
            self._starting += 1  # no other is tried for a while
            await asyncio.sleep(1)
            self._starting -= 1

    async def _add(self) -> None:
        worker = Worker(self._assign, self._take_back, self._remove)
        self._starting += 1
        try:
            await worker.start(self._jobs)
        finally:
            self._starting -= 1
        self._all.append(worker)
        self._assign(worker)

    def _keep(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
