"""A bot's name, a Python function and a program are one kind of player."""

from functools import partial

import pytest

import wartable
from wartable import BadInput, IllegalMove
from wartable.engine.saves import dumps
from wartable.play.controllers import LocalController
from wartable.play.loop import play_game
from wartable.programs.player import CLIENTS, ProgramController
from wartable.submissions.discovery import Limits, gather


def small_sea():
    return wartable.new("battleship", seed=1, size=5, fleet=[3, 2])


def test_a_function_is_told_what_the_same_code_is_told_as_a_program(bot, tmp_path):
    body = "print(json.dumps([view, legal, events, seat, options], sort_keys=True), file=LOG)"
    heading = f"LOG = open({str(tmp_path / 'told')!r}, 'a', 1)"
    file = bot("last", body, heading)
    program = gather([f"last={file}"], [], Limits(sandbox=False))["last"]  # it keeps a log
    as_program = play_game(
        small_sea(), {0: LocalController("hunter"), 1: ProgramController(program)}
    )
    CLIENTS.clear()
    told = (tmp_path / "told").read_text()
    (tmp_path / "told").unlink()

    module = {}
    exec(file.read_text(), module)
    with module["LOG"]:
        players = {0: LocalController("hunter"), 1: LocalController(module["choose"])}
        as_function = play_game(small_sea(), players)
    assert dumps(as_function.match) == dumps(as_program.match)
    assert (tmp_path / "told").read_text() == told != ""


def test_a_policy_is_told_the_same_observations_as_a_function_and_as_a_file(tmp_path):
    file = tmp_path / "policy.py"
    file.write_text(
        "def choose(observation, actions, legal):\n"
        "    numbers = [actions.index(action) for action in legal]\n"
        "    return actions[numbers[hash(tuple(observation)) % len(numbers)]]\n"
    )
    module = {}
    exec(file.read_text(), module)
    program = gather([f"policy={file}"], [], Limits())["policy"]
    played = [
        dumps(play_game(small_sea(), {0: LocalController("hunter"), 1: player}).match)
        for player in (ProgramController(program), LocalController(module["choose"]))
    ]
    CLIENTS.clear()
    assert played[0] == played[1]


class Last:
    def __call__(self, legal):
        return legal[-1]

    def method(self, *, legal, patience=3):
        return legal[-1]


@pytest.mark.parametrize(
    "function",
    [
        lambda view, legal: legal[-1],
        lambda legal, /: legal[-1],
        partial(lambda place, legal: legal[place], -1),
        Last(),
        Last().method,
        lambda guess: guess(1).legal()[-1],
    ],
)
def test_any_callable_can_choose_and_changes_nothing(function):
    match = small_sea()
    before = dumps(match)
    assert match.bot_move(function) == match.legal()[-1]
    assert dumps(match) == before


def test_a_function_is_not_given_the_map():
    seen = {}

    def nosy(options, legal):
        seen.update(options)
        return legal[0]

    wartable.new("dungeon", map=["-F", "P-"]).bot_move(nosy)
    assert ("health" in seen, "map" in seen) == (True, False)


def test_a_functions_slips_are_named():
    with pytest.raises(BadInput, match=r"cannot take 'moves'\. It may take any of: view, legal"):
        small_sea().bot_move(lambda moves: moves[0])
    with pytest.raises(
        IllegalMove, match=r"answered None, which is not a legal move\. Return a move"
    ):
        small_sea().bot_move(lambda: None)
