"""Outside bots: the protocol, and every way of being a bad one."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from support.commands import piped, press_ctrl_c, running, wait_until
from support.lab import found

import wartable
from wartable.classroom.practice import YOUR_BOT, play_in_turn
from wartable.engine.registry import find_game
from wartable.programs.player import ProgramController
from wartable.submissions.discovery import Limits, named

SMALL = ("battleship", "--set", "size=4", "--set", "fleet=3,2")
HELLO = "import sys, time\ninput()\nprint('{\"protocol\": 1}', flush=True)\n"
SAMPLE = Path(__file__).parents[1] / "samples" / "bot-protocol-1.jsonl"


def test_the_protocol_is_as_in_its_stored_sample_and_holds_no_secret():
    Path("spy.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    with open('heard.jsonl', 'a') as heard: heard.write(line)\n"
        "    message = json.loads(line)\n"
        "    if message['type'] == 'hello': print('{\"protocol\": 1}', flush=True)\n"
        "    if message['type'] == 'move':\n"
        "        print(json.dumps({'action': message['legal'][-1]}), flush=True)\n"
    )
    Path("fleet.txt").write_text("A1 down 2")
    flags = ("--set", "size=2", "--set", "fleet=2", "--layout", "fleet.txt", "--games", 1)
    found(
        "simulate",
        "battleship",
        *flags,
        "--bot",
        "spy=spy.py",
        "--no-sandbox",
        "--players",
        "random,spy",
        "--seed",
        2**63,
    )
    wait_until(lambda: '"end"' in Path("heard.jsonl").read_text())
    heard = [json.loads(line) for line in Path("heard.jsonl").read_text().splitlines()]
    assert heard[-1].pop("winners") == [0]  # a release may add keys
    assert heard == [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    assert all(one["view"]["seas"][0]["ships"] is None for one in heard if "view" in one)
    assert not {"layouts", "seed"} & {*heard[1], *heard[1]["options"]}


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(3)", "exited with status 3 when it was to move"),
        ("time.sleep(99)", "took more than 0.5 s to move"),
        ("while True: pass", "took more than 0.5 s to move"),
        ("return 'Z9'", "answered 'Z9', which is not among the legal moves"),
        ("return 'Z9'", "No move has that name"),
        ("return 0, 1", "A move is a string"),
        ("return 'auto' if 'auto' in legal else 'A1'", "The rules say: "),
        ("return", "ends in a `return`"),
        ("return input('Move?')", "called input() at line"),
        ("return", 'It was last sent:\n{"type":"move","view":{'),
        ("while True: print('x' * 9999)", "more than 4 MB to stderr"),
        ("hoard = b'x' * 200_000_000; time.sleep(99)", "more than 100 MB of memory"),
        ("print('\\x1b[2J'); sys.exit()", "\\x1b[2J"),
    ],
)
def test_a_check_says_what_is_wrong_with_a_function(bot, body, told):
    limits = ("--move-timeout", 0.5 if "took" in told else 20, "--memory", 100)
    ran = piped("bot", "check", *SMALL, bot("bad", body), *limits)
    assert (ran.status, told in ran.out, "\x1b" in ran.out) == (1, True, False), ran.out


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def chose(view): pass", "no function called choose"),
        ("def choose(board): pass", "cannot take board"),
        ("def choose(:", "SyntaxError"),
        ("import time; time.sleep(99)", "took more than 1 s to start"),
        ("input(); print('Welcome!')", "printed 'Welcome!'"),
        ("input(); print('{\"protocol\": 9}')", "speaks protocol 9"),
        (HELLO + "time.sleep(99)", "took more than 0.5 s to move"),
        (HELLO + "while True: print('{}')", "answered with no action"),
        (HELLO + "while True: print('{\"action\": {}}')", "Use await"),
        (HELLO + "while True: print('x' * 9999, end='')", "a line of more than 64 KB"),
        (HELLO + 'while True: print(\'{"action": "auto"}\')', "not among the legal moves"),
    ],
)
def test_a_check_says_what_is_wrong_with_a_program(source, told):
    Path("bad.py").write_text(source)
    # Only the limit under test is short, so that a slow machine cannot trip the other.
    start, move = 1 if "to start" in told else 20, 0.5 if "to move" in told else 20
    ran = piped("bot", "check", *SMALL, "bad.py", "--start-timeout", start, "--move-timeout", move)
    assert (ran.status, told in ran.out) == (1, True), ran.out


def test_a_crash_between_games_is_shown_with_the_game_that_it_loses():
    Path("late.py").write_text(
        HELLO + "import atexit, json\n"
        "atexit.register(open, 'gone', 'w')\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    if message['type'] == 'end': 1 / 0\n"
        "    if message['type'] == 'move':\n"
        "        print(json.dumps({'action': message['legal'][-1]}), flush=True)\n"
    )
    program, game = named("late", "late.py", Limits(20, 20, sandbox=False)), find_game("battleship")

    def forfeit_in_game(number):
        player = ProgramController(program, number)
        return play_in_turn(player, YOUR_BOT, "random", game, game.options(), 1, number)[1].forfeit

    assert forfeit_in_game(0) is None
    wait_until(Path("gone").exists)
    assert forfeit_in_game(1).reason.endswith("after ZeroDivisionError at line 7 of late.py")


def test_a_bot_that_never_reads_cannot_block_the_referee():
    Path("deaf.py").write_text(HELLO + 'while True: print(\'{"action": "passive"}\')')
    flags = ("--set", "spawn_chance=0", "--move-timeout", 0.3)
    assert "did not read its input" in piped("bot", "check", "skywars", "deaf.py", *flags).out


def test_a_command_is_never_seen_by_a_shell():
    ran = piped("bot", "check", *SMALL, "no-such-program > made; touch made")
    assert ("could not be started" in ran.out, Path("made").exists()) == (True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who waits for a core")
def test_a_bot_is_not_charged_for_waiting_for_a_core(bot):
    core = {min(os.sched_getaffinity(0))}
    think = "end = time.process_time() + 0.1\nwhile time.process_time() < end: pass"
    file = bot("steady", think, f"os.sched_setaffinity(0, {core})")
    hogs = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
        for _ in range(8)
    ]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, core)
        flags = ("--set", "max_turns=2", "--games", 1, "--move-timeout", 0.4)
        assert piped("bot", "check", "skywars", file, *flags).status == 0
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def processes_of(command):
    """The id of each, with its parent's."""
    matching = []
    for pid in psutil.pids():  # process_iter remembers an earlier process of the same number
        with suppress(psutil.Error, OSError):  # it may be starting or ending
            if (process := psutil.Process(pid)).cmdline() == command:
                matching.append((pid, process.ppid()))
    return matching


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["finishes", "is killed", "is interrupted"])
@pytest.mark.parametrize("workers", [1, 2])
def test_nothing_outlives_the_run(bot, ending, workers, monkeypatch):
    (temporary := Path("temporary").resolve()).mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    stray = [sys.executable, "-c", "import time; time.sleep(300)", str(temporary)]
    start = f"subprocess.Popen({stray!r}, start_new_session=True)"
    bot("parent", "pass" if ending == "finishes" else "time.sleep(99)", start)
    strays = partial(processes_of, stray)
    flags = ("--bot", "it=parent.py", "--players", "it", "--games", 1, "--move-timeout", 99)
    with running("wartable", "simulate", "skywars", *flags, "--workers", workers, "--json") as run:
        if ending == "finishes":
            assert (json.loads(run.communicate()[0])["forfeits"], strays()) == (0, [])
        else:
            ids = wait_until(strays)[0]
            run.kill() if ending == "is killed" else press_ctrl_c(run)
            wait_until(lambda: all(map(is_gone, ids)))
            run.communicate()
    wait_until(lambda: not any(temporary.glob("wartable-*")))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such process groups")
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_process_whose_mark_is_hidden_does_not_outlive_the_run(bot, is_killed):
    """macOS hides the environment of its own programs. Here the bot leaves the mark out."""
    stray = [sys.executable, "-c", "import time; time.sleep(300)", str(Path.cwd())]
    start = f"subprocess.Popen({stray!r}, stdout=2, env=os.environ | {{'WARTABLE_BOT': ''}})"
    bot("parent", f"{start}\n" + ("time.sleep(99)" if is_killed else "os._exit(1)"))
    strays = partial(processes_of, stray)
    flags = ("--bot", "it=parent.py", "--players", "it", "--games", 1, "--move-timeout", 99)
    with running("wartable", "simulate", "skywars", *flags, "--workers", 1) as run:
        if is_killed:
            wait_until(strays)
            run.kill()
        run.communicate()
    wait_until(lambda: not strays())


def test_simulate_counts_forfeits_and_is_the_same_on_any_workers(bot):
    bot("moody", "if random.random() < 0.05: return 'sulk'")
    flags = (
        "simulate",
        *SMALL,
        "--bot",
        "Moody=moody.py",
        "--players",
        "hunter,moody",
        "--seed",
        1,
    )
    report = found(*flags, "--games", 12, "--workers", 1)
    assert 0 < report["forfeits"] < 12
    assert found(*flags, "--games", 12, "--workers", 2) == report


def test_a_person_plays_an_outside_bot_and_a_record_never_runs_it(bot):
    bot("mine", "if view['turn'] == 3: return 'oops'")
    flags = ("--bot", "mine=mine.py")
    typed = ["Ann", "3", "1,1", "undo", "2,2", "save game.json"]
    assert (
        "Mine "
        in piped("play", "field", *flags, "--players", "human,mine", "--seed", 1, typed=typed).out
    )
    assert wartable.load("game.json").players == ("human", "bot:mine")
    assert "mine.py" not in Path("game.json").read_text()
    assert "add --bot mine=COMMAND" in piped("resume").err
    ending = piped("resume", *flags, typed=["1,2", "1,3"]).out
    assert ("Mine forfeits: it answered 'oops'" in ending, "Ann wins!" in ending) == (
        True,
        True,
    )


def test_a_bot_whose_rival_cannot_even_start_wins_unasked(bot):
    good, broken = bot("good"), bot("broken", heading="1 / 0")
    bots = ("--bot", f"good={good}", "--bot", f"broken={broken}", "--players", "broken,good")
    report = found("simulate", *SMALL, *bots, "--games", 2, "--workers", 1)
    assert (report["wins"], report["forfeits"]) == ([0, 2], 2)
