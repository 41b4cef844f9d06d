"""A server on loopback, and visitors to it, for the serving benchmarks."""

import base64
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import msgspec
import psutil
from websockets.asyncio.client import ClientConnection, connect

import wartable
from wartable.engine.saves import dumps


@dataclass
class Server:
    process: psutil.Process
    port: int
    folder: Path

    def megabytes(self) -> float:
        """The resident memory of the server and its workers."""
        return self._total(lambda one: one.memory_info().rss) / 1e6

    def processor_seconds(self) -> float:
        return self._total(lambda one: sum(one.cpu_times()[:4]))

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for one in [self.process, *self.process.children()]:
            with suppress(psutil.NoSuchProcess):
                total += measure(one)
        return total


@contextmanager
def serving(open_files: tuple[int, int] | None = None) -> Iterator[Server]:
    """`open_files` has the soft limit and the hard one."""
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, open_files) if open_files else None
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = [sys.executable, "-m", "wartable", "serve", "--port", "0", "--data", folder]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, preexec_fn=limit
        ) as process:
            try:
                assert process.stdout
                port = int(process.stdout.readline().rpartition(":")[2].partition("/")[0])
                server = Server(psutil.Process(process.pid), port, Path(folder))
                Visitor(server).ask("GET", "/api/matches")  # it answers once its workers are up
                yield server
            finally:
                process.kill()


class Frame(msgspec.Struct):
    """The view stays as bytes: parsing it would take from the server's share of the machine."""

    revision: int
    legal: list[str]
    outcome: object
    view: msgspec.Raw


class Message(msgspec.Struct):
    match: Frame | None = None
    done: str = ""
    error: str = ""
    stale: bool = False


@dataclass
class Visitor:
    server: Server
    cookie: str = ""
    key: str = ""  # of their latest match
    frame: Frame = field(init=False)

    def send(self, method: str, address: str, body: object = None) -> HTTPConnection:
        connection = HTTPConnection("127.0.0.1", self.server.port)
        data = None if body is None else json.dumps(body)
        connection.request(method, address, data, {"Cookie": self.cookie})
        return connection

    def ask(self, method: str, address: str, body: object = None) -> Any:
        with closing(self.send(method, address, body)) as connection:
            response = connection.getresponse()
            answer = json.load(response)
        if response.status >= 400:
            raise RuntimeError(answer)
        self.cookie = response.headers["Set-Cookie"].partition(";")[0]
        return answer

    def get(self, part: str) -> Any:
        return self.ask("GET", f"/api/matches/{self.key}/{part}")

    def create(self, game: str, **changes: str) -> "Visitor":
        self.key = self.ask("POST", "/api/matches", {"game": game, "changes": changes})["key"]
        return self

    def upload(self, match: wartable.Match) -> "Visitor":
        self.key = self.ask("POST", "/api/records", as_upload(match))["key"]
        return self

    @asynccontextmanager
    async def seated(self) -> AsyncIterator[ClientConnection]:
        address = f"ws://127.0.0.1:{self.server.port}/api/matches/{self.key}/socket"
        headers = {"Cookie": self.cookie}
        async with connect(
            address, additional_headers=headers, proxy=None, max_size=None, open_timeout=60
        ) as socket:
            await self.read(socket)
            yield socket

    async def read(self, socket: ClientConnection) -> Message:
        message = msgspec.json.decode(await socket.recv(decode=False), type=Message)
        if message.error or message.stale:
            raise RuntimeError(message)
        if message.match:
            self.frame = message.match
        return message

    async def move(self, socket: ClientConnection, dice: random.Random) -> float:
        """Returns the seconds until it was acknowledged, once any bot has answered."""
        actions = [dice.choice(self.frame.legal)]
        command = {"do": "play", "revision": self.frame.revision, "actions": actions}
        sent = time.perf_counter()
        await socket.send(json.dumps(command))
        while not (await self.read(socket)).done:
            pass
        seconds = time.perf_counter() - sent
        while not (self.frame.legal or self.frame.outcome):
            await self.read(socket)
        return seconds


def as_upload(match: wartable.Match) -> dict[str, str]:
    return {"name": "game.json", "data": base64.b64encode(dumps(match)).decode()}
