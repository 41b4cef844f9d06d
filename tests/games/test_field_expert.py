"""Field's expert, odds and hints."""

from itertools import product

import pytest
from games.test_field import field
from support.games import assert_mean, only, sample_size, simulate, state_of

from wartable.engine.dice import Seed
from wartable.games.field.ai.chances import Chances

DICE = Seed.of(1).dice(0, 0)


def test_the_opening_capture_has_the_known_chance():
    odds = field().odds(0)
    assert (odds.figures["wins"], odds.figures["rolls"]) == (4668, 7776)
    assert odds.summary.startswith("Chance of a capture: 60%, or 78% after")


@pytest.mark.parametrize(("ours", "theirs", "sides"), [(1, 1, 2), (1, 3, 4), (3, 2, 5), (2, 1, 20)])
def test_the_chances_are_a_count_of_every_roll(ours, theirs, sides):
    rolls = product(range(1, sides + 1), repeat=ours + theirs)
    margins = [sum(roll[:ours]) - sum(roll[ours:]) for roll in rolls]
    chances = Chances(ours, theirs, sides)
    for attack in range(90):
        assert chances.wins(attack, 45) == sum(margin + attack > 45 for margin in margins)


@pytest.mark.parametrize(
    ("figure", "actions"),
    [
        ("capture", ["capture 1,1"]),
        ("after_weaken_defence", ["weaken defence", "weaken defence", "capture 1,1"]),
        ("their_capture", ["weaken defence", "capture 1,1"]),
        ("theirs_after_weaken_attack", ["weaken attack", "capture 1,1"]),
    ],
)
def test_the_odds_agree_with_play(figure, actions):
    match = field(attack=4, defence=3, weaken_by=5, attack_dice=2, defence_dice=3, die_sides=8)
    wins = []
    for _ in range(sample_size(5_000, 500)):
        state = state_of(match).guess(0, DICE)
        state.events = []
        for action in actions:
            state.apply(state.rules.numbers[action])
        wins.append(only("capture", state.events)["won"])
    assert_mean(wins, match.odds(0).figures[figure])


def test_the_odds_are_right_for_the_seat_that_waits():
    match = field(attack=9, defence=0)
    state_of(match).side(1).attack_sum = 0
    assert match.odds(1).figures["capture"] == match.odds(0).figures["their_capture"]
    assert match.odds(1).figures["capture"] < match.odds(0).figures["capture"] < 1
    assert ">99.9%" in match.odds(0).summary


@pytest.mark.parametrize(("size", "seat", "floor"), [(3, 0, 0.95), (5, 0, 0.98), (3, 1, 0.98)])
def test_the_expert_beats_classic(size, seat, floor):
    players = ["classic", "expert"] if seat else ["expert", "classic"]
    games = sample_size(600, 4)
    winners = simulate("field", players, games, size=size)["winner"]
    assert list(winners).count(seat) >= int(floor * games)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 10},
        {"size": 3, "hearts": 20, "diagonals": False, "sabotage": "clear"},
        {"size": 4, "attack": 1_000, "coins": (-(10**9), -(10**9))},
        {"size": 3, "weaken_by": 0, "weaken_price": (0, 0), "boosts": []},
        {"size": 3, "attack_dice": 10, "defence_dice": 10, "die_sides": 20},
    ],
)
def test_the_expert_beats_random_under_far_options(options):
    games = sample_size(20, 1)
    winners = simulate("field", ["random", "expert"], games, **options)["winner"]
    assert list(winners).count(1) >= 0.9 * games


@pytest.mark.parametrize(
    ("picture", "hearts", "moves", "reason"),
    [
        ("01. 01. 01.", 1, {"strike"}, "It wins the game."),
        ("0.. 0.. 0..", 3, {"strike"}, "It leaves them 2 hearts."),
        (".1. .1. .1.", 1, {"sabotage 2,1", "sabotage 2,2", "sabotage 2,3"}, "breaks a path"),
        ("11. .1. .11", 1, {"sabotage 2,2"}, "breaks a path"),
    ],
)
def test_the_hint_is_the_right_move_with_its_reason(picture, hearts, moves, reason):
    hint = field(picture, hearts=hearts, coins=(20_000, 3_000)).hint()
    assert hint.action in moves
    assert reason in hint.reason


def test_advice_does_not_depend_on_the_dice_to_come():
    one, other = field("0.1 .0. 1.."), field("0.1 .0. 1..")
    state_of(other).dice = Seed.of(99).dice(0, 0)
    assert (one.hint(), one.odds(0)) == (other.hint(), other.odds(0))
