"""Each game's levels are a ladder: every step is felt, and none is a wall."""

from itertools import pairwise
from math import sqrt

import pytest
from support.games import sample_size

import wartable
from wartable.engine.analyst import analyst_for
from wartable.engine.registry import find_game
from wartable.games.dungeon.ai.known_map import FAR_FOG, FOG, KnownMap
from wartable.games.dungeon.terrain import FINISH, GOLD

pytestmark = pytest.mark.slow

GAMES = ["field", "armies", "battleship", "dungeon", "skywars"]


def rows(name, players, games):
    preset = find_game(name).recommended
    run = wartable.simulate(name, players=players, games=games, seed=1, preset=preset, workers=1)
    return run.to_pandas()


def share_won(name, player, rival, games):
    """With the seats swapped. Alone, a win is the higher score on the same seed."""
    if wartable.new(name).seats == 1:
        ours, theirs = (rows(name, [one], games)["score"] for one in (player, rival))
        return (ours > theirs).mean()
    first, second = rows(name, [player, rival], games // 2), rows(name, [rival, player], games // 2)
    return ((first["winner"] == 0).mean() + (second["winner"] == 1).mean()) / 2


@pytest.mark.parametrize("name", GAMES)
def test_each_level_beats_the_one_below_in_60_to_88_games_of_100(name, calibrating):
    ladder, games = find_game(name).ladder, 2_000 if calibrating else sample_size(120, 6)
    slack = 0 if calibrating else 1 / sqrt(games)  # two standard errors
    assert 3 <= len(ladder) <= 8
    for weaker, stronger in pairwise(ladder):
        assert 0.6 - slack < share_won(name, stronger, weaker, games) < 0.88 + slack, stronger


@pytest.mark.parametrize("name", GAMES)
def test_the_top_level_plays_as_the_expert(name):
    seats, top = wartable.new(name).seats, find_game(name).ladder[-1]
    assert rows(name, [top] * seats, 2).equals(rows(name, ["expert"] * seats, 2))


def test_between_experts_the_even_preset_favours_no_seat(calibrating):
    games = 2_000 if calibrating else sample_size(150, 6)
    won = (rows("field", ["expert", "expert"], games)["winner"] == 0).mean()
    assert won == pytest.approx(0.5, abs=0.02 + 1 / sqrt(games))


def one_column(legal):
    return next(one for one in ["strike", *(f"capture 3,{y}" for y in range(1, 6))] if one in legal)


def safest_square(guess, legal):
    """Attacks only when every square is risky."""
    position = guess(0)
    odds = analyst_for(position.game, position.rules).odds(position.advised(0))
    risk, heading = min((risks["passive"], to) for to, risks in odds.figures["headings"].items())
    attack = f"{heading} aggressive"
    return attack if risk > 0.03 and attack in legal else f"{heading} passive"


def all_the_gold(guess, legal, view):
    """Fights whatever is in the way, and leaves when no gold is left or its potions run low."""
    player = view["player"]
    if "attack" in legal:
        return "drink" if player["health"] < 400 and "drink" in legal else "attack"
    if "fight" in legal:
        return "fight"
    known = KnownMap(guess(0)._state)
    is_done = known.shows_finish and (known.piles == 0 or player["potions"] < 2)
    route = None if is_done else known.route(1 << GOLD | 1 << FOG | 1 << FAR_FOG)
    return legal[(route or known.route(1 << FINISH)).direction]


PLAIN_PLANS = {
    "field": one_column,
    "armies": "aggressive",
    "battleship": "hunter",
    "dungeon": all_the_gold,
    "skywars": safest_square,
}


@pytest.mark.parametrize("name", GAMES)
def test_a_beginners_plain_plan_beats_the_first_level(name):
    assert share_won(name, PLAIN_PLANS[name], "level1", sample_size(40, 10)) > 0.5
