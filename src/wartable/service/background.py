"""Work on a whole match, such as a review, done in short slices and apart from people's moves.

Between slices, other work can run and progress is reported. Work stops if nobody is waiting for it.
"""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from wartable.engine.errors import BadInput
from wartable.engine.work import Work
from wartable.service import limits, replays
from wartable.service.jobs import Cache, JobRunner, MatchJobs
from wartable.service.messages import Reason, Refused, took_too_long
from wartable.store.seating import Visitor

T = TypeVar("T")

SLICE_SECONDS = 0.03
AT_ONCE = 4  # pieces of work of one kind. More would only hold more matches in memory
KEPT = 1_000  # reviews, of about 10 kB each
LINGER_SECONDS = 5  # how long a review goes on with nobody waiting, to survive a reload


class Semaphores:
    """A semaphore for each name. It is dropped when nobody is using it."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, name: Hashable) -> asyncio.Semaphore:
        return self._queues.setdefault(name, asyncio.Semaphore(self._at_once))


@dataclass
class _Slice:
    seconds: float
    progress: float = 1
    is_last: bool = False
    result: object = None


class Background:
    """The runner must have only one `MatchJobs`, since unfinished work is kept there."""

    def __init__(self, runner: JobRunner) -> None:
        self._runner = runner
        self._numbers = count()
        self._visitors = Semaphores(1)
        self._kinds = Semaphores(AT_ONCE)
        self._cleanups: set[asyncio.Task[None]] = set()

    async def run(
        self,
        visitor: Visitor,
        work: Callable[..., Work[T]],
        *arguments: object,
        on_progress: Callable[[float], None] = lambda share: None,
        is_timed: bool = True,
    ) -> T:
        """Do `work(jobs, *arguments)`. It waits for the visitor's earlier work of that kind."""
        async with self._visitors.of((visitor.token, work)), self._kinds.of(work):
            number, spent = next(self._numbers), 0.0
            try:
                await self._runner.run(None, _begin, number, work, arguments)
                while not (done := await self._runner.run(None, _advance, number)).is_last:
                    spent += done.seconds
                    if is_timed and spent > limits.JOB_SECONDS:
                        raise took_too_long()
                    on_progress(done.progress)
                    await asyncio.sleep(0)  # lets other tasks run, even if the runner never awaits
            except BaseException:
                self._abandon(number)
                raise
            return cast(T, done.result)

    def _abandon(self, number: int) -> None:
        async def drop() -> None:
            with suppress(Refused):  # its worker has died, and the work is gone already
                await self._runner.run(None, _drop, number)

        task = asyncio.create_task(drop())
        self._cleanups.add(task)
        task.add_done_callback(self._cleanups.discard)


def _begin(
    jobs: MatchJobs, number: int, work: Callable[..., Work[Any]], arguments: tuple[object, ...]
) -> None:
    jobs.unfinished[number] = work(jobs, *arguments)


def _advance(jobs: MatchJobs, number: int) -> _Slice:
    work, began = jobs.unfinished.pop(number, None), monotonic()
    if work is None:
        raise Refused("The server had to stop that work. Try again.", Reason.UNAVAILABLE)
    try:
        progress = next(work)
        while monotonic() - began < SLICE_SECONDS:
            progress = next(work)
    except StopIteration as end:
        return _Slice(monotonic() - began, is_last=True, result=end.value)
    jobs.unfinished[number] = work
    return _Slice(monotonic() - began, progress)


def _drop(jobs: MatchJobs, number: int) -> None:
    jobs.unfinished.pop(number, None)


@dataclass
class _Review:
    revision: int | None
    task: asyncio.Task[dict[str, object]] = field(init=False)
    progress: float = 0
    waiting: int = 0
    last_wanted: float = 0

    def needs_retry(self) -> bool:
        """Whether it was stopped or failed. A match that is too long is not tried again."""
        if not self.task.done():
            return False
        if self.task.cancelled():
            return True
        error = self.task.exception()
        return isinstance(error, Refused) or not isinstance(error, BadInput | None)


class Reviews:
    def __init__(self, background: Background, clock: limits.Clock) -> None:
        self._background = background
        self._clock = clock
        self._kept: Cache[_Review] = Cache(KEPT)

    async def of(
        self, visitor: Visitor, key: str, revision: int | None, wait_seconds: float | None
    ) -> dict[str, object]:
        """The review, or else its progress if it is not ready in this many seconds."""
        review = self._kept.take(key)
        if review is None or review.revision != revision or review.needs_retry():
            review = self._begin(visitor, key, revision)
        self._kept.keep(key, review)
        review.waiting += 1
        try:
            await asyncio.wait([review.task], timeout=wait_seconds)
        finally:
            review.waiting -= 1
            review.last_wanted = self._clock()
        if review.task.done():
            return review.task.result()
        return {"progress": review.progress}

    def _begin(self, visitor: Visitor, key: str, revision: int | None) -> _Review:
        review = _Review(revision)

        def note(progress: float) -> None:
            review.progress = progress
            if not review.waiting and self._clock() - review.last_wanted > LINGER_SECONDS:
                raise asyncio.CancelledError

        review.task = asyncio.create_task(
            self._background.run(
                visitor, replays.review_match, key, on_progress=note, is_timed=False
            )
        )
        review.task.add_done_callback(lambda _: review.needs_retry())  # else asyncio logs its error
        return review
