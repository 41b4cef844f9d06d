"""Matches and results draw themselves, and the example notebook runs."""

import html
import re

import nbclient
import nbformat
import pytest
from support.doc_pages import ROOT

import wartable
from wartable.engine.playout import is_compiled
from wartable.engine.registry import all_games


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # from Jupyter, on Windows
@pytest.mark.slow
def test_the_example_runs_and_each_cell_draws_something():
    notebook = nbformat.read(ROOT / "examples" / "fair_field.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    pages = [cell.outputs[-1]["data"]["text/html"] for cell in cells]
    assert "Ann" in pages[0]
    assert all(len(cell.outputs) == 1 for cell in cells if is_compiled()), "no warnings"
    assert sum("data:image/png" in page for page in pages) == 6


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_a_match_draws_the_same_picture_at_the_prompt_and_in_a_notebook(game):
    match = wartable.new(game.name, seed=1)
    pictures = {str(match)}
    while match.outcome is None:
        match.play(match.bot_move("random"))
        pictures.add(str(match))
    shown = html.unescape(re.sub("<[^>]*>", "", match._repr_html_()))
    assert shown.split() == str(match).split()
    assert match.verdict() in shown
    assert len(pictures) > 2
    assert "\n" not in repr(match)


def test_a_picture_holds_only_what_its_seat_may_know():
    one, other = matches = [wartable.new("battleship", seed=seed) for seed in (1, 2)]
    for match in matches:
        match.play("place A1 across")
    assert str(one.picture(0)) != str(one.picture(1))
    for match in matches:
        match.play("auto")
    assert (str(one), one._repr_html_()) == (str(other), other._repr_html_())
    assert str(one.picture(1)) == str(other.picture(1))
    assert str(one.picture(0)) != str(other.picture(0))


def test_a_name_stays_text():
    def player(legal):
        return legal[0]

    player.__name__ = "a<b>$x$</b>c"
    run = wartable.simulate("skywars", players=[player], games=2, metrics={"<i>$": lambda _: 0.5})
    match = wartable.new("field", names=[player.__name__, "Ben"])
    for page in (run._repr_html_(), match._repr_html_()):
        assert ("<b>$x$" in page, html.escape(player.__name__) in page) == (False, True)
    assert "<i>" not in run.plots()._repr_html_()
