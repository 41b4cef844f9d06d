"""Kills, a full disk and a second game. `--scale 50` makes the kills number 200."""

import random
import re
import subprocess
import sys
import time
from contextlib import closing

import pytest
from running import piped

import wartable
from wartable.store import matches
from wartable.store.database import Database

CALM = ("play", "skywars", "--preset", "standard", "--set", "spawn_chance=0")


def start(folder, *arguments, moves, **more):
    game = subprocess.Popen(
        [sys.executable, "-m", "wartable", *arguments, "--data", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        **more,
    )
    game.stdin.write(moves)
    game.stdin.flush()
    return game


def moves_kept(folder):
    with closing(Database(folder)) as database:
        kept = [matches.load(database, one.key) for one in matches.recent(database, False, 9)]
    return [sitting.match.view(0)["moves"] for sitting in kept]


def last_move(output):
    return int(re.findall(r"Move (\d+):", output)[-1])


def test_every_narrated_move_survives_a_kill(tmp_path, scale):
    dice = random.Random(1)
    piped(*CALM, "--data", tmp_path, typed=["1"])
    for _ in range(4 * scale):
        with start(tmp_path, "resume", moves="1\n" * 500) as game:
            told = game.stdout.readline()
            time.sleep(dice.uniform(0, 0.05))
            game.kill()
            told += game.stdout.read()
        [kept] = moves_kept(tmp_path)
        assert last_move(told) <= kept <= last_move(told) + 1


def test_two_games_at_once_both_keep_every_move(tmp_path):
    games = [start(tmp_path, *CALM, moves="1\n" * moves) for moves in (60, 70)]
    outputs = [game.communicate()[0] for game in games]
    assert "Autosave failed" not in "".join(outputs)
    assert sorted(moves_kept(tmp_path)) == [60, 70]


def test_a_full_disk_is_reported_and_damages_nothing(tmp_path):
    resource = pytest.importorskip("resource")
    save = tmp_path / "game.json"
    piped(*CALM, "--data", tmp_path, typed=["1", "1", f"save {save}"])

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    typed = f"1\nsave {save}\ny\n"
    told = start(tmp_path, "resume", save, moves=typed, preexec_fn=fill_the_disk).communicate()[0]
    for words in ("Autosave failed", "Not saved: File too large", "latest moves were not saved"):
        assert words in told
    assert (wartable.load(save).view(0)["moves"], moves_kept(tmp_path)) == (2, [2])
    assert not list(tmp_path.glob("*.tmp"))
