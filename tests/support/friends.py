"""Two friends at a match by link, on a service with a clock that the test moves."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

from support.service import Clock, run, service_in

from wartable.service.messages import Join, NewMatch
from wartable.service.room import Connection
from wartable.store.seating import Visitor


class Window:
    """An open connection. `match` and `room` are as last sent."""

    def __init__(self, service, key, name):
        self.visitor = Visitor(name, is_local=False)
        self._connection = Connection(self.visitor)
        self._commands = asyncio.Queue()
        self._received = []
        self._task = asyncio.create_task(service.serve(self._connection, key, self._messages()))

    async def _messages(self):
        while command := await self._commands.get():
            yield json.dumps(command)

    @property
    def received(self):
        outbox = self._connection.outbox
        self._received += [json.loads(outbox.get_nowait()) for _ in range(outbox.qsize())]
        return self._received

    def latest(self, part):
        return next((one[part] for one in reversed(self.received) if part in one), None)

    match = property(lambda self: self.latest("match"))
    room = property(lambda self: self.latest("room"))

    async def give(self, do, *actions, revision=None):
        """Returns the error, if there is one."""
        start = len(self.received)
        self._commands.put_nowait(
            {"do": do, "actions": actions, "revision": revision or self.match["revision"]}
        )
        while True:
            await asyncio.sleep(0)
            for message in self.received[start:]:
                if message.keys() & {"done", "error", "stale"}:
                    return message.get("error") or ("stale" if "stale" in message else None)

    async def play(self, *actions):
        assert await self.give("play", *actions) is None

    async def close(self):
        self._commands.put_nowait(None)
        await self._task


class Meeting:
    def __init__(self, service, clock, folder, services):
        self._folder, self._services = folder, services
        self.service, self.clock = service, clock
        self.windows = []

    async def invite(self, game, **request):
        ann = Visitor("Ann", is_local=False)
        self.key = await self.service.create(
            ann, NewMatch(game, by_link=True, names=["Ann"], **request)
        )
        return await self.open("Ann")

    async def start(self, game, **request):
        ann = await self.invite(game, **request)
        joining = Join(ann.room["invitation"], "Bob")
        await self.service.join(Visitor("Bob", is_local=False), self.key, joining)
        return ann, await self.open("Bob")

    async def open(self, name):
        self.windows.append(window := Window(self.service, self.key, name))
        while window.match is None:
            await asyncio.sleep(0)
        return window

    async def restart(self, seconds):
        """The server is killed, and another starts on its database after this long."""
        self.clock.now += seconds
        self.service = await self._services.enter_async_context(
            service_in(self._folder, self.clock)
        )
        await self.service.check_clocks()

    async def wait(self, seconds):
        """Time passes with the server running."""
        for _ in range(seconds):
            self.clock.now += 1
            await self.service.check_clocks()


@asynccontextmanager
async def meeting_in(folder, now=1_000):
    clock = Clock(now)
    async with service_in(folder, clock) as service, AsyncExitStack() as later:
        meeting = Meeting(service, clock, folder, later)
        yield meeting
        for window in meeting.windows:
            await window.close()


def meets(scenario):
    """Makes a test of an async function that takes a Meeting."""

    def test(tmp_path):
        async def whole():
            async with meeting_in(tmp_path) as meeting:
                await scenario(meeting)

        run(asyncio.wait_for(whole(), 60))

    return test
