"""The mode that Sky Wars shows in the terminal, and what auto-play may spend."""

import re

import pytest
from support.commands import piped

import wartable

MOVE, SWITCH, AUTO = "1", "2", "5"


def play(preset, typed):
    return piped("play", "skywars", "--seed", 7, "--preset", preset, typed=typed)


def drawn_mode(ran):
    return re.findall(r"Mode: (\w+)", ran.out)[-1]


def saved():
    return wartable.load("game.json").to_record().actions


@pytest.mark.parametrize(
    ("typed", "mode"),
    [
        ([SWITCH, *[MOVE] * 18, "undo", SWITCH], "passive"),
        ([SWITCH, *[MOVE] * 18, "undo", SWITCH, "redo"], "aggressive"),
        ([SWITCH, *[MOVE] * 18, "undo", SWITCH, "redo", "undo"], "aggressive"),
        ([SWITCH, MOVE, SWITCH, MOVE, "undo"], "aggressive"),
        ([SWITCH, "hint", "odds"], "aggressive"),
    ],
)
def test_the_ship_is_in_the_mode_it_flew_in_until_it_is_switched(typed, mode):
    assert drawn_mode(play("standard", typed)) == mode


def test_a_switch_is_kept_for_a_resumed_game():
    play("standard", [MOVE, SWITCH])
    assert drawn_mode(piped("resume", typed=[])) == "aggressive"
    piped("resume", typed=[MOVE, "save game.json"])
    assert saved() == ["passive", "aggressive"]


def test_the_last_aggressive_move_is_drawn_so_and_the_next_is_passive():
    flags = ("play", "skywars", "--seed", 7, "--set", "aggressive_moves=1")
    assert drawn_mode(piped(*flags, typed=[SWITCH, MOVE])) == "aggressive"
    piped("resume", typed=[MOVE, "save game.json"])
    assert saved() == ["aggressive", "passive"]


def test_auto_play_leaves_a_pilot_the_aggressive_moves():
    play("pilot", [SWITCH, AUTO, "save game.json"])
    assert {action.split()[1] for action in saved()} == {"passive"}


def test_an_aggressive_move_typed_in_full_leaves_the_ship_passive():
    ran = play("pilot", ["north aggressive", "s", "save game.json"])
    assert (drawn_mode(ran), saved()) == ("passive", ["north aggressive", "south passive"])


def test_every_direction_has_its_risk_in_the_mode_that_will_be_flown():
    ran = play("pilot", ["w", SWITCH])
    risks = ran.out.split("Risk if aggressive:")[-1].split("Risk of")[0]
    assert re.findall(r"[a-z]+", risks) == ["n", "ne", "e", "se", "s", "sw", "w", "nw"]
