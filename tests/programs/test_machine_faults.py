"""A fault of the computer stops the run. It never becomes a bot's forfeit."""

import errno
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable.programs.program import MachineFault


@pytest.mark.parametrize(("file", "needs"), [("Bot.java", "JDK"), ("bot.js", "Node")])
def test_a_missing_runtime_stops_a_tournament_before_any_game(bot, monkeypatch, file, needs):
    bot("class/ann")
    Path("class/ben").mkdir()
    assert piped("bot", "new", f"class/ben/{file}").status == 0
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    flags = ("--bots", "class", "--out", "results", "--no-sandbox")
    ran = piped("tournament", "battleship", *flags)
    assert (ran.status, "ben needs" in ran.err, needs in ran.err) == (1, True, True), ran.err
    assert not Path("results").exists()


def disk_is_full(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize(
    ("module", "step", "body"),
    [
        (tempfile, "mkstemp", "pass"),
        pytest.param(
            *(shutil, "copyfile", "pass"),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only a sandbox copies"),
        ),
        (tempfile, "TemporaryFile", "raise OSError(28, 'No space left on device')"),
    ],
)
def test_a_full_disk_stops_the_run(bot, monkeypatch, module, step, body):
    players = [bot("ann", body), "random"]
    monkeypatch.setattr(module, step, disk_is_full)
    with pytest.raises(MachineFault, match="Make room on the disk"):
        wartable.simulate("battleship", players=players, games=2, seed=1, workers=1)
