"""Each goal's hint reaches that goal, and the bot that lacks the hint does not."""

import random
import runpy
from itertools import islice
from pathlib import Path

import pytest
from support.doc_pages import ROOT

from wartable.classroom.climb import Climb
from wartable.classroom.goals import Attempt, play_goal
from wartable.classroom.rubric import load_rubric
from wartable.classroom.starter import starter_text
from wartable.engine.registry import all_games
from wartable.play.controllers import LocalController

every_game = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
later_goals = pytest.mark.parametrize(
    ("game", "number"),
    [
        pytest.param(game, number, id=f"{game.name}-{number}")
        for game in all_games()
        for number in range(2, len(load_rubric(game).goals) + 1)
    ],
)


def solution(game, number):
    """Makes the bot for the goal with that number. The first is the starter."""
    if number == 1:
        Path("bot.py").write_text(starter_text(Path("bot.py"), game), "utf-8")
        choose = runpy.run_path("bot.py")["choose"]
    else:
        choose = runpy.run_path(ROOT / "tests" / "solutions" / f"{game.name}.py")[f"goal{number}"]
    random.seed(1)
    return lambda _: LocalController(choose)


def attempted(game, player, number, games=None):
    rubric = load_rubric(game)
    attempt = Attempt(rubric.goals[number - 1], game.rules_for(rubric.options).seats)
    list(islice(play_goal(attempt, player, game, rubric, 1), games))
    return attempt


@every_game
def test_the_starter_meets_only_the_first_goal(game):
    climb = Climb(solution(game, 1), game, load_rubric(game))
    seeds = [one.played.match.seed for one in climb.play()]
    first, *later = [goal["met"] for goal in climb.goals()]
    assert (first, set(later)) == (True, {False})
    assert len(set(seeds)) == len(seeds)


@later_goals
def test_a_hint_reaches_its_goal(game, number, calibrating):
    """In full, the whole 99% interval is above the goal. A few games show only a clear miss."""
    attempt = attempted(game, solution(game, number), number, None if calibrating else 12)
    print(game.name, number, attempt.result())
    assert attempt.ci95[0 if calibrating else 1] >= attempt.goal.target


@later_goals
@pytest.mark.calibration
def test_a_goal_needs_more_than_the_hint_before(game, number):
    attempt = attempted(game, solution(game, number - 1), number)
    print(game.name, number, "without its hint:", attempt.result())
    assert not attempt.is_met


@every_game
@pytest.mark.calibration
def test_the_last_solution_gets_full_marks(game):
    rubric = load_rubric(game)
    player = solution(game, len(rubric.goals))
    assert all(attempted(game, player, number).is_met for number in range(1, len(rubric.goals)))
