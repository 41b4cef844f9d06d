"""What `bot new` writes."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import tally
from support.commands import piped

from wartable.classroom.copies import copy_flags
from wartable.classroom.starter import starter_text
from wartable.engine.registry import all_games, find_game
from wartable.play.loop import YOUR_BOT, play_in_turn
from wartable.programs import java
from wartable.programs.player import ProgramController
from wartable.submissions.discovery import Limits, named

each_game = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="java is not installed")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")

# The same counter stands in for each language's random numbers.
COUNTING = {
    "a.py": [
        ("import random", "import itertools\ncount = itertools.count()"),
        ("random.choice(", "(lambda items: items[next(count) ** 2 // 3 % len(items)])("),
    ],
    "A.java": [
        ("final Random random = new Random()", "int count"),
        ("random.nextInt(actions.size())", "count * count++ / 3 % actions.size()"),
    ],
    "a.js": [
        ("function pick", "let count = 0;\nfunction pick"),
        ("Math.random() * actions.length", "(count++ ** 2 / 3) % actions.length"),
    ],
}


@pytest.fixture(autouse=True)
def _one_cache(tmp_path_factory, monkeypatch):
    """Wartable's own Java is then compiled only once."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


def assert_plays(game, bot, *flags):
    ran = piped("bot", "check", game, bot, "--games", 1, "--move-timeout", 20, *flags)
    assert ran.status == 0, ran.out + ran.err


def moves_of(program, game):
    for preset in game.all_presets.values():
        for number in range(2):
            options = game.options(**preset.changes, max_turns=150)
            player = ProgramController(program, number)
            _, played = play_in_turn(player, YOUR_BOT, "random", game, options, 1, number)
            assert played.forfeit is None, played.forfeit.stderr
            yield played.match.to_record().actions


@each_game
def test_the_python_starter_plays_every_preset(game):
    assert f"bot try {game.name} a.py" in piped("bot", "new", "a.py", "--game", game.name).out
    for preset in game.all_presets:
        assert_plays(game.name, "a.py", "--preset", preset, "--set", "max_turns=150")


@needs_java
@needs_node
@each_game
def test_the_three_starters_are_short_and_make_the_same_moves(game):
    played = []
    for file, changes in COUNTING.items():
        text = starter_text(Path(file), game)
        assert len(re.findall(r"(?m)^ *[^ /#\n]", text)) <= 40
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        Path(file).write_text(text)
        played.append(list(moves_of(named("a", file, Limits(20, 20)), game)))
    assert played[0] == played[1] == played[2]


@pytest.mark.parametrize(
    "file",
    ["a.py", pytest.param("A.java", marks=needs_java), pytest.param("a.mjs", marks=needs_node)],
)
def test_a_game_with_no_starter_gets_the_general_one(monkeypatch, request, file):
    request.addfinalizer(java._host.cache_clear)  # it may be built without the five games
    tally.install(monkeypatch, "FIRST")
    piped("bot", "new", file, "--game", "tally")
    assert_plays("tally", file)
    assert "File exists" in piped("bot", "new", file).err


@pytest.mark.parametrize("name", ["my-bot", "2nd", "class", "Random", "View", "FieldView", "a.b"])
def test_a_name_that_cannot_be_a_java_class_is_refused(name):
    ran = piped("bot", "new", f"{name}.java")
    assert (ran.status != 0, name in ran.err, "MyBot.java" in ran.err) == (True, True, True)
    assert not [*Path().glob("*.java"), *Path().glob("wartable")]


def test_no_file_is_overwritten():
    Path("wartable").mkdir()
    Path("wartable/View.java").write_text("mine")
    assert piped("bot", "new", "Mine.java").status == 0
    assert Path("wartable/View.java").read_text() == "mine"
    assert "public class Mine " in Path("Mine.java").read_text()


@needs_java
def test_plain_javac_compiles_every_starter_with_what_is_left_beside_it():
    names = [f"{game.name.title()}.java" for game in all_games()]
    for name in [*names, "Any.java"]:
        piped("bot", "new", name)
    subprocess.run(["javac", "-Xlint:all", "-Werror", *names, "Any.java"], check=True)


@needs_java
@pytest.mark.parametrize("handed_in", ["ann", "ann.zip"])
def test_a_bot_plays_with_stale_and_broken_copies_of_the_editors_files(handed_in):
    Path("ann").mkdir()
    piped("bot", "new", "ann/Mine.java", "--game", "skywars")
    typed = Path("ann/wartable/SkyWarsView.java")
    typed.write_text(typed.read_text().replace("package wartable;", "").replace("master", "old"))
    Path("ann/wartable/View.java").write_text("package wartable; public class View { broken")
    Path("ann/wartable/Data.java").write_text(
        "package wartable; public class Data { public static void main(String[] words) {} }"
    )
    Path("ann/wartable/FieldView.java").write_text("")
    shutil.make_archive("ann", "zip", "ann")
    assert_plays("skywars", handed_in)


@needs_java
@pytest.mark.parametrize("handed_in", ["class", "class.zip"])
def test_the_editors_folder_is_not_a_student(handed_in):
    Path("class").mkdir()
    for file in ("class/Ann.java", "class/ben.py"):
        piped("bot", "new", file)
    shutil.make_archive("class", "zip", "class")
    ran = piped("bot", "check", "skywars", "--bots", handed_in, "--games", 1)
    assert (ran.status, "Ann" in ran.out, "wartable" in ran.out) == (0, True, False), ran.out


@needs_java
def test_a_java_starter_under_any_name_is_known_to_be_unchanged():
    piped("bot", "new", "Mine.java", "--game", "field")
    program = named("ann", "Mine.java", Limits(20, 20))
    assert copy_flags([program], find_game("field")) == {"ann": "unchanged starter"}
