"""Pairs of matches that differ only in the first seat's secrets, for every game that has any."""

import sys
from dataclasses import dataclass
from importlib import import_module
from unittest.mock import patch

import pytest
from support.plugin import ROOT

from wartable.config.settings import Settings
from wartable.engine.match import Match
from wartable.engine.registry import find_game


@dataclass
class Twin:
    game: str
    options: dict
    turns: list  # each is a list of actions
    seed: int = 1

    def match(self):
        game = game_named(self.game)
        options = Settings(game, changes=self.options).options()
        names = ["Ann", "Bob", "Cat"][: game.rules_for(options).seats]
        return Match(game, options, self.seed, names, ["human"] * len(names))


def game_named(name):
    folder = ROOT / "examples" / name
    if not folder.is_dir():
        return find_game(name)
    with patch.object(sys, "path", [*sys.path, str(folder)]):
        return import_module(name).GAME


def chosen(game, options, *turns):
    """A turn that is a tuple holds the first seat's choice in each twin."""
    return [
        Twin(game, options, [turn[which] if isinstance(turn, tuple) else turn for turn in turns])
        for which in (0, 1)
    ]


def dealt(game, options, *turns):
    """The second twin gets a seed that deals the first seat, and no other, something else."""
    one, other = chosen(game, options, *turns)

    def views(twin):
        match = twin.match()
        return [match.view(seat) for seat in range(match.seats)]

    own, *others = views(one)
    while (seen := views(other))[0] == own or seen[1:] != others:
        other.seed += 1
    return one, other


def battleship():
    fleets = (["place A1 across"], ["place A2 across"])
    shots = [["D4"], ["D4"], ["A3"], ["C4"], ["C3"]]
    return chosen("battleship", {"size": 4, "fleet": [2]}, fleets, ["place A3 across"], *shots)


def armies():
    return chosen("armies", {"units": [2, 2]}, (["mixed"], ["defensive"]))


def armies_with_draft():
    drafts = (["enlist archers"] * 2, ["enlist spearmen", "enlist infantry"])
    turns = [drafts, ["enlist infantry"] * 2, (["mixed"], ["defensive"])]
    return chosen("armies", {"units": [2, 2], "draft": True}, *turns)


def bluff():
    return dealt("bluff", {"dice": 1}, *[["raise 1"]] * 3)


def blackout():
    return dealt("blackout", {"seats": 3, "cards": 1}, (["bid 0"], ["bid 1"]), ["bid 0"])


for_all_twins = pytest.mark.parametrize(
    "twins", [battleship, armies, armies_with_draft, bluff, blackout]
)


def check_alike(steps, twin_steps):
    """Both are lists of what the other seats were shown."""
    assert len(steps) == len(twin_steps) > 1
    for number, (shown, twin_shown) in enumerate(zip(steps, twin_steps, strict=True)):
        assert shown == twin_shown, f"step {number}"
