"""The review beside a replay, and trying again from one of its moments."""

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE

import wartable

CASES = {
    "field": ({"size": 3}, 2, "capture 1,3", "weaken attack"),
    "battleship": ({"size": 6, "fleet": "3,2"}, 4, "A1", "C3"),
    "dungeon": ({}, 0, "up", "right"),
    "skywars": ({"preset": "pilot"}, 0, "north passive", "north aggressive"),
    "armies": ({"units": 4}, 0, "aggressive", "defensive"),
}


def open_replay(visitor, folder, name, **options):
    match = wartable.new(name, seed=1, **options)
    match.assign_seats(match.names, ["human", "random"][: match.seats])
    while not match.outcome:
        match.play(match.bot_move("random"))
    match.save(folder / "game.json")
    page = visitor.go("/").page
    page.get_by_label("Open a match from a record").set_input_files(folder / "game.json")
    page.get_by_role("link", name="Replay and review").click()
    return match


@pytest.mark.parametrize("name", CASES)
def test_a_moment_is_read_with_both_moves_marked_on_the_board(visit, tmp_path, name):
    options, moves, played, better = CASES[name]
    words = {"detail": "This is why. " * 12, "played_text": played, "better_text": better}
    moment = {"move": moves + 1, "played": [played], "better": [better], **words}
    moments = [moment | {"headline": f"Slip {number}."} for number in range(3)]
    story = {"seat": 0, "name": "Ann", "verdict": "You lost.", "moments": moments, "luck": []}
    ann = visit(**PHONE)
    ann.page.route("**/review?progress=1", lambda route: route.fulfill(json={"seats": [story]}))
    open_replay(ann, tmp_path, name, **options)
    expect(ann.page.locator(".verdict")).to_be_in_viewport(ratio=1)
    ann.page.get_by_role("button", name="Slip 2.").click()
    for part in (".move-mark.is-played", ".move-mark.is-better", ".lesson:visible", ".board"):
        expect(ann.page.locator(part)).to_be_in_viewport(ratio=0.99)
    board, lesson = (ann.page.locator(one).bounding_box() for one in (".board", ".lesson:visible"))
    assert board["y"] + board["height"] <= lesson["y"]
    if name == "field":
        assert ann.page.locator(".plot:has(.is-played)").get_attribute("title").startswith("1,3")
        ann.check_accessible()
    ann.press("End")
    expect(ann.page.locator(".move-mark, .lesson:visible")).to_have_count(0)


def test_a_mistake_can_be_tried_again_as_practice(visit, tmp_path):
    ann = visit(**DESKTOP)
    open_replay(ann, tmp_path, "battleship", size=6, fleet="3,2")
    ann.page.locator(".moment > button").first.click()
    ann.page.locator(".move-mark.is-better").first.wait_for()
    sea = ann.page.locator(".theirs [data-mark]")
    shots = sea.count()
    ann.button("Try again from here").click()
    ann.page.wait_for_url("**/match/*")
    assert ann.my_move_or_the_end()
    expect(ann.page.locator(".bar h1 small")).to_have_text("Practice")
    expect(ann.button("Undo")).to_be_disabled()
    assert sea.count() == shots
    ann.go("/").page.get_by_role("heading", name="Battleship, practice").wait_for()


def test_a_draft_is_one_step_of_the_slider(visit, tmp_path):
    ann = visit(**DESKTOP)
    match = open_replay(ann, tmp_path, "armies", units=10, draft=True)
    slider = ann.page.get_by_role("slider")
    expect(slider).to_have_attribute("max", str(match.move_count - 18))
    slider.fill("1")
    ann.page.locator(".status").get_by_text("Move 10 of").wait_for()
