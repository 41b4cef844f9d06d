"""Submissions as they come: exports, zips, and finding the bot among a student's files."""

import io
import os
import shutil
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import piped
from support.lab import found

from wartable import BadInput
from wartable.programs import java
from wartable.programs.scratch import new_folder
from wartable.submissions import archives, exports
from wartable.submissions.archives import BadSubmission, Member, Usage
from wartable.submissions.discovery import Limits, gather, named
from wartable.tournaments import upgrade

SMALL = ("battleship", "--set", "size=4", "--set", "fleet=3,2", "--games", 2)
BOT = "def choose(view, legal):\n    return legal[-1]\n"
WITH_HELPER = "import helpers\ndef choose(legal):\n    return helpers.last(legal)\n"
HELPER = "def last(legal):\n    return legal[-1]\n"
SPEAKER = """import json, sys
for message in map(json.loads, sys.stdin):
    print(json.dumps({"protocol": 1}))
"""
MJS = """import { createInterface } from "node:readline";
import { last } from "./aim.mjs";
createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, legal } = JSON.parse(line);
  if (type === "hello") console.log('{"protocol": 1}');
  if (type === "move") console.log(JSON.stringify({ action: last(legal) }));
});
"""
AIM = "export const last = (legal) => legal.at(-1);"
MAIN = r"""package sea.war; // the author's class is Zoë's
public class Main {
    public static void main(String[] arguments) {
        var in = new java.util.Scanner(System.in);
        while (in.hasNextLine()) {
            String line = in.nextLine();
            if (line.contains("\"hello\"")) System.out.println("{\"protocol\": 1}");
            if (line.contains("\"legal\"")) System.out.println(Strategy.answer(line));
        }
    }
}"""
STRATEGY = r"""package sea.war;
public class Strategy {
    static byte[] litter;
    static String answer(String line) {
        for (int i = 0; i < 100; i++) litter = new byte[1 << 20];
        return "{\"action\": " + line.substring(line.lastIndexOf(',') + 1).replace("]", "");
    }
    public static void main(String[] arguments) { System.out.println("A test of my own."); }
}"""
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="java is not installed")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def written(path, files):
    """As a zip if the path says so, and else as a folder."""
    for name, content in ({"": zipped(files)} if path.endswith(".zip") else files).items():
        file = Path(path, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(path)


def read(path, files):
    return gather([], [written(path, files)], Limits())


MOODLE = {
    "Ann Lee_11_assignsubmission_file_/bot.py": BOT,
    "Ann Lee_11_assignsubmission_onlinetext_/onlinetext.html": "Sorry it is late",
    "Zoë O'Neil_12_assignsubmission_file_/sea_dog.py": WITH_HELPER,
    "Zoë O'Neil_12_assignsubmission_file_/helpers.py": HELPER,
    "Ann Lee_13_assignsubmission_file/work.zip": zipped(
        {"work/src/it.py": WITH_HELPER, "work/helpers.py": HELPER, "__MACOSX/work/._it.py": "\0"}
    ),
    "Cai_14_assignsubmission_file_flat.py": BOT,
    "Dee_15_assignsubmission_file_/essay.pdf": "%PDF",
}
CANVAS = {
    "leeann_11_501_bot-2.py": BOT,
    "oneilzoe_12_502_sea_dog.py": WITH_HELPER,
    "oneilzoe_12_503_helpers-1.py": HELPER,
    "wucai_LATE_14_504_work.zip": zipped({"work\\it.py": WITH_HELPER, "work\\helpers.py": HELPER}),
    "dee_15_text.html": "<p>I ran out of time</p>",
}


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (MOODLE, {"Ann Lee (11)": 11, "Zoë O'Neil": 12, "Ann Lee (13)": 13, "Cai": 14, "Dee": 15}),
        (CANVAS, {"leeann": 11, "oneilzoe": 12, "wucai": 14, "dee": 15}),
    ],
)
def test_an_export_is_the_same_class_however_it_is_packed(files, ids):
    wrapped = {f"CS101-Bots/{name}": content for name, content in files.items()}
    packings = [read("a", files), read("b.zip", files), read("c", wrapped), read("d.zip", wrapped)]
    seen = [{name: (one.student, one.digest) for name, one in it.items()} for it in packings]
    assert seen == [seen[0]] * 4
    assert {name: int(student.id) for name, (student, _) in seen[0].items()} == ids
    assert all(any(name.startswith(one.source) for name in files) for one, _ in seen[0].values())
    ran = piped("bot", "check", *SMALL, "b.zip")
    lines = ran.out.splitlines()
    [fault] = [line for line in lines if " ok " not in line]
    assert (ran.status, len(lines), "(15)" in fault) == (1, len(ids), True)
    assert "but no .py, .js or .java file" in fault


@pytest.mark.parametrize("file", ["Ann Lee_11_assignsubmission_file_/bot.py", "ann_11_5_bot.py"])
def test_a_tournament_that_named_students_as_the_export_does_resumes(file):
    source = written("class", {file: BOT}) / Path(file).parts[0]
    flags = ("tournament", *SMALL, "--players", "random", "--seed", 1, "--out", "out")
    found(*flags, "--bot", f"{source.stem}={source}")
    assert source.stem in [row["name"] for row in found(*flags, "--bots", "class")["standings"]]


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"deep/er/mine.py": BOT, "main.py": "name = input()"}, "deep/er/mine.py"),
        ({"mine.py": BOT, "test_mine.py": BOT, "tests/rival.py": BOT}, "mine.py"),
        ({"mine.py": "import aim\n" + BOT, "aim.py": BOT}, "mine.py"),
        ({"bot.py": BOT, "spar.py": "import bot\n" + BOT, "old/bot.py": BOT}, "bot.py"),
        ({"bot.py": BOT, "go.py": "import bot\n" + SPEAKER}, "go.py"),
        ({"go.py": "import kit", "kit.py": SPEAKER}, "go.py"),
        ({"mine.py": "def choose(:", "helpers.py": HELPER}, "mine.py"),
        ({"mine.py": BOT, "notes.py": "# def choose(view):", "venv/lib/bot.py": BOT}, "mine.py"),
        pytest.param(
            {"play.mjs": MJS, "aim.mjs": AIM, "node_modules/x/main.js": MJS},
            "play.mjs",
            marks=needs_node,
        ),
        ({"Ann.zip": zipped({"again.zip": zipped({"it.py": BOT})})}, "Ann.zip/again.zip/it.py"),
    ],
)
def test_the_entry_point_is_the_one_that_a_person_would_run(files, entry):
    assert named("it", str(written("ann", files)), Limits()).entry == entry


def nested(depth):
    return {"a.zip": zipped(nested(depth - 1))} if depth else {"bot.py": BOT}


def with_password():
    data = bytearray(zipped({"bot.py": BOT}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"a.py": BOT, "b.py": BOT}, "several files that could be the bot: a.py, b.py. Keep"),
        ({"a.py": HELPER, "b.py": HELPER}, "no choose or main is defined in a.py, b.py"),
        ({"a.zip": "Rar!"}, "a.zip is damaged"),
        ({"a.zip": with_password()}, "password"),
        ({"a.zip": zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2)}, "Deflate"),
        ({"a.zip": zipped({"bot.py": BOT, "../../x.py": BOT})}, "outside its folder"),
        ({"a.zip": zipped({"bot.py": BOT, "zeros": bytes(20_000)})}, "too large"),
        ({"a.zip": zipped({f"{n}.py": BOT for n in range(21)})}, "too large"),
        ({"a/" * 40 + "bot.py": BOT}, "30 folders deep"),
        (nested(4), "more than 3 deep"),
    ],
)
def test_a_bad_submission_is_explained_and_harms_no_other(files, told, monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 10_000)
    monkeypatch.setattr(archives, "MOST_FILES", 20)
    programs = read("c.zip", {"bob.py": BOT} | {f"ann/{name}": it for name, it in files.items()})
    assert (programs["ann"].command, programs["bob"].problem) == ((), "")
    assert told in programs["ann"].problem


def test_a_class_that_is_too_large_or_no_zip_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "MOST_CLASS_FILES", 2)
    with pytest.raises(BadInput, match="The class is too large"):
        read("c.zip", {f"{n}.py": BOT for n in range(3)})
    Path("c.zip").write_text("<html>Please log in")
    assert "neither a folder nor a whole zip" in piped("tournament", *SMALL, "--bots", "c.zip").err


def test_a_readme_is_no_entrant_even_where_every_file_is_executable():
    folder = written(
        "class", {"README": "Read me", "ann.py": BOT, "bob/LICENSE": "MIT", "bob/x.py": BOT}
    )
    for file in folder.rglob("*"):
        file.chmod(0o755)
    programs = gather([], [folder], Limits())
    assert {name: one.entry for name, one in programs.items()} == {"ann": "ann.py", "bob": "x.py"}


def test_a_check_tells_a_class_from_one_bots_folder():
    written("class", {"ann.py": BOT, "bob/bot.py": "import pandas_\n" + BOT})
    [ann, bob] = piped("bot", "check", *SMALL, "class").out.splitlines()
    assert (ann.split()[:2], bob.split()[:2]) == (["ann", "ok"], ["bob", "FAULT"])
    assert "No module named 'pandas_'" in bob
    written("pair", {"ann.py": "import random\n" + BOT, "random.py": BOT})
    assert len(piped("bot", "check", *SMALL, "pair").out.splitlines()) == 2
    assert "could not be started" in piped("bot", "check", *SMALL, "long " * 99).out
    written("cai.zip", {"cai/mine.py": WITH_HELPER, "cai/helpers.py": HELPER})
    assert piped("bot", "check", *SMALL, "cai.zip").out.startswith("The bot played 2 games")


@pytest.mark.parametrize(
    "command",
    ["ann", "ann/mine.py", f'"{sys.executable}" ann/mine.py'],
    ids=["folder", "file", "command"],
)
def test_a_fingerprint_follows_the_helpers_but_not_a_log(command):
    def fingerprints(files):
        written("ann", files)
        program = named("it", command, Limits())
        return program.digest, upgrade.digest_of(program)

    first = fingerprints({"mine.py": WITH_HELPER, "helpers.py": "import deeper", "deeper.py": ""})
    assert fingerprints({"log.txt": "a game"}) == first
    new, released = fingerprints({"deeper.py": "DEPTH = 2"})
    assert (new == first[0], released == first[1]) == (False, True)


@needs_java
def test_java_in_packages_is_compiled_once_and_its_garbage_is_collected():
    files = {
        "ann_1_1_Main-1.java": MAIN.encode("cp1252"),
        "ann_1_2_Strategy.java": STRATEGY.encode("utf-8-sig"),
        "ann_1_3_StrategyTest.java": "import org.junit.Test; class StrategyTest {}",
        "bob_2_4_Main.java": MAIN.replace("var in", "int in"),
    }
    flags = ("bot", "check", *SMALL, "--memory", 128, "--move-timeout", 20)
    [ann, bob] = piped(*flags, written("export.zip", files)).out.splitlines()
    assert "without a fault" in ann
    assert "does not compile: sea/war/Main.java:4: error" in bob.replace("\\", "/")
    built = sorted(java._cache_folder().iterdir())
    written("src/sea/war", {"Main.java": MAIN, "Strategy.java": STRATEGY})
    assert piped(*flags, "src/sea/war/Main.java").status == 0
    assert sorted(java._cache_folder().iterdir()) == built


@linux
@needs_node
def test_a_file_name_need_not_be_utf_8():
    name = os.fsdecode("Zoë".encode("cp1252"))
    written("class", {f"{name}.py": BOT, f"{name} B/{name}.mjs": MJS, f"{name} B/aim.mjs": AIM})
    report = found("tournament", *SMALL, "--bots", "class", "--out", "out")
    assert {row["name"]: row["forfeits"] for row in report["standings"]} == {"Zoë": 0, "Zoë B": 0}


def test_a_zip_that_does_not_say_its_names_are_utf_8():
    Path("c.zip").write_bytes(zipped({"Zo__.py": BOT, "Ren_.py": BOT}))
    data = Path("c.zip").read_bytes().replace(b"Zo__", "Zoë".encode()).replace(b"Ren_", b"Ren\x82")
    Path("c.zip").write_bytes(data)
    assert sorted(gather([], [Path("c.zip")], Limits())) == ["René", "Zoë"]


PIECES = ["..", ".", "/", "\\", "C:", "a", "A", " ", "é", "\n", "\u200b", "human", ".py", ".zip"]
PIECES += ["_1_2_", "_3_assignsubmission_file_", "-1", "x" * 120]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
CONTENTS = st.sampled_from([BOT.encode(), b"", b"\xff\0", b"#!"])


@given(st.dictionaries(NAMES, CONTENTS | st.dictionaries(NAMES, CONTENTS).map(zipped)))
@pytest.mark.filterwarnings("ignore:Duplicate name")  # on Windows, zipfile turns \ into /
def test_any_names_unpack_inside_the_target_and_give_distinct_players(files):
    top = new_folder()
    (target := top / "a/b/c/d/e/f/g").mkdir(parents=True)
    path = written("any.zip", files)
    with archives.members_of(path) as members, suppress(BadSubmission):
        archives.unpack(members, target, Usage())
    assert all(one.is_relative_to(target) or one in target.parents for one in top.rglob("*"))
    try:
        programs = gather([], [path], Limits())
    except BadInput as error:
        assert "must hold 1 to" in str(error) or "outside" in str(error)  # noqa: PT017
    else:
        assert all(name.isprintable() and 0 < len(name) <= 100 for name in programs)
        assert all(one.command or one.problem for one in programs.values())


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_export_is_read_or_refused_in_words(data):
    damaged = bytearray(zipped(CANVAS, zipfile.ZIP_STORED))
    for _ in range(data.draw(st.integers(1, 4))):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    Path("damaged.zip").write_bytes(damaged)
    with suppress(BadInput):
        programs = gather([], [Path("damaged.zip")], Limits())
        assert all(one.command or one.problem for one in programs.values())


@given(
    st.dictionaries(st.integers(1, 10**9).map(str), st.text("abé李 -'.", min_size=1), min_size=1),
    st.sets(st.text("ab_12", min_size=1).map("{}.py".format), min_size=1),
    st.sampled_from(
        ["{}_{}_assignsubmission_file_/{}", "{}_{}_assignsubmission_file_{}", "{}_LATE_{}_7_{}"]
    ),
)
def test_every_student_gets_their_own_name_id_and_files(students, files, layout):
    paths = [layout.format(name, id_, file) for id_, name in students.items() for file in files]
    read = exports.by_student([Member(tuple(path.split("/"))) for path in paths])
    assert {one.id: one.name for one in read} == students
    assert all({one.parts[0] for one in own} == files for own in read.values())


@pytest.mark.parametrize(("files", "count"), [(MOODLE, 5), (CANVAS, 4)])
def test_late_work_joins_an_export_by_a_second_flag_or_in_one_folder(files, count):
    written("export.zip", files)
    written("late", {"eve.py": BOT})
    written("both", {"export.zip": zipped(files), "eve.py": BOT})
    apart = found("tournament", *SMALL, "--seed", 1, "--bots", "export.zip", "--bots", "late")
    together = found("tournament", *SMALL, "--seed", 1, "--bots", "both")
    assert len(apart["standings"]) == count + 1
    assert apart["standings"] == together["standings"]
    checked = piped("bot", "check", *SMALL, "--bots", "export.zip", "--bots", "late")
    assert f"{count} of {count + 1} played" in checked.err


def test_a_check_tells_each_error_once():
    written("class", {"ann.py": BOT, "bob.py": "def choose(legal):\n    return 1 / 0\n"})
    assert piped("bot", "check", *SMALL, "class").out.count("ZeroDivisionError") == 1
