"""What people type, at each prompt of each game."""

from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable.terminal import screen

pytestmark = pytest.mark.slow

FIELD = ("play", "field", "--seed", 1, "--players", "human,classic")
# A game's flags, its answers up to the first move, and answers that visit its other prompts.
WALKS = {
    "field": (["--players", "human,classic"], ["Ann", "3"], ["1", "1,1", "2", "1", "n"]),
    "armies": (["--players", "human,mixed"], ["1", "6", "1", "1", "1"], ["1"]),
    "battleship": (
        ["--players", "human,random", "--preset", "standard"],
        ["Ann"],
        ["3", "back", "2", "a1 down", "auto", "b7"],
    ),
    "dungeon": (["--map", "map.txt"], [], ["1", "n", "1", "y", "1"]),
    "skywars": (["--preset", "pilot"], [], ["1", "2"]),
}


def walk(game, typed):
    Path("map.txt").write_text("-F\nE-\nP-\n")
    return piped("play", game, "--seed", 1, *WALKS[game][0], typed=typed)


def record(game, typed):
    walk(game, [*typed, "save game.json"])
    saved = Path("game.json").read_bytes()
    Path("game.json").unlink()
    return saved


def ending_with(ending):
    read = screen._read_line

    def read_until_the_end():
        try:
            return read()
        except EOFError:
            raise ending from None

    return read_until_the_end


@pytest.mark.parametrize("game", WALKS)
def test_leaving_at_any_prompt_is_clean_and_the_game_resumes(game, monkeypatch):
    _, set_up, moves = WALKS[game]
    for count in range(len(set_up + moves) + 1):
        typed = (set_up + moves)[:count]
        wanted = record(game, typed) if count >= len(set_up) else None
        for ending, status in [(EOFError, 0), (KeyboardInterrupt, 130)]:
            name = f"{count}-{status}"
            monkeypatch.setenv("WARTABLE_DATA", name)
            with monkeypatch.context() as patch:
                patch.setattr(screen, "_read_line", ending_with(ending))
                ran = walk(game, typed)
            assert (ran.status, ran.err) == (status, "")
            if wanted:
                piped("resume", typed=[f"save {name}.json"])
                assert Path(f"{name}.json").read_bytes() == wanted


@pytest.mark.parametrize("game", WALKS)
def test_junk_at_any_prompt_leaves_the_same_record(game):
    _, set_up, moves = WALKS[game]
    junk = ["²", "1e9", "9" * 5_000, "\x1b[31m", b"\xff\xfe"]
    muddled = [line for move in moves for line in (*junk, move)]
    assert record(game, set_up + muddled) == record(game, set_up + moves)


@pytest.mark.parametrize("typed", ["y", "YES", " 1 "])
def test_yes_can_be_typed_in_many_ways(typed):
    piped(*FIELD, typed=["Ann", "3", "2", "1", typed, "save game.json"])
    assert wartable.load("game.json").can_undo


@pytest.mark.parametrize("name", ["Zoë", "李小龙", "[red]x[/]", "<b>x</b>", "=1+1"])
def test_a_name_is_shown_as_typed_in_play_and_in_the_review(name):
    assert f"{name}, your move" in piped(*FIELD, typed=[name, "3", "1,1", "save game.json"]).out
    two = wartable.load("game.json")
    two.assign_seats([name, "Bob"], ["human", "human"])
    two.save("game.json")
    assert f"For {name}: " in piped("review", "game.json").out


@pytest.mark.parametrize("game", WALKS)
def test_a_narrow_encoding_loses_no_sign_of_any_game(game):
    flags, set_up, moves = WALKS[game]
    typed = [*set_up, *moves, "help", "rules"]
    whole = walk(game, typed).out
    for encoding in ("ascii", "cp1252"):
        narrow = piped("play", game, "--seed", 1, *flags, typed=typed, encoding=encoding).out
        assert (narrow.count("?"), narrow.count("\n")) == (whole.count("?"), whole.count("\n"))
