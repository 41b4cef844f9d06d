"""What holds at every prompt and for every command."""

import random
from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable.engine.playout import is_compiled
from wartable.engine.registry import all_games

pytestmark = pytest.mark.slow

GAMES = [game.name for game in all_games()]
SKY = ("play", "skywars", "--seed", 1, "--preset", "standard")
JUNK = ["", "²", "1e9", "9" * 5000, "\x1b[31m", b"\xff\xfe", "-1", "\0", "[red]x[/]", "save \0"]


@pytest.mark.parametrize("typed", JUNK[:-1])
def test_junk_is_asked_again_with_a_reason(typed):
    ran = piped(*SKY, typed=[typed, "save game.json"])
    _, answer, *_ = ran.out.split("The ship is passive > ")
    assert len(answer.splitlines()) >= 2
    assert "\x1b" not in ran.out
    assert not wartable.load("game.json").can_undo


@pytest.mark.parametrize("game", GAMES)
def test_nothing_typed_crashes_a_game(game, scale):
    dice = random.Random(game)
    words = [*"1112223456", "y", "n", "undo", "redo", "help", "back", "auto", "Ann", "Bob", "2,3"]
    words += ["b7", "a1 down", "c3 across", "n", "log", "3 2", "save .", "save no/such/file", *JUNK]
    for seed in range(4 * scale):
        ran = piped("play", game, "--seed", seed, typed=dice.choices(words, k=150))
        assert (ran.status, ran.err) == (0, "")


def test_commands_work_inside_a_sub_menu():
    typed = ["Ann", "3", "1,1", "2", "1", "help", "rules", "undo", "1", "redo", "2", "save", "quit"]
    ran = piped("play", "field", "--seed", 1, "--players", "human,classic", typed=typed)
    for told in ("take back your last turn", "The classic computer", "Undone.", "Redone."):
        assert told in ran.out
    match = wartable.load("field-1.json")
    assert (match.view(0)["turn"], match.assists) == (2, {"undo"})


def test_the_rules_describe_this_match_before_and_after_it_starts():
    flags = ("--seed", 1, "--players", "human,classic", "--set", "hearts=17")
    ran = piped("play", "field", *flags, typed=["rules", "Ann", "7", "rules", "quit"])
    _, before, after = " ".join(ran.out.split()).split("The grid is ")
    assert "17 hearts" in before
    assert after.startswith("7 by 7")


def test_saving_over_a_file_asks_first():
    Path("notes.txt").write_text("mine")
    piped(*SKY, typed=["save notes.txt", "n"])
    assert Path("notes.txt").read_text() == "mine"


def test_the_end_of_input_leaves_a_game_to_resume():
    assert piped(*SKY, typed=["1", "1"]).status == 0
    assert "Move 3:" in piped("resume", typed=["1"]).out
    assert "Move 4:" in piped(typed=["6", "1"]).out


def test_a_programs_record_resumes_with_people_in_its_seats():
    match = wartable.new("field", seed=2**64 - 1)
    match.play("capture 1,1")
    match.save("game.json")
    piped("resume", "game.json", typed=["2,2", "save more.json"])
    later = wartable.load("more.json")
    assert (later.seed, later.view(0)["turn"]) == (2**64 - 1, 2)


@pytest.mark.parametrize("seed", [0, 2**32, 2**53 + 1, 2**64 - 1])
def test_a_seed_survives_the_command_line_and_the_autosave(seed):
    piped("play", "skywars", "--seed", seed, typed=["1"])
    piped("resume", typed=["save game.json"])
    assert wartable.load("game.json").seed == seed


def test_play_goes_on_when_the_autosave_cannot():
    Path("data").write_text("a file where the folder should be")
    ran = piped(*SKY, typed=["1", "save game.json"])
    assert "Autosave failed" in ran.out
    assert "The latest moves were not saved" in ran.out
    assert wartable.load("game.json").view(0)["moves"] == 1


@pytest.mark.parametrize("game", GAMES)
def test_bots_play_a_game_that_replays_to_the_same_end(game):
    players = ",".join(["random"] * wartable.new(game).seats)
    flags = ("--seed", 3, "--players", players, "--preset", "standard")
    ran = piped("play", game, *flags, typed=["save game.json"])
    replayed = piped("replay", "game.json", typed=["", "", "back", "end", ""])
    assert "That was the last move" in replayed.out
    assert max(map(len, (ran.out + replayed.out).splitlines())) <= 80
    verdict = replayed.out.split("> end\n")[1].split("\n\n")[0].splitlines()[-1]
    assert verdict in ran.out
    assert ", finished" in piped("replay", "--verify").out


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_encoding_still_shows_a_whole_board(encoding):
    typed = ["[red]x[/]", "3"]
    ran = piped(
        "play", "field", "--seed", 1, "--players", "human,classic", typed=typed, encoding=encoding
    )
    assert "X [red]x[/]    ***" in ran.out
    assert "+-------+" in ran.out
    assert "?" not in ran.out


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("play", "feild"), "Did you mean 'field'?"),
        (("play", "field", "--set", "sise=3"), "Did you mean 'size'?"),
        (("play", "field", "--set", "size"), "KEY=VALUE"),
        (("play", "field", "--players", "human,clasic"), "Did you mean 'classic'?"),
        (("play", "field", "--players", "human"), "takes 2 players"),
        (("play", "field", "--seed", "-1"), "A seed is"),
        (("play", "field", "--boosts", "."), "folder"),
        (("play", "dungeon", "--map", "nowhere.txt"), "no such file"),
        (("simulate", "field", "--players", "human,classic"), "Unknown Field player"),
        (("simulate", "battleship", "--set", "size=4"), "No way was found"),
        (("resume",), "No unfinished game"),
        (("replay", "nowhere.json"), "no such file"),
    ],
)
def test_bad_arguments_exit_with_2_and_the_cause(arguments, told):
    ran = piped(*arguments)
    assert (ran.status, ran.out) == (2, "")
    assert told in ran.err


def test_the_version_says_how_it_runs():
    assert piped("--version").out.split()[::2] == [
        "wartable",
        "(compiled)" if is_compiled() else "(interpreted)",
    ]


def test_the_shell_completes_a_games_name(monkeypatch):
    asked = {
        "_WARTABLE_COMPLETE": "complete_bash",
        "COMP_WORDS": "wartable play sk",
        "COMP_CWORD": "2",
    }
    for name, value in asked.items():
        monkeypatch.setenv(name, value)
    assert piped().out.split() == ["skywars"]


def test_try_plays_on_from_the_move_that_a_replay_shows():
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    for _ in range(5):
        match.play("passive")
    match.save("game.json")
    ran = piped("replay", "game.json", typed=["3", "try", "undo", "save again.json"])
    assert "nothing to undo" in ran.out
    assert "3 moves, unfinished practice game" in piped("replay", "--verify", "again.json").out
