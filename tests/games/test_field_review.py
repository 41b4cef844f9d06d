"""Field's review, against known truths. Pictures are as in test_field.py."""

from statistics import fmean, stdev

import pytest
from games.test_field import field
from support.games import state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.analyst import Choice
from wartable.engine.bots import Seat
from wartable.engine.dice import Seed
from wartable.engine.playout import is_compiled, play_out

EVEN = {"coins": (3_000, 3_500)}
OPTIONS = {
    "small": {"size": 3},
    "even": EVEN,
    "wide": {**EVEN, "size": 8},
    "bare": {**EVEN, "size": 4, "sabotage": "clear", "diagonals": False, "boosts": []},
}
DICE = Seed.of(1).dice(0, 0)


def mistake(match, action):
    state, analyst = state_of(match), match.analyst
    lesson = analyst.judge(Choice(Seat(state, 0, DICE), [state.rules.numbers[action]], state))
    return lesson if lesson and lesson.cost >= analyst.least_cost else None


@pytest.mark.parametrize(
    ("picture", "options", "played", "headline", "facts"),
    [
        ("01. 01. 01.", {"hearts": 1}, "weaken attack", "winning strike", "of your 3,000 coins"),
        ("00. 00. 00.", {"attack": 50}, "capture 3,1", "missed a strike", "leaves them 2 hearts"),
        (".1. .1. .1.", {"hearts": 1}, "capture 1,1", "left them a path", "chance of 60%"),
        ("11. .1. .11", {"hearts": 1}, "sabotage 2,1", "left them a path", "leaves another"),
        ("0.1 0.1 ...", {"coins": 0, "hearts": 1}, "capture 2,1", "completed a path", "(60%)"),
        ("... ... ...", {"attack": 0, "defence": 0}, "weaken attack", "no chance", "at 78%"),
    ],
)
def test_a_mistake_is_explained_by_facts(picture, options, played, headline, facts):
    lesson = mistake(field(picture, **{**EVEN, **options}), played)
    assert headline in lesson.headline
    assert facts in lesson.detail


@pytest.mark.parametrize(
    ("picture", "options"),
    [
        ("0.1 0.1 ...", {"defence": 1_000, "coins": 0}),  # no capture can succeed
        ("11. 11. 11.", {"hearts": 1}),  # no move can stop the last strike
    ],
)
def test_equal_moves_are_no_mistakes(picture, options):
    match = field(picture, **options)
    assert not any(mistake(match, action) for action in match.legal())


@pytest.mark.parametrize(
    ("options", "opponent", "earliest"),
    [
        *((options, "level3", 0) for options in OPTIONS.values()),
        ({}, "classic", 0),
        ({**EVEN, "hearts": 20}, "expert", 200),
    ],
)
def test_one_missed_strike_is_the_only_mistake_in_an_experts_game(options, opponent, earliest):
    for seed in range(20):
        match, planted = wartable.new("field", seed=seed, **options), None
        while not match.outcome and match.step_count < 400:
            action = match.bot_move(("expert", opponent)[match.to_move])
            is_due = match.to_move == 0 and not planted and match.step_count >= earliest
            if is_due and action == "strike" and not state_of(match).has_path(1):
                action = next(one for one in match.legal() if one.startswith("capture"))
                planted = match.step_count + 1
            match.play(action)
        if planted and match.outcome:
            assert [one.move for one in review(match, [0])[0].mistakes] == [planted]
            return
    pytest.fail("No game had a strike to miss.")


@pytest.mark.slow
@pytest.mark.skipif(not is_compiled(), reason="the interpreted build plays too few games")
@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
def test_the_better_move_wins_more_games(options):
    gains, number = [], 0
    while len(gains) < 700:
        number += 1
        match = wartable.new("field", seed=number, **options)
        bots = [match.game.bot("expert"), match.game.bot("level5")]
        while not match.outcome:
            action = match.bot_move(("level2", "level5")[match.to_move])
            if match.to_move == 0 and (lesson := mistake(match, action)):
                seed, wins = Seed.of(len(gains)), []
                for move in (*lesson.better, action):
                    state = state_of(match).guess(0, seed.dice(0, 0))
                    state.apply(state.rules.numbers[move])
                    play_out(state, bots, seed, 600)
                    wins.append(state.over and state.winner == 0)
                gains.append(wins[0] - wins[1])
            match.play(action)
    assert fmean(gains) > 2 * stdev(gains) / len(gains) ** 0.5


def test_each_side_has_the_luck_of_both_sides_captures():
    match = wartable.new("field", seed=1, size=3)
    while not match.outcome:
        match.play(match.bot_move("level1"))
    first, second = ({one.what: one for one in seat.luck} for seat in review(match, [0, 1]))
    assert first["captures you won"].actual == state_of(match).side(0).captured
    assert first["captures you won"].sigmas() == -second["captures they won"].sigmas() != 0
