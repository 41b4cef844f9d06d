"""What Dungeon tells the page: the path so far, and why the game ended."""

import pytest

import wartable
from wartable.games.dungeon.ui.page import PAGE

DEADLY = {"enemy_damage": 5_000, "enemy_potions": 0}


def played(picture, moves, **options):
    match = wartable.new("dungeon", seed=1, map=picture.split(), **options)
    for move in moves.split():
        match.play(move)
    return match


@pytest.mark.parametrize(
    ("picture", "moves", "options", "why"),
    [
        ("PGFE", "right right", {}, "You reached the finish with all the gold on the map."),
        ("PFGG", "right", {}, "You reached the finish, but left behind 2 piles of gold."),
        (
            "PEFEEG",
            "right fight attack right",
            {"damage": 5_000, "loot": 400},
            "You reached the finish, but left behind 1 pile of gold and 2 enemies worth 800 gold.",
        ),
        (
            "PEF",
            "right fight attack",
            DEADLY | {"enemy_critical": 0},
            "The enemy's blow killed you with 5 potions unused, so you lost your 2,000 gold.",
        ),
        (
            "PEF",
            "right fight attack",
            DEADLY | {"enemy_critical": 100, "potions": 0},
            "A critical blow killed you with no potion left, so you lost your 2,000 gold.",
        ),
    ],
)
def test_the_ending_says_why(picture, moves, options, why):
    assert PAGE.why(played(picture, moves, **options), 0) == why


def test_a_game_that_was_given_up_says_that_its_gold_does_not_count():
    match = played("PEF", "right")
    match.resign(0)
    assert "2,000 gold does not count" in PAGE.why(match, 0)


def test_a_running_game_sends_the_path_and_nothing_that_the_fog_hides():
    recap = PAGE.recap(played("P--GEF", "right"), 0)
    assert recap == {"steps": [[1, 1, "right"]], "critical_factor": 2}
