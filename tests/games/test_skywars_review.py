"""Sky Wars' review, against known truths. Pictures are as in test_skywars.py."""

import pytest
from games.test_skywars import MINES, sky
from games.test_skywars_advice import SKIES, risk_of
from support.games import SIGMAS, sample_size, state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.analyst import Choice
from wartable.engine.bots import Seat
from wartable.words import percent


def lesson_for(match, action):
    before = state_of(match).copy()
    match.play(action)
    seat = Seat(before, 0, before.dice)
    return match.analyst.judge(Choice(seat, [match.rules.numbers[action]], state_of(match)))


def flight(player, seed, **options):
    """A finished match, and the risks of its last move and of the expert's choice there."""
    match = wartable.new("skywars", seed=seed, **options)
    while not match.outcome:
        before = state_of(match).copy()
        match.play(action := match.bot_move(player))
    seat = Seat(before, 0, before.dice)
    figures, hint = match.analyst.odds(seat).figures, match.analyst.hint(seat)
    return match, risk_of(action, figures), risk_of(hint.action, figures)


def test_a_flight_into_certain_death_is_told_with_its_risk():
    match = sky("333 3M3 .33", steer=True, aggressive_moves=0, enemies=MINES)
    lesson = lesson_for(match, "west passive")
    assert lesson.is_fatal
    assert lesson.detail == (
        "The chance of being destroyed was 100%. "
        "If you had flown southwest and been passive, it would have been 0%."
    )


def test_a_death_with_no_way_out_is_neither_a_mistake_nor_bad_luck():
    lesson = lesson_for(sky("33 3M", steer=True, enemies=MINES), "west passive")
    assert (lesson.headline, lesson.better) == ("A crowded sky ended your flight.", ())


def test_an_aggressive_move_in_safety_is_wasted_only_if_they_are_limited():
    picture = "1... .... .... ...M"
    match = sky(picture, spawn_chance=1 / 3, steer=True, aggressive_moves=2)
    lesson = lesson_for(match, "west aggressive")
    assert (lesson.headline, lesson.better) == ("You wasted an aggressive move.", ("west passive",))
    assert lesson.cost >= match.analyst.least_cost
    assert lesson_for(sky(picture, steer=True), "west aggressive") is None


@pytest.mark.parametrize("allowed", [None, 10**6, 5])
def test_where_the_modes_are_alike_no_move_is_a_mistake(allowed):
    for seed in range(10):
        match, *_ = flight("random", seed, aggressive_limit=2, aggressive_moves=allowed)
        assert review(match)[0].mistakes == []


@pytest.mark.parametrize("options", SKIES.values(), ids=SKIES)
@pytest.mark.parametrize("player", ["level1", "expert"])
def test_a_death_is_blamed_just_when_the_expert_was_safer(player, options):
    for seed in range(sample_size(6, 1)):
        match, risk, experts = flight(player, seed, **options)
        [found] = review(match)
        fatal = [one for one in found.moments() if one.lesson.is_fatal]
        assert bool(fatal) == (experts == 0 or risk - experts >= 0.01)
        assert player != "expert" or not found.mistakes
        [death] = fatal or [found.sound_death]
        assert death.move == match.step_count
        assert percent(risk) in death.lesson.detail


def test_a_death_on_a_forced_move_is_told_with_its_risk():
    match, risk, _ = flight("passive", 1, aggressive_moves=0)
    death = review(match)[0].sound_death
    assert death.move == match.step_count
    assert death.lesson.detail == (
        "You had no aggressive moves left, "
        f"and your last move's chance of death was {percent(risk)}."
    )


@pytest.mark.parametrize(
    ("name", "earliest"), [*((name, 0) for name in SKIES), ("standard", 200), ("pilot", 200)]
)
def test_one_needless_risk_is_the_only_mistake_in_an_experts_flight(name, earliest):
    for seed in range(100):
        match, planted = wartable.new("skywars", seed=seed, **SKIES[name]), None
        while not match.outcome:
            action = match.bot_move("expert")
            if not planted and match.step_count >= earliest:
                figures = match.odds(0).figures
                worst = max(match.legal(), key=lambda one: risk_of(one, figures))
                if risk_of(worst, figures) > risk_of(action, figures) + 0.08:
                    action, planted = worst, match.step_count + 1
            match.play(action)
        if planted:
            assert [one.move for one in review(match)[0].mistakes] == [planted]
            return
    pytest.fail("No flight had a risk to take.")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["standard", "heavy pilot", "fleet"])
def test_a_death_is_as_unlucky_as_the_review_says(name):
    games, rare = sample_size(150, 10), 0
    for seed in range(games):
        [found] = review(flight("level1", seed, **SKIES[name])[0])
        deaths = next(one for one in found.luck if one.what == "deaths")
        rare += deaths.sigmas() > 0 and deaths.rarity() <= 0.2
    assert rare / games == pytest.approx(0.2, abs=SIGMAS * (0.16 / games) ** 0.5)
