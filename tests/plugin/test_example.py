"""What the example game gets by its entry point alone."""

import json
import os
import re
from pathlib import Path

import pytest
from support.commands import Terminal
from support.plugin import EXAMPLE, ROOT, command, python, search_path

from wartable.engine.registry import all_games

pytestmark = pytest.mark.slow

PLAY = "play bluff --players human,expert --seed 1"


def record(name):
    return json.loads(Path(name).read_text())


def test_the_tutorial_holds_all_the_packages_code():
    page = (ROOT / "docs" / "own-game.md").read_text("utf-8")
    told = {}
    for name, code in re.findall(r"^```\w+ (?!breakthrough/)(\S+)\n(.*?)^```", page, re.M | re.S):
        told[name] = f"{told[name]}\n\n{code}" if name in told else code
    told["bluff/__init__.py"] = told.pop("bluff.py")
    names = ("pyproject.toml", "bluff/__init__.py", "test_bluff.py")
    assert told == {name: (EXAMPLE / name).read_text("utf-8") for name in names}


def test_the_digest_of_a_position_is_as_released():
    code = """
import wartable
match = wartable.new("bluff", seed=1)
for move in ("raise 4", "call", "raise 1"):
    match.play(move)
record = match.to_record()
record.format = 1  # as it was stored then
print(match.digest(record))
"""
    assert (
        python("-c", code).strip()
        == "49e5bb21952fa764b7193025ef2bce2857d64629710c032142bf371c5eb29e69"
    )


def test_it_imports_only_the_public_modules():
    code = "".join(file.read_text("utf-8") for file in EXAMPLE.rglob("*.py"))
    used = set(re.findall(r"(?:from|import) (wartable\S*)", code))
    assert used == {"wartable.plugin", "wartable.testing"}


def test_it_is_in_the_menu_only_where_it_is_installed():
    assert "Bluff" in command("")
    assert "bluff" not in [game.name for game in all_games()]
    assert "three dice in secret" in command("rules bluff")


def test_a_terminal_shows_only_your_own_dice():
    screen = Terminal(*PLAY.split(), PYTHONPATH=search_path()).sees("Your name").types("Ann")
    assert re.search(r"Dice +\d \d \d +Dice +\? \? \?", screen.sees("your move").text)
    assert screen.types("raise 2").sees("Ann bids 16.").types("quit").status() == 0


def test_hint_undo_save_resume_and_review():
    typed = ["Ann", "save start.json", "hint", "raise 4", "save on.json", "undo", "save back.json"]
    assert "did best" in command(PLAY, typed)
    start, on, back = map(record, ("start.json", "on.json", "back.json"))
    assert (start["position"], on["actions"][0], back["position"]) == (0, "raise 4", 0)
    assert back["assists"] == ["hint", "undo"]
    assert "wins!" in command("resume on.json", ["call", "raise 1"] * 30 + ["save end.json"])
    command("replay end.json --verify")
    assert "clear mistake" in command("review end.json").lower()


def test_simulation_is_the_same_on_workers_and_sweeps_an_option():
    one, two = (command(f"simulate bluff --games 4000 --seed 1 --csv --workers {n}") for n in "12")
    assert one == two != command("simulate bluff --games 4000 --seed 2 --csv")
    rows = command("sweep bluff --vary dice=1..3 --games 100 --seed 1 --csv").splitlines()
    assert {row.split(",")[0] for row in rows[1:]} == {"1", "2", "3"}


def test_the_expert_wins_a_tournament_with_an_outside_bot_in_it():
    Path("class").mkdir()
    command("bot new class/starter.py")
    line = "tournament bluff --players expert,random --bots class --set points=1 --games 10"
    line += " --no-sandbox" * (os.name == "nt")
    report = json.loads(command(f"{line} --seed 1 --workers 2 --out out --json"))
    names = [row["name"] for row in report["standings"]]
    assert (names[0], sorted(names)) == ("expert", ["expert", "random", "starter"])
    assert [row["forfeits"] for row in report["standings"]] == [0, 0, 0]


@pytest.mark.parametrize(
    ("file", "passed"),
    [(EXAMPLE / "test_bluff.py", 1), (ROOT / "tests/support/bluff_learning.py", 3)],
)
def test_conformance_and_the_learning_adapters(file, passed):
    flags = ("-p", "no:cacheprovider", "--disable-plugin-autoload")
    assert f"{passed} passed" in python("-m", "pytest", *flags, file)
