"""Sky Wars' expert, odds, hints and review. Pictures are as in test_skywars.py."""

from functools import cache
from statistics import fmean

import pytest
from games.test_skywars import MINES, sky
from librt.vecs import append
from support.games import SIGMAS, assert_mean, sample_size, simulate, state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.bots import Seat
from wartable.engine.dice import Seed
from wartable.games.skywars.ai.analysis import ANALYST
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


@cache
def expert_pilots_moves():
    return moves("expert", sample_size(1_000, 20), **PILOT)


def played(seed, choose, **options):
    match = wartable.new("skywars", seed=seed, **options)
    while not match.outcome:
        match.play(choose(match))
    return match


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
    assert fmean(expert_pilots_moves()) > floor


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


def test_the_expected_score_of_a_new_pilot_is_what_the_expert_scores():
    match = wartable.new("skywars", seed=1, **PILOT)
    state = state_of(match)
    expected = ANALYST(match.game, state.rules).standing(state, state.dice)
    assert_mean(expert_pilots_moves()[:500], expected)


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


def test_certain_death_costs_the_whole_life_to_come():
    match = sky("3M ..", steer=True, enemies=MINES)
    state = state_of(match)
    analyst, numbers = ANALYST(match.game, state.rules), state.rules.numbers
    best = numbers[match.hint().action]
    cost = analyst.cost(Seat(state, 0, state.dice), numbers["west passive"], best)
    assert cost == pytest.approx(analyst.standing(state, state.dice) - 1)


def test_the_review_finds_no_fault_with_the_expert_and_ends_on_the_score():
    match = played(4, lambda match: match.hint().action, **PILOT)
    found, score = review(match), match.outcome.metrics["moves"]
    assert found.alternatives == []
    assert found.standings[-1] == (score, score)
