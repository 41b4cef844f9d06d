"""Runs a file that was written to be run by hand, where nobody is there to type.

A notebook's commands are left out, a statement that waits for typing is skipped, and an exit that
reports no failure ends the file. Any other error is raised, with its line.
"""

import __future__

import ast
import io
import re
import sys
from itertools import islice
from types import CodeType
from typing import Any

# `!pip install numpy`, `%matplotlib inline`, and what Jupyter exports them as.
_COMMAND = re.compile(rb"((?:\xef\xbb\xbf)?[ \t]*)(?:! *[\w./]|%%?[A-Za-z])")
_EXPORTED_COMMAND = re.compile(
    rb"^([ \t]*)get_ipython\(\)\.(?:system|magic|run_line_magic)\(.*\)(?=\s*$)", re.MULTILINE
)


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
