"""The rows for reinforcement learning. Every step returns its observation."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from peers import BATCH, pgx_steps
from rounds import Gauge, Row, rate

FOUR_ROOMS = "MiniGrid-FourRooms-v0"
FOUR_ROOMS_ACTIONS = 7  # all are always legal
STEPS = 200  # of one environment in a call
BATCHED_GAMES = ("Sky Wars", "Battleship", "Field")


def our_single(title: str) -> Gauge:
    import gymnasium

    import wartable.rl  # noqa: F401 (registers the environments)

    env, draw = gymnasium.make(f"wartable/{title}-v0"), random.Random(1).random
    action_masks = env.get_wrapper_attr("action_masks")

    def choose() -> Any:
        legal = action_masks().nonzero()[0]
        return legal[int(draw() * len(legal))]

    return _episodes(env, choose)


def minigrid_single() -> Gauge:
    import gymnasium
    import minigrid  # noqa: F401 (registers the environments)

    return _episodes(
        gymnasium.make(FOUR_ROOMS), partial(random.Random(1).randrange, FOUR_ROOMS_ACTIONS)
    )


def _episodes(env: Any, choose: Callable[[], Any]) -> Gauge:
    env.reset(seed=1)

    def work() -> int:
        for _ in range(STEPS):
            _, _, terminated, truncated, _ = env.step(choose())
            if terminated or truncated:
                env.reset()
        return STEPS

    return rate(work)


def our_batch(title: str) -> Gauge:
    import gymnasium
    import numpy as np

    import wartable.rl  # noqa: F401 (registers the environments)

    envs: Any = gymnasium.make_vec(f"wartable/{title}-v0", num_envs=BATCH)
    envs.reset(seed=1)
    dice, width = np.random.default_rng(1), int(envs.single_action_space.n)
    edges = np.arange(BATCH + 1) * width

    def work() -> int:
        # One list of every legal action, in which each environment draws from its own stretch.
        legal = envs.action_masks().view(np.bool_).ravel().nonzero()[0]
        starts = legal.searchsorted(edges)
        picks = starts[:-1] + (dice.random(BATCH) * (starts[1:] - starts[:-1])).astype(np.intp)
        # An ended episode may have no legal action. Its next step restarts it, whatever it gets.
        envs.step(legal.take(picks, mode="clip") % width)
        return BATCH

    return rate(work)


def our_int8_batch(title: str) -> Gauge:
    import gymnasium

    import wartable.rl  # noqa: F401 (registers the environments)

    return _leanest(gymnasium.make_vec(f"wartable/{title}-v0", num_envs=BATCH, dtype="int8"))


def our_selfplay(game: str) -> Gauge:
    import wartable.rl

    return _leanest(wartable.rl.selfplay(game, BATCH, dtype="int8"))


def _leanest(envs: Any) -> Gauge:
    """As on Pgx's side, compiled code draws the random moves."""
    observations, _ = envs.reset(seed=1)

    def work() -> int:
        envs.action_masks()
        envs.step(envs.random_actions(), out=observations)
        return BATCH

    return rate(work)


def envpool_batch() -> Gauge:
    import envpool
    import numpy as np

    envs = envpool.make_gymnasium(FOUR_ROOMS, num_envs=BATCH, num_threads=1, seed=1)
    envs.reset()
    dice = np.random.default_rng(1)

    def work() -> int:
        envs.step(dice.integers(FOUR_ROOMS_ACTIONS, size=BATCH, dtype=np.int32))
        return BATCH

    return rate(work)


ROWS = [
    Row(
        "rl-dungeon",
        "Dungeon, one environment, steps/s",
        partial(our_single, "Dungeon"),
        "MiniGrid FourRooms",
        minigrid_single,
    ),
    Row(
        "rl-dungeon-batch",
        f"Dungeon, batch of {BATCH:,}, steps/s",
        partial(our_batch, "Dungeon"),
        "EnvPool FourRooms",
        envpool_batch,
    ),
    *(
        Row(
            f"rl-{title.replace(' ', '').lower()}-batch",
            f"{title}, batch of {BATCH:,}, steps/s",
            partial(our_batch, title.replace(" ", "")),
            "Pgx Connect Four",
            pgx_steps,
        )
        for title in BATCHED_GAMES
    ),
    Row(
        "rl-field-int8",
        f"Field, int8 batch of {BATCH:,}, steps/s",
        partial(our_int8_batch, "Field"),
        "Pgx Connect Four",
        pgx_steps,
    ),
    Row(
        "rl-field-selfplay",
        f"Field, int8 self-play batch of {BATCH:,}, steps/s",
        partial(our_selfplay, "field"),
        "Pgx Connect Four",
        pgx_steps,
    ),
]
