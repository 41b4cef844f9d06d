"""Saves and finds matches. A save writes only the steps that changed."""

import json
import os
import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, cast

import msgspec

from wartable.engine.errors import BadInput, BadRecord
from wartable.engine.game import OUTSIDE
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.engine.record import Record
from wartable.engine.registry import find_game
from wartable.engine.saves import replaying
from wartable.engine.work import Work, completed
from wartable.play.session import Notes, Session, usual_names
from wartable.store.database import Database, StoreError
from wartable.store.seating import TERMINAL, Seating, Visitor, read_seating, write_seating

# A visitor has the matches in which they hold a seat. The data folder's owner also has all the
# others, except matches by link, which would show them a friend's secrets.
_VISITORS_MATCHES = """
    FROM matches JOIN setups USING (key) LEFT JOIN rooms USING (key)
    WHERE ((:is_local AND invitation IS NULL)
        OR key IN (SELECT key FROM devices WHERE visitor = :token AND is_listed))"""
# A match that was opened from a record may be anyone's. Earlier releases made no note of that,
# but in the browser only such a match is over when it is first saved.
_IS_IMPORTED = """(
    CASE WHEN json_valid(notes) THEN json_extract(notes, '$.imported') IS NOT NULL ELSE 0 END
    OR (finished = 1 AND revision = 1 AND rooms.key IS NOT NULL))"""
_IS_PRACTICE = """(
    CASE WHEN json_valid(notes) THEN json_extract(notes, '$.practice') IS NOT NULL ELSE 0 END)"""
_COUNTS = f"NOT {_IS_IMPORTED} AND NOT {_IS_PRACTICE}"
_SUMMARY = f"""key, game, invitation IS NOT NULL, names, players, moves, updated, seed, options,
    result, {_IS_IMPORTED}, {_IS_PRACTICE}"""

_RevisionAndNotes = tuple[int, dict[str, Any]]
_Listed = tuple[list[str], list[str], int, float]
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
class Summary:
    key: str
    game: str
    by_link: bool
    names: list[str] = field(default_factory=list)
    players: list[str] = field(default_factory=list)
    moves: int = 0
    updated: float = 0
    seed: str = ""  # a secret
    options: str = ""  # JSON, which holds secrets such as a map
    result: Result | None = None
    is_imported: bool = False
    is_practice: bool = False
    is_damaged: bool = False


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

    def revision_of(self, key: str | None) -> int | None:
        query = "SELECT revision FROM matches WHERE key = ?"
        return cast(int | None, self.database.read_one(query, key))

    def delete(self, key: str) -> None:
        self.database.write("DELETE FROM matches WHERE key = ?", key)

    def recent(
        self, finished: bool, most: int, visitor: Visitor = TERMINAL, skip: int = 0
    ) -> list[Summary]:
        """The visitor's matches, the one last played first."""
        if not os.path.exists(self.database.path):  # noqa: PTH110 (Path.exists can raise)
            return []
        which = """finished = :finished
            ORDER BY updated DESC, matches.rowid DESC LIMIT :most OFFSET :skip"""
        rows = self._select(visitor, _SUMMARY, which, finished=finished, most=most, skip=skip)
        return list(map(_summary, rows))

    def attempts(self, visitor: Visitor) -> list[Summary]:
        """What the visitor played at one device, in the order in which it was begun.

        The data folder's owner has the terminal's matches too, but not other visitors'.
        """
        which = f"""invitation IS NULL AND {_COUNTS}
            AND (rooms.key IS NULL OR key IN (SELECT key FROM devices WHERE visitor = :token))
            ORDER BY matches.rowid"""
        return list(map(_summary, self._select(visitor, _SUMMARY, which)))

    def results_like(self, key: str, visitor: Visitor) -> list[Result] | None:
        """The results of the visitor's earlier matches with the same game, options and players.

        Only matches that they played count. If this is not one of them, the answer is None.
        """
        which = f"""finished = 1 AND {_COUNTS} AND (game, players, options) =
            (SELECT game, players, options FROM matches JOIN setups USING (key) WHERE key = :key)
            ORDER BY updated, matches.rowid"""
        earlier: list[Result] = []
        for other, text in self._select(visitor, "key, result", which, key=key):
            if other == key:
                return earlier
            if result := _read_result(text):
                earlier.append(result)
        return None

    def live_links(self, visitor: Visitor) -> list[str]:
        """The visitor's matches by link that are under way, or in which a rematch is on offer."""
        which = """invitation IS NOT NULL
            AND (finished = 0 OR (rematch IS NULL AND instr(details, '"rematch_wanted_by"')))
            ORDER BY deadline IS NULL, deadline, updated DESC"""
        return [key for (key,) in self._select(visitor, "key", which)]

    def keys_like(self, match: Match, visitor: Visitor) -> list[str]:
        """The visitor's matches that may be this one: they have its game, seed and length."""
        which = "(seed, game, position) = (:seed, :game, :at)"
        alike = {"seed": str(match.seed), "game": match.game.name, "at": match.step_count}
        return [key for (key,) in self._select(visitor, "key", which, **alike)]

    def _select(self, visitor: Visitor, columns: str, which: str, **values: object) -> list[Any]:
        query = f"SELECT {columns} {_VISITORS_MATCHES} AND {which}"
        return self.database.read(query, asdict(visitor) | values)

    def result_of(self, key: str) -> Result | None:
        return _read_result(self.database.read_one("SELECT result FROM matches WHERE key = ?", key))

    def add_result(self, session: Session, medals: Medals | None = None) -> None:
        """Store a result again: with its medals, or because an older schema had no results."""
        update = "UPDATE matches SET result = ? WHERE key = ? AND revision = ?"
        result = _result_of(session.match, medals)
        self.database.write(update, result, session.key, session.revision)

    def count_open(self, visitor: str, since: float) -> tuple[int, int]:
        """Unfinished matches played since that time: the visitor's, and everyone's."""
        [(own, everyone)] = self.database.read(
            """SELECT (SELECT count(*) FROM devices CROSS JOIN matches USING (key)
                       WHERE visitor = ?1 AND finished = 0 AND updated > ?2),
                      (SELECT count(*) FROM matches WHERE finished = 0 AND updated > ?2)""",
            (visitor, since),
        )
        return own, everyone

    def match_before(self, key: str) -> str | None:
        """The match of which this one is the rematch."""
        before: str | None = self.database.read_one("SELECT key FROM rooms WHERE rematch = ?", key)
        return before

    def set_rematch(self, key: str, rematch: str) -> None:
        self.database.write("UPDATE rooms SET rematch = ? WHERE key = ?", rematch, key)

    def seating(self, key: str) -> Seating:
        with self.database.transaction() as sql:
            return read_seating(sql, key)

    def save_seating(self, key: str, seating: Seating) -> None:
        with self.database.transaction(writing=True) as sql:
            write_seating(sql, key, seating)


def _summary(row: tuple[Any, ...]) -> Summary:
    """A damaged match is listed too, so that its owner can delete it."""
    key, game, by_link, names, players, moves, updated, seed, options, text, *marks = row
    own = str(key), str(game), bool(by_link)
    try:
        fields = [json.loads(names), json.loads(players), moves, updated]
        names, players, moves, updated = msgspec.convert(fields, _Listed)
    except _UNREADABLE:
        return Summary(*own, is_damaged=True)
    result, (imported, practice) = _read_result(text), map(bool, marks)
    return Summary(*own, names, players, moves, updated, seed, options, result, imported, practice)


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


def rename_bots(database: Database, renames: Mapping[str, str]) -> None:
    """`renames` maps old names to new ones. A seat that is named after its bot is renamed too."""
    if not renames:
        return
    database.check_writable()
    recorded = {OUTSIDE + old: OUTSIDE + new for old, new in renames.items()}
    with database.transaction(writing=True) as sql:
        query = "SELECT key, game, names, players, notes FROM matches WHERE instr(players, ?)"
        for key, game, names, players, notes in sql.execute(query, (OUTSIDE,)).fetchall():
            with suppress(BadInput, msgspec.DecodeError, ValueError):  # such a match cannot open
                old = msgspec.json.decode(players, type=list[str])
                new = [recorded.get(player, player) for player in old]
                if new == old:
                    continue
                seats = msgspec.json.decode(names, type=list[str])
                usual = [usual_names(find_game(game), one) for one in (old, new)]
                for seat, (name, was, now) in enumerate(zip(seats, *usual, strict=True)):
                    if name == was != now:
                        seats[seat] = now
                        notes = notes.replace(json.dumps(was)[1:-1], json.dumps(now)[1:-1])
                for was, now in renames.items():
                    notes = notes.replace(json.dumps(was)[1:-1], json.dumps(now)[1:-1])
                # A result names its winner, so it is left to be found again.
                sql.execute(
                    """UPDATE matches SET names = ?, players = ?, notes = ?, result = NULL,
                       revision = revision + 1 WHERE key = ?""",
                    (json.dumps(seats), json.dumps(new), notes, key),
                )
