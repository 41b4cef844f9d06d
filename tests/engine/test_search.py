"""What a searching player builds on: copies, guesses and positions."""

import random
import runpy
from copy import copy, deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.doc_pages import ROOT
from support.games import sample_size

import wartable
from wartable import BadInput, IllegalMove
from wartable.engine.saves import dumps

GAMES = {
    "armies": {"draft": True},
    "battleship": {"size": 5, "fleet": [3, 2]},
    "dungeon": {},
    "field": {"size": 3},
    "skywars": {},
}
ANY_MATCH = st.sampled_from(sorted(GAMES)), st.integers(0, 2**64 - 1), st.integers(0, 30)


def play_on(game, moves, seed=1):
    dice = random.Random(seed)
    for _ in range(moves):
        if game.outcome is None:
            game.play(dice.choice(game.legal()))
    return game


def under_way(game, seed, moves):
    return play_on(wartable.new(game, seed=seed, **GAMES[game]), moves, seed)


@settings(max_examples=40)
@given(*ANY_MATCH)
def test_a_copy_plays_on_alike_and_apart(game, seed, moves):
    match = under_way(game, seed, moves)
    before, twin = dumps(match), match.copy()
    ahead = dumps(play_on(twin, 10))
    while twin.can_undo:
        twin.undo()
    assert dumps(match) == before
    assert dumps(play_on(match, 10)) == ahead


@settings(max_examples=40)
@given(*ANY_MATCH)
def test_a_guess_agrees_with_its_seat_and_leaves_the_match_alone(game, seed, moves):
    match = under_way(game, seed, moves)
    before, seat = dumps(match), match.to_move
    world = match.guess(seat, seed=7)
    assert (world.view(seat), world.legal()) == (match.view(seat), match.legal())
    assert (world.to_move, world.outcome) == (seat, match.outcome)
    twin = world.copy()
    assert world.playout() == twin.playout() == match.guess(seat, seed=7).playout() == world.outcome
    assert dumps(match) == before


def test_a_guess_depends_on_its_seed_and_on_no_secret():
    def ships(match_seed, seed):
        match = wartable.new("battleship", seed=match_seed)
        while (action := f"place A{match.move_count + 1} across") in match.legal()[:200]:
            match.play(action)
        match.play("auto")
        world = match.guess(0, seed)
        return match.view(1)["seas"][1]["ships"], world.view(1)["seas"][1]["ships"], world.playout()

    real, guessed, outcome = ships(1, 7)
    other_real, *other = ships(2, 7)
    assert real != other_real
    assert [guessed, outcome] == other
    assert guessed not in (real, ships(1, 8)[1])


@pytest.mark.parametrize("duplicate", [copy, deepcopy])
def test_pythons_own_copies_of_a_position_are_independent(duplicate):
    position = wartable.new("field", seed=1).guess(0)
    duplicate(position).playout()
    assert position.outcome is None


def test_a_position_refuses_what_a_match_would():
    match = wartable.new("battleship", seed=1)
    world = match.guess(0, seed=1)
    with pytest.raises(IllegalMove, match="not yet placed"):
        world.play("B7")
    with pytest.raises(BadInput, match="no seat 2"):
        match.guess(2, seed=1)
    world.playout()
    with pytest.raises(IllegalMove, match="over"):
        world.play("B7")


def test_a_playout_of_an_endless_game_is_capped():
    world = wartable.new("skywars", seed=1, spawn_chance=0, max_turns=50).guess(0, seed=1)
    assert (world.playout().capped, world.view(0)["moves"]) == (True, 50)


@pytest.mark.slow
@pytest.mark.slow
def test_the_example_search_beats_classic(monkeypatch):
    example = runpy.run_path(str(ROOT / "examples" / "mcts.py"))
    monkeypatch.setitem(example["mcts"].__globals__, "PLAYOUTS", sample_size(300, 100))
    wins = 0
    for game in range(12):
        match, seat = wartable.new("field", size=3, seed=game // 2), game % 2
        while match.outcome is None:
            match.play(match.bot_move(example["mcts"] if match.to_move == seat else "classic"))
        wins += match.outcome.winner == seat
    assert wins >= 9
