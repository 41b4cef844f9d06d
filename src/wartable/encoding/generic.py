# mypyc: compile
"""The encoding of a game that brings none, with its boards as planes and its cards counted."""

from itertools import chain
from typing import Final, final

from mypy_extensions import i64

from wartable.encoding.base import Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.encoding.spelling import Spelling
from wartable.engine.contract import Rules, State, View
from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput
from wartable.engine.view_parts import boards_in, cell_rows, is_board

BOARDS_CHANGE: Final = "The view's boards change. Show the same ones in every view."


@final
class BoardPlanes:
    """A plane for each seat's pieces, from the observer's on; each mark; and the last move."""

    def __init__(self, board: View, seats: int) -> None:
        self.seats = seats
        self.shape = len(board["rows"]), len(board["columns"])
        self.places = {cell: at for at, cell in enumerate(chain(*cell_rows(board)))}
        self.marks = {mark: seats + number for number, mark in enumerate(board["marks"])}
        self.length = (seats + len(self.marks) + 1) * len(self.places)
        self.start = 0

    def write(self, board: View, seat: int, buffer: ObservationBuffer) -> None:
        shape = len(board["rows"]), len(board["columns"])
        if shape != self.shape or board["marks"].keys() != self.marks.keys():
            raise BadInput(BOARDS_CHANGE)
        start, places, area = self.start, self.places, len(self.places)
        for cell, piece in board["pieces"].items():
            at = start + places[cell]
            buffer.put(at + self.marks[piece["mark"]] * area, 1)
            if piece["seat"] is not None:
                buffer.put(at + (int(piece["seat"]) - seat) % self.seats * area, 1)
        for cell in board["last"]:
            buffer.put(start + self.length - area + places[cell], 1)


@final
class GenericEncoding(Encoding):
    """The boards come last, after the rest of the view. Those of the first one's size stack."""

    def lay_out(self, rules: Rules) -> None:
        state = rules.start(Seed(0, 0))
        view = state.view(0)
        # Only a plug-in's State can name its cards, and that is defined above this layer.
        cards = getattr(state, "names_of_cards", lambda: None)()
        self._boards = [BoardPlanes(board, rules.seats) for board in boards_in(view)]
        if self._boards and cards is None:
            cards = []
        self.uses_legal = True
        self.flags("seat", rules.seats)
        self.spelling = Spelling(rules, holds_floats=True, cards=cards)
        for name, length in self.spelling.lengths.items():
            if not is_board(view[name]):
                self.amounts(name, length, 1)
        self.floats = slice(rules.seats, self.size)
        if self._boards:
            self._lay_out_boards()

    def _lay_out_boards(self) -> None:
        shape = self._boards[0].shape
        stacked = [board for board in self._boards if board.shape == shape]
        for board in [board for board in self._boards if board.shape != shape] + stacked:
            number = self._boards.index(board)
            board.start = self.flags(f"planes_{number}" if number else "planes", board.length)
        self.mark_planes(stacked[0].start, shape[0], shape[1])

    def observe(self, state: State, seat: i64, buffer: ObservationBuffer) -> None:
        buffer.put(seat, 1)
        assert self.spelling is not None
        boards = self.spelling.write(state.view(seat), buffer)
        if len(boards) != len(self._boards):
            raise BadInput(BOARDS_CHANGE)
        for planes, board in zip(self._boards, boards, strict=True):
            planes.write(board, seat, buffer)
