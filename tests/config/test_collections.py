"""A plug-in's sets, lists and tables can be set in every way that other options can."""

import json
import pickle
from dataclasses import replace
from enum import Enum
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Annotated, Literal

import pytest
from msgspec import field
from support.choices_game import GAME as CHOICES
from support.commands import piped

import wartable
from wartable import BadInput
from wartable.engine import registry
from wartable.engine.options import count, plain
from wartable.plugin import Options, Table
from wartable.service.catalogue import describe

WORDS = [f"word{letter}" for letter in "abcdefghijkl"]


class Suit(Enum):
    HEARTS = "hearts"
    CLUBS = "clubs"


class Team(Table, frozen=True):
    skills: frozenset[str] = frozenset()


class Collections(Options, frozen=True, kw_only=True):
    wild: Annotated[frozenset[int], count(0, 3)] = frozenset({2})
    suits: set[Suit] = field(default_factory=set)
    words: frozenset[str] = frozenset()
    extras: frozenset[Literal["none", "jokers"]] = frozenset({"jokers"})
    teams: tuple[Team, ...] = ()
    bonus: tuple[int, ...] = ()
    prizes: dict[int, int] = field(default_factory=dict)
    pair: tuple[int, bool] = (1, True)


GAME = replace(CHOICES, options=Collections, presets={})


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    entry = EntryPoint("choices", f"{__name__}:GAME", "wartable.games")
    monkeypatch.setattr(registry, "_entries", lambda: {"choices": entry})


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("wild", {10, 3}, {3, 10}),
        ("wild", frozenset(), set()),
        ("wild", [3, 10], {3, 10}),
        ("wild", "10, 3", {3, 10}),
        ("wild", "1,1,2,+2,3", {1, 2, 3}),
        ("wild", 7, {7}),
        ("wild", "none", set()),
        ("suits", "Hearts,CLUBS", set(Suit)),
        ("suits", {Suit.CLUBS}, {Suit.CLUBS}),
        ("extras", "none", {"none"}),
        ("teams", [{"skills": "b,a"}], (Team(frozenset("ab")),)),
        ("teams", [Team(frozenset("ab"))], (Team(frozenset("ab")),)),
        ("bonus", "None", ()),
        ("prizes", "none", {}),
        ("prizes", {1: 5}, {1: 5}),
        ("prizes", "1:5,2:3", {1: 5, 2: 3}),
    ],
)
def test_a_collection_is_given_as_itself_or_as_text(name, given, meant):
    assert getattr(wartable.new("choices", **{name: given}).options, name) == meant


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"wild": "1,2,3,4"}, "wild must be a list of 0 to 3 entries, each a whole number"),
        ({"suits": "spades"}, "suits must be one of hearts, clubs, not 'spades'"),
        ({"words": [str(number) for number in range(1_001)]}, "words may have 1,000 entries"),
        ({"prizes": "first:5"}, "A name in prizes must be a whole number, not 'first'"),
        ({"pair": "1,true,3"}, "pair must be 2 values: a whole number; true or false, not"),
    ],
)
def test_a_wrong_collection_is_told_what_it_must_be(changes, complaint):
    with pytest.raises(BadInput, match=complaint):
        wartable.new("choices", **changes)


def test_a_set_is_stored_in_order_so_that_every_process_writes_the_same_record():
    match = wartable.new("choices", wild={64, 9, 10}, words=WORDS, teams=[{"skills": WORDS}])
    stored = plain(match.options)
    assert (stored["wild"], stored["words"]) == ([9, 10, 64], WORDS)
    assert stored["teams"] == [{"skills": WORDS}]
    assert pickle.loads(pickle.dumps(match)).options == match.options


def test_a_rules_file_and_the_command_line_set_sets():
    Path("my.toml").write_text('wild = [5, 4]\nsuits = ["hearts", "clubs"]', encoding="utf-8")
    flags = ["--rules", "my.toml", "--set", "words=b,a", "--vary", "bonus=1,2"]
    swept = piped("sweep", "choices", *flags, "--games", 2, "--workers", 1, "--json")
    assert json.loads(swept.out)["points"][0]["options"] == {
        "wild": [4, 5],
        "suits": ["clubs", "hearts"],
        "words": ["a", "b"],
        "bonus": [1],
    }


def test_the_defaults_that_the_form_shows_are_accepted():
    defaults = {one["name"]: one["default"] for one in describe(GAME)["options"]}
    assert (defaults["wild"], defaults["suits"]) == ("2", "none")
    assert wartable.new("choices", **defaults).options == Collections()
