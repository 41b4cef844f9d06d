"""Stored games and files still mean what they meant."""

from pathlib import Path

import pytest
from samples.regenerate import FOLDER, PLAYTHROUGHS, narration, played

import wartable
from wartable.classroom.grading import MarksFolder
from wartable.engine.registry import find_game
from wartable.programs.program import Limits, Program
from wartable.submissions.corrections import KeptCorrections

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_a_stored_record_replays_to_the_same_story(name):
    match = wartable.load(FOLDER / f"{name}.json")
    assert not match.outcome.capped
    assert narration(match) == (FOLDER / f"{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_the_bots_still_choose_the_stored_moves(name):
    stored = wartable.load(FOLDER / f"{name}.json")
    again = played(name)
    assert (again.names, again.to_record().actions) == (stored.names, stored.to_record().actions)


def test_a_record_of_format_1_loads():
    match = wartable.load(HERE / "record-format-1.json")
    assert (match.seed, match.names, match.players) == (2**64 - 1, ("Zoë",), ("human",))
    assert match.assists == {"undo", "reroll"}
    assert match.view(0)["moves"] == 3
    assert match.redo()[0]["mode"] == "aggressive"


def test_a_rules_file_of_format_1_loads():
    options = wartable.new("skywars", rules=HERE / "rules-format-1.toml").options
    assert (options.size, options.spawn_chance, options.steer) == (5, 0.25, False)
    assert options.aggressive_moves == 10
    assert [(one.look, one.weight, one.speed, one.strength) for one in options.enemies] == [
        ("*", 2, 1, 1),
        ("C", 1, 1, 1),
        ("S", 1, 1, 1),
        ("@", 1, 2, 2),
    ]


def test_a_record_of_format_2_says_how_its_match_ended():
    match = wartable.load(Path(__file__).with_name("record-format-2.json"))
    assert match.verdict() == "Bob ran out of time. Ann wins!"


def test_a_marks_folder_of_format_1_keeps_its_seed_and_corrections():
    folder = MarksFolder(HERE / "marks-format-1", find_game("field"), None, None)
    assert (folder.seed, folder.old_worksheet) == (2**64 - 1, "Grades.csv")
    with pytest.raises(wartable.BadInput, match=r"--replace email\.py for Ann Lee"):
        KeptCorrections(folder.path, {"Ann Lee": Program("Ann Lee", (), "", Limits())})


@pytest.mark.parametrize("name", ["armies", "battleship", "dungeon"])
def test_a_practice_game_of_format_4_deals_the_same_secrets(name):
    match = wartable.load(HERE / "record-format-4" / f"{name}.json")
    assert match.verdict().startswith("Practice game.")
