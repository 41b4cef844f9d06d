"""The progress bar of a long run, on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wartable.engine.playout import is_compiled

Progress = Callable[[int], object]  # called with the number of games just finished

SLOW = (
    "Wartable is running interpreted, and so far more slowly, as it was installed without a C "
    "compiler. Install one, then install Wartable again. The results are the same."
)


@contextmanager
def progress_bar(games: int | None, unit: str = "games") -> Iterator[Progress]:
    if unit == "games" and not is_compiled():
        print(SLOW, file=sys.stderr)
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    done = "{task.completed:,} " + "of {task.total:,} " * (games is not None) + unit
    with progress.Progress(
        done,
        progress.BarColumn(),
        progress.TimeElapsedColumn() if games is None else progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
    ) as bar:
        task = bar.add_task("", total=games)
        yield lambda more: bar.update(task, advance=more, refresh=True)
