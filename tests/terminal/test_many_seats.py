"""A game of more than two seats at one terminal."""

import pytest
from support import race_game
from support.commands import piped

import wartable


@pytest.fixture(autouse=True)
def _race(monkeypatch):
    race_game.install(monkeypatch)


def test_each_seat_is_asked_for_and_people_hand_over_and_all_agree_to_undo():
    seating = ["human", "easy", "human", "Ann", "Bob", "Cat"]
    typed = [*seating, "", "walk", "", "walk", "", "undo", "y", "save game.json"]
    ran = piped("play", "race", "--seed", 1, "--set", "seats=4", typed=typed)
    assert "Who is player 4?" in ran.out
    assert "Hand over to Cat" in ran.out
    assert "Ann, Bob and Cat, do you all agree" in ran.out
    match = wartable.load("game.json")
    assert (match.names, match.to_move) == (("Ann", "Bob", "Computer", "Cat"), 1)


@pytest.mark.parametrize(
    ("moves", "placings", "verdict"),
    [(1, [1, 2, 3], "Of the others, Player 1 has the best score."), (2, [1, 1, 3], "Nobody wins.")],
)
def test_whoever_resigns_comes_last_and_the_rest_are_placed_by_score(moves, placings, verdict):
    match = wartable.new("race", seed=1)
    for _ in range(moves):
        match.play("walk")
    match.resign(2)
    assert (match.placings(), match.verdict()) == (placings, f"Player 3 resigns. {verdict}")
