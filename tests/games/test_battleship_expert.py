"""Battleship's expert, heat map, hints and review."""

import re
from itertools import chain
from math import sqrt
from statistics import fmean

import pytest
from support.games import SIGMAS, sample_size, simulate

import wartable
from wartable.analysis.review import review
from wartable.engine.dice import Seed
from wartable.games.battleship.ai.chances import ExactCounter, Sampler
from wartable.games.battleship.ai.tracking_grid import TrackingGrid
from wartable.games.battleship.ui.dialogue import BattleshipDialogue

FIVE = {"fleet": (5, 4, 3, 3, 2)}


def solo(*shots, seed=1, **options):
    match = wartable.new("battleship", seed=seed, solo=True, **options)
    for shot in shots:
        match.play(shot)
    return match


def played_out(match, player):
    while not match.outcome:
        match.play(match.bot_move(player))
    return match


@pytest.mark.parametrize(("size", "fleet", "layouts"), [(4, (3, 2), 264), (5, (4, 3, 2), 9_024)])
def test_small_seas_have_the_published_numbers_of_layouts(size, fleet, layouts):
    odds = solo(size=size, fleet=fleet).odds(0)
    assert odds.figures["layouts"] == layouts
    assert "about" not in odds.summary
    assert sum(odds.figures["cells"].values()) == pytest.approx(sum(fleet))


def test_the_five_ships_have_the_published_chances():
    sampler, samples = Sampler(TrackingGrid(solo(**FIVE).view(0), 0)), sample_size(200_000, 3_000)
    assert sampler.run(samples, Seed.of(1).dice(0, 0))
    chances = sampler.chances()
    for cells, figure in ((0, 9, 90, 99), 0.0800), ((44, 45, 54, 55), 0.2136):
        assert fmean(chances[at] for at in cells) == pytest.approx(figure, abs=1 / sqrt(samples))


@pytest.mark.parametrize("touching", [True, False])
def test_sampling_agrees_with_counting_among_hits_and_wrecks(touching):
    layout = ["B2 across 3", "B4 down 2", "E4 down 2", "F1 across 1"]
    match = solo(
        "C2", "B4", "F1", "D4", layouts=[layout], touching=touching, size=6, fleet=(3, 2, 2, 1)
    )
    grid, samples = TrackingGrid(match.view(0), 0), sample_size(100_000, 3_000)
    counter, sampler = ExactCounter(grid), Sampler(grid)
    assert counter.run(1_000_000)
    assert sampler.run(samples, Seed.of(1).dice(0, 0))
    assert sampler.chances() == pytest.approx(counter.chances(), abs=3 / sqrt(samples))


@pytest.mark.parametrize("touching", [True, False])
@pytest.mark.parametrize("player", ["random", "expert"])
def test_chances_come_true_in_play_and_luck_averages_to_nothing(player, touching):
    bands = [[], [], []]
    for seed in range(sample_size(40, 3)):
        match = solo(seed=seed, touching=touching, size=5, fleet=(3, 2, 1))
        while not match.outcome:
            shot = match.bot_move(player)
            chance = match.odds(0).figures["cells"][shot]
            is_hit = match.play(shot)[0]["result"] != "miss"
            assert chance != 1 - is_hit
            bands[(chance > 0.2) + (chance > 0.4)].append((is_hit, chance))
    for band in *bands, list(chain(*bands)):
        spread = sqrt(sum(chance * (1 - chance) for _, chance in band))
        assert abs(sum(is_hit - chance for is_hit, chance in band)) <= SIGMAS * spread + 1e-9


@pytest.mark.parametrize(
    ("options", "mean", "spread"), [(FIVE, 44.4, 9), ({"touching": False}, 57.3, 8), ({}, 84.3, 13)]
)
def test_the_experts_strength(options, mean, spread):
    games = sample_size(200, 4)
    shots = simulate("battleship", ["expert"], games, solo=True, **options)["shots"]
    assert fmean(shots) < mean + 3 * spread / sqrt(games)


CROWDED = [
    {"size": 2, "fleet": (1, 1, 1, 1)},
    {"size": 6, "fleet": (2,) * 18},
    {"size": 7, "fleet": (1,) * 16, "touching": False},
    {"size": 26, "fleet": (26, 25)},
]


@pytest.mark.parametrize("options", CROWDED)
def test_extreme_seas_get_odds_and_are_finished_after_random_shots(options):
    match = solo(**options)
    for _ in range(options["size"] ** 2 // 3):
        match.play(match.bot_move("random"))
    assert match.odds(0).summary
    assert match.hint().action in match.legal()
    assert played_out(match, "expert").outcome.winner == 0


def test_a_line_of_hits_is_followed_to_its_one_open_end():
    match = solo("A1", "B1", size=5, fleet=(3,), layouts=[["A1 across 3"]])
    hint = match.hint()
    assert (hint.action, hint.reason) == ("C1", "There must be a ship there.")


def test_the_search_starts_where_the_most_berths_cross():
    hint = solo(size=3, fleet=(2,)).hint()
    assert hint.action == "B2"
    assert "4 places" in hint.reason
    assert "hits 33%" in hint.reason


def test_the_water_round_a_wreck_is_spared_when_ships_may_not_touch():
    layout = ["B1 across 1", "C3 across 1"]
    match = solo("B1", "A3", "B3", size=3, fleet=(1, 1), touching=False, layouts=[layout])
    assert match.bot_move("expert") == "C3"


def test_advice_is_the_same_whatever_is_hidden_and_whoever_is_to_move():
    own = ["A1 across 3", "A3 down 2"]
    advice = []
    for seed, hidden in enumerate([["C3 across 3", "A1 down 2"], ["C2 down 3", "A5 across 2"]]):
        match = wartable.new("battleship", seed=seed, size=6, fleet=(3, 2), layouts=[own, hidden])
        match.play("C3")
        advice.append((match.hint(), match.odds(0), match.odds(1)))
    assert advice[0] == advice[1]
    hint, movers, others = advice[0]
    assert "the hit at C3" in hint.reason
    assert (movers.figures["sea"], len(movers.figures["cells"])) == (1, 35)
    assert (others.figures["sea"], len(others.figures["cells"])) == (0, 36)


def test_a_review_tells_play_from_luck():
    match = solo("A1", seed=1, size=5, fleet=(3,))
    [found] = review(match)
    [moment], [misses] = found.moments(), found.luck
    assert (moment.played, moment.lesson.better) == (("A1",), ("C3",))
    assert moment.lesson.detail.endswith("was 20% at C3, and 6.7% at A1.")
    assert misses.expected == pytest.approx(28 / 30)


def fixed(ships, preset):
    lengths = wartable.new("battleship", preset=preset).options.fleet
    words = [f"{ship[:-1]} {'across' if ship[-1] == 'a' else 'down'}" for ship in ships.split()]
    return [f"{berth} {length}" for berth, length in zip(words, lengths, strict=True)]


TRICKS = [
    ("five-ship", "A1a J1d A10a A4d I10a"),  # round the edge
    ("five-ship", "A1a A2a A3a A4a D3a"),  # in a corner
    ("five-ship", "C4a C5a C6a C7a F6a"),  # clustered
    ("standard", "A1a J2d A10a A4d F1a F10a J10a J7a A8a I1a"),
    ("standard", "A1a A2a A3a A4a C4a D2d J10a J1a A10a F7a"),
    ("standard", "D4a D5a D6a D7a F7a G5d C4a C5a C6a C7a"),
    ("spaced", "A1a J1d A10a A4d F1a F10a J10a J7a A8a J5a"),
    ("spaced", "A1d C1d A6d C5d C8d E1d J10a J1a G6a F9a"),
    ("spaced", "C3a C5a C7a G5d H3a C9a I7a I9a F9a A5a"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "ships"), TRICKS)
def test_no_edge_corner_or_clustered_fleet_wins_over_60_games_in_100(preset, ships, calibrating):
    fleet, games, won = fixed(ships, preset), 1_000 if calibrating else sample_size(100, 2), 0
    for seat, layouts in enumerate([[fleet], [[], fleet]]):
        results = simulate("battleship", ["expert"] * 2, games, preset=preset, layouts=layouts)
        won += results["winner"].count(seat)
    assert won / (2 * games) < 0.6 + (0 if calibrating else 1 / sqrt(2 * games))


def test_the_experts_shots_say_nothing_of_its_own_fleet():
    shots = []
    for own in ["A1 across 3", "A3 down 2"], ["C2 down 3", "A5 across 2"]:
        options = {"size": 6, "fleet": (3, 2), "layouts": [own, ["A1 down 3", "C1 down 2"]]}
        matches = [wartable.new("battleship", seed=seed, **options) for seed in range(20)]
        shots.append([match.bot_move("expert") for match in matches])
    assert shots[0] == shots[1]
    assert len(set(shots[0])) > 8


@pytest.mark.parametrize("options", CROWDED)
def test_the_expert_and_a_hint_can_hide_a_fleet_in_an_extreme_sea(options):
    match = wartable.new("battleship", seed=1, **options)
    for action in match.hint().actions:
        match.play(action)
    assert match.to_move == 1
    assert played_out(match, "expert").outcome.winner is not None


def test_the_terminal_draws_the_chances_as_digits():
    match = solo(size=3, fleet=(2,))
    dialogue = BattleshipDialogue(match.game, screen=None)
    dialogue.names, dialogue.people, dialogue.odds = ["Ada"], [0], match.odds(0)
    lines = [line.plain.split() for line in dialogue.picture(match.view(0), 0)]
    assert ["2", "25", "33", "25"] in lines


def test_odds_own_up_when_few_samples_fit():
    match = solo(size=20, fleet=(3,) * 50)
    for _ in range(150):
        match.play(match.bot_move("random"))
    assert "crowded" in match.odds(0).summary
    assert "%" not in match.odds(0).summary


def test_the_terminal_draws_a_ranking_with_no_percentages():
    match = solo(size=3, fleet=(2,), layouts=[["A1 down 2"]])
    dialogue = BattleshipDialogue(match.game, screen=None)
    dialogue.names, dialogue.people, dialogue.odds = ["Ada"], [0], match.odds(0)
    picture = "\n".join(line.plain for line in dialogue.picture(match.view(0), 0))
    assert "9 looks best" in picture
    assert not re.search(r"%|\d\d", picture)
