"""The example game, which brings no page of its own."""

from support.plugin import search_path
from support.server import Server


def test_a_plug_in_is_played_in_the_plain_view(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", search_path())
    with Server(tmp_path) as server:
        ann = visit(server, viewport={"width": 390, "height": 800})
        ann.page.goto("/")
        ann.page.get_by_role("link", name="Bluff", exact=True).wait_for()
        ann.set_up("bluff", seed=1, points=1).start()
        tiles = ann.page.locator(".tiles span")
        assert tiles.all_text_contents() == ["2", "3", "5", "?", "?", "?"]
        assert tiles.last.bounding_box()["width"] > 20
        assert ann.frame["view"]["seats"][1]["dice"] == [None] * 3
        # A game called `clock` or `ladder` must not take the look of the page's own.
        assert ann.page.locator(".board").get_attribute("class") == "board"
        ann.check_accessible()

        ann.tab_to(ann.button("Raise 1")).press("Enter")
        ann.button("Call").wait_for()
        assert ann.page.evaluate("document.activeElement.textContent") == "Raise 1"
        ann.page.reload()
        assert ann.settled().log()[0] == "Player 1 bids 15."
        ann.button("Undo").click()
        ann.button("Call").wait_for(state="detached")

        ann.settled().button("Hint").click()
        ann.page.locator(".advice .primary").click()
        ann.button("Call").click()
        ann.page.get_by_text("The game is over").first.wait_for()
        assert "?" not in tiles.all_text_contents()
        assert ann.frame["assists"] == ["hint", "undo"]
        ann.page.goto("about:blank")
