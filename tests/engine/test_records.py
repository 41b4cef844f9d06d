"""A record loads whole and unaltered, or not at all."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wartable
from wartable import BadRecord, IllegalMove
from wartable.engine.saves import dumps, loads


def saved(game="skywars", **options):
    """A record with a move that was undone."""
    match = wartable.new(game, seed=1, **options)
    for _ in range(8):
        match.play(match.bot_move("random"))
    match.undo()
    return dumps(match)


def edited(record, **changes):
    return json.dumps(json.loads(record) | changes)


@pytest.mark.parametrize("seed", [0, 2**32, 2**53 + 1, 2**64 - 1])
def test_a_seed_survives_a_file_as_a_string(seed, tmp_path):
    match = wartable.new("field", seed=str(seed))
    match.save(tmp_path / "game.json")
    loaded = wartable.load(tmp_path / "game.json")
    assert json.loads(dumps(match))["seed"] == str(seed)
    assert (loaded.seed, loaded.play("capture 1,1")) == (seed, match.play("capture 1,1"))


def test_a_record_holds_a_file_s_contents_and_not_its_path(tmp_path):
    file = tmp_path / "map.txt"
    file.write_text("-F\nP-\n")
    record = dumps(wartable.new("dungeon", map=file))
    file.unlink()
    assert loads(record).view(0)["rows"] == ["-F", "P-"]


def test_every_truncation_is_refused(tmp_path):
    record, file = saved(), tmp_path / "cut.json"
    for length in range(len(record)):
        file.write_bytes(record[:length])
        with pytest.raises(BadRecord, match=r"cut\.json"):
            wartable.load(file)


@pytest.mark.parametrize("game", ["field", "armies", "battleship", "dungeon", "skywars"])
def test_any_edited_action_is_refused_even_an_undone_one(game):
    record = saved(game)
    actions = json.loads(record)["actions"]
    names = loads(record).rules.actions
    for index, action in enumerate(actions):
        others = [[name] for name in {*names[:6], "reroll 1", "resign 0", "junk"} - {action}]
        for stand_in in ([], [action, action], *others):
            with pytest.raises(BadRecord):
                loads(edited(record, actions=actions[:index] + stand_in + actions[index + 1 :]))


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"seed": "2"}, "altered"),
        ({"names": ["Cheat"]}, "altered"),
        ({"assists": []}, "altered"),
        ({"position": 8}, "altered"),
        ({"position": 9}, "past its last action"),
        ({"options": {}}, "altered"),
        ({"options": {"size": 10**6}}, "size"),
        ({"seed": 1}, "not a whole Wartable record"),
        ({"format": 5, "moves": []}, "a newer Wartable"),
        ({"rules_version": 99}, "a newer version of Sky Wars"),
        ({"game": "chess"}, "Unknown game"),
    ],
    ids=str,
)
def test_any_other_edit_is_refused_with_its_cause(changes, complaint):
    with pytest.raises(BadRecord, match=complaint):
        loads(edited(saved(), **changes))


def test_a_record_that_a_json_tool_rewrote_still_loads(tmp_path):
    record = saved()
    text = json.dumps(json.loads(record), indent=4, sort_keys=True).replace(": 1.0", ": 1")
    (tmp_path / "game.json").write_text(text, "utf-16")
    assert dumps(wartable.load(tmp_path / "game.json")) == record


def test_a_refused_move_is_not_recorded():
    match = wartable.new("field", seed=1)
    before = dumps(match)
    with pytest.raises(IllegalMove):
        match.play("strike")
    assert dumps(match) == before


def test_a_save_that_fails_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("no space")

    file = tmp_path / "game.json"
    wartable.new("armies").save(file)
    old = file.read_text()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        wartable.new("field").save(file)
    assert [path.read_text() for path in tmp_path.iterdir()] == [old]


RECORD = saved()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


def assert_refused_or_unchanged(data):
    try:
        after = dumps(loads(data))
    except BadRecord as error:
        after = RECORD if str(error).isprintable() else error
    assert after == RECORD


@settings(max_examples=300)
@given(st.integers(0, len(RECORD) - 1), st.binary(max_size=3))
def test_damaged_bytes_never_load_as_another_game(index, damage):
    assert_refused_or_unchanged(RECORD[:index] + damage + RECORD[index + 1 :])


@settings(max_examples=200)
@given(st.sampled_from(sorted(json.loads(RECORD))), JSON)
def test_strange_fields_never_load_as_another_game(key, value):
    assert_refused_or_unchanged(edited(RECORD, **{key: value}))


@pytest.mark.parametrize(
    "data",
    ["[" * 100_000, "\ud800", RECORD.replace(b"Pilot", b"\xff")],
    ids=["deep", "surrogate", "not UTF-8"],
)
def test_what_json_cannot_hold_is_a_bad_record(data):
    with pytest.raises(BadRecord):
        loads(data)
