"""An illegal action ends the episode, and never earns more than legal play."""

import pickle

import gymnasium
import numpy as np
import pytest
from support.rl import CASES, DUELS, any_legal, make, saved

import wartable.rl
from wartable.encoding.base import Encoding
from wartable.engine.dice import Seed
from wartable.plugin import Rules, State


def episode(env, seed, legal_steps):
    """Plays at random, and then illegally as soon as it can. Gives the return and the last step."""
    dice, total = np.random.default_rng(seed), 0
    env.reset(seed=seed)
    while True:
        mask, legal_steps = env.action_masks(), legal_steps - 1
        step = env.step(int(mask.argmin()) if legal_steps < 0 else any_legal(mask, dice))
        total += step[1]
        if any(step[2:4]):
            return total, step


@pytest.mark.parametrize("case", sorted(CASES.keys() - {"skywars", "skywars one attack"}))
def test_it_forfeits_and_earns_no_more_than_any_legal_episode(case, tmp_path):
    env = make(case)
    worst = min(episode(env, seed, 10**6)[0] for seed in range(30))
    total, (observation, _, terminated, truncated, info) = episode(env, 1, 1)
    assert (terminated, truncated) == (True, False)
    assert total <= worst
    assert observation in env.observation_space
    assert " is illegal: " in info["illegal_action"]
    assert saved(env, tmp_path).resignation.cause == "forfeit"
    twin = pickle.loads(pickle.dumps(env))
    np.testing.assert_equal(twin.step(0), env.step(0))


def test_a_repeated_shot_costs_as_much_as_missing_every_cell_of_water():
    env = gymnasium.make("wartable/Battleship-v0").unwrapped
    assert [episode(env, 1, shots)[0] for shots in (1, 40)] == [-80, -80]


def test_a_pilot_keeps_only_the_moves_already_made():
    env = gymnasium.make("wartable/SkyWars-v0", aggressive_moves=0).unwrapped
    assert [episode(env, 1, moves)[0] for moves in (0, 2)] == [0, 2]


@pytest.mark.parametrize("game", DUELS)
def test_between_agents_the_other_wins(game):
    duel, batch = wartable.rl.aec(game, **DUELS[game]), wartable.rl.selfplay(game, **DUELS[game])
    duel.reset(seed=1)
    batch.reset(seed=1)
    illegal = batch.action_masks().argmin(axis=1)
    duel.step(int(illegal[0]))
    _, rewards, terminated, _, info = batch.step(illegal)
    assert [*duel.rewards.values()] == rewards[0].tolist() == [-1, 1]
    assert all([*duel.terminations.values(), *terminated])
    assert duel.infos["player_0"]["illegal_action"] == info["illegal_action"][0]


class GolfRules(Rules):
    def __init__(self):
        super().__init__(1, ["swing"])

    def start(self, seed):
        return Golf(self, seed)


class Golf(State):
    """Each stroke costs a point, so stopping early would pay."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.strokes = 0

    def apply(self, action):
        self.strokes += 1
        if self.dice.below(4) == 0 or self.strokes == 9:
            self.finish(0)

    def score(self, seat):
        return -self.strokes

    def view(self, seat):
        return {"strokes": self.strokes}


def test_where_a_score_falls_giving_up_is_no_better_than_the_worst_round():
    rules = GolfRules()
    assert Encoding(rules).worst_return(rules.start(Seed.of(1)), 0) <= -9
