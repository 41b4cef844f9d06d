"""A grid that every front end can draw, and that people play on by its cells."""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from wartable.engine.contract import MOST_SEATS, NOBODY, View
from wartable.engine.errors import BadInput, quoted, unknown

MOST_LINES = len(ascii_lowercase)
LONGEST_SIGN = 4


class Board:
    """The empty board, which belongs in the Rules. Its cells are named from `a1`, at bottom left.

    `marks` names each kind of piece, with the sign that is written on it. A cell plays the action
    that is its name or ends in it, as `c3` or `place c3`, and a pair does so for `c3-d4`. If
    actions are named otherwise, `plays` gives the action of each cell or pair.
    """

    def __init__(
        self,
        columns: int,
        rows: int,
        *,
        marks: Mapping[str, str] | None = None,
        checkered: bool = False,
        plays: Mapping[str, str] | None = None,
    ) -> None:
        if not (1 <= columns <= MOST_LINES and 1 <= rows <= MOST_LINES):
            raise BadInput(
                f"A Board has 1 to {MOST_LINES} columns and rows, not {columns} by {rows}."
            )
        self.columns = columns
        self.rows = rows
        self._places = {
            f"{ascii_lowercase[column]}{row + 1}": (column, row)
            for row in range(rows)
            for column in range(columns)
        }
        self._names = {place: cell for cell, place in self._places.items()}
        self.cells = list(self._places)
        self._marks = dict(marks or {"piece": ""})
        self._checkered = checkered
        self._plays = None if plays is None else dict(plays)
        for sign in self._marks.values():
            if not (isinstance(sign, str) and len(sign) <= LONGEST_SIGN and sign.isprintable()):
                raise BadInput(
                    f"A mark's sign is text of up to {LONGEST_SIGN} characters, not {quoted(sign)}."
                )
        for cells in self._plays or ():
            for cell in str(cells).split("-", 1):
                self._checked(cell)

    def column(self, cell: str) -> int:
        """From 1, at the left."""
        return self._places[self._checked(cell)][0] + 1

    def row(self, cell: str) -> int:
        """From 1, at the bottom."""
        return self._places[self._checked(cell)][1] + 1

    def step(self, cell: str, right: int, up: int) -> str | None:
        """The cell so far away, or None if that is off the board."""
        column, row = self._places[self._checked(cell)]
        return self._names.get((column + right, row + up))

    def line(self, cell: str, right: int, up: int) -> list[str]:
        """The cells that repeating a step passes through, as far as the edge."""
        if right == up == 0:
            raise BadInput("A line needs a direction: right and up cannot both be 0.")
        cells: list[str] = []
        while onward := self.step(cells[-1] if cells else cell, right, up):
            cells.append(onward)
        return cells

    def view(self, pieces: Mapping[str, int | tuple[int, str]], last: Iterable[str] = ()) -> View:
        """For a view. A piece is its owner's seat, or that and its mark. `last` is highlighted."""
        kinds = {piece: self._piece(piece) for piece in set(pieces.values())}
        # In the board's order, since the order of arrival could give a secret away.
        placed = {cell: kinds[pieces[cell]].copy() for cell in self.cells if cell in pieces}
        if len(placed) < len(pieces):
            self._checked(next(cell for cell in pieces if cell not in placed))
        return {
            "columns": list(ascii_lowercase[: self.columns]),
            "rows": [str(row) for row in range(self.rows, 0, -1)],
            "marks": dict(self._marks),
            "checkered": self._checkered,
            "pieces": placed,
            "last": [self._checked(cell) for cell in ([last] if isinstance(last, str) else last)],
            "plays": None if self._plays is None else dict(self._plays),
        }

    def _piece(self, piece: int | tuple[int, str]) -> dict[str, object]:
        seat, mark = piece if isinstance(piece, tuple) else (piece, next(iter(self._marks)))
        if seat not in range(NOBODY, MOST_SEATS):
            raise BadInput(
                f"A piece is a seat or NOBODY, alone or as (seat, mark), not {quoted(piece)}."
            )
        if mark not in self._marks:
            raise BadInput(unknown("mark", mark, self._marks))
        return {"seat": None if seat == NOBODY else int(seat), "mark": mark}

    def _checked(self, cell: str) -> str:
        if cell not in self._places:
            raise BadInput(f"{quoted(cell)} is not a cell: they run from a1 to {self.cells[-1]}.")
        return cell
