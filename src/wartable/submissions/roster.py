"""Reads a whole class: a folder or a zip of bots, or a platform's export."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from wartable.engine.errors import BadInput, printable, quoted
from wartable.engine.game import HUMAN
from wartable.engine.names import gist
from wartable.programs.program import Limits, Program, Student
from wartable.programs.scratch import new_folder
from wartable.programs.sources import is_runnable, language
from wartable.submissions import archives, submission
from wartable.submissions.archives import BadSubmission, Member, is_clutter, is_zip, readable
from wartable.submissions.corrections import Corrections, Entrants, nobody
from wartable.submissions.exports import by_student, in_groups, is_export, names_a_student
from wartable.submissions.project import Project, files_in
from wartable.submissions.scripts import script_name

MOST_BOTS = 500
NAME_LENGTH = 100

_EDITOR_FILE = re.compile(r"(Data|\w*View)(\$\w+)?\.(java|class)")

T = TypeVar("T")


@dataclass(frozen=True)
class _Entrant:
    name: str
    full_name: str  # used if another entrant has the same name
    make: Callable[..., Program]  # from a name, `limits` and any `chosen` file
    student: Student | None = None
    export: Path | None = None

    def identities(self) -> list[str]:
        """What a tournament may know it by. A student's name changes when a namesake joins."""
        students = self.student.recipients if self.student else ()
        return [self.name, *(one.id for one in students if one.id)]

    def spellings(self) -> set[str]:
        """What a teacher may call it, besides its name."""
        if not (student := self.student):
            return {self.full_name}
        return {student.name, student.id, f"{student.name} ({student.id})", student.source} - {""}


def read_classes(paths: Sequence[Path], limits: Limits, corrections: Corrections) -> Entrants:
    """A bot for each student of an export, and for each other source file, subfolder and zip."""
    with ExitStack() as opened:
        entrants = [one for path in paths for one in _entrants(path, opened)]
        entries = _assigned("--entry", corrections.entries, entrants)
        replacements = _assigned("--replace", corrections.replacements, entrants)
        found = {typed: _find("--withdraw", typed, entrants) for typed in corrections.withdrawn}
        programs = [
            _corrected(one, limits, entries.get(one, ""), replacements.get(one))
            for one in entrants
            if one not in found.values()
        ]
    if entrants and not programs:
        raise BadInput("--withdraw leaves no student in the class.")
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as compilers:
        return Entrants(
            list(compilers.map(submission.compiled, programs)),
            withdrawn=tuple(name for one in found.values() if one for name in one.identities()),
            absent=tuple(typed for typed, one in found.items() if not one),
        )


def _entrants(path: Path, opened: ExitStack) -> list[_Entrant]:
    with _naming_in_errors(path):
        path.stat()
        if path.is_dir() and not _is_export_folder(path):
            entrants = _in_place(path.resolve(), opened)
        else:
            entrants = _packed(path, opened)
    if not 0 < len(entrants) <= MOST_BOTS:
        raise BadInput(
            f"{printable(str(path))} must hold 1 to {MOST_BOTS} bots, not {len(entrants)}."
        )
    return [
        replace(one, name=name, export=path.resolve() if one.student else None)
        for one, name in zip(entrants, _distinct_names(entrants), strict=True)
    ]


def _find(flag: str, typed: str, entrants: Sequence[_Entrant]) -> _Entrant | None:
    wanted = readable(typed).strip().casefold()
    found = [one for one in entrants if one.name.casefold() == wanted] or [
        one for one in entrants if wanted in map(str.casefold, one.spellings())
    ]
    if len(found) > 1:
        names = ", ".join(one.name for one in found)
        raise BadInput(f"{flag}: {quoted(typed)} could be any of these: {names}. Give one of them.")
    return found[0] if found else None


def _assigned(flag: str, given: Mapping[str, T], entrants: Sequence[_Entrant]) -> dict[_Entrant, T]:
    values: dict[_Entrant, T] = {}
    for typed, value in given.items():
        if not (entrant := _find(flag, typed, entrants)):
            raise nobody(flag, typed, (one.name for one in entrants))
        if values.setdefault(entrant, value) != value:
            raise BadInput(f"{flag} names {entrant.name} twice. Give it once.")
    return values


def _corrected(entrant: _Entrant, limits: Limits, entry: str, work: Path | None) -> Program:
    if work:
        with _naming_in_errors(work):
            work.stat()
        # The files beside it are the teacher's, or other students'.
        program = submission.of_path(entrant.name, work, limits, work.resolve().parent, entry)
    else:
        program = entrant.make(entrant.name, limits=limits, chosen=entry)
    flags = [f"--replace {work}"] * bool(work) + [f"--entry {entry}"] * bool(entry)
    export = None if flags else entrant.export
    return replace(program, student=entrant.student, export=export, correction=" and ".join(flags))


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
    bots = bots or [one for one in project.files if script_name(one.name)]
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
        members = _inside(members)
    return members


def _inside(folder: Sequence[Member]) -> list[Member]:
    return [replace(one, parts=one.parts[1:]) for one in folder if one.parts[1:]]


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
    paths = sorted(one for one in folder.iterdir() if not one.name.startswith((".", "__")))
    names = [readable(path.name) for path in paths]
    for path, name in zip(paths, names, strict=True):
        if _is_for_editor(name, (one.name for one in path.glob("*"))):
            continue
        make = partial(submission.of_path, path=path, classroom=folder)
        if _is_export_zip(path):
            entrants += _packed(path, opened)
        elif author := name if path.is_dir() else _author_of(name, names, is_runnable(path)):
            entrants.append(_Entrant(author, name, make))
    return entrants


def _is_for_editor(folder: str, files: Iterable[str]) -> bool:
    """The folder that `bot new` leaves beside a Java bot is not another student."""
    return folder == "wartable" and all(
        _EDITOR_FILE.fullmatch(one) or is_clutter(one) for one in files
    )


def _author_of(file: str, names: Iterable[str], is_source: bool) -> str | None:
    """`ann` for `ann.py` or `ann.zip`. For a file that is no bot, it tells the teacher so."""
    if is_source or is_zip(file):
        return Path(file).stem
    if script := script_name(file):  # `ann.ipynb`, unless Ann has a bot in a more usual form
        stem = Path(script).stem
        usual = (one for one in names if one == stem or is_zip(one) or language(Path(one)))
        if not any(Path(one).stem.casefold() == stem.casefold() for one in usual):
            return stem
    print(f"Left out {printable(file)}: it is not a bot's file.", file=sys.stderr)
    return None


def _packed(path: Path, opened: ExitStack) -> list[_Entrant]:
    members = _unwrapped(opened.enter_context(archives.members_of(path)))
    make = partial(submission.of_members, scratch=new_folder(), usage=archives.Usage())
    students = in_groups(by_student(members)) if is_export(_top_names(members)) else {}
    entrants = [
        _Entrant(
            one.name,
            f"{one.name[:60]} ({one.recipients[0].id[:30]})",
            partial(make, members=files),
            one,
        )
        for one, files in students.items()
    ]
    others: dict[str, list[Member]] = {}
    for member in members:
        if not (students and names_a_student(member.parts[0])):
            others.setdefault(member.parts[0], []).append(member)
    for name, files in sorted(others.items()):
        if name == "..":
            raise BadInput(f"{printable(str(path))} has a file that would be unpacked outside it.")
        if _is_for_editor(name, (one.parts[-1] for one in files if one.read)):
            continue
        if any(len(one.parts) > 1 or not one.read for one in files):
            entrants.append(_Entrant(name, name, partial(make, members=_inside(files))))
        elif author := _author_of(name, others, bool(language(Path(name)))):
            entrants.append(_Entrant(author, name, partial(make, members=files)))
    return entrants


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
