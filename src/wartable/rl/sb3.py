"""A batch as a Stable-Baselines3 `VecEnv`. Nothing else needs that library."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from wartable.encoding.observer import Observation
from wartable.engine.errors import BadInput
from wartable.engine.registry import GameArgument
from wartable.rl.vector import METHODS, Flags, GameVectorEnv, Info


class GameVecEnv(VecEnv):  # type: ignore[misc, unused-ignore]
    def __init__(self, game: GameArgument, num_envs: int = 1, **options: Any) -> None:
        if "autoreset_mode" in options:
            raise BadInput("A VecEnv restarts each episode at once, so it takes no autoreset_mode.")
        if options.get("seat", 0) is None:
            raise BadInput("seat cannot be None: Stable-Baselines3 trains one seat.")
        batch = GameVectorEnv(game, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self.batch = batch
        super().__init__(batch.num_envs, batch.single_observation_space, batch.single_action_space)
        self.metadata["render_fps"] = batch.metadata["render_fps"]

    def reset(self) -> Observation:
        observations, info = self.batch.reset(seed=self._seeds)
        self.reset_infos = [_info_of(info, place) for place in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], Flags, list[Info]]:
        observations, rewards, terminated, truncated, info = self.batch.step(self._actions)
        ended = terminated | truncated
        # A learner adds the last observation's value to the reward only where this is true.
        infos: list[Info] = [
            {"TimeLimit.truncated": flag} for flag in (truncated & ~terminated).tolist()
        ]
        if "seat" in info:
            for one, seat in zip(infos, info["seat"].tolist(), strict=True):
                one["seat"] = seat
        for place in ended.nonzero()[0].tolist():
            infos[place] |= _info_of(info["final_info"], place)
            infos[place]["terminal_observation"] = info["final_obs"][place]
            self.reset_infos[place] = {"seat": info["seat"][place]} if "seat" in info else {}
        return observations, rewards.astype(np.float32), ended, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        answers = self.batch.call(method_name, *args, **kwargs)
        return [answers[place] for place in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> Any:
        if attr_name not in METHODS:
            return self.env_method(attr_name, indices=indices)
        return [partial(self._call_one, attr_name, place) for place in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError("A batch's envs cannot be changed. Make another with new keywords.")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return list(self.batch.render())

    def close(self) -> None:
        """Nothing is held open."""

    def _call_one(self, name: str, place: int, *args: Any, **kwargs: Any) -> Any:
        return self.batch.call(name, *args, **kwargs)[place]


def _info_of(info: Info, place: int) -> Info:
    """One env's share of a batch's info."""
    return {name: info[name][place] for name in info if name[0] != "_" and info[f"_{name}"][place]}
