import json
from collections import Counter

import pytest
from running import piped

from wartable.lab.intervals import mean_interval, wilson


def simulated(*arguments):
    ran = piped("simulate", *arguments, "--json")
    assert ran.status == 0
    return json.loads(ran.out)


def test_the_json_accounts_for_every_game_and_repeats():
    flags = ("field", "--players", "classic,random", "--games", 60, "--seed", 2**64 - 1)
    report = simulated(*flags)
    assert report["seed"] == str(2**64 - 1)
    assert sum(report["wins"]) + report["draws"] + report["capped"] == report["games"] == 60
    turns = report["metrics"]["turns"]
    assert turns["ci95"][0] < turns["mean"] < turns["ci95"][1]
    assert report["steps"] == round(turns["mean"] * 60 * 2) - report["wins"][0]
    assert simulated(*flags) | {"seconds": 0} == report | {"seconds": 0}


def test_a_capped_game_is_not_a_draw_and_field_counts_turns():
    report = simulated("field", "--games", 5, "--set", "max_turns=3")
    assert (report["capped"], report["draws"], report["steps"]) == (5, 0, 30)


def test_a_lone_players_loss_is_not_a_draw():
    report = simulated("skywars", "--players", "passive", "--games", 20)
    assert (report["wins"], report["draws"], report["capped"]) == ([0], 0, 0)


def test_the_table_names_each_seats_player():
    table = piped("simulate", "armies", "--players", "mixed,defensive", "--games", 1).out
    assert "seat 1 (defensive) wins" in table
    assert "needs two games" in table


def test_intervals_agree_with_worked_examples():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert mean_interval(Counter({0: 5000, 2: 5000})) == pytest.approx((0.9804, 1.0196), abs=1e-4)
