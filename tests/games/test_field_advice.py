"""Every figure that Field shows is held against play, for each opponent."""

import re
from functools import cache

import pytest
from games.test_field import field
from support.games import assert_mean, sample_size, state_of

import wartable
from wartable.engine.bots import Seat
from wartable.engine.dice import Seed
from wartable.engine.playout import play_out
from wartable.games.field import GAME
from wartable.games.field.rules import CAPTURE
from wartable.games.field.ui.narration import sabotage_warning
from wartable.words import percent

pytestmark = pytest.mark.slow

OPPONENTS = ["random", "classic", "level2", "expert"]
LONGEST = 2_000  # moves


def dice(seed):
    return Seed.of(seed).dice(0, 0)


@cache
def positions(opponent):
    """One from each of many games. `classic` stands in for a person, and at times the expert."""
    rules, found = wartable.new("field", size=4).rules, []
    for game in range(sample_size(300, 6)):
        person = "classic" if game % 3 else "expert"
        bots = [GAME.bot(person), GAME.bot(opponent)]
        seed, state = Seed.of(game), rules.start(Seed.of(game))
        length = play_out(state.copy(), bots, seed, LONGEST)
        play_out(state, bots, seed, dice(game).below(length))
        found.append(state)
    return found


@pytest.mark.parametrize(
    ("opponent", "options"),
    list(
        zip(OPPONENTS, [{}, {"die_sides": 20}, {"attack_dice": 2, "weaken_by": 9}, {}], strict=True)
    ),
)
def test_the_chance_of_a_capture_comes_true_for_both_sides(opponent, options):
    surplus = [[], []]
    for seed in range(sample_size(40, 3)):
        match = wartable.new("field", seed=seed, size=4, **options)
        while not match.outcome:
            mover, shown = match.to_move, match.odds(0).figures
            event = match.play(match.bot_move(("classic", opponent)[mover]))[0]
            if event["kind"] == "capture":
                surplus[mover].append(event["won"] - shown["their_capture" if mover else "capture"])
    for values in surplus:
        assert_mean(values, 0)


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_odds_hint_and_warning_agree(opponent):
    analyst = wartable.new("field", size=4).analyst
    for game, state in enumerate(positions(opponent)):
        seat = Seat(state, state.to_move, dice(game))
        hint, odds = analyst.hint(seat), analyst.odds(seat).figures
        verb, _, target = hint.action.partition(" ")
        shown = {
            "attack": [odds["their_capture"], odds["theirs_after_weaken_attack"]],
            "defence": [odds["capture"], odds["after_weaken_defence"]],
        }
        quoted = [odds["capture"]] if verb == "capture" else shown.get(target, [])
        assert re.findall(r"[<>]?[\d.]+%", hint.reason) == list(map(percent, quoted))
        for what, (now, then) in shown.items():
            assert bool(sabotage_warning(seat.view(), seat.number, what)) == (now == then)
            assert target != what or now != then


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_a_hints_promise_is_kept(opponent):
    analyst, promises = wartable.new("field", size=4).analyst, 0
    for game, state in enumerate(positions(opponent)):
        hint = analyst.hint(Seat(state, state.to_move, dice(game)))
        action, after = state.rules.numbers[hint.action], state.copy()
        if action < CAPTURE:
            continue
        after.win_square((action - CAPTURE) % state.rules.squares)
        ours, theirs = (len(after.paths(n)) - len(state.paths(n)) for n in sides_of(state))
        assert ("completes a path" in hint.reason) == (ours > 0)
        assert ("breaks a path" in hint.reason) == (theirs < 0)
        is_left = theirs < 0 and after.has_path(1 - state.to_move)
        assert ("leaves another" in hint.reason) == is_left
        for what, name in ("attack", "attack_sum"), ("defence", "defence_sum"), ("coins", "coins"):
            if (change := getattr(after.mover, name) - getattr(state.mover, name)) < 0:
                assert f"{-change:,} {what}" in hint.reason.partition("but you lose")[2]
        promises += ours > 0 or theirs < 0
    assert promises >= sample_size(10, 0)


def sides_of(state):
    return state.to_move, 1 - state.to_move


@pytest.mark.parametrize("options", [{}, {"weaken_by": 0}, {"attack_dice": 1, "die_sides": 3}])
def test_the_warning_comes_just_when_no_chance_would_change(options):
    match = field(**options)
    for attack in range(-2, 26):
        for defence in range(-2, 26):
            for side in state_of(match).mover, state_of(match).rival:
                side.attack_sum, side.defence_sum = attack, defence
            odds, view = match.odds(0).figures, match.view(0)
            is_idle = odds["their_capture"] == odds["theirs_after_weaken_attack"]
            assert bool(sabotage_warning(view, 0, "attack")) == is_idle
            is_idle = odds["capture"] == odds["after_weaken_defence"]
            assert bool(sabotage_warning(view, 0, "defence")) == is_idle


@pytest.mark.parametrize("options", [{"coins": 0}, {"defence": 0, "attack": 0}])
def test_the_odds_offer_no_sabotage_that_is_out_of_reach_or_idle(options):
    assert "lowering" not in field(**options).odds(0).summary
