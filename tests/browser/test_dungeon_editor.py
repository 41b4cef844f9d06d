"""Painting a map on Dungeon's set-up page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.browser import PHONE
from support.commands import piped

import wartable


def painting(player, columns, rows):
    player.page.get_by_label("Paint your own").check()
    for label, length in (("Columns", columns), ("Rows", rows)):
        player.page.get_by_label(label, exact=True).fill(str(length))
        player.press("Tab")
    player.button("Clear").click()
    return player


def middle(player, cell):
    box = player.button(cell).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def downloaded(player):
    with player.page.expect_download() as download:
        player.button("Download map").click()
    return Path(download.value.path()).read_text()


@pytest.mark.site
def test_a_map_painted_by_mouse_and_keyboard_is_read_by_the_terminal(visit):
    player = painting(visit().set_up("dungeon"), 4, 3)
    assert not player.field("enemies").is_visible()
    player.button("Start").click()
    expect(player.page.locator("form .problem")).to_contain_text("Map needs a finish")
    player.button("1,1: empty").hover()
    player.page.mouse.down()
    player.page.mouse.move(**middle(player, "3,1: empty"), steps=6)
    player.page.mouse.up()
    player.button("Gold").click()
    player.tab_to(player.page.get_by_label("The map to paint"))
    player.press("ArrowDown", "ArrowDown", "Space", "ArrowRight", "f", "ArrowUp", "Enter")
    player.button("1,3: start").click()
    expect(player.page.locator("form .problem")).to_be_empty()
    player.check_accessible()
    Path("map.txt").write_text(downloaded(player))
    piped("play", "dungeon", typed=["save game.json"])
    assert wartable.load("game.json").options.map == ("EEE-", "-G--", "-F--")
    assert player.start().frame["view"]["rows"] == ["####", "-G##", "PF##"]


def test_a_finger_paints_by_tap_and_by_drag(visit):
    player = painting(visit(**PHONE).set_up("dungeon"), 10, 10)
    player.button("Finish").tap()
    player.button("10,10: empty").tap()
    player.button("Gold").tap()
    player.button("2,5: empty").scroll_into_view_if_needed()
    touch = player.context.new_cdp_session(player.page)
    points = [middle(player, f"2,{row}: empty") for row in (3, 4, 5)]
    for kind, point in zip(("Start", "Move", "Move", "End"), [*points, None], strict=True):
        touches = [point] if point else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    player.page.get_by_text("0 enemies and 3 piles of gold").wait_for()
    assert not player.page.get_by_text("Arrow keys move").is_visible()
    player.check_accessible()
    assert downloaded(player).split()[-1] == "P--------F"


def test_a_map_file_fills_the_editor_and_is_played_as_changed(visit):
    Path("cellar.txt").write_text("- - F\nP G -\n")
    player = visit().set_up("dungeon")
    player.page.get_by_label("Map file").set_input_files("cellar.txt")
    player.button("2,2: gold").click()
    assert downloaded(player) == "--F\nPE-\n"
    assert player.start().frame["view"]["rows"] == ["--#", "PE#"]


def test_a_rules_file_fills_the_editor_until_a_new_map_is_chosen(visit):
    Path("rules.toml").write_text('game = "dungeon"\nmap = ["GF", "PE"]\n')
    player = visit().set_up("dungeon")
    player.page.get_by_label("Rules file").set_input_files("rules.toml")
    player.button("1,1: gold").wait_for()
    player.page.get_by_label("A new map each game").check()
    assert player.field("enemies").is_visible()
    assert player.start().frame["view"]["width"] == 10


def test_a_map_too_large_to_paint_is_shown_and_kept(visit):
    drawn = ("G" * 99 + "F\n") * 59 + "P" + "-" * 99 + "\n"
    Path("vast.txt").write_text(drawn)
    player = visit().set_up("dungeon")
    player.page.get_by_label("Map file").set_input_files("vast.txt")
    player.page.get_by_text("100 by 60, with 0 enemies and 5,841 piles").wait_for()
    assert downloaded(player) == drawn


def test_a_painting_outlasts_a_resize_clear_a_reload_and_back(visit):
    player = painting(visit().go("/").set_up("dungeon"), 3, 2)
    page, painted = player.page, "--F\nPE-\n"
    player.button("2,2: empty").click()
    player.button("3,1: empty").press("f")
    for label, length in (("Columns", 1), ("Rows", 1), ("Columns", 3), ("Rows", 2)):
        page.get_by_label(label, exact=True).fill(str(length))
        player.press("Tab")
    assert downloaded(player) == painted
    player.button("Clear").click()
    player.button("Undo").click()
    assert downloaded(player) == painted
    page.reload()
    assert downloaded(player) == painted
    player.start().page.go_back()
    assert downloaded(player) == painted
    player.go("/").go("/new/dungeon")
    assert player.start().frame["view"]["rows"] == ["--#", "PE#"]


def test_a_map_file_is_judged_alone_and_a_faulty_one_can_be_removed(visit):
    Path("good.txt").write_text("-F\nPG\n")
    Path("bad.txt").write_text("-?\nPF\n")
    player = painting(visit().set_up("dungeon", width=2), 3, 3)
    problem = player.page.locator("form .problem")
    player.page.get_by_label("Map file").set_input_files("good.txt")
    player.button("1,1: empty").wait_for()
    player.button("2,2: gold").click()
    player.page.get_by_label("Map file").set_input_files("bad.txt")
    expect(problem).to_contain_text("bad.txt")
    player.button("Remove this file").click()
    expect(problem).to_be_empty()
    assert player.start().frame["view"]["rows"] == ["-F", "PE"]
