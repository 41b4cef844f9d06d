"""Breakthrough: be the first to bring a pawn to the far side of the board."""

from collections.abc import Sequence
from math import tanh
from typing import Annotated

from wartable.plugin import Board, Event, Game, Options, Rules, Seed, State, View, about

FORWARD = (1, -1)  # by seat: up the board, and down it


class BreakthroughOptions(Options, frozen=True, kw_only=True):
    size: Annotated[int, about("Squares along each side", 6, 10)] = 8


class BreakthroughRules(Rules):
    def __init__(self, options: BreakthroughOptions) -> None:
        board = self.board = Board(options.size, options.size, marks={"pawn": ""}, checkered=True)
        self.far_rows = (options.size, 1)
        # A pawn moves one square forward, straight or diagonally.
        self.moves = [
            (seat, start, end, right == 0)
            for seat in (0, 1)
            for start in board.cells
            for right in (-1, 0, 1)
            if (end := board.step(start, right, FORWARD[seat]))
        ]
        self.moves_from: dict[tuple[str, int], list[tuple[int, str, bool]]] = {}
        for action, (seat, start, end, is_straight) in enumerate(self.moves):
            self.moves_from.setdefault((start, seat), []).append((action, end, is_straight))
        super().__init__(seats=2, actions=[f"{start}-{end}" for _, start, end, _ in self.moves])

    def start(self, seed: Seed) -> State:
        return Breakthrough(self, seed)


class Breakthrough(State):
    rules: BreakthroughRules

    def __init__(self, rules: BreakthroughRules, seed: Seed) -> None:
        super().__init__(rules, seed)
        cells, two_rows = rules.board.cells, 2 * rules.board.columns
        self.pawns = dict.fromkeys(cells[:two_rows], 0) | dict.fromkeys(cells[-two_rows:], 1)
        self.last_move: tuple[str, ...] = ()

    def objection(self, action: int) -> str | None:
        seat, start, end, is_straight = self.rules.moves[action]
        if self.pawns.get(start) != self.to_move:
            return "You have no pawn there."
        if seat != self.to_move:
            return "A pawn cannot move backwards."
        if self.pawns.get(end) == seat:
            return "Your own pawn is in the way."
        if is_straight and end in self.pawns:
            return "A pawn captures only diagonally."
        return None

    def legal(self) -> list[int]:
        """This is optional. It is quicker than asking about every action."""
        pawns, seat = self.pawns, self.to_move
        return sorted(
            action
            for start, owner in pawns.items()
            if owner == seat
            for action, end, is_straight in self.rules.moves_from[start, seat]
            if end not in pawns or (pawns[end] != seat and not is_straight)
        )

    def apply(self, action: int) -> None:
        seat, start, end, _ = self.rules.moves[action]
        self.report("capture" if end in self.pawns else "move", seat=seat, start=start, end=end)
        self.pawns[end] = self.pawns.pop(start)
        self.last_move = (start, end)
        rival = 1 - seat
        has_arrived = self.rules.board.row(end) == self.rules.far_rows[seat]
        if has_arrived or rival not in self.pawns.values():
            self.finish(seat)
        else:
            self.to_move = rival

    def estimate(self, seat: int) -> float:
        """This is optional. A pawn is worth more as it nears the far side, or guards its own."""
        worth = [0.0, 0.0]
        for cell, owner in self.pawns.items():
            to_go = abs(self.rules.far_rows[owner] - self.rules.board.row(cell))
            is_guard = to_go == self.rules.board.rows - 1
            worth[owner] += 1 + 0.5 * is_guard + 2 / to_go**2
        return (1 + tanh((worth[seat] - worth[1 - seat]) / 4)) / 2

    def view(self, seat: int) -> View:
        counts = [{"pawns": list(self.pawns.values()).count(owner)} for owner in (0, 1)]
        return {"board": self.rules.board.view(self.pawns, self.last_move), "seats": counts}


def narrate(event: Event, names: Sequence[str]) -> str:
    verb = "captures on" if event["kind"] == "capture" else "moves to"
    return f"{names[event['seat']]} {verb} {event['end']} from {event['start']}."


GAME = Game(
    name="breakthrough",
    title="Breakthrough",
    summary="Be the first to bring a pawn to the far side of the board.",
    options=BreakthroughOptions,
    rules=BreakthroughRules,
    narrate=narrate,
)
