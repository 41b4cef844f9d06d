"""Runs the service's jobs on a copy of the database that the browser keeps.

Each tab has its own copy. A job's changes are stored only if no other tab has stored any since the
copy was taken. Otherwise the job is run again on the newer copy.
"""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeVar, TypeVarTuple

from wartable.service.jobs import MatchJobs

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

MOST_FREE_PAGES = 16


class Shelf(Protocol):
    """The browser's side, in shelf.js. It reads and writes the database's file."""

    async def has_newer(self) -> bool: ...

    async def fetch(self, path: str) -> None: ...

    async def store(self, path: str) -> bool:
        """False if another tab came first. If storage fails, the shelf tells the player."""


class BrowserRunner:
    def __init__(self, shelf: Shelf, renew: Callable[[MatchJobs], MatchJobs]) -> None:
        """`renew` makes jobs on the same store, with no match in memory."""
        self._renew = renew
        self._shelf = shelf
        self._turn = asyncio.Lock()

    async def start(self, jobs: MatchJobs) -> None:
        self._jobs = self._renew(jobs)
        self._database = jobs.store.database

    async def run(self, home: str | None, job: Callable[[MatchJobs, *Ts], T], *given: *Ts) -> T:
        path = str(self._database.path)
        async with self._turn:
            while True:
                if await self._shelf.has_newer():
                    self._database.close()
                    await self._shelf.fetch(path)
                before = self._changes()
                answer = job(self._jobs, *given)
                if self._changes() == before:
                    return answer
                self._shrink()
                if await self._shelf.store(path):
                    return answer
                # The matches in memory have the move that was not stored.
                self._jobs = self._renew(self._jobs)

    def _changes(self) -> int:
        with self._database.transaction() as sql:
            return sql.total_changes

    def _shrink(self) -> None:
        """SQLite keeps the room of deleted rows, and the whole file is stored at each move."""
        with self._database.transaction() as sql:
            if sql.execute("PRAGMA freelist_count").fetchone()[0] > MOST_FREE_PAGES:
                sql.commit()  # VACUUM cannot run in a transaction
                sql.execute("VACUUM")

    def forget(self, home: str) -> None:
        """The cache of matches has a limit of its own."""

    def stop(self) -> None:
        self._database.close()
