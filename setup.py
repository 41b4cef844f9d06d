"""Compiles the engine's core and the games' rules with mypyc, where a C compiler exists."""

import os
import sys
from pathlib import Path

from mypyc.build import mypycify
from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MARK = "# mypyc: compile"
INLINING = (
    "early-inlining-insns=14",
    "inline-min-speedup=15",
    "max-inline-insns-auto=200",
    "inline-unit-growth=120",
)
# Generated code checks every index and every call. Unless the C compiler is told that errors are
# rare, it takes the code after many checks for seldom reached, and neither inlines nor tunes it.
RARE_ERRORS = """
struct _object;
__attribute__((cold)) void PyErr_SetNone(struct _object *);
__attribute__((cold)) void PyErr_SetString(struct _object *, const char *);
"""
# Compiled code needs no other package's types. With NumPy and JAX installed, reading them takes
# longer than the rest of the build.
CHECKING = (
    "--config-file=",
    "--no-site-packages",
    "--ignore-missing-imports",
    "--follow-imports=silent",
)
# An installer runs this file three times, and only the last run needs the slow translation.
IS_BUILDING = {"egg_info", "dist_info", "sdist"}.isdisjoint(sys.argv)
PROBE = "#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n"


def announce(news: str) -> None:
    """tools/progress.py follows the build by these lines."""
    print(news, file=sys.stderr, flush=True)


def has_compiler() -> bool:
    """Builds an empty extension, so that nobody waits for C that cannot be compiled."""
    source = Path("build", "probe", "probe.c")
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(PROBE, "utf-8")
    command = build_ext(Distribution({"ext_modules": [Extension("probe", [str(source)])]}))
    command.build_lib = command.build_temp = str(source.parent)
    command.force = True
    command.ensure_finalized()
    try:
        command.run()
    except (BaseError, CCompilerError) as error:
        announce(f"Wartable will run interpreted: {error}")
        return False
    return True


def marked_sources() -> list[str]:
    sources = sorted(Path("src").rglob("*.py"))
    return [str(path) for path in sources if path.read_text("utf-8").startswith(MARK)]


def unix_flags() -> list[str]:
    """For gcc and clang, which ignores `--param`. MSVC 2022 fuses no arithmetic unasked."""
    rare_errors = Path("build", "rare_errors.h")
    rare_errors.write_text(RARE_ERRORS, "utf-8")
    return [
        "-fvisibility=hidden",  # lets calls inline
        "-ffp-contract=off",  # unfused arithmetic matches the interpreter's
        *(f"--param={name}" for name in INLINING),
        *("-include", str(rare_errors)),
        "--param=builtin-expect-probability=100",
        # Looking for warnings in generated code is slow, and mypyc makes any that it finds fatal.
        "-w",
        # Wide loads of fields that were just stored one by one stall every roll of the dice.
        "-fno-tree-slp-vectorize",
    ]


def translated() -> list[Extension]:
    announce("Translating Wartable into C")
    # mypyc names the same Extension class by another path.
    extensions: list[Extension] = mypycify(  # type: ignore[assignment]
        [*CHECKING, *marked_sources()],
        group_name="wartable.native",
        opt_level="2",  # of what 3 adds, only the inlining helps
        debug_level="0",
        multi_file=sys.platform == "win32",  # MSVC can run out of memory on one large file
    )
    flags = unix_flags() if os.name == "posix" else []
    for extension in extensions:
        extension.extra_compile_args = [*extension.extra_compile_args, *flags]
    return extensions


class AllOrNothing(build_ext):
    """The modules share one library, so a part of them, or an older one, must never ship."""

    def run(self) -> None:
        announce("Compiling Wartable")
        self.parallel = True  # each module's small stub builds beside the one large library
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []
            announce(f"Wartable will run interpreted: {error}")


setup(
    ext_modules=translated() if IS_BUILDING and has_compiler() else [],
    cmdclass={"build_ext": AllOrNothing},
)
