"""A game of up to eight seats, in the lab, in tournaments and for learning agents."""

from collections import Counter

import numpy as np
import pytest
from pettingzoo.test import api_test
from support import race_game
from support.commands import piped

import wartable
from wartable import rl
from wartable.analysis.review import review
from wartable.plugin import NOBODY

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _race(monkeypatch):
    race_game.install(monkeypatch)


def runner(legal):
    return "run"


def walker(legal):
    return "walk"


@pytest.mark.parametrize("seats", [1, 3, 8])
def test_a_simulation_has_a_rate_for_each_seat(seats):
    run = wartable.simulate("race", games=300, seed=1, workers=1, seats=seats)
    assert (len(run.summary["wins_ci95"]), sum(run.summary["wins"])) == (seats, 300)
    assert len(review(run.match(7))) == seats


def test_a_tournament_rotates_the_seats_and_rates_by_placings():
    players = [runner, walker, "random"]
    played = wartable.tournament("race", players=players, games=40, seed=1, workers=1, seats=4)
    standings = played.summary["standings"]
    assert [row["name"] for row in standings] == ["runner", "random", "walker"]
    assert {row["games"] for row in standings} == {40}
    assert standings[0]["ci95_low"] > standings[-1]["ci95_high"]
    seatings = [played.match(number).players for number in range(4)]
    assert {seating.index("bot:walker") for seating in seatings} == {0, 1, 2, 3}


def test_pettingzoo_takes_five_seats():
    api_test(rl.aec("race", seats=5), num_cycles=50)


def test_agents_can_be_rewarded_by_score():
    env, totals = rl.aec("race", seats=3, reward="score"), Counter()
    env.reset(seed=1)
    for agent in env.agent_iter():
        _, reward, is_over, _, _ = env.last()
        totals[agent] += reward
        env.step(None if is_over else 0)
    assert list(totals.values()) == [12, 11, 11]


def test_self_play_moves_for_each_of_four_seats():
    batch = rl.selfplay("race", num_envs=2, seats=4)
    movers = [batch.reset(seed=1)[1]["seat"][0]]
    movers += [batch.step(np.zeros(2, int))[4]["seat"][0] for _ in range(4)]
    assert movers == [0, 1, 2, 3, 0]


def test_a_crash_names_its_game_and_writes_its_record(monkeypatch):
    apply = race_game.Race.apply

    def faulty(state, action):
        apply(state, action)
        state.steps[0] += 0 // (state.steps[2] - 15)

    monkeypatch.setattr(race_game.Race, "apply", faulty)
    ran = piped("simulate", "race", "--games", 500, "--seed", 1, "--workers", 1)
    assert ran.status == 1
    assert "ZeroDivisionError" in ran.err
    file = ran.err.split()[-1].removesuffix(".")
    assert f"Game {file.split('-')[-1].removesuffix('.json')} from seed 1 crashed" in ran.err
    with pytest.raises(ZeroDivisionError):
        wartable.load(file).play("run")


def rigged(monkeypatch, winners):
    """Each game ends at once, with a winner drawn from those that `winners` gives for its seats."""

    def apply(state, action):
        state.finish(state.dice.choice(winners(state.seats)))

    monkeypatch.setattr(race_game.Race, "apply", apply)


def test_a_sweep_of_the_seats_wants_an_equal_share_of_each_table(monkeypatch):
    rigged(monkeypatch, lambda seats: list(range(seats)))
    run = wartable.sweep("race", {"seats": [2, 3, 4]}, games=4000, tolerance=4, seed=1, workers=1)
    assert [point["fairness"] for point in run.summary["points"]] == ["fair"] * 3
    assert "within 4 points of an equal share" in str(run)


def test_a_game_that_is_fair_to_the_first_seat_alone_is_not_called_fair(monkeypatch):
    rigged(monkeypatch, lambda seats: [0, 1, 1, NOBODY])
    asked = {"games": 2000, "tolerance": 5, "seed": 1, "workers": 1}
    run = wartable.sweep("race", {"goal": [1]}, **asked)
    assert run.summary["points"][0]["fairness"] == "unfair"
    assert "least fair seat" in str(run)
    assert "leave out draws" in str(run)
    first_seat = wartable.sweep("race", {"goal": [1]}, target=33.3, **asked)
    assert first_seat.summary["points"][0]["fairness"] == "fair"
    balanced = wartable.balance("race", {"goal": [1, 2]}, **asked)
    assert (balanced.summary["verdict"], "seat 2: 0.0%" in str(balanced)) == ("missed", True)
