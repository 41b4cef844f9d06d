"""Measures Wartable beside C and other game libraries, and prints a Markdown table."""

import argparse
import sys
from functools import partial

import baseline
import big_battle
import learning
import ours
import peers
from rounds import CORES, HEADING, Row, UnavailableError, pin

from wartable.engine.playout import is_compiled

ROWS = [
    Row(
        "skywars",
        "Sky Wars, `passive`, games/s",
        partial(ours.games, "skywars", "passive"),
        "plain C",
        partial(baseline.games, "skywars", "passive"),
    ),
    Row(
        "battleship",
        "Battleship, `random,random`, games/s",
        partial(ours.games, "battleship"),
        "plain C",
        partial(baseline.games, "battleship"),
    ),
    Row(
        "match",
        "Battleship through `Match` from Python, steps/s",
        partial(ours.match_steps, "battleship"),
        "OpenSpiel",
        partial(peers.openspiel_steps, peers.BATTLESHIP),
    ),
    Row(
        "plugin",
        "Breakthrough, a plug-in in Python, `random,random`, steps/s",
        partial(ours.steps, "breakthrough"),
        "OpenSpiel's C++",
        partial(peers.openspiel_bot_steps, "breakthrough"),
    ),
    Row(
        "plugin-match",
        "Breakthrough through `Match` from Python, steps/s",
        partial(ours.match_steps, "breakthrough"),
        "OpenSpiel's C++, from Python",
        partial(peers.openspiel_steps, "breakthrough"),
    ),
    Row(
        "playout",
        "Field, `guess` and `playout` from Python, games/s",
        partial(ours.playouts, "field"),
        "the loop of `simulate`",
        partial(ours.games, "field"),
    ),
    Row(
        "workers",
        "`simulate` with two workers, games/s",
        partial(ours.workers, 2),
        "one worker",
        partial(ours.workers, 1),
    ),
    Row(
        "rows",
        "`wartable.simulate` with rows for pandas, games/s",
        ours.rows,
        "the command",
        ours.command,
    ),
    Row(
        "big-battle",
        "Armies, 100,000 a side, ms a clash",
        partial(big_battle.clash_milliseconds, 100_000),
        "10,000 a side",
        partial(big_battle.clash_milliseconds, 10_000),
        partial(big_battle.peak_memory, 100_000),
    ),
    *learning.ROWS,
]


def arguments() -> argparse.Namespace:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--rounds", type=int, default=7, help="readings of each side (7)")
    parser.add_argument("--seconds", type=float, default=0.4, help="length of a reading (0.4)")
    given = parser.parse_args()
    for name in given.rows:
        if name not in names:
            parser.error(f"there is no row {name!r}: choose from {', '.join(names)}")
    if given.rounds < 1 or not 0 < given.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds above 0 and at most 60")
    return given


def main() -> None:
    given = arguments()
    if not is_compiled():
        print("Wartable is not compiled, so these figures are far too low.", file=sys.stderr)
    if not CORES:
        print("This system cannot pin a process: peers may use several cores.", file=sys.stderr)
    pin()
    print(HEADING)
    for row in ROWS:
        if given.rows and row.name not in given.rows:
            continue
        try:
            print(row.measure(given.rounds, given.seconds), flush=True)
        except (ImportError, UnavailableError) as error:
            print(row.skipped(str(error).partition("\n")[0]), flush=True)


if __name__ == "__main__":
    main()
