"""Battleship in the terminal."""

from contextlib import suppress
from pathlib import Path

from rich.text import Text

from wartable.config import text
from wartable.config.cells import read_cell
from wartable.engine.contract import View
from wartable.engine.errors import BadInput
from wartable.games.battleship.layout import read_berth
from wartable.games.battleship.reader import read_placings
from wartable.games.battleship.sea import WAYS
from wartable.terminal.dialogue import Dialogue, Turn
from wartable.terminal.drawing import SEAT_COLOURS, beside
from wartable.terminal.screen import Picture, Question, menu, read_choice

AUTOMATICALLY, BY_HAND, FROM_FILE = PLACINGS = ("Automatically", "By hand", "From a file")
SIGNS = {
    ".": ("·", "blue"),
    "o": ("o", "bright_white"),
    "x": ("x", "bold bright_red"),
    "X": ("X", "bold reverse red"),
    "ship": ("■", "bright_green"),
}
LEGEND = {"ship": "ship", "o": "miss", "x": "hit", "X": "sunk"}
HEAT_STYLES = ("blue", "cyan", "green", "yellow", "bold bright_yellow")  # coolest first


class BattleshipDialogue(Dialogue):
    help = (
        "Sink every hidden ship. A ship sinks when all of its cells are hit.\n"
        "Name a cell by its column letter and row number, as B7 or 2 7.\n"
        "Place a ship by its first cell and its direction, as B7 across or B7 down."
    )

    def choose(self, turn: Turn) -> list[str]:
        view = turn.view
        if not view["placing"]:
            return [self.screen.ask(f"{turn.name}, fire at", lambda typed: _shot(turn, typed))]
        while True:
            placed = len(view["seas"][turn.seat]["ships"])
            question = menu(f"{turn.name}, how will you place your fleet?", PLACINGS)
            way = BY_HAND if placed else self.screen.ask(question, lambda typed: _way(turn, typed))
            if way not in (BY_HAND, FROM_FILE):
                return [way]
            if actions := self._by_hand(turn, placed) if way == BY_HAND else self._from_file(turn):
                return actions

    def _by_hand(self, turn: Turn, placed: int) -> list[str]:
        length = turn.view["fleet"][placed]

        def read(typed: str) -> list[str]:
            if typed.lower() == "auto":
                return ["auto"]
            if typed.lower() == "back":
                if placed:
                    self.screen.say("The last ship is taken back.")
                    turn.take_back()
                return []
            return [_placing(turn, typed, length)]

        advice = "Type B7 across or B7 down, back to undo a ship, or auto to place the rest."
        return self.screen.ask(Question(f"Place a ship of {length}", [advice]), read)

    def _from_file(self, turn: Turn) -> list[str]:
        def read(typed: str) -> list[str]:
            if typed.lower() == "back":
                return []
            name = typed.strip("\"'")
            path = Path.home() / name[2:] if name.startswith("~/") else Path(name)
            return read_placings(turn.view, text.read(path))

        return self.screen.ask("The fleet's file (or back)", read)

    def picture(self, view: View, seat: int | None) -> Picture:
        # If the screen cannot be cleared, the other player could read any fleet that was shown.
        shared = len(self.people) > 1 and not self.screen.wipes
        over = all(sea is None or sea["ships"] is not None for sea in view["seas"])
        seas = [
            self._sea(view, owner, with_ships=over or not shared)
            for owner, sea in enumerate(view["seas"])
            if sea is not None
        ]
        legend = [Text.assemble(SIGNS[sign], f" {what}  ") for sign, what in LEGEND.items()]
        if self.odds and self.odds.figures:
            unit = "% chance" if _gap(view["size"]) == 2 else "chance in tenths"
            meaning = "9 looks best" if "ranking" in self.odds.figures else unit
            legend.append(Text(f"digits: {meaning}"))
        lines = beside(seas[0], seas[1] if seas[1:] else [], 5)
        if seas[1:] and max(line.cell_len for line in lines) > self.screen.console.width:
            lines = [*seas[0], Text(), *seas[1]]
        return [*lines, Text.assemble("   ", *legend)]

    def _sea(self, view: View, owner: int, with_ships: bool) -> Picture:
        size, sea = view["size"], view["seas"][owner]
        ships = {cell for ship in sea["ships"] or () for cell in ship} if with_ships else set()
        gap = " " * _gap(size)
        heat = self._heat(owner, len(gap))
        letters = [chr(ord("A") + column) for column in range(size)]
        title = f"{self.names[owner]}'s sea" if len(self.names) > 1 else "The hidden fleet"
        lines = [Text(f"   {title}", f"bold {SEAT_COLOURS[owner]}")]
        margin = 2 if heat and len(gap) == 2 else 1  # room for two digits in the first column
        lines.append(Text("  " + " " * margin + gap.join(letters), "dim"))
        for row in range(size):
            line = Text.assemble((f"{row + 1:>2}", "dim"))
            for column, mark in enumerate(sea["marks"][row * size : (row + 1) * size]):
                name = f"{letters[column]}{row + 1}"
                shown = "ship" if mark == "." and name in ships else mark
                sign, style = heat.get(name) or SIGNS[shown]
                line.append(" " * ((len(gap) if column else margin) + 1 - len(sign)))
                line.append(sign, style)
            lines.append(line)
        afloat = list(view["fleet"])
        for ship in sea["sunk"]:
            afloat.remove(len(ship))
        lengths = " ".join(map(str, afloat)) if len(afloat) <= 12 else f"{len(afloat)} ships"
        return [*lines, Text(f"   Afloat: {lengths or 'none'}")]

    def _heat(self, owner: int, gap: int) -> dict[str, tuple[str, str]]:
        """Each unshot cell's chance, in percent where two digits fit or else in tenths.

        Where no chance is known, the digits only put the cells in order.
        """
        if not self.odds or self.odds.figures.get("sea") != owner:
            return {}
        ranking = self.odds.figures.get("ranking")
        chances: dict[str, float] = ranking or self.odds.figures["cells"]
        most, steps = max(chances.values()), 100 if gap == 2 else 10
        scale, top = (9, 9) if ranking else (steps, steps - 1)
        return {
            name: (
                str(min(round(chance * scale), top)),
                HEAT_STYLES[round(chance / most * (len(HEAT_STYLES) - 1))],
            )
            for name, chance in chances.items()
        }


def _gap(size: int) -> int:
    return 2 if size <= 11 else 1 if size <= 17 else 0


def _name(column: int, row: int) -> str:
    return f"{chr(ord('A') + column - 1)}{row}"


def _way(turn: Turn, typed: str) -> str:
    """BY_HAND, FROM_FILE or an action."""
    if action := turn.named(typed):
        return turn.checked(action)
    way = PLACINGS[read_choice(typed, PLACINGS)]
    return "auto" if way == AUTOMATICALLY else way


def _shot(turn: Turn, typed: str) -> str:
    return turn.checked(_name(*read_cell(typed, turn.view["size"], "B7")))


def _placing(turn: Turn, typed: str, length: int) -> str:
    if (action := turn.named(typed)) and action.startswith("place"):
        return turn.checked(action)
    size = turn.view["size"]
    if length == 1:  # a single cell needs no direction
        with suppress(BadInput):
            typed = f"{_name(*read_cell(typed, size, 'B7'))} across"
    berth, given = read_berth(typed, size)
    if given not in (None, length):
        raise BadInput(f"The longest ship left, of {length} cells, goes next.")
    row, column = divmod(berth // 2, size)
    return turn.checked(f"place {_name(column + 1, row + 1)} {WAYS[berth % 2]}")


DIALOGUE = BattleshipDialogue
