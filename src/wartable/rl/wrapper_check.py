"""Finds the Gymnasium wrappers that cannot take self-play's rewards, before NumPy fails in them."""

import inspect

from gymnasium.wrappers.vector import NormalizeReward, RecordEpisodeStatistics, TransformReward

from wartable.engine.errors import BadInput


def refuse_one_reward_wrappers() -> None:
    """For a batch's `reset`. Gymnasium tells a batch nothing, so this looks at the callers."""
    frame = inspect.currentframe()
    frame = frame and frame.f_back  # the batch's own `reset`
    while frame and (frame := frame.f_back) and frame.f_code.co_name == "reset":
        wrapper = type(frame.f_locals.get("self"))
        if wrapper in (NormalizeReward, RecordEpisodeStatistics):
            raise BadInput(
                f"{wrapper.__name__} needs one reward for each env, but self-play gives one for "
                "each seat. First pick a seat's, as in "
                "TransformReward(envs, lambda rewards: rewards[:, 0])."
            )
        if wrapper is TransformReward or not wrapper.__module__.startswith("gymnasium."):
            return  # it may leave one reward for each env
