"""What people can store now, and could not in release 0.1.0, opens and means what it meant."""

import gzip
import json
import shutil
import sqlite3
import zlib
from base64 import urlsafe_b64decode
from contextlib import closing
from pathlib import Path

import pytest
from samples.released import digest_of_playing_on
from support import race_game
from support.commands import piped
from support.friends import meeting_in
from support.service import run

import wartable
from wartable.engine.saves import loads
from wartable.store.database import FILE_NAME
from wartable.store.matches import MatchStore
from wartable.tournaments.results import SavedTournament

FOLDER = Path(__file__).parent / "after-0.1.0"
PICKLES = json.loads((FOLDER / "pickles.json").read_text("utf-8"))


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_plays_on_as_it_did(name):
    if name.startswith("openspiel"):
        pytest.importorskip("pyspiel")
    assert digest_of_playing_on(FOLDER / name) == PICKLES[name]


def test_a_state_that_openspiel_serialized_opens():
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("wartable.openspiel")  # which registers the game
    text = (FOLDER / "openspiel-battleship.txt").read_text("utf-8")
    _, state = pyspiel.deserialize_game_and_state(text)
    assert (state.history(), state.current_player()) == ([0, 0, 1, 3, 30, 38, 39], 1)
    assert state.legal_actions()


def test_exactly_the_experience_needed_earns_no_level_in_dungeons_version_2():
    match = wartable.load(FOLDER / "record-dungeon.json")
    view = match.view(0)
    assert (match.game.rules_version, view["level"], view["player"]["experience"]) == (2, 1, 500)


def test_a_draft_does_not_count_towards_max_turns_in_armies_version_2():
    match = wartable.load(FOLDER / "record-armies.json")
    assert (match.game.rules_version, match.options.max_turns) == (2, 3)
    assert (match.move_count, match.outcome.capped) == (4 + 3, True)


def test_the_rules_that_balance_found_load():
    options = wartable.new("field", rules=FOLDER / "balanced.toml").options
    assert (options.size, options.coins) == (3, (8800, 10_000))


def test_a_link_to_a_game_holds_its_record_as_the_docs_say():
    text = (FOLDER / "site-link.txt").read_text("ascii").strip().removeprefix("#/game/")
    match = loads(zlib.decompress(urlsafe_b64decode(text + "==")))
    assert match.verdict() == "Bob ran out of time. Ann wins!"


def test_the_matches_that_the_site_kept_in_a_browser_open(tmp_path):
    stored = gzip.decompress((FOLDER / "site-matches.sqlite3.gz").read_bytes())
    (tmp_path / FILE_NAME).write_bytes(stored)
    with closing(MatchStore(tmp_path)) as store:
        [unfinished], [finished] = store.recent(False, 9), store.recent(True, 9)
        assert store.load(unfinished.key).match.view(0)["moves"] == 2
        assert finished.result.verdict == "Bob ran out of time. Ann wins!"


def test_a_fleet_that_was_placed_early_is_played_when_its_turn_comes(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as sql:
        sql.executescript((FOLDER / "database-secret-turn.sql").read_text("utf-8"))
        [key] = sql.execute("SELECT key FROM matches").fetchone()

    async def scenario():
        async with meeting_in(tmp_path) as meeting:
            meeting.key = key
            ann, bob = await meeting.open("Ann"), await meeting.open("Bob")
            assert (ann.match["revision"], bob.match["revision"]) == (3, 4)
            await ann.play("place D1 across")
            assert "A1" in ann.match["legal"]

    run(scenario())


def test_a_tournament_with_students_and_levels_resumes():
    shutil.copytree(FOLDER / "tournament-class", "out")
    flags = "battleship --set size=4 --set fleet=2 --players random --games 2 --out out"
    ran = piped("tournament", *flags.split(), "--bots", FOLDER / "class")
    assert "Resuming after 2 of 2" in ran.err
    assert [row["id"] for row in SavedTournament("out").standings()] == ["12", None]
    level = SavedTournament("out/levels/hunter")
    assert (level.terms.rival, set(level.game(1).match.names)) == ("hunter", {"Ann", "hunter"})


def test_a_tournament_for_three_seats_keeps_its_placings(monkeypatch):
    race_game.install(monkeypatch)
    results = SavedTournament(FOLDER / "tournament-three-seats")
    ratings = {row["name"]: round(row["rating"]) for row in results.standings()}
    assert ratings == {"random": 1593, "first": 1407}
    assert results.game(2).match.placings() == results.result(2).placings
