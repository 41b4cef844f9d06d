"""The intervals, against worked examples and against games whose truth is known.

Run with -s to see each coverage.
"""

from collections import Counter
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wartable.config.settings import Settings
from wartable.engine.playout import is_compiled
from wartable.engine.registry import find_game
from wartable.lab.tally import tally_chunk
from wartable.runs import intervals
from wartable.runs.experiment import Experiment

pytestmark = pytest.mark.slow

RUNS = 2_000 if is_compiled() else 60
SLACK = 0.01 + 3 * (0.95 * 0.05 / RUNS) ** 0.5
CELLS = 16


def test_worked_examples():
    assert intervals.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    points = [intervals.student_t(freedom) for freedom in (5, 10, 30, 10**6)]
    assert points == pytest.approx([2.571, 2.228, 2.042, 1.960], abs=1e-3)


@given(st.lists(st.integers(-500, 500), min_size=1))
def test_a_distribution_is_that_of_the_sorted_values(values):
    counts, ordered = Counter(values), sorted(values)
    middle = ordered[(len(values) - 1) // 2]
    assert intervals.quantiles(counts, (0, 50, 100)) == [ordered[0], middle, ordered[-1]]
    bins = intervals.histogram(counts)
    assert len(bins) <= intervals.MOST_BINS
    assert [n for _, _, n in bins] == [
        sum(low <= v <= high for v in values) for low, high, _ in bins
    ]


def hunt(length, cap, seed):
    """Random shots at one ship in a small sea: the last of its cells is found at a known time."""
    changes = {"solo": True, "size": 4, "fleet": length, "max_turns": cap}
    return Experiment.of(Settings(find_game("battleship"), changes=changes), (), seed)


def sunk_within(length, shots):
    return comb(shots, length) / comb(CELLS, length)


def mean_shots(length):
    return length * (CELLS + 1) / (length + 1)


def share(seed, games):
    wins = tally_chunk([hunt(2, 8, seed)], 0, games)[0].winners[0]
    return intervals.wilson(wins, games), sunk_within(2, 8)


def mean(seed, games):
    shots = tally_chunk([hunt(2, CELLS, seed)], 0, games)[0].metrics["shots"]
    return intervals.mean_interval(shots), mean_shots(2)


def difference_of_shares(seed, games):
    _, pairs = tally_chunk([hunt(2, 10, seed), hunt(3, 10, seed)], 0, games)
    truth = sunk_within(3, 10) - sunk_within(2, 10)
    return intervals.paired_shares(pairs.differences["seat 0 wins"]), truth


def difference_of_means(seed, games):
    _, pairs = tally_chunk([hunt(2, CELLS, seed), hunt(3, CELLS, seed)], 0, games)
    return intervals.mean_interval(pairs.differences["shots"]), mean_shots(3) - mean_shots(2)


@pytest.mark.parametrize("estimate", [share, mean, difference_of_shares, difference_of_means])
def test_an_interval_covers_the_truth_95_times_in_100(estimate):
    runs = [estimate(seed, 100) for seed in range(RUNS)]
    coverage = sum(low <= truth <= high for (low, high), truth in runs) / RUNS
    print(f"{estimate.__name__}: {coverage:.1%}")
    assert coverage == pytest.approx(0.95, abs=SLACK)
