"""Armies' events, in words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from string import digits

from wartable.engine.contract import Event
from wartable.engine.game import Outcome
from wartable.games.armies.options import ArmiesOptions
from wartable.words import counted, listed

READABLE_UNITS = 60
STRATEGY_SUMMARIES = {
    "aggressive": "every unit attacks",
    "cooperative": "units of one type attack in groups",
    "defensive": "every unit defends a friend, with extra power",
    "mixed": "some units attack, and the others defend",
}

_REASONS = {"opening": "gives orders", "stirred": "starts to attack", "anew": "changes targets"}


class Narrator:
    """It tells a clash in one line, and many orders as totals, unless it is to tell the `whole`."""

    def __init__(self, options: ArmiesOptions, whole: bool = False) -> None:
        self._types = {kind.short(): kind.name for kind in options.types}
        self._powers = {kind.name: kind.power for kind in options.types}
        self._even_power = options.even_power
        self._whole = whole

    def __call__(self, event: Event, names: Sequence[str]) -> str:
        sides = side_names(names)
        match event["kind"]:
            case "enlist":
                return f"{sides[event['seat']]} enlists {type_title(event['type'])}."
            case "draft":
                return f"{sides[event['seat']]} enlists {army_in_words(event['army'])}."
            case "strategy":
                return f"{sides[event['seat']]} chooses the {event['strategy']} strategy."
            case "meeting":
                return "The armies meet, and every unit has its orders."
            case "orders":
                opening = f"{sides[event['seat']]} {_REASONS[event['reason']]}"
                return f"{opening}:{self._orders(event['orders'])}."
        if not any(event["fallen"]):
            return f"Clash {event['round']}: no unit falls."
        tell = self._every_loss if self._whole else self._main_loss
        return f"Clash {event['round']}: {tell(event, sides)}."

    def _every_loss(self, event: Event, sides: list[str]) -> str:
        both = zip(sides, event["fallen"], strict=True)
        return "; ".join(f"{side} loses {self._units(fallen)}" for side, fallen in both if fallen)

    def _main_loss(self, event: Event, sides: list[str]) -> str:
        """The pairing that felled the most units, and then both sides' losses."""
        (seat, hitter, victim), count = Counter(self.fellings(event)).most_common(1)[0]
        verb = "crush" if self.beats(hitter, victim) else "wear down"
        blow = f"{sides[seat]}'s {type_words(hitter)} {verb} {type_words(victim)}"
        ours, theirs = len(event["fallen"][seat]), len(event["fallen"][1 - seat])
        if ours + theirs == count:
            return f"{blow}. {counted(count, 'unit falls', 'units fall')}"
        if ours == theirs:
            return f"{blow}. Each side loses {ours:,}"
        if not ours:
            return f"{blow}. {sides[1 - seat]} loses {theirs:,} in all"
        return f"{blow}. {sides[1 - seat]} loses {theirs:,}, {sides[seat]} {ours:,}"

    def fellings(self, clash: Event) -> list[tuple[int, str, str]]:
        """For each fallen unit: the seat and the type that hit it hardest, and its own type."""
        return [
            (1 - seat, hitter, self.split(label)[0])
            for seat in (0, 1)
            for label, hitter in zip(clash["fallen"][seat], clash["felled_by"][seat], strict=True)
        ]

    def beats(self, kind: str, enemy: str) -> bool:
        """Whether the type has more power against that enemy than the enemy has against it."""
        even = self._even_power
        return self._powers[kind].get(enemy, even) > self._powers[enemy].get(kind, even)

    def _orders(self, orders: list[list[str]]) -> str:
        is_long = len(orders) > READABLE_UNITS
        if is_long and not self._whole:
            attackers = sum(stance == "attacks" for _, stance, _ in orders)
            totals = {"attack": attackers, "defend": len(orders) - attackers}
            return " " + listed([f"{counted(n, 'unit')} to {do}" for do, n in totals.items() if n])
        together: dict[tuple[str, str], list[str]] = {}
        for unit, stance, target in orders:
            together.setdefault((stance, target), []).append(unit)
        gap = "\n  " if is_long else " "
        return ";".join(
            f"{gap}{self._units(units)} {stance if len(units) == 1 else stance[:-1]} "
            + self._units([target])
            for (stance, target), units in together.items()
        )

    def _units(self, labels: list[str]) -> str:
        """As in `Archers 1 and Heavy Cavalry 4 and 5`."""
        places: dict[str, list[int]] = {}
        for kind, place in map(self.split, labels):
            places.setdefault(kind, []).append(place)
        return listed([f"{type_title(kind)} {_numbers(own)}" for kind, own in places.items()])

    def split(self, label: str) -> tuple[str, int]:
        """A unit's type, and its place in its army."""
        code = label.rstrip(digits)
        return self._types.get(code, code), int(label.removeprefix(code))


def _numbers(places: list[int]) -> str:
    """As in `1, 2 and 5 to 9`."""
    words: list[str] = []
    for _, pairs in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
        run = [str(place) for _, place in pairs]
        words += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    return listed(words)


def side_names(names: Sequence[str]) -> list[str]:
    """The names, numbered if they are alike."""
    if names[0] != names[1]:
        return list(names)
    return [f"{name} ({seat + 1})" for seat, name in enumerate(names)]


def type_title(name: str) -> str:
    return type_words(name).title()


def type_words(name: str) -> str:
    return name.replace("_", " ")


def army_in_words(counts: Mapping[str, int]) -> str:
    return listed([f"{type_title(name)} × {count:,}" for name, count in counts.items() if count])


def verdict(outcome: Outcome, names: Sequence[str]) -> str:
    clashes = counted(outcome.metrics["rounds"], "clash", "clashes")
    if outcome.winner is None:
        return f"It is a draw: both armies are gone after {clashes}."
    after = f", after {clashes}" if outcome.metrics["rounds"] else ""
    return f"{side_names(names)[outcome.winner]} wins{after}!"
