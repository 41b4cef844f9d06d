"""The example of a game on a Board, as its entry point installs it."""

import json
import re

import pytest
from support.commands import Terminal
from support.plugin import ROOT, command, python, search_path

pytestmark = pytest.mark.slow
EXAMPLE = ROOT / "examples" / "breakthrough"
# The first player's pawn walks up the a file and captures twice, while the other's dawdles.
QUICK_WIN = "a2-a3 h7-h6 a3-a4 h6-h5 a4-a5 h5-h4 a5-a6 h4-h3 a6-b7 h3-g2 b7-a8"


def test_it_imports_only_the_plugin_module_and_the_docs_quote_it_exactly():
    code = (EXAMPLE / "breakthrough" / "__init__.py").read_text("utf-8")
    assert re.findall(r"from (wartable\S*)", code) == ["wartable.plugin"]
    page = (ROOT / "docs" / "own-game.md").read_text("utf-8")
    (quoted,) = re.findall(r"^```text breakthrough/\S+\n(.*?)^```", page, re.M | re.S)
    assert all(line.strip() in code for line in quoted.splitlines() if "..." not in line)


def test_it_is_played_to_the_end_in_a_terminal():
    play = ("play", "breakthrough", "--players", "human,human")
    screen = Terminal(*play, PYTHONPATH=search_path()).sees("your name").types("Ann", "Bob")
    screen.sees("Ann, your move, such as a2-a3")
    assert " 8  ○  ○  ○  ○  ○  ○  ○  ○" in screen.text
    screen.types("b2").sees("From b2 you can play b2-a3, b2-b3, b2-c3.")
    screen.types("b1 b2").sees("Your own pawn is in the way.")
    first, *rest = QUICK_WIN.split()
    screen.types(first.upper().replace("-", "")).sees("Ann moves to a3 from a2.")
    assert " 3 [●] ·" in screen.text
    screen.types(*rest).sees("Ann wins!")
    assert screen.types("").status() == 0


def test_the_expert_beats_random_play():
    line = "simulate breakthrough --players random,expert --set size=6 --games 2 --seed 1 --json"
    assert json.loads(command(line))["wins"] == [0, 2]


@pytest.mark.parametrize(
    ("file", "passed"),
    [(EXAMPLE / "test_breakthrough.py", 1), (ROOT / "tests/support/breakthrough_peers.py", 7)],
)
def test_conformance_move_counts_and_the_learning_adapters(file, passed):
    flags = ("-p", "no:cacheprovider", "--disable-plugin-autoload")
    assert f"{passed} passed" in python("-m", "pytest", *flags, file)
