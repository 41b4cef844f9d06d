"""Sky Wars in the terminal."""

from collections import Counter
from typing import Any

from rich.text import Text

from wartable.engine.contract import View
from wartable.engine.game import Outcome
from wartable.games.skywars.rules import HEADINGS
from wartable.games.skywars.ui.narration import attackers
from wartable.terminal.dialogue import Dialogue, Interrupted, Turn
from wartable.terminal.drawing import beside, grid
from wartable.terminal.screen import Picture, menu, read_choice
from wartable.words import percent

CONTROLS = ("Move", "Switch mode", "Undo", "Redo", "Auto-play")
COLOURS = ("yellow", "magenta", "red", "green", "blue", "cyan")
COMPASS = dict(zip(("n", "ne", "e", "se", "s", "sw", "w", "nw"), HEADINGS, strict=True))
ARROWS = {"up": "north", "down": "south", "right": "east", "left": "west"}
AUTO_SECONDS = 0.45
SWITCH = "switch"  # the note of a switch that no move has followed yet, and when it was made


class SkyWarsDialogue(Dialogue):
    help = (
        "Survive as long as you can. Too many enemies on your square destroy the ship.\n"
        "With the usual rules, it takes 2 if you are passive, and 3 if aggressive.\n"
        "The space bar moves, and Tab switches mode. Switching does not use a move.\n"
        "To steer, press an arrow key or type n, ne, e, se, s, sw, w or nw.\n"
        "For just one aggressive move, type it in full, such as: north aggressive.\n"
        "If aggressive moves are limited, auto-play does not use any."
    )
    _notes: dict[str, Any] | None = None

    def choose(self, turn: Turn) -> list[str]:
        self._notes = turn.notes
        if not self._switched(turn.view):
            self._forget_switch()
        was_passive = self._ship_mode(turn.view) == "passive"
        actions = self._ask_move(turn)
        self._forget_switch()
        if was_passive and actions[0].endswith(" aggressive"):  # typed in full, as a hint gives it
            turn.notes[SWITCH] = {"moves": turn.view["moves"] + 1, "mode": "passive"}
        return actions

    def conclude(self, outcome: Outcome, view: View) -> list[str]:
        self._forget_switch()
        return []

    def _ask_move(self, turn: Turn) -> list[str]:
        view = turn.view
        mode = "passive" if view["aggressive_left"] == 0 else self._ship_mode(view)
        while True:
            self.draw(view, 0)
            if self.is_running(AUTO_SECONDS):
                is_free = view["aggressive_left"] is None
                return [_in_mode(turn.at_random(), mode if is_free else "passive")]
            choice = self._ask_control(turn, mode)
            if choice == "Move":
                return [self._ask_heading(turn, mode) if view["steer"] else mode]
            if choice == "Switch mode":
                self._switch(turn, mode)
            elif choice == "Auto-play":
                self.run_on()
            else:
                return [choice]

    def _ask_control(self, turn: Turn, mode: str) -> str:
        def read(typed: str) -> str:
            if action := turn.named(typed):
                return turn.checked(action)
            heading = COMPASS.get(typed.lower(), typed.lower())
            if turn.view["steer"] and heading in HEADINGS:
                return turn.checked(f"{heading} {mode}")
            choice = CONTROLS[read_choice(typed, CONTROLS)]
            if choice in ("Undo", "Redo"):
                self.screen.commands(choice)
            return choice

        is_spent = mode != self._ship_mode(turn.view)
        prompt = "The ship is passive from now on" if is_spent else f"The ship is {mode}"
        keys = {" ": "1", "\t": "2"} | (ARROWS if turn.view["steer"] else {})
        return self.screen.ask(menu(prompt, CONTROLS, keys), read)

    def _ask_heading(self, turn: Turn, mode: str) -> str:
        headings = list(HEADINGS)

        def read(typed: str) -> str:
            heading = COMPASS.get(typed.lower()) or headings[read_choice(typed, headings)]
            return turn.checked(f"{heading} {mode}")

        return self.screen.ask(menu("Which way?", headings, ARROWS), read)

    def _switch(self, turn: Turn, mode: str) -> None:
        if turn.view["aggressive_left"] == 0:
            self.screen.say("No aggressive moves are left.", "red")
            return
        other = "aggressive" if mode == "passive" else "passive"
        turn.notes[SWITCH] = {"moves": turn.view["moves"], "mode": other}
        raise Interrupted  # so that the switch is saved

    def _switched(self, view: View) -> str | None:
        switch = None if attackers(view) else (self._notes or {}).get(SWITCH)
        return switch["mode"] if switch and switch["moves"] == view["moves"] else None

    def _forget_switch(self) -> None:
        if self._notes:
            self._notes.pop(SWITCH, None)

    def _ship_mode(self, view: View) -> str:
        """The mode that the ship flew in, until the player switches."""
        return self._switched(view) or str(view["mode"])

    def picture(self, view: View, seat: int | None) -> Picture:
        size, mode = view["size"], self._ship_mode(view)
        is_narrow = self.screen.is_narrow
        width = min(11, (36 if is_narrow else 50) // size - (size <= 6))
        ships = _ships_by_square(view)
        cells = {place: Text.assemble(*signs) for place, signs in ships.items()}
        crowded = [place for place, cell in cells.items() if cell.cell_len > width]
        rows = [
            [
                Text(f"({len(ships[x, y])})", "bold")
                if (x, y) in crowded
                else cells.get((x, y), Text("" if size <= 6 else "·", "dim"))
                for x in range(1, size + 1)
            ]
            for y in range(1, size + 1)
        ]
        notes = [_crowd(place, ships[place]) for place in crowded]
        if self.odds and view["steer"]:
            coming = "passive" if view["aggressive_left"] == 0 else mode
            notes += _risks(self.odds.figures["headings"], coming)
        return beside(grid(rows, width, ruled=size <= 6), _panel(view, mode), 2, is_narrow) + notes


def _in_mode(action: str, mode: str) -> str:
    return " ".join([*action.split()[:-1], mode])


def _look(view: View, kind: int) -> tuple[str, str]:
    return view["types"][kind]["look"], f"bold {COLOURS[kind % len(COLOURS)]}"


def _ships_by_square(view: View) -> dict[tuple[int, int], list[tuple[str, str]]]:
    ships = {(1, 1): [("O", "dim")]}
    ships.setdefault(tuple(view["master"]), []).append(("@", "bold reverse bright_cyan"))
    for enemy in view["enemies"]:
        ships.setdefault(tuple(enemy["square"]), []).append(_look(view, enemy["type"]))
    if len(ships[1, 1]) > 1:
        del ships[1, 1][0]
    return ships


def _crowd(place: tuple[int, int], ships: list[tuple[str, str]]) -> Text:
    counts = [Text.assemble(f" {number}×", look) for look, number in Counter(ships).items()]
    return Text.assemble(f"On {place[0]},{place[1]}:", *counts)


def _risks(headings: dict[str, dict[str, float]], mode: str) -> Picture:
    signs = {heading: sign for sign, heading in COMPASS.items()}
    risks = [f"{signs[heading]} {percent(modes[mode])}" for heading, modes in headings.items()]
    label = f"Risk if {mode}:"
    return [
        Text(f"{' ' * len(label) if at else label} {'   '.join(risks[at : at + 5])}", "yellow")
        for at in range(0, len(risks), 5)
    ]


def _panel(view: View, mode: str) -> Picture:
    left = view["aggressive_left"]
    colour = "bold red" if mode == "aggressive" else "bold green"
    lines = [
        Text("Survive as long as you can"),
        Text(f"Score {view['moves']:,}   Kills {view['kills']:,}", "bold"),
        Text.assemble("Mode: ", (mode, colour)),
        Text("" if left is None else f"Aggressive left: {left:,}"),
        Text.assemble(("@", "bold reverse bright_cyan"), " the master ship"),
        Text.assemble(("O", "dim"), " where enemies come in"),
    ]
    for kind, enemy in enumerate(view["types"]):
        lines.append(Text.assemble(_look(view, kind), f" {enemy['name']}"))
        if (enemy["speed"], enemy["strength"]) != (1, 1):
            lines.append(Text(f"  speed {enemy['speed']}, strength {enemy['strength']}", "dim"))
    return lines


DIALOGUE = SkyWarsDialogue
