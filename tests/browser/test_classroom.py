"""A tournament's results, and a student's bot as an opponent, in the browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.browser import PHONE
from support.commands import piped
from support.server import Server

import wartable

CHATTY = """
def choose(legal):
    print(f"<b>I have {len(legal)} moves</b>")
    return legal[0]
"""
BROKEN = "def choose(legal):\n    return 1 / 0\n"


@pytest.fixture
def bots(tmp_path):
    folder = tmp_path / "bots"
    folder.mkdir()
    (folder / "chatty.py").write_text(CHATTY)
    (folder / "broken.py").write_text(BROKEN)
    return folder


def test_the_leaderboard_leads_to_a_replay_with_output_review_and_forfeit(visit, bots, tmp_path):
    flags = ("--players", "classic", "--games", 2, "--seed", 1, "--set", "size=3", "--workers", 1)
    assert piped("tournament", "field", "--bots", bots, "--out", "out", *flags).status == 0
    with Server(tmp_path, "--results", tmp_path / "out") as server:
        teacher = visit(server)
        page = teacher.page
        page.goto("/")
        page.get_by_role("link", name="See the tournament's results").click()
        page.get_by_role("link", name="chatty").wait_for()
        teacher.check_accessible()
        page.get_by_role("link", name="chatty").click()
        page.get_by_role("row", name="classic").get_by_role("link").first.click()
        page.locator(".verdict").wait_for()
        assert page.locator(".move-list pre").first.inner_text().startswith("<b>I have ")
        assert "chatty" in page.locator(".move-list").inner_text()
        page.goto("/results?entrant=broken")
        page.get_by_role("link", name="Forfeit").first.click()
        page.locator(".move-list").get_by_text("broken forfeits.").wait_for()
        assert "ZeroDivisionError" in page.locator(".move-list").inner_text()
        assert page.request.get("/api/matches").json()["finished"] == []


def test_one_long_name_leaves_the_figures_in_sight_on_a_phone(visit, bots, tmp_path):
    (bots / "broken.py").rename(bots / f"{'Wolfeschlegelstein' * 3}.py")
    flags = ("--games", 2, "--seed", 1, "--set", "size=3", "--workers", 1)
    assert piped("tournament", "field", "--bots", bots, "--out", "out", *flags).status == 0
    with Server(tmp_path, "--results", tmp_path / "out") as server:
        page = visit(server, **PHONE).page
        for address, head in [
            ("/results", "Rating"),
            ("/results?entrant=chatty", "Won"),
            (Path("out", "leaderboard.html").absolute().as_uri(), "Rating"),
        ]:
            page.goto(address)
            cell = page.locator("th", has_text=head).first
            cell.wait_for()
            cell.evaluate("cell => scrollBy(0, cell.getBoundingClientRect().top - 50)")
            expect(cell).to_be_in_viewport(ratio=0.99)


def test_a_person_plays_a_bot_that_the_server_was_given(visit, bots, tmp_path):
    given = ("--bot", f"chatty={bots / 'chatty.py'}", "--bot", f"broken={bots / 'broken.py'}")
    with Server(tmp_path, *given) as server:
        ann = visit(server).set_up("field")
        assert ann.page.get_by_label("Difficulty").input_value() == "classic"
        ann.page.get_by_label("Difficulty").select_option("bot:chatty")
        ann.start()
        assert ann.frame["players"] == ["human", "bot:chatty"]
        assert ann.frame["names"][1] == "Chatty"
        ann.page.get_by_role("button", name="2,2:").click()
        ann.page.locator(".log li.seat-1").first.wait_for()
        difficulty = ann.go("/new/field").page.get_by_label("Difficulty")
        assert difficulty.input_value() == "classic"
        difficulty.select_option("bot:broken")
        ann.start().page.get_by_role("button", name="2,2:").click()
        ann.page.locator(".result").get_by_text("ZeroDivisionError").wait_for()
        wanted = {"game": "field", "players": ["human", f"bot:{bots / 'chatty.py'}"]}
        assert ann.page.request.post("/api/matches", data=wanted).status == 400


def test_a_match_whose_bot_is_absent_says_so(visit, tmp_path):
    match = wartable.new("field")
    match.assign_seats(match.names, ["bot:gone", "human"])
    match.save(tmp_path / "game.json")
    page = visit().page
    page.goto("/")
    page.get_by_label("Open a match from a record").set_input_files(tmp_path / "game.json")
    page.locator(".notice").get_by_text("needs the bot 'gone'").wait_for()
    assert page.locator(".status").text_content().endswith("cannot move")
