"""Finds the match to resume or replay: in a file, or the latest in the database."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wartable.api import load
from wartable.engine.errors import BadInput, BadRecord, printable
from wartable.engine.match import Match
from wartable.play.session import Session, with_people
from wartable.store.matches import MatchStore

MOST_TRIED = 20  # saved games, in search of one that opens
PATIENCE = 3  # seconds of loading, before the wait is explained


def to_resume(store: MatchStore, file: Path | None) -> Session:
    with _explaining_a_wait():
        if file is None:
            return _latest(store, finished=False)
        return Session(with_people(load(file)), notes={"imported": True})


def to_replay(store: MatchStore, file: Path | None) -> Match:
    with _explaining_a_wait():
        return _latest(store, finished=True).match if file is None else load(file)


@contextmanager
def _explaining_a_wait() -> Iterator[None]:
    words = "Still loading, because every move must be replayed. Press Ctrl-C to stop."
    notice = threading.Timer(PATIENCE, print, [words], {"file": sys.stderr})
    notice.start()
    try:
        yield
    finally:
        notice.cancel()


def _latest(store: MatchStore, finished: bool) -> Session:
    for summary in store.recent(finished, MOST_TRIED):
        try:
            return store.load(summary.key)
        except BadRecord as error:
            print(f"Skipped a game of {printable(summary.game)}. {error}", file=sys.stderr)
    kind = "finished" if finished else "unfinished"
    raise BadInput(f"No {kind} game is saved. Give a file's name, or run `wartable` to play.")
