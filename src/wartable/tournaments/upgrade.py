"""Opens and resumes tournaments that began in older formats.

Formats 1 and 2 did not list their tables, and every table played the same seeds. Format 1 also knew
nothing of exports: each file or subfolder was a bot, named after itself.
"""

import hashlib
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, cycle, islice
from math import ceil, comb
from pathlib import Path

import msgspec

from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import printable
from wartable.programs import sources
from wartable.programs.program import Program, Student
from wartable.programs.scratch import new_folder
from wartable.submissions import submission
from wartable.submissions.archives import Member, Usage, is_zip, members_of, readable
from wartable.submissions.exports import by_student
from wartable.tournaments.terms import Lineup, Terms, neighbours

NONE = hashlib.sha256().hexdigest()[:16]  # of a submission with nothing to run

_ENTRY_FILES = ("run", "bot.py", "main.py", "bot.js", "main.js", "bot.java", "main.java")
_RUNNERS = {".js": b"node", ".mjs": b"node", ".cjs": b"node", ".java": b"java"}


def with_tables(old: Terms) -> Terms:
    """The terms of format 1 or 2, with what format 3 adds."""
    tables: list[Lineup | None] = [*(_tables(old) if old.seats > 2 else _pairings(old))]
    return msgspec.structs.replace(old, tables=tables, shared_seeds=[(0, len(tables) * old.games)])


def _pairings(old: Terms) -> list[Lineup]:
    present = [name for name in old.players if name not in old.late]
    pairings = list(combinations(present, old.seats))
    for name in old.late:
        pairings += [tuple(sorted((*one, name))) for one in combinations(present, old.seats - 1)]
        present.append(name)
    return [one for one in pairings if old.rival is None or old.rival in one]


def _tables(old: Terms) -> list[Lineup]:
    present, seats = [name for name in old.players if name not in old.late], old.seats
    if old.rival is not None:
        others = [name for name in (*present, *old.late) if name != old.rival]
        return [(name, *[old.rival] * (seats - 1)) for name in others]
    dice = Seed.of(old.experiment.seed).dice(BOTS, 0)

    def groups(size: int) -> list[Lineup]:
        ring = list(present)
        dice.shuffle(ring)
        return neighbours(ring, size)

    rounds = ceil((len(present) - 1) / seats)
    if len(present) < seats:
        tables = [tuple(islice(cycle(present), seats))]
    elif comb(len(present), seats) <= rounds * len(present):
        tables = list(combinations(present, seats))
    else:
        tables = [table for _ in range(rounds) for table in groups(seats)]
    for name in old.late:
        if len(present) < seats:
            tables.append(tuple(islice(cycle([*present, name]), seats)))
        else:
            tables += [(*group, name) for group in groups(seats - 1)]
        present.append(name)
    return tables


def applies(old: Terms) -> bool:
    """Whether the folder is of format 1, or may have entrants that keep their names from it."""
    return old.format == 1 or any(by_student([Member((name,))]) for name in old.bots)


class FormatOne:
    """A command's bots, under the names and fingerprints that format 1 gave them."""

    def __init__(self, old: Terms, given: Mapping[str, Program]) -> None:
        self._old = old
        self.entered_by_file: list[str] = []  # students with a separate entrant for each file
        entrants = [entrant for one in given.values() for entrant in self._entrants(one)]
        if len({one.name for one, _ in entrants}) < len(entrants):
            entrants = [(one, digest_of(one)) for one in given.values()]
        self.programs = {one.name: one for one, _ in entrants}
        self.digests = {one.name: digest for one, digest in entrants}
        # When neither bot had code, format 1 gave one of them a win. Those games are played again.
        self.without_code = {one.name for one, _ in entrants if not one.command}

    def _entrants(self, program: Program) -> list[tuple[Program, str]]:
        student = program.student
        listed = {one.id for one in self._old.students.values() if one.id}
        if student is None or student.id in listed:
            return [(program, digest_of(program))]
        if self._old.format > 1 and (separate := self._anonymous_files(program, student)):
            self.entered_by_file += [program.name] * (len(separate) > 1)
            return [(one, "") for one in separate]
        with_code = list(filter(_may_hold_code, _uploads(student, program.export)))
        entered = {path: name for path in with_code if (name := self._name_of(path))}
        if len(entered) > 1:
            self.entered_by_file.append(program.name)
            names = {path: entered.get(path, readable(path.name)) for path in with_code}
            separate = [
                submission.compiled(submission.of_path(name, path, program.limits, path.parent))
                for path, name in names.items()
            ]
            return [(one, digest_of(one)) for one in separate]
        for path, name in entered.items():
            return [(replace(program, name=name), path_digest(path) if with_code == [path] else "")]
        name = self._name_of(Path(student.source)) or program.name
        return [(replace(program, name=name), digest_of(program))]

    def _anonymous_files(self, program: Program, student: Student) -> list[Program]:
        """Format 2 took each file of an anonymous Canvas export for a bot."""
        export, limits, found = program.export, program.limits, []
        if export is None or student.name != f"anon_{student.id}":
            return []
        with members_of(export) as members:
            for member in members:
                upload = member.parts[0 if export.is_dir() else -1]
                if f"{student.name}_" not in upload or not (name := self._name_of(Path(upload))):
                    continue
                if export.is_dir():
                    found.append(submission.of_path(name, export / upload, limits, export))
                else:
                    files = [replace(member, parts=(upload,))]
                    found.append(submission.of_members(name, files, limits, new_folder(), Usage()))
        return list(map(submission.compiled, found))

    def _name_of(self, upload: Path) -> str | None:
        names = (printable(readable(name)).strip() for name in (upload.name, upload.stem))
        return next((name for name in names if name in self._old.bots), None)


def _uploads(student: Student, export: Path | None) -> list[Path]:
    return [
        path
        for path in sorted(export.iterdir() if export and export.is_dir() else ())
        for one in by_student([Member((readable(path.name),))])
        if (one.id or one.name) == (student.id or student.name)
    ]


def _may_hold_code(upload: Path) -> bool:
    return upload.is_dir() or is_zip(upload.name) or sources.is_runnable(upload)


def digest_of(program: Program) -> str:
    """Format 1's fingerprint, of the main file alone. It is empty if that could not run the bot."""
    if program.origin:
        return path_digest(program.origin)
    if not program.command:
        return NONE
    return "" if program.entry else submission.command_digest(program.command, Path(program.folder))


def path_digest(path: Path) -> str:
    if path.is_dir():
        files = {file.name.lower(): file for file in path.iterdir() if _could_run(file)}
        entries = [files[entry] for entry in _ENTRY_FILES if entry in files]
        entries += files.values() if len(files) == 1 else ()
        return path_digest(entries[0]) if entries else NONE
    if not _could_run(path):
        return NONE
    data, runner = path.read_bytes(), _RUNNERS.get(path.suffix.lower(), b"")
    if path.suffix.lower() == ".py":
        runner = os.fsencode(Path(sys.executable).name)
        runner += b"" if re.search(rb"\bstdin\b|\binput\(", data) else b"-Phost.py"
    return hashlib.sha256(runner + data).hexdigest()[:16]


def _could_run(file: Path) -> bool:
    suffix = file.suffix.lower()
    is_program = suffix in ("", ".sh", ".exe") and os.access(file, os.X_OK)
    return (
        file.is_file() and os.access(file, os.R_OK) and (is_program or suffix in (".py", *_RUNNERS))
    )
