# mypyc: compile
"""A small learned network, from a position's features to two winning chances."""

from functools import cache
from math import exp
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.games.field.ai.chances import chances_for
from wartable.games.field.ai.weights import WEIGHTS
from wartable.games.field.rules import Field, FieldRules
from wartable.games.field.side import Side

FEATURES: Final = 68

# A unit's row holds a weight for each feature, its bias, and a weight for each chance.
BIAS: Final = FEATURES
AGAINST_CLASSIC: Final = FEATURES + 1
AGAINST_EXPERT: Final = FEATURES + 2
SCALE: Final = 1_000  # weights are stored in thousandths


@final
class Features:
    """A position as network inputs, each scaled to about 0 to 1 whatever the options."""

    def __init__(self, rules: FieldRules) -> None:
        self.rules = rules
        self.chances = chances_for(rules)
        self.values = vec[float]([0.0] * FEATURES)
        self._filled: i64 = 0
        self._gaps = vec[i64]([0] * len(rules.lines))  # those of the side being measured
        self._lines_through = vec[i64]([0] * rules.squares)  # a bit for each line
        for index in range(len(rules.lines)):
            for square in rules.lines[index]:
                self._lines_through[square] |= 1 << index

    def measure(self, field: Field, seat: i64) -> None:
        """Fill `values`, for a seat that has just moved."""
        self._filled = 0
        self._add(3.0 / float(self.rules.size))
        self._add(0.0 if self.rules.steal else 1.0)
        ours, theirs = field.side(seat), field.side(1 - seat)
        self._side(field, ours, theirs)
        self._side(field, theirs, ours)

    def _side(self, field: Field, side: Side, other: Side) -> None:
        chance = self.chances.of(side.attack_sum, other.defence_sum)
        self._add(chance)
        self._strength(side, other)
        self._coins(side.coins, self.rules.weaken_price)
        self._coins(side.coins, self.rules.square_price)
        self._nearest_line(field, side.seat, self._lines(side), chance)
        self._squares(field, side)

    def _strength(self, side: Side, other: Side) -> None:
        attack, defence, fall = side.attack_sum, other.defence_sum, self.rules.weaken_by
        self._add(self.chances.of(attack, defence - fall))
        self._add(self.chances.of(attack - fall, defence))
        self._add(self.chances.of(0, defence))
        self._add(self.chances.of(attack, 0))
        self._share(attack + 4, 14)
        self._share(defence + 4, 14)
        self._add(1.0 / float(side.hearts))
        self._share(side.hearts, 4)

    def _coins(self, coins: i64, price: tuple[i64, i64]) -> None:
        least, most = price
        self._share(coins - least + 1, most - least + 1)  # the chance that it can pay
        self._share(coins, 2 * most + 1)
        self._share(coins, 7 * most + 1)

    def _lines(self, side: Side) -> i64:
        """Adds how many lines are nearly paths, and returns the line with the fewest gaps."""
        nearest: i64 = 0
        one_short: i64 = 0
        two_short: i64 = 0
        gaps = self._gaps
        for index in range(len(gaps)):
            lacking = gaps[index] = side.gaps(index)
            one_short += 1 if lacking == 1 else 0
            two_short += 1 if lacking == 2 else 0
            if lacking < self._gaps[nearest]:
                nearest = index
        self._share(one_short, 3)
        self._share(two_short, 4)
        return nearest

    def _nearest_line(self, field: Field, seat: i64, nearest: i64, chance: float) -> None:
        lacking = self._gaps[nearest]
        weak_points: i64 = 0
        attack_ahead: i64 = 0
        attack_at_stake: i64 = 0
        for square in self.rules.lines[nearest]:
            if i64(field.holder[square]) != seat:
                attack_ahead += field.damage_on[square]
            elif self._is_weak_point(square, lacking):
                weak_points += 1
                attack_at_stake += field.damage_on[square]
        self._share(lacking, 1)
        self._share(lacking, 2)
        self._share(lacking, 3)
        self._share(lacking, 8)
        self._add(float(lacking) / (float(lacking) + 6.0 * chance + 0.01))
        self._share(weak_points, 1)
        self._share(weak_points, self.rules.size)
        self._share(attack_ahead + 3, 8)
        self._share(attack_at_stake + 3, 8)

    def _is_weak_point(self, square: i64, lacking: i64) -> bool:
        """Whether every one of the nearest lines runs through this square."""
        for index in range(len(self._gaps)):
            if self._gaps[index] == lacking and self._lines_through[square] >> index & 1 == 0:
                return False
        return True

    def _squares(self, field: Field, side: Side) -> None:
        """What is held, and the boosts still to be had."""
        attack: i64 = 0
        best_attack: i64 = 0
        defence: i64 = 0
        coins: i64 = 0
        for square in range(self.rules.squares):
            if i64(field.holder[square]) == side.seat:
                continue
            damage = field.damage_on[square]
            if damage > 0:
                attack += damage
                best_attack = damage if damage > best_attack else best_attack
            if field.defence_on[square] > 0:
                defence += field.defence_on[square]
            if field.coins_on[square] > 0:
                coins += field.coins_on[square]
        self._share(side.held, self.rules.squares)
        self._share(attack, 6)
        self._share(best_attack, 5)
        self._share(defence, 5)
        self._share(coins, 3 * self.rules.weaken_price[1] + 1)
        self._share(self._second_nearest(), 6)
        self._share(self._second_nearest(), 2)

    def _second_nearest(self) -> i64:
        first = second = self.rules.size
        for lacking in self._gaps:
            if lacking < first:
                first, second = lacking, first
            elif lacking < second:
                second = lacking
        return second

    def _share(self, part: i64, whole: i64) -> None:
        self._add(0.0 if part < 0 else 1.0 if part > whole else float(part) / float(whole))

    def _add(self, value: float) -> None:
        self.values[self._filled] = value
        self._filled += 1


@final
class ValueNetwork:
    def __init__(self, units: list[list[float]]) -> None:
        self.units = vec[vec[float]]([vec[float](unit) for unit in units])

    def chances(self, features: vec[float]) -> tuple[float, float]:
        """Of beating `classic`, and of beating the expert."""
        classic = expert = 0.0
        count: i64 = len(features)
        for unit in self.units:
            level = unit[BIAS]
            for index in range(count):
                level += unit[index] * features[index]
            if level > 0.0:
                classic += level * unit[AGAINST_CLASSIC]
                expert += level * unit[AGAINST_EXPERT]
        return 1.0 / (1.0 + exp(-classic)), 1.0 / (1.0 + exp(-expert))


@cache
def trained() -> ValueNetwork:
    units = WEIGHTS.split("\n\n")
    return ValueNetwork([[int(word) / SCALE for word in unit.split()] for unit in units])
