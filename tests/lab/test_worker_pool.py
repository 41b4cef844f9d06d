"""Workers and clusters change how soon the results come, and nothing else."""

import os
import signal
import socket
import sys
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest
from support.commands import (
    Terminal,
    not_under_wine,
    piped,
    press_ctrl_c,
    running,
    runs_dask,
    wait_until,
)
from support.lab import found, timeless

import wartable
from wartable.engine.playout import is_compiled
from wartable.lab import tally
from wartable.runs import cluster
from wartable.runs import pool as worker_pool

pytestmark = pytest.mark.slow

GAMES = 3_000 if is_compiled() else 60
ENDLESS = ("simulate", "skywars", "--games", 10**9, "--seed", 1, "--json")
watches_processes = not_under_wine("Wine tells too little about other processes")


def workers_once_games_end(process):
    """The process must be writing rows.csv."""
    rows = Path("rows.csv")
    wait_until(lambda: rows.exists() and rows.stat().st_size > 1_000)
    children = psutil.Process(process.pid).children()
    workers = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    assert len(workers) == 2
    return workers


def after_each_chunk(monkeypatch, act):
    monkeypatch.setattr(tally, "progress_bar", lambda _: nullcontext(lambda _: act()))


@pytest.mark.parametrize(
    "command",
    [("simulate", "dungeon"), ("compare", "field", "size=3", "size=3 players=classic,random")],
)
def test_results_are_the_same_for_any_number_of_workers(command):
    flags = (*command, "--games", GAMES, "--seed", 5, "--workers")
    assert found(*flags, 1) == found(*flags, 3)


def test_chunks_cover_the_games_in_order_and_only_a_few_are_out_at_once():
    begun = []
    chunks = worker_pool.WorkerPool(workers=1).chunks(
        lambda *span: begun.append(span) or span, 10**7
    )
    assert (next(chunks), len(begun)) == ((0, 1), 1)
    spans = [(0, 1), *chunks]
    assert [first for first, _ in spans] == [0, *[end for _, end in spans[:-1]]]
    assert (spans[-1][1], max(end - first for first, end in spans)) == (
        10**7,
        worker_pool.MOST_IN_CHUNK,
    )


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    def refuse(workers, *_):
        raise RuntimeError(workers)

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", refuse)
    with pytest.raises(RuntimeError, match="^61$" if sys.platform == "win32" else "^64$"):
        wartable.simulate("field", workers=64)


@watches_processes
def test_ctrl_c_reports_exactly_a_shorter_run():
    with running("wartable", *ENDLESS, "--workers", 2, "--rows", "rows.csv") as process:
        workers = workers_once_games_end(process)
        press_ctrl_c(process)
        out, err = process.communicate()
    report = timeless(out)
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert not any(worker.is_running() for worker in workers)
    shorter = found("simulate", "skywars", "--games", report["games"], "--seed", 1)
    assert shorter == report | {"interrupted": False}
    assert pd.read_csv("rows.csv")["steps"].sum() == report["steps"]


def test_ctrl_c_leaves_a_whole_parquet_file(monkeypatch):
    after_each_chunk(monkeypatch, lambda: signal.raise_signal(signal.SIGINT))
    ran = piped(*ENDLESS, "--workers", 1, "--rows", "rows.parquet")
    assert ran.status == 130
    assert pd.read_parquet("rows.parquet")["steps"].sum() == timeless(ran.out)["steps"] > 0


@watches_processes
def test_ctrl_c_stops_one_game_that_would_take_hours():
    endless = ("--set", "width=1000", "--set", "height=1000", "--set", "max_turns=1000000000")
    command = ("simulate", "dungeon", "--players", "expert", "--seed", 1, *endless)
    with running("wartable", *command, "--rows", "rows.csv") as process:
        wait_until(Path("rows.csv").exists)
        used = psutil.Process(process.pid).cpu_times
        before_the_game = used().user
        wait_until(lambda: used().user > before_the_game + 0.7)  # a game gives no other sign
        press_ctrl_c(process)
        wait_until(lambda: process.poll() is not None)
    assert process.returncode == 130


@watches_processes
def test_a_worker_that_dies_is_reported():
    with running("wartable", *ENDLESS, "--workers", 2, "--rows", "rows.csv") as process:
        workers_once_games_end(process)[0].kill()
        _, err = process.communicate()
    assert (process.returncode, "A worker process was lost" in err) == (1, True)
    assert "Traceback" not in err


@pytest.mark.posix
def test_a_worker_that_dies_halfway_through_its_answer_is_reported():
    def half_answer():
        frame = sys._getframe()
        while "result_queue" not in frame.f_locals:
            frame = frame.f_back
        os.write(frame.f_locals["result_queue"]._writer.fileno(), b"\0\1\0\0 and no more")
        os._exit(1)

    with pytest.raises(cluster.WorkersLost):
        wartable.simulate("skywars", players=[half_answer], games=1, workers=2)


@pytest.mark.posix
def test_a_terminal_shows_progress():
    terminal = Terminal(*ENDLESS[:-1], "--workers", 1).sees("of 1,000,000,000 games")
    assert terminal.presses("\x03").status() == 130
    assert b"then interrupted" in terminal.output


def last_move(legal):
    """A worker cannot import this file."""
    return legal[-1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@runs_dask
def test_a_cluster_gives_the_same_results_though_a_worker_dies_midway(tmp_path):
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = ("distributed.cli.dask_worker", address, *local, "--nthreads", 1, "--no-nanny")
    flags = ("simulate", "skywars", "--games", GAMES, "--seed", 1)
    starter = piped("bot", "new", tmp_path).out.split()[-1]
    contest = ("tournament", "field", "--bot", f"mine={starter}", "--players", "classic")
    contest += ("--set", "size=3", "--games", 4, "--seed", 1)
    fuse = tmp_path / "fuse"
    fuse.touch()

    def ends_the_first_worker(_):
        with suppress(FileNotFoundError):
            fuse.unlink()
            os._exit(1)
        return 0

    with (
        running("distributed.cli.dask_scheduler", "--port", port, *local),
        running(*worker) as first,
        running(*worker) as second,
    ):
        for one in (first, second):
            assert any("Registered to" in line for line in one.stderr)
        assert found(*flags, "--cluster", address) == found(*flags)
        design = ("analyse", "field", "--set", "size=3", "--games", 2, "--seed", 1)
        assert found(*design, "--cluster", address) == found(*design, "--workers", 1)
        play = partial(wartable.simulate, "skywars", players=[last_move], games=30, seed=1)
        rows = play(cluster=address, metrics={"zero": ends_the_first_worker}).to_pandas()
        assert rows.equals(play(metrics={"zero": lambda _: 0}).to_pandas())
        wait_until(lambda: {first.poll(), second.poll()} == {None, 1})
        assert found(*contest, "--cluster", address) == found(*contest)
        with pytest.raises(FileNotFoundError):
            play(cluster=address, metrics={"size": lambda _: os.stat("missing").st_size})  # noqa: PTH116


@runs_dask
def test_a_cluster_that_loses_every_worker_says_so_and_gives_the_games_so_far(monkeypatch):
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    with (
        running("distributed.cli.dask_scheduler", "--port", port, *local),
        running("distributed.cli.dask_worker", address, *local, "--no-nanny") as worker,
    ):
        assert any("Registered to" in line for line in worker.stderr)
        after_each_chunk(monkeypatch, worker.kill)
        ran = piped(*ENDLESS, "--cluster", address)
    assert (ran.status, timeless(ran.out)["interrupted"]) == (1, True)
    assert "no workers left" in ran.err
    assert "so the run stopped" in ran.err


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@runs_dask
def test_a_missing_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unheard:  # bound, so that nothing else can be listening there
        unheard.bind(("127.0.0.1", 0))
        ran = piped("simulate", "field", "--cluster", f"127.0.0.1:{unheard.getsockname()[1]}")
    assert (ran.status, "No Dask scheduler answers" in ran.err) == (2, True)
