"""Dungeon, rule by rule."""

from pathlib import Path

import pytest
from support.commands import piped
from support.games import assert_mean, assert_shares, only, state_of

import wartable
from wartable import BadInput, IllegalMove

PLAIN = {"critical": 0, "enemy_critical": 0, "enemy_potions": 0, "enemy_health": 1_000}
ONE_BLOW = {"enemy_health": 1, "potion_drop": 0}


def dungeon(picture, *moves, seed=1, **options):
    match = wartable.new("dungeon", seed=seed, map=picture.split(), **options)
    for move in moves:
        match.play(move)
    return match


def fight(**options):
    return dungeon("PE-F", "right", "fight", **options)


def position(match):
    return tuple(match.view(0)["position"])


def picture(match):
    return " ".join(match.view(0)["rows"])


def player(match, *keys):
    return tuple(match.view(0)["player"][key] for key in keys)


@pytest.mark.parametrize(
    ("moves", "end"),
    [
        ("up", (1, 2)),
        ("right", (2, 3)),
        ("left", (3, 3)),
        ("down", (1, 1)),
        ("down up", (1, 3)),
        ("left right", (1, 3)),
    ],
)
def test_walking_starts_bottom_left_and_wraps_at_every_edge(moves, end):
    assert position(dungeon("--- -F- P--", *moves.split())) == end


def test_sight_is_the_eight_neighbours_and_does_not_wrap():
    assert picture(dungeon("G--F E--- -G-E P--G")) == "#### #### -G## P-##"


def test_sight_wraps_when_asked_to():
    assert picture(dungeon("G--F E--- -G-E P--G", wrap_sight=True)) == "G-#F #### -G#E P-#G"


@pytest.mark.parametrize(("memory", "drawn"), [(False, "#---# #-P-#"), (True, "G---# --P-#")])
def test_cells_left_behind_go_dark_unless_remembered(memory, drawn):
    assert picture(dungeon("G---F P----", "right", "right", memory=memory)) == drawn


def test_what_is_remembered_does_not_depend_on_when_the_map_is_looked_at():
    moves, rows = ["up", "up", "right", "right", "right"], "-----F ------ ------ P-----"
    watched = dungeon(rows, memory=True)
    for move in moves:
        watched.play(move)
        drawn = picture(watched)
    assert drawn == picture(dungeon(rows, *moves, memory=True)) == "-----# ---P-# -----# --####"


def test_an_enemy_met_across_an_edge_is_remembered():
    assert picture(dungeon("F---- P---E", "left", "decline", memory=True)) == "F-### P-##E"


def test_maps_that_differ_only_in_the_fog_look_and_guess_alike():
    seen = []
    for far in ("GEF", "F-G"):
        match = dungeon(f"----{far} ------- PG----- ", "right", "up")
        state = state_of(match)
        guess = state.guess(0, state.dice.copy())
        seen.append((match.view(0), list(match.history(0)), guess.fingerprint()))
    assert seen[0] == seen[1]


def test_a_large_map_scrolls_with_the_player():
    match = wartable.new("dungeon", seed=1, width=1_000, height=100, enemies=0, piles=0)
    match.play("left")
    view = match.view(0)
    assert (view["position"], view["corner"]) == ([1_000, 100], [970, 70])
    assert view["rows"][-1] == "#" * 29 + "-P"


def test_a_generated_finish_is_far_and_guarded():
    for seed in range(50):
        cells = ["-EGF"[cell] for cell in state_of(wartable.new("dungeon", seed=seed)).cells]
        assert [cells.count(sign) for sign in "-EGF"] == [73, 11, 15, 1]
        assert cells[90] == "-"
        y, x = divmod(cells.index("F"), 10)
        assert min(x, 10 - x) + min(9 - y, y + 1) >= 7
        sides = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        assert [cells[row % 10 * 10 + column % 10] for column, row in sides] == ["E"] * 4


def test_a_generated_map_must_have_room():
    assert wartable.new("dungeon", seed=1, width=3, height=3, enemies=4, piles=3).legal()
    with pytest.raises(BadInput, match="no room"):
        wartable.new("dungeon", width=3, height=3, enemies=4, piles=4)


def test_the_vault_has_40_enemies_with_loot_and_memory():
    options = wartable.new("dungeon", preset="vault").options
    assert (options.enemies, options.loot > 0, options.memory) == (40, True, True)


def test_a_pile_is_taken_once():
    match = dungeon("PG-F")
    amount = only("gold", match.play("right"))["amount"]
    match.play("left")
    assert picture(match) == "P-##"
    match.play("right")
    assert match.view(0)["gold"] == 2_000 + amount


def test_the_finish_wins_and_the_score_is_the_gold():
    outcome = dungeon("PGFG", "right", "right", pile_gold=400).outcome
    assert (outcome.winner, outcome.scores) == (0, (2_400,))
    assert outcome.metrics == {"gold": 2_400, "kills": 0, "piles_left": 1}


def test_declining_a_fight_stays_put():
    match = dungeon("PE-F", "right")
    assert match.legal() == ["fight", "decline"]
    match.play("decline")
    assert (picture(match), match.legal()) == ("PE##", ["up", "down", "right", "left"])


def test_a_fight_is_to_the_death_and_drinking_needs_a_potion():
    match = fight(potions=1)
    assert match.legal() == ["attack", "drink"]
    assert match.play("drink")[0]["gain"] == 0
    with pytest.raises(IllegalMove, match="no potion"):
        match.play("drink")


def test_the_player_starts_as_the_table_says():
    keys = ("health", "max_health", "damage", "armour", "critical", "potions", "experience")
    assert player(dungeon("PF"), *keys) == (1_000, 1_000, 100, 20, 8.5, 5, 0)


def test_each_enemy_and_pile_is_drawn_from_its_range():
    drawn = []
    for seed in range(300):
        view = dungeon("PGEF", "right", "right", "fight", seed=seed).view(0)
        drawn.append(view["enemy"] | {"pile": view["gold"] - 2_000})
    assert {(one["damage"], one["armour"], one["potions"]) for one in drawn} == {(50, 20, 1)}
    ranges = {"health": (500, 1_000), "critical": (4, 7.5), "experience": (300, 500)}
    for key, (least, most) in (ranges | {"pile": (300, 500)}).items():
        values = [one[key] for one in drawn]
        assert least <= min(values) < max(values) <= most
        assert_mean(values, (least + most) / 2)


@pytest.mark.parametrize(
    ("options", "harms"),
    [
        ({}, [80, 30]),
        ({"critical": 100, "enemy_critical": 100}, [180, 80]),
        ({"armour": 60, "enemy_armour": 500}, [0, 0]),
    ],
)
def test_a_blow_is_damage_doubled_on_a_critical_less_armour(options, harms):
    match = fight(**PLAIN | options)
    assert [event["harm"] for event in match.play("attack")] == harms
    assert [1_000 - match.view(0)[who]["health"] for who in ("enemy", "player")] == harms


def test_criticals_come_as_often_as_shown():
    match = fight(**PLAIN | {"critical": 8.5, "enemy_armour": 500, "armour": 500})
    criticals = [match.play("attack")[0]["critical"] for _ in range(5_000)]
    assert_shares(criticals, {True: 0.085, False: 0.915})


@pytest.mark.parametrize(("before", "after"), [(700, 1_000), (200, 700)])
def test_a_potion_heals_500_up_to_the_maximum_and_then_the_enemy_acts(before, after):
    match = fight(**PLAIN)
    state_of(match).player.health = before
    match.play("drink")
    assert player(match, "health", "potions") == (after - 30, 4)


@pytest.mark.parametrize(
    ("damage", "chances"), [(0, {"blow": 1}), (820, {"drink": 0.8, "blow": 0.2})]
)
def test_an_enemy_drinks_with_its_share_of_missing_health(damage, chances):
    options = PLAIN | {"enemy_potions": 1, "damage": damage}
    replies = [fight(seed=seed, **options).play("attack")[1:] for seed in range(300)]
    assert_shares([reply["kind"] for [reply] in replies], chances)


def test_death_ends_the_game_with_a_score_of_0():
    match = fight(health=30, **PLAIN)
    match.play("attack")
    assert (match.outcome.winner, match.outcome.scores) == (None, (0,))
    assert (match.outcome.capped, match.outcome.metrics["gold"]) == (False, 2_000)


def test_a_kill_takes_the_cell_the_experience_and_any_loot():
    match = fight(enemy_experience=400, loot=50, **ONE_BLOW)
    match.play("attack")
    assert (picture(match), player(match, "health", "experience")) == ("-P-#", (1_000, 400))
    match.play("left")
    assert (picture(match), match.view(0)["gold"], match.view(0)["kills"]) == ("P-##", 2_050, 1)


def test_a_kill_drops_a_potion_3_times_in_10():
    matches = [dungeon("PEF", "right", "fight", "attack", seed=s, damage=9_999) for s in range(500)]
    assert_shares([player(match, "potions") for match in matches], {(6,): 0.3, (5,): 0.7})


def test_a_level_keeps_the_remainder_and_raises_every_number():
    match = fight(first_need=1_000, enemy_experience=500, **ONE_BLOW)
    state_of(match).player.experience, state_of(match).player.health = 800, 600
    assert only("level", match.play("attack"))["need"] == 2_000
    keys = ("experience", "health", "max_health", "damage", "armour", "critical")
    assert player(match, *keys) == (300, 900, 1_300, 130, 23, 9.0)


@pytest.mark.parametrize(("experience", "level"), [(2_000, 1), (2_001, 2), (5_000, 2), (5_001, 3)])
def test_a_level_comes_for_each_need_exceeded(experience, level):
    match = fight(enemy_experience=experience, **ONE_BLOW)
    match.play("attack")
    assert match.view(0)["level"] == level


def test_fight_on_in_the_terminal_stops_for_a_potion_and_at_the_kill():
    Path("map.txt").write_text("PEEF\n")
    rules = ["health=200", "critical=0", "enemy_critical=0", "enemy_potions=0", "enemy_health=800"]
    flags = [word for rule in rules for word in ("--set", rule)]
    typed = ["3", "y", "3", "save stop.json", "3", "2", "3", "3", "y", "save next.json"]
    ran = piped("play", "dungeon", *flags, typed=typed)
    stop, following = (wartable.load(name).view(0) for name in ("stop.json", "next.json"))
    assert (stop["player"]["health"], stop["in_danger"]) == (20, True)
    assert "The next blow could kill you" in ran.out
    assert (following["kills"], following["enemy"]["health"]) == (1, 800)
