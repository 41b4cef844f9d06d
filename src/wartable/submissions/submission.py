"""Makes one student's file, folder or zip into a program."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wartable.engine.errors import printable
from wartable.programs import java, sources
from wartable.programs.player import stop_bots_first_at_exit
from wartable.programs.program import NODE_HOST, PYTHON_HOST, Limits, Program
from wartable.programs.scratch import new_folder
from wartable.programs.sources import JAVA, JAVASCRIPT, PYTHON, language
from wartable.submissions import archives, scripts
from wartable.submissions.archives import BadSubmission, Member, Usage, is_zip, readable
from wartable.submissions.project import Project, files_in

RESULTS = ("tournament.json", "marks.csv")  # either one shows that a folder holds results
# The host loads modules itself. The signal is how the referee asks where a slow bot is.
_NODE_FLAGS = ("--experimental-vm-modules", "--no-warnings", "--trace-sigint")


def of_command(name: str, words: Sequence[str], limits: Limits) -> Program:
    files = [Path(word).resolve() for word in words if os.path.isfile(word)]  # noqa: PTH113 (it never raises)
    helpers = [one for file in files for one in _project_around(file).with_helpers(file)[1:]]
    digest = _digest(helpers, None, command_digest(words, Path.cwd()))
    return Program(name, tuple(words), str(Path.cwd()), limits, digest=digest)


def of_path(
    name: str, path: Path, limits: Limits, classroom: Path | None = None, chosen: str = ""
) -> Program:
    """In a `classroom` folder, a file has no helpers, and the caller must call `compiled`.

    `chosen` names the file to run, if that is not left to us.
    """
    path = path.resolve()
    try:
        program = _of_path(name, path, limits, classroom, chosen)
        program = replace(program, origin=None if chosen else path)
    except (BadSubmission, OSError) as error:
        program = _unusable(name, limits, error)
    return program if classroom else compiled(program)


def of_members(
    name: str,
    members: Sequence[Member],
    limits: Limits,
    scratch: Path,
    usage: Usage,
    chosen: str = "",
) -> Program:
    """The bot runs from a copy inside `scratch`. Its fingerprint covers its data files too."""
    try:
        root = Path(tempfile.mkdtemp(dir=scratch))
    except OSError as error:
        archives.check_disk(error)
        raise
    stop_bots_first_at_exit()
    try:
        complaints = archives.unpack(members, root, usage)
        digest = _digest(files := files_in(root), root)
        originals = scripts.convert(files)
    except (BadSubmission, OSError) as error:
        return _unusable(name, limits, error)
    project = Project(root, files_in(root), originals)
    program = _of_project(name, project, limits, scratch, chosen, digest)
    if program.problem and complaints:
        program = replace(program, problem=complaints[0])
    return program


def compiled(program: Program) -> Program:
    """Compiles a Java program. If that fails, the result has a `problem` and no command."""
    try:
        java.prepared(program)
    except java.NotCompiled as failure:
        return replace(program, command=(), problem=str(failure), compiler_output=failure.output)
    return program


def _of_path(name: str, path: Path, limits: Limits, classroom: Path | None, chosen: str) -> Program:
    if path.is_dir():
        return _of_folder(name, path, limits, classroom, chosen)
    files = [path]
    if not is_zip(path.name):
        if not (sources.is_runnable(path) or scripts.needs_converting(path)):
            shown = printable(readable(path.name))
            raise BadSubmission(
                f"has nothing to run: {shown} is not a .py, .js, .java or executable file"
            )
        project = Project(None, files) if classroom else _project_around(path)
        files = project.with_helpers(path)
        if not any(map(scripts.needs_converting, files)):
            if chosen:
                Project(None, [path]).named(chosen, name)
            program = _starting_at(path, name, project, limits, classroom)
            if not _node_cannot_open(program):
                own = tuple(map(str, [*files, *([] if classroom else _data_beside(path, project))]))
                return replace(program, digest=_digest(files, None), own_files=own)
        files += [] if classroom else [one for one in _data_beside(path, project) if one.is_file()]
    top = Path(os.path.commonpath([one.parent for one in files]))
    members = [
        Member(tuple(map(readable, one.relative_to(top).parts)), one.stat().st_size, one.read_bytes)
        for one in files
    ]
    return of_members(name, members, limits, new_folder(), Usage(), chosen)


def _of_folder(
    name: str, path: Path, limits: Limits, classroom: Path | None, chosen: str
) -> Program:
    """It runs where it is, unless some of its files must first be unpacked or converted."""

    def copied() -> Program:
        with archives.members_of(path) as members:
            return of_members(name, members, limits, new_folder(), Usage(), chosen)

    project = Project(path, files_in(path))
    digest = _digest(project.sources, path)
    has_zip = any(is_zip(one.name) for one in project.files)
    unconverted = list(filter(scripts.needs_converting, project.files))
    program = _of_project(name, project, limits, classroom, "", digest)
    if chosen and not (has_zip or unconverted):
        program = _of_project(name, project, limits, classroom, chosen, digest)
    elif chosen or (program.problem and has_zip):
        return copied()
    if _node_cannot_open(program):
        return copied()
    if not unconverted:
        return program
    copy = copied()
    if copy.problem and not program.problem:
        return program
    is_needed = any(project.is_needed(one) for one in unconverted)
    if is_needed or copy.entry != program.entry:
        return replace(copy, digest=_digest(unconverted, path, digest))
    return replace(program, other_entries=copy.other_entries)


def _project_around(file: Path) -> Project:
    """A file that is given alone may use the files beside it as helpers."""
    if language(file) != JAVA:
        return Project(file.parent, [file])
    package = sources.read_source(file).package
    root = java.source_root(file, package)
    files = files_in(root) if package else sorted(root.glob("*.java"))
    return Project(root, [one for one in files if language(one) == JAVA] or [file])


def _data_beside(entry: Path, project: Project) -> list[Path]:
    """What a file that is given alone names as its data. Other bots and results are never that."""
    code, root = project.with_helpers(entry), project.root or entry.parent
    named = {path.removeprefix("./") for one in code for path in project.read(one).paths}
    tops = {path.partition("/")[0] for path in named} - {".", ".."}
    found = [one for one in (root / "node_modules",) if language(entry) == JAVASCRIPT]
    for folder in {root, *(one.parent for one in code)}:
        for top in sorted(folder.iterdir()):
            # A name such as "level_" may be completed when the bot runs.
            stems = (one for one in tops if one.endswith(("_", "-")))
            if top.name in tops or top.stem in tops or top.name.startswith(tuple(stems)):
                files = files_in(top) if top.is_dir() else [top]
                if not any(map(_is_not_data, files)):
                    found += files
    return [one for one in found if one.exists()]


def _is_not_data(file: Path) -> bool:
    is_results = file.name in RESULTS or any(file.with_name(one).exists() for one in RESULTS)
    return is_results or is_zip(file.name) or sources.is_runnable(file)


def _node_cannot_open(program: Program) -> bool:
    """Node cannot open a path that is not UTF-8, so such a bot runs from a copy."""
    path = program.command[-1] if program.command[:1] == ("node",) else ""
    return path.encode("utf-8", "replace").decode() != path


def _of_project(
    name: str, project: Project, limits: Limits, classroom: Path | None, chosen: str, digest: str
) -> Program:
    """The fingerprint names the entry only if it is not simply the file that we would run."""
    entry = usual = None
    with suppress(BadSubmission):
        usual = project.entry()
    try:
        entry = project.named(chosen, name) if chosen else usual or project.entry()
        program = _starting_at(entry, name, project, limits, classroom)
    except BadSubmission as refusal:
        program = _unusable(name, limits, refusal)
    if entry and (entry != usual or entry in project.originals):
        digest = _digest([], None, digest + project.shown(entry))
    others = project.other_entries(entry)
    program = replace(program, other_entries=others, own_files=(str(project.root),), digest=digest)
    if not (entry and program.command):
        return program
    return replace(program, folder=str(project.working_folder(entry, Path(program.folder))))


def _starting_at(
    entry: Path, name: str, project: Project, limits: Limits, classroom: Path | None
) -> Program:
    shown = project.shown(entry)
    is_function = project.is_function(entry)
    program = Program(
        name, (str(entry),), str(entry.parent), limits, entry=shown, is_function=is_function
    )
    if language(entry) == PYTHON:
        places = [str(one or "") for one in (entry, project.root, classroom)]
        command = (
            sys.executable,
            "-P",
            PYTHON_HOST,
            "function" if is_function else "program",
            *places,
        )
        return replace(program, command=command)
    if language(entry) == JAVASCRIPT:
        heap = f"--max-old-space-size={limits.heap_megabytes}"
        host = (*_NODE_FLAGS, NODE_HOST) if is_function else ()
        return replace(program, command=("node", heap, *host, str(entry)))
    if language(entry) == JAVA:
        source = project.read(entry)
        if not (source.has_main or is_function):
            raise BadSubmission(f"has nothing to run: {shown} has no main method")
        used = project.with_helpers(entry)
        own = [one for one in used[1:] if not (is_function and project.is_support(one))]
        jars = [one for one in project.files if one.suffix == ".jar"]
        jars += project.resource_folders(entry)
        return replace(
            program,
            command=("java",),
            folder=str(java.source_root(entry, source.package)),
            java_files=tuple(map(str, [entry, *own, *jars])),
        )
    return program


def _unusable(name: str, limits: Limits, error: BadSubmission | OSError) -> Program:
    archives.check_disk(error)
    problem = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
    return Program(name, (), "", limits, problem=problem, digest=_digest([], None))


def command_digest(words: Sequence[str], folder: Path) -> str:
    """A hash of the words, with the contents of those that name files."""
    digest = hashlib.sha256()
    for word in words:
        is_own = word != sys.executable and os.path.isfile(folder / word)  # noqa: PTH113 (it never raises)
        digest.update((folder / word).read_bytes() if is_own else os.fsencode(Path(word).name))
    return digest.hexdigest()[:16]


def _digest(files: Iterable[Path], root: Path | None, start: str = "") -> str:
    """A hash of the files' contents and, if there is a root, their paths relative to it."""
    digest = hashlib.sha256(start.encode())
    for file in files:
        place = readable(file.relative_to(root).as_posix()) if root else ""
        digest.update(place.encode() + b"\0" + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
