"""Easy, medium and hard come in that order."""

from math import sqrt

import pytest
from support.games import sample_size, simulate

import wartable

pytestmark = pytest.mark.slow

# The games to play from each seat: more where the levels lie close.
CASES = {
    "field": ("field", {}, 40),
    "battleship": ("battleship", {}, 600),
    "armies": ("armies", {}, 400),
    "armies draft": ("armies", {"draft": True}, 200),
}


@pytest.mark.parametrize(("weaker", "stronger"), [("easy", "medium"), ("medium", "hard")])
@pytest.mark.parametrize("case", CASES)
def test_each_level_beats_the_one_below(case, weaker, stronger, calibrating):
    game, options, games = CASES[case]
    errors = 2  # standard errors, by which the stronger must lead
    if (case, stronger) == ("armies", "hard") and not calibrating:  # it thinks long over each game
        games, errors = 80, 0
    levels, lead = wartable.new(game).game.levels, 0
    games = sample_size(games, 2)
    for seat in (0, 1):
        players = [levels[weaker]]
        players.insert(seat, levels[stronger])
        winners = list(simulate(game, players, games, **options)["winner"])
        lead += winners.count(seat) - winners.count(1 - seat)
    # The interpreted build plays too few games to show a lead.
    assert lead > sample_size(errors, -2) * sqrt(2 * games)
