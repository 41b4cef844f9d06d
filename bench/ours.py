"""Wartable's side of each row."""

import json
import random
import subprocess
import sys
from contextlib import nullcontext
from functools import cache
from itertools import count
from time import perf_counter

from rounds import Gauge, rate, unpinned

import wartable
from wartable.config.settings import Settings
from wartable.engine.registry import find_game
from wartable.runs.experiment import Experiment

CHUNK = 500  # games in a call
SIMULATE_SECONDS = 2  # for one worker: a much shorter job is over before a second one helps


def plan_of(game: str, *players: str) -> Experiment:
    return Experiment.of(Settings(find_game(game)), players, 1)


def games(game: str, *players: str) -> Gauge:
    experiment, firsts = plan_of(game, *players), count(0, CHUNK)
    return rate(lambda: len(experiment.play(first := next(firsts), first + CHUNK).steps))


def steps(game: str) -> Gauge:
    experiment, firsts = plan_of(game), count(0, CHUNK)
    return rate(lambda: sum(experiment.play(first := next(firsts), first + CHUNK).steps))


def playouts(game: str) -> Gauge:
    """Whole games, each from a guess at a new match."""
    numbers = count()

    def work() -> int:
        number = next(numbers)
        match = wartable.new(game, seed=number)
        for seed in range(number * CHUNK, (number + 1) * CHUNK):
            match.guess(0, seed).playout()
        return CHUNK

    return rate(work)


def match_steps(game: str) -> Gauge:
    seeds, choose = count(), random.Random(1).choice

    def work() -> int:
        match, moves = wartable.new(game, seed=next(seeds)), 0
        while legal := match.legal():
            match.play(choose(legal))
            moves += 1
        return moves

    return rate(work)


def rows() -> Gauge:
    """The whole call and its table for pandas, on a job as long as the command's."""
    size = _job_size() // 4

    def gauge(_: float) -> float:
        began = perf_counter()
        run = wartable.simulate("skywars", players=["passive"], games=size, seed=1, workers=1)
        return len(run.to_pandas()) / (perf_counter() - began)

    gauge(0)  # pandas loads outside the timing
    return gauge


def command() -> Gauge:
    size = _job_size() // 4
    return lambda _: _simulate(size, 1, is_pinned=True)


def workers(number: int) -> Gauge:
    size = _job_size()
    return lambda _: _simulate(size, number)


@cache
def _job_size() -> int:
    return int(_simulate(50_000, 1) * SIMULATE_SECONDS)


def _simulate(size: int, workers: int, is_pinned: bool = False) -> float:
    """Games a second by the command's own clock, which leaves out starting the processes."""
    command = [sys.executable, "-m", "wartable", "simulate", "skywars", "--players", "passive"]
    command += ["--seed", "1", "--games", str(size), "--workers", str(workers), "--json"]
    with nullcontext() if is_pinned else unpinned():
        summary = json.loads(subprocess.check_output(command))
    return float(summary["games"] / summary["seconds"])
