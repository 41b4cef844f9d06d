"""Field in the terminal."""

from contextlib import suppress
from pathlib import Path

from rich.text import Text

from wartable.config.cells import read_cell
from wartable.engine.contract import View
from wartable.engine.errors import printable
from wartable.engine.game import Outcome
from wartable.engine.outputs import write_output
from wartable.games.field.ui.narration import (
    OUTCOME,
    OUTCOME_FILE,
    outcome_text,
    sabotage_warning,
    second_file,
)
from wartable.terminal.dialogue import Dialogue, SetUp, Turn
from wartable.terminal.drawing import SEAT_COLOURS, beside, grid
from wartable.terminal.screen import Picture, menu, read_choice, read_number

SIGNS = "XO"
ENDS = ("Bottom end", "Top end")
MOVES = ("Capture", "Sabotage", "Strike")
STATS = ("attack", "defence")


class FieldDialogue(Dialogue):
    help = (
        "Hold a whole line from top to bottom, then strike until their hearts are gone.\n"
        "Such a line is a path: any column, or a diagonal that is drawn with \\ or /.\n"
        "To capture a square, type its column and its row, such as 2,3.\n"
        "X and O show who holds a square, [X] is part of a path, and * marks a boost.\n"
        "An attack of 0 (-3) counts as 0, and must gain more than 3 to rise."
    )

    def set_up(self, set_up: SetUp) -> None:
        self.ask_players(set_up)
        self.ask_names(set_up)
        if "human" in set_up.players and not set_up.settings.gives("size"):
            set_up.settings.changes["size"] = self.screen.number("Grid size", 3, 10)

    def choose(self, turn: Turn) -> list[str]:
        while True:
            choice = self.screen.ask(
                menu(f"{turn.name}, your move", MOVES), lambda typed: _read_move(turn, typed)
            )
            if choice == "capture":
                action = self._ask_square(turn, "capture", "Capture which square?")
            elif choice == "sabotage":
                action = self._sabotage(turn)
            else:
                verb, _, rest = choice.partition(" ")
                what = {"weaken": rest, "sabotage": "square"}.get(verb)
                action = choice if what is None or self._pays_for(turn, what) else None
            if action:
                return [action]

    def _sabotage(self, turn: Turn) -> str | None:
        offers = {what: f"Lower their {what}" for what in STATS}
        offers["square"] = f"{'Take' if turn.view['steal'] else 'Free'} one of their squares"
        choice = self.screen.choose("Which sabotage?", [*offers.values(), "Back"])
        if choice == len(offers) or not self._pays_for(turn, what := list(offers)[choice]):
            return None
        if what == "square":
            return self._ask_square(turn, "sabotage", "Which of their squares?")
        return f"weaken {what}"

    def _pays_for(self, turn: Turn, what: str) -> bool:
        view = turn.view
        price, coins = view["prices"][what], view["sides"][turn.seat]["coins"]
        if what == "square" and 1 - turn.seat not in view["holders"]:
            self.screen.say("They hold no square.", "red")
        elif coins < price:
            self.screen.say(f"That costs {price:,} coins, and you have only {coins:,}.", "red")
        elif self._accepts(turn, what, f"That costs {price:,} of your {coins:,} coins."):
            return True
        else:
            self.screen.say("Declined, at no cost.")
        return False

    def _accepts(self, turn: Turn, what: str, terms: str) -> bool:
        if warning := what in STATS and sabotage_warning(turn.view, turn.seat, what):
            self.screen.say(warning, "yellow")
        return self.screen.confirm(f"{terms} Accept{' anyway' if warning else ''}?")

    def _ask_square(self, turn: Turn, verb: str, prompt: str) -> str | None:
        """The column and the row may come together, or one to a line."""
        size = turn.view["size"]

        def read_square(typed: str) -> str | int | None:
            if typed.isdigit():
                return read_number(typed, 1, size)
            return None if typed.lower() == "back" else _on_square(turn, verb, typed)

        def read_row(typed: str) -> int | None:
            return None if typed.lower() == "back" else read_number(typed, 1, size)

        while True:
            answer = self.screen.ask(f"{prompt} Column,row (or back)", read_square)
            if not isinstance(answer, int):
                return answer
            if row := self.screen.ask(f"Column {answer}. Which row? (or back)", read_row):
                action = f"{verb} {answer},{row}"
                if not (objection := turn.objection(action)):
                    return action
                self.screen.say(objection, "red")

    def picture(self, view: View, seat: int | None) -> Picture:
        size = view["size"]
        on_path = {square for side in view["sides"] for path in side["paths"] for square in path}
        cells = [_cell(view, square, square in on_path) for square in range(size * size)]
        rows = [cells[row * size : (row + 1) * size] for row in range(size)]
        is_narrow = self.screen.is_narrow
        board = grid(rows, 4 if size > 5 else 5 if is_narrow else 7, ruled=size <= 5)
        top, bottom = self._side(view, 1), self._side(view, 0)
        if is_narrow:
            return [*top, *board, *bottom, Text(), *_boosts(view)]
        return [Text.assemble(*top), *beside(board, _boosts(view)), Text.assemble(*bottom)]

    def _side(self, view: View, seat: int) -> Picture:
        side = view["sides"][seat]
        name = Text(f"{SIGNS[seat]} {self.names[seat]}", f"bold {SEAT_COLOURS[seat]}")
        name.pad_right(15 - name.cell_len)
        hearts = "♥" * side["hearts"] if side["hearts"] <= 5 else f"♥ {side['hearts']}"
        who = Text.assemble((f"{ENDS[seat]:11}", SEAT_COLOURS[seat]), name, (f"{hearts:6}", "red"))
        strength = Text.assemble(
            *(f"{what} {_stat(side, what):3} " for what in STATS),
            f"coins {side['coins']:<6,}",
            (" path" if side["paths"] else "", "bold yellow"),
        )
        return [who, strength]

    def conclude(self, outcome: Outcome, view: View) -> list[str]:
        first, notes = self.outcome_file or OUTCOME_FILE, []
        for number, seat in enumerate(self.people or [0]):
            name = self.names[seat]
            path = second_file(first, name) if number and not _is_device(first) else first
            whose = f"{name}'s" if len(self.people) > 1 else "The"
            notes += _write(path, outcome_text(view, name, seat, outcome), whose)
        return notes


def _is_device(path: Path) -> bool:
    """One such as /dev/stdout takes both reports, and no file belongs beside it."""
    with suppress(OSError):
        return path.exists() and not path.is_file()
    return False


def _write(path: Path, report: str, whose: str) -> list[str]:
    shown = printable(str(path))
    try:
        write_output(path, report.encode(), OUTCOME)
    except OSError as error:
        return [f"{shown} could not be written: {error.strerror}.", *report.splitlines()]
    return [f"{whose} outcome is in {shown}."]


def _stat(side: View, what: str) -> str:
    deficit = side[f"{what}_deficit"]
    return f"0 (-{deficit})" if deficit else str(side[what])


def _read_move(turn: Turn, typed: str) -> str:
    if action := turn.named(typed):
        return turn.checked(action)
    verb, _, square = typed.lower().partition(" ")
    if verb in ("capture", "sabotage") and square:
        return _on_square(turn, verb, square)
    if len(typed) > 2 and typed.lstrip("(")[:1].isdigit() and not typed.isdigit():
        return _on_square(turn, "capture", typed)
    choice = MOVES[read_choice(typed, MOVES)].lower()
    return turn.checked(choice) if choice == "strike" else choice


def _on_square(turn: Turn, verb: str, typed: str) -> str:
    column, row = read_cell(typed, turn.view["size"], "2,3")
    return turn.checked(f"{verb} {column},{row}")


def _cell(view: View, square: int, on_path: bool) -> Text:
    holder = view["holders"][square]
    if holder is None:
        cell = Text.assemble((f" {_line_sign(view, square)}", "dim"))
    else:
        sign = f"[{SIGNS[holder]}]" if on_path else f" {SIGNS[holder]}"
        cell = Text.assemble((sign, f"bold {SEAT_COLOURS[holder]}"))
    return cell.append("*" if any(view["boosts"][square]) else " " * (not on_path), "yellow")


def _line_sign(view: View, square: int) -> str:
    diagonals = view["lines"][view["size"] :]
    signs = [sign for sign, line in zip("\\/", diagonals, strict=False) if square in line]
    return "+" if len(signs) > 1 else signs[0] if signs else "·"


def _boosts(view: View) -> Picture:
    size = view["size"]
    lines = [Text(f"Turn {view['turn']}", "bold")]
    for square, boost in enumerate(view["boosts"]):
        if any(boost):
            both = zip(boost, ("attack", "defence", "coins"), strict=True)
            gains = ", ".join(f"{amount:+,} {what}" for amount, what in both if amount)
            if len(gains) > 24:
                gains = gains.replace(" attack", " att").replace(" defence", " def")
                gains = gains.replace(", ", " ").replace(" coins", "c")
            place = f"{square % size + 1},{square // size + 1}"
            lines.append(Text.assemble((f"* {place:6}", "yellow"), gains))
    return lines


DIALOGUE = FieldDialogue
