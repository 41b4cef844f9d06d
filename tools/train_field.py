"""Learns the network of Field's expert by temporal differences. It needs NumPy and a build.

python tools/train_field.py src/wartable/games/field/ai/weights.py [--boosts FILE]
"""

import argparse
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wartable
from wartable.engine.bots import Seat
from wartable.engine.dice import Dice, Seed, odds
from wartable.games.field.ai.bots import Classic
from wartable.games.field.ai.expert import Evaluator
from wartable.games.field.ai.network import AGAINST_CLASSIC, BIAS, FEATURES, SCALE, ValueNetwork
from wartable.games.field.options import FieldOptions
from wartable.games.field.rules import FieldRules

Array = NDArray[np.float64]

UNITS = 32
ROUNDS = 40
POSITIONS = 25_000  # played in each round
ROUNDS_KEPT = 4
BATCH = 256
MOST_MOVES = 240
EXPLORATION = 0.04
TRACE = 0.7  # the lambda of TD(lambda)
DISCOUNT = 0.999  # each move pulls a result towards 50%, so that a quick win is better
SIZES = (3,) * 22 + (4, 4, 4, 5, 5, 5, 5, 6, 7, 8, 10)
VARIANTS: tuple[dict[str, Any], ...] = (
    {"sabotage": "clear"},
    {"diagonals": False},
    {"hearts": 1},
    {"hearts": 6},
    {"coins": (3_000, 3_000)},
    {"coins": (0, 0)},
    {"attack": 12},
    {"defence": 12},
    {"boosts": ()},
    *[{}] * 27,
)


def play(rules: FieldRules, network: ValueNetwork, dice: Dice) -> list[list[float]]:
    """One game's training rows: a position's features, the output to train, and its target."""
    field, evaluator = rules.start(Seed(0, dice.lane())), Evaluator(rules, network)
    experts = ((0,), (0,), (0,), (0,), (0,), (1,), (0, 1), (0, 1))[dice.below(8)]
    head = len(experts) - 1
    trails: list[list[tuple[float, float, list[float]]]] = [[], []]
    while not field.over and field.moves < MOST_MOVES:
        seat = field.to_move
        if seat not in experts:
            field.apply(Classic().choose(Seat(field, seat, dice)))
            continue
        best = evaluator.best(field)
        promised = evaluator.of_move(field, best)[head]
        field.apply(field.random_action(dice) if dice.happens(odds(EXPLORATION)) else best)
        reached = evaluator.prospects(field, seat)[head]
        is_decided = reached in (0.0, 1.0)
        trails[seat].append(
            (promised, reached, [] if is_decided else list(evaluator.features.values))
        )

    examples = []
    for seat in experts:
        target = float(field.winner == seat) if field.over else trails[seat][-1][1]
        for promised, reached, features in reversed(trails[seat]):
            if features:
                examples.append([*features, head, target])
            target = 0.5 + DISCOUNT * (promised + TRACE * (target - reached) - 0.5)
    return examples


def gradient_of(units: Array, examples: Array) -> Array:
    """The gradient of the cross-entropy."""
    features, heads, targets = examples[:, :FEATURES], examples[:, -2].astype(int), examples[:, -1]
    levels = np.maximum(features @ units[:, :BIAS].T + units[:, BIAS], 0)
    outputs = units[:, AGAINST_CLASSIC:]
    chances = 1 / (1 + np.exp(-levels @ outputs))
    errors = (chances - targets.clip(0, 1)[:, None]) * np.eye(2)[heads] / len(examples)
    back = errors @ outputs.T * (levels > 0)
    return np.column_stack([back.T @ features, back.sum(axis=0), levels.T @ errors])


def write(units: Array, path: Path) -> None:
    rows = [" ".join(str(round(weight * SCALE)) for weight in unit) for unit in units]
    table = "\n\n".join(textwrap.fill(row, 100, break_on_hyphens=False) for row in rows)
    about = "Made by tools/train_field.py: a paragraph for each unit of network.py."
    path.write_text(f'"""{about}"""\n\nWEIGHTS = """\n{table}\n"""\n')


def train(tables: list[Any], path: Path) -> None:
    random, dice = np.random.default_rng(1), Seed.of(1).dice(0, 0)
    settings = [
        FieldRules(FieldOptions(**{"size": size, "boosts": boosts, **variant}))
        for size in SIZES
        for boosts in tables
        for variant in VARIANTS
    ]
    units = random.normal(0, 0.15, (UNITS, FEATURES + 3))
    units[:, BIAS] = 0.3 - 0.5 * units[:, :BIAS].sum(axis=1)
    mean, mean_square = np.zeros_like(units), np.full_like(units, 1e-4)
    kept: list[Array] = []
    for done in range(ROUNDS):
        network = ValueNetwork(units.tolist())
        fresh: list[list[float]] = []
        while len(fresh) < POSITIONS:
            fresh += play(settings[dice.below(len(settings))], network, dice)
        kept = [np.array(fresh), *kept][:ROUNDS_KEPT]
        examples = np.concatenate(kept)
        steps = 1_500
        for step in range(steps):  # Adam, slowing within each round and over the rounds
            gradient = gradient_of(units, examples[random.integers(len(examples), size=BATCH)])
            mean += 0.1 * (gradient - mean)
            mean_square += 0.002 * (gradient**2 - mean_square)
            rate = 0.008 * (1.1 - done / ROUNDS) * (1 - step / steps)
            units -= rate * mean / (np.sqrt(mean_square) + 1e-8)
        write(units, path)
        print(f"Round {done + 1} of {ROUNDS}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path, help="the file to write")
    parser.add_argument("--boosts", type=Path, help="a table to train on, beside the built-in one")
    arguments = parser.parse_args()
    tables = [FieldOptions().boosts]
    if arguments.boosts:
        options = wartable.new("field", boosts=arguments.boosts).options
        assert isinstance(options, FieldOptions)
        tables += [options.boosts] * 2
    train(tables, arguments.network)


if __name__ == "__main__":
    main()
