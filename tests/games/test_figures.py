"""The figures of the rules pages. Those from other implementations carry their own margins."""

from collections import Counter
from itertools import product
from math import sqrt

import pytest
from support.games import assert_mean, sample_size, simulate

import wartable
from wartable.engine.dice import Seed
from wartable.games.battleship.placing import place_rest
from wartable.games.battleship.sea import WATER, Chart, Sea

pytestmark = pytest.mark.slow


def won_by(seat, results):
    return [winner == seat for winner in results["winner"]]


def test_field_opening_capture_succeeds_4668_times_in_7776():
    match = wartable.new("field")
    rules = match.game.rules_for(match.options)
    held = []
    for seed in range(sample_size(50_000, 3_000)):
        field = rules.start(Seed.of(seed))
        field.apply(rules.numbers["capture 1,1"])
        held.append(field.holder[0] == 0)
    assert_mean(held, 4668 / 7776)


@pytest.mark.parametrize(("size", "share", "margin"), [(3, 0.266, 0.004), (5, 0.127, 0.005)])
def test_field_classic_against_itself(shared_data, size, share, margin):
    games, boosts = sample_size(10_000, 300), shared_data / "boosts.txt"
    results = simulate("field", ["classic"] * 2, games, size=size, boosts=boosts)
    assert_mean(won_by(0, results), share, margin)


@pytest.mark.parametrize(("strategy", "share"), [("cooperative", 0.81), ("defensive", 0.475)])
def test_armies_aggressive_beats_each_strategy_this_often(strategy, share):
    results = simulate("armies", ["aggressive", strategy], sample_size(10_000, 200))
    assert_mean(won_by(0, results), share, margin=0.01)


def test_armies_aggressive_against_itself_lasts_13_8_rounds():
    results = simulate("armies", ["aggressive"] * 2, sample_size(10_000, 200))
    assert_mean(results["rounds"], 13.8, margin=0.1)


@pytest.mark.parametrize(
    ("preset", "shots", "games"),
    [
        ("standard", 96.19, sample_size(20_000, 500)),
        ("spaced", 96.19, sample_size(1_000, 20)),
        ("five-ship", 95.39, sample_size(20_000, 500)),
    ],
)
def test_battleship_random_shots(preset, shots, games):
    assert_mean(simulate("battleship", ["random"], games, preset=preset, solo=True)["shots"], shots)


@pytest.mark.parametrize(
    ("preset", "shots"), [("standard", 86.4), ("spaced", 59.7), ("five-ship", 59.7)]
)
def test_battleship_hunter_is_on_the_scale_of_other_hunters(preset, shots):
    results = simulate("battleship", ["hunter"], sample_size(500, 20), preset=preset, solo=True)
    assert_mean(results["shots"], shots, margin=1)


def layouts(size, fleet, count):
    chart, dice = Chart(size, fleet, True), Seed.of(1).dice(0, 0)
    for _ in range(count):
        sea = Sea(chart)
        place_rest(sea, dice)
        yield sea


def test_battleship_five_ships_favour_the_centre_as_uniform_layouts_do():
    corners, centres = [], []
    for sea in layouts(10, [5, 4, 3, 3, 2], sample_size(50_000, 4_000)):
        corners.append(sum(sea.ship_at[cell] != WATER for cell in (0, 9, 90, 99)) / 4)
        centres.append(sum(sea.ship_at[cell] != WATER for cell in (44, 45, 54, 55)) / 4)
    assert_mean(corners, 0.0800)
    assert_mean(centres, 0.2136)


@pytest.mark.parametrize(
    ("size", "fleet", "total", "each"),
    [(4, [3, 2], 264, sample_size(500, 100)), (5, [4, 3, 2], 9_024, sample_size(20, 3))],
)
def test_battleship_layouts_are_equally_likely(size, fleet, total, each):
    chart = Chart(size, fleet, True)
    legal = [
        berths
        for berths in product(*(list(chart.berths[length]) for length in fleet))
        if len({c for ship in zip(berths, fleet, strict=True) for c in chart.cells_of(*ship)})
        == sum(fleet)
    ]
    drawn = Counter(tuple(sea.berths) for sea in layouts(size, fleet, total * each))
    assert len(legal) == total
    assert set(drawn) <= set(legal)
    chi_square = sum((drawn[layout] - each) ** 2 / each for layout in legal)
    assert chi_square == pytest.approx(total - 1, abs=4 * sqrt(2 * total))


def test_dungeon_random_walk_on_the_real_map(shared_data):
    results = simulate("dungeon", ["random"], sample_size(30_000, 600), map=shared_data / "map.txt")
    assert_mean(won_by(0, results), 0.723, margin=0.003)
    assert_mean(results["kills"], 2.02, margin=0.015)


@pytest.mark.parametrize(
    ("mode", "moves", "margin"), [("passive", 38.1, 0.2), ("aggressive", 191.4, 1.4)]
)
def test_skywars_moves_survived(mode, moves, margin):
    assert_mean(simulate("skywars", [mode], sample_size(20_000, 300))["moves"], moves, margin)
