"""The match service with no server, no worker process and no real clock."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

from wartable.service.room import Connection
from wartable.service.service import MatchService
from wartable.store.matches import MatchStore


@dataclass
class Clock:
    now: float = 0

    def __call__(self):
        return self.now


class InlineRunner:
    async def start(self, jobs):
        self.jobs = jobs

    async def run(self, home, method, *arguments):
        return method(self.jobs, *arguments)

    def forget(self, home):
        pass

    def stop(self):
        pass


def run(coroutine):
    """In a thread: once a browser test has run, Playwright's loop holds the main one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@asynccontextmanager
async def service_in(folder, clock=None):
    with closing(MatchStore(folder)) as store:
        runner = InlineRunner()
        service = MatchService(store, clock or Clock(), runner, runner)
        await service.start()
        yield service


async def exchange(service, visitor, key, *commands):
    """Connect, send these commands and leave. Returns all the messages that came back."""

    async def messages():
        for command in commands:
            yield json.dumps(command)

    connection = Connection(visitor)
    await service.serve(connection, key, messages())
    return [json.loads(connection.outbox.get_nowait()) for _ in range(connection.outbox.qsize())]
