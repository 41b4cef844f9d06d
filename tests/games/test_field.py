"""Field, rule by rule. In a picture, 0 and 1 are the seats' squares."""

import random

import pytest
from support.games import assert_shares, assert_uniform, only, state_of

import wartable
from wartable import BadInput, IllegalMove
from wartable.games.field.ui.narration import outcome_text
from wartable.games.field.ui.page import PAGE

SURE = {"attack": 100}  # every capture succeeds


def field(picture="... ... ...", *, boost=None, moves=2, seed=1, **options):
    """A position after turn 1, with any boost on the top left square."""
    rows = picture.split()
    match = wartable.new("field", seed=seed, size=len(rows), boosts=[], **options)
    state = state_of(match)
    state.moves = moves
    for square, sign in enumerate("".join(rows)):
        if sign != ".":
            state.holder[square] = int(sign)
            state.side(int(sign)).add_to_lines(square)
    if boost:
        state.damage_on[0], state.defence_on[0] = boost[:2]
        state.coins_on[0] = boost[2] if rows[0][0] == "." else 0
    return match


def board(match):
    signs = "".join("." if seat is None else str(seat) for seat in match.view(0)["holders"])
    return " ".join(signs[start : start + 3] for start in (0, 3, 6))


def side(match, seat, *keys):
    return tuple(match.view(0)["sides"][seat][key] for key in keys)


def classic_moves(picture, count=60, **options):
    return [field(picture, seed=seed, **options).bot_move("classic") for seed in range(count)]


def test_the_sides_start_alike_but_for_coins():
    match = wartable.new("field", seed=1)
    assert side(match, 0, "attack", "defence", "hearts", "coins") == (5, 7, 3, 3_000)
    assert side(match, 1, "attack", "defence", "hearts", "coins") == (5, 7, 3, 10_000)
    assert (match.to_move, match.view(0)["size"]) == (0, 5)


@pytest.mark.parametrize(
    "wrong",
    [{"size": 2}, {"size": 11}, {"names": ["Al", "Bob"]}, {"names": ["A" * 13, "Bob"]}],
    ids=str,
)
def test_a_grid_is_3_to_10_and_a_name_3_to_12(wrong):
    with pytest.raises(BadInput, match=r"3 to 1[02]"):
        wartable.new("field", **wrong)


def test_a_boost_falls_on_any_square_alike():
    views = [wartable.new("field", seed=s, size=3, boosts=[(1, 2, 3)]).view(1) for s in range(400)]
    assert_uniform([view["boosts"].index([1, 2, 3]) for view in views], range(9))


def test_boosts_on_one_square_add_up_and_both_sides_see_them():
    match = wartable.new("field", seed=1, size=3, boosts=[(1, -2, 10)] * 20)
    boosts = match.view(0)["boosts"]
    assert [sum(column) for column in zip(*boosts, strict=True)] == [20, -40, 200]
    assert match.view(1)["boosts"] == boosts


def test_x_is_the_column_and_y_the_row_from_the_top():
    match = field(**SURE)
    match.play("capture 3,1")
    assert (board(match), match.to_move) == ("..0 ... ...", 1)


def test_a_capture_needs_3d6_and_attack_to_exceed_2d6_and_defence():
    margins = set()
    for seed in range(100):
        match = field("1.. ... ...", seed=seed)
        event = only("capture", match.play("capture 1,1"))
        ours, theirs = event["attack_dice"], event["defence_dice"]
        assert (len(ours), len(theirs)) == (3, 2)
        assert {*ours, *theirs} <= {1, 2, 3, 4, 5, 6}
        assert (event["attack"], event["defence"]) == (sum(ours) + 5, sum(theirs) + 7)
        assert board(match)[0] == ("0" if event["attack"] > event["defence"] else "1")
        margins.add(event["attack"] - event["defence"])
    assert {-1, 0, 1} <= margins


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("capture 1,1", "already hold"),
        ("sabotage 1,1", "do not hold"),
        ("sabotage 2,2", "do not hold"),
        ("strike", "need a path"),
    ],
)
def test_a_refusal_gives_its_reason(move, reason):
    with pytest.raises(IllegalMove, match=reason):
        field("01. ... ...").play(move)


@pytest.mark.parametrize(("what", "left"), [("attack", (3, 7)), ("defence", (5, 5))])
def test_weakening_takes_2_for_the_price_shown(what, left):
    match = field()
    price = match.view(0)["prices"][what]
    match.play(f"weaken {what}")
    assert side(match, 1, "attack", "defence") == left
    assert side(match, 0, "coins") == (3_000 - price,)


@pytest.mark.parametrize(("kind", "after"), [("steal", "0.. ... ..."), ("clear", "... ... ...")])
def test_sabotage_takes_or_frees_a_square_without_dice(kind, after):
    match = field("1.. ... ...", sabotage=kind, attack=0, defence=100)
    price = match.view(0)["prices"]["square"]
    match.play("sabotage 1,1")
    assert board(match) == after
    assert side(match, 0, "coins", "captured") == (3_000 - price, int(kind == "steal"))
    assert side(match, 1, "lost") == (1,)


def test_three_prices_are_drawn_for_each_move_and_stand():
    match, drawn = field(attack=0, defence=100), []
    for _ in range(500):
        drawn.append(match.view(0)["prices"])
        assert match.objection("strike")
        assert match.view(0)["prices"] == drawn[-1]
        match.play("capture 1,1")
    for what, least, most in ("attack", 500, 1500), ("defence", 500, 1500), ("square", 1000, 2500):
        prices = sorted(one[what] for one in drawn)
        assert least <= prices[0] < least + 30
        assert most - 30 < prices[-1] <= most
    assert any(one["attack"] != one["defence"] for one in drawn)


@pytest.mark.parametrize("move", ["weaken attack", "weaken defence", "sabotage 1,1"])
def test_the_exact_price_is_enough_and_a_coin_less_is_not(move):
    prices = {"weaken_price": 700, "square_price": 700}
    assert move in field("1.. ... ...", coins=700, **prices).legal()
    assert "short of coins" in field("1.. ... ...", coins=699, **prices).objection(move)


@pytest.mark.parametrize(
    ("picture", "diagonals", "path"),
    [
        (".0. .0. .0.", True, True),
        ("0.. .0. ..0", True, True),
        ("..0 .0. 0..", True, True),
        ("..0 ..0 ..0", False, True),
        ("0.. .0. ..0", False, False),
        ("... 000 ...", True, False),
        ("0.. .0. .0.", True, False),
        (".0. .1. .0.", True, False),
        ("1.. 1.. 1..", True, False),
    ],
)
def test_a_path_is_a_column_or_a_main_diagonal(picture, diagonals, path):
    assert ("strike" in field(picture, diagonals=diagonals).legal()) == path


@pytest.mark.parametrize("size", [3, 10])
def test_each_line_s_gaps_are_counted_apart_as_squares_change_hands(size):
    state = state_of(wartable.new("field", seed=1, size=size, boosts=[], diagonals=True))
    squares = random.Random(1).choices(range(size * size), k=300)
    for step, square in enumerate([*squares, *range(size * size)]):
        if step < len(squares):  # then one side takes the whole grid
            state.mover, state.rival = state.rival, state.mover
        if state.holder[square] != state.mover.seat:
            state.win_square(square)
        for one in (state.mover, state.rival):
            gaps = [sum(state.holder[at] != one.seat for at in line) for line in state.rules.lines]
            assert [one.gaps(line) for line in range(size + 2)] == gaps
            assert one.has_path() == (0 in gaps)
    assert len(state.paths(state.mover.seat)) == size + 2


def test_strikes_keep_the_path_and_the_last_heart_loses():
    match = field("0.1 0.1 0.1", moves=0)
    for _ in range(4):
        match.play("strike")
    assert (match.outcome, side(match, 0, "hearts"), side(match, 1, "hearts")) == (None, (1,), (1,))
    match.play("strike")
    assert (match.outcome.winner, match.outcome.metrics) == (0, {"turns": 3})


def test_boosts_leave_with_a_square_but_its_coins_are_paid_once():
    match = field(boost=(2, 3, 500), **SURE)
    match.play("capture 1,1")
    assert side(match, 0, "attack", "defence", "coins") == (102, 10, 3_500)
    match.play("capture 1,1")
    assert side(match, 0, "attack", "defence", "coins") == (100, 7, 3_500)
    assert side(match, 1, "attack", "defence", "coins") == (102, 10, 10_000)


def test_a_cleared_square_keeps_its_boosts():
    match = field(boost=(2, 3, 500), sabotage="clear", **SURE)
    match.play("capture 1,1")
    match.play("sabotage 1,1")
    assert side(match, 0, "attack") == side(match, 1, "attack") == (100,)
    match.play("capture 1,1")
    assert side(match, 0, "attack", "defence", "coins") == (102, 10, 3_500)


def test_coins_on_a_square_can_take_a_purse_below_zero():
    match = field(boost=(0, 0, -5_000), **SURE)
    match.play("capture 1,1")
    assert side(match, 0, "coins") == (-2_000,)


def test_a_negative_sum_is_shown_and_used_as_0_but_remembered():
    match = field(boost=(0, 4, 0), weaken_by=10, **SURE)
    match.play("capture 3,3")
    match.play("weaken defence")
    match.play("capture 3,2")
    event = only("capture", match.play("capture 2,2"))
    assert (side(match, 0, "defence"), event["defence"]) == ((0,), sum(event["defence_dice"]))
    match.play("capture 1,1")
    assert side(match, 0, "defence") == (7 - 10 + 4,)


@pytest.mark.parametrize("moves", [0, 1])
def test_an_aborted_match_counts_the_turns_that_were_begun(moves):
    match = wartable.new("field", seed=1)
    for _ in range(moves):
        match.play("capture 1,1")
    match.resign(1, "abort")
    lines = outcome_text(match.view(0), "Zoë", 0, match.outcome).splitlines()
    assert (lines[1], lines[-1]) == (f"Turns played: {moves}", "Result: aborted")
    assert PAGE.statistics(match)["Turns played"] == [moves]


def test_the_outcome_counts_squares_over_the_whole_game():
    match = field("0.. 0.. 0..", moves=0, hearts=1, **SURE)
    for move in ("capture 3,3", "sabotage 3,3", "capture 3,3", "weaken defence", "strike"):
        match.play(move)
    assert outcome_text(match.view(0), "Zoë", 0, match.outcome).splitlines() == [
        "Name: Zoë",
        "Turns played: 3",
        "Attack: 100",
        "Defence: 5",
        "Squares captured: 2",
        "Squares lost: 1",
        "Result: won",
    ]


def test_max_turns_counts_a_move_by_each_side():
    match = field(moves=0, max_turns=2)
    for square in ("1,1", "1,2", "1,3", "2,1"):
        match.play(f"capture {square}")
    assert (match.outcome.capped, match.outcome.metrics) == (True, {"turns": 2})


@pytest.mark.parametrize("moves", [0, 1])
def test_classic_captures_on_turn_1(moves):
    assert {move.split()[0] for move in classic_moves("1.0 1.0 1.0", moves=moves)} == {"capture"}


def test_classic_breaks_a_path_before_it_strikes():
    assert set(classic_moves("110 1.0 1.0")) == {"sabotage 1,1", "sabotage 1,2", "sabotage 1,3"}


def test_classic_strikes_when_it_cannot_pay_or_need_not():
    assert set(classic_moves("1.0 1.0 1.0", coins=999) + classic_moves("1.0 ..0 1.0")) == {"strike"}


def test_classic_otherwise_captures_half_the_time():
    moves = classic_moves("1.. ... ...", 1_500)
    assert_shares(
        ["capture" if move.startswith("capture") else move for move in moves],
        {"capture": 0.5, "weaken attack": 0.2, "weaken defence": 0.2, "sabotage 1,1": 0.1},
    )


def test_classic_without_coins_captures_any_square_not_its_own():
    moves = classic_moves("000 01. .00", 400, coins=0)
    assert_uniform(moves, ["capture 2,2", "capture 3,2", "capture 1,3"])


def test_the_view_and_the_story_show_how_far_below_zero_a_sum_is():
    match = field(weaken_by=8)
    [event] = match.play("weaken attack")
    assert side(match, 1, "attack", "attack_deficit", "defence_deficit") == (0, 3, 0)
    assert match.game.tell(event, match.names).endswith("attack to -3, which counts as 0.")
