import re

import pytest
from support.doc_pages import PAGES, ROOT

from wartable.engine.registry import all_games
from wartable.terminal.reference import reference

BUILT_IN = [game for game in all_games() if game.package.startswith("wartable.")]


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_a_games_page_is_current(game):
    page = ROOT / "docs" / "games" / f"{game.name}.md"
    assert page.read_text("utf-8") == reference(game), "run `make docs`"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        text = re.sub(r"`!\[[^`]*`", "", page.read_text("utf-8"))  # an image's mark, shown as code
        for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?(.*?)\)", text):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            assert not heading or heading in anchors(target), f"{page.name} links to #{heading}"
