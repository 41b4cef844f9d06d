"""A view's boards and cards, and an action's words, for front ends. See docs/own-game.md."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from wartable.engine.contract import View

PAUSE = "wartable.pause"  # the kind of a hidden event: a spectator's view, then each seat's

_WORD = re.compile(r"seat \d(?!\S)|\S+")
_BOARD_KEYS = {"columns", "rows", "marks", "checkered", "pieces", "last", "plays"}


def is_board(value: object) -> bool:
    return isinstance(value, Mapping) and value.keys() == _BOARD_KEYS


def is_cards(value: object) -> bool:
    cards = value.get("cards") if isinstance(value, Mapping) and len(value) == 1 else None
    return isinstance(cards, list) and all(isinstance(card, str | None) for card in cards)


def wording(actions: Sequence[str], names: Sequence[str]) -> Callable[[str], list[str]]:
    """Splits an action into the words that people read. `seat 1` is one: that player's name."""
    # A game that never names seat 0 may count from 1, or mean some other kind of seat.
    if " seat 0 " not in f" {' '.join(actions)} ":
        return str.split
    shown = {
        f"seat {seat}": name if names.count(name) == 1 else f"{name} (player {seat + 1})"
        for seat, name in enumerate(names)
    }
    return lambda action: [shown.get(word, word) for word in _WORD.findall(action)]


def boards_in(value: Any) -> list[View]:
    if isinstance(value, int | str):  # most values are, and the tests below are slow
        return []
    if is_board(value):
        return [value]
    entries = list(value.values()) if isinstance(value, Mapping) else value
    return [one for entry in entries for one in boards_in(entry)] if type(entries) is list else []


def cell_rows(board: View) -> list[list[str]]:
    """The cells' names as they are drawn, from the top left."""
    return [[column + row for column in board["columns"]] for row in board["rows"]]


def board_moves(board: View, actions: Iterable[str]) -> list[tuple[str, str]]:
    """Each cell or pair, as `c3` or `c3-d4`, that plays one of the actions; and that action."""
    if board["plays"] is not None:
        allowed = set(actions)
        return [(cells, action) for cells, action in board["plays"].items() if action in allowed]
    known = {cell for row in cell_rows(board) for cell in row}
    named = [(action.rpartition(" ")[2], action) for action in actions]
    return [(cells, action) for cells, action in named if known.issuperset(cells.split("-", 1))]
