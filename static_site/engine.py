"""The server's own application, run in a Web Worker. The page sends it ASGI events as JSON."""

import asyncio
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from starlette.types import Message

from static_site import own_bot
from static_site.bot_matches import SiteJobs
from static_site.routes import routes
from static_site.storage import BrowserRunner, Shelf
from wartable.service.service import MatchService
from wartable.store.matches import MatchStore
from wartable.store.seating import Visitor
from wartable.web.routes import application

PLAYER = Visitor("this browser", is_local=True)


class Engine:
    def __init__(
        self, post: Callable[[str], object], shelf: Shelf, stopwatch: own_bot.Stopwatch
    ) -> None:
        self._post = post
        self._inboxes: dict[int, asyncio.Queue[Message]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        host = own_bot.BotHost(Path("/bot"), stopwatch)
        runner = BrowserRunner(shelf, partial(SiteJobs, host=host))
        self.service = MatchService(MatchStore(Path("/saves")), time.time, runner, runner)
        self._application = application(self.service, routes(runner, host))

    def deliver(self, text: str) -> None:
        """A message with a `scope` begins a request or a socket."""
        message = json.loads(text)
        number, event = message["number"], message["event"]
        if "scope" in message:
            self._inboxes[number] = asyncio.Queue()
            task = asyncio.create_task(self._serve(number, message["scope"]))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        if "body" in event:
            event["body"] = event["body"].encode()
        if inbox := self._inboxes.get(number):
            inbox.put_nowait(event)

    async def _serve(self, number: int, scope: dict[str, Any]) -> None:
        async def send(event: Message) -> None:
            plain = {name: value for name, value in event.items() if name != "headers"}
            self._post(json.dumps({"number": number, "event": plain}, default=bytes.decode))

        scope |= {"headers": [], "query_string": scope["query"].encode(), "visitor": PLAYER}
        try:
            await self._application(scope, self._inboxes[number].get, send)
        finally:
            del self._inboxes[number]
            await send({"type": "end"})
