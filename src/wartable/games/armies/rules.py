# mypyc: compile
"""Armies' order of play: any drafting, the two strategies, then clash after clash."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.contract import NOBODY, Rules, State, View
from wartable.engine.dice import PLAY, SET_UP, Dice, Seed
from wartable.games.armies.clash import Clash
from wartable.games.armies.orders import STRATEGIES, SUMMARIES, give_opening_orders, pick_anew, stir
from wartable.games.armies.units import NONE, TypeTable, Units

if TYPE_CHECKING:
    from wartable.games.armies.options import ArmiesOptions

# The four strategies come first, and an enlistment for each type last.
CLASH: Final = 4
ENLIST: Final = 5

DRAFT: Final = 0
STRATEGY: Final = 1
BATTLE: Final = 2
PHASES: Final = ("draft", "strategy", "battle")

# Not in the rulebook: with too little luck or power, huge armies would clash in vain for hours.
FUTILE_BLOWS: Final = 1_000  # a clash is futile if it takes more than this many to kill a soldier
BLOWS_PER_UNIT: Final = 5  # the work of finding a unit's enemies, counted in blows
MOST_FUTILE_WORK: Final = 300_000_000  # in blows: a few seconds


@final
class ArmiesRules(Rules):
    def __init__(self, options: ArmiesOptions) -> None:
        table = TypeTable(options)
        armies = [options.army0 or {}, options.army1 or {}]
        self.table = table
        self.no_units = Units(table, [])  # until the battle begins
        self.given = [vec[i64]([army.get(name, 0) for name in table.names]) for army in armies]
        self.sizes = vec[i64]([options.army_size(seat) for seat in (0, 1)])
        self.drafts: list[bool] = [options.draft and not army for army in armies]
        super().__init__(2, [*STRATEGIES, "clash", *[f"enlist {name}" for name in table.names]])

    def start(self, seed: Seed) -> War:
        war = War(self, seed.dice(PLAY, 0), [army[:] for army in self.given])
        for seat in range(2):
            if not self.drafts[seat]:
                war.enlist_at_random(seat, war.vacancies(seat), seed.dice(SET_UP, seat))
        war.pass_turn()
        return war


@final
class War(State):
    def __init__(self, rules: ArmiesRules, dice: Dice, armies: list[vec[i64]]) -> None:
        super().__init__(rules, dice)
        self.rules = rules
        self.armies = armies  # for each seat, its count of each type
        self.strategies = vec[i64]([NONE, NONE])
        self.units = rules.no_units
        self.clash: Clash | None = None  # made when first needed, and never copied
        self.phase: i64 = DRAFT
        self.rounds: i64 = 0
        self.futile_work: i64 = 0  # since the last clash that got somewhere

    def objection(self, action: i64) -> str | None:
        if self.phase == DRAFT:
            return None if action >= ENLIST else "The army is not yet complete."
        if self.phase == STRATEGY:
            return None if action < CLASH else "Choose a strategy now."
        return None if action == CLASH else "The battle has begun."

    def random_action(self, dice: Dice) -> i64:
        if self.phase == DRAFT:
            return ENLIST + dice.below(self.rules.table.count)
        return dice.below(CLASH) if self.phase == STRATEGY else CLASH

    def apply(self, action: i64) -> None:
        seat = self.to_move
        if action == CLASH:
            self._clash()
            return
        if action >= ENLIST:
            self.armies[seat][action - ENLIST] += 1
            if self.events is not None:
                name = self.rules.table.names[action - ENLIST]
                self.report("enlist", seat=seat, type=name, only=seat)
        else:
            self.strategies[seat] = action
            if self.events is not None:
                self.report("strategy", seat=seat, strategy=STRATEGIES[action], only=seat)
        self.pass_turn()

    def continues_turn(self) -> bool:
        return self.phase == DRAFT and self.vacancies(self.to_move) < self.rules.sizes[self.to_move]

    def vacancies(self, seat: i64) -> i64:
        vacancies = self.rules.sizes[seat]
        for count in self.armies[seat]:
            vacancies -= count
        return vacancies

    def enlist_at_random(self, seat: i64, units: i64, dice: Dice) -> None:
        army = self.armies[seat]
        for _unit in range(units):
            army[dice.below(len(army))] += 1

    def pass_turn(self) -> None:
        if self.vacancies(0) > 0 or self.vacancies(1) > 0:
            self.to_move = 0 if self.vacancies(0) > 0 else 1
        elif NONE in self.strategies:
            self.phase = STRATEGY
            self.to_move = 0 if self.strategies[0] == NONE else 1
        else:
            self.begin_battle()

    def begin_battle(self) -> None:
        self.phase = BATTLE
        self.to_move = 0
        self.units = Units(self.rules.table, self.armies)
        for seat in range(2):
            give_opening_orders(self.units, seat, self.strategies[seat], self.dice)
        self._report_orders("opening", self.units.living)

    def _clash(self) -> None:
        units = self.units
        self.rounds += 1
        self._report_orders("stirred", stir(units, self.dice))
        fighters = units.living
        clash = self._reused_clash()
        before = units.soldiers if self.events is None else units.soldiers[:]
        any_fell = clash.fight(self.dice)
        self._watch_for_stalemate(clash, len(fighters))
        hitters = vec[i64]()
        if any_fell:
            if self.events is not None:
                hitters = clash.hardest_hitters(before)
            units.remove_dead()
        if self.events is not None:
            self._report_clash(fighters, hitters)
        if units.units_left(0) == 0:
            self.finish(NOBODY if units.units_left(1) == 0 else 1)
        elif units.units_left(1) == 0:
            self.finish(0)
        elif any_fell:
            self._report_orders("anew", pick_anew(units, self.dice))

    def _watch_for_stalemate(self, clash: Clash, fighters: i64) -> None:
        if clash.killed * FUTILE_BLOWS > clash.blows:
            self.futile_work = 0
        else:
            self.futile_work += clash.blows + BLOWS_PER_UNIT * fighters
        self.is_endless = self.futile_work > MOST_FUTILE_WORK

    def _reused_clash(self) -> Clash:
        if self.clash is None or self.clash.units is not self.units:
            self.clash = Clash(self.units)
        return self.clash

    def _report_clash(self, fighters: vec[i64], hitters: vec[i64]) -> None:
        fallen = vec[i64]([unit for unit in fighters if self.units.soldiers[unit] == 0])
        felled_by: list[list[str]] = [[], []]
        for unit in fallen:
            felled_by[self.units.seat_of(unit)].append(self.rules.table.names[hitters[unit]])
        self.report(
            "clash",
            round=self.rounds,
            fallen=[self._labels(seat, fallen) for seat in range(2)],
            felled_by=felled_by,
            units=[self.units.units_left(seat) for seat in range(2)],
            soldiers=[self.soldiers_left(seat) for seat in range(2)],
        )

    def _report_orders(self, reason: str, ordered: vec[i64]) -> None:
        if self.events is None:
            return
        units = self.units
        for seat in range(2):
            orders = [
                [self._label(unit), self._stance(unit), self._label(units.target[unit])]
                for unit in ordered
                if units.seat_of(unit) == seat
            ]
            if orders:
                self.report("orders", seat=seat, reason=reason, orders=orders)

    def _label(self, unit: i64) -> str:
        """A unit's type and its place in its own army, as in HC7."""
        place = unit + 1 - self.units.seat_of(unit) * self.units.split
        return f"{self.rules.table.codes[self.units.types[unit]]}{place}"

    def _labels(self, seat: i64, chosen: vec[i64]) -> list[str]:
        return [self._label(unit) for unit in chosen if self.units.seat_of(unit) == seat]

    def _stance(self, unit: i64) -> str:
        return "attacks" if self.units.attacking[unit] else "defends"

    def soldiers_left(self, seat: i64) -> int:
        return sum(self.soldiers_by_type(seat))

    def soldiers_by_type(self, seat: i64) -> list[int]:
        units = self.units
        totals = vec[i64]([0] * self.rules.table.count)
        for index in range(units.first_of(seat, 0), units.first_of(seat + 1, 0)):
            totals[units.types[units.living[index]]] += units.soldiers[units.living[index]]
        return [total for total in totals]

    def is_secret(self, army: i64, seat: i64) -> bool:
        return self.rules.drafts[army] and army != seat and self.phase != BATTLE

    def view(self, seat: i64) -> View:
        table = self.rules.table
        return {
            "phase": PHASES[self.phase],
            "round": self.rounds,
            "soldiers": table.soldiers,
            "types": [self._type_view(kind) for kind in range(table.count)],
            "strategies": dict(zip(STRATEGIES, SUMMARIES, strict=True)),
            "armies": [self._army_view(army, seat) for army in range(2)],
        }

    def _type_view(self, kind: i64) -> View:
        table = self.rules.table
        power = table.power[kind]
        beats = [table.names[enemy] for enemy in range(table.count) if power[enemy] > power[kind]]
        return {"name": table.names[kind], "code": table.codes[kind], "strong_against": beats}

    def _army_view(self, army: i64, seat: i64) -> View:
        strategy = self.strategies[army] if army == seat else NONE
        return {
            "size": self.rules.sizes[army],
            "enlisted": None if self.is_secret(army, seat) else [n for n in self.armies[army]],
            "strategy": None if strategy == NONE else STRATEGIES[strategy],
            "units": self._units_view(army) if self.phase == BATTLE else None,
        }

    def _units_view(self, army: i64) -> View:
        """Columns in army order. A target or ward is an index into its own army's columns."""
        units = self.units
        first = army * units.split
        own = range(first, first + self.rules.sizes[army])
        targets = [units.target[unit] for unit in own]
        return {
            "type": [units.types[unit] for unit in own],
            "soldiers": [units.soldiers[unit] for unit in own],
            "attacking": [units.attacking[unit] for unit in own],
            "target": [target - units.seat_of(target) * units.split for target in targets],
            "bonus": [units.bonus[unit] > 0 for unit in own],
            "left_by_type": [units.count_of(army, kind) for kind in range(units.table.count)],
            "soldiers_by_type": self.soldiers_by_type(army),
        }

    def redraw_secrets(self, seat: i64) -> None:
        for army in range(2):
            if self.is_secret(army, seat):
                unfinished = self.vacancies(army) > 0  # the draft's progress is secret too
                self.armies[army] = self.rules.given[army][:]
                self.enlist_at_random(army, 0 if unfinished else self.rules.sizes[army], self.dice)
            if army != seat and self.strategies[army] != NONE:
                self.strategies[army] = self.dice.below(CLASH)  # in battle it no longer matters

    def copy(self) -> War:
        war = War(self.rules, self.dice.copy(), [army[:] for army in self.armies])
        war.take_progress(self)
        war.strategies, war.units = self.strategies[:], self.units.copy()
        war.phase, war.rounds, war.futile_work = self.phase, self.rounds, self.futile_work
        return war

    def metrics(self) -> list[int]:
        return [self.rounds]

    def fingerprint(self) -> list[int]:
        numbers: list[int] = [self.phase, self.rounds]
        units = self.units
        for column in (*self.armies, self.strategies, units.soldiers, units.target, units.bonus):
            numbers += [number for number in column]
        return numbers
