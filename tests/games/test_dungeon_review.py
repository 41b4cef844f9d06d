"""Dungeon's review: its figures against play, and its agreement with the odds and the hint."""

from random import Random
from statistics import fmean

import pytest
from support.games import assert_mean, sample_size, state_of

import wartable
from wartable.analysis.review import review
from wartable.analysis.review_text import sections
from wartable.engine.advice import advice_dice
from wartable.engine.bots import Seat, ask
from wartable.engine.dice import PLAY, Seed
from wartable.games.dungeon.rules import ACTIONS
from wartable.words import percent

pytestmark = pytest.mark.slow

SHARE = 0.04  # of the gold at stake, by which an estimate may miss


def played(*moves, seed=1, **options):
    match = wartable.new("dungeon", seed=seed, **options)
    for move in moves:
        match.play(move)
    return match


def cost(match, action):
    seat = Seat(state_of(match), 0, advice_dice())
    return match.analyst.cost(seat, ACTIONS.index(action), ACTIONS.index(match.hint().action))


def scores(match, first=None):
    """The expert's, with new dice each time. After a given move, the fog is drawn anew too."""
    expert, found = match.game.bot("expert"), []
    for game in range(sample_size(400, 25)):
        state = state_of(match).copy()
        state.dice = Seed.of(game).dice(PLAY, 0)
        if first:
            state = state.guess(0, state.dice)
            state.apply(ACTIONS.index(first))
        while not state.over:
            state.apply(ask(expert, Seat(state, 0, advice_dice())))
        found.append(state.score(0))
    return found


def test_a_review_charges_for_gold_left_behind_and_ends_on_the_score():
    found = review(played("right", map=["G-", "PF"]))
    assert [(one.expert, one.cost) for one in found.alternatives] == [("up", 400)]
    assert found.standings == [(0, 2_400), (1, 2_000)]


def test_a_review_charges_for_a_reckless_fight():
    [mistake] = review(played("up", "fight", map=["E-", "PF"], health=100, potions=0)).alternatives
    assert mistake.expert == "decline"
    assert mistake.cost == pytest.approx(2_000, abs=100)


def test_a_hopeless_fight_costs_the_game_though_the_finish_is_unseen(shared_data):
    rows = (shared_data / "map.txt").read_text().split()
    match = played("up", "right", "up", "up", seed=4, map=rows, health=100, potions=0)
    assert match.hint().action == "decline"
    match.play("fight")
    [mistake] = review(match).alternatives
    assert (mistake.move, mistake.expert) == (5, "decline")
    assert mistake.cost > match.view(0)["gold"]
    assert "<0.1% of the time" in mistake.reason


def test_a_wasted_potion_is_pointed_out_even_when_it_was_spare():
    [mistake] = review(played("right", "fight", "drink", map=["PEFE"])).alternatives
    assert (mistake.played, mistake.expert) == ("drink", "attack")
    assert "waste 500 of its 500" in mistake.reason


@pytest.mark.parametrize(
    ("picture", "options"),
    [
        ("", {}),
        ("", {"health": 350, "potions": 0}),
        ("", {"health": 100, "potions": 0}),
        ("", {"width": 5, "height": 5, "enemies": 10, "piles": 4, "loot": 400, "potions": 1}),
        ("PEEFEE", {"health": 600, "potions": 0}),
        ("PEEFEE", {"health": 500, "potions": 1}),
        ("PEGEFEGE", {"potions": 0, "wrap_sight": True}),
        ("PFEGE", {"health": 200, "potions": 0}),
        ("PFGF", {}),
    ],
)
def test_the_expected_score_is_what_the_expert_scores(picture, options):
    match = played(map=picture.split(), **options)
    [(_, standing)] = review(match).standings
    assert_mean(scores(match), standing, margin=SHARE / 2 * max(standing, 2_000))


@pytest.mark.parametrize(
    ("picture", "moves", "options", "mistake"),
    [
        ("E- PF", ["up"], {"health": 350, "potions": 0}, "fight"),
        ("EG PF", ["up"], {"health": 200, "potions": 1}, "fight"),
        ("PEFE", ["right", "fight"], {"health": 250, "potions": 1}, "drink"),
        ("PEEF", ["right", "fight"], {"health": 400, "potions": 1, "loot": 400}, "drink"),
        ("PEFE", ["right", "fight", *["attack"] * 6], {"health": 200, "potions": 4}, "attack"),
    ],
)
def test_a_cost_is_what_the_move_loses_in_play(picture, moves, options, mistake):
    match = played(*moves, map=picture.split(), wrap_sight=True, **options)
    best, worse = scores(match, match.hint().action), scores(match, mistake)
    losses = [good - bad for good, bad in zip(best, worse, strict=True)]
    assert fmean(losses) > 0
    assert_mean(losses, cost(match, mistake), margin=SHARE / 2 * 2_000)


def decisions(games):
    """Positions before and in fights, from games that mix the expert's moves with random ones."""
    for seed in range(games):
        dice = Random(seed)
        options = {"health": dice.choice([100, 250, 400, 1_000]), "potions": dice.choice([0, 1, 3])}
        match = played(seed=seed, width=5, height=5, enemies=7, piles=4, **options)
        while not match.outcome and match.move_count < 60:
            if match.view(0)["phase"] != "walking" and len(match.legal()) > 1:
                yield match
            match.play(match.bot_move("expert" if dice.random() < 0.5 else "random"))


def test_the_odds_the_hint_and_the_review_agree():
    checked = []
    for match in decisions(sample_size(40, 3)):
        odds, hint = match.odds(0).figures, match.hint()
        [other] = set(match.legal()) - {hint.action}
        loss = cost(match, other)
        assert loss >= 0
        if other == "fight" and odds["win"] < 0.5:
            assert loss > 0
            assert percent(odds["win"]) in hint.reason
            checked.append("a likely death")
        elif other in ("attack", "drink"):
            edge = odds[hint.action] - odds[other]
            assert edge > -0.003
            if edge > 0.01 and match.analyst.standing(state_of(match), None) > 1_000:
                assert loss > 0
                checked.append("worse odds")
        checked.append("a position")
    assert len(checked) > sample_size(300, 10)
    assert len(set(checked)) >= sample_size(3, 1)


def test_the_expected_score_does_not_drift_as_the_expert_plays():
    changes = []
    for seed in range(sample_size(30, 5)):
        match = played(seed=seed, width=5, height=5, enemies=4, piles=3, health=400, potions=0)
        while not match.outcome:
            match.play(match.bot_move("expert"))
        found = review(match)
        assert found.alternatives == []
        changes.append(found.standings[-1][1] - fmean(value for _, value in found.standings[:9]))
    assert_mean(changes, 0, margin=SHARE / 2 * 3_000)


def test_the_review_speaks_to_the_player_as_the_story_does():
    match = played("up", "right", "down", map=["GG", "-F"], pile_gold=400)
    parts = sections(review(played("right", map=["GG", "-F"], pile_gold=400)))
    [mistake] = parts["The expert would have played"]
    assert mistake.text == "Move 1: You chose right, but up was better."
    assert mistake.detail.startswith("That cost about 800 gold.")
    remarks = [one for part in sections(review(match)).values() for one in part]
    assert "Gold in piles: 800, against 800 expected." in [one.text for one in remarks]
    assert not any("Player" in one.text + one.detail for one in remarks)
