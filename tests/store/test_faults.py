"""Kills, a full or read-only disk and a second game. `--scale 50` makes the kills number 200."""

import random
import re
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil
import pytest
from support.commands import not_under_wine, piped
from support.http_client import Caller
from support.server import Server
from support.service import exchange, run, service_in
from websockets.exceptions import ConnectionClosed

import wartable
from wartable.play.session import Session
from wartable.service.messages import NewMatch
from wartable.store.database import StoreError
from wartable.store.matches import MatchStore
from wartable.store.seating import Visitor

pytestmark = pytest.mark.slow

ADVICE = "check that the data folder can be written and that its disk has room"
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
    with closing(MatchStore(folder)) as store:
        kept = [store.load(one.key) for one in store.recent(False, 9)]
    return [session.match.view(0)["moves"] for session in kept]


def test_every_narrated_move_survives_a_kill(tmp_path, scale):
    dice, kept = random.Random(1), 1
    piped(*CALM, "--data", tmp_path, typed=["1"])
    for kill in range(4 * scale):
        with start(tmp_path, "resume", moves="1\n" * 2_000) as game:
            is_starting = kill % 4 == 3
            told = "" if is_starting else game.stdout.readline()
            time.sleep(dice.uniform(0, 0.5 if is_starting else 0.1))
            assert game.poll() is None
            game.kill()
            told += game.stdout.read()
        narrated = max([kept, *map(int, re.findall(r"Move (\d+):", told))])
        [kept] = moves_kept(tmp_path)
        assert narrated <= kept <= narrated + 1


@not_under_wine("Wine sometimes keeps a killed server's sockets open")
def test_every_acknowledged_move_survives_a_kill_of_the_servers_workers_too(tmp_path, scale):
    dice, acknowledged = random.Random(1), 0

    def kill_all(processes):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    with Server(tmp_path) as server, ExitStack() as sockets:
        pilot = Caller(server, sockets, {})
        key = pilot.create("skywars", changes={"spawn_chance": "0"})
        for _ in range(4 * scale):
            line = pilot.open(key)
            assert acknowledged <= line.match["view"]["moves"] <= acknowledged + 1
            acknowledged = line.play("passive").match["view"]["moves"]
            parent = psutil.Process(server.process.pid)
            killer = threading.Timer(dice.uniform(0, 0.1), kill_all, [[parent, *parent.children()]])
            killer.start()
            with suppress(ConnectionClosed):
                for _ in range(300):
                    acknowledged = line.play("passive").match["view"]["moves"]
            killer.join()
            server.process.wait()
            server.start()
        assert pilot.open(key).match["view"]["moves"] >= acknowledged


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
    assert ADVICE in " ".join(told.split())
    for words in ("Autosave failed", "Not saved: File too large", "latest moves were not saved"):
        assert words in told
    assert (wartable.load(save).view(0)["moves"], moves_kept(tmp_path)) == (2, [2])
    assert not list(tmp_path.glob("*.tmp"))


@pytest.fixture
def make_read_only(monkeypatch):
    """Root may write anywhere, so SQLite is told that it may not."""
    connect = sqlite3.connect

    def read_only(path, **settings):
        return connect(f"{path.as_uri()}?mode=ro", uri=True, **settings)

    return lambda: monkeypatch.setattr(sqlite3, "connect", read_only)


@pytest.mark.parametrize("earlier", [[], [2]])
def test_a_read_only_folder_is_named_as_the_cause(tmp_path, monkeypatch, make_read_only, earlier):
    for moves in earlier:
        piped(*CALM, "--data", tmp_path, typed=["1"] * moves)
    make_read_only()
    played = piped(*CALM, "--data", tmp_path, typed=["1"])
    served = piped("serve", "--port", 0, "--data", tmp_path)
    assert (played.status, served.status, served.out) == (0, 1, "")
    assert "The latest moves were not saved" in played.out
    for told in (played.out, served.err):
        assert ADVICE in " ".join(told.split())
    monkeypatch.undo()
    assert moves_kept(tmp_path) == earlier


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_the_server_plays_no_move_that_it_cannot_store(tmp_path):
    ann = Visitor("ann", True)

    async def play(service, key, revision):
        command = {"do": "play", "revision": revision, "actions": ["passive"]}
        return (await exchange(service, ann, key, command))[1:]

    async def sit_through_a_full_disk():
        async with service_in(tmp_path) as service:
            key = await service.create(ann, NewMatch("skywars", changes={"spawn_chance": "0"}))
            await play(service, key, 1)
            with full_disk():
                [refusal] = await play(service, key, 2)
            assert "nothing was changed: disk I/O error; " + ADVICE in refusal["error"]
            assert moves_kept(tmp_path) == [1]
            frame, answer = await play(service, key, 2)
            assert (frame["match"]["view"]["moves"], answer) == (2, {"done": "play"})

    run(sit_through_a_full_disk())


def test_the_autosave_catches_up_once_there_is_room(tmp_path):
    session = Session(wartable.new("skywars", seed=1, spawn_chance=0))
    with closing(MatchStore(tmp_path)) as store:
        store.save(session)
        session.play("passive")
        with pytest.raises(StoreError, match=ADVICE), full_disk():
            store.save(session)
        session.play("passive")
        store.save(session)
    assert moves_kept(tmp_path) == [2]
