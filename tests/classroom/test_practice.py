"""A student's own loop: trying a bot against the goals."""

import json
import shutil
from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable.classroom.rubric import load_rubric
from wartable.engine.registry import find_game

SMALL = ("battleship", "--set", "size=5", "--set", "fleet=3,2")


def tried(*arguments):
    ran = piped("bot", "try", *arguments, "--json")
    return ran.status, json.loads(ran.out)


def test_a_bot_meets_each_goal_and_its_worst_loss_is_opened(bot):
    flags = (bot("mine", "print('thinking')"), "--games", 6, "--record", "worst.json")
    ran = piped("bot", "try", *SMALL, *flags, typed=["next", "next", "end"])
    goals = load_rubric(find_game("battleship")).goals
    assert all(goal.name in ran.out for goal in goals)
    assert f"Next goal: {goals[1].name}. {goals[1].hint}" in ran.out
    assert ("there is no mark" in ran.out, "heading for" in ran.out) == (True, False)
    assert ran.out.count("worst result") == 1
    worst = wartable.load("worst.json")
    assert worst.players[worst.outcome.winner] == "random"
    assert (ran.status, "thinking" in ran.out, "random wins" in ran.out) == (0, True, True)


@pytest.mark.parametrize("rules", [(), ("--set", "size=5", "--set", "fleet=3,2")])
def test_trying_gives_what_grading_gives_on_the_same_seed(bot, rules):
    goal = '[[goal]]\nname = "{0}"\nagainst = "{0}"\nwins = {1}\npoints = {2}\n'
    goals = goal.format("random", 0.1, 3) + goal.format("expert", 0.6, 4)
    Path("own.toml").write_text("size = 5\nfleet = [3, 2]\n" + goals)
    file, flags = bot("mine"), ("--rubric", "own.toml", "--seed", 7)
    graded = piped("grade", "battleship", "--bot", f"a={file}", "--out", "o", *flags, "--json")
    (student,), (status, report) = (
        json.loads(graded.out)["students"],
        tried("battleship", file, *flags, *rules),
    )
    for ours, theirs in zip(report["goals"], student["goals"], strict=True):
        assert all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys())
    assert (status, report["mark"], student["mark"], report["next_goal"]) == (0, 3, 3, "expert")


def test_a_verdict_from_fewer_games_than_grading_needs_is_in_doubt(bot):
    ran = piped("bot", "try", "field", bot("mine"), "--games", 1)
    assert ran.out.startswith("met?    Plays legally (40 of 40 points)")
    assert "add --games 600" in ran.out


def test_a_lone_bot_is_set_beside_the_levels_on_the_same_seeds(bot):
    flags = ("skywars", bot("mine", "return 'passive'"), "--games", 3, "--set", "max_turns=30")
    report = tried(*flags)[1]
    assert report["scores"]["mean"] == report["scores"]["levels"][0]["mean"]
    assert (report["mark"], report["rubric_rules"], report["stopped"]) == (None, False, None)
    assert "  easy (level1) " in piped("bot", "try", *flags).out


def test_goals_against_an_opponent_are_left_out_of_a_solo_game(bot):
    report = tried(*SMALL, bot("mine"), "--set", "solo=true", "--games", 2)[1]
    assert (len(report["goals"]), report["scores"]["games"], report["mark"]) == (1, 2, None)


@pytest.mark.parametrize(
    ("code", "zeros", "stopped"),
    [
        ("return 'fight' if 'fight' in legal else legal[0]", {"died": 6}, None),
        ("return 'decline' if 'decline' in legal else 'up'", {"capped": 3}, "capped"),
        ("return 'jump'", {"forfeited": 1}, "forfeited"),
    ],
)
def test_a_zero_has_its_reason(bot, code, zeros, stopped):
    Path("map.txt").write_text("E-F\nE--\nP--\n")
    rules = ("--set", "map=map.txt", "--set", "health=1", "--set", "max_turns=20")
    flags = ("dungeon", bot("mine", code), *rules, "--games", 2)
    status, report = tried(*flags)
    assert (report["zeros"], report["stopped"]) == (zeros, stopped)
    assert status == bool(report["forfeit"]) == (stopped == "forfeited")
    assert f"It scored 0 in {report['games']} of" in piped("bot", "try", *flags).out


def test_a_check_gives_json_for_one_bot_or_a_class(bot):
    Path("class").mkdir()
    for name, code in [("good", "pass"), ("bad", "print('oh'); 1 / 0")]:
        shutil.copy(bot(name, code), "class")
    ran = piped("bot", "check", *SMALL, "--bots", "class", "--games", 2, "--json")
    bad, good = json.loads(ran.out)["bots"]
    assert (ran.status, bad["games"], good["games"], good["forfeit"]) == (1, 1, 2, None)
    assert "ZeroDivisionError" in bad["forfeit"]["reason"]
    ran = piped("bot", "check", *SMALL, "class/good.py", "--json")
    assert (ran.status, json.loads(ran.out)["bots"][0]["file"]) == (0, "good.py")
    assert piped("bot", "check", *SMALL, "class/good.py", "--json", "--debug").status == 2


def test_a_forfeit_is_the_worst_game_and_ends_the_trial(bot):
    ran = piped("bot", "try", *SMALL, bot("mine", "if len(legal) == 22: 1 / 0"))
    assert (ran.status, "Beats" in ran.out) == (1, False)
    assert "Your bot raised ZeroDivisionError at line 4 of mine.py" in ran.out


@pytest.mark.parametrize("value", ["nan", "inf"])
@pytest.mark.parametrize("flag", ["--move-timeout", "--start-timeout"])
def test_a_limit_must_be_a_real_number(bot, flag, value):
    ran = piped("bot", "check", *SMALL, bot("mine"), flag, value)
    assert (ran.status, flag in ran.err) == (2, True)


def test_a_check_and_the_rules_follow_the_goals(bot):
    steers = bot("steers", "return [one for one in legal if ' ' in one][0]")
    ran = piped("bot", "check", "skywars", steers, "--games", 1)
    assert (ran.status, "--preset standard" in ran.err) == (0, True)
    assert piped("bot", "check", "skywars", steers, "--preset", "standard").status == 1
    for preset, may_touch in (("standard", True), ("spaced", False)):
        told = piped("rules", "battleship", "--preset", preset).out
        assert ("Ships may touch, but" in told) == may_touch


def test_a_hint_cannot_control_the_terminal(bot):
    goal = 'name = "A"\nagainst = "random"\npoints = 1\nhint = "One\\n\\u001b[2J"'
    Path("r.toml").write_text(f"[[goal]]\n{goal}")
    ran = piped("bot", "try", "field", bot("mine", "1 / 0"), "--rubric", "r.toml")
    assert "Next goal: A. One\n\\x1b[2J" in ran.out
