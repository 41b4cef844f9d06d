"""Every figure that Battleship shows, held against play."""

import re
from math import sqrt
from statistics import fmean, stdev

import pytest
from support.games import SIGMAS, sample_size, state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.advice import advice_dice
from wartable.engine.bots import Seat
from wartable.games.battleship.ai.analysis import NOTABLE
from wartable.games.battleship.ui.page import PAGE

pytestmark = pytest.mark.slow

OPPONENTS = ["random", "hunter", "expert"]
PRESETS = ["standard", "spaced", "five-ship"]
ROUNDING = 0.0051


def after(shots, players, seed, **options):
    """A match after so many shots, or None if it ends sooner."""
    match = wartable.new("battleship", seed=seed, **options)
    for _ in range(shots + 2 * (match.seats - 1)):
        match.play(match.bot_move(players[match.to_move]))
        if match.outcome:
            return None
    return match


def played_out(match, *players):
    while not match.outcome:
        match.play(match.bot_move(players[match.to_move]))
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
def test_odds_hint_and_review_agree_and_their_chances_come_true(opponent):
    hinted, likeliest, faulted = [], [], []
    for seed in range(sample_size(90, 3)):
        match = after(seed * 7 % 90, ("hunter", opponent), seed, preset=PRESETS[seed % 3])
        if match is None:
            continue
        odds, hint = match.odds(match.to_move), match.hint()
        cells, analyst = odds.figures["cells"], match.analyst
        best = max(cells, key=cells.get)
        assert odds.summary.startswith(best)
        assert figures(odds.summary) == pytest.approx([cells[best]], abs=ROUNDING)
        if "must be" not in hint.reason and "rough" not in odds.summary:
            differs = cells[best] - cells[hint.action] >= NOTABLE
            named = [cells[one] for one in (hint.action, best)[: 1 + differs]]
            assert figures(hint.reason) == pytest.approx(named, abs=ROUNDING)
            assert not differs or f"{best} hits" in hint.reason

        seat, careless = (
            Seat(state_of(match), match.to_move, advice_dice()),
            match.bot_move("random"),
        )
        costs = [
            analyst.cost(seat, analyst.actions.index(cell), analyst.actions.index(hint.action))
            for cell in (best, match.bot_move("expert"), careless)
        ]
        assert costs[:2] == [0, 0]
        if costs[2]:
            assert costs[2] == pytest.approx(100 * (cells[hint.action] - cells[careless]))
            faulted.append((cells[careless], would_hit(match, careless)))
        hinted.append((cells[hint.action], would_hit(match, hint.action)))
        likeliest.append((cells[best], would_hit(match, best)))
    assert len(faulted) >= sample_size(30, 0)
    for forecasts in hinted, likeliest, faulted:
        assert_come_true(forecasts)


@pytest.mark.parametrize("preset", PRESETS)
def test_cells_that_mirror_each_other_get_nearly_the_same_chance(preset):
    chances = list(
        wartable.new("battleship", preset=preset, solo=True).odds(0).figures["cells"].values()
    )
    gaps = [abs(one - other) for one, other in zip(chances, reversed(chances), strict=True)]
    assert fmean(gaps) < sample_size(0.015, 0.15)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_chance_to_win_comes_true_when_experts_take_over(preset):
    forecasts = {opponent: [] for opponent in OPPONENTS}
    for seed in range(10_000, 10_000 + sample_size(450, 3)):
        opponent = OPPONENTS[seed % 3]
        if match := after(30 + seed % 61, ("hunter", opponent), seed, preset=preset):
            chance = match.analyst.standing(state_of(match), advice_dice()) / 100
            won = played_out(match, "expert", "expert").outcome.winner == 0
            forecasts[opponent].append((chance, won) if chance > 0.5 else (1 - chance, not won))
    every = [one for own in forecasts.values() for one in own]
    for some in *forecasts.values(), [one for one in every if one[0] > 0.7]:
        assert_come_true(some)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_expected_score_is_within_three_shots_when_the_expert_takes_over(preset):
    errors = []
    for seed in range(sample_size(150, 4)):
        if match := after(seed % 45, [OPPONENTS[seed % 3]], seed, preset=preset, solo=True):
            expected = match.analyst.standing(state_of(match), advice_dice())
            errors.append(played_out(match, "expert").outcome.scores[0] - expected)
    assert abs(fmean(errors)) < 3 + 2 * stdev(errors) / sqrt(len(errors))


def test_the_figures_say_what_they_assume():
    duel, solo = after(1, OPPONENTS, 1, size=4, fleet=(2,)), wartable.new("battleship", solo=True)
    assert duel.odds(0).summary.endswith("if the fleet was placed at random.")
    assert duel.analyst.standing_name().endswith("with expert play on both sides")
    assert solo.analyst.standing_name().endswith("with expert play")


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_a_review_never_faults_the_expert_and_counts_the_hits_made(opponent):
    small, luck = {"size": 6, "fleet": (3, 2, 1), "touching": False}, []
    for seed in range(sample_size(6, 1)):
        match = played_out(wartable.new("battleship", seed=seed, **small), "expert", opponent)
        found = review(match)
        assert found.seats[0].cost == 0
        hits = [int(str(told).split()[0]) for told in PAGE.statistics(match)["Hits"]]
        assert [sum(one.actual for one in seat.luck) for seat in found.seats] == hits
        luck += found.seats[1].luck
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
