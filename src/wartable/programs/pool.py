"""Keeps bots running between games, since starting one costs more than playing."""

import atexit
import os
import threading
from functools import cache

import psutil

from wartable.programs import janitor
from wartable.programs.program import Program
from wartable.programs.protocol import BotClient, failed_starts

ALWAYS_KEPT = 4  # processes, between games
MOST_KEPT = 48  # each holds four files open, and macOS allows 256
MEMORY_SHARE = 0.25  # of the machine's memory, for the idle bots of all workers together
IDLE_SECONDS = 2.0


class ClientPool:
    def __init__(self) -> None:
        self._idle: dict[BotClient, int] = {}  # with their sizes, the longest idle first
        self._most_bytes = psutil.virtual_memory().total * MEMORY_SHARE / (os.cpu_count() or 1)
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        atexit.register(self.clear)

    def take(self, program: Program) -> BotClient:
        if self._timer:
            self._timer.cancel()
        with self._lock:
            for client in self._idle:
                if client.program.name == program.name and client.program == program:
                    del self._idle[client]
                    return client
        return BotClient(program)

    def give_back(self, client: BotClient) -> None:
        with self._lock:
            self._idle[client] = client.resident_bytes()
            # A Python function is idle between games. Any other program may keep a core busy.
            others = [one for one in self._idle if not one.program.is_function]
            for one in others[:-ALWAYS_KEPT]:
                self._stop(one)
            while len(self._idle) > ALWAYS_KEPT and (
                len(self._idle) > MOST_KEPT or sum(self._idle.values()) > self._most_bytes
            ):
                self._stop(next(iter(self._idle)))

    def clear_soon(self) -> None:
        """Stops the bots once they are idle, since a cluster's worker outlives the run."""
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(IDLE_SECONDS, self.clear)
        self._timer.daemon = True
        self._timer.start()

    def clear(self) -> None:
        failed_starts.clear()
        with self._lock:
            for client in list(self._idle):
                self._stop(client)

    def _stop(self, client: BotClient) -> None:
        del self._idle[client]
        client.stop()


CLIENTS = ClientPool()


@cache
def stop_bots_first_at_exit() -> None:
    """Call this after making a temporary folder for bots to run in.

    Windows cannot remove a folder that a process is using, and exit handlers run newest first.
    """
    atexit.register(janitor.sweep, janitor.own_prefix())  # for bots in mid-game, or a worker's
    atexit.register(CLIENTS.clear)
