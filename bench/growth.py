"""How time and memory grow with the job: each row at a usual size, and at ten times that.

Every reading is a fresh process, so none inherits another's heap or caches.
"""

import gc
import io
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

from rounds import figure, pin

import wartable
from wartable.cli import main as command
from wartable.engine.match import Match
from wartable.engine.saves import loads
from wartable.play.session import Session
from wartable.service.commands import Sender, perform
from wartable.service.jobs import MatchJobs
from wartable.service.messages import Command, NewMatch
from wartable.service.new_match import create
from wartable.store.matches import MatchStore

Work = Callable[[], object]

ROUNDS = 3
MAP_WIDTH = 1_000
WALK = 200
CLASHES = 10


def _map_file(cells: int, folder: Path) -> Path:
    rows = ["-G" * (MAP_WIDTH // 2)] * (cells // MAP_WIDTH)
    rows[0] = rows[0][:-1] + "F"
    (file := folder / "map.txt").write_text("\n".join(rows))
    return file


def read_map(cells: int, folder: Path) -> Work:
    file = _map_file(cells, folder)
    # Given a path, the reader reserves room for the largest file, which would hide any growth.
    return lambda: wartable.new("dungeon", seed=1, map=file.read_text())


def start_map(cells: int, folder: Path) -> Work:
    size = {"width": MAP_WIDTH, "height": cells // MAP_WIDTH}
    counts = {"enemies": cells // 10, "piles": cells // 10}
    return partial(_new, "dungeon", size | counts)


def walk_map(cells: int, folder: Path) -> Work:
    wartable.new("dungeon", seed=1, map=_map_file(cells, folder)).save(folder / "game.json")
    session, store = Session(wartable.load(folder / "game.json")), MatchStore(folder)
    store.save(session)

    def walk() -> None:
        for _ in range(WALK):
            session.play("right")
            session.match.view(0)
            session.match.odds(0)
            session.news()
            store.save(session)

    return walk


def undo_on_map(cells: int, folder: Path) -> Work:
    match = wartable.new("dungeon", seed=1, map=_map_file(cells, folder))
    _play(match, ["right"] * WALK)
    return partial(_undo_all, match)


def battle(units: int, folder: Path) -> Work:
    return lambda: _play(_new("armies", {"units": units}), ["mixed"] * 2 + ["clash"] * CLASHES)


def whole_battle(units: int, folder: Path) -> Work:
    def fight() -> None:
        match = _new("armies", {"units": units})
        _play(match, ["mixed"] * 2)
        while match.outcome is None:
            match.play("clash")

    return fight


def play(moves: int, folder: Path) -> Work:
    return partial(_flown, moves)


def undo(moves: int, folder: Path) -> Work:
    return partial(_undo_all, _flown(moves))


def redo(moves: int, folder: Path) -> Work:
    _undo_all(match := _flown(moves))

    def redo_all() -> None:
        while match.can_redo:
            match.redo()

    return redo_all


def save(moves: int, folder: Path) -> Work:
    return partial(_flown(moves).save, folder / "game.json")


def load(moves: int, folder: Path) -> Work:
    _flown(moves).save(folder / "game.json")
    return lambda: loads((folder / "game.json").read_text())


def autosave(moves: int, folder: Path) -> Work:
    session, store = Session(_flown(0)), MatchStore(folder)

    def fly() -> None:
        for _ in range(moves):
            session.play("passive")
            session.news()
            store.save(session)

    return fly


def terminal(moves: int, folder: Path) -> Work:
    sys.stdin = io.TextIOWrapper(io.BytesIO((b"1\n" * 10 + b"undo\n") * (moves // 10)))
    return partial(_run, folder, "play skywars --preset standard --set spawn_chance=0 --data .")


def server(moves: int, folder: Path) -> Work:
    jobs = MatchJobs(MatchStore(folder), time.time)
    key = create(jobs, NewMatch("skywars", changes={"spawn_chance": "0"}), "ann")

    def fly() -> None:
        for revision in range(1, moves + 1):
            command = Command("play" if revision % 50 else "undo", revision, ["passive"])
            perform(jobs, key, command, Sender(0, [0]))

    return fly


def simulation(games: int, folder: Path) -> Work:
    return partial(_run, folder, f"simulate field --seed 1 --workers 1 --json --games {games}")


def _new(game: str, options: dict[str, Any]) -> Match:
    return wartable.new(game, seed=1, **options)


def _flown(moves: int) -> Match:
    """Enemies of no strength keep the sky busy, and never end the game."""
    match = _new("skywars", {"max_turns": 10**9, "enemies": [{"name": "Ghost", "strength": 0}]})
    _play(match, repeat("passive", moves))
    return match


def _play(match: Match, actions: Iterable[str]) -> None:
    for action in actions:
        match.play(action)


def _undo_all(match: Match) -> None:
    while match.can_undo:
        match.undo()


def _run(folder: Path, words: str) -> None:
    sys.argv = ["wartable", *words.split()]
    with chdir(folder), Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        try:
            command()
        except SystemExit as leaving:
            if leaving.code:
                raise


@dataclass(frozen=True)
class Job:
    work: str
    prepare: Callable[[int, Path], Work]
    size: int
    unit: str


JOBS = [
    Job("Map: read a file and start", read_map, 100_000, "cells"),
    Job("Map: generate and start", start_map, 100_000, "cells"),
    Job(f"Map: {WALK} steps, with view, odds and autosave", walk_map, 100_000, "cells"),
    Job(f"Map: undo {WALK} steps", undo_on_map, 100_000, "cells"),
    Job(f"Army: draw up, and {CLASHES} clashes", battle, 10_000, "a side"),
    Job("Army: a whole battle", whole_battle, 1_000, "a side"),
    Job("History: play", play, 10_000, "moves"),
    Job("History: undo all", undo, 10_000, "moves"),
    Job("History: redo all", redo, 10_000, "moves"),
    Job("History: save", save, 10_000, "moves"),
    Job("History: load", load, 10_000, "moves"),
    Job("History: play with autosave", autosave, 1_000, "moves"),
    Job("History: the terminal, with an undo in 10", terminal, 200, "moves"),
    Job("History: the server, with an undo in 50", server, 1_000, "moves"),
    Job("Simulation: Field, one worker", simulation, 20_000, "games"),
]


def _read(job: Job, size: int, gauge: str) -> float:
    """Processor seconds, or the peak of bytes allocated. Tracing is slow, so never both at once."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for part in ("warm", "real"):
            Path(folder, part).mkdir()
        job.prepare(job.size // 10, Path(folder, "warm"))()  # imports happen outside the reading
        work = job.prepare(size, Path(folder, "real"))
        gc.collect()
        if gauge == "memory":
            tracemalloc.start()
        began = process_time()
        work()
        return tracemalloc.get_traced_memory()[1] if gauge == "memory" else process_time() - began


def _pair(job: Job, gauge: str) -> list[float]:
    reading = [sys.executable, __file__, "--read", str(JOBS.index(job)), gauge]
    sizes = (job.size, job.size * 10)
    return [float(subprocess.check_output([*reading, str(size)])) for size in sizes]


def _line(job: Job) -> str:
    times = [_pair(job, "time") for _ in range(ROUNDS)]
    usual, large = _pair(job, "memory")
    cells = [
        job.work,
        f"{job.size:,} {job.unit}",
        figure(median(pair[0] for pair in times) * 1000),
        f"{median(pair[1] / pair[0] for pair in times):.1f}×",
        figure(usual / 1000),
        f"{large / usual:.1f}×",
    ]
    return f"| {' | '.join(cells)} |"


def main(words: list[str]) -> None:
    """Any words choose the rows whose names hold them."""
    if words[:1] == ["--read"]:
        print(_read(JOBS[int(words[1])], int(words[3]), words[2]))
        return
    pin()
    print("| Work | Usual size | Time, ms | At ten times | Memory, kB | At ten times |")
    print("| --- | --- | --: | --: | --: | --: |")
    for job in JOBS:
        if all(word.lower() in job.work.lower() for word in words):
            print(_line(job), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
