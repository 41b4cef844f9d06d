"""Armies in the terminal. Each army is drawn as a column of text, half a terminal wide."""

from collections.abc import Sequence
from enum import Enum

from rich.text import Text

from wartable.engine.contract import View
from wartable.engine.errors import BadInput
from wartable.engine.game import HUMAN
from wartable.games.armies.options import MAX_UNITS, ArmiesOptions
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.ui.narration import (
    READABLE_UNITS,
    STRATEGY_SUMMARIES,
    side_names,
    type_title,
)
from wartable.play.session import person_name
from wartable.terminal.dialogue import Dialogue, SetUp, Turn
from wartable.terminal.drawing import SEAT_COLOURS, bar, beside
from wartable.terminal.screen import Picture, menu, read_choice, read_number
from wartable.words import counted, listed

WIDTH = 39
MOST_COLOURED = 2_000  # units; a bigger army is drawn in plain text, which is far quicker

PACES = ("Next clash", "Straight through", "Change the display")
CLASH_SECONDS = 0.6


class Detail(Enum):
    FALLEN = "Fallen: only which units fell"
    STRENGTHS = "Strengths: every survivor's strength as well"
    TOTALS = "Totals: units and soldiers by type, for armies too big to read"


def _army_picture(view: View, seat: int, name: str) -> Picture:
    """Before the battle: what the army is made of, if that is known."""
    army = view["armies"][seat]
    lines = [_heading(seat, name, counted(army["size"], "unit"))]
    if army["enlisted"] is None:
        return [*lines, Text("Drafted in secret.", "dim")]
    codes = {kind["name"]: kind["code"] for kind in view["types"]}
    for kind, count in zip(view["types"], army["enlisted"], strict=True):
        line = Text(f"{kind['code']:3}{type_title(kind['name'])[:16]:16}{count:>7,} ")
        if view["phase"] != "draft":
            line.append(bar(count, max(army["enlisted"]), 10, SEAT_COLOURS[seat]))
        elif prey := [codes[name] for name in kind["strong_against"]]:
            line.append(f"beats {', '.join(prey)}", "dim")
        line.truncate(WIDTH, overflow="ellipsis")
        lines.append(line)
    return lines


def _side_picture(view: View, seat: int, name: str, detail: Detail) -> Picture:
    army = view["armies"][seat]
    left, soldiers = sum(army["units"]["left_by_type"]), sum(army["units"]["soldiers_by_type"])
    lines = [_heading(seat, name, f"{left:,} of {army['size']:,} units")]
    if detail is Detail.FALLEN:
        lines.append(bar(left, army["size"], WIDTH - 2, SEAT_COLOURS[seat]))
    else:
        strength = bar(soldiers, army["size"] * view["soldiers"], 18, SEAT_COLOURS[seat])
        lines.append(strength.append(f" {counted(soldiers, 'soldier')}"))
    if detail is Detail.TOTALS:
        return lines + _totals(view, seat)
    if army["size"] > MOST_COLOURED:
        return lines + _plain_units(view, seat, detail)
    cells = [_unit(view, seat, unit, detail) for unit in range(army["size"])]
    width = max(max(cell.cell_len for cell in cells) + 1, 19)
    rows = -(-len(cells) // max(WIDTH // width, 1))
    for cell in cells:
        cell.pad_right(width - cell.cell_len)
    return lines + [Text.assemble(*cells[row::rows]) for row in range(rows)]


def _heading(seat: int, name: str, note: str) -> Text:
    heading = Text.assemble((name, f"bold {SEAT_COLOURS[seat]}"), f"  {note}")
    heading.truncate(WIDTH, pad=True)
    return heading


def _totals(view: View, seat: int) -> Picture:
    army = view["armies"][seat]
    lines = [Text(f"{'':17}{'units':>8}{'soldiers':>12}", "dim")]
    columns = (view["types"], army["units"]["left_by_type"], army["units"]["soldiers_by_type"])
    for kind, units, soldiers in zip(*columns, strict=True):
        row = f"{type_title(kind['name'])[:16]:17}{units:>8,}{soldiers:>12,}"
        lines.append(Text(row, "" if units else "dim"))
    return lines


def _plain_units(view: View, seat: int, detail: Detail) -> Picture:
    units, cells = view["armies"][seat]["units"], []
    for unit, soldiers in enumerate(units["soldiers"]):
        strength = f"{soldiers:>2} " if detail is Detail.STRENGTHS else ""
        state = strength + _order(view, seat, unit)[0] if soldiers else "fell"
        cells.append(f"{_label(view, seat, unit):6} {state}")
    width = max(map(len, cells)) + 1
    rows = -(-len(cells) // max(WIDTH // width, 1))
    return [Text("".join(cell.ljust(width) for cell in cells[row::rows])) for row in range(rows)]


def _label(view: View, seat: int, unit: int) -> str:
    kind = view["armies"][seat]["units"]["type"][unit]
    return f"{view['types'][kind]['code']}{unit + 1}"


def _unit(view: View, seat: int, unit: int, detail: Detail) -> Text:
    units, label = view["armies"][seat]["units"], _label(view, seat, unit)
    soldiers = units["soldiers"][unit]
    if soldiers == 0:
        return Text(f"{label:4} fell", "dim")
    cell = Text.assemble((f"{label:4} ", "bold"))
    if detail is Detail.STRENGTHS:
        cell.append(bar(soldiers, view["soldiers"], 4, SEAT_COLOURS[seat])).append(
            f"{soldiers:>3} "
        )
    return cell.append(*_order(view, seat, unit))


def _order(view: View, seat: int, unit: int) -> tuple[str, str]:
    """The unit's target or ward, and the colour of that one's side."""
    units = view["armies"][seat]["units"]
    sign, whose = (">", 1 - seat) if units["attacking"][unit] else ("+", seat)
    return sign + _label(view, whose, units["target"][unit]), SEAT_COLOURS[whose]


class ArmiesDialogue(Dialogue):
    help = (
        "A unit is its type's code and its place in its army: HC7 is heavy cavalry.\n"
        "> marks the enemy that it attacks, and + the ally that it defends.\n"
        "Space fights the next clash. In a draft, `3 5` enlists five units of type 3.\n"
        "`log` names every unit that fell or changed its target, however many there are."
    )
    _detail: Detail | None = None
    _filling: int | None = None  # the seat whose draft is being filled at random

    def opponents(self) -> dict[str, str]:
        return {"random": "", **super().opponents()} | {"random": "keeps its strategy a secret"}

    def set_up(self, set_up: SetUp) -> None:
        """The armies come first, since to choose a bot is to choose its strategy."""
        set_up.names = list(self.game.seat_names)
        has_person = not set_up.players or HUMAN in set_up.players
        if has_person and not set_up.settings.gives("units", "draft"):
            self._ask_armies(set_up)
        self.ask_players(set_up)

    def _ask_armies(self, set_up: SetUp) -> None:
        settings, options = set_up.settings, set_up.settings.options()
        assert isinstance(options, ArmiesOptions)
        units = list(options.units)
        for seat, name in enumerate(self.game.seat_names):
            if settings.gives(f"army{seat}"):
                continue
            if self.screen.choose(f"The {name.lower()}", ("Random", "Custom")) == 0:
                units[seat] = self.screen.number("How many units?", 1, MAX_UNITS)
            else:
                set_up.names[seat] = self._ask_name(name)
                settings.changes[f"army{seat}"] = self._ask_army(options)
        settings.changes["units"] = units

    def _ask_name(self, usual: str) -> str:
        return self.screen.ask(
            f"Its name (Enter for {usual})",
            lambda typed: self.game.clean_name(person_name(typed or usual), ()),
            blank=True,
        )

    def _ask_army(self, options: ArmiesOptions) -> dict[str, int]:
        while True:
            army: dict[str, int] = {}
            for kind in options.types:
                room = MAX_UNITS - sum(army.values())
                army[kind.name] = self.screen.number(f"{type_title(kind.name)}?", 0, room)
            if any(army.values()):
                return army
            self.screen.say("An army needs at least one unit.", "red")

    def choose(self, turn: Turn) -> list[str]:
        if turn.view["phase"] == "draft":
            return self._enlist(turn)
        if turn.view["phase"] == "strategy":
            choices = [f"{name}: {text}" for name, text in STRATEGY_SUMMARIES.items()]
            choice = self.screen.choose(
                f"{turn.name}, your strategy", [*choices, "random: any one of the four"]
            )
            return [STRATEGIES[choice] if choice < len(STRATEGIES) else turn.at_random()]
        if self._detail is None:
            self._ask_detail(turn)
        while not self.is_running(CLASH_SECONDS):
            pace = self.screen.ask(
                menu(f"Clash {turn.view['round'] + 1}", PACES, {" ": "1"}),
                lambda typed: 0 if turn.named(typed) == "clash" else read_choice(typed, PACES),
            )
            if pace == 2:
                self._ask_detail(turn)
                continue
            if pace == 1:
                self.run_on()
            break
        return ["clash"]

    def reveal(self, views: Sequence[View]) -> list[str]:
        chosen = [view["armies"][seat]["strategy"] for seat, view in enumerate(views)]
        both = zip(side_names(self.names), chosen, strict=True)
        told = [f"{name} chose {strategy}" for name, strategy in both if strategy]
        return [f"{listed(told)}."] if told else []

    def stop_running(self) -> None:
        super().stop_running()
        self._filling = None

    def _enlist(self, turn: Turn) -> list[str]:
        if self._filling == turn.seat:
            return [turn.at_random()]
        names = [kind["name"] for kind in turn.view["types"]]
        army = turn.view["armies"][turn.seat]
        room = army["size"] - sum(army["enlisted"])
        choices = [*map(type_title, names), "The rest at random"]

        def read(typed: str) -> list[str]:
            if action := turn.named(typed):
                return [turn.checked(action)]
            kind, _, times = typed.rpartition(" ")
            if not (kind and times.isdigit()):
                kind, times = typed, "1"
            choice = read_choice(kind.strip(), choices)
            if choice < len(names):
                return [f"enlist {names[choice]}"] * read_number(times, 1, room)
            if times != "1":
                raise BadInput("The rest at random takes no number.")
            self._filling = turn.seat
            return [turn.at_random()]

        prompt = f"{turn.name}, enlist {counted(room, 'more unit')} (a type, then how many)"
        return self.screen.ask(menu(prompt, choices), read)

    def _ask_detail(self, turn: Turn) -> None:
        choices = [detail.value for detail in Detail]
        self._detail = list(Detail)[self.screen.choose("How much to show after a clash?", choices)]
        self.draw(turn.view, turn.seat)

    def picture(self, view: View, seat: int | None) -> Picture:
        names = side_names(self.names)
        if view["phase"] != "battle":
            left, right = (_army_picture(view, side, names[side]) for side in (0, 1))
            return beside(left, right, stacked=self.screen.is_narrow)
        is_big = max(army["size"] for army in view["armies"]) > READABLE_UNITS
        detail = self._detail or (Detail.TOTALS if is_big else Detail.STRENGTHS)
        left, right = (_side_picture(view, side, names[side], detail) for side in (0, 1))
        return beside(left, right, 2, self.screen.is_narrow)


DIALOGUE = ArmiesDialogue
