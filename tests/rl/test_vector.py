import pickle
from copy import deepcopy
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from support.rl import CASES, STEPS

import wartable
import wartable.rl
from wartable.rl.vector import GameVectorEnv

pytestmark = pytest.mark.slow

# In these, the opponent or the cap may end an episode before the agent's first move.
AT_ONCE = {
    "capped at once": ("Battleship", {"seat": 1, "size": 5, "fleet": [2], "max_turns": 1}),
    "sunk at once": (
        "Battleship",
        {"seat": 1, "size": 2, "fleet": [1], "layouts": [["A1 across 1"], ["B2 across 1"]]},
    ),
}


def first_legal(masks):
    return masks.argmax(axis=1)


def last_legal(masks):
    return masks.cumsum(axis=1).argmax(axis=1)


# As int8, these purses look equal to the price of a square, by rounding and by clipping.
BLURRED_PURSES = [
    {"coins": (60, 60), "weaken_price": (1, 2), "square_price": (20, 100)},
    {"coins": (60_000, 60_000), "square_price": (20_000, 100_000)},
]
SAME_STEP, DISABLED = ({"autoreset_mode": mode} for mode in ("SameStep", "Disabled"))
VARIANTS = [
    *((case, {}) for case in CASES | AT_ONCE),
    *((case, SAME_STEP) for case in ("field", "armies", "skywars", *AT_ONCE)),
    ("field", DISABLED | {"seat": "random"}),
    ("field", {"max_episode_steps": 7, "dtype": "int8"}),
    *(("field", {"dtype": "int8", "hearts": 3} | purses) for purses in BLURRED_PURSES),
    ("field", SAME_STEP | {"seat": "random", "opponent": last_legal, "planes": True}),
    ("armies", {"seat": "random", "opponent": last_legal, "dtype": "int8"}),
    ("battleship duel", {"seat": "random", "dtype": "int8"}),
    ("dungeon", SAME_STEP | {"max_episode_steps": 9, "planes": True, "dtype": "int8"}),
    ("skywars", DISABLED | {"max_episode_steps": 5, "dtype": "int8"}),
]


def both(case, envs=5, autoreset_mode="NextStep", **more):
    name, options = (CASES | AT_ONCE)[case]
    make = partial(gymnasium.make_vec, f"wartable/{name}-v0", envs, **options | more)
    mode = {"autoreset_mode": autoreset_mode}
    return make(**mode), make("sync", vector_kwargs=mode)


def listed(result):
    """NumPy cannot compare `final_obs`, which is an array of arrays."""
    *rest, info = result
    return *rest, info | {"final_obs": list(info.get("final_obs", ()))}


@pytest.mark.parametrize(("case", "more"), VARIANTS)
def test_it_matches_sync_vector_env_step_for_step(case, more):
    (native, sync), dice, endings = both(case, **more), np.random.default_rng(1), 0
    assert (type(native), type(sync)) == (GameVectorEnv, SyncVectorEnv)
    mode = AutoresetMode(more.get("autoreset_mode", "NextStep"))
    assert native.metadata["autoreset_mode"] == mode
    np.testing.assert_equal(native.reset(seed=3), sync.reset(seed=3))
    for step in range(STEPS):
        masks = native.action_masks()
        np.testing.assert_equal(masks, np.stack(sync.call("action_masks")))
        is_masked = (np.arange(5) > 0) | (step % 7 != 0)  # the first env sometimes forfeits
        actions = np.argmax(dice.random(masks.shape) + masks * is_masked[:, None], axis=1)
        ours, theirs = native.step(actions), sync.step(actions)
        np.testing.assert_equal(listed(ours), listed(theirs))
        assert ours[0] in native.observation_space
        assert [part.dtype for part in ours[1:4]] == [part.dtype for part in theirs[1:4]]
        ended = ours[2] | ours[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            with pytest.raises(ResetNeeded):
                native.step(actions)
            resets = [env.reset(options={"reset_mask": ended}) for env in (native, sync)]
            np.testing.assert_equal(*resets)
        if step == STEPS // 2:
            native, some = pickle.loads(pickle.dumps(native)), np.arange(5) < 2
            resets = [env.reset(options={"reset_mask": some}) for env in (native, sync)]
            np.testing.assert_equal(*resets)
    assert endings >= STEPS // 20


def test_a_pickle_keeps_whether_an_end_has_been_reported():
    (native, _), ends = both("capped at once", 1), []
    native.reset(seed=1)
    for _ in range(4):
        native = pickle.loads(pickle.dumps(native))
        ends += native.step(np.array([0]))[3].tolist()
    assert ends == [True, False, True, False]


@pytest.mark.parametrize(
    ("actions", "told"),
    [([5, 99], "Env 1: "), ([5], r"shape \(1,\)"), ([5.0, 5.0], "are float64")],
)
def test_a_bad_batch_moves_no_environment(actions, told):
    native, _ = both("field", 2)
    native.reset(seed=1)
    with pytest.raises(wartable.IllegalMove, match=told):
        native.step(np.array(actions))
    assert [run.actions() for run in native._runs] == [[], []]


@pytest.mark.parametrize(
    "make",
    [
        partial(GameVectorEnv, "skywars", 4),
        partial(GameVectorEnv, "field", 4, seat="random", dtype="int8", size=3),
        partial(wartable.rl.selfplay, "field", 4, dtype="int8", size=3),
    ],
)
def test_what_a_step_returned_is_not_overwritten_by_the_next(make):
    envs, kept, copies = make(), [], []
    envs.reset(seed=1)
    for _ in range(200):
        kept.append((*envs.step(envs.random_actions()), envs.action_masks()))
        copies.append(deepcopy(kept[-1]))
    assert any("winner" in step[4] for step in kept)
    np.testing.assert_equal(kept, copies)


@pytest.mark.parametrize(
    ("keywords", "told"),
    [
        ({"envs": 0}, "num_envs must be a whole number from 1 to 1,000,000"),
        ({"seed": 1}, "seed to reset"),
        ({"envs": 10**9}, "num_envs must"),
        ({"max_episode_steps": 0}, "max_episode_steps must"),
        ({"autoreset_mode": "never"}, "NextStep, SameStep, Disabled"),
        ({"dtype": "float64"}, "float32 or int8"),
        ({"planes": "yes"}, "True or False"),
        ({"opponent": 3}, "a bot's name, a function or a policy"),
        ({"seat": "any"}, "or 'random'"),
    ],
)
def test_a_bad_keyword_is_named(keywords, told):
    with pytest.raises(wartable.BadInput, match=told):
        both("field", **keywords)


def test_random_actions_are_legal_even_and_repeat_with_the_seed():
    envs = wartable.rl.selfplay("field", 8, size=3, max_turns=3)
    envs.reset(seed=1)
    first = envs.random_actions()
    envs.step(first)
    masks, draws = envs.action_masks(), np.array([envs.random_actions() for _ in range(1000)])
    shares = (draws[:, :, None] == np.arange(masks.shape[1])).mean(axis=0)
    np.testing.assert_allclose(shares, masks / masks.sum(axis=1, keepdims=True), rtol=0.45)
    for _ in range(8):  # past the end, where no action is legal
        envs.step(envs.random_actions())
    envs.reset(seed=1)
    np.testing.assert_equal(envs.random_actions(), first)


def test_a_long_reply_by_the_opponent_leaves_nothing_stale():
    """The opponent's hits outnumber the recent actions from which a row is brought up to date."""
    layouts = [[f"A{row} across 10" for row in range(1, 6)]] * 2
    native, sync = both(
        "battleship duel", 1, size=10, fleet=[10] * 5, layouts=layouts, opponent=first_legal
    )
    np.testing.assert_equal(native.reset(seed=1), sync.reset(seed=1))
    ours, theirs = (env.step(np.array([99])) for env in (native, sync))
    np.testing.assert_equal(ours, theirs)
    assert ours[4]["winner"].tolist() == [1]


@pytest.mark.parametrize("arguments", [("x.json", 5), (0, "x.json")])
def test_saving_an_environment_that_is_not_there_is_refused(arguments):
    native, _ = both("field")
    native.reset(seed=1)
    with pytest.raises(IndexError, match="index is from 0 to 4"):
        native.save(*arguments)
