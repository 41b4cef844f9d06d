import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support.rl import CASES, STEPS, any_legal, make, saved

import wartable
from wartable.engine.dice import Seed

NAMES = ["Field", "Armies", "Battleship", "Dungeon", "SkyWars"]


@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_own_check_passes_and_the_defaults_hold_a_choice(name):
    env = gymnasium.make(f"wartable/{name}-v0", render_mode="rgb_array")
    check_env(env.unwrapped)
    env.reset(seed=1)
    assert env.unwrapped.action_masks().sum() > 2
    assert env.render().std() > 0


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_an_episode_is_a_real_game(case, tmp_path):
    """The mask is the engine's legal moves, nothing forced is asked, and the cap is truncation."""
    env, dice = make(case), np.random.default_rng(1)
    observation, _ = env.reset(seed=1)
    for _ in range(STEPS // 4):
        mask, match = env.action_masks(), saved(env, tmp_path)
        assert observation in env.observation_space
        assert (mask.dtype, mask.sum() > 1) == (np.int8, True)
        assert [env.action_names[action] for action in np.flatnonzero(mask)] == match.legal()
        observation, _, terminated, truncated, _ = env.step(any_legal(mask, dice))
        outcome = saved(env, tmp_path).outcome
        assert (terminated, truncated) == (
            bool(outcome and not outcome.capped),
            bool(outcome and outcome.capped),
        )
        if outcome:
            assert observation in env.observation_space
            observation, _ = env.reset()


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("field seat 1", lambda outcome: 1 if outcome.winner == 1 else -1),
        ("armies", lambda outcome: {0: 1, 1: -1, None: 0}[outcome.winner]),
        ("battleship", lambda outcome: 5 - outcome.metrics["shots"]),
        ("dungeon", lambda outcome: outcome.scores[0] / 1000),
        ("skywars", lambda outcome: outcome.metrics["moves"]),
    ],
)
def test_the_rewards_add_up_to_the_result(case, expected, tmp_path):
    env, dice = make(case), np.random.default_rng(1)
    for seed in range(8):
        env.reset(seed=seed)
        total, done = 0, False
        while not done:
            _, reward, *endings, _ = env.step(any_legal(env.action_masks(), dice))
            total, done = total + reward, any(endings)
        assert total == pytest.approx(expected(saved(env, tmp_path).outcome))


@pytest.mark.parametrize("case", CASES)
def test_an_observation_follows_the_view_and_holds_no_secret(case):
    env, dice = make(case), np.random.default_rng(2)
    views = {}
    observation, _ = env.reset(seed=2)
    for step in range(STEPS // 2):
        state, seat = env._run().state, env._run().seat
        guess = state.guess(seat, Seed(0, step).dice(0, 0))
        np.testing.assert_equal(env._arena.observer.observe(guess, seat), observation)
        view = _in_no_order(state.view(seat))
        assert views.setdefault(observation.tobytes(), view) == view  # so nothing seen is left out
        observation, _, *endings, _ = env.step(any_legal(env.action_masks(), dice))
        if any(endings):
            observation, _ = env.reset()


def _in_no_order(view):
    return view | {"enemies": sorted(map(repr, view.get("enemies", ())))}


def test_the_layout_names_each_part():
    env = make("battleship", layouts="A1 across 3\nD2 down 2")
    env.reset(seed=1)
    for cell in ("A4", "A1", "D2", "D3"):
        observation, *_ = env.step(env.action_names.index(cell))
    parts = {name: observation[where] for name, where in env.layout.items()}
    assert np.flatnonzero(parts["their sea: misses"]).tolist() == [12]
    assert np.flatnonzero(parts["their sea: hits"]).tolist() == [0, 7, 11]
    assert parts["their sea: wrecks"][[0, 7, 11]] == pytest.approx([0, -2 / 3, -2 / 3])


@pytest.mark.parametrize("action", [-1, 21, 2**70, 1.5, "strike", None, 0])
def test_a_strict_environment_raises_and_changes_nothing(action):
    env = make("field", strict=action == 0)
    env.reset(seed=1)
    before = env._run().saved()
    with pytest.raises(wartable.IllegalMove):
        env.step(action)
    assert env._run().saved() == before


@pytest.mark.parametrize("case", CASES)
def test_an_environment_pickles_mid_episode(case):
    env, dice = make(case, render_mode="ansi"), np.random.default_rng(3)
    env.reset(seed=2**64 - 1)
    env.step(any_legal(env.action_masks(), dice))
    env.render()
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(40):
        action = any_legal(env.action_masks(), dice)
        ours, theirs = env.step(action), twin.step(action)
        np.testing.assert_equal(ours, theirs)
        if any(ours[2:4]):
            np.testing.assert_equal(env.reset(), twin.reset())
    assert env.render() == twin.render() != ""


def test_a_seed_starts_the_same_game_as_elsewhere(tmp_path):
    env = make("skywars")
    env.reset(seed=7)
    assert saved(env, tmp_path).view(0) == wartable.new("skywars", seed=7, preset="pilot").view(0)


@pytest.mark.parametrize(
    ("options", "told"),
    [({"opponent": "random"}, "no opponent"), ({"seat": 1}, "seat must"), ({"sise": 3}, "'size'")],
)
def test_a_bad_keyword_is_named(options, told):
    with pytest.raises(wartable.BadInput, match=told):
        make("skywars", **options)
