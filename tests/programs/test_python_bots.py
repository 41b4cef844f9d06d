"""Python as students write it: any form of `choose`, fresh globals, and games that repeat."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest
from support.commands import piped
from support.lab import found

import wartable
from wartable.engine.calling import OFFERED
from wartable.play.controllers import SimulatedController
from wartable.play.loop import play_game
from wartable.programs.player import CLIENTS, ProgramController
from wartable.programs.python_host.bot import Unusable, find_choose
from wartable.submissions.discovery import Limits, gather, named

SMALL = ("battleship", "--set", "size=4", "--set", "fleet=3,2")
KNOWN = {name: name.upper() for name in OFFERED}
WRAP = """import functools
def wrap(function):
    {}
    def wrapper({}):
        return function({})
    return wrapper
"""
PLAIN = "@wrap\ndef choose(legal, seat): return legal, seat"
METHOD = "    def choose(self, legal, seat): return legal, seat\n"
# A library makes a bot worth forking. An open file forbids it, as Windows and macOS do.
BOTH_WAYS = pytest.mark.parametrize(
    "heading", ["import csv\n", "held = open(__file__)\n"], ids=["fork", "reload"]
)


@pytest.fixture(autouse=True)
def _no_bot_is_kept():
    yield
    CLIENTS.clear()


def write(name, source):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(dedent(source), "utf-8")
    return name


def play(program, seed=1):
    """The game, and what the bot printed in it."""
    match = wartable.new("battleship", seed=seed, size=4, fleet=(3, 2))
    player = ProgramController(program)
    played = play_game(match, {0: player, 1: SimulatedController("random")})
    assert played.forfeit is None, (played.forfeit.reason, played.forfeit.stderr)
    return match.to_record().actions, player.printed


def program_of(source, **limits):
    return named("it", write("mine.py", source), Limits(move_seconds=10, **limits))


@pytest.mark.parametrize(
    "source",
    [
        "def choose(seat, legal): return legal, seat",
        "def choose(*, legal, seat): return legal, seat",
        "def choose(legal, /, depth=3, seat=None): return legal, seat",
        "def choose(legal, **rest): return legal, rest['seat']",
        "choose = lambda legal, seat: (legal, seat)",
        "import functools\nchoose = functools.partial(lambda n, legal, seat: (legal, seat), 1)",
        WRAP.format("@functools.wraps(function)", "*a, **k", "*a, **k") + PLAIN,
        WRAP.format("", "*a, **k", "*a, **k") + "@wrap\n" + PLAIN,
        WRAP.format("", "*a", "*a") + PLAIN,
        WRAP.format("", "**k", "**k") + PLAIN,
        WRAP.format("", "a, b", "a, b") + PLAIN,
        WRAP.format("@functools.wraps(function)", "legal", "legal, 'SEAT'") + PLAIN,
        WRAP.format("", "*a, **k", "*a, **k") + "class Captain:\n    @wrap\n" + METHOD,
        "class wrap:\n    def __init__(self, f): self.f = f\n"
        "    def __call__(self, *a): return self.f(*a)\n" + PLAIN,
        "class Captain:\n" + METHOD,
        "class Captain:\n" + METHOD + "choose = Captain().choose",
        "class Captain:\n    def __init__(self, depth): pass\n" + METHOD + "mine = Captain(3)",
        "class Captain:\n    def __init__(self, seat): self.seat = seat\n"
        "    def choose(self, legal): return legal, self.seat",
        "class Base:\n    def choose(self): 1 / 0\nclass Captain(Base):\n" + METHOD,
        "class Other:\n    def choose(self): 1 / 0\nclass Bot:\n" + METHOD,
        "import numpy\nfrom numpy import ndarray\ngrid = numpy.zeros(2)\nclass Captain:\n" + METHOD,
    ],
)
def test_choose_is_found_and_given_what_it_asks_for(source):
    names = {"__name__": "mine"}
    exec(source, names)
    choose, call = find_choose(names, KNOWN)
    assert call(choose, KNOWN) == ("LEGAL", "SEAT")


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("class A:\n" + METHOD + "class B:\n" + METHOD, "several classes with choose: A, B"),
        (
            "class A:\n    def __init__(self, depth): pass\n" + METHOD,
            "class A that cannot take depth",
        ),
        (WRAP.format("", "*a", "*a") + "@wrap\ndef choose(board): pass", "cannot take board"),
    ],
)
def test_an_unclear_choose_is_explained(source, told):
    names = {"__name__": "mine"}
    exec(source, names)
    with pytest.raises(Unusable, match=told):
        find_choose(names, KNOWN)


@pytest.mark.parametrize(
    "extra",
    [
        "# It never reads stdin, nor calls input().",
        '"""Not the protocol on sys.stdin."""\nNOTE = "input( {\\"protocol\\": 1}"',
        "if __name__ == '__main__':\n    import json\n    print(choose(json.loads(input()), []))",
    ],
)
def test_no_comment_string_or_trial_by_hand_changes_how_a_file_is_run(extra):
    play(program_of(f"def choose(view, legal): return legal[-1]\n{extra}"))


def test_a_program_keeps_its_process_even_if_it_has_a_choose():
    program = program_of("""
        import json, os, sys
        def choose(view, legal): return legal[-1]
        games = 0
        for message in map(json.loads, sys.stdin):
            games += message["type"] == "start"
            if message["type"] == "hello": print(json.dumps({"protocol": 1}), flush=True)
            if message["type"] == "move":
                print(games, file=sys.stderr)
                print(json.dumps({"action": choose({}, message["legal"])}), flush=True)
    """)
    assert [play(program)[1][1].strip() for _ in range(2)] == ["1", "2"]


@BOTH_WAYS
def test_every_game_has_fresh_globals_and_libraries_load_once(heading, monkeypatch):
    write(
        "library/heavy.py", f"with open({str(Path('loads').absolute())!r}, 'a') as f: f.write('.')"
    )
    write("library/late.py", Path("library/heavy.py").read_text())
    monkeypatch.setenv("PYTHONPATH", str(Path("library").absolute()))
    write("memory.py", "moves = []")
    program = program_of(heading + dedent("""
        import builtins, heavy, memory
        assert not hasattr(builtins, "kept")
        from . import memory as again
        print("loaded")
        own = []
        def choose(legal, also=[]):
            import late
            builtins.kept = True
            print(len(own), len(memory.moves), len(again.moves), len(also))
            for moves in (own, memory.moves, again.moves, also): moves.append(1)
            return legal[-1]
    """), sandbox=False)  # fmt: skip
    printed = [play(program)[1] for _ in range(4)]
    assert [[one[0].split(), one[1].split()] for one in printed] == [[["loaded"], ["0"] * 4]] * 4
    assert len(Path("loads").read_text()) <= 3  # the first fork and its parent both load `late`


CHANCES = {
    "shuffle": "import random\nkeys = random.sample(range(999), 999)\ndraw = keys.pop",
    "own": "import random\nrandom.seed()\nown = random.Random()\n"
    "draw = lambda: own.getrandbits(9) + random.getrandbits(9)",
    "secrets": "import secrets\ndraw = lambda: secrets.randbits(9)",
    "numpy": "import numpy\nkeys = list(numpy.random.permutation(999))\n"
    "draw = lambda: keys.pop() + numpy.random.default_rng().integers(99)",
    "late numpy": "def draw():\n    import numpy\n"
    "    return numpy.random.randint(99) + numpy.random.default_rng().integers(99)",
}


@BOTH_WAYS
@pytest.mark.parametrize("chance", CHANCES)
def test_a_seed_decides_a_bots_chance_whatever_its_process_played_before(heading, chance):
    choose = (
        "\ndef choose(legal):\n    print(n := draw())\n    return list(set(legal))[n % len(legal)]"
    )
    program = program_of(heading + CHANCES[chance] + choose)
    first, second = play(program, 1), play(program, 2)
    CLIENTS.clear()
    assert (play(program, 2), play(program, 1)) == (second, first)
    assert list(first[1].values())[:3] != list(second[1].values())[:3]


def test_play_seeds_a_bot_by_the_match():
    write("mine.py", "import random\ndef choose(legal): return random.choice(legal)")

    def opening(seed):
        flags = ("--bot", "it=mine.py", "--players", "it,human", "--seed", seed)
        piped("play", "field", *flags, typed=["Ann", "9", "save game.json"])
        action = json.loads(Path("game.json").read_text())["actions"][0]
        Path("game.json").unlink()
        return action

    assert opening(1) == opening(1) != opening(2)


def test_the_limit_on_output_is_for_one_game():
    program = program_of("def choose(legal):\n    print('x' * 100_000)\n    return legal[-1]")
    printed = [text for _ in range(8) for text in play(program)[1].values()]
    assert len(printed) > 42  # 4 MB
    assert set("".join(printed).strip()) <= set("x\r\n")


def test_tables_that_a_game_shares_with_its_parent_count_once():
    source = """
        import csv, time
        table = b'x' * 70_000_000
        def choose(legal):
            time.sleep(0.06)
            return legal[-1]
    """
    play(named("it", write("mine.py", source), Limits(move_seconds=10, megabytes=120)))


def test_a_classmates_file_is_never_importable():
    peek = dedent("""
        import os, sys
        here = os.path.dirname(__file__)
        sys.path[:0] = [here, os.path.dirname(here), "", "..", os.path.join(here, "cai")]
        for name in ("bob", "cai.secret", "secret"):
            try: __import__(name)
            except ImportError: continue
            raise SystemExit(name)
        import fractions
        fractions.Fraction
    """)
    choose = "def choose(legal): return legal[-1]\n"
    for name in ("ann.py", "dee/bot.py"):
        write(f"class/{name}", peek + choose)
    for name in ("bob.py", "fractions.py", "cai/secret.py"):
        write(f"class/{name}", choose)
    write("class/eve.py", peek + dedent("""
        import json
        for message in map(json.loads, sys.stdin):
            if message["type"] == "hello": print('{"protocol": 1}', flush=True)
            if "legal" in message: print(json.dumps({"action": message["legal"][-1]}), flush=True)
    """))  # fmt: skip
    for program in gather([], [Path("class")], Limits()).values():
        play(program)


def test_an_exception_is_told_with_its_place_and_none_of_wartables_frames():
    write("aim.py", "def best(legal):\n    return legal[999]")
    write("mine.py", "import aim\ndef choose(legal): return aim.best(legal)")
    told = piped("bot", "check", *SMALL, "mine.py").out
    assert "The bot raised IndexError at line 2 of aim.py." in told
    assert 'File "mine.py", line 2, in choose' in told
    assert not any(word in told for word in ("keep reading", "python_host"))


def test_only_a_program_that_stops_by_itself_is_told_to_keep_reading():
    hello = "input()\nprint('{\"protocol\": 1}', flush=True)\n"
    assert "keep reading" in piped("bot", "check", *SMALL, write("a.py", hello)).out
    assert "keep reading" not in piped("bot", "check", *SMALL, write("b.py", hello + "1 / 0")).out


def test_a_breakpoint_stops_only_a_debugging_run_which_plays_the_same_game():
    write("mine.py", """
        import random
        def choose(legal):
            move = random.choice(list(set(legal)))
            print("chose", move)
            breakpoint()
            return move
    """)  # fmt: skip
    flags = ("--bot", "it=mine.py", "--players", "it,random", "--games", 1, "--seed", 1)
    assert found("simulate", *SMALL, *flags, "--record", "first.json")["forfeits"] == 0
    first = wartable.load("first.json").to_record().actions[0]
    command = [sys.executable, "-m", "wartable", "bot", "check", *SMALL, "mine.py", "--debug"]
    ran = subprocess.run(command, input="p move * 2\nq\n", capture_output=True, text=True)
    assert repr(first * 2) in ran.stdout
    assert ran.stderr == ""


def test_a_debugging_run_stops_at_an_error_in_the_bots_own_code():
    write("mine.py", "import random\ndef choose(legal):\n    mine = 21\n    random.choice([])")
    command = [sys.executable, "-m", "wartable", "bot", "try", *SMALL, "mine.py", "--debug"]
    ran = subprocess.run(command, input="p mine * 2\nq\n", capture_output=True, text=True)
    assert (ran.returncode, "(Pdb) 42" in ran.stdout, "debugging.py" in ran.stderr) == (
        1,
        True,
        False,
    )


LAST = "def choose(legal): return legal[PLACE]\n"
SET = "PLACE = -1\n"


@pytest.mark.parametrize(
    "source",
    [
        LAST + "input('Press Enter'); " + SET,
        "name = input('Name? ')\nshout = name.upper()\nprint(shout)\n" + LAST + SET,
        LAST + SET + "while True:\n    print(choose(input().split()))",
        LAST + SET + "input()\nexit()\nPLACE = 999",
        LAST + SET + "import sys\nsys.exit(0)",
        LAST + SET + "import unittest\nunittest.main()",
        "%%time\n!pip install \\\n  numpy\nif True:\n    %matplotlib inline\n" + LAST + SET,
        "get_ipython().system('pip install numpy')\n" + LAST + SET,
        "!ls\nNOTE = '''\n!kept\n'''\nPLACE = (7\n%len(NOTE)) - 1\nassert PLACE == -1\n" + LAST,
    ],
)
def test_what_is_there_for_a_run_by_hand_does_not_stop_a_match(source):
    wanted = play(named("plain", write("plain.py", LAST + SET), Limits(move_seconds=10)))[0]
    program = program_of(source)
    assert [play(program)[0] for _ in range(3)] == [wanted] * 3


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ("input()\nprint(missing)", "raised NameError at line 4 of mine.py"),
        ("!pip install x\nx = = 1", "raised SyntaxError at line 4 of mine.py"),
        ("import pickle\npickle.loads(b'')", "raised EOFError at line 4 of mine.py"),
        ("raise SystemExit('No weights')", "exited with status 1"),
        ("exit()\n" + LAST, "exited with status 0"),
    ],
)
def test_a_real_error_in_such_a_file_is_still_told(ending, told):
    assert told in piped("bot", "check", *SMALL, write("mine.py", LAST + SET + ending)).out


def test_a_helper_may_be_written_for_a_run_by_hand_too():
    write("aim.py", "!pip install x\ninput('Ready?')\nPLACE = -1\nimport unittest\nunittest.main()")
    play(program_of("from aim import PLACE\n" + LAST))
    write("aim.py", "input()\n1 / 0")
    told = piped("bot", "check", *SMALL, "mine.py").out
    assert "raised ZeroDivisionError at line 2 of aim.py" in told
    assert not any(word in told for word in ("importlib", "python_host"))


@BOTH_WAYS
def test_a_bot_reads_the_pickle_that_a_run_by_hand_wrote(heading):
    write("ann/mine.py", heading + dedent("""
        import os, pickle
        class Weights:
            pass
        def choose(legal):
            for path in ("weights", os.path.join(os.path.dirname(__file__), "weights")):
                with open(path, "rb") as file:
                    assert type(pickle.load(file)) is Weights
            return legal[-1]
        if __name__ == "__main__":
            with open("weights", "wb") as file:
                pickle.dump(Weights(), file)
    """))  # fmt: skip
    subprocess.run([sys.executable, "mine.py"], cwd="ann", check=True)
    program = named("it", "ann/mine.py", Limits(move_seconds=10))
    assert play(program) == play(program)


def test_every_game_starts_in_the_folder_that_the_program_names():
    write("ann/place.txt", "-1")
    source = "import os\nPLACE = int(open('place.txt').read())\nos.chdir('..')\n" + LAST
    write("ann/src/bot.py", source)
    program = named("it", "ann", Limits(move_seconds=10))
    program = replace(program, folder=str(Path("ann").resolve()))
    assert play(program) == play(program)
