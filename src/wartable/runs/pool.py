"""Runs numbered games in chunks: in this process, on every core, or on a Dask cluster.

Chunks come back in order, and only a few are out at once. So memory is flat, and whatever has
come back when a run is interrupted is exactly a shorter run.
"""

import math
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import ExitStack, contextmanager
from functools import partial
from types import ModuleType
from typing import Any, Self, TypeVar

from wartable.engine.errors import BadInput, printable
from wartable.engine.interrupts import handling_interrupts
from wartable.engine.playout import is_compiled
from wartable.runs.cluster import Cluster, WorkersLost
from wartable.runs.packing import Courier

T = TypeVar("T")
LOCAL_SECONDS = 0.05  # of work in one chunk
CLUSTER_SECONDS = 0.4
GROUP_SECONDS = 5
MOST_IN_CHUNK = 200_000
MOST_ON_WINDOWS = 61  # workers: Python can wait for no more there
WORTH_WORKERS = 1.0  # seconds of work, below which starting processes gains little
Progress = Callable[[int], object]  # called with the number of games just finished
STOPS = (KeyboardInterrupt, WorkersLost)  # after these, the results so far are still good
SLOW = (
    "Wartable is running interpreted, and so far more slowly, as it was installed without a C "
    "compiler. Install one, then install Wartable again. The results are the same."
)


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class WorkerPool:
    """With neither `workers` nor `cluster`, it takes every core once the work proves long."""

    def __init__(self, workers: int | None = None, cluster: str | None = None) -> None:
        if cluster and workers:
            raise BadInput("Give --workers or --cluster, not both: a cluster has its own workers.")
        self.start_up_seconds = 0.0
        self._workers = workers
        self._cluster = cluster
        self._submit: Callable[..., Any] = _at_once
        self._width = 1  # chunks out at once
        self._chunk_seconds = LOCAL_SECONDS
        self._result: Callable[[Any], Any] = Future.result
        self._closing = ExitStack()
        self._spent = 0.0

    def __enter__(self) -> Self:
        with self._closing:  # which undoes a start that fails halfway
            if self._cluster:
                self._connect(self._cluster)
            elif self._workers and self._workers > 1:
                self._start_workers(self._workers)
            started = self._closing.pop_all()
        self._closing = started
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def chunks(
        self, job: Callable[[int, int], T], end: int, first: int = 0, group: int = 1
    ) -> Iterator[T]:
        """The results of `job(start, stop)` over consecutive ranges that cover the games.

        A `group` of games, counted from the end, is cheaper on one worker. It is kept whole
        while it is quick, and enough groups are left to keep every worker busy.
        """
        size, each = 1, math.inf
        out: deque[tuple[int, Any]] = deque()
        while out or first < end:
            while first < end and len(out) < self._width:
                count = min(size, end - first)
                if 1 < self._width <= (end - first) // group and each * group < GROUP_SECONDS:
                    count += (end - first - count) % group
                out.append((count, self._submit(_timed, job, first, first + count)))
                first += count
            count, future = out.popleft()
            result, seconds = self._result(future)
            each = max(seconds, 1e-6) / count
            size = max(1, min(int(self._chunk_seconds / each), count * 16, MOST_IN_CHUNK))
            self._consider_workers(seconds, each * (end - first))
            yield result

    def each(self, job: Callable[[Any], T], items: Iterable[object]) -> Iterator[T]:
        """The result of `job(item)` for each item in order, where one item is long work."""
        out: deque[Any] = deque()
        self._consider_workers(WORTH_WORKERS, WORTH_WORKERS)
        for item in items:
            out.append(self._submit(job, item))
            if len(out) >= self._width:
                yield self._result(out.popleft())
        yield from map(self._result, out)

    def _consider_workers(self, spent: float, left: float) -> None:
        self._spent += spent
        is_long = self._spent > LOCAL_SECONDS and self._spent + left > WORTH_WORKERS
        if is_long and not (self._workers or self._cluster) and _can_use_workers():
            self._workers = cores()
            self._start_workers(self._workers)

    def _start_workers(self, workers: int) -> None:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        if sys.platform == "win32":
            workers = min(workers, MOST_ON_WINDOWS)
        began = time.perf_counter()
        context = multiprocessing.get_context("spawn")
        others = set(multiprocessing.active_children())
        own: set[Any] = set()
        pool = ProcessPoolExecutor(workers, context, _init_worker, (context.Barrier(workers),))

        def stop() -> None:  # without waiting for a game, which can be very long
            for worker in own:
                worker.terminate()
            # If one was halfway through a large result, the pool would wait for the rest for
            # ever, because it holds its own pipe open.
            pool._result_queue._writer.close()  # type: ignore[attr-defined]  # noqa: SLF001
            pool.shutdown(cancel_futures=True)

        self._closing.callback(stop)
        with handling_interrupts(signal.SIG_IGN), _without_main():  # the workers inherit both
            try:
                ready = [pool.submit(int) for _ in range(workers)]
            finally:
                own |= set(multiprocessing.active_children()) - others
        self._result = partial(_result, workers=own)
        for future in ready:
            self._result(future)
        self._submit, self._width = partial(_submit, pool.submit, Courier()), workers * 4
        self.start_up_seconds += time.perf_counter() - began

    def _connect(self, address: str) -> None:
        cluster = Cluster(address)
        self._closing.callback(cluster.close)
        cluster.check_workers()
        self._submit, self._result = partial(_submit, cluster.submit, Courier()), cluster.result
        self._width = max(cluster.threads(), 1) * 4
        self._chunk_seconds = CLUSTER_SECONDS


def _can_use_workers() -> bool:
    import multiprocessing

    return cores() > 1 and not multiprocessing.current_process().daemon  # it may have no children


@contextmanager
def _without_main() -> Iterator[None]:
    """A new process would otherwise run the caller's script again. No job needs it to."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _submit(submit: Callable[..., Any], courier: Courier, job: Any, *arguments: object) -> Any:
    with _reporting_loss():
        return submit(*courier.wrap(job, *arguments))


def _result(future: Future[T], workers: Iterable[Any]) -> T:
    """The pool itself overlooks a worker that dies while it sends a result."""
    with _reporting_loss():
        while not wait([future], timeout=1).done:
            if not all(worker.is_alive() for worker in workers):
                raise BrokenExecutor("it ended without an answer")
        return future.result()


@contextmanager
def _reporting_loss() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise WorkersLost(f"A worker process was lost: {printable(str(error))[:200]}") from error


def _at_once(job: Callable[..., T], *arguments: object) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(job(*arguments))
    return future


def _timed(job: Callable[[int, int], T], first: int, end: int) -> tuple[T, float]:
    began = time.perf_counter()
    return job(first, end), time.perf_counter() - began


def _init_worker(everyone: threading.Barrier) -> None:
    import multiprocessing

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    everyone.wait()


@contextmanager
def progress_bar(games: int | None, unit: str = "games") -> Iterator[Progress]:
    if unit == "games" and not is_compiled():
        print(SLOW, file=sys.stderr)
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    done = "{task.completed:,} " + "of {task.total:,} " * (games is not None) + unit
    with progress.Progress(
        done,
        progress.BarColumn(),
        progress.TimeElapsedColumn() if games is None else progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
    ) as bar:
        task = bar.add_task("", total=games)
        yield lambda more: bar.update(task, advance=more, refresh=True)
