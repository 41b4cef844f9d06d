"""Makes one student's file, folder or zip into a program."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wartable.engine.errors import printable
from wartable.programs import java, sources
from wartable.programs.pool import stop_bots_first_at_exit
from wartable.programs.program import Limits, Program
from wartable.programs.scratch import new_folder
from wartable.programs.sources import JAVA, JAVASCRIPT, PYTHON, language
from wartable.submissions import archives
from wartable.submissions.archives import BadSubmission, Member, Usage, is_zip, readable
from wartable.submissions.project import Project, files_in

HOST = str(Path(java.__file__).with_name("host.py"))


def of_command(name: str, words: Sequence[str], limits: Limits) -> Program:
    digest = command_digest(words, Path.cwd())
    files = [Path(word).resolve() for word in words if os.path.isfile(word)]  # noqa: PTH113 (it never raises)
    helpers = [one for file in files for one in _project_around(file).with_helpers(file)[1:]]
    return Program(
        name,
        tuple(words),
        str(Path.cwd()),
        limits,
        digest=_digest(helpers, None, digest),
    )


def of_path(name: str, path: Path, limits: Limits, classroom: Path | None = None) -> Program:
    """In a `classroom` folder, a file has no helpers, and the caller must call `compiled`."""
    path = path.resolve()
    try:
        program = _of_path(name, path, limits, classroom)
        program = replace(program, origin=path)
    except BadSubmission as refusal:
        program = _unusable(name, limits, str(refusal))
    except OSError as error:
        program = _unusable(name, limits, f"cannot be read: {error.strerror}")
    return program if classroom else compiled(program)


def of_members(
    name: str, members: Sequence[Member], limits: Limits, scratch: Path, usage: Usage
) -> Program:
    """The bot runs from a copy inside `scratch`. Its fingerprint covers its data files too."""
    root = Path(tempfile.mkdtemp(dir=scratch))
    stop_bots_first_at_exit()
    try:
        complaints = archives.unpack(members, root, usage)
    except BadSubmission as refusal:
        return _unusable(name, limits, str(refusal))
    project = Project(root, files_in(root))
    program = _of_project(name, project, limits, scratch)
    if program.problem and complaints:
        program = replace(program, problem=complaints[0])
    return replace(program, digest=_digest(project.files, root))


def compiled(program: Program) -> Program:
    """Compiles a Java program. If that fails, the result has a `problem` and no command."""
    try:
        java.command(program)
    except java.NotCompiled as failure:
        return replace(program, command=(), problem=str(failure), compiler_output=failure.output)
    return program


def _of_path(name: str, path: Path, limits: Limits, classroom: Path | None) -> Program:
    if path.is_dir():
        project = Project(path, files_in(path))
        program = _of_project(name, project, limits, classroom)
        is_packed = program.problem and any(is_zip(one.name) for one in project.files)
        if is_packed or _node_cannot_open(program):
            with archives.members_of(path) as members:
                return of_members(name, members, limits, new_folder(), Usage())
        return replace(program, digest=_digest(project.sources, path))
    files = [path]
    if not is_zip(path.name):
        if not sources.is_runnable(path):
            shown = printable(readable(path.name))
            raise BadSubmission(
                f"has nothing to run: {shown} is not a .py, .js, .java or executable file"
            )
        project = Project(None, files) if classroom else _project_around(path)
        program, files = (
            _starting_at(path, name, project, limits, classroom),
            project.with_helpers(path),
        )
        if not _node_cannot_open(program):
            return replace(program, digest=_digest(files, None))
    top = Path(os.path.commonpath([one.parent for one in files]))
    members = [
        Member(tuple(map(readable, one.relative_to(top).parts)), one.stat().st_size, one.read_bytes)
        for one in files
    ]
    return of_members(name, members, limits, new_folder(), Usage())


def _project_around(file: Path) -> Project:
    """A file that is given alone may use the files beside it as helpers."""
    if language(file) != JAVA:
        return Project(file.parent, [file])
    package = sources.read_source(file).package
    root = java.source_root(file, package)
    files = files_in(root) if package else sorted(root.glob("*.java"))
    return Project(root, [one for one in files if language(one) == JAVA] or [file])


def _node_cannot_open(program: Program) -> bool:
    """Node cannot open a path that is not UTF-8, so such a bot runs from a copy."""
    path = program.command[-1] if program.command[:1] == ("node",) else ""
    return path.encode("utf-8", "replace").decode() != path


def _of_project(name: str, project: Project, limits: Limits, classroom: Path | None) -> Program:
    try:
        return _starting_at(project.entry(), name, project, limits, classroom)
    except BadSubmission as refusal:
        return _unusable(name, limits, str(refusal))


def _starting_at(
    entry: Path, name: str, project: Project, limits: Limits, classroom: Path | None
) -> Program:
    shown = project.shown(entry)
    program = Program(name, (str(entry),), str(entry.parent), limits, entry=shown)
    if language(entry) == PYTHON:
        is_function = not project.reads_stdin(entry)
        places = [str(one or "") for one in (entry, project.root, classroom)]
        command = (sys.executable, "-P", HOST, "function" if is_function else "program", *places)
        return replace(program, command=command, is_function=is_function)
    if language(entry) == JAVASCRIPT:
        heap = f"--max-old-space-size={limits.heap_megabytes}"
        return replace(program, command=("node", heap, str(entry)))
    if language(entry) == JAVA:
        source = project.read(entry)
        if not source.defines_entry:
            raise BadSubmission(f"has nothing to run: {shown} has no main method")
        jars = [one for one in project.files if one.suffix == ".jar"]
        return replace(
            program,
            command=("java",),
            folder=str(java.source_root(entry, source.package)),
            java_files=tuple(map(str, [*project.with_helpers(entry), *jars])),
        )
    return program


def _unusable(name: str, limits: Limits, problem: str) -> Program:
    return Program(
        name,
        (),
        "",
        limits,
        problem=problem,
        digest=_digest([], None),
    )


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
