"""The search that serves any game, and hints."""

from dataclasses import replace

import pytest
from support.commands import piped

import wartable
from wartable.engine.dice import Seed
from wartable.engine.playout import is_compiled, play_games
from wartable.engine.search import SearchBot

pytestmark = pytest.mark.slow


def plain(match):
    """The match as a plug-in's would be: with no expert or analyst of its own."""
    game = replace(match.game, bots={}, package="wartable.games")
    return wartable.Match(game, match.options, match.seed)


def test_search_beats_random_at_a_game_it_knows_nothing_of():
    match, games = wartable.new("field", size=3, hearts=1), 20 if is_compiled() else 2
    bots = [SearchBot(), match.game.bot("random")]
    winners = play_games(match.rules, bots, Seed.of(1), 0, games, 1_000).winners
    assert winners.count(0) >= games * 0.85


def test_search_maximises_a_lone_players_score():
    match = plain(wartable.new("dungeon", seed=1, map="EEE\nEEE\nFEE\n-GE", health=1))
    assert match.hint().action == "right"
    match.play("right")


def test_a_hint_marks_the_match_and_moves_no_die(tmp_path):
    helped, alone = (wartable.new("field", seed=1) for _ in range(2))
    action = helped.hint().action
    helped.odds(0)
    assert helped.play(action) == alone.play(action)
    assert helped.view(0) == alone.view(0)
    helped.save(tmp_path / "game.json")
    assert (wartable.load(tmp_path / "game.json").assists, alone.assists) == ({"hint"}, set())


def test_the_terminal_gives_hints_odds_and_a_review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = ("--seed", 1, "--players", "human,classic", "--data", tmp_path)
    typed = ["Ann", "3", "odds", "odds", "hint", "1,1", "save game.json"]
    ran = piped("play", "field", *flags, typed=typed)
    for told in ("60", "Odds are off", "Odds are on", "Hint: "):
        assert told in ran.out
    assert wartable.load("game.json").assists == {"hint"}
    assert "clear mistake" in piped("review", "game.json").out
