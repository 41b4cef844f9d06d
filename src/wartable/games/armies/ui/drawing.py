"""An army as a column of text, half a terminal wide."""

from enum import Enum, auto

from rich.text import Text

from wartable.engine.contract import View
from wartable.games.armies.ui.narration import type_title
from wartable.terminal.drawing import SEAT_COLOURS, bar
from wartable.terminal.screen import Picture
from wartable.words import counted

WIDTH = 39
MOST_COLOURED = 2_000  # units; a bigger army is drawn in plain text, which is far quicker


class Detail(Enum):
    FALLEN = auto()
    STRENGTHS = auto()
    TOTALS = auto()


def army_picture(view: View, seat: int, name: str) -> Picture:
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


def side_picture(view: View, seat: int, name: str, detail: Detail) -> Picture:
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
