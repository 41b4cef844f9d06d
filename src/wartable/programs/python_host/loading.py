"""Runs a bot's file with its helpers, any number of times, and hides its classmates' files.

The file was written to be run by hand, but nobody is there to type. So a notebook's commands are
left out, a statement that waits for typing is skipped, and an exit that reports no failure ends the
file. Any other error is raised, with its line.
"""

import __future__

import ast
import io
import os
import re
import sys
from importlib.machinery import (
    BYTECODE_SUFFIXES,
    EXTENSION_SUFFIXES,
    SOURCE_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    SourcelessFileLoader,
)
from itertools import islice
from types import CodeType, ModuleType
from typing import Any

PACKAGE = "__bot__"  # the file is run inside a package, so that `from . import helpers` works

# `!pip install numpy`, `%matplotlib inline`, and what Jupyter exports them as.
_COMMAND = re.compile(rb"((?:\xef\xbb\xbf)?[ \t]*)(?:! *[\w./]|%%?[A-Za-z])")
_EXPORTED_COMMAND = re.compile(
    rb"^([ \t]*)get_ipython\(\)\.(?:system|magic|run_line_magic)\(.*\)(?=\s*$)", re.MULTILINE
)


class BotFiles:
    """`root` holds the file and its helpers. `classroom` holds its classmates. Each may be "".

    Each run starts in `working_folder`, which is the file's own folder unless it is given.
    """

    def __init__(self, file: str, root: str, classroom: str, working_folder: str = "") -> None:
        self.file = file
        self.folder = os.path.dirname(file)
        self._working_folder = working_folder or self.folder
        self._root = root
        self._classroom = classroom
        self._libraries = [
            path for path in sys.path if not any(_is_in(own, path) for own in (file, classroom))
        ]
        self._preloaded = set(sys.modules)
        if root:
            sys.path_hooks.insert(0, self._find_helpers)
            sys.path.insert(0, self.folder)
            folder = self.folder
            while folder != root and _is_in(folder, root):
                folder = os.path.dirname(folder)
                sys.path.append(folder)
        if classroom:
            sys.path_hooks.insert(0, self._hide_classmates)
            sys.path_importer_cache.clear()
        self._search_path = list(sys.path)
        sys.argv = [file]

    def run(self, as_main: bool = False) -> dict[str, Any]:
        """Run the file from fresh globals, and return them. Libraries stay loaded."""
        self.forget()
        stem = os.path.splitext(os.path.basename(self.file))[0]
        name = stem if stem.isidentifier() else "bot"
        package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
        package.__path__ = [self.folder] if self._root else []
        module = ModuleType("__main__" if as_main else f"{PACKAGE}.{name}")
        module.__file__ = self.file
        sys.modules[module.__name__] = module
        if self._root and not as_main and self._is_free(name):
            sys.modules[name] = module  # a helper may import it back
        with open(self.file, "rb") as stream:
            code, source = compiled(stream.read(), self.file)
        if as_main:
            exec(code, vars(module))
        else:
            _lend_to_main(module)
            run_unattended(code, source, vars(module))
        return vars(module)

    def forget(self) -> None:
        for name in [name for name in self.imported() if self.is_own(name)]:
            del sys.modules[name]
        vars(sys.modules["__main__"]).pop("__getattr__", None)  # it holds the last run's globals
        sys.path[:] = self._search_path
        os.chdir(self._working_folder)

    def imported(self) -> list[str]:
        return [name for name in list(sys.modules) if name not in self._preloaded]

    def uses_libraries(self) -> bool:
        """Whether the bot has imported a library that is written in Python, such as `logging`."""
        others = [sys.modules[name] for name in self.imported() if not self.is_own(name)]
        return any(str(getattr(one, "__file__", "")).endswith(".py") for one in others)

    def is_own(self, name: str) -> bool:
        """Whether a module is the student's, and not a library's."""
        names = getattr(sys.modules[name], "__dict__", {})
        place = names.get("__file__") or next(iter(names.get("__path__") or ()), "")
        return name.partition(".")[0] == PACKAGE or self.holds(place)

    def holds(self, path: str) -> bool:
        if path == self.file:
            return True
        path = os.path.abspath(path) if path and path[0] != "<" else ""
        is_compiled = path.endswith((".so", ".pyd"))  # these cannot be loaded twice
        is_library = "site-packages" in path or any(_is_in(path, one) for one in self._libraries)
        return _is_in(path, self._root) and not is_library and not is_compiled

    def _is_free(self, name: str) -> bool:
        return name not in sys.stdlib_module_names and name not in sys.modules

    def _find_helpers(self, path: str) -> FileFinder:
        if not (os.path.isdir(path) and self.holds(path)):
            raise ImportError  # which leaves the folder to the usual hooks
        return FileFinder(
            path,
            (ExtensionFileLoader, EXTENSION_SUFFIXES),
            (_HelperLoader, SOURCE_SUFFIXES),
            (SourcelessFileLoader, BYTECODE_SUFFIXES),
        )

    def _hide_classmates(self, path: str) -> FileFinder:
        place = os.path.realpath(path)
        is_library = any(_is_in(place, one) for one in self._libraries)
        if _is_in(place, self._classroom) and not _is_in(place, self._root) and not is_library:
            return FileFinder(os.devnull)
        raise ImportError  # which leaves the folder to the usual hooks


class _HelperLoader(SourceFileLoader):
    """A helper too may end with a prompt or with its own tests."""

    def exec_module(self, module: ModuleType) -> None:
        run_unattended(*compiled(self.get_data(self.path), self.path), vars(module))


def _lend_to_main(module: ModuleType) -> None:
    """A pickle that was written in a run by hand looks for the file's classes in `__main__`."""

    def find(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(module, name)

    vars(sys.modules["__main__"])["__getattr__"] = find


def _is_in(path: str, folder: str) -> bool:
    return bool(path and folder) and os.path.join(path, "").startswith(os.path.join(folder, ""))


def compiled(source: bytes, file: str) -> tuple[CodeType, bytes]:
    """The code, and its source with `pass` for each command. Every line keeps its number."""
    source = _EXPORTED_COMMAND.sub(rb"\1pass", source)
    while True:
        try:
            return compile(source, file, "exec", dont_inherit=True), source
        except SyntaxError as error:  # only Python can tell a command from a line of a string
            lines, first = source.splitlines(), (error.lineno or 0) - 1
            if not (0 <= first < len(lines) and (command := _COMMAND.match(lines[first]))):
                raise
        last = first
        while lines[last].endswith(b"\\") and last + 1 < len(lines):
            last += 1
        lines[first : last + 1] = [command[1] + b"pass", *[b""] * (last - first)]
        source = b"\n".join(lines)


def run_unattended(code: CodeType, source: bytes, names: dict[str, Any]) -> None:
    if sys.stdin.closed:  # by exit() or quit(), in an earlier run
        sys.stdin = io.StringIO()
    unset: set[str] = set()
    try:
        exec(code, names)
        return
    except (EOFError, SystemExit) as error:
        statements = _statements_from(error, code, source)
        if _is_finished(error, statements):
            return
        if not _is_skipped(error, statements[0], unset):
            raise
    flags = code.co_flags & __future__.annotations.compiler_flag
    for index, statement in enumerate(statements[1:], start=1):
        alone = compile(ast.Module([statement], []), code.co_filename, "exec", flags, True)
        try:
            exec(alone, names)
        except (EOFError, NameError, SystemExit) as error:
            if _is_finished(error, statements[index:]):
                return
            if not _is_skipped(error, statement, unset):
                raise


def _statements_from(error: BaseException, code: CodeType, source: bytes) -> list[ast.stmt]:
    """The file's outer statements, from the one that raised the error."""
    step = error.__traceback__ and error.__traceback__.tb_next
    assert step
    line, _, column, _ = next(islice(code.co_positions(), step.tb_lasti // 2, None))
    body = ast.parse(source).body
    return [
        one for one in body if (one.end_lineno or 0, one.end_col_offset) > (line or 0, column or 0)
    ]


def _is_finished(error: BaseException, unrun: list[ast.stmt]) -> bool:
    """Whether the file ended on purpose, after its `choose`. Its own tests need not pass."""
    if not isinstance(error, SystemExit):
        return False
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    is_from_tests = bool(step and step.tb_frame.f_globals.get("__name__") == "unittest.main")
    nodes = (node for statement in unrun[1:] for node in ast.walk(statement))
    is_early = any(isinstance(one, ast.FunctionDef) and one.name == "choose" for one in nodes)
    return not is_early and (not error.code or is_from_tests)


def is_from_input(error: BaseException) -> bool:
    return isinstance(error, EOFError) and str(error) == "EOF when reading a line"


def _is_skipped(error: BaseException, statement: ast.stmt, unset: set[str]) -> bool:
    """Whether it needs typing, or a name in `unset`. If so, the names that it sets join `unset`."""
    follows = isinstance(error, NameError) and error.name in unset
    if not (is_from_input(error) or follows) or isinstance(statement, ast.Import | ast.ImportFrom):
        return False
    used = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    unset.update(node.id for node in used if isinstance(node.ctx, ast.Store))
    print(f"Line {statement.lineno} is skipped, as nobody types in a match.", file=sys.stderr)
    return True
