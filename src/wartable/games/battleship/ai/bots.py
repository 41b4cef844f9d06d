# mypyc: compile
"""Battleship's `hunter`, and its novice."""

from typing import Final, final

from mypy_extensions import i64

from wartable.engine.bots import Bot, Seat
from wartable.games.battleship.sea import HIT_SIGN, SUNK_SIGN, UNSHOT_SIGN

SIDES: Final = ((1, 0), (-1, 0), (0, 1), (0, -1))
OUTSIDE: Final = 0


@final
class Hunter(Bot):
    def choose(self, seat: Seat) -> i64:
        view = seat.view()
        if view["placing"]:
            return seat.random_action()
        marks: str = view["seas"][1 - seat.number]["marks"]
        size: i64 = view["size"]
        touching: bool = view["touching"]
        targets = _next_to_hits(marks, size, touching)
        if targets:
            return targets[seat.dice.below(len(targets))]
        while True:
            cell = seat.random_action()
            if touching or not _touches_sunk(marks, size, cell):
                return cell


def _next_to_hits(marks: str, size: i64, touching: bool) -> list[int]:
    """Open cells that continue a line of hits or, failing those, lie beside a hit."""
    in_line: list[int] = []
    beside: list[int] = []
    cell = marks.find("x")
    while cell >= 0:
        column, row = cell % size, cell // size
        for across, down in SIDES:
            next_cell = cell + across + down * size
            if _mark(marks, size, column + across, row + down) == UNSHOT_SIGN and (
                touching or not _touches_sunk(marks, size, next_cell)
            ):
                follows = _mark(marks, size, column - across, row - down) == HIT_SIGN
                (in_line if follows else beside).append(next_cell)
        cell = marks.find("x", cell + 1)
    return in_line or beside


def _touches_sunk(marks: str, size: i64, cell: i64) -> bool:
    for row in range(cell // size - 1, cell // size + 2):
        for column in range(cell % size - 1, cell % size + 2):
            if _mark(marks, size, column, row) == SUNK_SIGN:
                return True
    return False


def _mark(marks: str, size: i64, column: i64, row: i64) -> i64:
    return ord(marks[row * size + column]) if 0 <= column < size and 0 <= row < size else OUTSIDE


@final
class Novice(Bot):
    """In a lapse, a lower level fires beside any hit, and wastes shots round a wreck."""

    def choose(self, seat: Seat) -> i64:
        view = seat.view()
        if view["placing"]:
            return seat.random_action()
        marks: str = view["seas"][1 - seat.number]["marks"]
        size: i64 = view["size"]
        beside: list[int] = [
            cell + across + down * size
            for cell, mark in enumerate(marks)
            if mark == "x"
            for across, down in SIDES
            if _mark(marks, size, cell % size + across, cell // size + down) == UNSHOT_SIGN
        ]
        return seat.dice.choice(beside) if beside else seat.random_action()
