import gymnasium
import numpy as np
import pytest
import torch
from support.rl import CASES, make
from torchrl.envs import GymEnv, GymWrapper
from torchrl.envs.utils import check_env_specs

import wartable.rl  # noqa: F401 (it registers the environments)

GAMES = ["field", "armies", "battleship", "dungeon", "skywars"]


def play(env, steps):
    """The first legal action at each step."""

    def policy(observation):
        return torch.as_tensor(env.unwrapped.action_masks().argmax(axis=-1))

    env.set_seed(5)
    return env.rollout(steps, policy, break_when_any_done=False)


def assert_replays(steps, plain):
    observation, _ = plain.reset()
    for step in steps:
        np.testing.assert_equal(step["observation"].numpy(), observation)
        observation, reward, terminated, truncated, _ = plain.step(int(step["action"]))
        after = step["next"]
        np.testing.assert_equal(after["observation"].numpy(), observation)
        assert after["reward"].item() == pytest.approx(reward)
        assert (after["terminated"].item(), after["truncated"].item()) == (terminated, truncated)
        if terminated or truncated:
            observation, _ = plain.reset()
    assert steps["next", "done"].any()


def seeded(case, seed):
    plain = make(case)
    plain.reset(seed=seed)  # as `set_seed` does, before a rollout resets again
    return plain


@pytest.mark.parametrize("case", GAMES)
def test_gym_env_plays_the_same_episodes(case):
    name, options = CASES[case]
    env = GymEnv(f"wartable/{name}-v0", categorical_action_encoding=True, **options)
    check_env_specs(env)
    assert_replays(play(env, 60), seeded(case, 5))


@pytest.mark.parametrize("case", GAMES)
def test_gym_wrapper_plays_the_same_episodes_in_a_batch(case):
    name, options = CASES[case]
    envs = gymnasium.make_vec(f"wartable/{name}-v0", 3, autoreset_mode="Disabled", **options)
    env = GymWrapper(envs, categorical_action_encoding=True)
    env.rollout(20, break_when_any_done=False)  # unmasked, so with illegal actions
    for place, steps in enumerate(play(env, 60)):
        assert_replays(steps, seeded(case, 5 + place))


@pytest.mark.parametrize("case", GAMES)
def test_same_step_restarts_are_those_of_gymnasiums_own_batch(case):
    """TorchRL resets again when all end together, so single envs would play other episodes."""
    name, options = CASES[case]
    name, mode = f"wartable/{name}-v0", {"autoreset_mode": "SameStep"}
    ours = gymnasium.make_vec(name, 3, **mode, **options)
    theirs = gymnasium.make_vec(name, 3, "sync", mode, **options)
    theirs.action_masks = lambda: np.stack(theirs.call("action_masks"))
    got, wanted = (
        play(GymWrapper(envs, categorical_action_encoding=True), 60) for envs in (ours, theirs)
    )
    for key in ("observation", "reward", "terminated", "truncated"):
        assert torch.equal(got["next", key], wanted["next", key])
    assert got["next", "done"].any()


def test_a_batch_that_restarts_a_step_late_is_refused():
    with pytest.raises(RuntimeError, match="SAME_STEP or DISABLED"):
        GymWrapper(gymnasium.make_vec("wartable/Field-v0", 2))
