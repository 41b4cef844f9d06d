"""`wartable grade`, as a teacher runs it."""

import csv
import json
import zipfile
from pathlib import Path

import pytest
from support.commands import piped

from wartable.classroom.starter import starter_text
from wartable.engine.registry import all_games, find_game

RUBRIC = """size = 5
fleet = [3, 2]
[[goal]]
name = "Legal"
against = "random"
points = 2.5
[[goal]]
name = "=Wins <b>"
against = "expert"
wins = 0.9
points = 5
hint = "Aim <i>better</i>."
"""
RANDOM = "import random\ndef choose(view, legal):\n    return random.choice(legal)\n"


def graded(bots, *more):
    Path("rubric.toml").write_text(RUBRIC)
    with zipfile.ZipFile("export.zip", "w") as export:
        for name, code in bots.items():
            export.writestr(name, code)
    flags = ("--rubric", "rubric.toml", "--workers", 1, "--move-timeout", 20, "--json")
    return piped("grade", "battleship", "--bots", "export.zip", "--out", "out", *flags, *more)


def test_a_class_gets_marks_flags_and_feedback():
    bots = {
        "ann_11_71_bot.py": RANDOM,
        "bob_LATE_12_72_mine.py": "# all my own work\n" + RANDOM.replace("    ", "\t"),
        "cat_13_73_bot.py": starter_text(Path("bot.py"), find_game("battleship")),
        "dan_14_74_essay.pdf": "words",
    }
    ran = graded(bots, "--seed", 987654321987)
    assert ran.status == 0, ran.err
    ann, bob, cat, dan = json.loads(ran.out)["students"]
    assert ann["goals"] == bob["goals"]
    assert [one["mark"] for one in (ann, bob, cat, dan)] == [2.5, 2.5, 2.5, 0]
    assert [one["flags"] for one in (ann, cat, dan)] == [
        ["same code as bob"],
        ["unchanged starter"],
        [],
    ]
    rows = list(csv.DictReader(Path("out/marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["late"] for row in rows] == ["no", "yes", "no", "no"]
    assert [rows[0][key] for key in ("id", "Legal", "'=Wins <b>")] == ["11", "2.5", "0"]
    page = Path("out/feedback/ann/feedback.html").read_text("utf-8")
    assert "Aim &lt;i&gt;better" in page
    assert "same code" not in page
    assert b"987654321987" not in Path("out/feedback/ann/loss-1.json").read_bytes()
    assert "nothing to run" in Path("out/feedback/dan/feedback.html").read_text("utf-8")
    with zipfile.ZipFile("out/feedback-canvas.zip") as pages:
        assert len(pages.namelist()) == 4


def test_grading_again_keeps_the_secret_seed_and_no_stale_feedback():
    first = json.loads(graded({"ann.py": RANDOM, "bob.py": RANDOM}).out)
    second = json.loads(graded({"ann.py": RANDOM, "cat.py": RANDOM}).out)
    assert first["seed"] == second["seed"]
    assert int(first["seed"]) > 10**9
    assert first["students"][0]["goals"] == second["students"][0]["goals"]
    assert sorted(one.name for one in Path("out/feedback").iterdir()) == ["ann", "cat"]


def test_a_teachers_own_file_is_never_replaced():
    Path("out").mkdir()
    Path("out/marks.csv").write_text("mine")
    assert "would be lost" in graded({"ann.py": RANDOM, "bob.py": RANDOM}).err
    assert Path("out/marks.csv").read_text() == "mine"


def test_a_gradebook_is_filled_in_under_its_own_name():
    Path("book.csv").write_text("Student,ID,Section,Bot (5)\nPoints Possible,,,7.5\nAnn,11,A,\n")
    ran = graded({"ann_11_71_bot.py": RANDOM, "bob_12_72_a.pdf": ""}, "--worksheet", "book.csv")
    assert ran.status == 0, ran.err
    assert "Ann,11,A,2.5" in Path("out/book.csv").read_text("utf-8-sig")


@pytest.mark.slow
@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_the_untouched_starter_meets_only_the_first_goal(game):
    piped("bot", "new", "mine.py", "--game", game.name)
    flags = ("--out", "out", "--seed", 1, "--workers", 1, "--move-timeout", 20, "--json")
    [student] = json.loads(piped("grade", game.name, "--bot", "a=mine.py", *flags).out)["students"]
    first, *later = [goal["met"] for goal in student["goals"]]
    assert (first, set(later)) == (True, {False})


def test_work_from_an_email_is_flagged_and_is_not_undone_by_a_forgotten_flag():
    bots = {"Ann Lee_11_assignsubmission_file_/bot.py": "1 / 0\n" + RANDOM}
    Path("email.py").write_text(RANDOM)
    (ann,) = json.loads(graded(bots, "--replace", "11=email.py").out)["students"]
    assert (ann["mark"], ann["flags"]) == (2.5, ["marked with --replace email.py"])
    marks = Path("out/marks.csv").read_text("utf-8-sig")
    assert next(csv.DictReader(marks.splitlines()))["late"] == ""  # Moodle's export does not say
    again = graded(bots)
    assert (again.status, "with --replace email.py for Ann Lee" in again.err) == (2, True)
    assert Path("out/marks.csv").read_text("utf-8-sig") == marks
