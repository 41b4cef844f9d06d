"""What was stored under an older version of a game's rules plays on under that version."""

import json
import pickle
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from support import tally
from support.commands import piped

import wartable
from wartable import BadRecord
from wartable.play.session import Session, with_people
from wartable.service import new_match
from wartable.store.matches import MatchStore
from wartable.store.seating import Seating
from wartable.testing import check_game

RELEASE = Path(__file__).parent / "release-0.1.0"


def old_dungeon():
    """Its one kill gave exactly the experience needed, which was enough in version 1."""
    return wartable.load(RELEASE / "record-dungeon.json")


def saved_again(match):
    match.save("again.json")
    return wartable.load("again.json")


def through_the_database(match):
    session = Session(with_people(match))
    with closing(MatchStore()) as store:
        store.save(session)
        return store.load(session.key).match


@pytest.mark.parametrize(
    "keep",
    [
        wartable.Match.copy,
        saved_again,
        through_the_database,
        lambda m: pickle.loads(pickle.dumps(m)),
    ],
)
def test_an_old_dungeon_still_levels_up_on_reaching_the_need(keep):
    match = old_dungeon()
    moves = []
    while match.view(0)["level"] > 1:
        match.undo()
        moves.insert(0, match.steps[match.step_count].text)
    kept = keep(match)
    kept.play(moves[0])
    assert (kept.view(0)["level"], kept.game.rules_version) == (2, 1)


def test_the_same_moves_earn_no_level_in_a_new_dungeon():
    old = old_dungeon()
    record = old.to_record()
    match = wartable.new("dungeon", seed=old.seed, **record.options)
    while match.view(0)["player"]["experience"] == 0:
        match.play(record.actions[match.move_count])
    assert (match.view(0)["level"], match.view(0)["player"]["experience"]) == (1, 500)


def test_a_rematch_has_the_newest_rules():
    again, _ = new_match.rematch(old_dungeon(), Seating(), "ann", now=0)
    assert again.game.rules_version == 2


def test_an_old_tournament_resumes_under_its_own_rules():
    shutil.copytree(RELEASE / "tournament-dungeon", ".", dirs_exist_ok=True)
    journal = Path("out/games.jsonl")
    whole = journal.read_text("utf-8")
    journal.write_text(whole.splitlines(keepends=True)[0], "utf-8")
    changes = "enemy_experience=500 first_need=500 health=330 level_health=5000 potions=0"
    flags = "--players random --bot first=first.py --games 10 --seed 1 --map map.txt --workers 1"
    sets = [f"--set={change}" for change in [*changes.split(), "max_turns=100"]]
    for folder in ("out", "new"):
        assert piped("tournament", "dungeon", *flags.split(), *sets, "--out", folder).status == 0
    assert journal.read_text("utf-8") == whole != Path("new/games.jsonl").read_text("utf-8")
    assert json.loads(Path("new/tournament.json").read_text("utf-8"))["rules_version"] == 2


def test_a_plug_in_keeps_its_old_rules_or_says_that_it_has_not(monkeypatch):
    tally.install(monkeypatch, "FIRST")
    match = wartable.new("tally", seed=1)
    match.play("reroll ones")
    match.save("first.json")

    tally.install(monkeypatch, "CORRECTED")
    old, new = wartable.load("first.json"), wartable.new("tally", seed=1)
    for one in (old, new):
        one.play("reroll ones")
    assert (old.view(0)["points"], new.view(0)["points"]) == (2, 10)
    check_game(tally.CORRECTED)
    new.save("second.json")

    tally.install(monkeypatch, "REWRITTEN")
    with pytest.raises(BadRecord, match=r"another version of Tally's rules \(1\)"):
        wartable.load("first.json")
    tally.install(monkeypatch, "FIRST")
    with pytest.raises(BadRecord, match=r"a newer version of Tally's rules \(2\)"):
        wartable.load("second.json")
