"""`wartable game new` writes a file or a package that works as it stands."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.commands import piped

pytestmark = pytest.mark.slow


def python(*arguments, typed=""):
    path = os.pathsep.join(filter(None, ["installed", os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "PYTHONUTF8": "1"}
    ran = subprocess.run(
        [sys.executable, *arguments], input=typed, capture_output=True, text=True, env=environment
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_one_file_checks_itself_and_hides_no_module():
    assert "wartable play random_game.py" in piped("game", "new", "random").out
    assert "passes every check" in python("random_game.py")


def test_its_own_test_passes_before_it_is_installed():
    assert "wartable play crazyeights" in piped("game", "new", "crazy eights", "--package").out
    assert "1 passed" in python("-m", "pytest", "--disable-plugin-autoload", "crazyeights")


def test_its_entry_point_leads_to_a_game_that_plays_even_under_a_modules_name():
    piped("game", "new", "random", "--package")
    project = tomllib.loads(Path("random/pyproject.toml").read_text("utf-8"))["project"]
    [(name, target)] = project["entry-points"]["wartable.games"].items()
    # What pip would write, without the download that a build needs.
    about = Path("random").rename("installed") / "wartable_random-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[wartable.games]\n{name} = {target}\n")
    play = ("-m", "wartable", "play", "random", "--players", "human,random", "--seed", "1")
    said = python(*play, typed="Ann\nrules\n" + "roll\nhold\n" * 100)
    assert "as often as you dare" in said
    assert "wins!" in said


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Sky Wars", "skywars is already installed"),
        ("7 up", "Start with a letter"),
        ("../up", "Start with a letter"),
        ("x" * 31, "up to 30"),
        ("mine", "mine.py already exists"),
    ],
)
def test_a_name_that_cannot_be_used_is_refused_and_nothing_is_written(name, cause):
    Path("mine.py").touch()
    ran = piped("game", "new", name)
    assert (ran.status, cause in ran.err) == (2, True)
    assert list(Path().rglob("*")) == [Path("mine.py")]
