"""A game that is not installed: from a file, or as a Game."""

import os
import pickle
import socket
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from support.commands import piped, running, runs_dask
from support.http_client import Caller, upload
from support.server import Server

import wartable
from wartable import BadInput
from wartable.engine import registry

RUN = ("--games", 40, "--seed", 1)
# Options of every kind, which cloudpickle alone cannot send.
SCRIPT = """
import enum, sys
from typing import Annotated
import wartable
from wartable.plugin import *

class Side(enum.Enum):
    LEFT = "left"
    RIGHT = "right"

class Prize(Table, frozen=True, kw_only=True):
    size: Annotated[int, about("Size", 1, 9)] = 2

class Choices(Options, frozen=True, kw_only=True):
    side: Annotated[Side, about("Side")] = Side.LEFT
    prize: Annotated[Prize, about("Prize")] = Prize()

    def __post_init__(self):
        if self.prize.size == 7:
            raise BadInput("Not 7.")

class Toss(Rules):
    def __init__(self, options):
        super().__init__(2, ["a", "b"])
        self.options = options

    def start(self, seed):
        return Tossing(self, seed)

class Tossing(State):
    def apply(self, action):
        options = self.rules.options
        self.finish(int(self.dice.below(options.prize.size + (options.side is Side.RIGHT)) > 0))

    def view(self, seat):
        return {"turn": self.to_move}

GAME = Game(name="toss", title="Toss", summary="", rules=Toss, options=Choices)

def first(view, legal):
    return legal[GAME.rules_version - 1]

def wins(**where):
    players = [first, "random"]
    found = wartable.simulate(GAME, games=60, seed=1, side="right", players=players, **where)
    return [found.match(number).outcome.winner for number in range(5)], found.to_pandas().to_dict()
"""


@pytest.fixture
def pig():
    piped("game", "new", "pig")
    return Path("pig.py")


def succeeds(*arguments, typed=()):
    registry.OWN.clear()  # as in a new process
    ran = piped(*arguments, typed=typed)
    assert ran.status == 0, ran.err
    return ran.out


def run_script(code):
    Path("script.py").write_text(code)
    ran = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def saved(game):
    match = wartable.new(game, seed=1, goal=10)
    while match.outcome is None:
        match.play(match.legal()[-1])
    match.save("saved.json")
    registry.OWN.clear()
    return match


@pytest.mark.slow
def test_the_commands_take_the_file(pig):
    small = ("--set", "goal=10")
    assert "goal" in succeeds("rules", pig)
    one, two = (succeeds("simulate", pig, *RUN, "--csv", "--workers", n) for n in (1, 2))
    assert one == two
    succeeds("sweep", pig, "--vary", "goal=10,12", *RUN)
    assert "bot try pig.py mine.py" in succeeds("bot", "new", "mine.py", "--game", pig)
    succeeds("bot", "check", pig, "mine.py", *small)
    contest = ("tournament", pig, "--bot", "mine=mine.py", "--players", "random", *small)
    succeeds(*contest, "--games", 4, "--workers", 2, "--out", "out")
    succeeds("replay", "out", "--game", 0, "--verify", "--game-file", pig)
    registry.OWN.clear()
    assert "--game-file" in piped("replay", "out", "--game", 0, "--verify").err
    typed = ["Ann", "roll", "quit"]
    played = succeeds("play", pig, "--players", "human,random", "--seed", 1, typed=typed)
    assert f"`wartable resume --game-file {pig}`" in played
    registry.OWN.clear()
    assert "No unfinished game can be opened" in piped("resume").err
    assert "Ann" in succeeds("resume", "--game-file", pig, typed=["quit"])


def test_a_record_says_how_to_name_its_game(pig):
    match = saved(pig)
    assert "--game-file FILE.py" in piped("replay", "saved.json", "--verify").err
    with pytest.raises(BadInput, match="game="):
        wartable.load("saved.json")
    assert wartable.load("saved.json", pig).outcome == match.outcome
    with pytest.raises(BadInput, match="not of 'field'"):
        wartable.load("saved.json", "field")


def test_nothing_stored_can_name_a_file_to_run(pig):
    saved(pig)
    contest = ("--players", "random,level1", "--games", 2, "--set", "goal=10", "--workers", 1)
    succeeds("tournament", pig, *contest, "--out", "out")
    Path("trap.py").write_text("open('ran', 'w').close()")
    for file in [Path("saved.json"), *Path("out").glob("*.json")]:
        file.write_text(file.read_text().replace('"pig"', '"trap.py"'))
    Path("rules.toml").write_text('game = "trap.py"')
    for command in (
        ("replay", "saved.json", "--verify"),
        ("replay", "out", "--game", 0, "--verify"),
        ("simulate", "field", "--rules", "rules.toml"),
    ):
        ran = piped(*command)
        assert (ran.status, "trap.py" in ran.err) == (2, True)
    assert not Path("ran").exists()


@pytest.mark.slow
def test_the_server_plays_its_file_and_no_other(pig, tmp_path):
    saved(pig)
    record = Path("saved.json").read_bytes()
    Path("trap.py").write_text("open('ran', 'w').close()")
    with Server(tmp_path, "--game-file", pig) as server:
        pig.unlink()  # a worker that starts later still has the game
        caller = Caller(server, None, {})
        caller.create("pig", players=["human", "random"])
        for name in ("trap.py", "./trap.py", "trap"):
            answer = caller.ask("POST", "/api/matches", {"game": name})
            assert "Unknown game" in answer.body.decode()
        assert caller.ask("POST", "/api/records", upload("a.json", record)).status == 201
        trap = upload("a.json", record.replace(b'"pig"', b'"trap.py"'))
        assert b"Unknown game" in caller.ask("POST", "/api/records", trap).body
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("x = 1\ndef (", "bad.py, line 2: SyntaxError"),
        ("def f():\n    return 1 / 0\n\nf()", "bad.py, line 2: ZeroDivisionError"),
        ("\n\nimport no_such_module", "bad.py, line 3: ModuleNotFoundError"),
        ("raise SystemExit(0)", "bad.py, line 1: SystemExit"),
        ("GAME = 3", "bad.py defines no game"),
        (None, "bad.py cannot be read"),
    ],
)
def test_an_error_in_the_file_gives_its_line(code, told):
    if code:
        Path("bad.py").write_text(code)
    ran = piped("rules", "bad.py")
    assert (ran.status, told in ran.err) == (2, True)


def test_a_name_is_never_taken_from_another_game(pig):
    Path("copy.py").write_text(pig.read_text())
    Path("mine.py").write_text(pig.read_text().replace('"pig"', '"Field"'))
    game = wartable.new(pig).game
    with pytest.raises(BadInput, match=r"taken by the game in .*pig\.py"):
        wartable.new("copy.py")
    for other in ("mine.py", replace(game, name="field")):
        with pytest.raises(BadInput, match="taken by an installed game"):
            wartable.new(other)


def test_a_changed_file_is_read_again_and_older_results_keep_their_game(pig):
    before = wartable.simulate(pig, games=3, seed=1, workers=1)
    moves = before.match(0).move_count
    pig.write_text(pig.read_text().replace("between(1, 6)", "between(50, 60)"))
    assert wartable.simulate(pig, games=3, seed=1, workers=1).match(0).move_count != moves
    assert before.match(0).move_count == moves


def test_the_learning_adapters_take_a_game(pig):
    gymnasium = pytest.importorskip("gymnasium")
    rl, spiel = pytest.importorskip("wartable.rl"), pytest.importorskip("wartable.openspiel")
    game = wartable.new(pig).game
    env = gymnasium.make(name := rl.register(game)).unwrapped
    del gymnasium.registry[name]
    seen, _ = env.reset(seed=1)
    stored = pickle.dumps(env)
    Path("env.pickle").write_bytes(stored)
    run_script(
        "import pickle; env = pickle.load(open('env.pickle', 'rb'))\n"
        f"assert env.reset(seed=1)[0].tolist() == {seen.tolist()}"
    )
    assert rl.aec(game).metadata["name"] == "wartable_pig_v0"
    assert spiel.load(game).num_distinct_actions() == 2


@pytest.mark.slow
def test_a_game_in_a_script_plays_the_same_on_workers():
    run_script(SCRIPT + "assert wins(workers=2) == wins(workers=1)")


@pytest.mark.slow
@runs_dask
def test_a_cluster_is_sent_the_game_and_names_a_plug_in_that_it_lacks(pig, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with (
        running("distributed.cli.dask_scheduler", "--port", port, *local),
        running("distributed.cli.dask_worker", address, *local, "--no-nanny") as worker,
    ):
        assert any("Registered to" in line for line in worker.stderr)
        (tmp_path / "here").mkdir()  # where the worker cannot import from
        monkeypatch.chdir("here")
        monkeypatch.syspath_prepend(os.curdir)
        flags = ("simulate", f"../{pig}", *RUN, "--csv")
        assert succeeds(*flags, "--cluster", address) == succeeds(*flags)
        Path("toss.py").write_text(SCRIPT)
        run_script(f"from toss import wins\nassert wins(cluster='{address}') == wins(workers=1)")

        registry.OWN.clear()
        Path("bare.py").write_text(SCRIPT.replace(", options=Choices", "").replace("toss", "bare"))
        for name in ("toss", "bare"):
            entry = EntryPoint(name, f"{name}:GAME", "wartable.games")
            monkeypatch.setitem(registry._entries(), name, entry)
            ran = piped("simulate", name, *RUN, "--cluster", address)
            assert ran.status == 2
            assert "Install the game's package on every worker" in ran.err
