"""A visitor's list of matches, and what is told of one that is over."""

import sqlite3
from contextlib import closing

import pytest
from support.service import Clock, exchange, run, service_in

import wartable
from wartable.engine.saves import dumps
from wartable.service.listing import PAGE_LENGTH
from wartable.service.messages import NewMatch, Upload
from wartable.store.database import FILE_NAME
from wartable.store.seating import Visitor

ANN = Visitor("ann", is_local=False)


def flight(seed, **options):
    match = wartable.new("skywars", seed=seed, **options)
    while not match.outcome:
        match.play("passive")
    return match


def record_of(match):
    return Upload("game.json", dumps(match))


def test_every_finished_match_is_on_one_page_with_its_result_and_rules(tmp_path):
    flights = [flight(seed, size=5) for seed in range(PAGE_LENGTH + 3)]

    async def pages():
        clock = Clock()
        async with service_in(tmp_path, clock) as service:
            for match in flights:
                clock.now += 1
                await service.upload(ANN, record_of(match))
            return [await service.list_matches(ANN, page) for page in (0, 1)]

    first, second = run(pages())
    assert (first["has_more"], second["has_more"]) == (True, False)
    listed = first["finished"] + second["finished"]
    assert not listed[0].keys() & {"seed", "options"}  # secrets, while a match runs
    assert [one["result"].scores for one in listed] == [
        list(match.outcome.scores) for match in reversed(flights)
    ]
    assert {one["rules"] for one in listed} == {"Standard rules, size 5"}


def test_a_record_opened_twice_is_listed_once_for_each_visitor(tmp_path):
    async def keys():
        async with service_in(tmp_path) as service:
            visitors = ANN, ANN, Visitor("bob", is_local=False)
            return [await service.upload(one, record_of(flight(1))) for one in visitors]

    first, again, bobs = run(keys())
    assert first == again != bobs


async def played(service, match, **options):
    """Ann plays a match like this one."""
    key = await service.create(ANN, NewMatch("skywars", seed=str(match.seed), changes=options))
    await exchange(
        service, ANN, key, {"do": "play", "actions": ["passive"] * match.move_count, "revision": 1}
    )
    return key


def test_the_best_score_is_among_earlier_matches_with_the_same_rules(tmp_path):
    low, high = sorted((flight(1), flight(2)), key=lambda match: match.outcome.scores)
    calm = flight(1, size=12, spawn_chance="1/20")
    assert low.outcome.scores < high.outcome.scores < calm.outcome.scores

    async def told():
        async with service_in(tmp_path) as service:
            await played(service, calm, size="12", spawn_chance="1/20")
            keys = [await played(service, match) for match in (low, high, low)]
            return [(await service.result(ANN, key))["best"] for key in keys]

    first, second, third = run(told())
    assert first == "This is your first score with these rules."
    assert second.endswith(f"with these rules! Your best before was {low.outcome.scores[0]}.")
    assert third.endswith(f"before this one was {high.outcome.scores[0]}.")


@pytest.mark.parametrize("case", ["finished", "one move short", "stored by an earlier release"])
def test_a_match_from_a_record_is_not_your_own(tmp_path, case):
    friends = flight(1)
    if case == "one move short":
        friends.take_back()

    async def told():
        async with service_in(tmp_path) as service:
            key = await service.upload(ANN, record_of(friends))
            if case == "one move short":
                last = {"do": "resign", "revision": 1}
                await exchange(service, ANN, key, last)
            elif case == "stored by an earlier release":
                with closing(sqlite3.connect(tmp_path / FILE_NAME)) as sql, sql:
                    sql.execute("UPDATE matches SET notes = '{}'")
            keys = key, await played(service, flight(2))
            listed = (await service.list_matches(ANN))["finished"]
            assert [one["is_imported"] for one in listed] == [False, True]
            return [(await service.result(ANN, key))["best"] for key in keys]

    theirs, own = run(told())
    assert (theirs, own.startswith("This is your first")) == ("", True)


@pytest.mark.parametrize("name", ["Computer", "computer ", "Ｃomputer"])
def test_a_person_cannot_pass_for_the_computer(tmp_path, name):
    async def create():
        async with service_in(tmp_path) as service:
            await service.create(ANN, NewMatch("field", ["human", "human"], ["Ann", name]))

    with pytest.raises(wartable.BadInput, match="Choose another name"):
        run(create())


def test_between_two_people_the_result_says_which_of_them_had_help(tmp_path):
    commands = [
        {"do": "play", "actions": wartable.new("field").legal()[:1], "revision": 1},
        {"do": "hint", "revision": 2},
        {"do": "resign", "revision": 3},
    ]

    async def told():
        async with service_in(tmp_path) as service:
            key = await service.create(ANN, NewMatch("field", ["human", "human"], ["Ann", "Bob"]))
            await exchange(service, ANN, key, *commands)
            return await service.result(ANN, key)

    assert run(told())["help"] == "Bob used hints."


def test_a_replay_tells_a_draft_by_its_counts(tmp_path):
    match = wartable.new("armies", draft=True, units=4, names=["Ann", "Bob"])
    for kind in ("archers", "spearmen", "archers", "archers"):
        match.play(f"enlist {kind}")
    match.resign(1)

    async def moves():
        async with service_in(tmp_path) as service:
            return await service.moves(ANN, await service.upload(ANN, record_of(match)), 0)

    assert run(moves())[0]["lines"] == ["Ann enlists Archers (× 3).", "Ann enlists Spearmen."]
