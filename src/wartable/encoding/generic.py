"""The encoding of a game that brings none, with its boards as planes and its cards counted."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from wartable.encoding.base import NOT_FORCED, Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.encoding.spelling import Leaf, Spelling, leaves_of
from wartable.engine.contract import Rules, State, View
from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput, quoted
from wartable.engine.view_parts import boards_in, cell_rows, is_board, is_cards


def _card_names(state: State) -> list[str] | None:
    """Only a plug-in's State can tell, and that is defined above this layer."""
    names: list[str] | None = getattr(state, "names_of_cards", lambda: None)()
    return names


class BoardPlanes:
    """A plane for each seat's pieces, from the observer's on; each mark; and the last move."""

    def __init__(self, board: View, seats: int) -> None:
        self.seats = seats
        self.shape = len(board["rows"]), len(board["columns"])
        self.places = {cell: at for at, cell in enumerate(chain(*cell_rows(board)))}
        self.marks = {mark: seats + number for number, mark in enumerate(board["marks"])}
        self.length = (seats + len(self.marks) + 1) * len(self.places)
        self.start = 0

    def fits(self, board: View) -> bool:
        shape = len(board["rows"]), len(board["columns"])
        return shape == self.shape and board["marks"].keys() == self.marks.keys()

    def write(self, board: View, seat: int, buffer: ObservationBuffer) -> None:
        start, places, area = self.start, self.places, len(self.places)
        for cell, piece in board["pieces"].items():
            at = start + places[cell]
            buffer.put(at + self.marks[piece["mark"]] * area, 1)
            if piece["seat"] is not None:
                buffer.put(at + (piece["seat"] - seat) % self.seats * area, 1)
        for cell in board["last"]:
            buffer.put(start + self.length - area + places[cell], 1)


class GenericEncoding(Encoding):
    """The boards come last, after the rest of the view. Those of the first one's size stack."""

    def lay_out(self, rules: Rules) -> None:
        state = rules.start(Seed(0, 0))
        view = state.view(0)
        cards = _card_names(state)
        self._has_pieces = bool(boards_in(view)) or cards is not None
        self._cards = {card: number for number, card in enumerate(cards or ())}
        self._names = rules.numbers | {
            card: len(rules.actions) + number
            for card, number in self._cards.items()
            if card not in rules.numbers
        }
        self.flags("seat", rules.seats)
        leaves = self._leaves if self._has_pieces else leaves_of
        self.spelling = Spelling(rules, rules.seats, leaves, holds_floats=True)
        for name, length in self.spelling.lengths.items():
            if not is_board(view[name]):
                self.amounts(name, length, 1)
        self.floats = slice(rules.seats, self.size)
        self._boards = [BoardPlanes(board, rules.seats) for board in boards_in(view)]
        if self._boards:
            self._lay_out_boards()

    def _lay_out_boards(self) -> None:
        shape = self._boards[0].shape
        stacked = [board for board in self._boards if board.shape == shape]
        for board in [board for board in self._boards if board.shape != shape] + stacked:
            number = self._boards.index(board)
            board.start = self.flags(f"planes_{number}" if number else "planes", board.length)
        self.mark_planes(stacked[0].start, *shape)

    def observe(self, state: State, seat: int, buffer: ObservationBuffer) -> None:
        buffer.put(seat, 1)
        view = state.view(seat)
        assert self.spelling is not None
        self.spelling.write(view, buffer)
        if not self._has_pieces:
            return
        boards = boards_in(view)
        if len(boards) != len(self._boards) or not all(map(BoardPlanes.fits, self._boards, boards)):
            raise BadInput("The view's boards change. Show the same ones in every view.")
        for planes, board in zip(self._boards, boards, strict=True):
            planes.write(board, seat, buffer)

    def mark_legal(self, state: State, buffer: ObservationBuffer) -> None:
        buffer.forbid_all()
        for action in state.legal():
            buffer.allow(action, True)

    def forced_action(self, state: State) -> int:
        if type(state).legal is State.legal:  # it would ask about every action, and not stop at two
            return super().forced_action(state)
        legal = state.legal()
        return legal[0] if len(legal) == 1 else NOT_FORCED

    def _leaves(self, value: Any) -> list[Leaf]:
        if value is None or isinstance(value, int | float):
            return [value]
        if is_board(value):
            return []
        if self._cards and is_cards(value):
            return [*self._counted(value["cards"])]
        if isinstance(value, Mapping | list):
            entries = value.values() if isinstance(value, Mapping) else value
            return [leaf for entry in entries for leaf in self._leaves(entry)]
        # A name takes one number, as None does, so a choice may be hidden and then shown.
        return (
            [self._names[value]]
            if isinstance(value, str) and value in self._names
            else leaves_of(value)
        )

    def _counted(self, cards: list[str | None]) -> list[int]:
        """How many of each card are seen, the place of each from 1, and how many are hidden."""
        counts, places = [0] * len(self._cards), [0] * len(self._cards)
        for place, card in enumerate(cards, start=1):
            if card is None:
                continue
            if card not in self._cards:
                raise BadInput(f"The view shows {quoted(card)}, which no deck held at the start.")
            counts[self._cards[card]] += 1
            places[self._cards[card]] = place
        return [*counts, *places, cards.count(None)]
