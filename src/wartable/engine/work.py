"""Long work as a generator, so that a server or a page can do other things between its steps."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Work = Generator[float, None, T]  # yields the share that is done, and returns the result


def completed(work: Work[T]) -> T:
    """Do it all at once."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result


def as_part(work: Work[T], start: float, end: float) -> Work[T]:
    """The same work, with its progress told as this part of a larger whole."""
    try:
        while True:
            yield start + next(work) * (end - start)
    except StopIteration as stop:
        result: T = stop.value
        return result
