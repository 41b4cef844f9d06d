"""The boards and cards in a view, for front ends to draw. docs/own-game.md has their form."""

from collections.abc import Iterable, Mapping
from typing import Any

from wartable.engine.contract import View

_BOARD_KEYS = {"columns", "rows", "marks", "checkered", "pieces", "last", "plays"}


def is_board(value: object) -> bool:
    return isinstance(value, Mapping) and value.keys() == _BOARD_KEYS


def is_cards(value: object) -> bool:
    cards = value.get("cards") if isinstance(value, Mapping) and len(value) == 1 else None
    return isinstance(cards, list) and all(isinstance(card, str | None) for card in cards)


def boards_in(value: Any) -> list[View]:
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
