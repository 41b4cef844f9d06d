"""Holds running bots to their limits of time and memory, from one thread of its own."""

import itertools
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import psutil

from wartable.engine.files import MEGABYTE
from wartable.play.controllers import Forfeit

TICK = 0.025
TICKS_PER_SCAN = 20  # listing a bot's children is slow, so a prompt bot's are listed seldom
IDLE_SECONDS, IDLE_TICKS = 0.5, 200  # a bot that is not playing is looked at seldom
MOST_STARVED = 30  # times its limit that a bot may take by the clock, when it is kept waiting

_watches: set["Watch"] = set()


class TooSlow(Forfeit):
    """The bot ran out of time."""


class Wait:
    """Time charged to a bot: what it computes and what it sleeps, but not a queue for a core."""

    def __init__(self, seconds: float, purpose: str) -> None:
        self.seconds = seconds
        self.purpose = purpose
        self.is_sent = False  # until then, the wait is for the bot to read its input
        self.began = self._seen = time.monotonic()
        self._charged = 0.0
        self._cpu: float | None = None
        self._was_asleep = False

    def is_spent(self, cpu: float | None, is_asleep: bool) -> bool:
        """Charges the time since the last look. On a busy machine, that is far more than a tick."""
        now = time.monotonic()
        passed, self._seen = now - self._seen, now
        if is_asleep:  # one that has only just gone to sleep may have queued until now
            self._charged += passed if self._was_asleep else min(passed, TICK)
        elif cpu is not None and self._cpu is not None:
            self._charged += min(max(cpu - self._cpu, 0), passed)
        self._cpu, self._was_asleep = cpu, is_asleep
        return self._charged > self.seconds or now - self.began > self.seconds * MOST_STARVED + 1

    def forfeit(self) -> Forfeit:
        if self.is_sent:
            return TooSlow(f"took more than {self.seconds:g} s to {self.purpose}")
        return Forfeit(f"did not read its input, when it was to {self.purpose}")


class Watch:
    """One bot's processes. `end` is told the limit that it broke. `check` runs at each look."""

    def __init__(
        self, pid: int, megabytes: int, end: Callable[[Forfeit], None], check: Callable[[], None]
    ) -> None:
        self.wait: Wait | None = None  # while the bot owes an answer
        self.last_asked = time.monotonic()
        self._megabytes, self._end, self._check = megabytes, end, check
        self._family: list[psutil.Process] = []
        with suppress(Exception):  # Windows hides one that has exited already
            self._family.append(psutil.Process(pid))
        _start_patrol()
        _watches.add(self)

    def stop(self) -> None:
        _watches.discard(self)

    def resident_bytes(self) -> int:
        size = 0
        for one in self._family:  # on Windows, a virtual environment's Python is a launcher's child
            with suppress(Exception):
                size += one.memory_info().rss
        return size

    def look(self, tick: int) -> None:
        wait, now = self.wait, time.monotonic()
        if not wait and now - self.last_asked > IDLE_SECONDS and tick % IDLE_TICKS:
            return
        is_late = wait is not None and now - wait.began > TICK
        self._check()
        cpu, is_asleep = None, True  # the clock alone judges one that cannot be examined
        try:
            if is_late or tick % TICKS_PER_SCAN == 0:
                self._family[1:] = self._family[0].children(recursive=True)
            if self._is_over_memory():
                self._end(Forfeit(f"used more than {self._megabytes} MB of memory"))
            if is_late:
                cpu = sum(sum(one.cpu_times()[:4]) for one in self._family)
                is_asleep = not any(map(_wants_to_run, self._family))
        except Exception:  # psutil's errors differ by system: macOS even raises SystemError
            self._family[1:] = []
        if wait and is_late and wait.is_spent(cpu, is_asleep) and wait is self.wait:
            self._end(wait.forfeit())

    def _is_over_memory(self) -> bool:
        most, sizes = self._megabytes * MEGABYTE, [self._family[0].memory_info().rss]
        for child in self._family[1:]:
            try:
                sizes.append(child.memory_info().rss)
            except psutil.NoSuchProcess:  # as a Python bot's does after every game
                self._family.remove(child)
        if sys.platform == "linux" and max(sizes) <= most < sum(sizes):
            # A fork shares most of its pages. Counting those once is slow, so it comes last.
            return sum(one.memory_full_info().pss for one in self._family) > most
        return sum(sizes) > most


def _wants_to_run(process: psutil.Process) -> bool:
    if sys.platform != "linux":  # where alone a thread's state can be read
        return False
    states = {psutil.Process(thread.id).status() for thread in process.threads()}
    return bool(states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP})


@cache
def _start_patrol() -> None:
    def patrol() -> None:
        for tick in itertools.count():
            time.sleep(TICK)
            for watch in list(_watches):
                with suppress(Exception):  # if this thread died, a hung bot would hang the run
                    watch.look(tick)

    threading.Thread(target=patrol, daemon=True).start()
