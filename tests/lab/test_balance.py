"""`balance` finds the smallest change that meets a target."""

from math import sqrt
from pathlib import Path

import pytest
from support.commands import piped
from support.lab import found

import wartable
from wartable.engine.playout import is_compiled
from wartable.lab.fairness import Target
from wartable.lab.search import Measurement, Search, dimensions
from wartable.runs.variants import read_axes

pytestmark = pytest.mark.slow

SMALL = ("field", "--set", "size=3", "--set", "hearts=1", "--seed", 1)


def best(share, *vary):
    """Searches Field's options, with a formula in place of games."""
    space = dimensions(wartable.new("field").options, read_axes(vary))

    def values(point):
        return [one.values[index] for one, index in zip(space, point, strict=True)]

    def measure(point, games):
        value, reach = share(*values(point)), 1 / sqrt(games)
        return (
            None
            if value is None
            else Measurement(value, (value - reach, value + reach), games, 0, 0)
        )

    return values(Search(space, Target(0.5, 0.02), measure, 100_000).best(seed=1))


def test_it_aims_at_the_target_and_not_the_edge_of_the_tolerance():
    assert best(lambda coins: coins / (coins + 9_400), "coins.0=3000..15000") == [9_400]


def test_it_moves_only_the_option_that_needs_the_smallest_change():
    def share(attack, coins, diagonals):
        return 0.2 + (attack - 5) / 200 + (coins - 3_000) / 10_000 + 0.3 * (not diagonals)

    vary = ("attack=0..100", "coins.0=0..15000", "diagonals=true,false")
    assert best(share, *vary) == [5, 6_000, True]


def test_it_moves_two_options_when_neither_is_enough():
    attack, coins = best(lambda a, c: a / 50 + c / 40_000, "attack=5..15", "coins.0=3000..15000")
    assert attack / 50 + coins / 40_000 == pytest.approx(0.5, abs=0.005)


def test_rules_that_meet_the_target_are_left_alone():
    assert best(lambda coins: 0.51 - coins / 10**6, "coins.0=0..15000") == [3_000]


def test_it_passes_over_rules_that_cannot_be_played_and_gives_the_nearest_miss():
    assert best(lambda attack: None if attack > 12 else attack / 100, "attack=0..20") == [12]


@pytest.mark.slow
@pytest.mark.skipif(not is_compiled(), reason="takes too long interpreted")
def test_it_finds_fields_fair_purse():
    flags = ("--players", "classic,classic", "--seed", 1, "--workers", 1)
    report = found("balance", "field", "--vary", "coins.0=3000..15000", *flags)
    assert report["verdict"] == "met"
    assert report["changes"]["coins.0"] == pytest.approx(9_400, abs=300)


def test_the_rules_file_repeats_the_figures_on_the_fresh_seeds():
    Path("field-balanced.toml").write_text("mine")
    flags = ("--measure", "turns", "--target", 25, "--games", 60)
    report = found("balance", *SMALL, "--vary", "hearts=1..6", *flags)
    again = ("--rules", "field-balanced-2.toml", "--seed", report["fresh_seed"], "--games", 60)
    turns = found("simulate", "field", *again)["metrics"]["turns"]
    assert (turns["mean"], turns["ci95"]) == (report["found"]["value"], report["found"]["ci95"])
    assert abs(turns["mean"] - 25) < abs(report["given"]["value"] - 25)
    assert report["fresh_seed"] != report["seed"]
    assert Path("field-balanced.toml").read_text() == "mine"


def test_an_edge_is_measured_from_every_seat():
    def edge(*players):
        result = wartable.balance(
            "field", {"attack": [5, 6]}, players=players, measure="edge", target=50, tolerance=50,
            games=300, seed=1, size=3, hearts=1, coins=(0, 10**6),
        )  # fmt: skip
        return result.summary["given"]["value"]

    assert edge("classic", "random") > 0.5
    assert edge("classic", "random") + edge("random", "classic") == pytest.approx(1, abs=0.12)


def test_a_target_out_of_reach_is_said_to_be_missed():
    ran = piped("balance", *SMALL, "--vary", "attack=5,6", "--target", 99, "--games", 50)
    assert "is missed" in ran.out


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("--vary", "size=3..11"), "from 3 to 10"),
        (("--vary", "size=5..3"), "a range that rises"),
        (("--vary", "sise=3..5"), "Did you mean 'size'?"),
        (("--vary", "players.0=random,classic"), "Try a sweep"),
        (("--vary", "size=3,4", "--vary", "size=4,5"), "different options"),
        (("--vary", "size=3,4", "--measure", "turn"), "Did you mean 'turns'?"),
        (("--vary", "size=3,4", "--measure", "turns"), "Give a target"),
        (("--vary", "size=3,4", "--measure", "turns", "--target", "inf"), "must be a number"),
        (("--vary", "size=3,4", "--measure", "edge", "--target", 60), "different players"),
        (("--vary", "size=3,4", "--tolerance", "nan"), "must be a number"),
        (("--vary", "size=3,4", "--out", "no/such.toml"), "cannot be written"),
        (("--vary", "weaken_price.0=2000..3000"), "Put the lower first"),
    ],
)
def test_bad_arguments_are_refused(arguments, told):
    ran = piped("balance", "field", *arguments)
    assert (ran.status, ran.out, told in ran.err) == (2, "", True), ran.err
