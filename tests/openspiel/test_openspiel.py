"""Every game as a `pyspiel.Game`, under OpenSpiel's own checks and algorithms."""

import json
import pickle
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts, outcome_sampling_mccfr
from support import plugin, tally
from support.games import assert_mean, state_of
from support.rl import make, saved

import wartable
from wartable import BadInput, IllegalMove
from wartable.openspiel import load

CASES = {
    "armies": ("armies", {"units": 3}),
    "armies draft": ("armies", {"units": 3, "draft": True}),
    "battleship": ("battleship", {"size": 5, "fleet": [3, 2]}),
    "battleship solo": ("battleship", {"size": 4, "fleet": [2], "solo": True}),
    "dungeon": ("dungeon", {"max_turns": 30}),
    "field": ("field", {"size": 3, "hearts": 1}),
    "field capped": ("field", {"max_turns": 3}),
    "skywars": ("skywars", {"preset": "pilot", "max_turns": 20, "spawn_chance": 1 / 3 + 1e-9}),
}


@pytest.fixture(params=CASES)
def game(request):
    name, options = CASES[request.param]
    return load(name, **options)


def settled(state, dice):
    while state.is_chance_node():
        state.apply_action(dice.choice(state.legal_actions()))
    return state


def decisions(game, seed=1):
    """Each state of a random game in which a player moves."""
    dice = random.Random(seed)
    state = game.new_initial_state()
    while not settled(state, dice).is_terminal():
        yield state.clone()
        state.apply_action(dice.choice(state.legal_actions()))


def played(game, *moves, seed=1):
    dice = random.Random(seed)
    state = settled(game.new_initial_state(), dice)
    for move in moves:
        state.apply_action(state.string_to_action(move))
        settled(state, dice)
    return state


def searcher(game, simulations):
    dice = np.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(random_state=dice)
    bot = ismcts.ISMCTSBot(game, evaluator, 1.4, simulations, random_state=dice)
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, dice.uniform))
    return bot


def test_it_passes_openspiels_own_checks(game):
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


def test_ismcts_chooses_a_legal_move(game):
    bot = searcher(game, 8)
    for state in list(decisions(game))[:6]:
        assert bot.step(state) in state.legal_actions()


def test_ismcts_finishes_a_wounded_ship():
    game = load("battleship", size=4, fleet=[4], extra_shot=False)
    moves = ["place A1 across", "place A3 across", "A3", "A1", "B3", "B1", "C3", "C1"]
    state = played(game, *moves)
    assert state.action_to_string(searcher(game, 100).step(state)) == "D3"


def test_an_environment_repeats_with_its_seed(game):
    def episode(seed):
        env, dice = rl_environment.Environment(game), random.Random(1)
        env.seed(seed)
        steps = [env.reset()]
        while not steps[-1].last():
            seen = steps[-1].observations
            steps.append(env.step([dice.choice(seen["legal_actions"][seen["current_player"]])]))
        assert steps[-1].rewards == env.get_state.returns()
        return [step.observations["info_state"] for step in steps]

    assert episode(1) == episode(1)
    if game.get_parameters()["game"] != "battleship":  # fleets placed by hand need no luck
        assert episode(1) != episode(2)


def test_the_other_algorithms_that_the_docs_name_run():
    game = load("battleship", size=4, fleet=[2])
    state, dice = played(game), np.random.RandomState(1)
    bot = mcts.MCTSBot(game, 1.4, 10, mcts.RandomRolloutEvaluator(1, dice), random_state=dice)
    assert bot.step(state) in state.legal_actions()
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(game)
    solver.iteration()
    assert sum(solver.average_policy().action_probabilities(state).values()) == pytest.approx(1)


def test_the_first_chance_nodes_spell_a_seed():
    state = load("dungeon").new_initial_state()
    for byte in (0, 0, 1, 2):
        state.apply_action(byte)
    match = wartable.new("dungeon", seed=258)
    assert json.loads(state.observation_string(0)) == match.view(0)
    assert [state.action_to_string(action) for action in state.legal_actions()] == match.legal()


def test_a_clone_cannot_foresee_the_dice_and_they_keep_their_odds():
    wins = []
    for seed in range(8):
        state = played(load("field", size=3), seed=seed)
        state.apply_action(state.string_to_action("capture 1,1"))
        views = [state.child(outcome).observation_string(0) for outcome in state.legal_actions()]
        wins += [json.loads(view)["holders"][0] == 0 for view in views]
        assert len(set(wins[-len(views) :])) == 2
    assert_mean(wins, 0.6)


def test_a_move_that_rolls_no_dice_has_no_chance_node():
    state = played(load("battleship"), "auto", "auto")
    assert not state.child(state.string_to_action("B7")).is_chance_node()


def test_the_tensor_is_the_learning_environments_observation(tmp_path):
    env = make("field")
    observation, _ = env.reset(seed=1)
    game = load("field", size=3, hearts=1, max_turns=12)
    state = played(game)
    state.node = replace(state.node, state=state_of(saved(env, tmp_path)))
    assert state.observation_tensor(0) == observation.tolist()


def test_a_tensor_keeps_nothing_of_the_last_one():
    game = load("battleship", size=5, fleet=[3, 2])
    first, *_, last = decisions(game)
    assert first.observation_tensor(0) != last.observation_tensor(0)
    again = next(decisions(load("battleship", size=5, fleet=[3, 2])))
    assert first.observation_tensor(0) == again.observation_tensor(0)


def test_a_resampled_state_looks_the_same_to_its_seat(game):
    for state in decisions(game):
        seat = state.current_player()
        guess = state.resample_from_infostate(seat, random.Random(1).random)
        assert guess.information_state_string(seat) == state.information_state_string(seat)
        assert guess.observation_tensor(seat) == state.observation_tensor(seat)
        assert guess.legal_actions() == state.legal_actions()


def test_a_rivals_secret_moves_reach_neither_a_seat_nor_its_guess():
    game = load("battleship", size=5, fleet=[3, 2])
    one = played(game, "auto", "place A1 across", "place A2 across", seed=1)
    other = played(game, "auto", "auto", seed=1)
    assert one.information_state_string(0) == other.information_state_string(0)
    assert one.information_state_string(1) != other.information_state_string(1)

    def guessed(state, number):
        guess = state.resample_from_infostate(0, lambda: number)
        return str(guess), guess.information_state_string(1), guess.history()

    assert guessed(one, 0.25) == guessed(other, 0.25) != guessed(one, 0.5)


def test_a_seat_remembers_what_its_view_no_longer_shows():
    game = load("battleship", size=5, fleet=[2], extra_shot=False)
    fleets = "place A1 across", "place A1 across"
    one = played(game, *fleets, "E5", "E4", "D5", "D4")
    own_order = played(game, *fleets, "D5", "E4", "E5", "D4")
    rivals_order = played(game, *fleets, "E5", "D4", "D5", "E4")
    states = one, own_order, rivals_order
    assert len({state.observation_string(0) for state in states}) == 1
    assert len({state.information_state_string(0) for state in states}) == 3


def test_returns():
    fleets = "place A1 across", "place A1 across"
    assert played(load("battleship", fleet=[1]), *fleets, "B2", "A1").returns() == [-1, 1]
    capped = played(load("field", max_turns=1), "capture 1,1", "capture 2,2")
    assert (capped.is_terminal(), capped.returns()) == (True, [0, 0])
    alone = load("skywars", spawn_chance=0, max_turns=2)
    assert played(alone, "passive").returns() == [0]
    assert played(alone, "passive", "passive").returns() == [2]


@pytest.mark.parametrize("action", [0, -2, 76, 2**40])
def test_an_illegal_action_changes_nothing(action):
    state = played(load("battleship", size=5, fleet=[3, 2]))
    before = str(state), state.history()
    with pytest.raises(IllegalMove):
        state.apply_action(action)
    assert (str(state), state.history()) == before


def test_bad_input_is_named():
    with pytest.raises(BadInput, match="size must be"):
        load("field", size=99)
    with pytest.raises(BadInput, match="JSON object"):
        pyspiel.load_game("wartable(game=field,options=size)")
    game = load("field")
    with pytest.raises(IllegalMove, match="0 to 255"):
        game.new_initial_state().apply_action(256)
    with pytest.raises(BadInput, match="chance node"):
        game.new_initial_state().resample_from_infostate(0, random.random)
    with pytest.raises(BadInput, match="no seat 2"):
        played(game).resample_from_infostate(2, random.random)
    with pytest.raises(IllegalMove, match="run from 0"):
        played(game).action_to_string(0, -2)


def test_a_games_string_keeps_any_text_in_its_options():
    game = load("skywars", enemies=[{"name": "a(=,é) %2C"}])
    assert "a(=,é) %2C" in str(played(pyspiel.load_game(str(game))))


def test_a_guess_and_its_game_pickle_to_another_process():
    game = load("battleship", size=5, fleet=[3, 2])
    state = played(game, "auto", "auto", "B2").resample_from_infostate(0, lambda: 0.5)
    code = "import pickle, sys; print(*pickle.load(sys.stdin.buffer))"
    told = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps((state, game)))
    assert told.decode().split() == f"{state} {game}".split()


def test_a_plug_in_passes_too():
    code = """
import pyspiel, wartable.openspiel
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts
game = wartable.openspiel.load("bluff", points=2)
pyspiel.random_sim_test(game, 3, True, False)
env = rl_environment.Environment(game)
env.reset()
state = env.get_state
action = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), 1.4, 20).step(state)
print(state.action_to_string(action))
"""
    assert plugin.python("-c", code).startswith("raise")


def test_a_plug_in_whose_view_grows_has_no_tensor(monkeypatch):
    monkeypatch.setattr(
        tally.Tally, "view", lambda state, seat: {"points": state.points, "rolls": state.rolls[:]}
    )
    tally.install(monkeypatch, "FIRST")
    game = load("tally")
    assert not game.get_type().provides_observation_tensor
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)

    stored = pickle.dumps(played(game, "reroll 1"))
    tally.install(monkeypatch, "CORRECTED")
    assert json.loads(pickle.loads(stored).observation_string(0))["points"] == 1
