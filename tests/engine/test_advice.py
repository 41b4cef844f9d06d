"""The search that serves any game, hints, and the review's own arithmetic."""

from dataclasses import replace

import pytest
from support.commands import piped

import wartable
from wartable.analysis.luck import LuckTotal
from wartable.analysis.review import Review, SeatReview, review
from wartable.analysis.review_text import sections
from wartable.engine.analyst import Luck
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


def test_a_review_finds_the_blunder_and_the_moment_it_told():
    match = plain(wartable.new("dungeon", seed=1, map="E-\nF-\n--", health=1, enemy_critical=0))
    for action in ("down", "fight", "attack"):
        match.play(action)
    found = review(match)
    worst = max(found.alternatives, key=lambda one: one.cost)
    assert (worst.move, worst.played, worst.expert) == (2, "fight", "decline")
    assert found.standings[-1] == (3, 0)
    assert (found.seats[0].choices, found.turning_points[-1].after) == (3, 0)


def test_a_review_follows_the_moves_that_stand():
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    match.play("passive")
    match.reroll()
    match.play("passive")
    match.play("passive")
    match.undo()
    assert [move for move, _ in review(match).standings] == [0, 1, 2]


@pytest.mark.parametrize(("welcome", "sigmas"), [(True, 2), (False, -2)])
def test_more_than_expected_is_luck_only_if_it_is_welcome(welcome, sigmas):
    assert LuckTotal("things", welcome, actual=10, expected=6, variance=4).sigmas() == sigmas


@pytest.mark.parametrize(
    ("lucks", "words"),
    [
        ([Luck.chanced(0, "wins", True, 0.5)], "That is nothing unusual."),
        ([Luck.chanced(0, "wins", True, 0.5)] * 3, "A little lucky: 1 game in 8 goes this well."),
        ([Luck.chanced(0, "deaths", True, 0.05, False)], "Unlucky: 1 game in 20 goes this badly."),
        (
            [Luck(0, "deaths", died, 0.5, 0.25, False, True) for died in (0, 0, 0, 0, 1)],
            "Lucky: 1 game in 16 goes this well.",
        ),
        ([Luck(0, "gold", 88, 100, 100)], "A little unlucky: 1 game in 9 goes this badly."),
        ([Luck(0, "gold", 900, 100, 1)], "Very lucky: fewer than 1 game in 1,000 goes this well."),
    ],
)
def test_luck_is_told_as_how_often_a_game_goes_so(lucks, words):
    seat = SeatReview("Ann")
    for luck in lucks:
        seat.add_luck(luck)
    assert sections(Review("score", "points", [seat]))["Luck"][0].detail == words


def test_a_turn_of_several_actions_is_one_choice():
    match = wartable.new("battleship", seed=1, size=5, fleet=(2, 2))
    for action in ("place A1 across", "place A3 across", "auto"):
        match.play(action)
    found = review(match)
    assert [seat.choices for seat in found.seats] == [1, 1]
    assert [move for move, _ in found.standings] == [0, 2, 3]


def test_the_terminal_gives_hints_odds_and_a_review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = ("--seed", 1, "--players", "human,classic", "--data", tmp_path)
    typed = ["Ann", "3", "odds", "odds", "hint", "1,1", "save game.json"]
    ran = piped("play", "field", *flags, typed=typed)
    for told in ("60", "Odds are off", "Odds are on", "Hint: "):
        assert told in ran.out
    assert wartable.load("game.json").assists == {"hint"}
    reviewed = piped("review", "game.json").out
    for title in ("Turning points", "The expert would have played", "Play", "Luck"):
        assert f"\n{title}\n" in reviewed
