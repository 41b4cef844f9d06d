"""A bot that hangs in a tournament harms nobody else."""

import json
from pathlib import Path

import psutil
import pytest
from support.commands import running


@pytest.mark.parametrize("workers", [1, 2])
def test_only_the_bot_that_hangs_forfeits_and_no_process_is_left(bot, workers):
    for name, body in (("hung", "time.sleep(99)"), ("sound", "pass")):
        bot(
            f"class/{name}",
            body,
            f"open(f'{Path.cwd().as_posix()}/{{os.getpid()}}.id', 'w').close()",
        )
    flags = ("--set", "size=3", "--set", "fleet=2", "--games", 2, "--seed", 1, "--workers", workers)
    flags += ("--bots", "class", "--move-timeout", 0.5, "--json")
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
