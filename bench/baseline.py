"""Builds and loads baseline.c, and checks that it plays the same games as Wartable."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from functools import cache
from itertools import count
from pathlib import Path
from statistics import fmean, stdev

from ours import plan_of
from rounds import Gauge, UnavailableError, rate

CHUNK = 5_000  # games in a call
SAMPLE = 20_000  # games that each side plays for the check
PLACINGS = {"skywars": 0, "battleship": 2}  # actions of ours that the C does not count


@cache
def _library() -> ctypes.CDLL:
    compiler, source = shlex.split(os.environ.get("CC") or "cc"), Path(__file__).with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "baseline.so")
        try:
            subprocess.run([*compiler, "-O3", "-shared", "-fPIC", "-o", built, source], check=True)
        except FileNotFoundError:
            raise UnavailableError(f"the C compiler {compiler[0]} is not installed") from None
        return ctypes.CDLL(str(built))


def games(game: str, *players: str) -> Gauge:
    play, seeds = _library()[game], count(1)
    play.argtypes, play.restype = (ctypes.c_uint64, ctypes.c_int), ctypes.c_int64
    _check_length(game, players, play(0, SAMPLE) / SAMPLE)

    def work() -> int:
        play(next(seeds), CHUNK)
        return CHUNK

    return rate(work)


def _check_length(game: str, players: tuple[str, ...], theirs: float) -> None:
    lengths = plan_of(game, *players).play(0, SAMPLE).steps
    ours, error = fmean(lengths) - PLACINGS[game], stdev(lengths) * (2 / SAMPLE) ** 0.5
    if abs(ours - theirs) > 4 * error:
        raise SystemExit(f"A game of {game} lasts {theirs:.2f} steps in C, but {ours:.2f} here.")
