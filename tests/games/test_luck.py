"""In every game, the luck that a review reports averages to nothing."""

from collections import defaultdict
from math import sqrt

import pytest
from support.games import SIGMAS, sample_size

import wartable
from wartable.analysis.review import review

pytestmark = pytest.mark.slow

# The options, who plays every seat, the matches to play, and the kinds of luck that they meet.
CASES = {
    "armies": ({"units": (4, 4)}, "aggressive", sample_size(8, 4), 2),
    "battleship": ({"size": 5, "fleet": (3, 2)}, "random", sample_size(20, 3), 1),
    "dungeon": ({"map": ["PGEF"]}, "expert", sample_size(40, 10), 1),
    "field": ({"size": 3}, "classic", sample_size(60, 3), 2),
    "skywars": ({}, "passive", sample_size(80, 25), 2),
}


@pytest.mark.parametrize("game", CASES)
def test_luck_averages_to_nothing(game):
    options, player, matches, kinds = CASES[game]
    by_kind = defaultdict(list)
    for seed in range(matches):
        match = wartable.new(game, seed=seed, **options)
        match.assign_seats(match.names, [player] * match.seats)
        while not match.outcome:
            match.play(match.bot_move(player))
        for seat in review(match):
            for luck in seat.luck:
                by_kind[luck.what].append(luck)
    assert len(by_kind) >= kinds
    for what, alike in by_kind.items():
        surplus = sum(luck.actual - luck.expected for luck in alike)
        assert abs(surplus) < SIGMAS * sqrt(sum(luck.variance for luck in alike)), what
