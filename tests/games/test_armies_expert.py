"""Armies' expert."""

from collections import Counter
from math import sqrt

import pytest
from support.games import assert_shares, sample_size, simulate

import wartable
from wartable.games.armies.ai.forecast import apportion
from wartable.games.armies.ai.plans import MIX, rotations
from wartable.games.armies.options import TYPES
from wartable.games.armies.orders import STRATEGIES

pytestmark = pytest.mark.slow


def played(*actions, seed=1, **options):
    match = wartable.new("armies", seed=seed, **options)
    for action in actions:
        match.play(action)
    return match


def drafted(match):
    seat = match.to_move
    while match.to_move == seat and match.view(seat)["phase"] == "draft":
        match.play(match.bot_move("expert"))
    return match.view(seat)["armies"][seat]["enlisted"]


@pytest.mark.parametrize("rival", STRATEGIES)
def test_the_expert_beats_a_random_draft(rival):
    games = sample_size(400, 30)
    winners = simulate("armies", ["expert", rival], games, draft=True)["winner"]
    assert list(winners).count(0) / games > 0.62 - 1 / sqrt(games)


def test_unit_by_unit_it_drafts_each_army_of_the_mix_as_often_as_its_weight():
    weights = Counter()
    for weight, army, _ in MIX:
        weights[army] += weight
    seeds = range(sample_size(300, 100))
    armies = [tuple(drafted(played(seed=seed, draft=True))) for seed in seeds]
    assert set(armies) <= set(weights)
    for army, weight in weights.most_common(3):
        share = weight / weights.total()
        assert_shares([one == army for one in armies], {True: share, False: 1 - share})


def test_an_army_that_has_two_strategies_in_the_mix_plays_each_as_often_as_its_weight():
    army = (4, 3, 4, 3, 3, 3)
    weights = {name: weight for weight, one, name in MIX if one == army}
    draft = [f"enlist {kind.name}" for kind, n in zip(TYPES, army, strict=True) for _ in range(n)]
    seeds = range(sample_size(150, 40))
    chosen = [played(*draft * 2, seed=seed, draft=True).bot_move("expert") for seed in seeds]
    assert len(weights) == 2
    assert_shares(chosen, {name: one / sum(weights.values()) for name, one in weights.items()})


def test_a_rotation_keeps_the_table_of_types():
    table = played().rules.table
    for order in rotations(tuple(range(len(TYPES)))):
        for kind, place in enumerate(order):
            assert list(table.power[kind]) == [table.power[place][enemy] for enemy in order]
            assert [order[ward] for ward in table.wards[kind]] == list(table.wards[place])


@pytest.mark.parametrize("size", [1, 7, 333])
def test_it_drafts_the_counter_to_a_known_army(size):
    match = played(draft=True, units=(size, size), army1={"heavy_cavalry": size})
    drafted(match)
    assert max(one["chance"] for one in match.odds(0).figures["strategies"].values()) > 0.95


def test_it_drafts_a_mighty_added_type():
    types = [{"name": "elves"}, {"name": "ogres", "power": {"elves": 5, "ogres": 5}}]
    army = drafted(played(draft=True, units=(4, 4), types=types))
    assert army[-1] == max(army)


def test_it_takes_an_overwhelming_defensive_bonus():
    assert played(defensive_bonus=10, units=(6, 6)).bot_move("expert") == "defensive"


def test_it_does_not_defend_with_a_host_that_is_too_big_for_that():
    """Defensive beats aggressive between even armies of 18, and loses between those of 600."""
    for each, best in ((3, "defensive"), (100, "aggressive")):
        army = {kind.name: each for kind in TYPES}
        assert played(army0=army, army1=army).bot_move("expert") == best


def test_apportioning_keeps_the_total_and_the_proportions():
    assert apportion([10, 0, 7, 3], 7) == [4, 0, 2, 1]
