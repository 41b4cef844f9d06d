"""Compiles a Java bot, once. The classes are kept in the user's cache, by their sources' hash."""

import errno
import hashlib
import os
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from typing import Any

from platformdirs import user_cache_path

from wartable.engine.errors import printable
from wartable.programs import runtimes, sandbox, sources
from wartable.programs.program import MachineFault, Program
from wartable.programs.runtimes import Runtime
from wartable.programs.scratch import check_room, disk_faults, new_folder

HOST_SOURCES = Path(__file__).with_name("java_host")
COMPILE_SECONDS = 120
OUTPUT_KEPT = 4000  # characters

# Through `java`, since the `javac` on the path may be of another version.
_COMPILER = (
    *("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-Duser.language=en"),
    *("-m", "jdk.compiler/com.sun.tools.javac.Main", "-encoding", "UTF-8", "-proc:none", "-nowarn"),
    "-g",  # so that a NullPointerException names its variable
)
# The JVM can print warnings about its performance file on stdout, so that file is turned off.
_RUNTIME = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8")
_FOR_HOST = (
    *(f"--add-opens=java.base/java.{one}=ALL-UNNAMED" for one in ("lang", "util")),  # to seed
    "-XX:-OmitStackTraceInFastThrow",
    *("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"),  # to find a slow loop
)


class NotCompiled(Exception):
    """The message completes a sentence that starts with the bot's name."""

    output = ""


class SlowToCompile(NotCompiled):
    pass


def source_root(file: Path, package: str) -> Path:
    """The folder that holds the file's packages."""
    parts = tuple(package.split(".")) if package else ()
    is_in_place = parts and file.parent.parts[-len(parts) :] == parts
    return file.parents[len(parts)] if is_in_place else file.parent


def prepared(program: Program) -> tuple[tuple[str, ...], list[Path]]:
    """A program's full command, and its class path. A Java program is compiled first."""
    if not program.java_files:
        return program.command, []
    jdk, is_confined = runtimes.jdk(program.name), sandbox.confines(program)
    paths, main = _build(program.java_files, program.digest, jdk, is_confined, program.is_function)
    heap = f"-Xmx{program.limits.heap_megabytes}m"
    classes, *libraries = map(str, paths)
    if program.is_function:
        host = ("-cp", os.pathsep.join(libraries), "wartable.Host")
        return ("java", heap, *_RUNTIME, *_FOR_HOST, *host, classes, main), paths
    return ("java", heap, *_RUNTIME, "-cp", os.pathsep.join([classes, *libraries]), main), paths


@cache
def _build(
    files: tuple[str, ...], digest: str, jdk: Runtime, is_confined: bool, is_function: bool
) -> tuple[list[Path], str]:
    """The class path and the main class. `digest` makes the cache notice edited files."""
    paths = [Path(file) for file in files]
    if is_confined and (link := next((one for one in paths if one.is_symlink()), None)):
        raise NotCompiled(f"has {printable(link.name)} as a link. Put the file itself there")
    jars = [path for path in paths if path.suffix.lower() != ".java"]  # or resource folders
    try:
        texts = dict(_staged(path) for path in paths if path not in jars)
        contents = [hashlib.sha256(jar.read_bytes()).digest() for jar in jars if jar.is_file()]
    except OSError as error:
        raise NotCompiled(f"could not be compiled: {error.strerror}") from None
    host = [_host(jdk)] if is_function else []
    seeded = {name: sources.with_seeds(text) for name, text in texts.items()} if host else texts
    classes, jars = _place_for(jdk, seeded, contents, host), [*host, *jars]
    with disk_faults():
        if seeded != texts and not classes.is_dir():
            with suppress(NotCompiled):  # an error must quote the code as its author wrote it
                _compile(jdk, seeded, jars, classes, is_confined)
        if not classes.is_dir():
            _compile(jdk, texts, jars, classes, is_confined)
    entry = sources.read_source(paths[0])
    named = entry.choose_type if is_function else entry.main_type
    main = [entry.package, named or Path(next(iter(texts))).stem]
    return [classes, *jars], ".".join(filter(None, main))


@cache
def _host(jdk: Runtime) -> Path:
    """The classes of the host and the views, which all bots share."""
    from wartable.programs.java_views import java_sources

    texts = {file.name: file.read_text("utf-8") for file in sorted(HOST_SOURCES.glob("*.java"))}
    texts |= java_sources()
    classes = _place_for(jdk, texts)
    if not classes.is_dir():
        try:
            with disk_faults():
                _compile(jdk, texts, [], classes, is_confined=False)
        except NotCompiled as failure:
            raise MachineFault(f"Wartable's own Java code {failure}.") from None
    return classes


def _place_for(jdk: Runtime, *inputs: object) -> Path:
    key = ascii([*inputs, jdk.executable, jdk.files[0].stat().st_mtime])
    return _cache_folder() / hashlib.sha256(key.encode()).hexdigest()[:32]


def _staged(file: Path) -> tuple[str, str]:
    """The path that the compiler expects for a file, even a renamed one, and the file's text."""
    source = sources.read_source(file)
    is_well_named = file.stem.isidentifier() and file.stem.isascii()
    name = source.public_type or (file.stem if is_well_named else [*source.types, "Main"][0])
    return str(Path(*source.package.split("."), f"{name}.java")), sources.decoded(file.read_bytes())


@cache
def _cache_folder() -> Path:
    folder = user_cache_path("wartable", appauthor=False) / "java"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else new_folder()


def _compile(
    jdk: Runtime, texts: dict[str, str], jars: list[Path], classes: Path, is_confined: bool
) -> None:
    """A jar can hold a plug-in that the compiler runs, so the compiler is confined as a bot is."""
    with tempfile.TemporaryDirectory(dir=classes.parent) as work:
        for name, text in texts.items():
            _write_source(Path(work, name), text)
        (draft := Path(work, ".classes")).mkdir()
        places = ("-d", draft.name, "-cp", os.pathsep.join([draft.name, *map(str, jars)]))
        words = [jdk.executable, *_COMPILER, *places, *texts]
        options: dict[str, Any] = {"cwd": work, "stdin": DEVNULL, "stdout": PIPE, "stderr": STDOUT}
        if is_confined:
            compiler = sandbox.start(words, draft, [work, *jars, *jdk.files], {}, **options)
        else:
            compiler = subprocess.Popen(words, **options)
        with compiler:
            try:
                output = compiler.communicate(timeout=COMPILE_SECONDS)[0]
            except subprocess.TimeoutExpired:
                raise SlowToCompile(f"took more than {COMPILE_SECONDS} s to compile") from None
            finally:
                compiler.kill()
        if compiler.returncode:
            check_room(work)
            raise _failure(output.decode("utf-8", "replace"), compiler.returncode)
        with suppress(OSError):  # another process has just done the same
            draft.rename(classes)


def _write_source(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:  # the one cause that the source can give
            raise
        raise NotCompiled(f"could not be compiled: {error.strerror}") from None


def _failure(output: str, status: int) -> Exception:
    if status < 0 or "Error occurred during initialization" in output:
        return MachineFault(f"Java's compiler could not run: {printable(output[:200] or 'killed')}")
    lines = output.strip().splitlines() or ["the compiler gave no reason"]
    first = next((line for line in lines if "error: " in line), lines[0])
    failure = NotCompiled(f"does not compile: {printable(first[:200])}")
    failure.output = output[:OUTPUT_KEPT]
    return failure
