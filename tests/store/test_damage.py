"""One damaged row spoils only its own match."""

import json
import sqlite3
from contextlib import closing, suppress

import msgspec
import pytest
from support.commands import piped
from support.service import run, service_in

import wartable
from wartable.play.session import Session, with_people
from wartable.store.database import FILE_NAME
from wartable.store.matches import MatchStore
from wartable.store.seating import Visitor

ANN = Visitor("ann", is_local=True)
JUNK = ["'{'", "'[7]'", "'null'", "x'ff00'", "CAST(x'ff' AS TEXT)"]
COLUMNS = {
    "matches": ["game", "names", "players", "position", "assists", "moves", "updated", "notes"],
    "setups": ["rules_version", "seed", "options"],
    "steps": ["action"],
}


def save_with_damage(folder, table, column, junk):
    """An unfinished match and a finished one, each sound and damaged. The damaged are newer."""
    with closing(MatchStore(folder)) as store:
        for now, key in enumerate(["sound", "sound and over", "bad", "bad and over"]):
            match = with_people(wartable.new("skywars", seed=1, spawn_chance=0))
            for _ in range(2 + now):
                match.play("passive")
            if "over" in key:
                match.resign(0)
            store.save(Session(match, key), now=now)
    with closing(sqlite3.connect(folder / FILE_NAME)) as sql, sql:
        sql.execute(f"UPDATE {table} SET {column} = {junk} WHERE key LIKE 'bad%'")


@pytest.mark.parametrize(
    ("table", "column"), [("matches", "result"), *((t, c) for t in COLUMNS for c in COLUMNS[t])]
)
def test_the_home_page_lists_every_match_and_a_damaged_one_can_be_deleted(tmp_path, table, column):
    async def scenario(folder):
        async with service_in(folder) as service:
            listed = await service.list_matches(ANN)
            assert (await service.result(ANN, "sound and over"))["best"]
            with suppress(wartable.BadInput):  # any other error would be a crash
                await service.record(ANN, "bad and over")
            await service.delete(ANN, "bad")
            return json.loads(msgspec.json.encode(listed))

    for number, junk in enumerate(JUNK):
        save_with_damage(tmp_path / str(number), table, column, junk)
        listed = run(scenario(tmp_path / str(number)))
        assert {one["key"] for one in listed["unfinished"]} == {"sound", "bad"}
        assert {one["key"] for one in listed["finished"]} == {"sound and over", "bad and over"}


@pytest.mark.parametrize(("table", "column"), [("matches", "names"), ("steps", "action")])
def test_resume_says_what_it_skips_and_goes_on_with_the_next(tmp_path, monkeypatch, table, column):
    save_with_damage(tmp_path, table, column, "'{'")
    ran = piped("resume", "--data", tmp_path, typed=["1"])
    assert (ran.status, "Move 3:" in ran.out) == (0, True)
    assert "Skipped a game of skywars. This saved match" in ran.err
    monkeypatch.setenv("WARTABLE_DATA", str(tmp_path))
    assert "Resume:" in piped(typed=["quit"]).out
