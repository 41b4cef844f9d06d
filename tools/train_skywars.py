"""Learns the network that Sky Wars' expert uses on the `pilot` preset.

    python tools/train_skywars.py src/wartable/games/skywars/ai/pilot.json

This is Q-learning on many skies at once. The chance of surviving a move is exact, so the network
learns only how long a ship that survives it will last. Enemies fly the same way in both modes, so
one flight trains the outputs for every number of aggressive moves left. `PilotNetwork` describes
the inputs and outputs.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wartable.games.skywars.options import SkyWarsOptions
from wartable.games.skywars.rules import HOLE, SkyWarsRules

Reals = NDArray[np.float32]
Whole = NDArray[np.int64]

STEPS, BATCH, SKIES = 24_000, 512, 16_384
RATE, EXPLORATION, RESTART = 0.003, 0.3, 0.008
# Estimates are trained on other estimates and can run away, so at first their mean is held fixed.
HELD_MEAN, HELD_SHARE = 100, 0.7
# The maximum of several estimates is biased upwards. This is the mean score divided by the
# prediction, measured on seed 1. Scaling every estimate by it changes no choice.
CALIBRATION = 0.91
SIDE, SQUARES, STOCKS, SPAWN = 4, 16, 11, 1 / 3
FOLDED = 10  # squares on or below the diagonal through the hole
WIDTHS = (FOLDED * (SQUARES + 1) + 4, 48, 24, 2 * STOCKS)

NEIGHBOURS = [list(row) for row in SkyWarsRules(SkyWarsOptions()).neighbours]
DRIFT = np.array([[(to in row) / len(row) for to in range(SQUARES)] for row in NEIGHBOURS])
DRAWS = np.array([row * (120 // len(row)) for row in NEIGHBOURS])  # 3, 5 and 8 all divide 120
ROW, COLUMN = np.divmod(np.arange(SQUARES), SIDE)
LOW, HIGH = np.minimum(ROW, COLUMN), np.maximum(ROW, COLUMN)
BLOCK = HIGH * (HIGH + 1) // 2 + LOW
MIRROR = COLUMN * SIDE + ROW
PLACES = np.where((COLUMN > ROW)[:, None], MIRROR, np.arange(SQUARES))

# The last layer learns a base value and small increments. Each output is a running sum of them.
LADDER = np.triu(np.ones((STOCKS, STOCKS))) * np.array([[20.0]] + [[3.0]] * (STOCKS - 1))
MIX = np.block([[LADDER, LADDER], [0 * LADDER, LADDER / 3]]).astype(np.float32)


def meeting_chances(counts: Whole) -> Reals:
    """By sky and square, the chances that no enemy, one and two arrive."""
    arrivals = np.vstack([DRIFT, SPAWN * (np.arange(SQUARES) == HOLE)])
    sources = np.column_stack([counts, np.ones(len(counts))])
    ratios = arrivals / (1 - arrivals)
    none, ratio = np.exp(sources @ np.log1p(-arrivals)), sources @ ratios
    two = none * (ratio**2 - sources @ ratios**2) / 2
    return np.stack([none, none * ratio, two], axis=-1).astype(np.float32)


def inputs(counts: Whole, targets: Whole, chances: Reals) -> Reals:
    rows = np.arange(len(targets))
    found = np.zeros((len(rows), WIDTHS[0]), np.float32)
    blocks = found[:, :-4].reshape(len(rows), FOLDED, SQUARES + 1)
    blocks[rows, BLOCK[targets], :SQUARES] = counts[rows[:, None], PLACES[targets]]
    blocks[rows, BLOCK[targets], SQUARES] = 1
    found[:, -4:-1] = chances
    found[:, -1] = counts.sum(axis=1) / 4
    return found


class PilotNetwork:
    def __init__(self, random: np.random.Generator) -> None:
        self.weights = [
            random.normal(0, spread, WIDTHS[layer : layer + 2]).astype(np.float32)
            for layer, spread in enumerate((0.1, 0.2, 0.02))
        ]
        self.biases = [np.full(width, 0.1, np.float32) for width in WIDTHS[1:]]
        self.biases[-1][:STOCKS] = 2.5
        self.means = [np.zeros_like(part) for part in self.weights + self.biases]
        self.squares = [np.zeros_like(part) for part in self.weights + self.biases]

    def layers(self, given: Reals) -> list[Reals]:
        return [given, *self._above(given @ self.weights[0])]

    def _above(self, sums: Reals) -> list[Reals]:
        first = np.maximum(sums + self.biases[0], 0)
        second = np.maximum(first @ self.weights[1] + self.biases[1], 0)
        return [first, second, second @ (self.weights[2] @ MIX) + self.biases[2] @ MIX]

    def _sums(self, counts: Whole, skies: Whole, targets: Whole, chances: Reals) -> Reals:
        """The same as `inputs` times the first weights, but quicker for many targets a sky."""
        blocks = self.weights[0][:-4].reshape(FOLDED, SQUARES + 1, -1)
        table = blocks[BLOCK[:, None], PLACES] + self.weights[0][-1] / 4
        sums: Reals = (counts.astype(np.float32) @ table)[targets, skies]
        sums += blocks[BLOCK, SQUARES][targets] + chances @ self.weights[0][-4:-1]
        return sums

    def learn(self, layers: list[Reals], errors: Reals, rate: float) -> None:
        """One step of Adam."""
        slope = errors @ MIX.T
        by_weight: list[Reals] = []
        by_bias: list[Reals] = []
        for weights, below in zip(self.weights[::-1], layers[-2::-1], strict=True):
            by_weight.insert(0, below.T @ slope)
            by_bias.insert(0, slope.sum(axis=0))
            if below is not layers[0]:
                slope = (slope @ weights.T) * (below > 0)
        parts = self.weights + self.biases, by_weight + by_bias, self.means, self.squares
        for part, gradient, mean, square in zip(*parts, strict=True):
            mean += 0.1 * (gradient + 1e-9 - mean)  # 1e-9 avoids slow denormals in idle units
            square += 0.005 * (gradient**2 + 1e-9 - square)
            part -= rate * mean / np.sqrt(square)

    def lives(self, counts: Whole, masters: Whole) -> Reals:
        """By sky, target and aggressive moves left, the moves to come in the better mode."""
        skies, targets = np.nonzero(DRIFT[masters])
        chances = meeting_chances(counts)[skies, targets]
        after = self._above(self._sums(counts, skies, targets, chances))[-1]
        passive = (chances[:, :1] + chances[:, 1:2]) * after[:, :STOCKS]
        aggressive = passive + chances[:, 2:] * after[:, STOCKS:]
        passive[:, 1:] = np.maximum(passive[:, 1:], aggressive[:, :-1])
        found = np.zeros((SQUARES, len(counts), STOCKS), np.float32)
        found[targets, skies] = 1 + np.maximum(passive, 0)
        return found.swapaxes(0, 1)

    def as_json(self) -> str:
        """A layer is a row of weights for each input, and then a row of biases."""
        layers = [np.vstack(pair) for pair in zip(self.weights, self.biases, strict=True)]
        layers[-1] = layers[-1] @ MIX * CALIBRATION
        rounded = [layer.astype(float).round(4).tolist() for layer in layers]
        return json.dumps(rounded, separators=(",", ":")).replace("],", "],\n") + "\n"


def fly(counts: Whole, random: np.random.Generator) -> Whole:
    skies, squares = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), SQUARES)
    landed = skies * SQUARES + DRAWS[squares, random.integers(120, size=len(squares))]
    after = np.bincount(landed, minlength=counts.size).reshape(counts.shape)
    after[:, HOLE] += random.random(len(counts)) < SPAWN
    return after


def train() -> PilotNetwork:
    random = np.random.default_rng(1)
    network, rows = PilotNetwork(random), np.arange(BATCH)
    all_counts = np.zeros((SKIES // BATCH, BATCH, SQUARES), np.int64)
    all_targets = random.integers(SQUARES, size=all_counts.shape[:2])
    for step in range(STEPS):
        counts, targets = all_counts[step % len(all_counts)], all_targets[step % len(all_counts)]
        layers = network.layers(inputs(counts, targets, meeting_chances(counts)[rows, targets]))
        counts[:] = fly(counts, random)
        met = counts[rows, targets][:, None]
        counts[rows, targets] = 0
        lives = network.lives(counts, targets)
        best = lives.max(axis=1)
        if step < HELD_SHARE * STEPS:
            best += HELD_MEAN - best.mean()
        errors = (layers[-1] - np.hstack([best, best])) * np.repeat(
            np.hstack([met < 2, met == 2]), STOCKS, axis=1
        )
        network.learn(layers, errors, RATE * min(step / 200, (1 - step / STEPS) ** 1.5))

        chosen = lives[rows, :, rows % STOCKS].argmax(axis=1)
        any_way = DRAWS[targets, random.integers(120, size=BATCH)]
        targets[:] = np.where(random.random(BATCH) < EXPLORATION, any_way, chosen)
        counts[random.random(BATCH) < RESTART] = 0
        if step % 2_000 == 0:
            opening = network.lives(np.zeros((1, SQUARES), np.int64), np.array([5]))
            print(f"Step {step:,}: a new game should last {opening.max():.1f} moves.", flush=True)
    return network


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(train().as_json(), encoding="utf-8")
