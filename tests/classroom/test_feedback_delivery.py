"""Feedback reaches the right people, tells them what was run, and is never out of date."""

import zipfile
from pathlib import Path

import pytest
from classroom.test_feedback import CRASHES, words
from support.commands import piped
from support.lab import SMALL_TOURNAMENT as SMALL
from support.lab import found

from wartable.classroom.feedback import GameSection, add_report, packed
from wartable.engine.errors import Fault
from wartable.play.controllers import Forfeit
from wartable.programs.explanations import full_report
from wartable.programs.program import Student
from wartable.tournaments.tournament import Tournament

FLAGS = (*SMALL, "--bots", "export", "--games", 2, "--out", "out")


def hand_in(bot, folder, body=CRASHES, file="bot"):
    return bot(f"export/{folder}_assignsubmission_file_/{file}", body)


def left():
    return sorted(str(file) for file in Path("out").glob("feedback*/**/*.*")) + sorted(
        str(file) for file in Path("out").glob("*.zip")
    )


@pytest.fixture
def given(bot):
    for folder in ("Ann_1", "Bob_2", "Cy_3"):
        hand_in(bot, folder)
    found(*FLAGS, "--feedback")
    assert len(left()) > 3


@pytest.mark.usefixtures("given")
class TestOldFeedback:
    def test_it_stays_while_nothing_changes(self):
        before = left()
        found(*FLAGS)
        assert left() == before

    def test_it_goes_when_a_bot_changes_but_the_teachers_notes_stay(self, bot):
        notes = Path("out/feedback/Ann/notes.txt")
        notes.write_text("Ask about this.")
        hand_in(bot, "Bob_2", "raise ValueError")
        assert "feedback is out of date" in piped(*FLAGS).err
        assert left() == [str(notes)]

    def test_it_goes_when_a_student_is_withdrawn(self):
        found(*FLAGS, "--withdraw", "Cy")
        assert left() == []
        found(*FLAGS, "--withdraw", "Cy", "--feedback")
        assert not any("Cy" in name for name in left() + zipfile.ZipFile(left()[-1]).namelist())

    @pytest.mark.parametrize("stop", [KeyboardInterrupt(), Fault("The disk is full.")])
    def test_it_goes_before_a_run_that_stops(self, monkeypatch, stop):
        def play(*_):
            raise stop

        monkeypatch.setattr(Tournament, "play", play)
        piped(*FLAGS, "--feedback", "--hide-names")
        assert left() == []


def test_each_member_of_a_moodle_group_gets_its_page(bot):
    folders = ("Team A-Ann_1", "Team A-Bob_2", "Team B-Cy_3", "Team B-Di_4")
    for folder in folders:
        hand_in(bot, folder, f"raise KeyError({folder[5]!r})")
    found(*FLAGS, "--feedback")
    with zipfile.ZipFile("out/feedback-moodle.zip") as archive:
        for folder in folders:
            page = archive.read(f"{folder}_assignsubmission_file_/feedback.html").decode()
            assert f"Feedback for {folder[:6]}<" in page


@pytest.mark.parametrize(
    ("source", "id", "returned"),
    [
        ("team_1_101_7001_bot.py", "101", "team_1_101_7001_feedback.html"),
        ("LATE_anon_Zp41m_7003_bot.py", "Zp41m", "LATE_anon_Zp41m_7003_feedback.html"),
    ],
)
def test_canvas_gets_back_its_own_name_for_a_group_or_an_anonymous_student(source, id, returned):
    student = Student("team", id, "canvas", source)
    assert packed(student, {"feedback.html": b"page"}) == {returned: b"page"}


def test_a_page_names_the_file_that_was_run_and_the_one_that_was_not(bot):
    hand_in(bot, "Ann_1"), hand_in(bot, "Ann_1", file="my_bot"), hand_in(bot, "Bob_2")
    found(*FLAGS, "--feedback")
    ann, bob = (words(f"out/feedback/{name}/feedback.html") for name in ("Ann", "Bob"))
    assert "was run is bot.py . Your bot could also have been my_bot.py." in ann
    assert ("was run is bot.py" in bob, "could also" in bob) == (True, False)


@pytest.mark.parametrize("advice", ["", "A bot may read only its own files."])
@pytest.mark.parametrize("asked", [{}, {"type": "move"}])
@pytest.mark.parametrize("stderr", ["", "denied\n"])
def test_a_faults_advice_is_kept_apart_from_its_folded_details(advice, asked, stderr):
    forfeit, shown = Forfeit("crashed"), GameSection("", "")
    forfeit.advice, forfeit.asked, forfeit.stderr = advice, asked, stderr
    add_report(shown, "crashed", full_report("Ann", forfeit))
    assert (shown.advice, shown.output) == (advice, stderr)
    assert shown.report == 'It was last sent:\n{"type":"move"}' * bool(asked)


@pytest.mark.posix
def test_a_refused_access_is_explained_in_plain_view(bot):
    secret = Path("answers.txt").resolve()
    secret.write_text("A1")
    hand_in(bot, "Ann_1", f"open({str(secret)!r})"), hand_in(bot, "Bob_2")
    found(*FLAGS, "--feedback")
    page = words("out/feedback/Ann/feedback.html")
    assert "A bot may read only its own files" in page.partition("More about this fault")[0]
