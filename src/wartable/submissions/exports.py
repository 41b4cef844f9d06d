"""Sorts the files of a Moodle or Canvas export by student."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from wartable.programs.program import Student
from wartable.submissions.archives import Member, is_zip
from wartable.submissions.sources import LANGUAGES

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
