"""The picture of a game that brings none: whatever its view holds."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from wartable.engine.contract import View
from wartable.engine.view_parts import board_moves, cell_rows, is_board, is_cards
from wartable.terminal.drawing import SEAT_COLOURS, beside
from wartable.terminal.screen import Picture

SEAT_SHAPES = "●○▲△■□◆◇"
LEAST_BESIDE_BOARD = 30  # columns
_GAP = 4


class PlainPicture:
    """The boards, and beside or beneath them each of the `seats` and the view's other entries."""

    def __init__(
        self, view: View, names: Sequence[str], width: int, legal: Sequence[str] = ()
    ) -> None:
        self._legal = legal
        self._names = names
        rest = {name: value for name, value in view.items() if not is_board(value)}
        boards: Picture = []
        for name in (names_of_boards := [name for name in view if name not in rest]):
            title = [_label(name)] if len(names_of_boards) > 1 else []
            boards = _joined(boards, title + self._board(view[name]), width)
        room = width - _width(boards) - _GAP
        is_beside = bool(boards) and room >= LEAST_BESIDE_BOARD
        others = self._others(rest, room if is_beside else width, has_board=bool(boards))
        self.lines = _joined(boards, others, width)

    def _others(self, view: View, width: int, has_board: bool) -> Picture:
        rest = dict(view)
        parts = rest.pop("seats", None)
        by_seat = isinstance(parts, list) and len(parts) == len(self._names)
        if not (by_seat and all(isinstance(part, Mapping) for part in parts)):
            if not has_board:
                return self._facts(view, width)
            parts, rest = [{}] * len(self._names), dict(view)  # the names say whose shape is whose
        parts = [{"cards": part} if is_cards(part) else part for part in parts]
        heads = [
            Text(f"{SEAT_SHAPES[seat]} {name}" if has_board else name, f"bold {SEAT_COLOURS[seat]}")
            for seat, name in enumerate(self._names)
        ]
        columns: Picture = []
        for head, part in zip(heads, parts, strict=True):
            column = [head, *self._facts(part, width)]
            columns = beside(columns, column, 8) if columns else column
        seats = columns if _width(columns) <= width else self._rows(heads, parts, width)
        return [*seats, Text(), *self._facts(rest, width)]

    def _rows(self, heads: Picture, parts: Sequence[View], width: int) -> Picture:
        """A line for each seat, for when they do not fit side by side."""
        indent = _width(heads) + 2
        lines: Picture = []
        for head, part in zip(heads, parts, strict=True):
            facts: Picture = []
            # Cards come last, so that the figures of all the seats line up.
            for name in sorted(part, key=lambda name: is_cards(part[name])):
                fact = self._facts({name: part[name]}, width - indent, gap=1)
                facts = _joined(facts, fact, width - indent, gap=2, between=0)
            lines += beside([head], facts, indent - head.cell_len)
        return lines

    def _facts(self, view: View, width: int, gap: int = 2) -> Picture:
        labels = [_label(name) for name in view]
        indent = _width(labels) + gap
        return [
            line
            for label, value in zip(labels, view.values(), strict=True)
            for line in beside([label], self._drawn(value, width - indent), indent - label.cell_len)
        ]

    def _drawn(self, value: object, width: int) -> Picture:
        """A list is a row, and a list of lists a grid."""
        if isinstance(value, Mapping):
            if is_cards(value):
                return _cards(value["cards"], width)
            return self._board(value) if is_board(value) else self._facts(value, width)
        if isinstance(value, list):
            lines = [line for entry in value for line in self._drawn(entry, width)]
            is_nested = any(isinstance(entry, list | Mapping) for entry in value)
            return lines if is_nested else [Text(" ").join(lines)]
        if isinstance(value, bool):
            value = "yes" if value else "no"
        return [Text(line, "bold") for line in ("?" if value is None else str(value)).split("\n")]

    def _board(self, board: View) -> Picture:
        """The last move is in brackets, and a plus is an empty cell that can be played."""
        playable = {cells for cells, _ in board_moves(board, self._legal)}
        inner = max(map(cell_len, board["marks"].values())) + 1

        def drawn(cell: str) -> Text:
            if piece := board["pieces"].get(cell):
                seat, sign = piece["seat"], board["marks"][piece["mark"]]
                is_neutral = seat is None
                shape = ("" if sign else "#") if is_neutral else SEAT_SHAPES[seat]
                text = Text(shape + sign, "bold" if is_neutral else f"bold {SEAT_COLOURS[seat]}")
            else:
                text = Text("+", "bold cyan") if cell in playable else Text("·", "dim")
            text.align("left", inner)
            left, right = "[]" if cell in board["last"] else "  "
            return Text.assemble((left, "yellow"), text, (right, "yellow"))

        lines = [
            Text.assemble((f"{label:>2} ", "dim"), *map(drawn, row))
            for label, row in zip(board["rows"], cell_rows(board), strict=True)
        ]
        letters = "".join(f" {label:<{inner}} " for label in board["columns"])
        return [*lines, Text(f"   {letters}", "dim")]


def own_cards(view: View, seat: int | None) -> list[str]:
    """The different cards that lie face up in the viewer's entry of `seats`."""
    parts = view.get("seats")
    own = dict(enumerate(parts)).get(seat) if isinstance(parts, list) and seat is not None else None
    piles = [own, *own.values()] if isinstance(own, Mapping) else []
    return list({card: 0 for pile in piles if is_cards(pile) for card in pile["cards"] if card})


def card_lines(cards: Iterable[str], texts: Mapping[str, str]) -> Picture:
    return [Text.assemble((f"{card}: ", "bold"), " ".join(texts[card].split())) for card in cards]


def _cards(cards: Sequence[str | None], width: int) -> Picture:
    """Faces in red or black on white, and a run of backs as one with their number."""
    drawn: Picture = []
    for name, run in groupby(cards):
        count = len(list(run))
        if name is None:
            drawn.append(
                Text.assemble(("[░░]", "blue"), (f"×{count}" if count > 1 else "", "bold"))
            )
        else:
            ink = "red3" if name.endswith(("♥", "♦")) else "grey0"
            drawn += [Text(f"[{name}]", f"{ink} on grey100")] * count
    lines: Picture = []
    for card in drawn:
        if lines and lines[-1].cell_len + 1 + card.cell_len <= width:
            lines[-1].append(" ").append(card)
        else:
            lines.append(Text.assemble(card))
    return lines or [Text("none", "dim")]


def _joined(
    first: Picture, second: Picture, width: int, gap: int = _GAP, between: int = 1
) -> Picture:
    """Side by side if there is room, and else one above the other."""
    if not (first and second):
        return first or second
    if _width(first) + gap + _width(second) <= width:
        return beside(first, second, gap)
    return [*first, *[Text()] * between, *second]


def _label(name: object) -> Text:
    return Text(str(name).replace("_", " ").capitalize(), "dim")


def _width(picture: Picture) -> int:
    return max((line.cell_len for line in picture), default=0)
