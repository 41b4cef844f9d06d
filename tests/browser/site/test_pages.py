"""What the static site does differently from a server."""

import os
import re
from base64 import urlsafe_b64encode
from pathlib import Path
from zlib import compress

import pytest

import wartable

pytestmark = pytest.mark.site


def test_the_whole_site_is_under_ten_megabytes_gzipped():
    files = [one for one in Path(os.environ["WARTABLE_SITE"]).rglob("*") if one.is_file()]
    assert sum(len(compress(file.read_bytes())) for file in files) < 10_000_000


def test_the_home_and_set_up_pages_need_no_engine(visit):
    ann = visit(service_workers="block")
    ann.context.route("**/pyodide.asm.wasm", lambda route: None)  # it never arrives
    ann.go("/").page.get_by_role("link", name="Field", exact=True).click()
    assert ann.field("size").input_value() == "5"
    assert ann.page.get_by_label("A friend, by link").is_disabled()
    assert ann.page.get_by_text("This needs a Wartable server").is_visible()
    assert ann.page.get_by_label("Loading the games").is_visible()
    ann.check_accessible()
    ann.context.unroute_all(behavior="ignoreErrors")


def test_a_record_from_the_terminal_is_reviewed_and_passed_on_as_a_link(visit, tmp_path):
    match = wartable.new("field", seed=1, size=3, hearts=1)
    while not match.outcome:
        match.play(match.bot_move("classic"))
    match.save(tmp_path / "game.json")
    ann = visit().go("/")
    ann.page.get_by_label("Open a match from a record").set_input_files(tmp_path / "game.json")
    ann.settled().page.locator(".result summary").click()
    ann.button("Link").click()
    address = ann.page.get_by_role("dialog").get_by_role("textbox").input_value()
    bob = visit()
    middle = len(address) // 2
    for broken in (address[:-9], f"{address[:middle]}AAAA{address[middle + 4 :]}"):
        bob.page.goto(broken)
        bob.page.get_by_role("heading", name="incomplete or has been changed").wait_for()
    bob.go("/replay/nothing").page.get_by_role("heading", name="no such match").wait_for()
    bob.page.goto(address)
    bob.page.locator(".verdict").wait_for()
    with bob.page.expect_download() as download:
        bob.page.get_by_role("link", name="Record").click()
    assert wartable.load(download.value.path()).outcome == match.outcome
    bob.button("Practise from this position").click()
    bob.page.locator(".bar h1").get_by_text("Practice").wait_for()


def test_a_link_made_as_the_docs_say_opens_a_stored_record(visit):
    record = (Path(__file__).parents[2] / "samples" / "record-format-2.json").read_bytes()
    text = urlsafe_b64encode(compress(record)).decode().rstrip("=")
    page = visit().go(f"/game/{text}").page
    page.locator(".move-list").get_by_text("Bob ran out of time.").wait_for()
    assert "#/replay/" in page.url


def test_a_slow_forecast_begins_as_a_range_and_holds_up_no_move(visit):
    general = visit().set_up("armies", seed=1).start()
    general.button("Odds").click()
    general.page.locator(".forecast").get_by_text(re.compile(r"\d+ to \d+%")).first.wait_for()
    general.page.get_by_role("button", name="Aggressive").click()
    assert general.my_move_or_the_end()
    assert general.frame["legal"] == ["clash"]


def test_a_page_that_was_left_takes_no_keys_and_leaves_no_styles(visit):
    pilot = visit().set_up("skywars", spawn_chance=0).start()
    match, sheets = pilot.page.url, "document.styleSheets.length"
    with_game = pilot.page.evaluate(sheets)
    pilot.go("/").page.locator(".saved").wait_for()
    assert pilot.press("m").page.evaluate(sheets) < with_game
    pilot.page.goto(match)
    assert len(pilot.settled().press("m").settled().log()) == 1
