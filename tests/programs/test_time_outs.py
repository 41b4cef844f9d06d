"""A bot that hangs in a tournament harms nobody else."""

import json
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from support.commands import piped, running

from wartable.programs import watchdog


@pytest.mark.parametrize("workers", [1, 2])
def test_only_the_bot_that_hangs_forfeits_and_no_process_is_left(bot, workers):
    for name, body in (("hung", "time.sleep(99)"), ("sound", "pass")):
        bot(
            f"class/{name}",
            body,
            f"open(f'{Path.cwd().as_posix()}/{{os.getpid()}}.id', 'w').close()",
        )
    flags = ("--set", "size=3", "--set", "fleet=2", "--games", 2, "--seed", 1, "--workers", workers)
    flags += ("--bots", "class", "--move-timeout", 0.5, "--json", "--no-sandbox")
    with running("wartable", "tournament", "battleship", *flags) as run:
        report = json.loads(run.communicate()[0])
    assert {row["name"]: row["forfeits"] for row in report["standings"]} == {"sound": 0, "hung": 2}
    ids = {int(file.stem) for file in Path().glob("*.id")}
    assert len(ids) >= 2
    assert not ids & {
        one.pid
        for one in psutil.process_iter(["status"])
        if one.info["status"] != psutil.STATUS_ZOMBIE
    }


def test_a_bot_that_hangs_is_ended_even_when_psutil_fails(bot, monkeypatch):
    def fail(*_, **__):
        raise SystemError("as on macOS")

    for name in ("children", "memory_info", "environ"):
        monkeypatch.setattr(psutil.Process, name, fail)
    hung = bot("hung", "time.sleep(99)")
    ran = piped("bot", "check", "field", hung, "--games", 1, "--move-timeout", 0.2)
    assert "took more than 0.2 s" in ran.out


@pytest.mark.parametrize(
    ("is_asleep", "cpu_a_look", "looks"), [(True, 0, 4), (False, 0.4, 4), (False, 0.04, 27)]
)
def test_on_a_busy_machine_sleep_and_work_count_but_a_queue_does_not(
    monkeypatch, is_asleep, cpu_a_look, looks
):
    """The watchdog gets to look only every 0.4 s. The limit is just over a second."""
    look = 0
    monkeypatch.setattr(watchdog, "time", Mock(monotonic=lambda: look * 0.4))
    wait = watchdog.Wait(1.01, "")
    look = 1
    while not wait.is_spent(look * cpu_a_look, is_asleep):
        look += 1
    assert look == looks


@pytest.mark.posix
@pytest.mark.parametrize("top", ["", "import time; time.sleep(0.05)"], ids=["in place", "forked"])
@pytest.mark.parametrize("loop", ["while True: pass", "sum(iter(int, 1))"])
def test_an_endless_loop_gets_its_line(top, loop):
    code = f"{top}\ndef think():\n    {loop}\ndef choose(legal):\n    print('hm')\n    think()\n"
    Path("loop.py").write_text(code)
    ran = piped("bot", "check", "field", "loop.py", "--games", 1, "--move-timeout", 0.2)
    assert "took more than 0.2 s to move.\nIt was stopped at line 3 of loop.py." in ran.out
    assert ran.out.endswith("Its output ends:\nhm\n")


def test_a_bot_is_too_slow_only_once_it_has_read_the_question():
    wait = watchdog.Wait(1, "move")
    assert not isinstance(wait.forfeit(), watchdog.TooSlow)
    wait.is_sent = True
    assert isinstance(wait.forfeit(), watchdog.TooSlow)
