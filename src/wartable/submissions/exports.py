"""Reads the names in Moodle's and Canvas's exports: whose each file is, and what they called it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log1p
from pathlib import Path
from statistics import median

from wartable.programs.program import Student
from wartable.programs.sources import language
from wartable.submissions.archives import MOST_BYTES, BadSubmission, Member, content, is_zip
from wartable.submissions.scripts import script_name

Uploads = dict[Student, list[Member]]

# A student's folder. With "Download submissions in folders" off, each file's name starts so.
_MOODLE = re.compile(
    r"(?P<source>(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?P<kind>[a-z]+)_?)(?P<file>.*)"
)
_UPLOAD = r"(?:(?P<upload>[0-9]{1,30})_(?P<file>.+)|(?P<page>text|link)\.html)"
_CANVAS = re.compile(rf"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)_{_UPLOAD}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{{5}}))_{_UPLOAD}")
_NUMBERED_GROUP = re.compile(
    rf"(?P<name>.+?_(?P<number>[0-9]{{1,9}}))(?P<late>)_(?P<id>[0-9]+)_{_UPLOAD}"
)
# Canvas adds a number or a UUID to the name of a file that the student has uploaded before.
_UPLOADED_AGAIN = re.compile(
    r"(?<=.)(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-[0-9]{1,9}){1,9}(?=(?:\.\w+){1,3}\Z)"
)
MOST_GROUPS = 100


def is_export(names: Sequence[str]) -> bool:
    """One name may look like Canvas's by chance, so at least half of them must."""
    like_canvas = sum(bool(_canvas_name(name)) for name in names)
    return any(map(_MOODLE.fullmatch, names)) or like_canvas >= max(len(names) / 2, 1)


def names_a_student(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _canvas_name(name))


def by_student(members: Sequence[Member]) -> Uploads:
    """Each student's files, under the names that the student gave them."""
    members = sorted(members, key=lambda one: one.parts)
    others = [one for one in members if not _MOODLE.fullmatch(one.parts[0])]
    return _from_moodle(members) | _from_canvas(others)


def in_groups(uploads: Uploads) -> Uploads:
    """Moodle before 4.1 gives each member a copy of the group's files, as `Team A-Ann Lee`.

    A person's name may hold a hyphen too. In a group assignment every name does.
    """
    if not all(one.platform == "moodle" and "-" in one.name for one in uploads):
        return uploads
    alike = defaultdict(list)
    for student, files in uploads.items():
        alike[_fingerprint(files) or student.source].append(student)
    groups = defaultdict(list)
    for work, students in alike.items():
        for student in students:
            groups[_group_name(student, students), work].append(student)
    if len(groups) == len(uploads):
        return uploads
    grouped = {}
    for (name, _), students in groups.items():
        first = students[0]
        if len(students) == 1:
            grouped[first] = uploads[first]
        else:
            members = tuple(replace(one, name=one.name[len(name) + 1 :]) for one in students)
            grouped[Student(name, "", "moodle", first.source, members=members)] = uploads[first]
    return grouped


def _group_name(student: Student, alike: Sequence[Student]) -> str:
    """The longest start of the name, up to a hyphen, that a student with the same files shares."""
    parts = student.name.split("-")
    starts = ("-".join(parts[:count]) for count in range(len(parts) - 1, 0, -1))
    others = [one.name for one in alike if one != student]
    shared = (start for start in starts if any(one.startswith(f"{start}-") for one in others))
    return next(shared, student.name)


def _fingerprint(members: Sequence[Member]) -> str:
    """Empty if the files cannot be read."""
    if sum(one.size for one in members) > MOST_BYTES:
        return ""
    try:
        files = [(one.parts, hashlib.sha256(content(one)).digest()) for one in members if one.read]
    except BadSubmission:
        return ""
    return ascii(sorted(files))


def _from_moodle(members: Sequence[Member]) -> Uploads:
    owned = defaultdict(list)
    for member in members:
        if found := _MOODLE.fullmatch(member.parts[0]):
            owned[found["name"], found["id"] or ""].append((found, member))
    students = {}
    for (name, number), files in owned.items():
        source = min((found["kind"] != "file", found["source"]) for found, _ in files)[1]
        renamed = [_renamed(member, found["file"]) for found, member in files]
        students[Student(name, number, "moodle", source)] = [one for one in renamed if one.parts]
    return students


def _from_canvas(members: Sequence[Member]) -> Uploads:
    named = [(found, one) for one in members if (found := _canvas_name(one.parts[0]))]
    sure = [int(one["upload"]) for one, _ in named if one["upload"] and not _as_group(one)]
    usual = median(sure) if sure else None
    owned = defaultdict(list)
    for found, member in named:
        likeliest = _likelier(found, usual)
        owned[likeliest["id"]].append((likeliest, member))
    students = {}
    for number, files in owned.items():
        files.sort(key=lambda one: int(one[0]["upload"] or 0))
        first, late = files[0][0], any(found["late"] for found, _ in files)
        students[Student(first["name"], number, "canvas", first[0], late)] = _as_first_named(
            [_renamed(member, found["file"] or f"{found['page']}.html") for found, member in files]
        )
    return students


def _canvas_name(name: str) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name)


def _as_group(found: re.Match[str]) -> re.Match[str] | None:
    """The other reading of a name, in which what seemed an id is the end of a group's name."""
    group = _NUMBERED_GROUP.fullmatch(found[0])
    return group if group and group["name"] == f"{found['name']}_{found['id']}" else None


def _likelier(found: re.Match[str], usual_upload: float | None) -> re.Match[str]:
    """`team_1_101_7001_bot.py` is either team_1's bot.py, or the 7001_bot.py of user 1.

    Canvas numbers all uploads in one sequence, so those of one assignment are close together.
    """
    if not (group := _as_group(found)):
        return found
    if usual_upload is None or not group["upload"]:
        return group if int(group["number"]) < MOST_GROUPS else found
    return min(found, group, key=lambda one: abs(log1p(int(one["upload"])) - log1p(usual_upload)))


def _renamed(member: Member, name: str) -> Member:
    return replace(member, parts=((name,) if name else ()) + member.parts[1:])


def _as_first_named(uploads: Sequence[Member]) -> list[Member]:
    """Renames `helpers-1.py` to `helpers.py`. Of uploads with one name, the last is kept."""
    files = {}
    for member in uploads:
        name = member.parts[0]
        if not (is_zip(name) or language(Path(script_name(name) or name))):
            files[member.parts] = member  # the number may be the student's own, as in map-1.txt
        first_named = _renamed(member, _UPLOADED_AGAIN.sub("", name))
        files[first_named.parts] = first_named
    return list(files.values())
