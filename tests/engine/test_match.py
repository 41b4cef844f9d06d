"""A match's public behaviour, and its history against a plain model."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wartable
from wartable import BadInput, IllegalMove, Match
from wartable.engine.bots import Bot
from wartable.engine.dice import PLAY, Seed
from wartable.engine.errors import UnknownMove
from wartable.engine.game import Player
from wartable.engine.playout import CAPPED, play_games
from wartable.engine.registry import find_game
from wartable.engine.saves import dumps, loads

GAMES = {
    "field": {"size": 3, "hearts": 1},
    "armies": {"units": 3, "draft": True},
    "battleship": {"size": 4, "fleet": (2, 1)},
    "dungeon": {"width": 6, "height": 6},
    "skywars": {},
}


class Model:
    """History done the dear way: a whole copy for every move, and another for every redo."""

    def __init__(self, match):
        self.seed, self.rules = Seed.of(match.seed), match.game.rules_for(match.options)
        self.states, self.at, self.rerolls = [self.rules.start(self.seed)], 0, 0

    @property
    def state(self):
        return self.states[self.at]

    def play(self, move):
        self.states[self.at + 1 :] = [self.state.copy()]
        self.at += 1
        self.state.apply(self.rules.numbers[move])

    def reroll(self):
        del self.states[self.at + 1 :]
        self.rerolls += 1
        self.state.dice = self.seed.dice(PLAY, self.rerolls)


def take(step, match, model, choice):
    """One step on both. What the model cannot do, the match must refuse."""
    possible = {"undo": model.at > 0, "redo": model.at < len(model.states) - 1}
    assert (match.can_undo, match.can_redo) == (possible["undo"], possible["redo"])
    if step == "play":
        legal = model.state.legal()
        arguments = [model.rules.actions[legal[choice % len(legal)] if legal else 0]]
    else:
        arguments = []
    if not possible.get(step, not model.state.over):
        with pytest.raises(IllegalMove):
            getattr(match, step)(*arguments)
        return
    getattr(match, step)(*arguments)
    if step in possible:
        model.at += 1 if step == "redo" else -1
    else:
        getattr(model, step)(*arguments)


STEPS = st.sampled_from(["play", "play", "undo", "redo", "reroll", "save"])


@given(
    st.sampled_from(sorted(GAMES)),
    st.integers(0, 2**64 - 1),
    st.lists(st.tuples(STEPS, st.integers(1, 25), st.integers(0, 99)), min_size=4, max_size=12),
)
def test_any_history_agrees_with_the_model(game, seed, script):
    match = wartable.new(game, seed=seed, **GAMES[game])
    model = Model(match)
    for step, times, choice in script:
        if step == "save":
            match = loads(dumps(match))
            continue
        for _ in range(times):
            take(step, match, model, choice)
            ours, theirs = match._state, model.state
            assert (match.view(0), ours.fingerprint()) == (theirs.view(0), theirs.fingerprint())
            assert ours.dice.copy().lane() == theirs.dice.copy().lane()


def test_undo_reaches_the_start_from_any_depth():
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    places = []
    for _ in range(3_000):
        places.append(match.view(0)["master"])
        match.play("passive")
    while match.can_undo:
        match.undo()
        assert match.view(0)["master"] == places.pop()
    assert not places


def test_a_match_says_what_help_was_used():
    match = wartable.new("skywars", seed=1)
    match.play("passive")
    assert loads(dumps(match)).assists == set()
    match.undo()
    match.reroll()
    assert loads(dumps(match)).assists == {"undo", "reroll"}


def test_history_is_each_move_s_events_for_that_seat():
    match, heard = wartable.new("battleship", seed=1), []
    for move in ("auto", "auto", "A1"):
        match.play(move)
        heard += match.events(1)
    assert list(match.history(1)) == heard
    assert [event["kind"] for event in heard] == ["ready", "place", "ready", "shot"]


@pytest.mark.parametrize("method", ["play", "objection"])
@pytest.mark.parametrize("move", ["fly", "reroll 1", 0, None, b"strike", ["strike"]])
def test_a_malformed_move_is_an_error_of_its_own(method, move):
    with pytest.raises(UnknownMove):
        getattr(wartable.new("field"), method)(move)


@pytest.mark.parametrize("seat", [2, -1, "0"])
def test_there_is_no_view_from_a_seat_that_is_not_there(seat):
    with pytest.raises(BadInput, match="no seat"):
        wartable.new("battleship").view(seat)


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "x", "²", "9" * 5_000], ids=lambda s: str(s)[:9])
def test_a_seed_is_a_whole_number_of_64_bits(seed):
    with pytest.raises(BadInput, match="A seed is"):
        wartable.new("skywars", seed=seed)


def test_without_a_seed_each_match_has_its_own():
    assert wartable.new("skywars").seed != wartable.new("skywars").seed


@pytest.mark.parametrize(("game", "seat", "winner"), [("field", 1, 0), ("dungeon", 0, None)])
def test_resigning_loses_and_is_recorded(game, seat, winner):
    match = wartable.new(game, seed=1)
    match.resign(seat)
    outcome = loads(dumps(match)).outcome
    assert (outcome.winner, outcome.capped) == (winner, False)
    assert match.game.tell(match.events(None)[0], match.names).endswith("resigns.")


@pytest.mark.parametrize(("player", "capped"), [("passive", True), ("human", False)])
def test_the_cap_stops_only_games_where_no_person_plays(player, capped):
    game = find_game("skywars")
    match = Match(game, game.options(max_turns=2, spawn_chance=0), 1, players=[player])
    for step in (lambda: match.play("passive"), match.reroll, lambda: match.play("passive")):
        step()
    assert (match.outcome is not None and match.outcome.capped, not match.legal()) == (capped,) * 2


class Meddler(Bot):
    """Does all that a careless bot might, short of reaching into private fields."""

    def choose(self, seat):
        random.seed(0)
        seat.view().clear()
        seat.legal().clear()
        guess = seat.guess()
        guess.apply(guess.random_action(guess.dice))
        return seat.random_action()


@pytest.mark.parametrize("name", GAMES)
def test_bots_and_the_global_generator_change_no_roll(name, monkeypatch):
    quiet, meddled = (wartable.new(name, seed=1, **GAMES[name]) for _ in range(2))
    monkeypatch.setitem(find_game(name).bots, "meddler", Player("", Meddler))
    while quiet.outcome is None:
        move = meddled.bot_move("meddler")
        assert quiet.play(move) == meddled.play(move)
    assert dumps(quiet) == dumps(meddled)


def bulk(first, end, cap):
    game = find_game("skywars")
    rules = game.rules_for(game.options())
    return play_games(rules, [game.bot("random")], Seed.of(1), first, end, cap)


def test_a_bulk_game_depends_on_its_number_alone():
    assert bulk(0, 20, 999).metrics == bulk(0, 7, 999).metrics + bulk(7, 20, 999).metrics


def test_a_capped_bulk_game_is_not_a_draw():
    results = bulk(0, 3, 1)
    assert (results.winners, results.steps) == ([CAPPED] * 3, [1] * 3)
