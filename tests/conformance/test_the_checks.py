"""The checks pass a sound plug-in, and catch each fault planted in it."""

from dataclasses import replace
from importlib.metadata import EntryPoint
from typing import Annotated

import pytest
from support import race_game
from support.riddle.game import GAME, RiddleOptions, riddle

import wartable
from wartable.engine import registry
from wartable.engine.errors import DeadEnd
from wartable.plugin import about
from wartable.testing import (
    Nonconformance,
    Trial,
    agents,
    check_game,
    matches,
    secrecy,
    states,
)


@pytest.fixture(autouse=True)
def _plugged_in(monkeypatch):
    entry = EntryPoint("riddle", "support.riddle.game:GAME", "wartable.games")
    monkeypatch.setitem(registry._entries(), "riddle", entry)


def test_a_sound_plug_in_passes_and_a_faulty_one_does_not():
    check_game(GAME, seed=1)
    with pytest.raises(Nonconformance, match="after 0 actions: a view holds the seed"):
        check_game(GAME, seed=1, fault="shown seed")


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        ("short list", states.legal_actions_are_those_without_objection),
        ("dead end", states.legal_actions_are_those_without_objection),
        ("clock", states.same_seed_gives_same_game),
        ("shallow copy", states.copies_are_independent),
        ("rolls for events", states.events_change_nothing),
        ("live view", states.views_and_events_are_plain_data),
        ("tuple", states.views_and_events_are_plain_data),
        ("mute", states.every_event_narrates),
        ("idle mask", agents.an_encoding_agrees_with_the_rules),
        ("always forced", agents.an_encoding_agrees_with_the_rules),
        ("stale row", agents.an_encoding_agrees_with_the_rules),
        ("stale mask", agents.an_encoding_agrees_with_the_rules),
        ("shown seed", secrecy.seed_is_never_shown),
        ("shown secret", secrecy.guesses_agree_with_the_view),
        ("near guess", secrecy.guesses_depend_only_on_what_was_seen),
        ("short list", matches.illegal_moves_are_refused),
        ("short list", matches.illegal_bots_are_refused),
        ("clock", matches.undo_and_redo_are_exact),
        ("clock", matches.records_are_exact),
        ("stuck bot", matches.bots_play_legally),
        ("near guess", matches.advice_shows_no_secret_and_changes_nothing),
    ],
)
def test_a_planted_fault_is_caught(fault, check):
    with pytest.raises(Nonconformance):
        check(Trial(riddle(fault), RiddleOptions(fault=fault), seed=1))


@pytest.mark.parametrize("player", ["random", "expert"])
def test_a_position_with_no_legal_action_stops_a_bot_with_the_reason(player):
    match = wartable.new("riddle", seed=1, fault="dead end")
    while legal := match.legal():
        match.play(legal[0])
    with pytest.raises(DeadEnd, match="no legal action"):
        match.bot_move(player)


def test_a_plug_in_that_does_not_load_hides_no_other_game(monkeypatch, capsys):
    entry = EntryPoint("broken", "no_such_module:GAME", "wartable.games")
    monkeypatch.setitem(registry._entries(), "broken", entry)
    assert {"field", "riddle"} <= {game.name for game in registry.all_games()}
    assert "'broken' does not load" in capsys.readouterr().err


def test_a_plug_in_needs_no_rules_page():
    assert GAME.rulebook() == GAME.summary


@pytest.mark.parametrize(
    ("method", "value"),
    [
        ("metrics", {"laps": 1}),
        ("metrics", (1,)),
        ("metrics", [1, 2]),
        ("metrics", ["1"]),
        ("score", 0.5),
    ],
)
def test_metrics_and_scores_that_a_simulation_cannot_count_are_caught(monkeypatch, method, value):
    trial = Trial(replace(race_game.GAME, metrics=("laps",)), race_game.RaceOptions())
    monkeypatch.setattr(race_game.Race, "metrics", lambda state: [1])
    states.scores_and_metrics_are_numbers(trial)
    monkeypatch.setattr(race_game.Race, method, lambda *given: value)
    with pytest.raises(Nonconformance, match=method):
        states.scores_and_metrics_are_numbers(trial)


def test_a_wrongly_declared_option_is_named(monkeypatch):
    class Limited(RiddleOptions, frozen=True, kw_only=True):
        head: Annotated[tuple[int, int], about("Each seat's head start", 0, 20)] = (0, 0)

    game = replace(GAME, name="limited", options=Limited)
    monkeypatch.setattr("support.riddle.game.LIMITED", game, raising=False)
    entry = EntryPoint("limited", "support.riddle.game:LIMITED", "wartable.games")
    monkeypatch.setitem(registry._entries(), "limited", entry)
    for use in (lambda: wartable.new("limited"), lambda: check_game(game)):
        with pytest.raises(wartable.BadInput, match="option head is declared wrongly"):
            use()
