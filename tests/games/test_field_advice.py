"""Every figure that Field shows is held against play, for each opponent."""

import re
from functools import cache
from itertools import pairwise
from math import sqrt
from statistics import fmean, stdev

import pytest
from games.test_field import field
from support.games import assert_mean, sample_size, state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.bots import Seat
from wartable.engine.dice import Seed
from wartable.engine.playout import is_compiled, play_out
from wartable.games.field import GAME
from wartable.games.field.rules import CAPTURE, WEAKEN_ATTACK
from wartable.games.field.ui.narration import sabotage_warning
from wartable.words import percent

pytestmark = pytest.mark.slow

OPPONENTS = ["random", "classic", "expert", "human"]
LONGEST = 2_000  # moves

needs_many_games = pytest.mark.skipif(
    not is_compiled(), reason="the interpreted build plays too few games to judge a chance"
)


def dice(seed):
    return Seed.of(seed).dice(0, 0)


def analyst_for(*players):
    analyst = wartable.new("field", size=4).analyst
    analyst.players = players
    return analyst


@cache
def positions(opponent):
    """One from each of many games. `classic` stands in for a person, and at times the expert."""
    rules, found = wartable.new("field", size=4).rules, []
    for game in range(sample_size(600, 6)):
        person = "classic" if game % 3 else "expert"
        bots = [GAME.bot(person), GAME.bot(opponent.replace("human", "classic"))]
        seed, state = Seed.of(game), rules.start(Seed.of(game))
        length = play_out(state.copy(), bots, seed, LONGEST)
        play_out(state, bots, seed, dice(game).below(length))
        found.append(state)
    return found


def expert_wins(state, opponent, game, first_move=None):
    """Whether seat 0 wins with the expert's play. A person is assumed to play as the expert."""
    state = state.guess(0, dice(game))
    if first_move is not None:
        state.apply(first_move)
    bots = [GAME.bot("expert"), GAME.bot(opponent.replace("human", "expert"))]
    play_out(state, bots, Seed.of(game), LONGEST)
    return state.over and state.winner == 0


def assert_foretold(pairs, tolerance=0.05):
    """Pairs of a chance and what came of it. The tolerance is for the network's own error."""
    assert len(pairs) >= 20, "too few to judge"
    misses = [result - chance for chance, result in pairs]
    assert abs(fmean(misses)) < tolerance + 2 * stdev(misses) / sqrt(len(misses))


@needs_many_games
@pytest.mark.parametrize("opponent", OPPONENTS)
def test_the_chance_to_win_comes_true(opponent):
    analyst = analyst_for("human", opponent)
    pairs = [
        (analyst.standing(state, dice(0)) / 100, expert_wins(state, opponent, game))
        for game, state in enumerate(positions(opponent))
    ]
    # Few positions give a good chance against the expert, so those are judged together.
    edges = (0, 0.1, 1) if opponent == "expert" else (0, 0.1, 0.5, 0.9, 1)
    for low, high in pairwise(edges):
        assert_foretold([pair for pair in pairs if low <= pair[0] <= high])


def test_the_chance_to_win_says_what_it_assumes_whoever_sits_where():
    start = state_of(wartable.new("field", seed=1, size=4))
    for players, words, low, high in [
        (("human", "classic"), "with expert play", 95, 100),
        (("random", "human"), "against expert play", 0, 5),
        (("human", "expert"), "with expert play on both sides", 1, 15),
        (("human", "human"), "with expert play on both sides", 1, 15),
    ]:
        analyst = analyst_for(*players)
        assert words in analyst.standing_name()
        assert low < analyst.standing(start, dice(0)) < high


@needs_many_games
@pytest.mark.parametrize("opponent", OPPONENTS)
def test_a_moves_cost_is_what_it_loses_in_play(opponent):
    analyst, pairs = analyst_for("human", opponent), []
    assumed = "classic" if "stronger opponent" in analyst.cost_unit() else opponent
    for game, state in enumerate(positions(opponent)):
        if state.to_move != 0:
            continue
        seat = Seat(state, 0, dice(game))
        best, played = state.rules.numbers[analyst.hint(seat).action], seat.random_action()
        if (cost := analyst.cost(seat, played, best) / 100) > 0.02:
            for again in range(game * 4, game * 4 + 4):
                wins = [expert_wins(state, assumed, again, move) for move in (best, played)]
                pairs.append((cost, wins[0] - wins[1]))
    assert len(pairs) >= 40
    assert_foretold(pairs, tolerance=0.02)


@pytest.mark.parametrize("opponent", OPPONENTS[:3])
def test_the_chance_of_a_capture_comes_true_for_both_sides(opponent):
    surplus = [[], []]
    for seed in range(sample_size(40, 3)):
        match = wartable.new("field", seed=seed, size=4)
        while not match.outcome:
            mover, shown = match.to_move, match.odds(0).figures
            event = match.play(match.bot_move(("classic", opponent)[mover]))[0]
            if event["kind"] == "capture":
                surplus[mover].append(event["won"] - shown["their_capture" if mover else "capture"])
    for values in surplus:
        assert_mean(values, 0)


@pytest.mark.parametrize("opponent", OPPONENTS[:3])
def test_odds_hint_warning_and_review_agree(opponent):
    analyst = analyst_for("human", opponent)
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
        best = state.rules.numbers[hint.action]
        assert analyst.cost(seat, best, best) == 0
        assert all(0 <= analyst.cost(seat, move, best) <= 100 for move in seat.legal()[:5])


@pytest.mark.parametrize("opponent", OPPONENTS[:3])
def test_a_hints_promise_is_kept(opponent):
    analyst, promises = analyst_for("human", opponent), 0
    for game, state in enumerate(positions(opponent)):
        hint = analyst.hint(Seat(state, state.to_move, dice(game)))
        action, after = state.rules.numbers[hint.action], state.copy()
        if action < CAPTURE:
            continue
        after.win_square((action - CAPTURE) % state.rules.squares)
        ours, theirs = (len(after.paths(n)) - len(state.paths(n)) for n in sides_of(state))
        assert ("completes a path" in hint.reason) == (ours > 0)
        assert ("breaks a path" in hint.reason) == (theirs < 0)
        for what, name in ("attack", "attack_sum"), ("defence", "defence_sum"), ("coins", "coins"):
            if (change := getattr(after.mover, name) - getattr(state.mover, name)) < 0:
                assert f"{-change:,} {what}" in hint.reason.partition("but you lose")[2]
        promises += ours > 0 or theirs < 0
    assert promises >= sample_size(20, 0)


def sides_of(state):
    return state.to_move, 1 - state.to_move


@pytest.mark.parametrize("opponent", OPPONENTS[:3])
def test_a_player_who_follows_the_hints_is_never_faulted(opponent):
    for seed in range(sample_size(8, 1)):
        match = wartable.new("field", seed=seed, size=3)
        match.assign_seats(match.names, ["human", opponent])
        while not match.outcome:
            match.play(match.bot_move(opponent) if match.to_move else match.hint().action)
        found = review(match)
        assert found.seats[0].sound == found.seats[0].choices
        assert found.standings[-1][1] == 100 * (match.outcome.winner == 0)


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_buying_a_sabotage_that_changes_nothing_is_a_fault(opponent):
    analyst = analyst_for("human", opponent)
    state = state_of(wartable.new("field", seed=1, size=4))
    state.rival.attack_sum = 0
    seat = Seat(state, 0, dice(0))
    best = state.rules.numbers[analyst.hint(seat).action]
    assert analyst.cost(seat, WEAKEN_ATTACK, best) > 0.005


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
