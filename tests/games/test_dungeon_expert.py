"""Dungeon's expert, odds, hints and luck."""

from math import sqrt
from statistics import fmean

import pytest
from support.games import SIGMAS, assert_mean, sample_size, simulate, state_of

import wartable
from wartable.engine.bots import Seat
from wartable.engine.dice import PLAY, Seed
from wartable.games.dungeon.ai.odds import by_move
from wartable.games.dungeon.rules import ACTIONS, FIGHT, FIGHTING
from wartable.words import percent

VAULT = {"enemies": 40, "loot": 400, "memory": True}
PLAIN = {"critical": 0, "enemy_critical": 0, "enemy_potions": 0, "enemy_health": 800}
IN_DOUBT = [
    {"health": 350, "potions": 0},
    {"health": 200, "potions": 2, "potion_heal": 70},
    {"health": 200, "potions": 1, "damage": 20, "critical": 60, "enemy_health": 60},
    {"health": 150, "potions": 1, "armour": 50, "enemy_critical": 40, "enemy_potions": 2},
]


def dungeon(picture, *moves, seed=1, **options):
    match = wartable.new("dungeon", seed=seed, map=picture.split(), **options)
    for move in moves:
        match.play(move)
    return match


def played_out(match, most=5_000):
    for _ in range(most):
        if match.outcome:
            return match
        match.play(match.bot_move("expert"))
    raise AssertionError("The expert never ended the game.")


def wins_by_the_odds(start, games):
    """Play the fight through the rules, always taking the move with the better odds."""
    best, wins = {}, []
    for game in range(games):
        state = start.copy()
        state.dice = Seed.of(game).dice(PLAY, 0)
        if state.phase != FIGHTING:
            state.apply(FIGHT)
        while state.phase == FIGHTING and not state.over:
            key = str((state.player.view(), state.enemy.view()))
            if key not in best:
                odds = by_move(state) if state.player.potions else {"attack": 1}
                best[key] = "drink" if odds.get("drink", 0) > odds["attack"] else "attack"
            state.apply(ACTIONS.index(best[key]))
        wins.append(not state.over)
    return wins


@pytest.mark.parametrize("options", IN_DOUBT)
@pytest.mark.parametrize("moves", [["right"], ["right", "fight"]])
def test_the_odds_agree_with_play(options, moves):
    match = dungeon("PE-F", *moves, **options)
    win = match.odds(0).figures["win"]
    assert 0.02 < win < 0.98
    games = sample_size(3_000 if "fight" in moves else 600, 40)
    share = fmean(wins_by_the_odds(state_of(match), games))
    assert share == pytest.approx(win, abs=SIGMAS * sqrt(win * (1 - win) / games))


@pytest.mark.parametrize(("health", "win"), [(270, 0), (271, 1)])
def test_a_fight_without_chance_has_certain_odds(health, win):
    odds = dungeon("PE-F", "right", health=health, potions=0, **PLAIN).odds(0)
    assert odds.figures == {"win": win, "method": "exact"}


@pytest.mark.parametrize("health", [180, 181, 360, 361])
def test_the_odds_before_a_fight_are_certain_only_if_no_enemy_could_change_them(health):
    options = PLAIN | {"enemy_health": (560, 961), "potions": 0, "health": health}
    win = dungeon("PE-F", "right", **options).odds(0).figures["win"]
    assert (win == 0, win == 1) == (health == 180, health == 361)


@pytest.mark.parametrize("options", [{"health": 200}, {"health": 330}, {}])
def test_while_no_blow_can_kill_an_attack_keeps_the_best_odds(options):
    """So Fight on gives nothing away."""
    for seed in range(sample_size(15, 1)):
        match = dungeon("PE-F", "right", "fight", seed=seed, potions=1, **options)
        while match.view(0)["enemy"] and not match.view(0)["in_danger"]:
            odds = match.odds(0).figures
            assert odds["attack"] == pytest.approx(odds["win"], abs=0.002)
            match.play("attack")
            assert not match.outcome


def test_a_move_that_is_sure_to_lose_has_no_chance_at_all():
    options = {"enemy_potions": 0, "enemy_damage": 5_000, "damage": 5_000}
    for seed in range(20):
        odds = dungeon("PE-F", "right", "fight", seed=seed, **options).odds(0)
        assert (odds.figures["attack"], odds.figures["drink"]) == (1, 0)


@pytest.mark.parametrize("moves", [["right"], ["right", "fight"]])
def test_a_fight_too_long_to_work_out_has_a_hint_but_no_odds(moves):
    options = {"health": 34_000, "enemy_health": 90_000, "potions": 0, "enemy_potions": 0}
    match = dungeon("PE-F", *moves, **options)
    assert match.odds(0) is None
    assert "%" not in match.hint().reason


@pytest.mark.parametrize("moves", [["right"], ["right", "fight"]])
def test_a_chance_that_rests_on_potions_stands_beside_the_chance_without(moves):
    odds = dungeon("PE-F", *moves, health=350).odds(0)
    dry = dungeon("PE-F", *moves, health=350, potions=0).odds(0).figures["win"]
    assert odds.figures["without_potions"] == pytest.approx(dry)
    assert odds.summary == f"You win 100% of the time with potions, and {percent(dry)} without."
    assert "potion" not in dungeon("PE-F", *moves, health=5_000).odds(0).summary


@pytest.mark.parametrize(("health", "damage"), [(160, 130), (215, 100), (280, 100), (100, 250)])
def test_the_odds_before_a_fight_are_close_to_the_average_over_every_enemy(health, damage):
    options = PLAIN | {"health": health, "damage": damage, "potions": 0}
    match = dungeon("PE-F", "right", **options | {"enemy_health": (500, 1_000)})
    blows = (health - 1) // 30 + 1  # that the player lives to strike
    share = fmean(enemy <= blows * (damage - 20) for enemy in range(500, 1_001))
    assert match.odds(0).figures["win"] == pytest.approx(share, abs=0.001)


def test_there_are_no_odds_while_walking_or_dead():
    assert dungeon("PE-F").odds(0) is None
    assert dungeon("PE-F", "right", "fight", "attack", health=1, **PLAIN).odds(0) is None


def test_the_expert_finishes_with_the_piles():
    results = simulate("dungeon", ["expert"], sample_size(300, 5))
    assert list(results["winner"]).count(0) >= 0.99 * len(results["winner"])
    assert fmean(results["piles_left"]) < 0.1


def test_the_expert_brings_most_of_the_vault_home():
    results = simulate("dungeon", ["expert"], sample_size(200, 2), **VAULT)
    games = zip(results["gold"], results["winner"], strict=True)
    assert fmean(gold * (winner == 0) for gold, winner in games) > 22_500


@pytest.mark.parametrize(
    ("picture", "moves", "options", "action", "words"),
    [
        ("G- PF", [], {}, "up", "gold is 1 step away"),
        ("E- PF", [], {}, "right", "no more gold"),
        ("E- PF", ["up"], {"loot": 400}, "fight", "400 gold, and that is worth"),
        ("E- PF", ["up"], {"loot": 400, "health": 300, "potions": 0}, "decline", "not worth"),
        ("PEF", ["right", "fight"], {"enemy_health": 80, "health": 10}, "attack", "kills it"),
        (
            "PEF",
            ["right", "fight", *["attack"] * 7],
            PLAIN | {"health": 240},
            "drink",
            "could kill|100% if you drink",
        ),
    ],
)
def test_the_one_right_move_and_its_reason(picture, moves, options, action, words):
    hint = dungeon(picture, *moves, **options).hint()
    assert hint.action == action
    assert any(phrase in hint.reason for phrase in words.split("|"))


@pytest.mark.parametrize(
    "picture", ["PF", "F P", "PG--F", "GFG FFF PEG", "-G-F EEEE PEG-", "F---G -EEE- -EGE- PEEE-"]
)
@pytest.mark.parametrize("options", [{}, {"wrap_sight": True, "loot": 9}, {"damage": 0}])
def test_the_expert_ends_every_map_from_a_file(picture, options):
    outcome = played_out(dungeon(picture, **options)).outcome
    assert not outcome.capped
    assert outcome.winner == 0 or ("damage" in options and "E" in picture)


def test_the_expert_does_not_step_blindly_onto_a_finish():
    match = played_out(dungeon("F---F ----- --G-- ----- P---F"))
    assert match.view(0)["gold"] > 2_000


def test_hints_and_odds_do_not_depend_on_secrets():
    for moves in ([], ["right"], ["right", "fight"]):
        one, other = (
            dungeon(f"{far} ----- ----- PE---", *moves, seed=seed, health=280, **PLAIN)
            for far, seed in (("GGE-F", 1), ("-F--G", 2))
        )
        assert (one.hint(), one.odds(0)) == (other.hint(), other.odds(0))


def test_luck_averages_to_nothing():
    surpluses = {}
    for seed in range(sample_size(150, 20)):
        match = dungeon("PGEGEF", seed=seed, potions=20, health=5_000)
        while not match.outcome:
            before = state_of(match).copy()
            action = next(move for move in ("right", "fight", "attack") if move in match.legal())
            events, seat = match.play(action), Seat(before, 0, before.dice)
            for luck in match.analyst.luck(seat, ACTIONS.index(action), events, state_of(match)):
                surplus = (luck.actual - luck.expected) / sqrt(luck.variance)
                surpluses.setdefault(luck.what, []).append(surplus)
    assert len(surpluses) == 5
    for values in surpluses.values():
        assert_mean(values, 0)
        assert_mean([value**2 for value in values], 1)
