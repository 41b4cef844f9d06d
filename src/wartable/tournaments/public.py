"""What anyone may see of a tournament: neither a platform's ids, nor the students' code."""

import re
from collections.abc import Mapping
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
        # Late entrants come last, so that they take nobody's number.
        names = (*sorted({*terms.players} - {*terms.late}), *terms.late)
        self.shown = _public_names({name: _entrant_without_id(name, terms) for name in names})

    def in_text(self, text: str) -> str:
        """A bot's file may be named after its entrant."""
        for name in sorted(self.shown, key=len, reverse=True):
            text = text.replace(name, self.shown[name])
        return text


def for_visitors(programs: Mapping[str, Program]) -> dict[str, Program]:
    """The same bots, with namesakes numbered as they are in a tournament's public results."""
    renames = public_renames(programs)
    shown = {name: one for name, one in programs.items() if name not in renames}
    return shown | {new: replace(programs[old], name=new) for old, new in renames.items()}


def public_renames(programs: Mapping[str, Program]) -> dict[str, str]:
    """The public name of each bot whose own name holds a student's id."""
    own = {name: _without_id(name, programs[name].student) for name in sorted(programs)}
    return {name: shown for name, shown in _public_names(own).items() if shown != name}


def _public_names(without_ids: Mapping[str, str]) -> dict[str, str]:
    """A name that had no id stays. The others are numbered, in their order, until each is free."""
    shown = {name: own for name, own in without_ids.items() if own == name}
    for name, own in without_ids.items():
        if name not in shown:
            numbered = (f"{own} #{number}" if number > 1 else own for number in count(1))
            shown[name] = next(one for one in numbered if one not in shown.values())
    return shown


def _without_id(name: str, student: Student | None) -> str:
    has_id = student and f" ({student.recipients[0].id[:30]})" in name
    return _own_name(student) if student and has_id else name


def _entrant_without_id(name: str, terms: Terms) -> str:
    """A tournament of format 1 lists no students, and names its bots after the export's files."""
    if name in terms.students:
        return _without_id(name, terms.students[name])
    return next(map(_own_name, by_student([Member((name,))])), name)


def _own_name(student: Student) -> str:
    return printable(" ".join(student.name.split()))[:60] or "unnamed"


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
