"""In the terminal, an action that is named by a number is never taken for a menu's entry."""

import json
from pathlib import Path

import pytest
from support.commands import piped
from support.small_games import install_auction

from wartable import BadInput
from wartable.terminal.plain_moves import MoveMenu

ACTIONS = ["pass", "4", "2", "1", "fold"]
MENU = MoveMenu(ACTIONS, ["pass", "4", "1", "fold"])


def test_only_moves_in_words_get_an_entry_number():
    assert MENU.question("Move").menu == ["4", "1", "#1 pass", "#2 fold"]
    assert MoveMenu(["a", "b"], ["b"]).question("Move").menu == ["1 b"]


@pytest.mark.parametrize(
    ("typed", "action"), [("1", "1"), ("4", "4"), ("2", "2"), ("#2", "fold"), ("PASS", "pass")]
)
def test_a_number_means_the_action_of_that_name_even_if_it_is_illegal(typed, action):
    assert MENU.read(typed) == action


@pytest.mark.parametrize("typed", ["3", "1.", "+1", "01", "#3", "#"])
def test_any_other_number_is_refused(typed):
    with pytest.raises(BadInput, match="not one of these moves"):
        MENU.read(typed)


def test_in_play_the_rules_say_why_a_number_is_refused(monkeypatch):
    install_auction(monkeypatch)
    typed = ["Ann", "1", "4", "4", "2", "save end.json"]
    ran = piped("play", "auction", "--players", "human,random", "--seed", 2, typed=typed)
    assert "not one of these moves" in ran.out
    assert "You have used that." in ran.out
    actions = json.loads(Path("end.json").read_text())["actions"]
    assert (actions[0], "2" in actions[2:]) == ("4", True)
