from functools import partial

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize
from support.rl import CASES

import wartable
from wartable.rl.sb3 import GameVecEnv


@pytest.mark.parametrize(
    ("case", "more"),
    [(case, {}) for case in CASES]
    + [("field", {"planes": True, "seat": "random"}), ("skywars", {"max_episode_steps": 3})],
)
def test_it_matches_the_librarys_own_batch_step_for_step(case, more):
    name, options = CASES[case]
    ours = GameVecEnv(name.lower(), 3, **options | more)
    theirs = DummyVecEnv([partial(gymnasium.make, f"wartable/{name}-v0", **options | more)] * 3)
    dice, endings = np.random.default_rng(1), 0
    assert ours.seed(5) == theirs.seed(5)
    for step in range(200):
        if step % 100 == 0:
            np.testing.assert_equal(ours.reset(), dict_of(theirs.reset()))
        masks = get_action_masks(ours)
        np.testing.assert_equal(masks, get_action_masks(theirs))
        actions = np.argmax(dice.random(masks.shape) + masks * (step % 45 != 0), axis=1)
        got, (seen, *wanted) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(got, (dict_of(seen), *wanted))
        assert ours.reset_infos == theirs.reset_infos
        endings += got[2].sum()
    assert endings >= 3


def dict_of(observations):
    return dict(observations) if isinstance(observations, dict) else observations


def test_maskable_ppo_trains_and_makes_no_illegal_move():
    envs = VecMonitor(GameVecEnv("battleship", 8, size=4, fleet=(3, 2), strict=True))
    model = MaskablePPO("MlpPolicy", envs, n_steps=32, n_epochs=1, seed=1).learn(512)
    assert len(model.ep_info_buffer) > 8
    assert -11 <= evaluate_policy(model, envs, 8)[0] <= 0


def test_ppo_trains_on_normalised_planes_that_are_truncated():
    envs = VecNormalize(GameVecEnv("skywars", 4, planes=True, max_episode_steps=2))
    model = PPO("MultiInputPolicy", envs, n_steps=16, n_epochs=1, seed=1).learn(128)
    assert model.num_timesteps == 128


def test_one_env_can_be_asked_and_all_can_be_drawn():
    envs = GameVecEnv("field", 3, size=3, render_mode="rgb_array")
    assert envs.has_attr("action_masks")
    assert not envs.has_attr("wings")
    envs.seed(1)
    envs.reset()
    expert = envs.batch.bot_actions().tolist()
    assert envs.env_method("bot_action", "expert", indices=[2, 0]) == [expert[2], expert[0]]
    assert envs.get_attr("bot_action", 1)[0]() == expert[1]
    assert envs.render().shape[2] == 3


@pytest.mark.parametrize("keywords", [{"seat": None}, {"autoreset_mode": "NextStep"}])
def test_what_the_library_cannot_use_is_refused(keywords):
    with pytest.raises(wartable.BadInput, match=next(iter(keywords))):
        GameVecEnv("field", 2, **keywords)
