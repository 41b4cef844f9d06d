"""What `serve --results` lets any visitor see."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.application import application
from support.commands import piped
from support.service import run

from wartable.engine.saves import loads
from wartable.programs.program import Limits
from wartable.submissions.discovery import gather
from wartable.tournaments.public import PublicNames, for_visitors, without_code
from wartable.tournaments.results import SavedTournament
from wartable.tournaments.site import routes
from wartable.tournaments.terms import Terms

NOISY = """
import traceback

def choose(legal):
    print("\\x1b[2J\\u202emy note")
    try:
        hidden_plan = 1 / 0
    except ZeroDivisionError:
        traceback.print_exc()
    return legal[0]
"""
BROKEN = "def choose(legal):\n    return legal[999] + 'hidden_plan'\n"
UNFINISHED = "def choose(legal):\n    return hidden_plan(\n"


def test_no_answer_has_an_id_a_line_of_code_or_a_control_character(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as export:
        students = {"Al_7000001": NOISY, "Al_7000002": BROKEN, "Bo_7000003": UNFINISHED}
        for student, code in students.items():
            export.writestr(f"{student}_assignsubmission_file/bot.py", code)
    flags = ("--games", 2, "--seed", 1, "--set", "size=3", "--workers", 1)
    out = tmp_path / "out"
    ran = piped("tournament", "field", "--bots", tmp_path / "class.zip", "--out", out, *flags)
    assert "Al (7000001)" in ran.out
    results = SavedTournament(out)
    assert "hidden_plan" in str(results.game(0).printed)

    async def everything():
        async with application(lambda service: routes(results, service)) as app:
            answers = [await app.ask("Eve", "GET", "/api/results")]
            for name in ("Al", "Al+%232", "Bo"):
                answers.append(await app.ask("Eve", "GET", f"/api/results/games?entrant={name}"))
            assert not await app.ask("Eve", "GET", "/api/results/games?entrant=Al+(7000001)")
            for number in range(6):
                key = (await app.ask("Eve", "POST", f"/api/results/games/{number}"))["key"]
                for part in ("moves", "result", "replay?fresh&move=99", "record"):
                    answers.append(await app.ask("Eve", "GET", f"/api/matches/{key}/{part}"))
            return answers

    answers = run(everything())
    assert all(answers)
    assert {row["name"] for row in answers[0]["standings"]} == {"Al", "Al #2", "Bo"}
    assert loads(json.dumps(answers[-1])).outcome
    told = json.dumps(answers)
    for private in ("700000", "hidden_plan", r"\u001b", r"[2J\u202e"):
        assert private not in told
    for useful in (r"\\x1b[2J\\u202emy note", "IndexError at line 2", "ZeroDivisionError"):
        assert useful in told


def test_names_that_format_1_took_from_an_exports_files_lose_their_ids():
    players = ["Ann Lee_71_assignsubmission_file_", "bokim_72_9001_bot", "bokim", "classic"]
    terms = Terms(
        game="field", rules_version=1, seed="1", games=2, players=players, bots={}, options={}
    )
    shown = PublicNames(terms).shown
    assert [shown[name] for name in players] == ["Ann Lee", "bokim #2", "bokim", "classic"]


@pytest.mark.parametrize(
    ("file", "code", "error"),
    [
        ("bot.py", "hidden = (1 +\n  len('hidden') +\n  None)", "TypeError"),
        ("bot.py", "hidden = = 1", "SyntaxError"),
        ("bot.py", "hidden = 1\nhidden is 1", "SyntaxWarning"),
        ("bot.py", "raise ExceptionGroup('many', [KeyError()])  # hidden", "KeyError"),
        ("bot.js", "const hidden = null.x;", "TypeError"),
        ("bot.js", "const hidden = 0, ok = require('assert');\nok(hidden);", "AssertionError"),
        ("Bot.java", "class Bot { int hidden = true; }", "incompatible types"),
    ],
)
def test_a_real_error_keeps_its_message_and_loses_its_code(tmp_path, file, code, error):
    program = {"bot.py": sys.executable, "bot.js": "node", "Bot.java": "javac"}[file]
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    (tmp_path / file).write_text(code + "\n")
    output = subprocess.run([program, file], cwd=tmp_path, capture_output=True, text=True).stderr
    assert "hidden" in output
    assert error in without_code(output)
    for length in range(len(output) + 1):  # long output is cut
        assert "hidden" not in without_code(output[:length])


def test_a_trace_that_lost_its_start_shows_no_code():
    trace = 'rn hidden()\n  File "bot.py", line 2, in f\n    hidden()\nRecursionError\n'
    assert without_code(trace) == '  File "bot.py", line 2, in f\nRecursionError\n'


def test_ordinary_output_is_left_whole():
    output = "move:12\n    A B C\n  1 . x .\n\nturn:3: score: 4\n    best: B2\n"
    assert without_code(output) == output


def test_visitors_play_against_namesakes_without_seeing_their_ids(bot):
    for student in ("Ann Lee_4711", "Ann Lee_4712", "Bo_4713"):
        bot(f"class/{student}_assignsubmission_file_/bot")
    shown = for_visitors(gather([], [Path("class")], Limits()))
    ids = {name: program.student.id for name, program in shown.items() if program.name == name}
    assert ids == {"Ann Lee": "4711", "Ann Lee #2": "4712", "Bo": "4713"}
