import csv
import io
import re
from dataclasses import dataclass

import pytest

from wartable.classroom import worksheets
from wartable.engine.errors import BadInput
from wartable.programs.program import Student

MOODLE = """\
Identifier,"Full name","ID number",Status,Group,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Online text","Last modified (grade)","Feedback comments"
"Participant 11","Zoë King",501,Submitted,"Team A",,20.00,Yes,-,"One, ""two""
three",-,
"Participant 12","Bo Li",502,Submitted,"Team A",3.00,20.00,Yes,-,,"Friday, 1 May 2026, 9:00 AM",Good
"Participant 7","Cy Ode",503,"No submission","Team B",,20.00,Yes,-,,-,
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert
Teilnehmer/in11;Zoë King;Zur Bewertung abgegeben;;12,50;Ja;-
"""
BLIND = """\
识别码,状态,成绩,最高成绩,成绩可以被修改,最后修改（成绩）
参与者11,已提交,,100.00,是,-
参与者12,已提交,,100.00,是,-
"""
CANVAS = """\
Student,ID,SIS Login ID,Section,Essay (41),Bot (42),Current Score (2026)
,,,,,Manual Posting,
    Points Possible,,,,10.00,"1,000.00",(read only)
"King, Zoë",11,zk,A,9.00,,90
"Li, Bo",12,bl,A,8.00,EX,80
"Ode, Cy",7,co,A,7.00,,70
"""


@dataclass
class Marked:
    name: str
    student: Student | None
    mark: float
    out_of: float = 100


def marked(name, number, mark, platform="moodle", **more):
    return Marked(name, Student(name, number, platform, "", **more), mark)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", assignment=None):
        (path := tmp_path / "grades.csv").write_bytes(text.encode(encoding))
        return worksheets.read(path, assignment)

    return read


def table(text):
    return list(csv.reader(io.StringIO(text)))


def grades(sheet, *marks):
    return [row[sheet.column] for row in table(sheet.filled(marks).decode("utf-8-sig"))[1:]]


def saved(text, separator):
    csv.writer(output := io.StringIO(), delimiter=separator).writerows(table(text))
    return output.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (MOODLE, "utf-8-sig"),
        (saved(MOODLE, ";"), "cp1252"),
        (saved(MOODLE, "\t"), "utf-16"),
        (f"sep=,\nClass 2026\n\n{MOODLE},,,,\n", "utf-8"),
    ],
)
def test_only_the_grade_changes_however_the_worksheet_was_saved(read, text, encoding):
    expected = table(MOODLE)
    expected[1][5] = "14.00"
    filled = read(text, encoding).filled([marked("Zoë King", "11", 70)])
    assert table(filled.decode("utf-8-sig")) == expected


def test_any_language_is_read_and_keeps_its_decimal_sign(read):
    assert grades(read(GERMAN), marked("Zoe King", "11", 50)) == ["6,25"]
    assert grades(read(BLIND), marked("参与者", "12", 0)) == ["", "0.00"]


def test_full_marks_are_never_rounded_past_the_maximum(read):
    assert grades(read(GERMAN.replace("12,50", "6,667")), marked("Zoë King", "11", 100)) == ["6,66"]


def test_a_groups_number_is_not_taken_for_a_participants(read):
    assert grades(read(MOODLE), marked("Team A", "7", 50)) == ["10.00", "10.00", ""]
    assert grades(read(MOODLE), marked("Renamed team", "7", 50)) == ["", "3.00", ""]


def test_a_group_with_known_members_marks_each_of_them(read):
    members = (Student("Zoë King", "11", "moodle", ""), Student("Cy Ode", "7", "moodle", ""))
    assert grades(read(MOODLE), marked("X", "", 50, members=members)) == ["10.00", "3.00", "10.00"]


def test_the_notes_name_everyone_who_needs_a_look(read):
    assert read(MOODLE).notes([marked("Bo Li", "12", 50), marked("Di Um", "99", 50)])[1:] == [
        "These match no row, so enter their marks by hand: Di Um.",
        "These rows match no submission, and are unchanged: Zoë King; Cy Ode.",
        "Bo Li had the grade 3.00, which is replaced by 10.00.",
    ]


def test_a_plain_file_matches_a_whole_name_unless_another_does_too(read):
    marks = [Marked(name, None, 50) for name in ("king_zoe", "bo", "cy-ode", "Ode Cy")]
    assert grades(read(MOODLE), *marks) == ["10.00", "3.00", ""]
    assert "Cy Ode matches more than one" in read(MOODLE).notes(marks)[-1]


@pytest.mark.parametrize("assignment", ["bot", "42", "Bot (42)"])
def test_canvas_changes_one_assignment_and_keeps_an_excuse(read, assignment):
    marks = [marked("kingzoe", "11", 70, "canvas"), marked("libo", "12", 70, "canvas")]
    expected = table(CANVAS)
    expected[3][5] = "700.00"
    assert table(read(CANVAS, assignment=assignment).filled(marks).decode()) == expected


def test_canvas_needs_no_choice_of_its_only_assignment(read):
    text = "LastName,FirstName,ID,Section,Bot (42)\nPoints Possible,,,,5\nLi,Bo,12,A,\n"
    assert grades(read(text), marked("libo", "12", 70, "canvas")) == ["5", "3.50"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS, "This gradebook has: Essay (41); Bot (42)."),
        ("Student,ID,Section,Bot (42)\nBo,12,A,\n", "Points Possible"),
        (MOODLE.replace("20.00", "Fail Pass"), "not on a scale"),
        (MOODLE.replace("3.00", "N/A"), "line 4: the column of grades"),
        (MOODLE.replace(",20.00", ",", 1), "line 3: the column of grades"),
        (MOODLE.replace("Good", "Good,extra"), "line 4"),
        ("name,mark\nBo,3\n", "neither a Moodle"),
    ],
)
def test_a_file_that_cannot_be_filled_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        read(text)


def test_another_classs_file_is_refused(read):
    read(MOODLE).check([marked("Bo Li", "12", 0)])
    with pytest.raises(BadInput, match="none of the students"):
        read(MOODLE).check([marked("Bo Li", "12", 0, "canvas"), marked("Bo Li", "99", 0)])
