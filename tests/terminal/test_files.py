"""The files that people bring, named on the command line."""

import re
from pathlib import Path

import pytest
from support.commands import piped
from support.file_cases import ORDINARY, READERS, REFUSED, SAVINGS, UNUSABLE, each, what_was_read

import wartable
from wartable.engine.saves import dumps

pytestmark = pytest.mark.slow


def play(flag, path):
    game, changes = READERS[flag]
    flags = [word for name, value in changes.items() for word in ("--set", f"{name}={value}")]
    players = ",".join(["random"] * wartable.new(game).seats)
    flags += ["--players", players, "--set", "max_turns=1", f"--{flag}", path]
    return piped("play", game, "--seed", 1, *flags, typed=["save game.json"])


@each(ORDINARY)
def test_an_ordinary_file_gives_the_same_as_the_clean_one(flag, data, wanted):
    Path("my.txt").write_bytes(data)
    assert play(flag, "my.txt").err == ""
    assert what_was_read(flag, wartable.load("game.json").options) == wanted


@each(REFUSED)
def test_a_wrong_or_doubtful_file_is_refused_at_its_place(flag, data, wanted):
    Path("my.txt").write_bytes(data)
    ran = play(flag, "my.txt")
    assert (ran.status, ran.out) == (2, "")
    assert re.match(rf"my\.txt\b.*{wanted}", ran.err)


@pytest.mark.parametrize("flag", READERS)
@pytest.mark.parametrize(("path", "told"), [(".", "a folder"), ("gone", "no such file")])
def test_a_path_that_is_no_file_is_refused(flag, path, told):
    ran = play(flag, path)
    assert (ran.status, told in ran.err) == (2, True)


@pytest.mark.parametrize("saving", ["CRLF", "CR", "blank lines", "BOM", "UTF-16"])
def test_a_record_verifies_however_it_was_saved(saving):
    record = dumps(wartable.new("field", seed=1, names=["Zoë", "李小龙"])).decode()
    Path("game.json").write_bytes(SAVINGS[saving](record))
    assert piped("replay", "--verify", "game.json").status == 0


@pytest.mark.parametrize("kind", ["empty", "picture"])
def test_what_is_no_record_is_refused(kind):
    data, told = UNUSABLE[kind]
    Path("game.json").write_bytes(data)
    ran = piped("resume", "game.json")
    assert (ran.status, told in ran.err) == (2, True)
