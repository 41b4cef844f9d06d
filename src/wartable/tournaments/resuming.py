"""Fits a command to the tournament that its folder already holds, or says why it does not fit."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from wartable.config.option_text import as_typed
from wartable.engine.errors import BadInput, printable
from wartable.engine.options import plain
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Program
from wartable.runs.variants import Baseline
from wartable.submissions import released, sources, submission
from wartable.submissions.archives import is_zip, readable
from wartable.tournaments.terms import Terms
from wartable.words import listed

NAMES_SHOWN = 5


def resumed(base: Baseline, old: Terms) -> Baseline:
    """The same command, with the seed, rules version and bots' names that `old` began with."""
    if old.game == base.settings.game.name:
        base = replace(base, settings=replace(base.settings, game=old.definition))
    programs = [entrant for one in base.programs.values() for entrant in _as_entered(one, old)]
    if len({one.name for one in programs}) == len(programs):
        base = replace(base, programs={one.name: one for one in programs})
    return base if base.seed_was_given else replace(base, seed=checked_seed(old.seed))


def entered_by_file(programs: Iterable[Program], old: Terms) -> list[str]:
    """The students who have a separate entrant for each file, as format 1 gave them."""
    return [one.name for one in programs if len(_entered_uploads(one, old)) > 1]


def check_same_tournament(old: Terms, new: Terms, folder: str) -> None:
    if differences := _differences(old, new):
        raise BadInput(
            f"{folder} holds a tournament that differs in its {listed(differences)}. "
            f"It began with {_flags(old)}. "
            "Repeat those to resume it, or give another folder to --out."
        )
    if missing := [name for name in old.players if name not in new.players]:
        raise BadInput(
            f"{folder} holds a tournament with {some_of(missing)}, whom this command leaves out. "
            "Give all its players to resume it, or give another folder to --out."
        )


def some_of(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return printable(listed([*names[:NAMES_SHOWN], f"{more} more"] if more > 1 else names))


def _as_entered(program: Program, old: Terms) -> list[Program]:
    """A student keeps the name that they entered under, even if a namesake joins."""
    student = program.student
    if student is None:
        return [program]
    for name, known in old.students.items():
        if student.id and known.id == student.id:
            return [replace(program, name=name)]
    # Format 1 knew nothing of exports: each file or subfolder was a bot, named after itself.
    entered = _entered_uploads(program, old)
    with_code = [path for path in program.uploads if _may_hold_code(path)]
    if len(entered) > 1:
        names = {path: entered.get(path, readable(path.name)) for path in with_code}
        return [
            submission.compiled(submission.of_path(name, path, program.limits, path.parent))
            for path, name in names.items()
        ]
    for path, name in entered.items():
        is_same_code = with_code == [path]
        digest = released.of_path(path) if is_same_code else ""
        return [replace(program, name=name, released_digest=digest)]
    return [replace(program, name=_name_in(old, Path(student.source)) or program.name)]


def _entered_uploads(program: Program, old: Terms) -> dict[Path, str]:
    """Those of a student's uploads that are entrants of their own, with their names."""
    uploads = filter(_may_hold_code, program.uploads)
    return {path: name for path in uploads if (name := _name_in(old, path))}


def _name_in(old: Terms, upload: Path) -> str | None:
    names = (printable(readable(name)).strip() for name in (upload.name, upload.stem))
    return next((name for name in names if name in old.bots), None)


def _may_hold_code(upload: Path) -> bool:
    return upload.is_dir() or is_zip(upload.name) or sources.is_runnable(upload)


def _flags(terms: Terms) -> str:
    changes = [
        (name, as_typed(getattr(terms.experiment.options, name)))
        for name in terms.experiment.changes()
    ]
    flags = [f"{terms.game} --games {terms.games} --seed {terms.seed}"]
    flags += [f"--set {name}={'...' if typed is None else typed}" for name, typed in changes]
    return printable(" ".join(flags))


def _differences(old: Terms, new: Terms) -> list[str]:
    """An option or a limit that was added after the folder was made does not count."""
    if old.game != new.game:
        return ["game"]
    limits = [
        (old.limits or {}).get(name, value) == value for name, value in (new.limits or {}).items()
    ]
    same = {
        "seed": old.seed == new.seed,
        "number of games": old.games == new.games,
        "rival": old.rival == new.rival,
        "limits": all(limits),
        "options": plain(old.experiment.options) == plain(new.experiment.options),
    }
    return [name for name, is_same in same.items() if not is_same]
