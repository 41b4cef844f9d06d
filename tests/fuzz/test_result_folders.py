"""A damaged tournament folder is shown, or refused in words, and is never changed."""

import json
import sqlite3
import zlib
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import damage, race_game, team_games
from support.application import application, check_error
from support.service import run

import wartable
from wartable.tournaments.results import SavedTournament
from wartable.tournaments.site import routes

SAMPLES = Path(__file__).parents[1] / "samples"
STORED = {
    "format 2": SAMPLES / "tournament-format-2" / "out",
    "format 4": SAMPLES / "tournament-format-4",
    "class": SAMPLES / "after-0.1.0" / "tournament-class",
}


@cache
def files_of(game):
    """A stored folder, or that of a new tournament of this game."""
    if game in STORED:
        return contents(STORED[game])
    with TemporaryDirectory() as folder:
        options = {"seats": 3, "goal": 3} if game == "race" else {"max_turns": 3}
        players = [lambda legal: legal[0], "random"]
        games = options.get("seats", 2)
        wartable.tournament(game, players=players, games=games, seed=1, out=folder, **options)
        return contents(Path(folder))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def in_terms(change, folder):
    terms = json.loads((folder / "tournament.json").read_bytes())
    (folder / "tournament.json").write_text(json.dumps(change(terms)), "utf-8")


def in_journal(change, folder):
    lines = list(map(json.loads, (folder / "games.jsonl").read_bytes().splitlines()))
    omitted = {"capped": False, "forfeiter": None, "placings": [], "other_forfeits": {}}
    lines[0] = omitted | {"shared_win": []} | lines[0]
    text = "".join(json.dumps(line) + "\n" for line in change(lines))
    (folder / "games.jsonl").write_text(text, "utf-8")


def in_records(column, change, folder):
    with closing(sqlite3.connect(folder / "records.sqlite")) as sql, sql:
        [packed] = sql.execute(f"SELECT {column} FROM games WHERE number = 0").fetchone()
        changed = json.dumps(change(json.loads(zlib.decompress(packed)))).encode()
        sql.execute(f"UPDATE games SET {column} = ? WHERE number = 0", [zlib.compress(changed)])


def in_file(name, splice, folder):
    (folder / name).write_bytes(splice((folder / name).read_bytes()))


FILES = st.sampled_from(["tournament.json", "games.jsonl", "records.sqlite"])
HARMS = st.one_of(
    st.builds(partial, st.sampled_from([in_terms, in_journal]), damage.in_json()),
    st.builds(
        partial, st.just(in_records), st.sampled_from(["record", "printed"]), damage.in_json()
    ),
    st.builds(partial, st.just(in_file), FILES, damage.in_bytes()),
)


@contextmanager
def refusing_in_words(folder):
    try:
        yield
    except wartable.BadInput as error:
        check_error(str(error))
        assert folder.name in str(error) or str(error).startswith(("Game 0", "There is no game 0"))  # noqa: PT017


async def browse(results):
    async with application(partial(routes, results)) as app:
        for row in (await app.ask("Ann", "GET", "/api/results"))["standings"]:
            await app.ask("Ann", "GET", f"/api/results/games?entrant={row['name']}")
        if shown := await app.ask("Ann", "POST", "/api/results/games/0"):
            assert await app.ask("Ann", "GET", f"/api/matches/{shown['key']}/moves")


@given(st.sampled_from([*STORED, "skywars", "race"]), HARMS)
def test_a_damaged_folder_is_shown_or_refused_by_name(game, harm):
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as name:
        race_game.install(patch)
        team_games.install(patch)
        folder = Path(name)
        for file, data in files_of(game).items():
            (folder / file).write_bytes(data)
        harm(folder)
        before = contents(folder)
        with refusing_in_words(folder):
            results = SavedTournament(folder)
            run(browse(results))
            results.game(0)
        assert contents(folder) == before
