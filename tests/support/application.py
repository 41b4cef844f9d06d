"""The server's addresses, called in this process with no socket."""

import asyncio
import json
from contextlib import asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from support.service import Clock, InlineRunner

from wartable.service.service import MatchService
from wartable.store.matches import MatchStore
from wartable.store.seating import Visitor
from wartable.web import routes

# What must stay as it was when a request is refused.
STORED = ("matches", "setups", "steps", "rooms", "devices")


@asynccontextmanager
async def application(more_routes=lambda service: ()):
    with TemporaryDirectory() as folder, closing(MatchStore(Path(folder))) as store:
        runner, clock = InlineRunner(), Clock()
        service = MatchService(store, clock, runner, runner)
        await service.start()
        asgi = routes.application(service, more_routes(service))
        yield Application(runner.jobs, service, asgi)


class Application:
    def __init__(self, jobs, service, asgi):
        self.jobs, self.store, self.clock = jobs, jobs.store, jobs.clock
        self.service, self._asgi = service, asgi

    def stored(self):
        with self.store.database.transaction() as sql:
            return [set(sql.execute(f"SELECT * FROM {table}")) for table in STORED]

    async def ask(self, who, method, address, body=b""):
        """The answer, or None for a refusal, which must give a reason and change nothing."""
        path, _, query = address.partition("?")
        scope = {"type": "http", "method": method, "path": path, "headers": []}
        scope |= {"query_string": query.encode(), "visitor": Visitor(who, is_local=False)}
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        inbox, outbox, before = asyncio.Queue(), asyncio.Queue(), self.stored()
        inbox.put_nowait({"type": "http.request", "body": data})
        await self._asgi(scope, inbox.get, outbox.put)
        status, answer = outbox.get_nowait()["status"], json.loads(outbox.get_nowait()["body"])
        if status < 400:
            return answer
        assert status < 500, answer
        check_error(answer["error"])
        assert self.stored() == before, answer
        return None


def check_error(message):
    """An error is words that a terminal or a page can show as they are."""
    assert message.strip()
    assert message.replace("\n", "").isprintable(), ascii(message)
