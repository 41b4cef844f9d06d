# mypyc: compile
"""Estimates that look past one fight: what fights take out of the player, and when to stop."""

from math import erf, pi, sqrt
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.games.dungeon.ai.duel import Blows
from wartable.games.dungeon.rules import ALWAYS, Dungeon, DungeonRules, Fighter

HORIZON: Final = 40  # the most fights to look ahead
GRID_POINTS: Final = 96  # a campaign is valued at this many evenly spaced reserves
POINTS_PER_FIGHT: Final = 6
UNWINNABLE: Final = 1e15
# Five-point Gauss-Hermite quadrature of a normal curve: standard deviations, and weights.
SPREAD: Final = [
    (-2.857, 0.0113),
    (-1.356, 0.2221),
    (0.0, 0.5332),
    (1.356, 0.2221),
    (2.857, 0.0113),
]


def middle(span: tuple[i64, i64]) -> i64:
    return (span[0] + span[1]) // 2


@final
class FightCost:
    """The health that a fight costs, as a normal curve. With no enemy given, an average one."""

    def __init__(self, rules: DungeonRules, player: Fighter, enemy: Fighter | None = None) -> None:
        health_variance = 0.0  # of the enemy's health, with its potions
        if enemy is None:
            enemy = rules.new_enemy(middle(rules.enemy_health), middle(rules.enemy_critical))
            health_variance = float(rules.enemy_health[1] - rules.enemy_health[0]) ** 2 / 12
        dealt = Blows(player, enemy, rules.critical_factor)
        taken = Blows(enemy, player, rules.critical_factor)
        usable = min(rules.potion_heal, player.max_health - taken.critical // 2)
        self.potion: float = max(0.0, float(usable) - taken.mean)  # drinking costs a turn
        self.mean: float = UNWINNABLE
        self.deviation: float = 0.0
        if dealt.critical == 0:
            return
        health, full = float(enemy.health), float(enemy.max_health)
        # Each blow makes a drink likelier, so the health missing by then is Rayleigh distributed.
        gain = min(
            float(rules.potion_heal), sqrt(pi / 2 * dealt.mean * full + (full - health) ** 2)
        )
        # The 0.15, 0.2 and 0.4 were set by hand, against fights played at levels 1 to 3.
        chances = max(0.0, health / dealt.mean - 1) * (1 - health / full / 2)
        drinks = float(enemy.potions) * chances / (chances + 0.15)
        blows = (health + drinks * gain) / dealt.mean + 0.2
        health_variance += drinks * (0.4 * gain) ** 2 + blows * dealt.variance
        replies = max(0.0, blows - 1 - drinks) if enemy.health > dealt.plain else 0.0
        self.mean = replies * taken.mean
        if replies > 0:
            spread = (health_variance / dealt.mean**2 + 1 / 12) * taken.mean**2
            self.deviation = sqrt(spread + replies * taken.variance)

    def reserve(self, player: Fighter) -> float:
        """The player's health, counting what their potions can add."""
        return float(player.health) + float(player.potions) * self.potion

    def survival(self, reserve: float) -> float:
        if self.deviation == 0:
            return 1.0 if reserve > self.mean else 0.0
        return (1 + erf((reserve - self.mean) / self.deviation / sqrt(2))) / 2


@final
class Campaign:
    """A run of fights, each with its prize, that the player may leave after any of them.

    It is valued backwards over the player's reserve, with average experience for each kill.
    """

    def __init__(self, dungeon: Dungeon, gold: float, prizes: list[float]) -> None:
        rules = self.rules = dungeon.rules
        self.gold_after = [gold]  # by the number of fights won
        self.costs: list[FightCost] = []
        self.growth: list[float] = []  # the health that levels add after each fight
        player, need = dungeon.player.copy(), dungeon.need
        for prize in prizes:
            self.gold_after.append(self.gold_after[-1] + prize)
            self.costs.append(FightCost(rules, player))
            player.experience += middle(rules.enemy_experience)
            before = player.max_health
            while rules.earns_level(player.experience, need):
                need = rules.level_up(player, need)
            self.growth.append(float(player.max_health - before))

    def worth_once_won(self, reserve: float, forced: i64) -> float:
        """The expected score if the first fight is won. `forced` fights come before leaving."""
        spacing = max(self.costs[0].mean / POINTS_PER_FIGHT, 1.5 * reserve / GRID_POINTS, 1.0)
        later = vec[float]([self.gold_after[-1]] * GRID_POINTS)
        for fight in range(len(self.costs) - 1, 0, -1):
            leaving = self.gold_after[fight] if fight >= forced else 0.0
            worths = vec[float]([leaving] * GRID_POINTS)
            for at in range(GRID_POINTS):
                survival = self.costs[fight].survival(at * spacing)
                worths[at] = max(leaving, survival * self._won(fight, at * spacing, later, spacing))
            later = worths
        return self._won(0, reserve, later, spacing)

    def _won(self, fight: i64, reserve: float, later: vec[float], spacing: float) -> float:
        cost, drop = self.costs[fight], int(self.rules.potion_drop) / ALWAYS
        worth = 0.0
        for deviations, weight in SPREAD:
            left = max(0.0, reserve - max(0.0, cost.mean + deviations * cost.deviation))
            left += self.growth[fight]
            worth += weight * (1 - drop) * _between(later, left / spacing)
            worth += weight * drop * _between(later, (left + cost.potion) / spacing)
        return worth


def _between(values: vec[float], at: float) -> float:
    if at >= GRID_POINTS - 1:
        return values[GRID_POINTS - 1]
    below: i64 = int(at)
    return values[below] + (at - float(below)) * (values[below + 1] - values[below])
