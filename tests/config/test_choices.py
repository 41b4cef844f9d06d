"""A plug-in's Literal and enum options can be set in every way that other options can."""

import json
import pickle
from pathlib import Path

import pytest
from support.choices_game import GAME, ChoicesOptions, Terrain, Weather, install
from support.commands import piped

import wartable
from wartable import BadInput
from wartable.engine import registry
from wartable.rl.arena import Arena
from wartable.service.catalogue import describe

UNUSUAL = {
    "level": "Hard",
    "sides": 0,
    "terrain": Terrain.HILLS,
    "weather": Weather.RAIN,
    "storm": Weather.SUN,
    "forecast": (Weather.RAIN, Weather.SUN),
    "odds": {Weather.SUN: 1, Weather.RAIN: 4},
    "rounds": "Endless",
    "maxHP": 9,
}


@pytest.fixture(autouse=True)
def _installed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install(tmp_path)[0])
    registry._entries.cache_clear()
    yield
    registry._entries.cache_clear()


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        *[(name, value, value) for name, value in UNUSUAL.items()],
        ("level", " hARD ", "Hard"),
        ("sides", "20", 20),
        ("terrain", "open PLAINS", Terrain.PLAINS),
        ("terrain", "Plains", Terrain.PLAINS),
        ("weather", "rain", Weather.RAIN),
        ("weather", "2", Weather.RAIN),
        ("weather", 2, Weather.RAIN),
        ("storm", "None", None),
        ("forecast", "rain, 1", (Weather.RAIN, Weather.SUN)),
        ("odds", "rain:2", {Weather.RAIN: 2}),
        ("rounds", "endless", "Endless"),
        ("rounds", "7", 7),
    ],
)
def test_a_choice_is_given_as_itself_or_as_text(name, given, meant):
    assert getattr(wartable.new("choices", **{name: given}).options, name) == meant


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"level": "Herd"}, "level must be one of Easy, Hard, not 'Herd'"),
        ({"level": None}, "level must be one of"),
        ({"sides": "7"}, "sides must be one of 0, 6, 20, not '7'"),
        ({"sides": False}, "sides must be one of"),
        ({"terrain": Weather.SUN}, "terrain must be one of Open plains, hills"),
        ({"weather": [1]}, "weather must be one of SUN, RAIN"),
        ({"weather": 3}, "weather must be one of SUN, RAIN, not 3"),
        ({"odds": "snow:1"}, "A name in odds must be one of SUN, RAIN, not 'snow'"),
        ({"rounds": "many"}, "rounds must be one of Endless, or a whole number, not 'many'"),
    ],
)
def test_a_wrong_choice_is_told_the_right_ones(changes, complaint):
    with pytest.raises(BadInput, match=complaint):
        wartable.new("choices", **changes)


def test_a_rules_file_sets_choices():
    Path("my.toml").write_text(
        'level = "Hard"\nsides = 0\nterrain = "hills"\nweather = "RAIN"\nstorm = 1\n'
        'forecast = ["rain", "sun"]\nrounds = "Endless"\nmaxHP = 9\n[odds]\nrain = 4\n'
    )
    assert wartable.new("choices", rules="my.toml").options == ChoicesOptions(**UNUSUAL)


def test_choices_survive_a_record_and_a_pickle():
    match = wartable.new("choices", seed=1, **UNUSUAL)
    match.save("game.json")
    arena = Arena("choices", 0, None, False, UNUSUAL)
    for copy in (wartable.load("game.json"), *pickle.loads(pickle.dumps([match, arena]))):
        assert copy.options == ChoicesOptions(**UNUSUAL)


def test_the_terminal_plays_with_the_choices_that_were_set():
    changes = ["--set", "level=Hard", "--set", "sides=20", "--set", "weather=rain"]
    played = piped("play", "choices", *changes, typed=["1"])
    assert "Hard 20 RAIN" in played.out


def test_the_terminal_offers_a_preset_of_choices():
    assert "Hard 6 RAIN" in piped("play", "choices", typed=["2", "1"]).out


def test_a_sweep_varies_choices():
    axes = ["--vary", "level=Easy,Hard", "--vary", "weather=sun,rain"]
    swept = piped("sweep", "choices", *axes, "--games", 2, "--workers", 1, "--json")
    assert [point["options"] for point in json.loads(swept.out)["points"]] == [
        {},
        {"weather": 2},
        {"level": "Hard"},
        {"level": "Hard", "weather": 2},
    ]


def test_the_reference_lists_each_default_and_its_choices():
    listed = piped("rules", "choices", "--markdown").out
    for row in (
        "| `sides` | 6 | one of 0, 6, 20 |",
        "| `terrain` | Open plains | one of Open plains, hills |",
        "| `weather` | SUN | one of SUN, RAIN |",
        "| `odds` | SUN:1 |",
    ):
        assert row in listed


def test_all_that_the_form_offers_is_accepted():
    game = describe(GAME)
    offered = {one["name"]: one["choices"] for one in game["options"] if "choices" in one}
    assert offered == {
        "level": ["Easy", "Hard"],
        "sides": ["0", "6", "20"],
        "terrain": ["Open plains", "hills"],
        "weather": ["SUN", "RAIN"],
        "storm": ["none", "SUN", "RAIN"],
    }
    for name, words in offered.items():
        chosen = {getattr(wartable.new("choices", **{name: word}).options, name) for word in words}
        assert len(chosen) == len(words)
    defaults = {one["name"]: one["default"] for one in game["options"]}
    assert wartable.new("choices", **defaults).options == ChoicesOptions()
    assert game["presets"][1]["changes"] == {"level": "Hard", "weather": "RAIN", "terrain": "hills"}
