"""A tournament's `--out` folder: its terms, its journal, its records and its feedback."""

import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from wartable.config import text
from wartable.engine.errors import BadInput, Fault, printable
from wartable.engine.files import write_atomically
from wartable.engine.record import MAX_RECORD_BYTES
from wartable.runs.report import write_failure
from wartable.tournaments import upgrade
from wartable.tournaments.games import Chunk, GameLog, GameResult
from wartable.tournaments.terms import FORMAT, MOST_GAMES, Terms

TERMS, JOURNAL, RECORDS = "tournament.json", "games.jsonl", "records.sqlite"
FEEDBACK, PAGE = "feedback", "feedback.html"

_ZIPS = ("feedback-moodle.zip", "feedback-canvas.zip")
_OWN_NAMES = (
    *(JOURNAL, RECORDS, "leaderboard.html", "standings.csv", "forfeits"),
    *(FEEDBACK, "levels", *_ZIPS),
)
_NOTHING_LOST = "The games played so far are saved."
_TABLE = "CREATE TABLE IF NOT EXISTS games (number INTEGER PRIMARY KEY, record BLOB, printed BLOB)"
_UNREADABLE = (OSError, TypeError, UnicodeError, sqlite3.Error, zlib.error, msgspec.DecodeError)

# The zips go first, since they are what a teacher uploads.
_FEEDBACK_FILES = (
    *_ZIPS,
    *(f"{FEEDBACK}/*/{name}" for name in (PAGE, "loss-[0-9].json", "forfeit-[0-9].json")),
)


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.shown = printable(str(path))
        self._journal_bytes = 0  # the size of the complete lines that this run has read or written

    # Reading

    def terms(self) -> Terms | None:
        """The settings of the tournament in this folder, or None if it holds none."""
        if not (self.path / TERMS).exists():
            return None
        source = text.read(self.path / TERMS)
        try:
            stored = msgspec.json.decode(source.text, type=dict[str, Any])
            if stored.get("format") not in range(1, FORMAT + 1):
                raise source.error("this is from a newer Wartable, or is not Wartable's file.")
            terms = msgspec.convert(stored, Terms)
        except (msgspec.DecodeError, RecursionError):
            raise source.error("this is damaged. Give another folder.") from None
        try:
            _check_players(terms)
            if terms.format < 3:
                terms = upgrade.with_tables(terms)
            _check_tables(terms)
        except BadInput as error:
            raise source.error(printable(str(error))) from None
        return terms

    def results(self, terms: Terms) -> Iterator[GameResult]:
        """The journal's games. An incomplete last line, left by a killed run, is ignored."""
        self._journal_bytes, seen = 0, bytearray(terms.end)
        try:
            # Latin-1 keeps every byte, and text mode knows every kind of line end.
            with (self.path / JOURNAL).open(encoding="latin-1", newline="") as journal:
                for index, line in enumerate(one.encode("latin-1") for one in journal):
                    result = _read(line, terms)
                    if result is None and not line.endswith((b"\n", b"\r")):
                        return
                    self._journal_bytes += len(line)
                    if line.isspace():  # an editor may leave one
                        continue
                    if result is None or seen[result.number]:
                        raise text.Source(str(self.path / JOURNAL), "").error(
                            "this line is damaged. Delete it, and its game is played again.",
                            index + 1,
                        )
                    seen[result.number] = True
                    yield result
        except FileNotFoundError:
            return
        except OSError as error:
            raise BadInput(f"{self.shown} cannot be read: {error.strerror}.") from None

    def record(self, result: GameResult) -> tuple[bytes, list[dict[int, str]]] | None:
        """A game's record, and what each seat printed. Format 1 kept only forfeits' records."""
        try:
            if (self.path / RECORDS).exists():
                with closing(sqlite3.connect(self.path / RECORDS)) as database:
                    query = "SELECT record, printed FROM games WHERE number = ?"
                    for record, printed in database.execute(query, [result.number]).fetchall():
                        return _unpacked(record), msgspec.json.decode(
                            _unpacked(printed), type=list[dict[int, str]]
                        )
            for seat in result.forfeits:
                if (file := self._forfeit_file(result, seat, "json")).exists():
                    return file.read_bytes(), [{} for _ in result.players]
        except _UNREADABLE as error:
            cause = printable(str(error))
            raise BadInput(f"The records in {self.shown} cannot be read: {cause}.") from None
        return None

    def forfeit_report(self, result: GameResult, seat: int) -> str:
        """The explanation of a forfeit, with the end of the bot's output."""
        try:
            return self._forfeit_file(result, seat, "txt").read_text("utf-8", "replace")
        except OSError:
            return ""

    # Writing

    def claim(self, terms: Terms) -> None:
        if not (self.path / TERMS).exists():
            for name in _OWN_NAMES:
                if (self.path / name).exists():
                    raise BadInput(
                        f"{self.shown} already has a {name}, but no {TERMS}. Give another folder."
                    )
        if self.terms() != terms:
            discard_feedback(self.path)
        self.write(TERMS, msgspec.json.format(msgspec.json.encode(terms), indent=2))

    def forget(self, terms: Terms, is_stale: Callable[[GameResult], bool]) -> None:
        """Take games out of the journal. Their records are replaced as they are played again."""
        discard_feedback(self.path)
        kept, stale = bytearray(), []
        for result in self.results(terms):
            if is_stale(result):
                stale.append(result)
            else:
                kept += msgspec.json.encode(result) + b"\n"
        self.write(JOURNAL, bytes(kept))
        with self._writing():
            for result in stale:
                for seat in result.forfeits:
                    for ending in ("json", "txt"):
                        self._forfeit_file(result, seat, ending).unlink(missing_ok=True)

    @contextmanager
    def appending(self) -> Iterator[Callable[[Chunk], None]]:
        """Gives a function that saves games. Call it after reading all the `results`."""

        def keep(games: Chunk) -> None:
            # The record is saved first, so that every game in the journal has one.
            with self._writing(), (self.path / JOURNAL).open("ab") as journal:
                if journal.tell() != self._journal_bytes:
                    raise Fault(f"Another run is writing to {self.shown}, so this one has stopped.")
                with database:
                    for result, log in games:
                        assert log
                        self._save_log(database, result, log)
                lines = msgspec.json.Encoder().encode_lines([result for result, _ in games])
                journal.write(lines)
            self._journal_bytes += len(lines)

        with self._writing():
            with (self.path / JOURNAL).open("a+b") as journal:
                journal.seek(self._journal_bytes)
                if b"\n" not in journal.read():  # complete lines would be from another run
                    journal.truncate(self._journal_bytes)
                    journal.seek(max(self._journal_bytes - 1, 0))
                    if journal.read(1) not in (b"", b"\n"):  # an editor may drop the last one
                        self._journal_bytes += journal.write(b"\n")
            database = sqlite3.connect(self.path / RECORDS)
        with closing(database):
            with self._writing():
                database.execute("PRAGMA synchronous = OFF")  # this still survives a killed process
                database.execute(_TABLE)
            yield keep

    def write(self, name: str, data: bytes) -> None:
        with self._writing(name):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, data)

    def _save_log(self, database: sqlite3.Connection, result: GameResult, log: GameLog) -> None:
        row = (result.number, log.record, log.printed)
        database.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", row)
        for seat, report in log.forfeit_reports.items():
            (self.path / "forfeits").mkdir(exist_ok=True)
            self._forfeit_file(result, seat, "json").write_bytes(zlib.decompress(log.record))
            self._forfeit_file(result, seat, "txt").write_bytes(report.encode("utf-8", "replace"))

    def _forfeit_file(self, result: GameResult, seat: int, ending: str) -> Path:
        stems = [file_stem(name) for name in result.players]
        twin = f"-{seat}" if stems[seat] in stems[:seat] and result.other_forfeits else ""
        return self.path / "forfeits" / f"{stems[seat]}{twin}-{result.number}.{ending}"

    @contextmanager
    def _writing(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Fault(f"{write_failure(self.path / name, error)} {_NOTHING_LOST}") from None
        except sqlite3.Error as error:
            raise Fault(f"{self.shown} cannot be written: {error}. {_NOTHING_LOST}") from None


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)[:50]


def _unpacked(data: bytes) -> bytes:
    """Anything longer than a record is cut short, and so is then refused as damaged."""
    return zlib.decompressobj().decompress(data, MAX_RECORD_BYTES)


def _check_players(terms: Terms) -> None:
    players, late = set(terms.players), set(terms.late)
    if (
        (len(players), len(late)) != (len(terms.players), len(terms.late))
        or not late <= players
        or terms.rival not in {None, *players}
    ):
        raise BadInput("its list of players is damaged. Give another folder.")
    _check_size(len(players) ** min(terms.seats, 2) // 2)


def _check_tables(terms: Terms) -> None:
    players, tables = set(terms.players), [one for one in terms.tables if one is not None]
    if (
        not tables
        or terms.games % terms.seats
        or any(len(one) != terms.seats or not players.issuperset(one) for one in tables)
    ):
        raise BadInput("its list of tables is damaged. Give another folder.")
    _check_size(terms.end)


def _check_size(games: int) -> None:
    if games > MOST_GAMES:
        raise BadInput(f"a tournament has at most {MOST_GAMES:,} games.")


def _read(line: bytes, terms: Terms) -> GameResult | None:
    try:
        result = msgspec.json.decode(line, type=GameResult)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    is_valid = (
        terms.has_game(result.number)
        and result.players == terms.seated(result.number)
        and len(result.scores) == terms.seats
        and all(abs(score) < 2**63 for score in result.scores)
        and all(0 <= seat < terms.seats for seat in (*result.winners, *result.forfeits))
        and len(result.placings) == (terms.seats if terms.seats > 2 else 0)
        and all(1 <= place <= terms.seats for place in result.placings)
    )
    return result if is_valid else None


def feedback_in(out: Path) -> list[Path]:
    """Only files that Wartable wrote. A teacher may keep notes beside them."""
    return [file for pattern in _FEEDBACK_FILES for file in out.glob(pattern)]


def discard_feedback(out: Path) -> None:
    """Call it before the results change, so that a run that stops leaves no old feedback."""
    for file in feedback_in(out):
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise Fault(
                f"{printable(str(file))} is out of date, and cannot be removed: {error.strerror}."
            ) from None
    for folder in [*out.glob(f"{FEEDBACK}/*/"), out / FEEDBACK]:
        with suppress(OSError):  # it is not empty
            folder.rmdir()
