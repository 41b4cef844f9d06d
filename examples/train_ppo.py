"""Trains MaskablePPO at Battleship on a small sea, and prints its learning curve.

pip install ".[rl]" sb3-contrib
python examples/train_ppo.py
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import wartable.rl  # noqa: F401 (it registers the environments)

ROUNDS, STEPS_A_ROUND = 7, 32_768


def make() -> Any:
    return gymnasium.make("wartable/Battleship-v0", size=6, fleet=(4, 3, 2)).unwrapped


def misses(choose: Callable[[Any, Any], Any], games: int = 500) -> str:
    """The mean misses in a game, with its 95% interval, on seeds that training never draws."""
    env, counts = make(), []
    for seed in range(10**6, 10**6 + games):
        (observation, _), count, over = env.reset(seed=seed), 0.0, False
        while not over:
            observation, reward, over, _, _ = env.step(choose(observation, env.action_masks()))
            count -= reward
        counts.append(count)
    return f"{statistics.fmean(counts):.1f} ± {1.96 * statistics.stdev(counts) / games**0.5:.1f}"


def main() -> None:
    torch.set_num_threads(1)
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([make] * 32),
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        gamma=0.3,  # a shot is judged mostly by whether it hits
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=1,
    )
    space = make().action_space
    space.seed(1)
    print(f"random: {misses(lambda _, mask: space.sample(mask))} misses")
    for _ in range(ROUNDS):
        model.learn(STEPS_A_ROUND, reset_num_timesteps=False)
        score = misses(lambda seen, mask: model.predict(seen, None, None, True, mask)[0])
        print(f"{model.num_timesteps:,} steps, {time.process_time():.0f} s: {score} misses")


if __name__ == "__main__":
    main()
