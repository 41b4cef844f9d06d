"""How long each feature keeps its user waiting, through each interface, with the worst first.

A wait is counted in processor time, with that of any other process it needs, so a busy machine
changes it little. It is set against how long a person would wait for that thing without minding.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from rounds import figure

import wartable

# Seconds that nobody minds waiting for.
MOVE = 0.1
ANSWER = 1.0
REPORT = 10.0
STUDY = 120.0

TIMED_MOVES = 12
LONGEST_GAME = 3_000
CLASS_SIZE = 6


@dataclass(frozen=True)
class Case:
    game: str
    size: str
    options: dict[str, Any] = field(default_factory=dict)

    def new(self) -> wartable.Match:
        return wartable.new(self.game, seed=7, **self.options)

    def changes(self) -> dict[str, str]:
        return {key: str(value).lower() for key, value in self.options.items()}

    def words(self) -> str:
        return " ".join([self.game, *(f"--set {k}={v}" for k, v in self.changes().items())])


# No other benchmark uses these large sizes.
CASES = [
    Case("field", "usual"),
    Case("field", "large", {"size": 9, "hearts": 7}),
    Case("armies", "usual", {"draft": True}),
    Case("armies", "large", {"units": 3_700}),
    Case("armies", "drafted", {"draft": True, "units": 170}),
    Case("battleship", "usual"),
    Case("battleship", "large", {"size": 19, "touching": False}),
    Case("dungeon", "usual"),
    Case(
        "dungeon",
        "large",
        {"width": 330, "height": 170, "enemies": 2_500, "piles": 4_000, "memory": True},
    ),
    Case("skywars", "usual"),
    Case("skywars", "large", {"size": 11, "steer": True}),
    Case("breakthrough", "usual"),
    Case("blackout", "usual"),
    Case("bluff", "usual"),
]


def own_seconds() -> float:
    """Of this process, and of its children that have ended."""
    times = os.times()
    return process_time() + times.children_user + times.children_system


class Waits:
    """The longest wait for each feature, and the patience for it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.longest: dict[str, tuple[float, float]] = {}
        self.clock: Callable[[], float] = own_seconds

    @contextmanager
    def of(self, feature: str, patience: float) -> Iterator[None]:
        began = self.clock()
        yield
        wait = (self.clock() - began, patience)
        self.longest[feature] = max(wait, self.longest.get(feature, wait))

    def command(self, feature: str, patience: float, words: str, typed: str = "") -> None:
        line = [sys.executable, "-m", "wartable", *words.split()]
        with self.of(feature, patience):
            done = subprocess.run(
                line, input=typed, cwd=self.folder, capture_output=True, text=True, check=False
            )
        if done.returncode:
            raise RuntimeError(f"wartable {words}: {done.stderr}")


def finished(case: Case) -> wartable.Match:
    """A game as a beginner would play it."""
    match = case.new()
    for _ in range(LONGEST_GAME):
        match.play(match.bot_move("level1"))
        if match.outcome:
            return match
    match.resign(match.to_move)
    return match


def python(case: Case, waits: Waits) -> None:
    with waits.of("new", ANSWER):
        match = case.new()
    with waits.of("first picture and observation", ANSWER):
        str(match.picture(0))
        match.observation(0)
    for move in range(TIMED_MOVES):
        if match.outcome:
            break
        seat = match.to_move
        with waits.of("expert's move", ANSWER):
            action = match.bot_move("expert")
        with waits.of("hint", ANSWER):
            match.hint()
        with waits.of("odds", ANSWER):
            match.odds(seat)
        with waits.of("view, picture and observation", MOVE):
            match.view(seat)
            str(match.picture(seat))
            match.observation(seat)
        with waits.of("copy and guess", MOVE):
            match.copy().guess(seat, move)
        with waits.of("play", MOVE):
            match.play(action)
    match = finished(case)
    with waits.of("save and load", ANSWER):
        match.save(waits.folder / "game.json")
        match = wartable.load(waits.folder / "game.json")
    with waits.of("undo", ANSWER):
        match.undo()


def learning(case: Case, waits: Waits) -> None:
    with waits.of("import", ANSWER):
        import gymnasium

        import wartable.rl  # noqa: F401 (it registers the environments)
    wanted = f"wartable/{case.game}-v0"
    name = next(name for name in gymnasium.registry if name.lower() == wanted)
    with waits.of("make and reset", ANSWER):
        env: Any = gymnasium.make(name, **case.options)
        env.reset(seed=7)
    dice = random.Random(7)
    with waits.of("1,000 steps", ANSWER):
        for _ in range(1_000):
            if any(env.step(dice.choice(env.unwrapped.action_masks().nonzero()[0]))[2:4]):
                env.reset()
    with waits.of("make a batch of 64", ANSWER):
        envs: Any = gymnasium.make_vec(name, 64, **case.options)
        envs.reset(seed=7)
    with waits.of("100 steps of that batch", ANSWER):
        for _ in range(100):
            envs.step(envs.random_actions())


def terminal(case: Case, waits: Waits) -> None:
    (match := finished(case)).save(waits.folder / "game.json")
    case.new().save(waits.folder / "begun.json")
    players = ",".join(["human", *["expert"] * (match.seats - 1)])
    waits.command("rules", ANSWER, f"rules {case.game}")
    waits.command("play", ANSWER, f"play {case.words()} --players {players} --data .", "quit\n")
    waits.command("resume", ANSWER, "resume begun.json --data .", "quit\n")
    waits.command("replay --verify", ANSWER, "replay game.json --verify")
    waits.command("replay", REPORT, "replay game.json")
    waits.command("review", REPORT, "review game.json")


def server(case: Case, waits: Waits) -> None:
    import asyncio

    from serving_client import Visitor, serving

    async def play(visitor: Visitor) -> None:
        dice = random.Random(7)
        async with visitor.seated() as socket:
            for _ in range(TIMED_MOVES):
                if not visitor.frame.legal:
                    break
                with waits.of("a move, and the reply", ANSWER):
                    await visitor.move(socket, dice)

    match = finished(case)
    with serving() as running:
        waits.clock = running.processor_seconds
        visitor = Visitor(running)
        with waits.of("set-up's preview", ANSWER):
            visitor.ask("POST", "/api/preview", {"game": case.game, "changes": case.changes()})
        with waits.of("new match", ANSWER):
            visitor.create(case.game, **case.changes())
        asyncio.run(play(visitor))
        with waits.of("upload", ANSWER):
            visitor.upload(match)
        with waits.of("list of moves", ANSWER):
            visitor.get("moves?seat=0")
        for move in (LONGEST_GAME, 5, 20):
            with waits.of("jump in a replay", ANSWER):
                visitor.get(f"replay?move={move}&seat=0")
        with waits.of("review", REPORT):
            visitor.get("review")
        with waits.of("home page", MOVE):
            visitor.ask("GET", "/api/matches")


def lab(case: Case, waits: Waits) -> None:
    run = f"{case.words()} --seed 7"
    waits.command("simulate", REPORT, f"simulate {run}")
    waits.command("simulate --report", REPORT, f"simulate {run} --games 100 --report r.html")
    with waits.of("100 games, with a function, into pandas", REPORT):
        players = [lambda legal: random.choice(legal)] * case.new().seats
        options = {"max_turns": 300, **case.options}
        wartable.simulate(case.game, players=players, games=100, seed=7, **options).to_pandas()


def design(waits: Waits) -> None:
    waits.command("sweep", REPORT, "sweep field --vary size=3..8 --seed 7")
    waits.command("compare", REPORT, "compare battleship standard spaced --seed 7")
    waits.command("balance", REPORT, "balance field --vary coins.0=3000..15000 --seed 7")
    waits.command("game new", ANSWER, "game new pebbles")


def analysis(game: str, waits: Waits) -> None:
    waits.command("analyse", STUDY, f"analyse {game} --seed 7")


def student(file: str, waits: Waits) -> None:
    waits.command("bot new", ANSWER, f"bot new {file} --game field")
    waits.command("bot check", REPORT, f"bot check field {file} --seed 7")
    waits.command("bot try", REPORT, f"bot try field {file} --seed 7")


def teacher(game: str, waits: Waits) -> None:
    (waits.folder / "class").mkdir()
    for number in range(CLASS_SIZE):
        waits.command("bot new", ANSWER, f"bot new class/student{number}.py --game {game}")
    run = f"{game} --bots class --seed 7"
    waits.command(f"grade {CLASS_SIZE} bots", CLASS_SIZE * REPORT, f"grade {run} --out marks")
    waits.command(f"tournament of {CLASS_SIZE}", STUDY, f"tournament {run} --out cup --feedback")


GAMES = [case.game for case in CASES if case.size == "usual"][:5]
VISITS: dict[str, Callable[[Waits], None]] = {
    **{
        f"{visit.__name__}, {case.game}, {case.size}": partial(visit, case)
        for visit in (python, learning, terminal, server, lab)
        for case in CASES
    },
    "design": design,
    **{f"analysis, {game}": partial(analysis, game) for game in GAMES},
    **{f"student, {file}": partial(student, file) for file in ("mine.py", "Mine.java", "mine.js")},
    **{f"teacher, {game}": partial(teacher, game) for game in GAMES},
}


def measure(name: str) -> list[tuple[float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        VISITS[name](waits := Waits(Path(folder)))
    return [
        (wait / patience, f"{name} | {feature} | {figure(wait)} | {patience:g}")
        for feature, (wait, patience) in waits.longest.items()
    ]


def main(words: list[str]) -> None:
    """Any words choose the visits whose names hold them."""
    rows = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:  # no visit warms the next
        for name in VISITS:
            if all(word in name for word in words):
                found = fresh.submit(measure, name).result()
                print(f"{name}: at worst {figure(max(found)[0])}×", file=sys.stderr)
                rows += found
    print("| Where | Feature | Seconds | Patience | Ratio |\n| --- | --- | --: | --: | --: |")
    for ratio, row in sorted(rows, reverse=True):
        print(f"| {row} | {figure(ratio)}× |")


if __name__ == "__main__":
    main(sys.argv[1:])
