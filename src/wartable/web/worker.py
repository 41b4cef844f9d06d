"""One process that runs the rules, and the server's end of its socket.

A thread would not do: compiled code keeps the interpreter's lock, so one long battle or a
thinking bot would stall every socket.

A few jobs may wait in the socket, so that a busy worker never idles until the server gets round
to it. Each has a deadline. A worker that comes free after that skips the job, which is why the
server can safely give it to another.
"""

import asyncio
import ctypes
import logging
import math
import multiprocessing
import pickle
import signal
import socket
import struct
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from multiprocessing import resource_tracker
from typing import Any, cast

import psutil

from wartable.engine.errors import BadInput
from wartable.engine.game_file import GameFile, file_of
from wartable.engine.registry import OWN, all_games
from wartable.service.jobs import MatchJobs
from wartable.service.messages import Reason, Refused
from wartable.service.page import page_of
from wartable.store.database import StoreError

PATIENCE = 0.05  # seconds that a job waits behind others at one worker
JOB_HEADER = struct.Struct("!Qd")  # a pickle's length, and the deadline
ANSWER_HEADER = struct.Struct("!Q")  # a pickle's length, which is 0 for a job that was skipped
PR_SET_PDEATHSIG = 1
MEMORY = 80_000_000  # bytes, above which a worker drops the matches that nobody has open
WEIGHING_SECONDS = 0.2
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(slots=True, eq=False)
class Job:
    home: str | None
    call: bytes  # a pickle of the function and its arguments
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)  # a result, or a refusal
    was_late: bool = False

    def settle(self, result: object) -> None:
        if not self.answer.done():
            self.answer.set_result(result)


@dataclass(slots=True)
class _Sent:
    job: Job | None  # None once it is handed back
    deadline: float


class Worker(asyncio.Protocol):
    """Each job that it takes is answered or handed back, even if its caller has gone."""

    def __init__(
        self,
        when_done: Callable[["Worker"], None],
        when_late: Callable[[Job], None],
        when_lost: Callable[["Worker"], None],
    ) -> None:
        self._when_done = when_done
        self._when_late = when_late
        self._when_lost = when_lost
        self._received = bytearray()
        self._sent: deque[_Sent] = deque()
        files = [file for game in OWN.values() if (file := file_of(game))]
        self._first = Job(None, pickle.dumps((_warm_up, (files,))))
        self._busy_since = 0.0
        self._last_taken = self._last_weighed = 0.0

    async def start(self, jobs: MatchJobs) -> None:
        """Returns once the process has loaded the games."""
        self._socket, theirs = socket.socketpair()
        if theirs.family == socket.AF_INET:  # as on Windows, where an answer could be held back
            theirs.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        context = multiprocessing.get_context("spawn")
        self._process = context.Process(target=_work, args=(theirs, jobs), daemon=True)
        with theirs, _stop_signals_held():
            self._process.start()
        line = None
        try:
            loop = asyncio.get_running_loop()
            line, _ = await loop.create_connection(lambda: self, sock=self._socket)
            if isinstance(refusal := await self._first.answer, Exception):
                raise refusal
        except BaseException:
            self._process.kill()
            if line:
                line.abort()
            raise

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.take(self._first)

    def load(self) -> int:
        return len(self._sent)

    def is_held(self, seconds: float) -> bool:
        """Whether it has been on one job for this long."""
        return bool(self._sent) and time.monotonic() - self._busy_since > seconds

    def is_idle(self, seconds: float) -> bool:
        return not self._sent and time.monotonic() - self._last_taken > seconds

    def should_free_memory(self) -> bool:
        """It is weighed often, but only between jobs."""
        now = time.monotonic()
        if self._sent or now - self._last_weighed < WEIGHING_SECONDS:
            return False
        self._last_weighed = now
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss > MEMORY
        return False

    def free_memory(self, open_keys: set[str]) -> None:
        self._send(Job(None, pickle.dumps((_free_memory, (open_keys,)))))

    def take(self, job: Job) -> None:
        self._last_taken = time.monotonic()
        self._send(job)

    def _send(self, job: Job) -> None:
        if self._sent:
            deadline = time.monotonic() + PATIENCE
        else:
            deadline, self._busy_since = math.inf, time.monotonic()
        self._sent.append(_Sent(job, deadline))
        self._transport.write(JOB_HEADER.pack(len(job.call), deadline) + job.call)

    def hand_back(self, heard_until: float) -> None:
        """Give up the jobs that it is sure to skip. The socket must be read since that time."""
        if self._received:  # more may be unread, so it could be further on than it seems
            return
        for sent in list(islice(self._sent, 1, None)):
            if sent.job and sent.deadline < heard_until:
                job, sent.job = sent.job, None
                self._when_late(job)

    def stop(self, refusal: Exception) -> None:
        """Only the job that it was on is refused. Its last answers tell which that was."""
        self._process.kill()
        self._process.join()
        with suppress(OSError):
            while data := self._socket.recv(1 << 16):
                self._read(data)
        self._transport.abort()
        for place, sent in enumerate(self._sent):
            if sent.job and place == 0:
                sent.job.settle(refusal)
            elif sent.job:
                self._when_late(sent.job)
        self._sent.clear()

    def data_received(self, data: bytes) -> None:
        self._read(data)
        self._when_done(self)

    def _read(self, data: bytes) -> None:
        received, start = self._received, ANSWER_HEADER.size
        received += data
        while len(received) >= start:
            end = start + ANSWER_HEADER.unpack_from(received)[0]
            if len(received) < end:
                break
            job, self._busy_since = self._sent.popleft().job, time.monotonic()
            if job and end > start:
                job.settle(pickle.loads(received[start:end]))
            elif job:
                self._when_late(job)
            del received[:end]

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop(
            Refused(
                "A worker process died. No acknowledged move is lost; try again.",
                Reason.UNAVAILABLE,
            )
        )
        self._when_lost(self)


@contextmanager
def _stop_signals_held() -> Iterator[None]:
    """A process started meanwhile is born deaf to them, so only the server decides when it ends."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would let the signals through
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _work(line: socket.socket, jobs: MatchJobs) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows
    if sys.platform == "linux":  # elsewhere, it finds the server gone when its job ends
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    inbox = line.makefile("rb")
    with suppress(OSError, struct.error, pickle.UnpicklingError, EOFError):  # the server is gone
        while True:
            free_since = time.monotonic()  # all processes share this clock
            size, deadline = JOB_HEADER.unpack(inbox.read(JOB_HEADER.size))
            call = inbox.read(size)
            answer = b"" if free_since > deadline else pickle.dumps(_answer(jobs, call))
            line.sendall(ANSWER_HEADER.pack(len(answer)) + answer)


def _answer(jobs: MatchJobs, call: bytes) -> object:
    function, arguments = pickle.loads(call)
    try:
        return function(jobs, *arguments)
    except (BadInput, StoreError) as error:
        return error
    except Exception:
        logging.exception("A job failed")
        return Refused("Something went wrong on the server. Try a reload.", Reason.FAILED)


def _warm_up(jobs: MatchJobs, files: list[GameFile]) -> None:
    OWN.update({game.name: game for game in map(GameFile.game, files)})
    for game in all_games():
        page_of(game)


def _free_memory(jobs: MatchJobs, open_keys: set[str]) -> None:
    jobs.free_memory(open_keys)
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has this, and keeps freed memory until asked
            ctypes.CDLL(None).malloc_trim(0)
