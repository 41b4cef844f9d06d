"""A student's own loop: a starter for a game, and trying a bot against the levels."""

import shutil
from pathlib import Path

import pytest
from support import tally
from support.commands import piped

import wartable
from wartable.engine.registry import all_games

SMALL = ("battleship", "--set", "size=5", "--set", "fleet=3,2")


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
@pytest.mark.parametrize(("file", "needs"), [("a.py", None), ("A.java", "java"), ("a.js", "node")])
def test_a_games_starter_reads_its_view_and_plays(game, file, needs):
    if needs and not shutil.which(needs):
        pytest.skip(f"{needs} is not installed")
    assert f"bot try {game.name} {file}" in piped("bot", "new", file, "--game", game.name).out
    assert all(f'"{key}":' in Path(file).read_text() for key in wartable.new(game.name).view(0))
    for preset in ["standard"] if needs else game.all_presets:
        flags = ("--preset", preset, "--games", 2, "--set", "max_turns=150", "--move-timeout", 20)
        ran = piped("bot", "check", game.name, file, *flags)
        assert ran.status == 0, ran.out + ran.err


def test_a_game_with_no_starter_gets_the_general_one_with_its_own_view(monkeypatch):
    tally.install(monkeypatch, "FIRST")
    piped("bot", "new", "tally")
    assert '#   "points":' in Path("tally.py").read_text()
    assert piped("bot", "check", "tally", "tally.py").status == 0


def test_a_bot_meets_each_level_and_its_worst_loss_is_opened(bot):
    flags = (bot("mine", "print('thinking')"), "--games", 6, "--record", "worst.json")
    ran = piped("bot", "try", *SMALL, *flags, typed=["next", "next", "end"])
    lines = ran.out.splitlines()
    assert [line.split()[1] for line in lines[:3]] == ["easy", "medium", "hard"]
    easiest = next(line.split()[2].strip("():") for line in lines if not line.endswith("lost 0"))
    worst = wartable.load("worst.json")
    assert worst.players[worst.outcome.winner] == easiest
    assert (ran.status, "thinking" in ran.out, f"{easiest} wins" in ran.out) == (0, True, True)


def test_a_lone_bot_is_set_beside_the_levels_on_the_same_seeds(bot):
    flags = (bot("mine", "return 'passive'"), "--games", 3, "--set", "max_turns=30")
    rows = dict(
        line.strip().rsplit(None, 1)
        for line in piped("bot", "try", "skywars", *flags).out.splitlines()[1:5]
    )
    assert rows["your bot"] == rows["easy (level1)"]


def test_a_forfeit_is_the_worst_game_and_ends_the_trial(bot):
    ran = piped("bot", "try", *SMALL, bot("mine", "if len(legal) == 22: 1 / 0"))
    assert (ran.status, "Against" in ran.out) == (1, False)
    assert "Your bot raised ZeroDivisionError at line 4 of mine.py" in ran.out


@pytest.mark.parametrize("value", ["nan", "inf"])
@pytest.mark.parametrize("flag", ["--move-timeout", "--start-timeout"])
def test_a_limit_must_be_a_real_number(bot, flag, value):
    ran = piped("bot", "check", *SMALL, bot("mine"), flag, value)
    assert (ran.status, flag in ran.err) == (2, True)
