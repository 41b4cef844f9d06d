"""Other libraries' side of each row. Each is imported only if its row runs."""

import random
from typing import Any

from rounds import Gauge, rate

BATCH = 1024
BATTLESHIP = (
    "battleship(board_width=10,board_height=10,ship_sizes=[4;3;3;2;2;2;1;1;1;1],"
    "ship_values=[1;1;1;1;1;1;1;1;1;1],num_shots=100,allow_repeated_shots=False)"
)


def openspiel_bot_steps(name: str) -> Gauge:
    """Its own random bots, with the loop in C++."""
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]

    def work() -> int:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, 1)
        return int(state.move_number())

    return rate(work)


def openspiel_steps(name: str) -> Gauge:
    import pyspiel

    game, choose = pyspiel.load_game(name), random.Random(1).choice

    def work() -> int:
        state, moves = game.new_initial_state(), 0
        while legal := state.legal_actions():
            state.apply_action(choose(legal))
            moves += 1
        return moves

    return rate(work)


def pgx_steps() -> Gauge:
    """A batch of Connect Four: one compiled call chooses, steps, observes and restarts."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    jax.config.update("jax_platforms", "cpu")
    env = pgx.make("connect_four")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    def advance(states: Any, key: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, BATCH + 2)
        draws = jax.random.uniform(keys[-1], states.legal_action_mask.shape, minval=1, maxval=2)
        actions = (draws * states.legal_action_mask).argmax(1)
        return step_all(states, actions, keys[:BATCH]), keys[-2]

    compiled, key = jax.jit(advance), jax.random.PRNGKey(1)
    states = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH))

    def work() -> int:
        nonlocal states, key
        for _ in range(20):
            states, key = compiled(states, key)
        jax.block_until_ready(states)
        return 20 * BATCH

    return rate(work)
