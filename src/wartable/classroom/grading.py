"""Grades a whole class into an `--out` folder: the marks, the feedback and the secret seed."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec

from wartable.classroom.copies import copy_flags
from wartable.classroom.feedback import Files
from wartable.classroom.goals import LOOKS, Attempt, requirement
from wartable.classroom.marks import Mark, feedback_files, grade_one
from wartable.classroom.rubric import Rubric
from wartable.config import text
from wartable.engine.errors import BadInput, printable
from wartable.engine.files import write_atomically
from wartable.engine.game import Game
from wartable.engine.registry import find_game
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Program
from wartable.runs.pool import Progress, WorkerPool
from wartable.runs.report import Findings, TextTable, writing
from wartable.tournaments.folder import discard_feedback, feedback_in

MARKS, STATE = "marks.csv", "grading.json"


class _State(msgspec.Struct):
    game: str
    seed: Annotated[str, msgspec.Meta(pattern=r"^[0-9]+\Z")]
    worksheet: Annotated[str, msgspec.Meta(pattern=r"^[^\0]+\Z")] | None  # the filled copy's name
    format: int = 1


class MarksFolder:
    """It keeps its seed, so that grading again changes only the marks of bots that changed."""

    def __init__(self, path: Path, game: Game, seed: str | None, worksheet: Path | None) -> None:
        self.path, self._old = path, _read_state(path / STATE)
        shown = printable(str(path))
        if self._old and self._old.game != game.name:
            raise BadInput(f"{shown} holds marks for another game. Give another folder to --out.")
        self.seed = checked_seed(self._old.seed if self._old and seed is None else seed)
        self._state = _State(game.name, str(self.seed), worksheet.name if worksheet else None)
        if worksheet and worksheet.name.casefold() in (MARKS, STATE):
            raise BadInput(f"Wartable writes its own {worksheet.name}. Rename the worksheet.")
        if worksheet and (path / worksheet.name).resolve() == worksheet.resolve():
            raise BadInput(f"The filled worksheet would replace yours. Move yours out of {shown}.")
        taken = {*self._sheets(self._state), *feedback_in(path)}
        own = {*self._sheets(self._old), *feedback_in(path)} if self._old else set()
        for file in sorted(taken - own):
            if file.exists():
                raise BadInput(
                    f"{printable(str(file))} would be lost. Give another folder to --out."
                )

    @property
    def old_worksheet(self) -> str | None:
        return self._old.worksheet if self._old else None

    def claim(self) -> None:
        """Removes older results, so that a run that stops leaves nothing stale to upload."""
        discard_feedback(self.path)
        for file in self._sheets(self._old) if self._old else ():
            with writing(file):
                file.unlink(missing_ok=True)
        self.write(STATE, msgspec.json.encode(self._state))

    def write(self, name: str, data: bytes) -> Path:
        with writing(file := self.path / name):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, data)
        return file

    def _sheets(self, state: _State) -> list[Path]:
        return [self.path / Path(name).name for name in (MARKS, state.worksheet) if name]


def _read_state(file: Path) -> _State | None:
    if not file.exists():
        return None
    source = text.read(file)
    try:
        state = msgspec.json.decode(source.text, type=_State)
    except (msgspec.DecodeError, RecursionError):
        raise source.error("this is damaged. Give another folder to --out.") from None
    if state.format != 1:
        raise source.error("this is from a newer Wartable.")
    return state


def grade_class(
    programs: Sequence[Program],
    game: Game,
    rubric: Rubric,
    seed: int,
    pool: WorkerPool,
    progress: Progress,
) -> tuple[list[Mark], list[Files]]:
    """Each program's mark and feedback, on a pool that is open. All get the same seeds."""
    copies, marks, pages = copy_flags(programs, game), [], []
    for mark, files in pool.each(partial(_with_feedback, game.name, rubric, seed), programs):
        mark.flags += [f"borderline: {one.goal.name}" for one in mark.goals if one.is_borderline]
        mark.flags += [copies[mark.name]] if mark.name in copies else []
        marks.append(mark)
        pages.append(files)
        progress(1)
    return marks, pages


def _with_feedback(name: str, rubric: Rubric, seed: int, program: Program) -> tuple[Mark, Files]:
    game = find_game(name)
    mark, examples = grade_one(program, game, rubric, seed)
    return mark, feedback_files(mark, examples, program, game)


def findings(marks: Sequence[Mark], game: Game, rubric: Rubric, seed: int) -> Findings:
    """The table, the JSON and the CSV. Only the JSON holds the seed."""
    numbers = [str(number) for number in range(1, len(rubric.goals) + 1)]
    goals = TextTable(
        ["", "goal", "needs", "points"],
        [
            [number, goal.name, requirement(goal), str(goal.points)]
            for number, goal in zip(numbers, rubric.goals, strict=True)
        ],
        labels=3,
    )
    students = TextTable(
        ["student", "file", *numbers, "mark"],
        [[one.name, one.file, *map(_verdict, one.goals), str(one.mark)] for one in marks],
        labels=2,
    )
    notes = [f"{mark.name}: {'; '.join(told)}." for mark in marks if (told := _notes(mark))]
    if any(one.is_borderline for mark in marks for one in mark.goals):
        notes.append(f"? is borderline: {LOOKS[-1]} games did not settle it. The average decides.")
    data = {"game": game.name, "seed": str(seed), "students": list(map(_student, marks))}
    rows = [row for mark in marks for row in _rows(mark)]
    return Findings(
        f"{game.title} marks, out of {rubric.points}", [goals, students], data, rows, notes
    )


def _verdict(attempt: Attempt) -> str:
    return ("met" if attempt.is_met else "missed") + "?" * attempt.is_borderline


def _is_late(mark: Mark) -> bool:
    return bool(mark.student and mark.student.late)


def _notes(mark: Mark) -> list[str]:
    return [*["late"] * _is_late(mark), *filter(None, [printable(mark.fault)]), *mark.flags]


def _student(mark: Mark) -> dict[str, Any]:
    goals = [
        {
            "name": one.goal.name,
            "points": one.points,
            "out_of": one.goal.points,
            "met": one.is_met,
            "borderline": one.is_borderline,
            "measured": one.measured,
            "ci95": one.ci95,
            "games": one.games,
            "forfeits": one.forfeits,
        }
        for one in mark.goals
    ]
    return {
        "name": mark.name,
        "id": mark.id,
        "late": _is_late(mark),
        "mark": mark.mark,
        "out_of": mark.out_of,
        "goals": goals,
        "file": mark.file,
        "fault": printable(mark.fault),
        "flags": mark.flags,
    }


def _rows(mark: Mark) -> list[dict[str, object]]:
    """One for each member of a group."""
    people = [(one.name, one.id) for one in mark.student.members] if mark.student else []
    on_time = "no" if mark.student and mark.student.platform == "canvas" else ""  # else unknown
    first = {"mark": mark.mark, "late": "yes" if _is_late(mark) else on_time}
    last = {"flags": "; ".join(mark.flags), "fault": printable(mark.fault), "file": mark.file}
    taken = {"name", "id", *first, *last}
    goals = {
        f"goal: {one.goal.name}" if one.goal.name in taken else one.goal.name: one.points
        for one in mark.goals
    }
    return [
        {"name": name, "id": number, **first, **goals, **last}
        for name, number in people or [(mark.name, mark.id)]
    ]
