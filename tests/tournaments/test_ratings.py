import random
from itertools import combinations

import pytest

from wartable.tournaments.standings import ELO, MIDDLE, rate


def test_ratings_find_known_strengths_within_their_intervals():
    dice, truth, held = random.Random(1), [-200, -100, 0, 50, 250], []
    for _ in range(200):
        points = [[0.0] * 5 for _ in truth]
        for one, other in combinations(range(5), 2):
            chance = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            points[one][other] = sum(dice.random() < chance for _ in range(20))
            points[other][one] = 20 - points[one][other]
        held += [
            low <= MIDDLE + at <= high
            for at, (_, (low, high)) in zip(truth, rate(points), strict=True)
        ]
    assert sum(held) / len(held) == pytest.approx(0.95, abs=0.02)


def test_a_perfect_score_has_a_finite_rating():
    (best, (low, _)), (worst, _) = rate([[0, 1000], [0, 0]])
    assert MIDDLE < low < best < MIDDLE + 10 * ELO
    assert best + worst == pytest.approx(2 * MIDDLE)


@pytest.mark.parametrize("players", [2, 8, 40])
def test_a_hopeless_bot_widens_only_its_own_interval(players):
    even = [[50.0 * (one != other) for other in range(players)] for one in range(players)]
    _, (low, high) = rate(even)[0]
    *others, hopeless = rate([[*row, 100] for row in even] + [[0] * (players + 1)])
    assert [top - bottom for _, (bottom, top) in others] == pytest.approx(
        [high - low] * players, rel=0.02
    )
    assert hopeless[1][1] - hopeless[1][0] > 5 * (high - low)
