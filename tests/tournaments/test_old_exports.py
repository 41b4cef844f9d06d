"""Format 1 made a bot of each file in an export, where today each student has one."""

import json
from pathlib import Path

import pytest
from support.commands import piped
from support.lab import SMALL_TOURNAMENT as SMALL

from wartable.tournaments import upgrade

SAMPLE = Path(__file__).parents[1] / "samples" / "tournament-format-1"
RESUME = (*SMALL, "--bots", "class", "--players", "hunter", "--games", 2, "--out", "out", "--json")


def begin_in_format_1(*uploads):
    """Writes a folder in which the first game, of the first two entrants, has been played."""
    bots = {path.stem: upgrade.path_digest(path) for path in uploads}
    players = sorted([*bots, "hunter"])
    terms = json.loads((SAMPLE / "tournament.json").read_text("utf-8"))
    Path("out").mkdir()
    terms |= {"games": 2, "players": players, "bots": bots}
    Path("out/tournament.json").write_text(json.dumps(terms), "utf-8")
    game = {"number": 0, "players": players[:2], "winner": 0, "scores": [1, 0]}
    Path("out/games.jsonl").write_text(json.dumps(game) + "\n", "utf-8")
    return players


def ids(ran):
    assert ran.status == 0, ran.err
    return {row["name"]: row["id"] for row in json.loads(ran.out)["standings"]}


@pytest.mark.parametrize(
    "files",
    [
        ("ann_1_11_bot", "ann_1_12_helpers-1"),
        ("ann_1_assignsubmission_file_bot", "ann_1_assignsubmission_file_helpers"),
        ("ann_1_assignsubmission_file_/bot", "ann_1_assignsubmission_onlinetext_/notes"),
    ],
)
def test_a_students_several_files_stay_separate_entrants(bot, files):
    for name in files:
        bot(f"class/{name}")
    players = begin_in_format_1(*Path("class").iterdir())
    first, again = piped(*RESUME), piped(*RESUME)
    assert sorted(ids(first)) == players
    assert "each file of ann as a separate bot" in first.err
    assert "Resuming after 1 of 6" in first.err
    assert "Resuming after 6 of 6" in again.err


@pytest.mark.parametrize("start", ["ann_1_12_", "ann_1_assignsubmission_file_"])
def test_a_bot_that_came_with_an_essay_keeps_its_games_and_gains_its_id(bot, start):
    begin_in_format_1(bot(f"class/{start}bot"))
    Path(f"class/{start.replace('12', '11')}essay.pdf").write_bytes(b"%PDF")
    ran = piped(*RESUME)
    assert ids(ran) == {f"{start}bot": "1", "hunter": None}
    assert "Resuming after 1 of 2" in ran.err


def test_a_later_upload_counts_as_a_correction(bot):
    begin_in_format_1(bot("class/ann_1_11_bot"))
    bot("class/ann_1_12_bot-1", "pass  # corrected")
    assert "The code of ann_1_11_bot has changed" in piped(*RESUME).err
