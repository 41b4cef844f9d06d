"""How Armies scales. Each reading runs this file afresh, so that none inherits another's heap."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from rounds import Gauge

import wartable

TIMED_CLASHES = 3  # while most units still live
OPENING_CLASHES = 40


def clash_milliseconds(units: int) -> Gauge:
    return lambda _: _in_fresh_process(units, TIMED_CLASHES)["milliseconds"]


def peak_memory(units: int) -> str:
    battle = _in_fresh_process(units, OPENING_CLASHES)
    return f"peak {battle['megabytes']:.0f} MB over {battle['clashes']} clashes"


def _in_fresh_process(units: int, clashes: int) -> dict[str, float]:
    command = [sys.executable, __file__, str(units), str(clashes)]
    return dict(json.loads(subprocess.check_output(command)))


def _fight(units: int, most_clashes: int) -> dict[str, float]:
    match = wartable.new("armies", seed=1, units=(units, units))
    for _ in range(match.seats):
        match.play("mixed")
    began, clashes = perf_counter(), 0
    while clashes < most_clashes and match.outcome is None:
        match.play("clash")
        clashes += 1
    milliseconds = (perf_counter() - began) * 1000 / clashes
    return {"clashes": clashes, "milliseconds": milliseconds, "megabytes": _peak_bytes() / 1e6}


def _peak_bytes() -> int:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Linux's ru_maxrss starts from the parent's peak, and the parent has the peers loaded.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


if __name__ == "__main__":
    print(json.dumps(_fight(int(sys.argv[1]), int(sys.argv[2]))))
