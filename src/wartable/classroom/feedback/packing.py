"""Measures each bot against the built-in levels, and writes its feedback into the folder."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from wartable.classroom.feedback.pages import Level, PageData, feedback_files
from wartable.programs.program import Program, Student
from wartable.runs.pool import Progress, WorkerPool
from wartable.tournaments.feedback_files import FEEDBACK, PAGE
from wartable.tournaments.folder import file_stem
from wartable.tournaments.results import SavedTournament
from wartable.tournaments.terms import Terms
from wartable.tournaments.tournament import Tournament

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def levels_of(terms: Terms) -> dict[str, str]:
    """Each level's built-in player, unless an outside bot has taken its name."""
    return {
        level: name for level, name in terms.definition.levels.items() if name not in terms.bots
    }


def level_folder(out: Path, terms: Terms, player: str) -> Path:
    """The folder that holds the games against a level.

    With more than two seats, the main tournament's tables never set one bot against it alone.
    """
    return out if player in terms.players and terms.seats <= 2 else out / "levels" / player


def level_tournaments(main: Tournament, out: Path) -> Iterator[Tournament]:
    """One for each level that has its own folder. In each, all students get the same seeds."""
    for player in levels_of(main.terms).values():
        if (folder := level_folder(out, main.terms, player)) != out:
            base = replace(main.base, players=[player], seed_was_given=True)
            yield Tournament(base, main.terms.games, folder, rival=player)


def write_feedback(
    out: Path,
    programs: Mapping[str, Program],
    hide_names: bool,
    pool: WorkerPool,
    progress: Progress,
) -> dict[str, Path]:
    """Returns each platform's zip.

    The tournament and its `level_tournaments` must be finished, and any older feedback discarded.
    """
    results = SavedTournament(out)
    folder, students = results.folder, results.terms.students
    names = sorted(results.terms.bots)
    levels = list(_levels(results))
    stems = Counter(folder_name(name).casefold() for name in names)
    packs: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    entries = (_entry(results, levels, programs[name], hide_names) for name in names)
    for name, files in zip(names, pool.each(feedback_files, entries), strict=True):
        own = f"{FEEDBACK}/{folder_name(name)}"
        if stems[folder_name(name).casefold()] > 1:
            own += f".{results.terms.players.index(name)}"
        for file, data in files.items():
            folder.write(f"{own}/{file}", data)
        if student := students.get(name):
            packs[student.platform] |= packed(student, files)
        progress(1)
    for platform, files in packs.items():
        folder.write(f"{FEEDBACK}-{platform}.zip", zipped(files))
    return {platform: out / f"{FEEDBACK}-{platform}.zip" for platform in packs}


def packed(student: Student, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A student's or a group's files, named so that their platform can tell whose they are."""
    if student.platform == "moodle":  # it reads the participant's number from the folder's name
        folders = [one.source for one in student.recipients]
        return {f"{own}/{name}": data for own in folders for name, data in files.items()}
    # Canvas needs the ids of the student and of one of their uploads, and renames our file after
    # that upload. So it gets only the page, which holds the records too.
    # It passes a group's page on to every member.
    numbers = re.match(rf".*?_{re.escape(student.id)}_\d+_", student.source)
    return {numbers[0] + PAGE if numbers else student.source: files[PAGE]}


def folder_name(name: str) -> str:
    """The same on every system, since a results folder may be copied to Windows."""
    stem = file_stem(name)
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def _levels(results: SavedTournament) -> Iterator[Level]:
    """Each level, with all its games."""
    terms, out = results.terms, results.folder.path
    for level, player in levels_of(terms).items():
        place = level_folder(out, terms, player)
        kept = results if place == out else SavedTournament(place)
        yield Level(level, player, kept.folder, kept.games_of(player))


def _entry(
    results: SavedTournament, levels: list[Level], program: Program, hide_names: bool
) -> PageData:
    name = program.name
    rows = {row["name"]: row for row in results.standings()}
    ranks = {other: row["rank"] for other, row in rows.items()}
    own = [
        replace(one, games=[game for game in one.games if {*game.players} <= {name, one.player}])
        for one in levels
    ]
    games = results.games_of(name)
    return PageData(
        results.terms, results.folder, rows[name], ranks, games, own, hide_names, program
    )


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(name.encode("utf-8", "replace").decode(), data)
    return buffer.getvalue()
