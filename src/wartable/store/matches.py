"""Saves and finds matches. A save writes only the steps that changed."""

import json
import os
import sqlite3
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

import msgspec

from wartable.engine.errors import BadRecord
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.engine.record import Record
from wartable.engine.saves import replaying
from wartable.engine.work import Work, completed
from wartable.play.seating import Seating
from wartable.play.session import Notes, Session
from wartable.store.database import Database, StoreError
from wartable.store.seating import read_seating, write_seating

# A visitor has the matches in which they hold a seat. The data folder's owner also has all the
# others, except matches by link, which would show them a friend's secrets.
_VISITORS_MATCHES = """
    FROM matches JOIN setups USING (key) LEFT JOIN rooms USING (key)
    WHERE ((:local AND invitation IS NULL)
        OR key IN (SELECT key FROM devices WHERE visitor = :visitor AND is_listed))"""
# A match that was opened from a record may be anyone's. Earlier releases made no note of that,
# but in the browser only such a match is over when it is first saved.
_IS_IMPORTED = """(
    CASE WHEN json_valid(notes) THEN json_extract(notes, '$.imported') IS NOT NULL ELSE 0 END
    OR (finished = 1 AND revision = 1 AND rooms.key IS NOT NULL))"""
_IS_PRACTICE = """(
    CASE WHEN json_valid(notes) THEN json_extract(notes, '$.practice') IS NOT NULL ELSE 0 END)"""
_COUNTS = f"NOT {_IS_IMPORTED} AND NOT {_IS_PRACTICE}"

_RevisionAndNotes = tuple[int, dict[str, Any]]
_UNREADABLE = (ValueError, TypeError, RecursionError, msgspec.DecodeError)


class MovedOn(StoreError):
    """Another window changed the match first. Load it again."""


@dataclass(frozen=True)
class Medals:
    targets: list[int]  # the score that each level asks for
    earned: int


@dataclass(frozen=True)
class Result:
    verdict: str
    winner: int | None
    scores: list[int]
    is_assisted: bool
    medals: Medals | None = None  # a lone player's, once the levels have played the same game
    winners: tuple[int, ...] = ()  # an older result has only `winner`

    def is_won_by(self, seat: int) -> bool:
        return seat == self.winner or seat in self.winners


@dataclass(frozen=True)
class Attempt:
    key: str
    game: str
    seed: str
    players: list[str]
    options: str  # JSON
    result: Result | None


@dataclass(frozen=True)
class Summary:
    key: str
    game: str
    names: list[str]
    moves: int
    updated: float
    by_link: bool
    players: list[str]
    options: str  # JSON, which holds secrets such as a map
    result: Result | None
    is_damaged: bool = False
    is_imported: bool = False
    is_practice: bool = False


class MatchStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.database = Database(folder)

    def close(self) -> None:
        self.database.close()

    def save(
        self, session: Session, seating: Seating | None = None, now: float | None = None
    ) -> None:
        """Commit the match's changes, and with them any new seating."""
        if session.is_stored() and not seating:
            return  # a new revision would make every other window's next move stale
        match, key, kept = session.match, session.key, session.stored_steps
        progress = (
            json.dumps(match.names),
            json.dumps(match.players),
            match.step_count,
            match.rerolls,
            json.dumps(sorted(match.assists)),
            json.dumps(match.stand_ins),
            session.moves_to_list(),
            match.outcome is not None,
            _result_of(match),
            json.dumps(session.notes),
            time.time() if now is None else now,
        )
        with self.database.transaction(writing=True) as sql:
            if session.revision == 0:
                _insert(sql, key, match)
            changed = sql.execute(
                """UPDATE matches SET names = ?, players = ?, position = ?, rerolls = ?,
                   assists = ?, stand_ins = ?, moves = ?, finished = ?, result = ?, notes = ?,
                   updated = ?, revision = revision + 1 WHERE key = ? AND revision = ?""",
                (*progress, key, session.revision),
            )
            if changed.rowcount == 0:
                raise MovedOn("This game has moved on in another window.")
            sql.execute("DELETE FROM steps WHERE key = ? AND number >= ?", (key, kept))
            sql.executemany(
                "INSERT INTO steps VALUES (?, ?, ?)",
                [(key, at, step.text) for at, step in enumerate(match.steps[kept:], start=kept)],
            )
            if seating:
                write_seating(sql, key, seating)
        session.note_stored()

    def load(self, key: str) -> Session:
        return completed(self.loading(key))

    def loading(self, key: str) -> Work[Session]:
        with self.database.transaction() as sql:
            row = sql.execute(
                """SELECT game, rules_version, options, names, players, seed, position, rerolls,
                   assists, stand_ins, revision, notes, invitation IS NOT NULL
                   FROM matches JOIN setups USING (key) LEFT JOIN rooms USING (key)
                   WHERE key = ?""",
                (key,),
            ).fetchone()
            steps = sql.execute("SELECT action FROM steps WHERE key = ? ORDER BY number", (key,))
            actions = [action for (action,) in steps]
        if row is None:
            raise BadRecord("There is no such match.")
        game, version, options, names, players, seed, position, rerolls, assists, *stored = row
        stand_ins, revision, notes, by_link = stored
        try:
            fields = {
                "game": game,
                "rules_version": version,
                "options": json.loads(options),
                "names": json.loads(names),
                "players": json.loads(players),
                "seed": seed,
                "actions": actions,
                "position": position,
                "rerolls": rerolls,
                "assists": json.loads(assists),
                "stand_ins": msgspec.json.decode(stand_ins, type=dict[int, int]),
                "digest": "",
            }
            record = msgspec.convert(fields, Record)
            revision, notes = msgspec.convert([revision, json.loads(notes)], _RevisionAndNotes)
        except _UNREADABLE:
            raise BadRecord("This saved match is damaged, and cannot be opened.") from None
        try:
            match = yield from replaying(record)
        except BadRecord as error:
            raise BadRecord(f"This saved match cannot be opened: {error}") from None
        return Session(match, key, revision, cast(Notes, notes), bool(by_link))

    def revision_of(self, key: str) -> int | None:
        with self.database.transaction() as sql:
            row = sql.execute("SELECT revision FROM matches WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def delete(self, key: str) -> None:
        with self.database.transaction(writing=True) as sql:
            sql.execute("DELETE FROM matches WHERE key = ?", (key,))

    def recent(
        self, finished: bool, most: int, visitor: str = "", local: bool = True, skip: int = 0
    ) -> list[Summary]:
        """The visitor's matches, the one last played first."""
        if not os.path.exists(self.database.path):  # noqa: PTH110 (Path.exists can raise)
            return []
        with self.database.transaction() as sql:
            rows = sql.execute(
                f"""SELECT key, game, names, moves, updated, invitation IS NOT NULL, players,
                    options, result, {_IS_IMPORTED}, {_IS_PRACTICE}
                    {_VISITORS_MATCHES} AND finished = :finished
                    ORDER BY updated DESC, matches.rowid DESC LIMIT :most OFFSET :skip""",
                {
                    "visitor": visitor,
                    "local": local,
                    "finished": finished,
                    "most": most,
                    "skip": skip,
                },
            ).fetchall()
        return list(map(_summary, rows))

    def results_like(self, key: str, visitor: str, local: bool) -> list[Result] | None:
        """The results of the visitor's earlier matches with the same game, options and players.

        Only matches that they played count. If this is not one of them, the answer is None.
        """
        with self.database.transaction() as sql:
            rows = sql.execute(
                f"""SELECT key, result {_VISITORS_MATCHES} AND finished = 1 AND {_COUNTS}
                    AND (game, players, options) = (SELECT game, players, options
                        FROM matches JOIN setups USING (key) WHERE key = :key)
                    ORDER BY updated, matches.rowid""",
                {"visitor": visitor, "local": local, "key": key},
            )
            earlier: list[Result] = []
            for other, text in rows:
                if other == key:
                    return earlier
                if result := _read_result(text):
                    earlier.append(result)
        return None

    def attempts(self, visitor: str, local: bool) -> list[Attempt]:
        """What the visitor played at one device, in the order in which it was begun.

        The data folder's owner has the terminal's matches too, but not other visitors'.
        """
        with self.database.transaction() as sql:
            rows = sql.execute(
                f"""SELECT key, game, seed, players, options, result {_VISITORS_MATCHES}
                    AND invitation IS NULL AND {_COUNTS}
                    AND (rooms.key IS NULL
                        OR key IN (SELECT key FROM devices WHERE visitor = :visitor))
                    ORDER BY matches.rowid""",
                {"visitor": visitor, "local": local},
            ).fetchall()
        found = []
        for key, game, seed, players, options, result in rows:
            with suppress(*_UNREADABLE):
                players = msgspec.json.decode(players, type=list[str])
                found.append(Attempt(key, game, seed, players, options, _read_result(result)))
        return found

    def live_links(self, visitor: str) -> list[str]:
        """The visitor's matches by link that are under way, or in which a rematch is on offer."""
        with self.database.transaction() as sql:
            rows = sql.execute(
                f"""SELECT key {_VISITORS_MATCHES} AND invitation IS NOT NULL AND (finished = 0
                    OR (rematch IS NULL AND instr(details, '"rematch_wanted_by"')))
                    ORDER BY deadline IS NULL, deadline, updated DESC""",
                {"visitor": visitor, "local": False},
            )
            return [key for (key,) in rows]

    def mark_imported(self, key: str) -> None:
        """Note that a match which has just been added came from a record."""
        with self.database.transaction(writing=True) as sql:
            sql.execute(
                "UPDATE matches SET notes = json_set(notes, '$.imported', 1) WHERE key = ?", (key,)
            )

    def keys_like(self, match: Match, visitor: str, local: bool) -> list[str]:
        """The visitor's matches that may be this one: they have its game, seed and length."""
        with self.database.transaction() as sql:
            rows = sql.execute(
                f"SELECT key {_VISITORS_MATCHES} AND (seed, game, position) = (:seed, :game, :at)",
                {
                    "visitor": visitor,
                    "local": local,
                    "seed": str(match.seed),
                    "game": match.game.name,
                    "at": match.step_count,
                },
            )
            return [key for (key,) in rows]

    def result_of(self, key: str) -> Result | None:
        with self.database.transaction() as sql:
            row = sql.execute("SELECT result FROM matches WHERE key = ?", (key,)).fetchone()
        return _read_result(row[0]) if row else None

    def add_result(self, session: Session, medals: Medals | None = None) -> None:
        """Store a result again: with its medals, or because an older schema had no results."""
        with self.database.transaction(writing=True) as sql:
            sql.execute(
                "UPDATE matches SET result = ? WHERE key = ? AND revision = ?",
                (_result_of(session.match, medals), session.key, session.revision),
            )

    def count_open(self, visitor: str, since: float) -> tuple[int, int]:
        """Unfinished matches played since that time: the visitor's, and everyone's."""
        with self.database.transaction() as sql:
            own, everyone = sql.execute(
                """SELECT (SELECT count(*) FROM devices CROSS JOIN matches USING (key)
                           WHERE visitor = ?1 AND finished = 0 AND updated > ?2),
                          (SELECT count(*) FROM matches WHERE finished = 0 AND updated > ?2)""",
                (visitor, since),
            ).fetchone()
        return own, everyone

    def seating(self, key: str) -> Seating:
        with self.database.transaction() as sql:
            return read_seating(sql, key)

    def save_seating(self, key: str, seating: Seating) -> None:
        with self.database.transaction(writing=True) as sql:
            write_seating(sql, key, seating)


def _summary(row: tuple[Any, ...]) -> Summary:
    """A damaged match is listed too, so that its owner can delete it."""
    key, game, names, moves, updated, by_link, players, options, result, imported, practice = row
    try:
        fields = [json.loads(names), moves, updated, json.loads(players)]
        names, moves, updated, players = msgspec.convert(
            fields, tuple[list[str], int, float, list[str]]
        )
    except _UNREADABLE:
        return Summary(str(key), str(game), [], 0, 0, bool(by_link), [], "", None, is_damaged=True)
    return Summary(
        str(key),
        str(game),
        names,
        moves,
        updated,
        bool(by_link),
        players,
        options,
        _read_result(result),
        is_imported=bool(imported),
        is_practice=bool(practice),
    )


def _read_result(text: str | None) -> Result | None:
    """A damaged result counts as none, since a replay finds it again."""
    try:
        return msgspec.json.decode(text, type=Result) if text else None
    except _UNREADABLE:
        return None


def _result_of(match: Match, medals: Medals | None = None) -> str | None:
    outcome, verdict = match.outcome, match.verdict()
    if outcome is None or verdict is None:
        return None
    scores, is_assisted = list(outcome.scores), bool(match.assists)
    result = Result(verdict, outcome.winner, scores, is_assisted, medals, outcome.winners)
    return json.dumps(asdict(result))


def _insert(sql: sqlite3.Connection, key: str, match: Match) -> None:
    sql.execute(
        "INSERT INTO matches VALUES (?, ?, '', ?, 0, 0, '', 0, 0, 0, 0, NULL, '{}', '{}')",
        (key, match.game.name, json.dumps(match.players)),
    )
    sql.execute(
        "INSERT INTO setups VALUES (?, ?, ?, ?)",
        (key, match.game.rules_version, str(match.seed), json.dumps(plain(match.options))),
    )
