"""Armies, rule by rule. Units are numbered across both armies, seat 0's first."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import assert_mean, assert_shares, assert_uniform, only, state_of

import wartable
from wartable import BadInput
from wartable.games.armies.clash import Clash

NAMES = {
    "A": "archers",
    "CA": "cavalry_archers",
    "HC": "heavy_cavalry",
    "I": "infantry",
    "LC": "light_cavalry",
    "S": "spearmen",
}
TABLE = {  # the types met with 0.75, 0.65, 0.50, 0.40 and 0.30, then the two defended
    "A": "S CA I LC HC HC I",
    "CA": "I HC S A LC LC A",
    "HC": "A I LC CA S S LC",
    "I": "LC S A HC CA CA HC",
    "LC": "CA A HC S I I S",
    "S": "HC LC CA I A A CA",
}


def war(ours, theirs, strategies=("aggressive", "aggressive"), *, seed=1, **options):
    army0, army1 = (
        {name: army.split().count(code) for code, name in NAMES.items()} for army in (ours, theirs)
    )
    match = wartable.new("armies", seed=seed, army0=army0, army1=army1, **options)
    for strategy in strategies:
        match.play(strategy)
    return match


def units(match, seat, column):
    return match.view(0)["armies"][seat]["units"][column]


def command(match, targets, soldiers=()):
    """Give each unit its target: an enemy is attacked, and an ally defended."""
    field = state_of(match).units
    for unit, target in enumerate(targets):
        field.target[unit] = target
        field.attacking[unit] = field.seat_of(unit) != field.seat_of(target)
    for unit, number in enumerate(soldiers):
        field.soldiers[unit] = number
    return field


def first_picks(ours, theirs, strategy, count=150):
    matches = [war(ours, theirs, (strategy, "mixed"), seed=seed) for seed in range(count)]
    return [units(match, 0, "target")[0] for match in matches]


def test_a_random_army_has_each_type_alike_and_stands_in_table_order():
    match = wartable.new("armies", seed=1, units=(3_000, 20))
    match.play("aggressive")
    match.play("aggressive")
    types = units(match, 0, "type")
    assert_uniform(types, range(6))
    assert (types, units(match, 1, "soldiers")) == (sorted(types), [50] * 20)


@pytest.mark.parametrize("army", ["archers:0", "archers:60000,infantry:40001"])
def test_an_army_has_1_to_100_000_units(army):
    with pytest.raises(BadInput, match="1 to 100,000 units"):
        wartable.new("armies", army0=army)


@pytest.mark.parametrize("viewer", [1, None])
def test_a_draft_and_a_strategy_are_secret(viewer):
    seen = []
    for kind, strategy in (("archers", "mixed"), ("spearmen", "defensive")):
        match = wartable.new("armies", seed=1, draft=True, units=1)
        for move in (f"enlist {kind}", "enlist infantry", strategy):
            match.play(move)
        seen.append((match.view(viewer), list(match.history(viewer)), match.legal()))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("code", TABLE)
def test_power_follows_the_table(code):
    enemies = [*TABLE[code].split()[:5], code]
    for enemy, power in zip(enemies, (75, 65, 50, 40, 30, 50), strict=True):
        match = war(code, enemy, soldiers=100, luck=1)
        match.play("clash")
        assert units(match, 1, "soldiers") == [100 - power]


@pytest.mark.parametrize("code", TABLE)
def test_a_defender_prefers_its_first_type_then_its_second(code):
    first, second = TABLE[code].split()[5:]
    for absent, ward in (((), first), ((first,), second)):
        ours = [one for one in NAMES if one not in absent]
        match = war(" ".join(ours), "A", ("defensive", "mixed"))
        assert ours[units(match, 0, "target")[ours.index(code)]] == ward


@pytest.mark.parametrize(
    ("theirs", "targets"),
    [
        ("A CA HC I LC S S", [5, 6]),
        ("A CA HC I LC", [1]),
        ("A HC I I LC", [0, 2, 3]),
        ("HC LC LC", [0, 1, 2]),
    ],
)
def test_an_archer_attacks_uniformly_within_the_best_group(theirs, targets):
    assert_uniform(first_picks("A", theirs, "aggressive"), targets)


def test_a_defender_without_its_types_wards_any_other_ally():
    assert_uniform(first_picks("A A CA S", "A", "defensive"), [1, 2, 3])


def test_a_lone_unit_attacks_and_gets_no_bonus():
    match = war("A", "A A", ("defensive", "defensive"))
    assert (units(match, 0, "attacking"), units(match, 0, "bonus")) == ([True], [False])
    assert (units(match, 1, "attacking"), units(match, 1, "bonus")) == ([False] * 2, [True] * 2)


def test_cooperative_runs_are_up_to_5_neighbours_of_one_type():
    match = war("A " * 7 + "CA " * 2, "LC " * 500, ("cooperative", "mixed"))
    targets = units(match, 0, "target")
    assert [targets.index(target) for target in targets] == [0, 0, 0, 0, 0, 5, 5, 7, 7]


def test_mixed_is_even_odds_with_no_bonus():
    match = war("A " * 1_000, "A " * 1_000, ("mixed", "aggressive"))
    assert_uniform(units(match, 0, "attacking"), [True, False])
    assert all(units(match, 1, "attacking"))
    assert not any(units(match, 0, "bonus"))


@pytest.mark.parametrize(("size", "stirred"), [(2, 4), (10, 5)])
def test_when_nobody_attacks_5_different_units_begin_to(size, stirred):
    match = war("A " * size, "A " * size, ("defensive", "defensive"), luck=0)
    for _ in range(2):
        match.play("clash")
        attacking = units(match, 0, "attacking") + units(match, 1, "attacking")
        bonus = units(match, 0, "bonus") + units(match, 1, "bonus")
        assert (sum(attacking), bonus) == (stirred, [not one for one in attacking])


def test_the_defensive_bonus_adds_0_15_power():
    match = war("A A", "A", ("defensive", "aggressive"), soldiers=1_000, luck=0.2)
    match.play("clash")
    assert units(match, 1, "soldiers") == [1_000 - 2 * 130]


def test_the_whole_remainder_goes_to_the_first_and_halves_round_up():
    match = war("A", "A A A A", luck=1)
    command(match, [3, 0, 0, 0, 0], [47, 1])
    match.play("clash")
    assert units(match, 1, "soldiers") == [0, 50 - 6, 50 - 7, 50 - 6]  # shares of 11 and 14


def test_luck_is_uniform_and_drawn_for_each_share():
    kills = []
    for seed in range(200):
        match = war("A", "A A", seed=seed, soldiers=1_000)
        match.play("clash")
        kills.append([1_000 - left for left in units(match, 1, "soldiers")])
    firsts = [first for first, _ in kills]
    assert 63 <= min(firsts) < 70 < 268 < max(firsts) <= 275
    assert_mean(firsts, 250 * (0.25 + 1.10) / 2)
    assert any(first != second for first, second in kills)


def test_losses_land_together_so_both_armies_can_fall():
    match = war("A", "A", luck=2)
    assert only("clash", match.play("clash"))["fallen"] == [["A1"], ["A1"]]
    assert (match.outcome.winner, match.outcome.capped) == (None, False)
    assert match.outcome.metrics == {"rounds": 1}


def test_only_units_whose_target_died_pick_anew_at_even_odds():
    match = war("A " * 401, "A A", luck=0.02)
    command(match, [402] + [401] * 400 + [0, 0])
    orders = only("orders", match.play("clash"))["orders"]
    assert [unit for unit, _, _ in orders] == [f"A{place}" for place in range(2, 402)]
    assert_shares([stance for _, stance, _ in orders], {"attacks": 0.5, "defends": 0.5})


def test_two_armies_with_one_name_finish_and_are_told_apart():
    match = war("A A A", "S", names=["Rome", "Rome"])
    while match.outcome is None:
        events = match.play("clash")
    assert match.outcome.winner == 0
    assert "Rome (2) loses Spearmen 1" in match.tell(events[-1], whole=True)


def test_a_big_clash_is_told_in_one_line():
    match = war("A " * 100, "A " * 100, ("aggressive", "aggressive"), luck=10, soldiers=1)
    command(match, [*range(100, 200), *range(100)])
    clash = match.play("clash")[0]
    assert match.tell(clash) == (
        "Clash 1: Red army's archers wear down archers. Each side loses 100."
    )
    assert match.tell(clash, whole=True).endswith("Red army loses Archers 1 to 100.")


@pytest.mark.parametrize(
    ("targets", "soldiers", "told"),
    [
        ([2, 2, 0], [50, 50, 1], "archers crush spearmen"),
        ([2, 2, 0], [5, 50, 1], "infantry crush spearmen"),
        ([2, 0, 0], [50, 5, 1], "archers crush spearmen"),
    ],
)
def test_a_clash_names_the_type_that_hit_the_fallen_hardest(targets, soldiers, told):
    match = war("A I", "S", luck=1)
    command(match, targets, soldiers)
    assert match.tell(match.play("clash")[0]) == f"Clash 1: Blue army's {told}. 1 unit falls."


def test_a_clash_gives_each_sides_losses():
    match = war("A A", "S S", luck=1)
    command(match, [2, 3, 0, 0], [5, 50, 1, 30])
    assert match.tell(match.play("clash")[0]) == (
        "Clash 1: Blue army's archers crush spearmen. Red army loses 2, Blue army 1."
    )


def test_a_weaker_type_is_not_said_to_crush_a_stronger_one():
    match = war("S", "A", luck=1)
    command(match, [1, 0], [50, 1])
    assert "Blue army's spearmen wear down archers" in match.tell(match.play("clash")[0])


def test_units_are_told_by_their_types_names():
    orders = [[unit, "attacks", "I4"] for unit in ("A1", "HC4", "HC5")] + [["S6", "defends", "A1"]]
    event = {"kind": "orders", "seat": 0, "reason": "anew", "orders": orders}
    assert wartable.new("armies").tell(event) == (
        "Blue army changes targets: Archers 1 and Heavy Cavalry 4 and 5 attack Infantry 4; "
        "Spearmen 6 defends Archers 1."
    )
    renamed = wartable.new("armies", types=[{"name": "assassins"}, {"name": "imps"}])
    assert "Assassins 1 attacks Imps 4" in renamed.tell(event | {"orders": orders[:1]})


def test_a_draft_does_not_use_up_max_turns():
    options = {"draft": True, "units": 5_001, "max_turns": 5}
    match = wartable.new("armies", seed=1, **options)
    while match.outcome is None:
        match.play(match.bot_move("aggressive"))
    assert (match.outcome.capped, match.outcome.metrics["rounds"]) == (True, 3)
    assert match.game.cap(match.options) == match.move_count  # which simulations go by


def test_a_record_that_version_1_capped_in_its_draft_opens_as_it_ended():
    new = wartable.new("armies", draft=True, max_turns=3)
    old = wartable.Match(new.game.at_version(1), new.options, 1)
    for _ in range(3):
        old.play("enlist archers")
    old.save("old.json")
    opened = wartable.load("old.json")
    assert (opened.move_count, opened.outcome.capped) == (3, True)


def test_the_table_is_data():
    types = {"war_dogs": {"power": {"archers": 0.9}}, "archers": {"power": {"war_dogs": 0.1}}}
    match = wartable.new("armies", types=types, army0="war_dogs:1", army1="archers:1", luck=1)
    for move in ("aggressive", "aggressive", "clash"):
        match.play(move)
    assert (units(match, 0, "soldiers"), units(match, 1, "soldiers")) == ([45], [5])


def naive_enemies(unit, targets, attacking):
    """The rules' own words, in quadratic time."""

    def those(attack, whom):
        return [one for one, at in enumerate(targets) if (attacking[one], at) == (attack, whom)]

    target = targets[unit]
    if attacking[unit]:
        enemies = [target, *those(True, unit), *those(False, target)]
    else:
        enemies = those(True, unit) + those(True, target)
        if attacking[target]:
            enemies += [targets[target], *those(False, targets[target])]
    return list(dict.fromkeys(enemies))


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([2, 5, 50]), st.data())
def test_the_linear_clash_agrees_with_a_naive_one(ours, theirs, full, data):
    everyone = range(ours + theirs)
    targets = [data.draw(st.sampled_from([o for o in everyone if o != unit])) for unit in everyone]
    soldiers = [data.draw(st.integers(1, full)) for _ in everyone]
    match = war("A " * ours, "S " * theirs, luck=1, soldiers=full)
    field = command(match, targets, soldiers)
    clash, left = Clash(field), list(soldiers)
    clash.enemies.read_orders(field)
    for unit in everyone:
        enemies = naive_enemies(unit, targets, list(field.attacking))
        clash.list_enemies(unit)
        assert list(clash.enemies.listed)[: clash.enemies.count] == enemies[: soldiers[unit] + 1]
        for enemy in enemies:
            share, remainder = divmod(soldiers[unit], len(enemies))
            share += remainder if enemy == enemies[0] else 0
            left[enemy] -= int(share * Fraction("0.75" if unit < ours else "0.3") + Fraction(1, 2))
    clash.fight(state_of(match).dice)
    assert list(field.soldiers) == [max(number, 0) for number in left]
