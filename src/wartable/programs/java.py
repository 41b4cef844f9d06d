"""Compiles a Java bot, once. The classes are kept in the user's cache, by their sources' hash."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from wartable.engine.errors import printable
from wartable.programs import sources
from wartable.programs.program import Program
from wartable.programs.scratch import new_folder

COMPILE_SECONDS = 120
OUTPUT_KEPT = 4000  # characters

# Through `java`, since the `javac` on the path may be of another version.
_COMPILER = (
    *("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Duser.language=en"),
    *("-m", "jdk.compiler/com.sun.tools.javac.Main", "-encoding", "UTF-8", "-proc:none", "-nowarn"),
)
# The JVM can print warnings about its performance file on stdout, so that file is turned off.
_RUNTIME = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8")


class NotCompiled(Exception):
    """The message completes a sentence that starts with the bot's name."""

    output = ""


def source_root(file: Path, package: str) -> Path:
    """The folder that holds the file's packages."""
    parts = tuple(package.split(".")) if package else ()
    is_in_place = parts and file.parent.parts[-len(parts) :] == parts
    return file.parents[len(parts)] if is_in_place else file.parent


def command(program: Program) -> tuple[str, ...]:
    """The full command that starts a program. A Java program is compiled first."""
    if not program.java_files:
        return program.command
    try:
        class_path, main = _build(program.java_files, program.digest)
    except OSError as error:
        raise NotCompiled(f"could not be compiled: {error.strerror}") from None
    return ("java", f"-Xmx{program.limits.heap_megabytes}m", *_RUNTIME, "-cp", class_path, main)


@cache
def _build(files: tuple[str, ...], digest: str) -> tuple[str, str]:
    """The class path and the main class. `digest` makes the cache notice edited files."""
    if (java := shutil.which("java")) is None:
        raise NotCompiled("needs Java, which is not installed. Install a JDK, version 11 or later")
    jars = [file for file in files if file.endswith(".jar")]
    texts = dict(_staged(Path(file)) for file in files if file not in jars)
    compiler = Path(java).resolve()
    key = ascii([texts, [Path(jar).name for jar in jars], compiler, compiler.stat().st_mtime])
    classes = _cache_folder() / hashlib.sha256(key.encode()).hexdigest()[:32]
    if not classes.is_dir():
        _compile(java, texts, jars, classes)
    entry = sources.read_source(Path(files[0]))
    main = [entry.package, entry.main_type or Path(next(iter(texts))).stem]
    return os.pathsep.join([str(classes), *jars]), ".".join(filter(None, main))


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


def _compile(java: str, texts: dict[str, str], jars: list[str], classes: Path) -> None:
    with tempfile.TemporaryDirectory(dir=classes.parent) as work:
        for name, text in texts.items():
            Path(work, name).parent.mkdir(parents=True, exist_ok=True)
            Path(work, name).write_text(text, "utf-8")
        (draft := Path(work, ".classes")).mkdir()
        places = ("-d", draft.name, "-cp", os.pathsep.join([draft.name, *jars]))
        try:
            ran = subprocess.run(
                [java, *_COMPILER, *places, *texts],
                cwd=work,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=COMPILE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise NotCompiled(f"took more than {COMPILE_SECONDS} s to compile") from None
        if ran.returncode:
            raise _failure(ran.stdout.decode("utf-8", "replace"))
        with suppress(OSError):  # another process has just done the same
            draft.rename(classes)


def _failure(output: str) -> NotCompiled:
    errors = [line for line in output.splitlines() if ": error: " in line]
    failure = NotCompiled(
        f"does not compile: {printable(errors[0][:200])}"
        if errors
        else "could not be compiled. Install a JDK, version 11 or later, and not only a JRE"
    )
    failure.output = output[:OUTPUT_KEPT]
    return failure
