"""Nothing is lost, and one store serves both front ends."""

import random
import sys
import threading
import time
from contextlib import closing, suppress

import psutil
import pytest
from support.commands import not_under_wine, piped
from support.http_client import upload
from support.server import Server
from websockets.exceptions import ConnectionClosed

import wartable
from wartable.engine.saves import dumps
from wartable.service.commands import Stale, look, move_bot
from wartable.service.jobs import MatchJobs
from wartable.service.messages import NewMatch
from wartable.service.new_match import create
from wartable.store.matches import MatchStore

CALM = {"spawn_chance": "0"}


def suspended_workers(server):
    children = psutil.Process(server.process.pid).children()
    workers = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
    for worker in workers:
        worker.suspend()
    return workers


def survivors(processes):
    """Those still running after five seconds. psutil.wait_procs would wait for a zombie too."""

    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 60  # only a failure waits this long
    while (alive := list(filter(is_running, processes))) and time.monotonic() < deadline:
        time.sleep(0.01)
    return alive


@not_under_wine("Wine sometimes keeps a killed server's sockets open")
def test_every_acknowledged_move_survives_a_kill(call, tmp_path, scale):
    dice = random.Random(1)
    with Server(tmp_path) as server:
        pilot = call(server)
        key, acknowledged = pilot.create("skywars", changes=CALM), 0
        for _ in range(4 * scale):
            line = pilot.open(key)
            assert acknowledged <= line.match["view"]["moves"] <= acknowledged + 1
            acknowledged = line.play("passive").match["view"]["moves"]
            workers = psutil.Process(server.process.pid).children()
            killer = threading.Timer(dice.uniform(0, 0.1), server.kill)
            killer.start()
            with suppress(ConnectionClosed):
                for _ in range(300):
                    acknowledged = line.play("passive").match["view"]["moves"]
            killer.join()
            assert not survivors(workers)
            server.start()
        assert pilot.open(key).match["view"]["moves"] >= acknowledged


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker first finishes its job")
def test_a_stuck_worker_dies_with_the_server(call, tmp_path):
    with Server(tmp_path) as server:
        call(server).create("skywars")
        stuck = suspended_workers(server)
        server.kill()
        alive = survivors(stuck)
        for worker in alive:
            worker.kill()
        assert stuck
        assert not alive


def test_stuck_workers_stall_no_other_match_and_dead_ones_are_replaced(call, tmp_path):
    with Server(tmp_path) as server:
        pilot = call(server)
        *slow, quick = (pilot.open(pilot.create("skywars", changes=CALM)) for _ in range(3))
        stuck = suspended_workers(server)
        for line in slow:
            line.send("play", "passive")
            with pytest.raises(TimeoutError):
                line.socket.recv(timeout=0.2)
        assert quick.play("passive").play("passive").match["view"]["moves"] == 2
        for worker in stuck:
            worker.kill()
        for line in slow:
            assert "worker process died" in line.answer()["error"]
            assert line.play("passive").match["view"]["moves"] == 1


def test_a_game_passes_between_the_terminal_and_the_browser(call, server):
    data = ("--data", server.folder)
    piped("play", "skywars", "--set", "spawn_chance=0", *data, typed=["1", "1"])
    pilot = call(Authorization=f"Bearer {server.token}")
    line = pilot.open(pilot.unfinished()[0]).play("passive")
    assert "Move 3:" in piped("resume", *data, typed=["1"]).out
    assert line.command("play", "passive") == {"stale": True}
    assert len(line.match["events"]) == line.match["view"]["moves"] == 3


def test_the_terminal_does_not_open_a_match_played_by_link(call, server):
    call().create("dungeon")
    call().create("battleship", by_link=True)
    assert "Which way?" in piped("resume", "--data", server.folder).out


def test_a_bot_answers_and_undo_takes_back_both_moves(call):
    ann = call()
    line = ann.open(ann.create("field", seed="1")).play("capture 1,1")
    line.until(lambda: line.match["view"]["turn"] == 2).command("undo")
    assert (line.match["view"]["turn"], line.match["events"]) == (1, [])


@pytest.mark.parametrize("seed", [0, 2**32, 2**53 + 1, 2**64 - 1])
def test_a_record_comes_back_as_it_went_up(call, seed):
    match, ann = wartable.new("dungeon", seed=seed, map="-F\n--\n"), call()
    match.play("up")
    key = ann.ask("POST", "/api/records", upload("game.json", dumps(match))).json["key"]
    assert ann.ask("GET", f"/api/matches/{key}/record").status == 403
    ann.open(key).play("right")
    record = ann.ask("GET", f"/api/matches/{key}/record")
    assert (record.json["seed"], record.json["actions"]) == (str(seed), ["up", "right"])
    again = ann.ask("POST", "/api/records", upload("game.json", record.body)).json["key"]
    assert ann.ask("GET", f"/api/matches/{again}/record").body == record.body
    stills = [ann.ask("GET", f"/api/matches/{key}/replay?move={n}").json for n in (9, 0, 1)]
    assert [still["view"]["position"] for still in stills] == [[2, 1], [1, 2], [1, 1]]
    assert stills[0]["assists"] == []


def test_a_damaged_record_is_refused_by_name(call):
    cut = upload("mine.json", dumps(wartable.new("field"))[:-9])
    assert call().ask("POST", "/api/records", cut).json["error"].startswith("mine.json: ")


def test_people_at_one_device_are_sent_no_fleet_until_the_hand_over(call):
    both = call()
    line = both.open(both.create("battleship", players=["human", "human"]))
    for seat in (0, 1):
        assert (line.room["hand_over"], line.match["seat"]) == (True, None)
        assert [sea["ships"] for sea in line.match["view"]["seas"]] == [None, None]
        line.command("sit")
        assert line.match["seat"] == seat
        line.play("auto")


def test_a_bot_that_the_terminal_has_already_moved_is_not_moved_again(tmp_path):
    jobs = MatchJobs(MatchStore(tmp_path), time.time)
    with closing(jobs.store):
        key = create(jobs, NewMatch("field", players=["classic", "human"]), "ann")
        piped("resume", "--data", tmp_path)
        with pytest.raises(Stale):
            move_bot(jobs, key, 1, ())
        assert look(jobs, key, ()).snapshot.to_move == 1
