"""mypyc never frees a `vec` that interpreted code passes it, so such a call shows up here."""

import gc
import tracemalloc

import gymnasium
import pytest

import wartable
import wartable.rl

pytestmark = pytest.mark.slow

CALLS = 20


def kept_by(work):
    """The bytes that each call leaves behind, once any caches are full."""
    tracemalloc.start()
    try:
        totals = []
        for _ in range(3):
            for _ in range(CALLS):
                work()
            gc.collect()
            totals.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    # A leak shows in every round. What the test runner's own thread keeps shows in one.
    return min(totals[1] - totals[0], totals[2] - totals[1]) / CALLS


def test_a_batch_does_not_keep_its_actions():
    envs = gymnasium.make_vec("wartable/Field-v0", num_envs=256, size=3, max_turns=5)
    envs.reset(seed=1)
    assert kept_by(lambda: envs.step(envs.action_masks().argmax(axis=1))) < 256


@pytest.mark.parametrize("game", ["field", "armies", "battleship", "dungeon", "skywars"])
def test_a_hint_keeps_nothing(game):
    options = {"battleship": {"solo": True, "size": 6, "fleet": (3, 2)}, "armies": {"units": 3}}
    assert kept_by(lambda: wartable.new(game, seed=1, **options.get(game, {})).hint()) < 256
