"""The command that marks a class."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wartable.cli import flags
from wartable.cli.flags import app, with_flags
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import Game
from wartable.engine.registry import open_game
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Program
from wartable.submissions.corrections import KeptCorrections


def _option(flag: str, words: str, metavar: str = "FILE") -> object:
    return typer.Option(flag, metavar=metavar, help=words)


@app.command(epilog="Example: wartable grade GAME --bots export.zip --out marks")
@with_flags(programs=flags.programs)
def grade(
    programs: dict[str, Program],
    name: flags.GameName,
    out: Annotated[
        Path | None, _option("--out", "Write the marks and the feedback in this folder.", "DIR")
    ] = None,
    rubric_file: Annotated[
        Path | None, _option("--rubric", "Read the rules and the goals from this file.")
    ] = None,
    worksheet: Annotated[
        Path | None,
        _option("--worksheet", "Fill in a copy of this Moodle worksheet or Canvas gradebook."),
    ] = None,
    assignment: Annotated[
        str | None, _option("--assignment", "The column to fill in a Canvas gradebook.", "NAME")
    ] = None,
    gradescope: Annotated[
        Path | None, _option("--gradescope", "Write an autograder for Gradescope.", "FILE.zip")
    ] = None,
    show: Annotated[
        str | None, _option("--show", "Print the game's own `handout` or `rubric`.", "WHAT")
    ] = None,
    seed: flags.SeedText = None,
    workers: flags.Workers = None,
    as_json: flags.AsJson = False,
) -> None:
    """Give each student's bot a mark.

    Every bot plays the same games against built-in opponents, and earns the points of each goal
    that it meets. Leave out --seed, and Wartable picks one that nobody can guess.
    """
    from wartable.classroom.rubric import load_rubric

    game = open_game(name)
    if [bool(show), bool(gradescope), bool(programs or out or worksheet)].count(True) != 1:
        raise BadInput("Give one of these: --bots EXPORT with --out DIR, --gradescope or --show.")
    if assignment and not worksheet:
        raise BadInput("--assignment names a column of a gradebook, so give --worksheet too.")
    if show:
        if rubric_file:
            raise BadInput("--show prints the game's own files, so leave out --rubric.")
        print(_own_text(game, show), end="")
        return
    rubric = load_rubric(game, rubric_file)
    if gradescope:
        from wartable.classroom.gradescope import write_zip

        write_zip(game, rubric, gradescope, None if seed is None else checked_seed(seed))
        _say(f"Wrote {gradescope}. It holds the seed, so do not give it to students.")
        return
    if not (programs and out):
        raise BadInput("Give the students' work with --bots EXPORT, and a folder with --out DIR.")

    from wartable.classroom import feedback, grading, worksheets
    from wartable.runs.pool import WorkerPool, progress_bar
    from wartable.runs.report import Output

    entrants = list(programs.values())
    sheet = worksheets.read(worksheet, assignment) if worksheet else None
    if sheet:
        sheet.check(entrants)
    folder = grading.MarksFolder(out, game, seed, worksheet)
    corrections = KeptCorrections(out, programs)
    if (stale := folder.old_worksheet) and not worksheet:
        _say(f"Removing the old {stale}. Add --worksheet to fill it in again.")
    folder.claim()
    corrections.save()
    with WorkerPool(workers) as pool, progress_bar(len(entrants), "bots") as progress:
        marks, pages = grading.grade_class(entrants, game, rubric, folder.seed, pool, progress)
    findings = grading.findings(marks, game, rubric, folder.seed)
    # A byte order mark tells Excel that the file is UTF-8.
    folder.write(grading.MARKS, findings.csv().encode("utf-8-sig", "replace"))
    uploads = feedback.deliver(dict(enumerate(entrants)), pages, out, folder.write)
    Output(as_json, False, None).print(findings)
    _say(f"The marks and each student's feedback are in {out}.")
    if sheet and worksheet:
        filled = folder.write(worksheet.name, sheet.filled(marks))
        for note in sheet.notes(marks):
            _say(note)
        _say(f"Import {filled} into your gradebook, before you upload any feedback.")
    for line in uploads:
        _say(line)


def _own_text(game: Game, what: str) -> str:
    from wartable.classroom.rubric import load_rubric, own_file

    names = {"handout": "handout.md", "rubric": "rubric.toml"}
    if what not in names:
        raise BadInput("Give --show handout or --show rubric.")
    if file := own_file(game, names[what]):
        return file.read_text("utf-8")
    if what == "handout":
        raise BadInput(f"{game.title} has no handout. Its goals are in --show rubric.")
    return load_rubric(game).toml(game)


def _say(words: str) -> None:
    print(printable(words), file=sys.stderr)
