"""Each form in which work is handed in plays, and the teacher can put any student right."""

import ctypes
import errno
import json
import os
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from rich.cells import cell_len
from submissions.test_submissions import BOT, HELPER, SMALL, WITH_HELPER, needs_java, read, written
from support.commands import piped
from support.lab import found

from wartable import Match
from wartable.engine.errors import Fault
from wartable.engine.registry import find_game
from wartable.play.session import Session, usual_names
from wartable.store.matches import MatchStore
from wartable.submissions.discovery import Limits, named
from wartable.web import server

CHECK = ("bot", "check", *SMALL, "--move-timeout", 30, "--start-timeout", 60)
NOT_FOUND = ctypes.FormatError(errno.ENOENT).rstrip(".") if os.name == "nt" else "No such file"
BROKEN = "def choose(legal):\n    return 1 / 0\n"
UUID = "0d2b6a55-91c3-4a0e-8f53-2b9c1a7e44d0"
HELLO = 'public class Main { public static void main(String[] a) { System.out.println("Hi"); } }'
JAVA = r"""public class Sailor {
    public static void main(String[] arguments) throws Exception {
        %s;
        var in = new java.util.Scanner(System.in);
        while (in.hasNextLine()) {
            String line = in.nextLine(), last = line.substring(line.lastIndexOf(',') + 1);
            if (line.contains("\"hello\"")) System.out.println("{\"protocol\": 1}");
            if (line.contains("\"legal\""))
                System.out.println("{\"action\": " + last.replace("]", ""));
        }
    }
}"""


def notebook(*codes):
    cells = [{"cell_type": "code", "source": code.splitlines(True)} for code in codes]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "My bot!"}, *cells]})


def checked(*flags):
    """Each line's verdict and file, by its label."""
    ran = piped(*CHECK, *flags)
    rows = [line.partition("  ") for line in ran.out.splitlines()]
    return {name: " ".join(rest.split()[:2]) for name, _, rest in rows}


@pytest.mark.parametrize("packing", ["class", "class.zip"])
def test_code_in_any_form_plays_under_the_name_that_its_author_gave_it(packing):
    files = {
        "ann.ipynb": notebook("!pip install numpy\n%time 1", "%%bash\nls -l $HOME", BOT),
        "bob/bot.py.txt": WITH_HELPER,
        "bob/helpers.py": HELPER.encode("utf-16"),
        "cai.py": BOT.encode("utf-16"),
        "cai.ipynb": notebook(BROKEN),
        "dee/bot.py": WITH_HELPER,
        "dee/helpers.py.txt": HELPER,
        "dee/bot.ipynb": notebook(BROKEN),
        "eve/src/bot.py": "open('data/w.txt').close()\n" + BOT,
        "eve/data/w.txt": "1",
        "fay/src/bot.py": "import os\nopen(os.path.join('..', 'w.txt')).close()\n" + BOT,
        "fay/w.txt": "1",
    }
    assert checked("--bots", written(packing, files)) == {
        "ann": "ok ann.ipynb",
        "bob": "ok bot.py.txt",
        "cai": "ok cai.py",
        "dee": "ok bot.py",
        "eve": "ok src/bot.py",
        "fay": "ok src/bot.py",
    }


@needs_java
def test_java_projects_find_their_files_and_an_editors_main_is_not_run():
    resource = 'new java.io.FileReader(Sailor.class.getResource("/w.txt").getPath())'
    files = {
        "ann/src/main/java/Sailor.java": JAVA % resource,
        "ann/src/main/java/Main.java": HELLO,
        "ann/src/main/resources/w.txt": "1",
        "bob/src/Sailor.java": JAVA % 'new java.io.FileReader("w.txt")',
        "bob/w.txt": "1",
    }
    lines = checked("--bots", written("class.zip", files))
    assert lines == {"ann": "ok src/main/java/Sailor.java", "bob": "ok src/Sailor.java"}


def test_canvas_files_get_their_first_names_back():
    files = {"one_101_7001_bot-7.py": WITH_HELPER, f"one_101_7002_helpers-{UUID}.py": HELPER}
    files["two_102_7003_bot-1.py.txt"] = BOT
    lines = checked("--bots", written("class", files))
    assert lines == {"one (101)": "ok bot.py", "two (102)": "ok bot.py.txt"}


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            "anon_k3Xq9_7001_bot anon_k3Xq9_7002_helpers LATE_anon_Zp41m_7003_bot",
            {("anon_k3Xq9", "k3Xq9", False), ("anon_Zp41m", "Zp41m", True)},
        ),
        (
            "red_1_101_7001_bot blue_1_102_7002_bot red_2_LATE_103_7003_bot",
            {("red_1", "101", False), ("blue_1", "102", False), ("red_2", "103", True)},
        ),
        (
            "ann_11_7001_20240123_bot bob_12_7002_bot",
            {("ann", "11", False), ("bob", "12", False)},
        ),
    ],
)
def test_canvas_names_are_read_as_canvas_wrote_them(names, students):
    programs = read("class.zip", {f"{name}.py": BOT for name in names.split()})
    assert {(one.name, one.student.id, one.student.late) for one in programs.values()} == students


def moodle(**work):
    return {f"{name}_assignsubmission_file_/bot.py": code for name, code in work.items()}


def test_a_moodle_group_is_one_entrant_even_if_another_has_the_same_code():
    names = ["A-Team-Ann Lee_11", "A-Team-Bo Wu-Li_12", "Blue-Cai_13", "Blue-Dee_14"]
    programs = read("class.zip", moodle(**dict.fromkeys(names, BOT)))
    members = {
        name: [(m.name, m.id) for m in one.student.members] for name, one in programs.items()
    }
    assert members == {
        "A-Team": [("Ann Lee", "11"), ("Bo Wu-Li", "12")],
        "Blue": [("Cai", "13"), ("Dee", "14")],
    }


def test_students_with_hyphens_and_the_same_code_are_no_group():
    names = ["Anne-Marie Roy_11", "Anne-Lise Roy_12", "Bo Wu_13"]
    assert len(read("class.zip", moodle(**dict.fromkeys(names, BOT)))) == 3


def test_a_check_names_both_files_and_the_teacher_can_choose():
    written("class", {"ann/bot.py": BOT, "ann/my_bot.py": BROKEN, "李小龙.py": BOT})
    ann, li = piped(*CHECK, "class").out.splitlines()
    assert ann.endswith("could also be the bot: my_bot.py.")
    assert cell_len(ann.partition("ok")[0]) == cell_len(li.partition("ok")[0])
    assert "run is bot.py. Not run, but could also be" in piped(*CHECK, "class/ann").out
    assert checked("class", "--entry", "ANN=my_bot.py")["ann"] == "FAULT my_bot.py"


def test_corrections_keep_the_student_and_the_other_games():
    files = moodle(Ann_11=BROKEN, Bo_12=BOT, Cai_13=BOT, Dee_14=BOT)
    written("export.zip", files | {"Bo_12_assignsubmission_file_/mine.py": BROKEN})
    written("email", {"fixed.py": BOT})
    flags = ("tournament", *SMALL, "--bots", "export.zip", "--out", "out", "--workers", 1)

    def stored(*more):
        rows = found(*flags, *more)["standings"]
        terms = json.loads(Path("out/tournament.json").read_text())
        return {row["name"] for row in rows if row["forfeits"]}, terms["bots"], terms["students"]

    forfeiting, bots, students = stored()
    after = stored("--replace", "11=email/fixed.py", "--entry", "Bo=mine.py", "--withdraw", "Dee")
    assert (forfeiting, after[0]) == ({"Ann"}, {"Bo"})
    assert {name: one == bots[name] for name, one in after[1].items()} == {
        "Ann": False,
        "Bo": False,
        "Cai": True,
    }
    assert after[2]["Ann"] == students["Ann"]
    written("export.zip", moodle(Ann_11=BOT, Bo_12=BOT))
    Path("out/corrections.json").unlink()
    assert set(stored("--withdraw", "Cai")[1]) == {"Ann", "Bo"}


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (("--withdraw", "Boo"), "Did you mean Bo?"),
        (("--withdraw", "Ann"), "any of these: Ann (11), Ann (12)"),
        (("--entry", "Bo=../bot.py"), "Choose from bot.py"),
        (("--entry", "Bo"), "needs a name and a file"),
        (("--replace", "Bo=lost.py"), f"lost.py: {NOT_FOUND}"),
    ],
)
def test_a_wrong_correction_is_refused(flags, told):
    written("class", moodle(Ann_11=BOT, Ann_12=BOT, Bo_13=BOT))
    ran = piped("tournament", *SMALL, "--bots", "class", *flags)
    assert ran.status
    assert told in ran.err


def test_a_file_given_alone_owns_its_data_but_no_results_or_classmates():
    names = "'w.txt', 'maps/a.txt', 'out/tournament.json', 'bob.py', '../far.txt'\n"
    data = dict.fromkeys(["w.txt", "maps/a.txt", "out/tournament.json", "diary.txt"], "1")
    written("here", {"bot.py": names + WITH_HELPER, "helpers.py": HELPER, "bob.py": BOT} | data)
    own = named("it", "here/bot.py", Limits()).own_files
    assert {Path(one).name for one in own} == {"bot.py", "helpers.py", "w.txt", "a.txt"}


def test_a_helper_of_a_million_lines_takes_little_memory():
    written("ann", {"bot.py": WITH_HELPER, "helpers.py": "1\n" * 1_000_000})
    tracemalloc.start()
    entry = named("it", "ann", Limits()).entry
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (entry, peak < 100_000_000) == ("bot.py", True)


def test_a_full_disk_is_no_students_fault(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    written("ann.zip", {"bot.py": BOT})
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(Fault, match="is full"):
        named("it", "ann.zip", Limits())


def test_a_match_stored_against_a_name_with_an_id_finds_its_bot_without_the_id(monkeypatch):
    written("class", moodle(Ann_4711=BOT, Ann_4712=BOT))
    game, players = find_game("battleship"), ["human", "bot:Ann (4712)"]
    session = Session(Match(game, game.options(), 1, usual_names(game, players), players))
    with closing(MatchStore(Path("data"))) as store:
        store.save(session)
    offered = {}
    monkeypatch.setattr(server, "run", lambda *given: offered.update(given[6]))
    assert piped("serve", "--bots", "class", "--data", "data").status == 0
    with closing(MatchStore(Path("data"))) as store:
        bot = store.load(session.key).match.players[1].removeprefix("bot:")
    assert (bot, offered[bot].args[0].student.id) == ("Ann #2", "4712")
    with closing(sqlite3.connect(store.database.path)) as sql:
        assert "(4712" not in "".join(sql.iterdump())


@pytest.mark.parametrize("packing", ["class", "class.zip"])
def test_a_tournament_that_took_each_anonymous_file_for_a_bot_resumes(packing, monkeypatch):
    names = ["anon_k3Xq9_7001_bot", "anon_k3Xq9_7002_helpers", "LATE_anon_Zp41m_7003_bot"]
    written(packing, {f"{name}.py": BOT for name in names})
    flags = ("tournament", *SMALL, "--bots", packing, "--out", "out", "--workers", 1)
    with monkeypatch.context() as before:
        before.setattr("wartable.submissions.roster.is_export", lambda _: False)
        found(*flags)
    bots = json.loads(Path("out/tournament.json").read_text())["bots"]
    found(*flags)
    assert sorted(bots) == sorted(names)
    assert json.loads(Path("out/tournament.json").read_text())["bots"] == bots
