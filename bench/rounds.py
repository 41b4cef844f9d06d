"""Measures two sides in alternating rounds, so that a machine's changes of pace cancel out."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from time import perf_counter

Gauge = Callable[[float], float]  # takes one reading, in about this many seconds

CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


class UnavailableError(Exception):
    """This machine lacks something that a row needs."""


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    ours: Callable[[], Gauge]
    peer: str
    theirs: Callable[[], Gauge]
    remark: Callable[[], str] | None = None  # a further figure for our side

    def measure(self, rounds: int, seconds: float) -> str:
        """The row's line of the table."""
        theirs, ours = self.theirs(), self.ours()
        pairs = [
            (ours(seconds), theirs(seconds)) if turn % 2 else (theirs(seconds), ours(seconds))[::-1]
            for turn in range(rounds)
        ]
        ratios = [our / their for our, their in pairs]
        our, their = (figure(median(side)) for side in zip(*pairs, strict=True))
        if self.remark:
            our += f" ({self.remark()})"
        ratio = f"{figure(median(ratios))}× ({figure(min(ratios))} to {figure(max(ratios))})"
        return self._line(our, their, ratio)

    def skipped(self, reason: str) -> str:
        return self._line("", "", f"skipped: {reason}")

    def _line(self, our: str, their: str, ratio: str) -> str:
        return f"| `{self.name}` | {self.work} | {our} | {self.peer} | {their} | {ratio} |"


HEADING = "| Row | Work | Ours | Against | Theirs | Ratio (range) |\n|---|---|--:|---|--:|---|"


def figure(number: float) -> str:
    """Three significant digits, and no exponent."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def rate(work: Callable[[], int]) -> Gauge:
    """Units a second, where each call does a little work and returns how many units it was."""
    work()  # caches and just-in-time compilers warm up outside the timing

    def gauge(seconds: float) -> float:
        began, units = perf_counter(), work()
        while (spent := perf_counter() - began) < seconds:
            units += work()
        return units / spent

    return gauge


def pin() -> None:
    """Call before loading any peer: only threads and processes started later inherit the core."""
    if CORES:
        os.sched_setaffinity(0, {max(CORES)})


@contextmanager
def unpinned() -> Iterator[None]:
    if CORES:
        os.sched_setaffinity(0, CORES)
    try:
        yield
    finally:
        pin()
