import doctest
import re
from pathlib import Path

import pytest

from wartable.engine.registry import all_games
from wartable.terminal.reference import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BUILT_IN = [game for game in all_games() if game.package.startswith("wartable.")]


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_a_games_page_is_current(game):
    page = ROOT / "docs" / "games" / f"{game.name}.md"
    assert page.read_text("utf-8") == reference(game), "run `make docs`"


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=str)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("```", "\n")
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
