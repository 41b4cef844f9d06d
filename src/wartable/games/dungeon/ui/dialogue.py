"""Dungeon in the terminal."""

from rich.text import Text

from wartable.engine.contract import View
from wartable.engine.match import Match
from wartable.games.dungeon.options import DungeonOptions
from wartable.games.dungeon.ui.page import recap
from wartable.terminal.dialogue import Dialogue, Quit, Turn
from wartable.terminal.drawing import bar, beside
from wartable.terminal.screen import Picture, menu, read_choice, read_yes_or_no
from wartable.words import counted

WALKS = ("Up", "Down", "Right", "Left", "Information", "Exit")
BLOWS = ("Attack", "Drink", "Fight on")
PATH_STYLE = "bold bright_cyan"
STYLES = {"P": "bold reverse bright_cyan", "E": "bold red", "G": "bold yellow", "F": "bold green"}
STYLES |= {"#": "dim blue", "-": "bold", "S": PATH_STYLE, "→": PATH_STYLE}
SIGNS = {"P": "you", "E": "enemy", "G": "gold", "F": "finish", "-": "empty", "#": "fog"}
FINAL_SIGNS = {"P": "you", "E": "enemy", "G": "gold", "F": "finish", "S": "start", "→": "your path"}
ARROWS = {"up": "↑", "down": "↓", "right": "→", "left": "←"}
MOST_FINAL_ROWS = 100
COLUMNS = 14  # of the map, beside the panel
ODDS_LINES = 2
BLOW_SECONDS = 0.25
ENDLESS = "Nobody can win this fight: no blow gets through armour. Type undo or quit."


class DungeonDialogue(Dialogue):
    help = (
        "Find the finish, F, with as much gold as you can. If you die, you score 0.\n"
        "P is you, G is gold, E is an enemy, - is empty and # is fog.\n"
        "The arrow keys walk. If you walk off one edge, you come in at the other.\n"
        "In a fight, the space bar attacks. Fight on keeps attacking for you.\n"
        "It stops if the enemy's next blow could kill you and you have a potion."
    )

    def choose(self, turn: Turn) -> list[str]:
        view = turn.view
        if view["phase"] == "fighting":
            return [self._choose_blow(turn)]
        self.stop_running()
        if view["phase"] == "facing":
            return [
                self.screen.ask("Fight this enemy? Y/N", lambda typed: _read_fight(turn, typed))
            ]
        arrows = {walk.lower(): walk for walk in WALKS[:4]}
        while (choice := WALKS[self.screen.choose("Which way?", WALKS, arrows)]) == "Information":
            self.screen.say(_information(view))
        if choice == "Exit":
            raise Quit
        return [choice.lower()]

    def _choose_blow(self, turn: Turn) -> str:
        must_decide = turn.view["in_danger"] and "drink" in turn.legal()
        is_endless = _is_endless(turn)
        if must_decide or is_endless:
            self.stop_running()
        if self.is_running(BLOW_SECONDS):
            return "attack"
        if is_endless:
            self.screen.say(ENDLESS, "yellow")
        choices = BLOWS[:2] if must_decide or is_endless else BLOWS
        prompt = "The next blow could kill you. Your move" if must_decide else "Your move"

        def read(typed: str) -> str:
            choice = choices[read_choice(typed, choices)]
            if choice != "Fight on":
                return turn.checked(choice.lower())
            self.run_on()
            return "attack"

        return self.screen.ask(menu(prompt, choices, {" ": "1"}), read)

    def picture(self, view: View, seat: int | None) -> Picture:
        rows = self.screen.picture_height() - 1 - (ODDS_LINES if self.odds else 0)
        goal = [] if view["enemy"] else [Text("Goal: bring gold to the finish.", "bold")]
        return beside(_map(view, rows), _panel(view, SIGNS) + goal, stacked=self.screen.is_narrow)

    def final_picture(self, match: Match, seat: int | None) -> Picture:
        view, width = match.view(seat), self.screen.console.width
        whole, panel = _whole_map(recap(match, seat), view, width), _panel(view, FINAL_SIGNS)
        both = beside(whole, panel, gap=1)
        return both if max(line.cell_len for line in both) <= width else [*whole, Text(), *panel]


def _is_endless(turn: Turn) -> bool:
    """Whether neither fighter's hardest blow gets through the other's armour."""
    options, player, enemy = turn.options, turn.view["player"], turn.view["enemy"]
    assert isinstance(options, DungeonOptions)
    return all(
        striker["damage"] * (options.critical_factor if striker["critical"] else 1)
        <= target["armour"]
        for striker, target in ((player, enemy), (enemy, player))
    )


def _information(view: View) -> str:
    player = view["player"]
    return (
        f"You are at level {view['level']:,}, with {player['health']:,} of "
        f"{player['max_health']:,} health and {counted(player['potions'], 'potion')}.\n"
        f"You have damage {player['damage']:,}, armour {player['armour']:,} and a critical "
        f"chance of {player['critical']:g}%.\n"
        f"You have {view['gold']:,} gold and {player['experience']:,} experience. "
        f"The next level needs over {view['need']:,}."
    )


def _read_fight(turn: Turn, typed: str) -> str:
    return turn.checked(turn.named(typed) or ("fight" if read_yes_or_no(typed) else "decline"))


def _whole_map(walk: View, view: View, width: int) -> Picture:
    """The map as it was at first, with an arrow where the player last left each cell."""
    x, y = view["position"]
    margin = len(str(view["height"]))
    across = _around(x - 1, view["width"], (width - margin - 1) // 2)
    down = _around(y - 1, view["height"], MOST_FINAL_ROWS)
    gap = " " if len(across) <= COLUMNS else ""
    arrows = {(column, row): ARROWS[way] for column, row, way in walk["steps"]}
    ends = {(column, row): "S" for column, row, _ in walk["steps"][:1]} | {(x, y): "P"}
    title = "The whole map"
    if (len(across), len(down)) != (view["width"], view["height"]):
        title = f"The map around you, columns {across.start + 1} to {across.stop}"
    lines = [Text(title, "dim")]
    for row in down:
        line = Text.assemble((f"{row + 1:>{margin}} ", "dim"))
        for column in across:
            cell = (column + 1, row + 1)
            sign, arrow = ends.get(cell, walk["rows"][row][column]), arrows.get(cell, " ")
            if sign == "-" and cell in arrows:
                line.append(f"{arrow} ", PATH_STYLE)
            else:
                line.append(sign, "dim" if sign == "-" else STYLES[sign]).append(arrow, PATH_STYLE)
            line.append(gap)
        lines.append(line)
    return lines


def _map(view: View, height: int) -> Picture:
    """The part of the map around the player, with its columns and rows numbered."""
    (left, top), (x, y), rows = view["corner"], view["position"], view["rows"]
    across = _around(x - left, len(rows[0]), COLUMNS)
    margin = len(str(view["height"]))
    numbers = "".join(f"{(left + column) % 100:>3}" for column in across)
    lines = [Text(" " * margin + numbers, "dim")]
    for row in _around(y - top, len(rows), height):
        line = Text.assemble((f"{top + row:>{margin}}", "dim"))
        for column in across:
            line.append("  ").append(rows[row][column], STYLES[rows[row][column]])
        lines.append(line)
    return lines


def _around(at: int, length: int, most: int) -> range:
    first = max(0, min(at - most // 2, length - most))
    return range(first, min(first + most, length))


def _panel(view: View, legend: dict[str, str]) -> Picture:
    player = view["player"]
    x, y = view["position"]
    lines = [Text(f"You, level {view['level']}, at {x},{y}", "bold bright_cyan")]
    lines += _fighter(player, "green")
    lines += [
        Text(f"Experience {player['experience']:,} of {view['need']:,}"),
        Text.assemble((f"Gold {view['gold']:,}", "bold yellow"), f"   Kills {view['kills']:,}"),
        Text(),
    ]
    if view["enemy"]:
        return [*lines, Text("The enemy", "bold red"), *_fighter(view["enemy"], "red")]
    keys = [Text.assemble((sign, STYLES[sign]), f" {what:8}") for sign, what in legend.items()]
    return [*lines, Text.assemble(*keys[:3]), Text.assemble(*keys[3:])]


def _fighter(fighter: View, colour: str) -> Picture:
    health, most = fighter["health"], fighter["max_health"]
    return [
        Text.assemble(bar(health, most, 14, colour), f" {health:,} of {most:,}"),
        Text(f"Damage {fighter['damage']:<8,}Armour {fighter['armour']:,}"),
        Text(f"Critical {format(fighter['critical'], 'g') + '%':6}Potions {fighter['potions']}"),
    ]


DIALOGUE = DungeonDialogue
