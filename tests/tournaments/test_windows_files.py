"""What Windows refuses to do with files. These tests run on every system."""

import subprocess
import sys
import zipfile
from pathlib import Path

from support.commands import piped
from support.lab import SMALL_TOURNAMENT as SMALL
from support.lab import found

# Prints how many bots are running just before the exit, and when their folder is removed.
COUNTS_BOTS = """
import shutil, psutil, wartable

def count_bots(*_, **__):
    count = 0
    for child in psutil.Process().children(recursive=True):
        try:
            count += "WARTABLE_BOT" in child.environ()
        except psutil.Error:
            pass
    print(count)

from wartable.submissions import discovery
from wartable.programs import janitor
from wartable.programs import player
janitor.own_prefix()  # as the command does, before it reads any bot
remove, is_ending = shutil.rmtree, False
shutil.rmtree = lambda *given, **named: (is_ending and count_bots(), remove(*given, **named))
program = discovery.named("ann", "ann.zip", discovery.Limits(start_seconds=60))
match = wartable.new("field")
idle, playing = player.ProgramController(program), player.ProgramController(program)
idle.begin(match, 0), playing.begin(match, 1), idle.end(match, [0, 0])
count_bots()
is_ending = True
"""


def test_bots_are_stopped_before_their_temporary_folder_is_removed(bot):
    with zipfile.ZipFile("ann.zip", "w") as archive:
        archive.write(bot("bot"))
    ran = subprocess.run([sys.executable, "-c", COUNTS_BOTS], capture_output=True, check=True)
    before, *_, at_removal = map(int, ran.stdout.split())
    assert (before >= 2, at_removal) == (True, 0)


def test_no_feedback_folder_is_named_after_a_device(bot):
    names = ("Con", "nul", "Con_")
    bots = [word for name in names for word in ("--bot", f"{name}={bot('any', '1 / 0')}")]
    found(*SMALL, *bots, "--games", 2, "--workers", 1, "--out", "out", "--feedback")
    folders = [page.parent.name for page in Path("out/feedback").glob("*/feedback.html")]
    assert len(folders) == len(names)
    assert not {name.partition(".")[0].lower() for name in folders} & {"con", "nul"}


def test_standings_that_are_open_in_excel_are_named_with_what_to_do(monkeypatch):
    flags = (*SMALL, "--players", "hunter,random", "--games", 2, "--out", "out")
    found(*flags)
    replace = Path.replace

    def locked(draft, target):
        if target.name == "standings.csv":
            raise PermissionError(13, "Permission denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    ran = piped(*flags)
    assert (ran.status, "hunter" in ran.out) == (1, True)
    assert "standings.csv cannot be written" in ran.err
    assert "open in Excel or another program, close it and repeat the command" in ran.err
