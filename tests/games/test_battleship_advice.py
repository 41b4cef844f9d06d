"""Every figure that Battleship shows, held against play."""

import re
from math import sqrt
from statistics import fmean

import pytest
from support.games import SIGMAS, sample_size

import wartable
from wartable.analysis.review import review
from wartable.games.battleship.ai.analysis import NOTABLE
from wartable.games.battleship.ui.page import PAGE

pytestmark = pytest.mark.slow

OPPONENTS = ["random", "hunter", "level3"]
PRESETS = ["standard", "spaced", "five-ship"]
ROUNDING = 0.0051


def seated(players, seed, **options):
    match = wartable.new("battleship", seed=seed, **options)
    match.assign_seats(match.names, players)
    return match


def after(shots, players, seed, **options):
    """A match after so many shots, or None if it ends sooner."""
    match = seated(players, seed, **options)
    while match.view(0)["placing"]:
        match.play(match.bot_move(players[match.to_move]))
    for _ in range(shots):
        match.play(match.bot_move(players[match.to_move]))
        if match.outcome:
            return None
    return match


def played_out(match):
    while not match.outcome:
        match.play(match.bot_move(match.players[match.to_move]))
    return match


def figures(words):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", words)]


def would_hit(match, cell):
    return match.copy().play(cell)[0]["result"] != "miss"


def assert_come_true(forecasts):
    """Each is a chance and whether the thing happened. They must be independent."""
    spread = sqrt(sum(chance * (1 - chance) for chance, _ in forecasts))
    surplus = sum(happened - chance for chance, happened in forecasts)
    assert abs(surplus) <= SIGMAS * spread + 1e-9


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_odds_and_hint_agree_and_their_chances_come_true(opponent):
    hinted, likeliest = [], []
    for seed in range(sample_size(90, 3)):
        match = after(seed * 7 % 90, ("hunter", opponent), seed, preset=PRESETS[seed % 3])
        if match is None:
            continue
        odds, hint = match.odds(match.to_move), match.hint()
        if "ranking" in odds.figures:
            assert "crowded" in odds.summary
            continue
        cells = odds.figures["cells"]
        best = max(cells, key=cells.get)
        assert odds.summary.startswith(best)
        assert figures(odds.summary) == pytest.approx([cells[best]], abs=ROUNDING)
        if "must be" not in hint.reason:
            differs = cells[best] - cells[hint.action] >= NOTABLE
            named = [cells[one] for one in (hint.action, best)[: 1 + differs]]
            assert figures(hint.reason) == pytest.approx(named, abs=ROUNDING)
            assert not differs or f"{best} hits" in hint.reason
        hinted.append((cells[hint.action], would_hit(match, hint.action)))
        likeliest.append((cells[best], would_hit(match, best)))
    for forecasts in hinted, likeliest:
        assert_come_true(forecasts)


@pytest.mark.parametrize("preset", PRESETS)
def test_cells_that_mirror_each_other_get_nearly_the_same_chance(preset):
    chances = list(
        wartable.new("battleship", preset=preset, solo=True).odds(0).figures["cells"].values()
    )
    gaps = [abs(one - other) for one, other in zip(chances, reversed(chances), strict=True)]
    assert fmean(gaps) < sample_size(0.015, 0.15)


@pytest.mark.parametrize(
    ("owner", "layouts"),
    [("human", []), ("expert", []), ("level5", []), ("bot:ann", []), ("hunter", [["A1 down 2"]])],
)
def test_a_fleet_that_may_not_lie_at_random_gets_a_ranking_and_no_figure(owner, layouts):
    match = seated((owner, "hunter"), 1, size=4, fleet=(2,), extra_shot=False, layouts=layouts)
    while match.view(0)["placing"]:
        match.play("auto")
    assert "%" in match.odds(0).summary
    match.play("D1")
    odds = match.odds(1)
    assert max(odds.figures["ranking"].values()) == 1
    assert "%" not in odds.summary + match.hint().reason
    while not match.outcome:
        match.play(match.legal()[-1])
    [found] = review(match, [1])
    assert not found.luck
    assert not any("%" in one.lesson.detail for one in found.mistakes)


def test_the_ranking_expects_more_ships_at_the_edge_than_chance_puts_there():
    shown = after(0, ("hunter", "expert"), 1, preset="five-ship").odds(0).figures
    assert shown["cells"]["A5"] < 0.85 * shown["cells"]["E5"]
    assert shown["ranking"]["A5"] > 0.9 * shown["ranking"]["E5"]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("players", [["expert"], ["expert", "expert"], ["expert", "level2"]])
def test_a_review_never_faults_the_expert(preset, players):
    for seed in range(sample_size(2, 0)):
        match = played_out(seated(players, seed, preset=preset, solo=len(players) == 1))
        assert review(match, [0])[0].mistakes == []


@pytest.mark.parametrize("rival", ["expert", "hunter"])
@pytest.mark.parametrize("size", [10, sample_size(18, 11)])
def test_one_wasted_shot_in_an_experts_game_is_named_first(size, rival):
    match = seated(["expert", rival], 1, size=size, touching=False)
    wasted = None
    while wasted is None:
        match.play(match.bot_move(match.players[match.to_move]))
        sea = match.view(0)["seas"][1]
        if match.to_move == 0 and len(sea["sunk"]) >= 3:
            below = [f"{ship[-1][0]}{int(ship[-1][1:]) + 1}" for ship in sea["sunk"]]
            wasted = next((cell for cell in below if cell in match.legal()), None)
    match.play(wasted)
    move = match.move_count
    [moment] = review(played_out(match), [0])[0].moments()
    assert (moment.move, moment.played) == (move, (wasted,))
    assert "next to a ship that you had sunk" in moment.lesson.detail


def test_no_shot_is_a_mistake_where_all_are_equal():
    match = played_out(seated(["random"], 1, solo=True, size=8, fleet=(1,) * 8))
    assert review(match)[0].mistakes == []


@pytest.mark.parametrize(
    ("shots", "headline", "better"),
    [
        (["B1", "E5"], "You left a damaged ship.", "C1"),
        (["C1", "D1", "C2"], "You fired where no ship could be.", "B1 E1"),
    ],
)
def test_a_hit_that_is_followed_badly_gets_a_lesson(shots, headline, better):
    match = wartable.new(
        "battleship",
        solo=True,
        size=6,
        fleet=(3, 2),
        touching=False,
        layouts=[["B1 across 3", "A5 down 2"]],
    )
    for shot in shots:
        match.play(shot)
    [moment] = review(match)[0].moments()
    assert (moment.move, moment.lesson.headline) == (len(shots), headline)
    assert moment.lesson.better[0] in better.split()


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_luck_counts_the_misses_made_and_averages_to_nothing(opponent):
    small, luck = {"size": 6, "fleet": (3, 2, 1), "touching": False}, []
    for seed in range(sample_size(12, 1)):
        match = played_out(seated(["hunter", opponent], seed, **small))
        [misses] = review(match, [0])[0].luck
        assert misses.actual == match.view(0)["seas"][1]["marks"].count("o")
        luck.append(misses)
    surplus = sum(one.actual - one.expected for one in luck)
    assert abs(surplus) <= SIGMAS * sqrt(sum(one.variance for one in luck))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("placed", [[], ["place B2 down"]])
def test_a_hint_places_all_the_ships_that_are_left(preset, placed):
    match = wartable.new("battleship", preset=preset)
    for action in placed:
        match.play(action)
    hint = match.hint()
    assert (hint.action, hint) == (hint.actions[0], match.hint())
    for action in hint.actions:
        assert match.to_move == 0
        match.play(action)
    assert match.view(0)["seas"][0]["ready"]


def test_a_hinted_fleet_cannot_be_learned_by_asking_for_another():
    match = wartable.new("battleship", seed=1)
    fleets = {match.hint().actions, wartable.new("battleship", seed=1).hint().actions}
    match.play("auto")
    assert len(fleets | {match.hint().actions}) == 3


@pytest.mark.parametrize("preset", PRESETS)
def test_the_page_is_given_a_legal_fleet_that_says_nothing_of_the_seed(preset):
    match, other = (wartable.new("battleship", seed=seed, preset=preset) for seed in (1, 2))
    assert PAGE.recap(match, None) is None
    for seat in 0, 1:
        assert PAGE.recap(match, seat) == PAGE.recap(other, seat)
        for action in PAGE.recap(match, seat)["placings"]:
            match.play(action)
        assert (match.view(seat)["seas"][seat]["ready"], PAGE.recap(match, seat)) == (True, None)


def test_the_result_counts_each_sides_shooting():
    layouts = [["A1 across 2", "A3 across 1"], ["A1 down 2", "C3 across 1"]]
    match = wartable.new("battleship", size=3, fleet=(2, 1), layouts=layouts)
    for shot in "A1", "A2", "B2", "C3", "C3":
        match.play(shot)
    assert PAGE.statistics(match) == {
        "Ships sunk": [2, 0],
        "Shots fired": [4, 1],
        "Hits": ["3 (75%)", "0 (0%)"],
        "Most hits in a row": [2, 0],
    }


def test_a_hinted_fleet_owes_nothing_to_the_other_fleet_or_the_seed(monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 7)
    hints = []
    for seed, secret in enumerate(["place A1 down", "place H8 across"]):
        match = wartable.new("battleship", seed=seed, fleet=[2])
        match.play(secret)
        hints.append(match.hint())
    assert hints[0] == hints[1]
