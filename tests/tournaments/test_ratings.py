"""Standings from made-up results, whose true strengths are known."""

import random
from math import exp
from statistics import fmean

import msgspec
import pytest
from support import race_game

import wartable
from wartable.tournaments.games import GameResult
from wartable.tournaments.ratings import ELO, MIDDLE
from wartable.tournaments.standings import Standings
from wartable.tournaments.terms import Terms, tables_of
from wartable.tournaments.upgrade import with_tables


@pytest.fixture(autouse=True)
def _race(monkeypatch):
    race_game.install(monkeypatch)


def terms_of(names, seats, games, seed=1):
    return Terms(
        game="race", rules_version=1, seed=str(seed), games=games, players=sorted(names), bots={},
        options={"seats": seats}, tables=tables_of(names, seats, str(seed), None),
    )  # fmt: skip


def rows_of(terms, score, order=list):
    """`score(name, seat, number)` decides each game. It gives None for a forfeit."""
    standings = Standings(terms)
    for number in order(range(terms.end)):
        players = terms.seated(number)
        scores = [score(name, seat, number) for seat, name in enumerate(players)]
        merits = [(one is not None, one or 0) for one in scores]
        places = [1 + sum(other > own for other in merits) for own in merits]
        winner = places.index(1) if places.count(1) == 1 and max(merits)[0] else None
        result = GameResult(number, players, winner, [one or 0 for one in scores])
        result.placings = places if len(players) > 2 else []
        result.other_forfeits = {seat: "crashed" for seat, one in enumerate(scores) if one is None}
        standings.add(result)
    return {row["name"]: row for row in standings.rows()}


def named(count):
    return [f"bot {number}" for number in range(count)]


def assert_coverage(tournament, entrants, calibrating):
    """`tournament(seed)` gives the rows, and each entrant's true figure."""
    held = []
    for seed in range((4000 if calibrating else 480) // entrants):
        rows, truth = tournament(seed)
        held += [row["ci95_low"] <= truth(name) <= row["ci95_high"] for name, row in rows.items()]
    print(f"coverage {fmean(held):.3f}")
    assert fmean(held) == pytest.approx(0.95, abs=0.025 if calibrating else 0.035)


@pytest.mark.parametrize(("entrants", "seats"), [(4, 1), (2, 2), (8, 2), (4, 3), (6, 6)])
@pytest.mark.parametrize("luck", ["plain", "ties", "strong first seat"])
def test_intervals_among_clones_cover_95_percent(entrants, seats, luck, calibrating):
    def tournament(seed):
        dice = random.Random(seed)

        def score(name, seat, number):
            edge = 30 * (luck == "strong first seat" and seat == 0 and seats > 1)
            return dice.choice((0, 100)) if luck == "ties" else dice.randint(0, 100) + edge

        terms = terms_of(named(entrants), seats, 60 if entrants == 2 else 18, seed)
        return rows_of(terms, score), lambda name: MIDDLE if seats > 1 else 50

    assert_coverage(tournament, entrants, calibrating)


@pytest.mark.parametrize(("entrants", "seats"), [(8, 2), (5, 3)])
def test_intervals_of_an_older_folder_allow_for_its_shared_seeds(entrants, seats, calibrating):
    def tournament(seed):
        terms = with_tables(msgspec.structs.replace(terms_of(named(entrants), seats, 18), format=2))
        dice, luck = random.Random(seed), {}

        def score(name, seat, number):
            return luck.setdefault((name, number % 18 // seats), dice.random())

        return rows_of(terms, score), lambda name: MIDDLE

    assert_coverage(tournament, entrants, calibrating)


@pytest.mark.parametrize("seats", [2, 4])
def test_ratings_find_known_strengths_within_their_intervals(seats, calibrating):
    truth = dict(zip("abcde", [-200, -100, 0, 50, 250], strict=True))

    def tournament(seed):
        dice = random.Random(seed)
        rows = rows_of(
            terms_of(truth, seats, 20), lambda name, *_: -dice.expovariate(exp(truth[name] / ELO))
        )
        return rows, lambda name: MIDDLE + truth[name]

    assert_coverage(tournament, len(truth), calibrating)


def clone(draws):
    def choose(legal):
        for _ in range(draws):
            random.random()
        return random.choice(legal)

    choose.__name__ = f"clone{draws}"
    return choose


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_intervals_cover_clones_that_really_play(seats, calibrating):
    held = []
    for seed in range(150 if calibrating else 4):
        played = wartable.tournament(
            "race", players=[*map(clone, range(5))], games=12, seed=seed, workers=1, seats=seats
        )
        held += [
            one["ci95_low"] <= MIDDLE <= one["ci95_high"] for one in played.summary["standings"]
        ]
    assert 0.925 <= fmean(held) <= 0.98 if calibrating else fmean(held) >= 0.8


@pytest.mark.parametrize("order", [list, reversed])
def test_bots_that_always_share_first_place_share_the_first_rank(order):
    points = dict(zip("abcdef", [3, 0, 3, 2, 3, 1], strict=True))
    rows = rows_of(terms_of(points, 6, 12), lambda name, *_: points[name], order)
    assert [rows[name]["rank"] for name in points] == [1, 6, 1, 4, 1, 5]


def test_the_order_of_games_changes_nothing():
    def score(name, seat, number):
        return random.Random(f"{name} {number}").randint(0, 3)

    terms = terms_of(named(6), 4, 4)
    assert rows_of(terms, score) == rows_of(terms, score, reversed)


@pytest.mark.parametrize("seats", [1, 2, 3, 6])
def test_a_bot_that_always_crashes_ranks_below_one_that_plays_badly(seats):
    points = {"a crash": None, "b crash": None, "bad": -50, "fair": -5, "good": 0}
    rows = rows_of(terms_of(points, seats, 6), lambda name, *_: points[name])
    assert list(rows)[:3] == ["good", "fair", "bad"]
    assert rows["a crash"]["rank"] > 3
    measure = "rating" if seats > 1 else "score"
    assert rows["a crash"][measure] <= rows["bad"][measure]


def test_a_perfect_score_has_a_finite_rating():
    best, worst = rows_of(terms_of("ab", 2, 1000), lambda name, *_: name == "a").values()
    assert MIDDLE < best["ci95_low"] < best["rating"] < MIDDLE + 10 * ELO
    assert best["rating"] + worst["rating"] == pytest.approx(2 * MIDDLE)


@pytest.mark.parametrize("players", [2, 8])
def test_a_hopeless_bot_widens_only_its_own_interval(players):
    def widths(names):
        def score(name, seat, number):  # even rivals win two games each in turn
            return -1 if name == "hopeless" else int(seat == (number + number // 2) % 2)

        rows = rows_of(terms_of(names, 2, 100), score)
        return {name: row["ci95_high"] - row["ci95_low"] for name, row in rows.items()}

    even, joined = widths(named(players)), widths([*named(players), "hopeless"])
    assert joined.pop("hopeless") > 3 * max(even.values())
    assert joined == pytest.approx(even, rel=0.05)
