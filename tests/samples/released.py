"""Pickles and seeded results that release 0.1.0 made, and how each went on there.

This uses only the public interface, so it gives the same answers in every release. Run it with
a release installed to store that release's samples in a new folder.
"""

import hashlib
import json
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np

import wartable
import wartable.rl

STEPS = 60
# Every kill lands exactly on the experience needed, where Dungeon's versions 1 and 2 differ.
EXACT_LEVELS = {"map": "EEEF\nEEEE\n-EEE", "enemy_experience": 500, "first_need": 500}
OPTIONS = {
    "field": {"size": 3},
    "armies": {"units": 4, "draft": True},
    "battleship": {"size": 5, "fleet": (3, 2)},
    "dungeon": EXACT_LEVELS | {"damage": 400},
    "skywars": {"preset": "pilot"},
}
SIMULATIONS = [
    "field --players classic,random --set size=3",
    "armies --players cooperative,mixed",
    "armies --players defensive,random --set draft=true --set units=6",
    "battleship --players hunter,random --preset five-ship",
    "battleship --players hunter --set solo=true --preset spaced",
    "dungeon --players random --set first_need=1000000",
    "skywars --players aggressive",
    "skywars --players random --preset pilot",
]
# A later release may add keys to views and events. All the others must hold what they held.
ADDED_KEYS = {
    "armies": {"felled_by"},
    "dungeon": {"in_danger"},
    "field": {
        "dice",
        "weaken_by",
        "steal",
        "lines",
        "attack_deficit",
        "defence_deficit",
        "deficit",
    },
}


def simulated(arguments):
    command = f"-m wartable simulate {arguments} --games 100 --seed 7 --json"
    printed = subprocess.check_output([sys.executable, *command.split()])
    return json.loads(printed) | {"seconds": None}


def play_match(match, steps):
    for _ in range(steps):
        if match.outcome is None:
            yield match.play(match.bot_move("random")), match.view(0)


def play_env(env, steps):
    for step in range(steps):
        action = _legal_action(env.unwrapped.action_masks(), step)
        observation, reward, terminated, truncated, _ = env.step(action)
        yield observation.tolist(), reward, terminated, truncated
        if terminated or truncated:
            env.reset()


def play_batch(envs, steps):
    for step in range(steps):
        actions = [_legal_action(mask, step) for mask in envs.action_masks()]
        yield [part.tolist() for part in envs.step(np.array(actions))[:4]]


def play_aec(env, steps):
    for step in range(steps):
        observation, reward, terminated, truncated, info = env.last()
        yield env.agent_selection, observation.tolist(), reward, terminated, truncated
        if terminated or truncated:
            env.reset()
        else:
            env.step(_legal_action(info["action_mask"], step))


def play_openspiel(state, steps):
    for step in range(steps):
        if not state.is_terminal():
            legal = state.legal_actions()
            state.apply_action(legal[step * step // 3 % len(legal)])
            yield state.current_player(), state.legal_actions(), state.returns()


PLAY = {"match": play_match, "env": play_env, "batch": play_batch, "aec": play_aec}
PLAY |= {"selfplay": play_batch, "openspiel": play_openspiel}


def digest_of_playing_on(file):
    """Opens a pickle named KIND-GAME, and sums up all that its next steps show."""
    kind, _, game = file.stem.partition("-")
    seen = list(PLAY[kind](pickle.loads(file.read_bytes()), STEPS))
    released = _without(ADDED_KEYS.get(game, ()), seen)
    return hashlib.sha256(json.dumps(released).encode()).hexdigest()


def _without(keys, data):
    if isinstance(data, dict):
        return {key: _without(keys, value) for key, value in data.items() if key not in keys}
    return [_without(keys, one) for one in data] if isinstance(data, list | tuple) else data


def _legal_action(mask, step):
    legal = np.flatnonzero(mask)
    return int(legal[step * step // 3 % len(legal)]) if len(legal) else 0


def _begun(game):
    name, options = f"wartable/{game.title().replace('wars', 'Wars')}-v0", OPTIONS[game]
    things = {"env": gymnasium.make(name, **options)}
    things["batch"] = gymnasium.make_vec(name, 2, **options)
    if game in ("field", "armies", "battleship"):
        things["aec"] = wartable.rl.aec(game, **options)
    for thing in things.values():
        thing.reset(seed=3)
    return things | {"match": wartable.new(game, seed=3, **options)}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    digests = {}
    for game in OPTIONS:
        for kind, thing in _begun(game).items():
            list(PLAY[kind](thing, 2))
            file = folder / f"{kind}-{game}.pickle"
            file.write_bytes(pickle.dumps(thing))
            digests[file.name] = digest_of_playing_on(file)
    (folder / "pickles.json").write_text(json.dumps(digests, indent=2) + "\n")
    lines = [f"{json.dumps(one)}: {json.dumps(simulated(one))}" for one in SIMULATIONS]
    (folder / "simulations.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
