"""One process that runs the rules, and the server's end of its socket.

A thread would not do: compiled code keeps the interpreter's lock, so one long battle or a
thinking bot would stall every socket.
"""

import asyncio
import logging
import multiprocessing
import pickle
import signal
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from wartable.engine.errors import BadInput
from wartable.engine.registry import all_games
from wartable.store.database import StoreError
from wartable.web.messages import Refused
from wartable.web.page import page_of
from wartable.web.referee import Referee

LENGTH = struct.Struct("!Q")  # it goes before each pickle, both ways

Answer = asyncio.Future[Any]  # what a job returned, or the error that it is refused with


def packed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


class Worker(asyncio.Protocol):
    """It has one job at a time, and finishes it even if the caller has gone."""

    def __init__(
        self, when_free: Callable[["Worker"], None], when_lost: Callable[["Worker"], None]
    ) -> None:
        self._when_free = when_free
        self._when_lost = when_lost
        self._received = bytearray()
        self._ready: Answer = asyncio.Future()
        self._answer: Answer | None = None
        self._busy_since = 0.0

    async def start(self, folder: Path) -> None:
        """Returns once the process has loaded the games."""
        ours, theirs = socket.socketpair()
        context = multiprocessing.get_context("spawn")
        self._process = context.Process(target=_work, args=(theirs, folder), daemon=True)
        with theirs:
            self._process.start()
        line, _ = await asyncio.get_running_loop().create_connection(lambda: self, sock=ours)
        try:
            if isinstance(refusal := await self._ready, Exception):
                raise refusal
        except BaseException:
            line.abort()
            raise

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.take(packed((_warm_up, (), {})), self._ready)

    def is_free(self) -> bool:
        return self._answer is None

    def is_held(self, seconds: float) -> bool:
        """Whether it has been on one job for this long."""
        return not self.is_free() and time.monotonic() - self._busy_since > seconds

    def take(self, job: bytes, answer: Answer) -> None:
        self._answer, self._busy_since = answer, time.monotonic()
        self._transport.write(job)

    def stop(self, refusal: Exception) -> None:
        self._process.kill()
        self._process.join()
        self._transport.abort()
        self._reply(refusal)

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        size = len(received) - LENGTH.size
        if size >= 0 and size == LENGTH.unpack_from(received)[0]:
            self._reply(pickle.loads(received[LENGTH.size :]))
            received.clear()
            self._when_free(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop(Refused("A worker process died. No acknowledged move is lost; try again.", 503))
        self._when_lost(self)

    def _reply(self, result: object) -> None:
        answer, self._answer = self._answer, None
        if answer is not None and not answer.cancelled():
            answer.set_result(result)


def _work(line: socket.socket, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    referee, jobs = Referee(folder), line.makefile("rb")
    with suppress(OSError, struct.error, pickle.UnpicklingError, EOFError):  # the server is gone
        while True:
            (size,) = LENGTH.unpack(jobs.read(LENGTH.size))
            job, arguments, keywords = pickle.loads(jobs.read(size))
            try:
                answer = job(referee, *arguments, **keywords)
            except (BadInput, StoreError) as error:
                answer = error
            except Exception:
                logging.exception("A job failed")
                answer = Refused("Something went wrong on the server. Try a reload.", 500)
            line.sendall(packed(answer))


def _warm_up(referee: Referee) -> None:
    for game in all_games():
        page_of(game)
