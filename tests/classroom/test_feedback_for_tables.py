"""Feedback in a game of more than two seats."""

import re
from pathlib import Path

import pytest
from support import race_game
from support.lab import found


@pytest.mark.parametrize("players", [(), ("--players", "random")])
def test_each_game_against_a_level_is_counted_once(bot, monkeypatch, players):
    race_game.install(monkeypatch)
    bot("class/ann"), bot("class/bob")
    flags = ("--set", "seats=3", "--bots", "class", *players, "--games", 3, "--seed", 1)
    found("tournament", "race", *flags, "--workers", 1, "--out", "out", "--feedback")
    page = Path("out/feedback/ann/feedback.html").read_text("utf-8")
    rows = re.findall(r"<td>(\d+)</td><td>(\d+)</td><td>(\d+)</td>", page)
    assert {sum(map(int, row)) for row in rows} == {3}
