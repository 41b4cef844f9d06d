"""Fills in a teacher's own Moodle grading worksheet or Canvas gradebook."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path
from statistics import mode
from typing import Literal

from wartable.classroom.marks import Mark
from wartable.config import text
from wartable.config.numerals import read_whole
from wartable.config.text import Source
from wartable.engine.errors import printable, quoted
from wartable.engine.names import gist
from wartable.programs.program import Program

_CENT = Decimal("0.01")
_NUMBER = re.compile(r"([0-9]{1,9}|[0-9]{1,3}(?:[.,\s'’][0-9]{3}){1,2}?(?=[.,]))(?:[.,]([0-9]+))?")
_PARTICIPANT = re.compile(r"[^\W\d]\D*([0-9]{1,18})")  # "Participant 11", in any language
_ASSIGNMENT = re.compile(r"(.*\S)\s*\(([0-9]+)\)", re.DOTALL)
_CANVAS_TOTAL = re.compile(r"\b(Current|Final|Override) (Score|Points|Grade)\b")
_CANVAS_KEEPS = {"EX": "is excused", "N/A": "cannot be graded in this assignment"}


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip()


@dataclass(frozen=True)
class _Person:
    row: _Row
    id: str
    name: str
    groups: Sequence[str] = ()  # the cells that could name their group


@dataclass(frozen=True)
class Worksheet:
    source: Source
    platform: Literal["moodle", "canvas"]
    rows: Sequence[_Row]  # the header first
    people: Sequence[_Person]
    column: int  # of the grades
    maximum: str  # as the file writes it

    def check(self, programs: Sequence[Program]) -> None:
        """Refuses a file that is for other students."""
        if not any(map(self._people_of, programs)):
            raise self.source.error(
                "none of the students who handed in a bot has a row here. Download this file and "
                "the submissions from the same assignment, with Canvas's anonymous grading off. "
                "If you saved it from a spreadsheet, choose CSV UTF-8."
            )

    def filled(self, marks: Sequence[Mark]) -> bytes:
        """The file with these grades in it, in the form that the platform imports by default."""
        grades = {one.row.line: self._grade(mark) for one, mark in self._placed(marks)}
        output = io.StringIO()
        writer = csv.writer(output)
        for row in self.rows:
            cells = row.cells.copy()
            cells[self.column] = grades.get(row.line, cells[self.column])
            writer.writerow(cells)
        # Canvas compares the first heading exactly, so it gets no byte-order mark.
        return output.getvalue().encode("utf-8-sig" if self.platform == "moodle" else "utf-8")

    def notes(self, marks: Sequence[Mark]) -> list[str]:
        """What was filled in, and what the teacher must still look at."""
        placed = self._placed(marks)
        heading = quoted(self.rows[0][self.column])
        count = f"{len(placed)} of {len(self.people)} rows"
        notes = [f"Filled in {count} under {heading}, out of {self.maximum}."]
        claims = self._claims(marks)
        if lost := [one.name for one in marks if not self._people_of(one)]:
            notes.append(f"These match no row, so enter their marks by hand: {'; '.join(lost)}.")
        if absent := [one.name for one in self.people if not claims[one.row.line]]:
            notes.append(f"These rows match no submission, and are unchanged: {'; '.join(absent)}.")
        for one in self.people:
            if claims[one.row.line] and (reason := self._why_kept(one, claims)):
                notes.append(f"{one.name} {reason}, so that row is unchanged.")
        for one, mark in placed:
            old, new = one.row[self.column], self._grade(mark)
            if _number(old) not in (None, _number(new)):
                notes.append(f"{one.name} had the grade {old}, which is replaced by {new}.")
        return list(map(printable, notes))

    def _claims(self, marks: Sequence[Mark]) -> Counter[int]:
        """For each line, the number of submissions that match it."""
        return Counter(one.row.line for mark in marks for one in self._people_of(mark))

    def _placed(self, marks: Sequence[Mark]) -> list[tuple[_Person, Mark]]:
        claims = self._claims(marks)
        pairs = [(one, mark) for mark in marks for one in self._people_of(mark)]
        return [(one, mark) for one, mark in pairs if not self._why_kept(one, claims)]

    def _why_kept(self, person: _Person, claims: Counter[int]) -> str:
        if claims[person.row.line] > 1:
            return "matches more than one submission"
        return _CANVAS_KEEPS.get(person.row[self.column].upper(), "")

    def _grade(self, mark: Mark) -> str:
        """In the maximum's decimal sign. Moodle skips a grade that is rounded up past it."""
        maximum = _number(self.maximum) or Decimal()
        exact = maximum * Decimal(str(mark.mark)) / Decimal(str(mark.out_of or 1))
        grade = min(exact.quantize(_CENT, ROUND_HALF_UP), maximum.quantize(_CENT, ROUND_DOWN))
        return str(grade).replace(".", "," if re.search(r",[0-9]+$", self.maximum) else ".")

    def _people_of(self, entrant: Program | Mark) -> list[_Person]:
        student = entrant.student
        if student is None:  # a plain folder of bots, in which only a whole name is sure
            named = [one for one in self.people if _words(one.name) == _words(entrant.name)]
            return named if len(named) == 1 else []
        if student.platform != self.platform:
            return []
        ids = {one.id for one in student.recipients}
        numbered = [one for one in self.people if one.id in ids]
        if self.platform == "canvas" or student.members:
            return numbered
        # The number on a group's folder is the group's, and may be some participant's by chance.
        return self._group(student.name) or [one for one in numbered if _is(one, student.name)]

    def _group(self, name: str) -> list[_Person]:
        """Moodle drops some signs from a folder's name, so two groups could share that name."""
        groups = {cell for one in self.people for cell in one.groups if cell}
        found = {name} & groups or {one for one in groups if _letters(one) == _letters(name)}
        return [one for one in self.people if len(found) == 1 and found & set(one.groups)]


def read(path: Path, assignment: str | None = None) -> Worksheet:
    """`assignment` is the name or number of a column, for a Canvas gradebook with several."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise Source(str(path), "").error("this is not CSV. Save it as CSV UTF-8.")
    source = text.read(path)
    for separator in ",;\t":
        rows = _rows(source, separator)
        for index, row in enumerate(rows):
            words = [cell.strip() for cell in row.cells if cell.strip()]
            headings = [word.casefold() for word in words]
            if headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]:
                return _canvas(source, _table(source, rows[index:]), assignment)
            if index and len(words) >= 3 and _is_under_header(words[0], rows[index - 1]):
                return _moodle(source, _table(source, rows[index - 1 :]))
    raise source.error(
        "this is neither a Moodle grading worksheet nor a Canvas gradebook with students in it. "
        "In Moodle, choose Download grading worksheet in the assignment. In Canvas, choose Export "
        "in Grades. Keep the columns in their order."
    )


def _rows(source: Source, separator: str) -> list[_Row]:
    """The rows that are not blank. A cell may hold line breaks, as a student's online text does."""
    reader = csv.reader(io.StringIO(source.text), delimiter=separator)
    limit = csv.field_size_limit(text.MAX_FILE_BYTES)
    try:
        return [_Row(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    finally:
        csv.field_size_limit(limit)


def _is_under_header(first_cell: str, above: _Row) -> bool:
    headings = [cell for cell in above.cells if cell.strip()]
    is_header = len(headings) >= 4 and not re.search("[0-9]", headings[0])
    return is_header and bool(_PARTICIPANT.fullmatch(first_cell))


def _table(source: Source, rows: Sequence[_Row]) -> list[_Row]:
    """The columns from the first heading to the last, since an import needs rows of one length."""
    headed = [index for index, cell in enumerate(rows[0].cells) if cell.strip()]
    start, end = headed[0], headed[-1] + 1
    for row in rows:
        if stray := "".join(row.cells[:start] + row.cells[end:]).strip():
            raise source.error(f"{quoted(stray)} is in a column with no heading.", row.line)
    return [_Row(row.line, (row.cells + [""] * end)[start:end]) for row in rows]


def _moodle(source: Source, rows: Sequence[_Row]) -> Worksheet:
    """The headings are in the teacher's language, so columns are known by what they hold."""
    numbered = [(row, found[1]) for row in rows[1:] if (found := _PARTICIPANT.fullmatch(row[0]))]
    body = [row for row, _ in numbered]
    odd = {one: _odd_rows(body, one) for one in range(1, len(rows[0].cells) - 2)}
    # The last of equals, since the earlier columns are from profiles, and could hold anything.
    column = min(reversed(odd), key=lambda one: len(odd[one]))
    if odd[column]:
        raise source.error(
            "the column of grades cannot be found. Each row needs a number or a blank there, and "
            "the same maximum grade after it. Download the assignment's grading worksheet again. "
            "The assignment must be graded in points, and not on a scale.",
            odd[column][0].line if 2 * len(odd[column]) < len(body) else 0,
        )
    # Identifier, name, profile fields, status, group, marker, grade. Blind marking has no names.
    has_names = len({row[1] for row in body}) > len(body) / 2
    people = [
        _Person(row, number, row[1 if has_names else 0], row.cells[max(column - 2, 2) : column])
        for row, number in numbered
    ]
    return Worksheet(source, "moodle", rows, people, column, body[0][column + 1])


def _odd_rows(body: Sequence[_Row], column: int) -> list[_Row]:
    """Those that lack a number or a blank here, or the usual maximum in the next column."""
    usual = mode(_number(row[column + 1]) for row in body)

    def fits(row: _Row) -> bool:
        is_grade = row[column] in ("", "-") or _number(row[column]) is not None
        return is_grade and _number(row[column + 1]) == usual

    return [row for row in body if not (usual and fits(row))]


def _canvas(source: Source, rows: Sequence[_Row], assignment: str | None) -> Worksheet:
    header = rows[0]
    column = _assignment_column(source, header, assignment)
    points = next((row for row in rows if row[0].casefold() == "points possible"), None)
    if points is None or not _number(points[column]):
        raise source.error(
            f"{quoted(header[column])} needs a number above 0 in the row Points Possible. "
            "Give the assignment its points in Canvas, and export the gradebook again.",
            points.line if points else 0,
        )
    ids = 1 if header[0].casefold() == "student" else 2
    people = []
    for row in rows[1:]:
        if (number := read_whole(row[ids])) is not None:
            people.append(_Person(row, str(number), ", ".join(map(str.strip, row.cells[:ids]))))
    return Worksheet(source, "canvas", rows, people, column, points[column])


def _assignment_column(source: Source, header: _Row, wanted: str | None) -> int:
    names = {
        column: [found[0], found[1], found[2]]
        for column in range(len(header.cells))
        if (found := _ASSIGNMENT.fullmatch(header[column])) and not _CANVAS_TOTAL.search(found[1])
    }
    if not names:
        raise source.error("this gradebook has no assignment. Publish it, and export again.")
    chosen = [one for one in names if wanted is None or gist(wanted) in map(gist, names[one])]
    if len(chosen) != 1:
        raise source.error(
            "say which assignment gets the marks, with --assignment and its name or number. "
            f"This gradebook has: {printable('; '.join(one[0] for one in names.values()))}."
        )
    return chosen[0]


def _number(cell: str) -> Decimal | None:
    """As both platforms read it: the last point or comma is the decimal sign."""
    found = _NUMBER.fullmatch(cell)
    return Decimal(f"{re.sub('[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def _is(person: _Person, folder: str) -> bool:
    """Whether a folder's name is theirs: "Ada King", "Team A-Ada King" or "Participant"."""
    name, letters = _letters(person.row[1]), _letters(folder)
    is_blind = _letters(person.row[0]).startswith(letters)
    return is_blind or letters.endswith(name) or _words(folder) == _words(person.name)


def _letters(name: str) -> str:
    """Without the accents, spaces and signs that a file's name may lose."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name


def _words(name: str) -> list[str]:
    return sorted(_letters(word) for word in re.split(r"[\s,._-]+", name) if word)
