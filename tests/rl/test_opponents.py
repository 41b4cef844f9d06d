import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from support.rl import make, saved

import wartable


def greatest(observations, masks):
    """Its choice depends on all of the observation."""
    weights = np.cos(np.outer(np.arange(observations.shape[1]), np.arange(masks.shape[1])))
    return np.where(masks, observations @ weights, -np.inf).argmax(axis=1)


def as_a_function(observation, actions, legal):
    masks = np.array([[action in legal for action in actions]])
    return actions[greatest(np.array([observation]), masks)[0]]


class AsAModel:
    def predict(self, observations, action_masks):
        return greatest(observations, action_masks), None


class Unmasked:
    def predict(self, observations):
        return 0, None


def test_a_model_that_takes_no_masks_and_a_models_whole_answer_are_named():
    with pytest.raises(TypeError, match="must take `action_masks`"):
        make("field", seat=1, opponent=Unmasked()).reset(seed=1)
    env = make("field", seat=1, opponent=lambda observations, masks: (masks.argmax(axis=1), None))
    with pytest.raises(wartable.IllegalMove, match="must answer a whole number"):
        env.reset(seed=1)


@pytest.mark.parametrize("opponent", [greatest, as_a_function, AsAModel()])
@pytest.mark.parametrize("case", ["field", "armies", "battleship duel"])
def test_an_opponent_makes_the_moves_that_it_would_in_a_match(case, opponent, tmp_path):
    env, seats = make(case, opponent=opponent, seat="random"), set()
    for seed in range(4):
        _, info = env.reset(seed=seed)
        seat, total = info["seat"], 0
        while "winner" not in info:
            _, reward, _, _, info = env.step(env.bot_action("random"))
            total += reward
        assert total == {seat: 1, 1 - seat: -1, -1: 0}[info["winner"]]
        match = saved(env, tmp_path)
        for step in reversed(list(match.steps)):
            match.undo()
            assert match.to_move == seat or match.bot_move(as_a_function) == step.text
        seats.add(seat)
    assert seats == {0, 1}


def test_a_policy_is_asked_once_for_a_whole_batch():
    asked = []

    def policy(observations, masks):
        asked.append((observations["planes"].shape, observations["planes"].dtype))
        return masks.argmax(axis=1)

    envs = gymnasium.make_vec("wartable/Field-v0", 6, opponent=policy, planes=True, dtype="int8")
    envs.reset(seed=1)
    envs.step(envs.bot_actions("random"))
    assert asked == [((6, 5, 5, 5), np.int8)]


@pytest.mark.parametrize(
    ("opponent", "told"),
    [
        (lambda masks: masks.argmin(axis=1), "action 0, which its mask forbids"),
        (lambda masks: np.full(len(masks), -1), "action -1, which its mask forbids"),
        (lambda masks: masks, "a whole number for each of its 2 observations"),
        (lambda legal: "strike", "not a legal move"),
        (lambda obs, mask: 0, "takes `observations` and `masks`"),
    ],
)
def test_a_faulty_opponent_is_named_and_the_agent_cannot_move_in_its_place(opponent, told):
    envs = gymnasium.make_vec("wartable/Field-v0", 2, opponent=opponent)
    envs.reset(seed=1)
    actions = envs.bot_actions("random")
    with pytest.raises(wartable.BadInput, match=told):
        envs.step(actions)
    with pytest.raises(ResetNeeded):
        envs.step(actions)
    assert envs.reset(seed=1)[0].shape == (2, 144)
