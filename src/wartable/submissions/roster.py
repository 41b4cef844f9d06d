"""Reads a whole class: a folder or a zip of bots, or a platform's export."""

import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from wartable.engine.errors import BadInput, printable
from wartable.engine.game import HUMAN
from wartable.engine.names import gist
from wartable.programs import sources
from wartable.programs.program import Limits, Program
from wartable.programs.scratch import new_folder
from wartable.programs.sources import LANGUAGES
from wartable.programs.student import Student
from wartable.submissions import archives, submission
from wartable.submissions.archives import BadSubmission, Member, is_clutter, is_zip, readable
from wartable.submissions.project import Project, files_in

MOST_BOTS = 500
NAME_LENGTH = 100

# A student's folder. With "Download submissions in folders" off, each file's name starts so.
_MOODLE = re.compile(
    r"(?P<source>(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?P<kind>[a-z]+)_?)(?P<file>.*)"
)
_CANVAS = re.compile(
    r"(?P<name>.+?)(?:_LATE|_late)?_(?P<id>[0-9]+)_"
    r"(?:(?P<upload>[0-9]{1,30})_(?P<file>.+)|(?P<page>text|link)\.html)"
)
# Canvas adds this to the name of a file that the student has uploaded before.
_UPLOADED_AGAIN = re.compile(r"(?<=.)(?:-[0-9]{1,9}){1,9}(?=\.\w+\Z)")


@dataclass(frozen=True)
class _Entrant:
    name: str
    full_name: str  # used if another entrant has the same name
    make: Callable[[str, Limits], Program]
    student: Student | None = None


def read_class(path: Path, limits: Limits) -> list[Program]:
    """A bot for each student of an export, and for each other source file, subfolder and zip."""
    with _naming_in_errors(path), ExitStack() as opened:
        path.stat()
        if path.is_dir() and not _is_export_folder(path):
            return _programs(path, _in_place(path.resolve(), opened), limits)
        members = opened.enter_context(archives.members_of(path))
        return _programs(path, _packed(_unwrapped(members), path), limits)


def is_class(path: Path) -> bool:
    """Whether a path holds several authors' bots, and not one bot with its helpers."""
    # The path may really be a long command. Path.is_dir raises for that, and os.path does not.
    if not (os.path.isdir(path) or (is_zip(path.name) and os.path.isfile(path))):  # noqa: PTH112, PTH113
        return False
    with _naming_in_errors(path):
        if path.is_dir():
            return _is_export_folder(path) or _has_several_bots(path.resolve())
        with archives.members_of(path) as members:
            members = _unwrapped(members)
            if is_export(_top_names(members)):
                return True
            try:
                archives.unpack(members, folder := new_folder(), archives.Usage())
            except BadSubmission:
                return len(_top_names(members)) > 1
            return _has_several_bots(folder)


@contextmanager
def _naming_in_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{printable(str(path))}: {error.strerror}.") from None
    except BadSubmission:
        raise BadInput(f"{printable(str(path))} is neither a folder nor a whole zip.") from None


def _has_several_bots(folder: Path) -> bool:
    project = Project(folder, files_in(folder))
    if any(
        one.parent == folder and one.stem.lower() in ("run", "bot", "main")
        for one in project.sources
    ):
        return False
    found = [one for one in project.sources if project.is_bot(one) and not project.is_test(one)]
    helpers = {helper for one in found for helper in project.uses(one)}
    bots = [one for one in found if one not in helpers or one.stem in sys.stdlib_module_names]
    bots += [one for one in project.files if is_zip(one.name) or one.name == "run"]
    return len({one.relative_to(folder).parts[0] for one in bots}) > 1


def _is_export_folder(folder: Path) -> bool:
    inside = [one for one in folder.iterdir() if not is_clutter(one.name)]
    if is_export([one.name for one in inside]):
        return True
    is_wrapper = len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink()
    return is_wrapper and _is_export_folder(inside[0])


def _top_names(members: Sequence[Member]) -> list[str]:
    return sorted({one.parts[0] for one in members})


def _unwrapped(members: list[Member]) -> list[Member]:
    """Strips any outer folder that holds everything else, as in a zip of a whole folder."""
    for _ in range(archives.MOST_PARTS):
        names = _top_names(members)
        is_file = any(one.read and len(one.parts) == 1 for one in members)
        if len(names) != 1 or is_file or is_export(names):
            break
        members = [replace(one, parts=one.parts[1:]) for one in members if one.parts[1:]]
    return members


def _is_export_zip(path: Path) -> bool:
    """Stricter than `is_export`, because a zip in a class's folder is usually one student's."""
    with suppress(OSError, BadSubmission):
        if is_zip(path.name) and path.is_file():
            with archives.members_of(path) as members:
                names = _top_names(_unwrapped(members))
                return len(names) > 1 and all(map(names_a_student, names))
    return False


def _in_place(folder: Path, opened: ExitStack) -> list[_Entrant]:
    entrants = []
    for path in sorted(one for one in folder.iterdir() if not one.name.startswith((".", "__"))):
        name = readable(path.name)
        if _is_export_zip(path):
            entrants += _packed(_unwrapped(opened.enter_context(archives.members_of(path))), path)
        elif path.is_dir() or is_zip(name) or sources.is_runnable(path):
            make = partial(_of_path, path, folder)
            entrants.append(_Entrant(name if path.is_dir() else Path(name).stem, name, make))
        else:
            _leave_out(name)
    return entrants


def _of_path(path: Path, classroom: Path, name: str, limits: Limits) -> Program:
    return submission.of_path(name, path, limits, classroom)


def _packed(members: list[Member], path: Path) -> list[_Entrant]:
    scratch, usage = new_folder(), archives.Usage()

    def make(files: list[Member], name: str, limits: Limits) -> Program:
        return submission.of_members(name, files, limits, scratch, usage)

    students = by_student(members) if is_export(_top_names(members)) else {}
    entrants = [
        _Entrant(one.name, f"{one.name[:60]} ({one.id[:30]})", partial(make, files), one)
        for one, files in students.items()
    ]
    others: dict[str, list[Member]] = {}
    for member in members:
        if not (students and names_a_student(member.parts[0])):
            others.setdefault(member.parts[0], []).append(member)
    for name, files in sorted(others.items()):
        if name == "..":
            raise BadInput(f"{printable(str(path))} has a file that would be unpacked outside it.")
        if any(len(one.parts) > 1 or not one.read for one in files):
            inside = [replace(one, parts=one.parts[1:]) for one in files if one.parts[1:]]
            entrants.append(_Entrant(name, name, partial(make, inside)))
        elif is_zip(name) or sources.language(Path(name)):
            entrants.append(_Entrant(Path(name).stem, name, partial(make, files)))
        else:
            _leave_out(name)
    return entrants


def _leave_out(name: str) -> None:
    print(f"Left out {printable(name)}: it is not a bot's file.", file=sys.stderr)


def _programs(path: Path, entrants: Sequence[_Entrant], limits: Limits) -> list[Program]:
    if not 0 < len(entrants) <= MOST_BOTS:
        raise BadInput(
            f"{printable(str(path))} must hold 1 to {MOST_BOTS} bots, not {len(entrants)}."
        )
    programs = [
        replace(one.make(name, limits), student=one.student)
        for one, name in zip(entrants, _distinct_names(entrants), strict=True)
    ]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as compilers:
        return list(compilers.map(submission.compiled, programs))


def _distinct_names(entrants: Sequence[_Entrant]) -> Iterator[str]:
    """An unusable or repeated name must not stop the whole class, so it is changed."""

    def cleaned(name: str) -> str:
        return printable(" ".join(name.split()))[:NAME_LENGTH].strip() or "unnamed"

    def key(name: str) -> str:
        return " ".join(gist(cleaned(name)))

    counts = Counter([HUMAN, *(key(one.name) for one in entrants)])
    taken = Counter([HUMAN])
    for one in entrants:
        name = stem = cleaned(one.name if counts[key(one.name)] == 1 else one.full_name)
        while taken[key(name)]:
            taken[key(stem)] += 1
            name = f"{stem[:90]} ({taken[key(stem)]})"
        taken[key(name)] += 1
        yield name


def is_export(names: Sequence[str]) -> bool:
    """One name may look like Canvas's by chance, so at least half of them must."""
    like_canvas = sum(bool(_CANVAS.fullmatch(name)) for name in names)
    return any(map(_MOODLE.fullmatch, names)) or like_canvas >= max(len(names) / 2, 1)


def names_a_student(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def by_student(members: Sequence[Member]) -> dict[Student, list[Member]]:
    """Each student's files, under the names that the student gave them."""
    moodle, canvas = defaultdict(list), defaultdict(list)
    for member in sorted(members, key=lambda one: one.parts):
        if found := _MOODLE.fullmatch(member.parts[0]):
            moodle[found["name"], found["id"] or ""].append((found, member))
        elif found := _CANVAS.fullmatch(member.parts[0]):
            canvas[found["id"]].append((found, member))
    students = {}
    for (name, number), files in moodle.items():
        source = min((found["kind"] != "file", found["source"]) for found, _ in files)[1]
        renamed = [_renamed(member, found["file"]) for found, member in files]
        students[Student(name, number, "moodle", source)] = [one for one in renamed if one.parts]
    for number, files in canvas.items():
        files.sort(key=lambda one: int(one[0]["upload"] or 0))
        first = files[0][0]
        students[Student(first["name"], number, "canvas", first[0])] = _as_first_named(
            [_renamed(member, found["file"] or f"{found['page']}.html") for found, member in files]
        )
    return students


def _renamed(member: Member, name: str) -> Member:
    return replace(member, parts=((name,) if name else ()) + member.parts[1:])


def _as_first_named(uploads: Sequence[Member]) -> list[Member]:
    """Renames `helpers-1.py` to `helpers.py`. Of uploads with one name, the last is kept."""
    files = {}
    for member in uploads:
        name = member.parts[0]
        if not (is_zip(name) or PurePosixPath(name).suffix.lower() in LANGUAGES):
            files[member.parts] = member  # the number may be the student's own, as in map-1.txt
        first_named = _renamed(member, _UPLOADED_AGAIN.sub("", name))
        files[first_named.parts] = first_named
    return list(files.values())
