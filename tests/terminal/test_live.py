"""The game on a real terminal."""

import os
import re
import signal
import subprocess
import sys

import pytest
from support.commands import not_under_wine

pytestmark = pytest.mark.slow

SKY = ("play", "skywars", "--seed", 1, "--preset", "standard")
UP, RIGHT, PAGE_DOWN = "\x1b[A", "\x1b[C", "\x1b[6~"


def test_the_menu_leads_into_a_game_and_quit_restores_the_screen(terminal):
    game = terminal().sees("5 Sky Wars").types("5", "1").sees("Score 0").types("quit")
    assert game.status() == 0
    assert b"wartable resume" in game.output.rpartition(b"\x1b[?1049l")[2]


def test_arrow_keys_walk_and_the_map_is_redrawn_in_place(terminal, tmp_path):
    (tmp_path / "map.txt").write_text("--F\n---\nP--\n")
    game = (
        terminal("play", "dungeon", "--seed", 1).sees("at 1,3").presses(UP + RIGHT).sees("at 2,2")
    )
    assert game.text.count("You, level 1") == 1
    assert not game.screen.history.top
    assert game.presses(UP + RIGHT).sees("You win!").types("").status() == 0


@pytest.mark.parametrize(
    ("ending", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", None)]
)
def test_a_game_resumes_however_it_was_ended(terminal, ending, status):
    game = terminal(*SKY).sees("Score 0").presses("   ").sees("Score 3")
    game.child.kill(signal.Signals[ending])
    assert game.status() == status
    assert b"Traceback" not in game.output
    assert terminal("resume").sees("Score 3").presses("\x04").status() == 0


def test_ctrl_z_gives_the_terminal_back_and_the_half_typed_answer_is_kept(terminal):
    game = terminal(*SKY).sees("Score 0").presses("qu").sees("› qu")
    assert not game.child.getecho()
    game.presses("\x1a")
    os.waitpid(game.child.pid, os.WUNTRACED)
    assert game.child.getecho()
    game.screen.reset()
    game.child.kill(signal.SIGCONT)
    assert not game.sees("› qu").child.getecho()
    assert game.types("it").status() == 0


def test_ctrl_c_stops_a_game_while_no_question_is_asked(terminal):
    game = terminal("play", "field", "--seed", 1, "--players", "random,random", "--set", "size=9")
    # The first pause imports the keyboard. Interrupted there, Python may end by the signal itself.
    assert game.sees("Turn 2").sees("any key to pause").presses("\x03").status() == 130


def test_a_key_pauses_auto_play(terminal):
    game = terminal(*SKY, "--set", "spawn_chance=0").sees("Score 0").types("5").sees("Score 2")
    assert "any key to pause" not in game.presses(" ").sees("The ship is passive").text


def test_the_hand_over_is_blank_and_no_fleet_reaches_the_scrollback(terminal):
    game = terminal("play", "battleship", "--seed", 1, "--players", "human,human")
    game.sees("Which rules").types("1", "Ann", "Bob", "", "1").sees("Hand over to Bob")
    assert "sea" not in game.text
    game.types("", "1").sees("Hand over to Ann").types("").sees("Ann, fire at")
    rows = game.screen.display[3:13]
    assert [sum(row[at : at + 36].count("■") for row in rows) for at in (0, 36)] == [20, 0]
    assert not game.screen.history.top
    game.types("quit").status()
    assert "■".encode() not in game.output.rpartition(b"\x1b[?1049l")[2]


@pytest.mark.parametrize(
    ("arguments", "typed", "last"),
    [
        (("field", "--players", "human,classic"), ["Twelve chars", "10"], "10  /"),
        (("armies", "--players", "human,mixed", "--set", "units=20"), ["1", "2"], "Next clash"),
        (("dungeon", "--set", "width=999", "--set", "height=999"), ["1"], "999  P"),
        (("skywars", "--set", "size=12"), ["1"], "12  ·"),
    ],
)
def test_large_boards_fit_80_by_24(terminal, arguments, typed, last):
    game = terminal("play", *arguments, "--seed", 2).sees("›").types(*typed).sees(last)
    assert "PgUp" not in game.text
    assert "help  hint" in game.screen.display[0]


def test_a_sea_taller_than_the_screen_scrolls(terminal):
    game = terminal("play", "battleship", "--seed", 1, "--set", "size=26", "--set", "solo=true")
    game.sees("Which rules").types("1").sees("PgUp")
    assert "26 ·" not in game.text
    assert "26 ·" in game.presses(PAGE_DOWN * 2).sees("Afloat").text


def test_a_larger_window_shows_more_of_the_map_without_a_key(terminal):
    game = terminal("play", "dungeon", "--set", "width=40", "--set", "height=40", "--seed", 2)
    game.sees("›").types("1").sees("40  P")
    assert "\n11 " not in game.text
    game.resize(50, 120).sees("\n11 ")


def test_junk_keys_are_refused_and_not_echoed_raw(terminal):
    game = terminal(*SKY).sees("Score 0").types("9" * 3000).sees("too long")
    game.types("\x1b[31m").sees("escape sequence").presses(b"\xff\r").sees("not valid text")
    assert "Score 1" in game.types("x\x7f1").sees("Move 1").text


def test_no_color_means_no_colour(terminal):
    coloured = re.compile(rb"\x1b\[(\d+;)*[39][1-7]m")
    assert coloured.search(terminal(*SKY).sees("Score 0").output)
    assert not coloured.search(terminal(*SKY, NO_COLOR="1").sees("Score 0").output)


def test_a_dumb_terminal_gets_no_escape_codes(terminal):
    game = terminal(*SKY, TERM="dumb").sees("passive >").types("1", "quit")
    assert game.status() == 0
    assert b"Move 1" in game.output
    assert b"\x1b" not in game.output


@not_under_wine("the workaround for Wine's pipes imports multiprocessing")
def test_the_menu_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "wartable"]
    ran = subprocess.run(command, input="quit\n", capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "rich.console" in loaded
    assert not loaded & {
        "numpy",
        "prompt_toolkit",
        "pydantic",
        "starlette",
        "uvicorn",
        "rich.markdown",
        "multiprocessing",
    }
