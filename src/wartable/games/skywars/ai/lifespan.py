# mypyc: compile
"""The chances of the ship's next move, and how long it may then expect to live."""

import json
from functools import cache
from importlib.resources import files
from math import ceil, exp
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.dice import CERTAIN, odds
from wartable.games.skywars.rules import AGGRESSIVE, HOLE, NO_LIMIT, PASSIVE, Sky, SkyWarsRules

HORIZON: Final = 2_000.0  # moves; it keeps the life of a ship in no danger finite
SETTLED: Final = 1e-4
NEGLIGIBLE: Final = 1e-9
# A ship that can be aggressive on this share of its moves gets half the gain of always being so.
# Both are rough guesses. A steered ship needs fewer, as it knows which moves are dangerous.
HALF_COVER_DRIFTING: Final = 0.6
HALF_COVER_STEERING: Final = 0.2

SIDE: Final = 4
BLOCK: Final = SIDE * SIDE + 1
SHARED: Final = 10 * BLOCK
STOCKS: Final = 11  # from no aggressive moves left to ten


@final
class Encounters:
    """The exact chances of what the ship meets, by convolution over independent enemies."""

    def __init__(self, rules: SkyWarsRules) -> None:
        self.rules = rules
        self.most: i64 = max(rules.limits[PASSIVE], rules.limits[AGGRESSIVE])
        self.spawn_chance = float(rules.spawn_odds) / CERTAIN
        totals = [0.0] + [float(total) / CERTAIN for total in rules.type_odds]
        self.shares = vec[float]([totals[at + 1] - totals[at] for at in range(len(rules.names))])
        self._reaches: dict[int, vec[vec[float]]] = {}

    def targets(self, sky: Sky, action: i64) -> vec[i64]:
        """Where the action may take the ship, each as likely as the others."""
        if self.rules.steer:
            return vec[i64]([self.rules.ahead[sky.master][action // 2]])
        return self.rules.neighbours[sky.master]

    def meeting(self, sky: Sky, target: i64) -> vec[float]:
        """The chance of each strength on a square after the move. The last is `most` or more."""
        chances = vec[float]([0.0] * (self.most + 1))
        strengths, speeds = self.rules.strengths, self.rules.speeds
        spawn = self.spawn_chance if target == HOLE else 0.0
        chances[0] = 1 - spawn
        for kind in range(len(strengths)):
            chances[min(strengths[kind], self.most)] += spawn * self.shares[kind]
        reach = self._reach(target)
        for enemy in range(len(sky.squares)):
            kind = sky.types[enemy]
            arrives = reach[speeds[kind]][sky.squares[enemy]]
            if arrives > 0 and strengths[kind] > 0:
                for met in range(self.most - 1, -1, -1):
                    joined = chances[met] * arrives
                    chances[met] -= joined
                    chances[min(met + strengths[kind], self.most)] += joined
        return chances

    def chance(self, sky: Sky, action: i64, least: i64, beyond: i64) -> float:
        """The chance of meeting a strength of `least` or more, but below `beyond`."""
        targets = self.targets(sky, action)
        total = 0.0
        for target in targets:
            chances = self.meeting(sky, target)
            for met in range(least, beyond):
                total += chances[met]
        return min(total / float(len(targets)), 1.0)

    def fatal(self, sky: Sky, action: i64) -> float:
        return self.chance(sky, action, self.rules.limits[action % 2], self.most + 1)

    def _reach(self, target: i64) -> vec[vec[float]]:
        """By speed and square, the chance that an enemy ends its flight on the target."""
        if target not in self._reaches:
            neighbours = self.rules.neighbours
            rows = [vec[float]([float(square == target) for square in range(len(neighbours))])]
            for _ in range(max([speed for speed in self.rules.speeds])):
                rows.append(vec[float]([_mean(rows[-1], around) for around in neighbours]))
            self._reaches[target] = vec[vec[float]](rows)
        return self._reaches[target]


def _mean(chances: vec[float], squares: vec[i64]) -> float:
    total = 0.0
    for square in squares:
        total += chances[square]
    return total / float(len(squares))


@final
class Lifespan:
    """A rough life expectancy under any options, from the enemies' total strength alone.

    It supposes that enemies of average strength are scattered evenly, and that the ship drifts.
    """

    def __init__(self, encounters: Encounters) -> None:
        rules = self.rules = encounters.rules
        self.spawn_chance = encounters.spawn_chance
        self.half_cover = HALF_COVER_STEERING if rules.steer else HALF_COVER_DRIFTING
        mean = 0.0
        for kind in range(len(rules.strengths)):
            mean += encounters.shares[kind] * float(rules.strengths[kind])
        self.mean_strength = max(mean, NEGLIGIBLE)
        self._lives: dict[int, tuple[float, float]] = {}

    def moves(self, strength: i64, aggressive_left: i64) -> float:
        if strength not in self._lives:
            self._lives[strength] = (
                self._always(PASSIVE, strength),
                self._always(AGGRESSIVE, strength),
            )
        passive, aggressive = self._lives[strength]
        left = float(aggressive_left)
        cover = 1.0 if aggressive_left == NO_LIMIT else left / (left + self.half_cover * aggressive)
        return passive + max(aggressive - passive, 0.0) * cover

    def _always(self, mode: i64, strength: i64) -> float:
        """The life of a ship that keeps to one mode."""
        limit = ceil(float(self.rules.limits[mode]) / self.mean_strength - NEGLIGIBLE)
        enemies = float(strength) / self.mean_strength
        life, alive = 0.0, 1.0
        while alive > SETTLED:
            survival, kills = _encounter(enemies / float(len(self.rules.neighbours)), limit)
            lasting = survival * (1 - 1 / HORIZON)
            growth = self.spawn_chance - kills
            if abs(growth) < SETTLED:
                return life + alive / (1 - lasting)
            life += alive
            alive *= lasting
            enemies += growth
        return life


def _encounter(density: float, limit: int) -> tuple[float, float]:
    """The chance of surviving a Poisson crowd, and a survivor's mean kills."""
    chance = exp(-density)
    survival, kills = 0.0, 0.0
    for met in range(limit):
        survival += chance
        kills += met * chance
        chance *= density / (met + 1)
        if chance <= NEGLIGIBLE * survival:
            break
    return survival, kills / survival if survival > 0 else 0.0


def is_usual_sky(rules: SkyWarsRules) -> bool:
    """Whether the sky and its enemies behave as in the presets, where the network learned."""
    return (
        rules.size == SIDE
        and rules.spawn_odds == odds(1 / 3)
        and (rules.limits[PASSIVE], rules.limits[AGGRESSIVE]) == (2, 3)
        and {speed for speed in rules.speeds} == {one for one in rules.strengths} == {1}
    )


@final
class PilotNetwork:
    """A learned life expectancy for the `pilot` preset. tools/train_skywars.py made its weights.

    The network values one target square. Each square on or below the diagonal through the hole has
    its own block of inputs: the enemies on every square, and a constant. Other targets are
    mirrored. Four more inputs are shared: the chances of meeting no enemy, one and two, and a
    quarter of the number of enemies.

    The outputs are the expected moves after this one, for each number of aggressive moves left. The
    first half is for a ship that meets fewer than two enemies, and the second for exactly two.
    """

    def __init__(self, layers: list[list[list[float]]]) -> None:
        self.first = _packed(layers[0])
        self.second = _packed(layers[1])
        self.last = _packed(layers[2])

    def lives(self, sky: Sky, target: i64, meeting: vec[float]) -> vec[float]:
        row, column = target // SIDE, target % SIDE
        high, low = max(row, column), min(row, column)
        block = (high * (high + 1) // 2 + low) * BLOCK
        inputs = vec[float]([0.0] * (SHARED + 4))
        for square in sky.squares:
            inputs[block + (square % SIDE * SIDE + square // SIDE if column > row else square)] += 1
        inputs[block + BLOCK - 1] = 1.0
        for met in range(3):
            inputs[SHARED + met] = meeting[met]
        inputs[SHARED + 3] = float(len(sky.squares)) / 4
        return _through(self.last, _through(self.second, _through(self.first, inputs)))


def _packed(rows: list[list[float]]) -> vec[vec[float]]:
    return vec[vec[float]]([vec[float](row) for row in rows])


def _through(layer: vec[vec[float]], inputs: vec[float]) -> vec[float]:
    """One layer, whose last row is its biases. Inputs below zero count as zero."""
    outputs = layer[len(inputs)][:]
    for at in range(len(inputs)):
        value = inputs[at]
        if value > 0:
            weights = layer[at]
            for unit in range(len(outputs)):
                outputs[unit] += value * weights[unit]
    return outputs


@cache
def network() -> PilotNetwork:
    weights = files("wartable.games.skywars.ai") / "pilot.json"
    return PilotNetwork(json.loads(weights.read_bytes()))
