"""Rubrics, and the verdicts on goals, against known truths."""

import random
from collections import Counter

import pytest
from support import tally
from support.doc_pages import ROOT

from wartable.classroom.goals import LOOKS, Attempt, requirement
from wartable.classroom.rubric import Goal, load_rubric, own_file, read_rubric
from wartable.config.settings import Settings
from wartable.config.text import Source
from wartable.engine.errors import BadInput
from wartable.engine.registry import all_games, find_game

every_game = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
GOAL = '[[goal]]\nname = "A"\npoints = 1\nagainst = "random"\n'


def endings(target, chance):
    """Every way that play can stop, with its exact probability."""
    goal, going = Goal("A", 1, "random", target), {0: 1.0}
    for games in range(1, LOOKS[-1] + 1):
        after = Counter()
        for wins, weight in going.items():
            after[wins] += weight * (1 - chance)
            after[wins + 1] += weight * chance
        going = after
        if games in LOOKS:
            going = {wins: weight for wins, weight in going.items() if weight > 1e-9}
        for wins in list(going) if games in LOOKS else ():
            attempt = Attempt(goal, 2, Counter({1: wins, 0: games - wins}))
            if attempt.is_over:
                yield attempt, going.pop(wins)
    assert not going


@pytest.mark.parametrize("target", [0.1, 0.44, 0.7, 0.92])
@pytest.mark.parametrize("lead", [-0.07, -0.01, 0, 0.01, 0.07])
def test_verdicts_and_intervals_hold_for_a_known_chance_of_winning(target, lead):
    chance = target + lead
    ends = list(endings(target, chance))
    wrong = [(one, weight) for one, weight in ends if one.is_met != (lead >= 0)]
    assert sum(weight for one, weight in ends if one.ci95[0] <= chance <= one.ci95[1]) >= 0.95
    assert sum(weight for one, weight in wrong if not one.is_borderline) < 0.025
    if abs(lead) > 0.05:
        assert sum(weight for _, weight in wrong) < 0.005
    if lead == 0:
        assert sum(weight for one, weight in ends if one.is_borderline) > 0.95


@pytest.mark.parametrize(
    ("mean", "score"),
    [
        (100, lambda dice: round(dice.expovariate(1 / 100))),
        (90, lambda dice: round(dice.gauss(100, 8)) * (dice.random() < 0.9)),
        (97, lambda dice: round(dice.gauss(100, 3)) * (dice.random() < 0.97)),
    ],
    ids=["a long tail", "some deaths", "rare deaths"],
)
def test_a_bot_whose_mean_is_the_target_is_seldom_called_clear(mean, score):
    dice, clear = random.Random(1), 0
    for _ in range(200):
        attempt = Attempt(Goal("A", 1, score=mean), 1)
        while not attempt.is_over:
            attempt.add(False, score(dice), False)
        clear += not attempt.is_borderline
    assert clear <= 15  # 5% is 10


def test_a_bot_that_always_forfeits_meets_no_goal():
    for goal in (Goal("A", 1), Goal("A", 1, wins=0), Goal("A", 1, score=-5)):
        attempt = Attempt(goal, 1)
        while not attempt.is_over:
            attempt.add(False, 0, True)
        assert (attempt.points, attempt.is_borderline) == (0, False)
        assert attempt.games <= LOOKS[0]


@every_game
def test_the_handout_gives_the_rubrics_goals(game):
    rubric, handout = load_rubric(game), own_file(game, "handout.md").read_text("utf-8")
    assert f"wartable rules {game.name} --preset {game.recommended}`" in handout
    assert rubric.options == Settings(game, preset=game.recommended).options()
    for goal in rubric.goals:
        assert f"| {goal.name} | {requirement(goal)} | {goal.points} | {goal.hint} |" in handout
    assert rubric.points == 100
    assert read_rubric(game, Source("copy", rubric.toml(game))) == rubric


def test_a_game_with_no_rubric_gets_a_general_one(monkeypatch):
    tally.install(monkeypatch, "FIRST")
    goals = load_rubric(find_game("tally")).goals
    assert [goal.against for goal in goals] == ["random", "random", "expert"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size = 5", "needs 1 to 20 goals"),
        (GOAL + "wins = 60", "write 0.6"),
        (GOAL + "wins = nan", "write 0.6"),
        (GOAL + "wins = true", "`wins`"),
        (GOAL + 'wins = "nan"', "write 0.6"),
        (GOAL + "win = 0.6", "unknown field `win`"),
        (GOAL + "score = 5", "one player"),
        (GOAL + GOAL, "goal 2 cannot be used. Another goal"),
        (GOAL.replace("random", "huntr"), "hunter"),
        (GOAL.replace("1", "-1"), "`points`"),
        ("\nsise = 5\n" + GOAL, "line 2"),
    ],
)
def test_a_bad_rubric_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_rubric(find_game("battleship"), Source("mine.toml", text))


def test_a_rubric_that_was_copied_from_a_page_is_read():
    goal = '[[goal]]\nname = "Level\u00a01"\nagainst = "level1"\npoints = 5\n'
    rubric = read_rubric(find_game("battleship"), Source("mine", f"```toml\nsize = 9\n{goal}```\n"))
    assert (rubric.options.size, rubric.goals[0].name) == (9, "Level\u00a01")


def test_a_goals_numbers_may_be_in_quotes_as_an_options_may():
    source = Source("mine", GOAL.replace("1", '"1"') + 'wins = "0.6"')
    [goal] = read_rubric(find_game("battleship"), source).goals
    assert (goal.points, goal.wins) == (1, 0.6)


def test_the_manuals_rubric_is_read():
    page = (ROOT / "docs" / "grading.md").read_text("utf-8")
    text = page.partition("```toml rubric\n")[2].partition("```")[0]
    assert read_rubric(find_game("battleship"), Source("page", text)).points == 100


def test_short_goals_survive_being_written():
    game = find_game("battleship")
    rubric = read_rubric(game, Source("mine", GOAL))
    assert read_rubric(game, Source("copy", rubric.toml(game))) == rubric
