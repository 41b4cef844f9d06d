"""A visitor's matches, as the home page lists them."""

from contextlib import suppress
from time import process_time
from typing import Any

import msgspec

from wartable.engine.errors import BadInput
from wartable.engine.registry import find_game
from wartable.service.results import opponent_in_words, rules_in_words
from wartable.store.matches import MatchStore, Summary

PAGE_LENGTH = 12  # finished matches
UNFINISHED_PAGE_LENGTH = 200
# Older databases stored no results. Finding one takes a replay, which must not delay the page.
CATCH_UP_SECONDS, CATCH_UP_MOVES = 1, 2_000


def list_matches(store: MatchStore, visitor: str, local: bool, page: int) -> dict[str, object]:
    def finished() -> list[Summary]:
        return store.recent(True, PAGE_LENGTH + 1, visitor, local, page * PAGE_LENGTH)

    _add_results(store, finished())
    most = UNFINISHED_PAGE_LENGTH
    unfinished = store.recent(False, most + 1, visitor, local, page * most)
    listed = finished()
    return {
        "unfinished": list(map(_entry, unfinished[:most])),
        "has_more_unfinished": len(unfinished) > most,
        "finished": list(map(_entry, listed[:PAGE_LENGTH])),
        "has_more": len(listed) > PAGE_LENGTH,
    }


def _add_results(store: MatchStore, finished: list[Summary]) -> None:
    deadline = process_time() + CATCH_UP_SECONDS
    for one in finished:
        if one.result is None and one.moves <= CATCH_UP_MOVES and process_time() < deadline:
            with suppress(BadInput):  # it may be damaged, or its game no longer installed
                store.add_result(store.load(one.key))


def _entry(summary: Summary) -> dict[str, object]:
    entry = {name: value for name, value in vars(summary).items() if name != "options"}
    try:
        game = find_game(summary.game)
        options = msgspec.json.decode(summary.options, type=dict[str, Any])
        entry["rules"] = rules_in_words(game, options)
        entry["opponent"] = opponent_in_words(game, summary.players)
    except BadInput:  # its game is no longer installed
        pass
    except (msgspec.DecodeError, TypeError, RecursionError):
        entry["is_damaged"] = True
    return entry
