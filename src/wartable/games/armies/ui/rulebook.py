"""The facts in Armies' rules.md that are worked out from the options."""

from wartable.config.rulebook import Fact, Rows, Sign
from wartable.games.armies.options import TYPES, ArmiesOptions, UnitType
from wartable.games.armies.ui.narration import type_title
from wartable.words import counted, percent


def facts(options: ArmiesOptions) -> dict[str, Fact]:
    first, second = (counted(options.army_size(seat), "unit") for seat in (0, 1))
    unequal = f"The first army has {first}, and the second has {second}."
    return {
        "armies": f"Each army has {first}." if first == second else unequal,
        "soldier_count": counted(options.soldiers, "soldier"),
        "attack_percent": percent(options.attack_chance),
        "usual_types": options.types == TYPES,
        "power_table": _powers(options),
        "ward_table": _wards(options.types),
    }


def _powers(options: ArmiesOptions) -> Rows:
    types = options.types
    rows: list[list[str | Sign]] = [["Unit", *map(_sign, types)]]
    for kind in types:
        powers = [kind.power.get(enemy.name, options.even_power) for enemy in types]
        rows.append([_sign(kind), *(f"{power:.4f}".removesuffix("00") for power in powers)])
    return rows


def _wards(types: tuple[UnitType, ...]) -> Rows:
    rows: list[list[str | Sign]] = [["Sign", "Type", "Defends"]]
    for kind in types:
        wards = ", then ".join(map(type_title, kind.defends)) or "any ally"
        rows.append([_sign(kind), type_title(kind.name), wards])
    return rows


def _sign(kind: UnitType) -> Sign:
    return Sign(f"unit-{kind.name}", kind.short())
