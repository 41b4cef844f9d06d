"""What anyone may see of a tournament: neither a platform's ids, nor the students' code."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from wartable.engine.errors import printable
from wartable.programs.program import Program, Student
from wartable.submissions.archives import Member
from wartable.submissions.exports import by_student
from wartable.tournaments.terms import Terms

# Python indents the code further than its place. A group of errors has bars in the margin.
_PYTHON_PLACE = re.compile(r'File ".*", line \d+(, in .*)?$')
_PYTHON_WARNING = re.compile(r"\.py:\d+: \w+: ")
# The next line with any text on it is code: Node's crash and `assert`, and Java's compiler.
_BEFORE_CODE = re.compile(
    r"\.[cm]?[jt]s:\d+$|evaluated to a falsy value:$|\.java:\d+: (error|warning): "
)
_POINTER = re.compile(r"[\s|]*~*\^[~^]*\s*")  # drawn under a line of code


class PublicNames:
    """Students who share a name are told apart by their ids. In public, they are numbered."""

    def __init__(self, terms: Terms) -> None:
        own = {name: _without_id(name, terms) for name in terms.players}
        self.shown = {name: name for name in terms.players if own[name] == name}
        taken = set(self.shown)
        # Late entrants come last, so that they take nobody's number.
        for name in (*sorted(own.keys() - {*terms.late}), *terms.late):
            if name not in self.shown:
                self.shown[name] = next(one for one in _numbered(own[name]) if one not in taken)
                taken.add(self.shown[name])

    def in_text(self, text: str) -> str:
        """A bot's file may be named after its entrant."""
        for name in sorted(self.shown, key=len, reverse=True):
            text = text.replace(name, self.shown[name])
        return text


def _without_id(name: str, terms: Terms) -> str:
    """A tournament of format 1 lists no students, and names its bots after the export's files."""
    if student := terms.students.get(name):
        if not _holds_id(name, student):
            return name
    elif not (student := next(iter(by_student([Member((name,))])), None)):
        return name
    return _own_name(student)


def _own_name(student: Student) -> str:
    return printable(" ".join(student.name.split()))[:60] or "unnamed"


def for_visitors(programs: Mapping[str, Program]) -> dict[str, Program]:
    """The same bots, with namesakes numbered as they are in a tournament's public results."""
    renames = public_renames(programs)
    shown = {name: one for name, one in programs.items() if name not in renames}
    return shown | {new: replace(programs[old], name=new) for old, new in renames.items()}


def public_renames(programs: Mapping[str, Program]) -> dict[str, str]:
    """The public name of each bot whose own name holds a student's id."""
    hidden = {
        name: one.student
        for name, one in programs.items()
        if one.student and _holds_id(name, one.student)
    }
    taken, renames = programs.keys() - hidden.keys(), {}
    for name in sorted(hidden):
        renames[name] = next(one for one in _numbered(_own_name(hidden[name])) if one not in taken)
        taken.add(renames[name])
    return renames


def _holds_id(name: str, student: Student) -> bool:
    return f" ({student.recipients[0].id[:30]})" in name


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} #{number}" for number in count(2))


def without_code(output: str) -> str:
    """A bot's output, less the lines of code that its errors and warnings quote."""
    kept: list[str] = []
    code_margin: int | None = None  # lines that are indented further than this are code
    code_is_next = last_was_kept = has_heading = False
    for line in output.split("\n"):
        margin = len(line) - len(line.lstrip(" |"))
        if code_is_next or (code_margin is not None and margin > code_margin):
            code_is_next, last_was_kept = code_is_next and not line.strip(), False
            continue
        if _POINTER.fullmatch(line):
            if last_was_kept:
                kept.pop()
            last_was_kept = False
            continue
        has_heading = has_heading or "(most recent call last)" in line
        place = _PYTHON_PLACE.search(line)
        if place and place[1] and not has_heading:  # its start was cut off, perhaps inside code
            kept, has_heading = [], True
        code_margin = margin if place or _PYTHON_WARNING.search(line) else None
        code_is_next = bool(_BEFORE_CODE.search(line))
        kept.append(line)
        last_was_kept = True
    return "\n".join(kept)
