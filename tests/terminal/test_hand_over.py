"""Two people at one real terminal, who must not see each other's fleet."""

import pytest

import wartable


def resumed(terminal, *shots, resigns=False):
    layouts = [["A1 across 3"], ["B4 across 3"]]
    match = wartable.new(
        "battleship", seed=1, names=["Ann", "Bob"], size=4, fleet=(3,), layouts=layouts
    )
    for shot in shots:
        match.play(shot)
    if resigns:
        match.resign(0)
    match.save("start.json")
    return terminal("resume", "start.json")


@pytest.mark.parametrize("enters", [1, 30], ids=["pressed twice", "held"])
def test_a_miss_is_seen_to_land_and_more_enters_do_not_end_the_hand_over(terminal, enters):
    game = resumed(terminal).sees("Hand over to Ann").types("").sees("Ann, fire at")
    seen = len(game.output)
    game.types("b2", *[""] * enters).sees("Hand over to Bob")
    last_look = game.output[seen:].partition(b"Hand over")[0]
    assert b"Ann fires at B2: miss." in last_look.rpartition(b"Bob's sea")[2].split(b"\x1b[H")[0]
    assert "sea" not in game.types("x").sees("without typing").text
    assert b"Bob, fire at" not in game.output


@pytest.mark.parametrize("ending", [{"resigns": True}, {}], ids=["resigned", "won"])
def test_an_end_that_showed_both_fleets_cannot_be_undone(terminal, ending):
    game = resumed(terminal, "B4", "C4", *([] if ending else ["D4"]), **ending)
    game.sees("The game is over").types("undo").sees("showed everyone's secrets")
    assert "fire at" not in game.text
