"""What a teacher gives to `grade` is read and used, or else refused in words."""

import csv
import io
import json
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import damage
from support.application import check_error

from wartable import BadInput
from wartable.classroom import worksheets
from wartable.classroom.feedback import packed
from wartable.classroom.goals import Attempt, requirement
from wartable.classroom.grading import MarksFolder, findings
from wartable.classroom.marks import Mark
from wartable.classroom.rubric import Goal, read_rubric
from wartable.config.text import decode
from wartable.engine.registry import find_game
from wartable.programs import sources
from wartable.programs.program import Limits, Program, Student
from wartable.submissions import exports, scripts
from wartable.submissions.archives import Member, readable
from wartable.submissions.corrections import KeptCorrections

MOODLE = b"""\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Can be changed,Text
Participant 11,Ann Lee,Submitted,Team A,,20.00,Yes,"a
b"
Participant 12,Bo Li,Submitted,Team A,"3,5",20.00,Yes,
"""
CANVAS = b"""\
Student,ID,Section,Bot (42),Current Score
Points Possible,,,"1,000.00",(read only)
"Lee, Ann",11,A,9,90
"Li, Bo",12,A,EX,80
"""


@contextmanager
def file_of(name, data):
    with TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_bytes(data)
        yield file


def played(goal, seats=2):
    attempt = Attempt(goal, seats)
    attempt.add(has_won=True, score=5, has_forfeited=False)
    return attempt


def rubric(name):
    def read(data):
        game = find_game(name)
        found = read_rubric(game, decode("file", data))
        # An autograder carries the rubric in this form.
        assert read_rubric(game, decode("copy", found.toml(game).encode())).goals == found.goals
        mark = Mark("Ann", goals=list(map(played, found.goals)))
        [row] = findings([mark], game, found, 1).rows
        assert len(row) == len(found.goals) + 7
        for goal in found.goals:
            check_error(requirement(goal))

    return read


def worksheet(data):
    with file_of("grades.csv", data) as file:
        sheet = worksheets.read(file)
    goals = [played(Goal("Plays", 3))]
    marks = [Mark("bo_li", None, goals)]
    for name, number in [("Ann Lee", "11"), ("Team A", "7")]:
        marks.append(Mark(name, Student(name, number, sheet.platform, ""), goals))
    for note in sheet.notes(marks):
        check_error(note)
    rows = csv.reader(io.StringIO(sheet.filled(marks).decode("utf-8-sig")))
    for new, old in zip(rows, sheet.rows, strict=True):
        new[sheet.column] = old.cells[sheet.column]
        assert new == old.cells


def export(data):
    """Each line is the name of a file."""
    lines = readable(data.decode(errors="surrogateescape")).split("\n")
    paths = [tuple(filter(None, line.split("/"))) for line in lines]
    members = [Member(parts, 0, bytes) for parts in paths if parts]
    exports.is_export([one.parts[0] for one in members])
    for student in exports.in_groups(exports.by_student(members)):
        assert packed(student, {"feedback.html": b""})


def marks_folder(data):
    with file_of("grading.json", data) as file:
        MarksFolder(file.parent, find_game("field"), None, None).claim()


def corrections(data):
    with file_of("corrections.json", data) as file:
        KeptCorrections(file.parent, {"Ann": Program("Ann", (), "", Limits())})


def source(name):
    def read(data):
        with file_of(name, data) as file:
            for one in scripts.convert([file]) or [file]:
                sources.read_source(one)

    return read


# Each reader, with a sound input to start from.
READERS = [
    (
        rubric("battleship"),
        b'size = 4\nfleet = [2]\n[[goal]]\nname = "mark"\nagainst = "random"\npoints = 40\n'
        b'[[goal]] #\nname = "B"\nagainst = "hunter"\nwins = 0.6\npoints = 0.5\nhint = "Aim."\n',
    ),
    (rubric("skywars"), b'[[goal]]\nname = "A"\nscore = 5\npoints = 1\n[enemies.X]\nspeed = 2\n'),
    (worksheet, MOODLE),
    (worksheet, CANVAS),
    (export, b"T-Ann_1_assignsubmission_file_/a.py\nT-Bo_2_assignsubmission_file_a.py"),
    (export, b"lee_LATE_1_70_bot-1.py\nteam_1_101_71_a.zip\nanon_Zp41m_text.html"),
    (marks_folder, b'{"game":"field","seed":"18","worksheet":"Grades.csv","format":1}'),
    (corrections, b'{"Bo":"--replace email.py"}'),
    (source("a.ipynb"), b'{"cells":[{"cell_type":"code","source":["!ls\\n","choose = 1"]}]}'),
    (source("a.py"), b"import json, sys\nclass A:\n  def choose(s): return input('protocol')\n"),
    (source("A.java"), b"package a; public class A { String choose(View v) { /* } */ } }"),
    (source("a.js"), b"import './b'; // a\nexport function choose() { return `hello`; }"),
]


def read(number, data):
    try:
        READERS[number % len(READERS)][0](data)
    except BadInput as error:
        check_error(str(error))


@pytest.mark.parametrize("number", range(len(READERS)))
def test_the_input_that_fuzzing_starts_from_is_sound(number):
    reader, sound = READERS[number]
    reader(sound)


@given(st.integers(0, len(READERS) - 1), damage.in_bytes())
def test_a_damaged_input_is_read_or_refused(number, splice):
    read(number, splice(READERS[number][1]))


@pytest.mark.parametrize("field", ["seed", "worksheet", "format"])
def test_a_marks_folder_with_any_odd_value_is_read_or_refused(field):
    for value in damage.ODD_VALUES:
        state = {"game": "field", "seed": "1", "worksheet": None, field: value}
        with suppress(BadInput):
            marks_folder(json.dumps(state).encode())
