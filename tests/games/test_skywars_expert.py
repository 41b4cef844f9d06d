"""Sky Wars' expert, odds and hints. Pictures are as in test_skywars.py."""

from statistics import fmean

import pytest
from games.test_skywars import MINES, sky
from librt.vecs import append
from support.games import SIGMAS, sample_size, simulate, state_of

from wartable.engine.dice import Seed
from wartable.words import percent

PILOT = {"steer": True, "aggressive_moves": 10}
FLEET = [
    {"name": "Dart", "speed": 3, "weight": 2},
    {"name": "Hulk", "speed": 2, "strength": 3},
    {"name": "Ghost", "strength": 0},
    {"name": "Mine", "speed": 0, "strength": 2, "weight": 0.5},
]


def moves(player, games, **options):
    return simulate("skywars", [player], games, **options)["moves"]


def assert_fatal_share(match, action, chance):
    state, trials, deaths = state_of(match), sample_size(8_000, 400), 0
    dice = Seed.of(3).dice(0, 0)
    for _ in range(trials):
        future = state.guess(0, dice)
        future.apply(state.rules.numbers[action])
        deaths += future.over
    error = (chance * (1 - chance) / trials) ** 0.5
    assert deaths / trials == pytest.approx(chance, abs=SIGMAS * error), action


def test_the_odds_of_a_small_sky_by_hand():
    # Both enemies reach the hole one time in three; the ship, too, and a third may spawn there.
    odds = sky(".2 .M", steer=True, spawn_chance=0.5).odds(0)
    assert odds.figures["headings"] == {
        "north": {"passive": 0, "aggressive": 0},
        "west": pytest.approx({"passive": 1 / 9, "aggressive": 0}),
        "northwest": pytest.approx({"passive": 1 / 3, "aggressive": 1 / 18}),
    }
    assert odds.summary == (
        "Risk of being destroyed: 0% to 33% if passive, 0% to 5.6% if aggressive."
    )


@pytest.mark.parametrize("steer", [False, True])
@pytest.mark.parametrize("options", [{}, {"enemies": FLEET, "aggressive_limit": 4}])
def test_the_odds_agree_with_play(steer, options):
    match = sky("12. .M2 1..", steer=steer, spawn_chance=0.7, **options)
    state = state_of(match)
    for kind in (1, 1, 2):
        state.squares, state.types = append(state.squares, kind), append(state.types, kind)
    figures = match.odds(0).figures
    for action in match.legal():
        *heading, mode = action.split()
        chances = figures["headings"][heading[0]] if steer else figures["modes"]
        assert_fatal_share(match, action, chances[mode])


def test_rounding_never_hides_a_risk_or_a_hope():
    chances = (0, 1e-9, 0.0123, 0.0996, 0.9999, 1)
    assert list(map(percent, chances)) == ["0%", "<0.1%", "1.2%", "10%", ">99.9%", "100%"]


def test_the_expert_outlasts_a_random_pilot():
    floor = sample_size(3.1, 2) * fmean(moves("random", 2_000, **PILOT))
    assert fmean(moves("expert", sample_size(1_000, 20), **PILOT)) > floor


@pytest.mark.parametrize(
    "options",
    [
        {"aggressive_moves": 10},
        {**PILOT, "size": 3},
        {**PILOT, "size": 6, "spawn_chance": 0.8},
        {**PILOT, "enemies": FLEET},
    ],
)
def test_the_expert_outlasts_the_one_mode_players_in_other_skies(options):
    rivals = [fmean(moves(player, 300, **options)) for player in ("passive", "aggressive")]
    assert fmean(moves("expert", sample_size(300, 30), **options)) > 1.15 * max(rivals)


def test_with_no_limit_and_no_steering_the_expert_is_always_aggressive():
    assert moves("expert", 5) == moves("aggressive", 5)


def test_an_aggressive_move_is_spent_on_danger_and_kept_otherwise():
    hint = sky(".3 .M", aggressive_moves=1).hint()
    assert hint.action == "aggressive"
    assert hint.reason == "Being aggressive cuts the risk from 17% to 2.5%."
    assert sky(".1 .M", aggressive_moves=1).hint().action == "passive"
    assert sky("1... .... .... ...M", spawn_chance=1 / 3, **PILOT).hint().action.endswith("passive")


def test_the_expert_steers_through_the_one_gap():
    match = sky("333 3M3 .33", steer=True, aggressive_moves=0, enemies=MINES)
    assert match.hint().action == "southwest passive"


def test_advice_knows_nothing_of_the_dice():
    one, other = (
        sky("1.1. .2M. .... 1...", seed=seed, spawn_chance=1 / 3, **PILOT) for seed in (1, 2)
    )
    assert (one.hint(), one.odds(0)) == (other.hint(), other.odds(0))
