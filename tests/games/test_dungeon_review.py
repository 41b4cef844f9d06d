"""Dungeon's review, against games whose mistakes are known."""

import re
from random import Random

import pytest
from support.games import sample_size

import wartable
from wartable.analysis.review import review
from wartable.analysis.review_text import story

VAULT = {"preset": "vault"}
PLAIN = {"critical": 0, "enemy_critical": 0, "enemy_potions": 0, "enemy_health": 800}
SMALL = {"width": 5, "height": 5, "enemies": 7, "piles": 4}
RISKY = [
    SMALL | {"health": 350, "potions": 0},
    SMALL | {"health": 200, "potions": 1, "loot": 400},
    SMALL | {"health": 250, "potions": 2, "potion_heal": 70, "wrap_sight": True},
]


def played(picture, moves="", seed=1, **options):
    match = wartable.new("dungeon", seed=seed, map=picture.split(), **options)
    for move in moves.split():
        match.play(move)
    return match


def finished(match, choose=lambda match: match.bot_move("expert")):
    while not match.outcome:
        match.play(choose(match))
    return match


def reviewed(match):
    return review(match, [0])[0]


def is_dead(match):
    return match.view(0)["player"]["health"] == 0


@pytest.mark.parametrize(
    ("picture", "move", "options", "words"),
    [
        ("G- PF", "right", {}, "About 400 gold was still on the map, and all of it needed no"),
        ("GGGGG GGGGG GGGGG ----- PF---", "right", {}, "About 6,000 gold was still on the map"),
        ("--GG- ----- P---F", "left", {}, "into fog, and the finish was there. About 800 gold"),
        ("E- PF", "right", {"loot": 900}, "900 gold was still on the map. Your chance to win"),
    ],
)
def test_leaving_at_the_first_step_is_a_mistake(picture, move, options, words):
    [moment] = reviewed(played(picture, move, **options)).moments()
    assert (moment.move, moment.lesson.headline) == (1, "You left too early.")
    assert words in moment.lesson.detail


@pytest.mark.parametrize(
    ("picture", "moves", "options"),
    [
        ("----- ----- PF---", "up up right right down down left", {}),
        ("PFGF", "right", {}),
        ("E- PF", "right", {"loot": 400, "health": 200, "potions": 0}),
        ("EE PF", "up fight drink" + " attack" * 10 + " down right", PLAIN | {"health": 9_000}),
        ("GG PF", "up right down", {}),
    ],
)
def test_where_no_choice_loses_gold_there_is_no_mistake(picture, moves, options):
    match = played(picture, moves, **options)
    assert match.outcome.winner == 0
    assert reviewed(match).mistakes == []


@pytest.mark.parametrize("options", [{}, VAULT, *RISKY])
def test_the_expert_makes_no_mistake(options):
    for seed in range(sample_size(4, 1)):
        match = finished(played("", seed=seed, **options))
        found = reviewed(match)
        assert found.mistakes == []
        assert (found.sound_death is not None) == is_dead(match)


def test_a_death_after_a_sound_choice_is_bad_luck_with_its_chance():
    matches = (played("PEFE", "right", seed, health=400, potions=0) for seed in range(50))
    match = next(one for one in matches if is_dead(finished(one)))
    chance = played("PEFE", "right", health=400, potions=0).odds(0).figures["win"]
    verdict = story(match, reviewed(match)).verdict
    assert "no clear mistake. Your death was bad luck." in verdict
    assert f"your chance to win it was {chance:.0%}." in verdict


def test_a_death_on_a_forced_move_is_told_though_the_fight_began_before_the_practice():
    match = played("PEF", "right fight", health=100, potions=0, **PLAIN)
    match.begin_practice(0, 1)
    assert story(match, reviewed(finished(match))).verdict.endswith(
        "You had no choice to make. You died in a fight. You had no potion, so you could only "
        "attack. Before your last move, your chance to win was 0%."
    )


@pytest.mark.parametrize("gold", [0, 2_000])
def test_a_needless_fight_is_named_as_the_cause_of_death(gold):
    match = finished(played("E- PF", "up fight", health=100, potions=0, gold=gold))
    [moment] = reviewed(match).moments()
    assert (moment.move, moment.lesson.better, moment.lesson.is_fatal) == (2, ("decline",), True)


def test_a_hopeless_fight_is_named_though_the_finish_is_unseen():
    rows = "----- ---F- ----- ----- PE---"
    match = finished(played(rows, "right fight", health=100, potions=0))
    [moment] = reviewed(match).moments()
    assert (moment.move, moment.lesson.is_fatal) == (2, True)


@pytest.mark.parametrize("options", [PLAIN | {"health": 240}, {"health": 350}])
def test_a_death_with_potions_unused_is_not_bad_luck(options):
    matches = (played("PEFE", "right fight", seed, **options) for seed in range(50))
    fought = (finished(one, lambda one: one.legal()[0]) for one in matches)
    match = next(one for one in fought if is_dead(one))
    found = reviewed(match)
    [moment] = found.moments()
    assert (moment.lesson.better, moment.lesson.is_fatal) == (("drink",), True)
    assert moment.move >= match.move_count - 1
    assert found.sound_death is None


@pytest.mark.parametrize("seed", range(sample_size(3, 1)))
def test_one_blunder_late_in_a_long_game_is_named_first_at_its_own_move(seed):
    match = played("", seed=seed, enemy_potions=0, enemy_damage=65, **VAULT)
    while match.move_count < 200 or not (match.view(0)["in_danger"] and "drink" in match.legal()):
        match.play(match.bot_move("expert"))
    assert match.hint().action == "drink"
    match.play("attack")
    move = match.move_count
    assert reviewed(finished(match)).moments()[0].move == move


@pytest.mark.parametrize("options", RISKY)
def test_every_death_is_explained_and_no_figure_exceeds_the_map(options):
    worth, deaths = 2_000 + 4 * 500 + 7 * options.get("loot", 0), 0
    for seed in range(sample_size(12, 3)):
        dice, match = Random(seed), played("", seed=seed, **options)
        while not match.outcome:
            match.play(match.bot_move(dice.choice(["expert", "random"])))
        found = reviewed(match)
        is_blamed = any(one.lesson.is_fatal for one in found.moments())
        assert is_blamed + (found.sound_death is not None) == is_dead(match)
        deaths += is_dead(match)
        for one in found.mistakes:
            assert one.lesson.better != one.played
            figures = re.findall(r"([\d,]+) gold", one.lesson.detail)
            assert all(int(figure.replace(",", "")) <= worth for figure in figures)
    assert deaths
