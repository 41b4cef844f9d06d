"""A connection to a Dask cluster."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from importlib.metadata import version
from typing import Any

from wartable import extras
from wartable.engine.errors import BadInput, Fault, printable

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 30  # long enough for Dask to restart a worker


class WorkersLost(Fault):
    """The results that arrived before this are still valid."""


class Cluster:
    def __init__(self, address: str) -> None:
        extras.require("cluster", "A cluster")
        import distributed

        dask: Any = distributed
        self._shown = printable(address)
        self._lost = (CancelledError, OSError, dask.KilledWorker)
        try:
            self._client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"No Dask scheduler answers at {self._shown}: {error}") from None

    def check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            versions = set(self._client.run(_version).values())
        except TimeoutError:
            raise BadInput(f"The cluster at {self._shown} has no workers.") from None
        except ImportError:
            raise BadInput("Wartable is not installed on every worker of the cluster.") from None
        if versions != {_version()}:
            raise BadInput(f"The cluster's workers must all have Wartable {_version()}, as here.")

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def submit(self, job: Callable[..., object], *arguments: object) -> Any:
        return self._client.submit(job, *arguments, pure=False)

    def result(self, future: Any) -> Any:
        """A job's own error is raised as it is."""
        import asyncio

        async def fetch() -> Any:
            return await future

        # Dask's own timeout does not cover a result that was lost together with its worker.
        fetching = asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)
        try:
            while not wait([fetching], timeout=1).done:
                if not self.threads():
                    self._wait_for_a_worker()
            return fetching.result()
        except self._lost as error:
            if isinstance(error, OSError) and future.status == "error":
                raise
            raise WorkersLost(f"The cluster was lost: {printable(str(error))[:200]}") from error

    def close(self) -> None:
        self._client.close()

    def _wait_for_a_worker(self) -> None:
        print(
            f"The cluster has no workers left. Waiting {NO_WORKER_SECONDS} seconds for one.",
            file=sys.stderr,
        )
        deadline = time.monotonic() + NO_WORKER_SECONDS
        while not self.threads():
            if time.monotonic() > deadline:
                raise WorkersLost(
                    f"The cluster at {self._shown} has no workers, so the run stopped."
                )
            time.sleep(0.2)


def _version() -> str:
    return version("wartable")
