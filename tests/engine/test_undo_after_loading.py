"""Undo leaves no game stuck, and the dice as they were, though it is saved at every step."""

import pytest

import wartable
from wartable.engine.saves import dumps, loads


@pytest.mark.parametrize("game", ["field", "armies", "battleship", "dungeon", "skywars"])
def test_move_undo_and_the_same_move_agree_across_saves(game):
    match = wartable.new(game, seed=1)
    for _ in range(20):
        if match.outcome:
            break
        move = match.bot_move("random")
        events = match.play(move)
        match.assists.add("undo")
        twin = loads(dumps(match))
        twin.undo()
        twin = loads(dumps(twin))
        assert (twin.play(move), dumps(twin)) == (events, dumps(match))
