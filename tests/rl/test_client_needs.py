"""What other libraries ask of an environment. `make test-clients` runs the libraries themselves."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import (
    ClipReward,
    NormalizeReward,
    RecordEpisodeStatistics,
    TransformReward,
)

import wartable.rl

FIELD = "wartable/Field-v0"


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_only_an_unknown_keyword_is_also_a_type_error(make):
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as caught:
        make(FIELD, frameskip=1)
    assert isinstance(caught.value, wartable.BadInput)
    with pytest.raises(TypeError, match="Did you mean 'size'"):
        make(FIELD, sise=3)
    with pytest.raises(wartable.BadInput) as caught:
        make(FIELD, size="big")
    assert not isinstance(caught.value, TypeError)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_batch_tells_its_autoreset_mode(mode):
    envs = gymnasium.make_vec(FIELD, 2, autoreset_mode=mode.value)
    assert pickle.loads(pickle.dumps(envs)).autoreset_mode is mode


def test_call_and_get_attr_answer_as_gymnasiums_own_batch_does():
    ours, theirs = (
        gymnasium.make_vec(FIELD, 3, mode, size=3, seat="random", render_mode="ansi")
        for mode in (None, "sync")
    )
    for envs in (ours, theirs):
        envs.reset(seed=1)
    for asked in (["action_masks"], ["bot_action"], ["bot_action", "classic"], ["render"]):
        np.testing.assert_equal(ours.call(*asked), theirs.call(*asked))
    for name in ("action_masks", "action_names", "layout", "scale", "render_mode"):
        np.testing.assert_equal(ours.get_attr(name), theirs.get_attr(name))
    for name in ("action_space", "observation_space"):
        assert ours.get_attr(name) == theirs.get_attr(name)
    with pytest.raises(AttributeError, match="Did you mean 'action_masks'"):
        ours.call("action_mask")


class OwnStatistics(RecordEpisodeStatistics):
    def reset(self, **keywords):
        return super().reset(**keywords)


@pytest.mark.parametrize("inner", [lambda envs: envs, lambda envs: ClipReward(envs, -1, 1)])
@pytest.mark.parametrize("wrapper", [NormalizeReward, RecordEpisodeStatistics, OwnStatistics])
def test_self_play_says_why_a_wrapper_of_one_reward_cannot_work(wrapper, inner):
    with pytest.raises(wartable.BadInput, match=f"{wrapper.__name__} needs one reward"):
        wrapper(inner(wartable.rl.selfplay("field", 2))).reset(seed=1)


def test_those_wrappers_work_on_one_seats_rewards():
    batch = wartable.rl.selfplay("field", 4, size=3, hearts=1)
    first_seat = TransformReward(ClipReward(batch, -0.5, 0.5), lambda rewards: rewards[:, 0])
    envs, returns = NormalizeReward(RecordEpisodeStatistics(first_seat)), set()
    envs.reset(seed=1)
    for _ in range(60):
        _, _, terminated, _, info = envs.step(batch.bot_actions("classic"))
        for place in np.flatnonzero(terminated):
            returns.add((info["winner"][place], info["episode"]["r"][place]))
    assert returns == {(0, 0.5), (1, -0.5)}
