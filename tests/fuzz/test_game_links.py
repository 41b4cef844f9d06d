"""A game's link holds a record that a stranger wrote, digest and all."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from hypothesis import given
from hypothesis import strategies as st
from support import damage
from support.application import application
from support.http_client import upload
from support.service import exchange, run

import wartable
from wartable.engine.record import Record
from wartable.engine.saves import dumps, replaying
from wartable.engine.work import completed
from wartable.store.seating import Visitor

OPTIONS = {
    "field": {"size": 3, "boosts": [[1, 0, 0]]},
    "armies": {"units": 2},
    "battleship": {"size": 3, "fleet": (2,)},
    "dungeon": {"map": "-EF\nPG-"},
    "skywars": {},
}


PRACTICE = Path(__file__).parents[1] / "samples" / "record-format-4"
GAMES = [*OPTIONS, *sorted(PRACTICE.glob("*.json"))]


@cache
def finished(game):
    if isinstance(game, Path):
        return json.loads(game.read_bytes())
    match = wartable.new(game, seed=1, **OPTIONS[game])
    match.assign_seats(match.names, ["human", "random"][: match.seats])
    while match.outcome is None and match.move_count < 4:
        match.play(match.bot_move("random"))
    if match.outcome is None:
        match.resign(0)
    return json.loads(dumps(match))


def with_right_digest(fields):
    """The digest is no signature: whoever alters a record can work it out again."""
    with suppress(msgspec.ValidationError, wartable.BadRecord, UnicodeError):
        record = msgspec.convert(fields, Record)
        return fields | {"digest": completed(replaying(record)).digest(record)}
    return fields


async def follow_link(record):
    async with application() as app:
        if opened := await app.ask("Ann", "POST", "/api/records", upload("The link", record)):
            for page in ("replay?fresh", "replay?move=99&seat=0", "moves", "result", "record"):
                await app.ask("Ann", "GET", f"/api/matches/{opened['key']}/{page}")
            listed = await app.ask("Ann", "GET", "/api/matches")
            [entry] = listed["finished"] + listed["unfinished"]
            assert not entry["is_damaged"]
            undo = {"do": "undo", "revision": 1}
            await exchange(app.service, Visitor("Ann", is_local=False), opened["key"], undo)
        return opened


@given(st.sampled_from(GAMES), damage.in_json(), st.booleans(), damage.in_bytes(1))
def test_an_altered_record_is_shown_whole_or_refused(game, change, keeps_options, splice):
    sound = finished(game)
    if keeps_options:  # they are most of a record, and would get most of the changes
        fields = change(sound | {"options": 0}) | {"options": sound["options"]}
    else:
        fields = change(sound)
    run(follow_link(splice(json.dumps(with_right_digest(fields)).encode())))


def test_the_records_that_are_altered_here_are_sound():
    for game in GAMES:
        assert run(follow_link(json.dumps(with_right_digest(finished(game))).encode()))
