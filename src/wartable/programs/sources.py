"""Reads what a source file does, without running it: what it defines, reads and imports."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wartable.config import text
from wartable.engine.errors import BadInput
from wartable.engine.files import MEGABYTE

PYTHON, JAVASCRIPT, JAVA = "Python", "JavaScript", "Java"
LANGUAGES = {
    ".py": PYTHON,
    ".js": JAVASCRIPT,
    ".mjs": JAVASCRIPT,
    ".cjs": JAVASCRIPT,
    ".java": JAVA,
}
MOST_READ = 2 * MEGABYTE
MOST_PARSED = MEGABYTE // 16  # Python's syntax tree can take 750 bytes for each byte of source

# A script, and the executables of Linux and macOS.
_EXECUTABLE_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_COMMENT_OR_STRING = re.compile(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)"
    r'|(""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|'
    r"'(?:\\.|[^'\\\n])*+'?|`(?:\\.|[^`\\])*+`?)",
    re.DOTALL,
)
_PYTHON_COMMENT_OR_STRING = re.compile(
    r"""#[^\n]*|("{3}|'{3})(?:\\.|(?!\1)[^\\])*+\1?|(["'])(?:\\.|(?!\2)[^\\\n])*+\2?""", re.DOTALL
)
_RELATIVE_PATH = re.compile(r"""["'`]([\w.][\w./ -]{,200}+)(?=["'`{$%])""")
_JAVA_CHOOSE = r"(?<=[\w>\]]\s)\s*+(choose)\s*\([^()]*\)\s*(?=\{|throws\b)"
_GREETING = re.compile(r"""\bprotocol\b|(==|case|equals\(|contains\(|includes\()\s*["'\\]+hello""")
_NEW_RANDOM = re.compile(r"\bnew\s+(?:java\.util\.)?(?:Splittable)?Random\s*\((?=\s*\))")
_PYTHON_IMPORT = re.compile(
    r"(?:\bfrom[ .]++([\w.]{,200}+) *+)?\bimport\b *+(\([\w\s,]*+|[\w.,* ]*+)"
)


@dataclass
class SourceInfo:
    defines_entry: bool = False  # Python's `choose`, or JavaScript's `choose` or `main`
    only_in_class: bool = False  # its `choose` is a method
    reads_stdin: bool = False  # for the protocol, or perhaps only to prompt a person
    speaks_protocol: bool = False  # it clearly reads stdin for the protocol
    has_main_guard: bool = False
    has_choose: bool = False  # a Java method, or a JavaScript export
    greets: bool = False  # Java or JavaScript that seems to answer `hello`
    is_for_host: bool = False  # it was written as a `choose`, if perhaps with a mistake
    mentions: set[str] = field(default_factory=set)  # modules, paths, or in Java types
    paths: set[str] = field(default_factory=set)  # strings that could be relative paths
    package: str = ""  # the rest are Java's
    types: list[str] = field(default_factory=list)
    public_type: str = ""
    main_type: str = ""
    choose_type: str = ""
    has_main: bool = False


def language(file: Path) -> str | None:
    return LANGUAGES.get(file.suffix.lower())


def is_executable(file: Path) -> bool:
    """Checks the content too, since Windows and some disks mark every file as executable."""
    suffix = file.suffix.lower()
    if os.name != "posix":
        return suffix == ".exe"
    if suffix not in ("", ".sh", ".exe") or not os.access(file, os.R_OK | os.X_OK):
        return False
    with file.open("rb") as stream:
        return suffix == ".exe" or starts_as_executable(stream.read(4))


def starts_as_executable(data: bytes) -> bool:
    return data.startswith(_EXECUTABLE_STARTS)


def is_runnable(file: Path) -> bool:
    is_readable = file.is_file() and os.access(file, os.R_OK)
    return is_readable and (language(file) is not None or is_executable(file))


def decoded(data: bytes) -> str:
    try:
        return text.decode("", data).text
    except BadInput:  # whatever runs the file will say what is wrong with it
        return data.decode("utf-8", "replace")


def read_source(file: Path) -> SourceInfo:
    if language(file) is None:
        return SourceInfo()
    with file.open("rb") as stream:
        data = stream.read(MOST_READ)
    if language(file) == PYTHON:
        found = _read_python(data) if len(data) <= MOST_PARSED else _skim_python(decoded(data))
    else:
        found = (_read_java if language(file) == JAVA else _read_javascript)(decoded(data))
    found.paths = {*_RELATIVE_PATH.findall(data.decode("utf-8", "replace"))}
    return found


def parsed(python: str | bytes) -> ast.Module | None:
    """None if it has an error, which running it will show to its author."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(python)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _read_python(data: bytes) -> SourceInfo:
    if not (tree := parsed(data)):
        return SourceInfo(defines_entry=bool(re.search(r"\bdef +choose\b", decoded(data))))
    nodes, outer = list(ast.walk(tree)), list(_outer_nodes(tree))
    classes = [node for node in outer if isinstance(node, ast.ClassDef)]
    return _python_info(
        is_function=any(map(_binds_choose, outer)),
        is_method=any(_binds_choose(node) for one in classes for node in _outer_nodes(one)),
        reads=any(map(_reads_input, nodes)),
        parses=any(_name(node) in ("loads", "decode", "raw_decode") for node in nodes),
        greets=any(map(_mentions_protocol, nodes)),
        has_main_guard=any(
            isinstance(node, ast.If) and "__name__" in map(_name, ast.walk(node.test))
            for node in tree.body
        ),
        mentions={module for node in nodes for module in _imported(node)},
    )


def _skim_python(source: str) -> SourceInfo:
    """For a large file, which is mostly data. Patterns cost little, but are less exact."""
    code = _PYTHON_COMMENT_OR_STRING.sub(r"\1\2", source)

    def has(pattern: str) -> bool:
        return bool(re.search(pattern, code, re.MULTILINE))

    return _python_info(
        is_function=has(r"^(def +choose\b|choose *[=:])|\bas +choose\b"),
        is_method=has(r"^[ \t]++(def +choose\b|choose *=)"),
        reads=has(r"stdin(__)?\b|\b(input *\(|iter\( *input\b|(fdopen|open|read)\( *0\b)"),
        parses=has(r"\b(loads|decode|raw_decode)\b"),
        greets=has(r"\bprotocol *=") or bool(re.search(r"""["']protocol\\?["']""", source)),
        has_main_guard=has(r"^if\b.*\b__name__\b"),
        mentions={
            f"{found[1]}.{name}" if found[1] else name
            for found in _PYTHON_IMPORT.finditer(code)
            for name in re.findall(r"(?:^|[(,])\s*+([\w.*]+)", found[2])
        },
    )


def _python_info(
    *,
    is_function: bool,
    is_method: bool,
    reads: bool,
    parses: bool,
    greets: bool,
    has_main_guard: bool,
    mentions: set[str],
) -> SourceInfo:
    defines = is_function or is_method
    # A file with `choose` may read its input only so that its author can try it by hand.
    speaks_protocol = reads and parses and (not defines or greets)
    return SourceInfo(
        defines_entry=defines,
        only_in_class=is_method and not is_function,
        reads_stdin=speaks_protocol or (reads and not defines),
        speaks_protocol=speaks_protocol,
        has_main_guard=has_main_guard,
        mentions=mentions,
    )


def _outer_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Every node of a scope, except those inside its functions and classes."""
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)


def _name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            return name
    return None


def _binds_choose(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="choose") | ast.Name(id="choose", ctx=ast.Store()):
            return True
    return isinstance(node, ast.alias) and node.asname == "choose"


def _reads_input(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=function, args=[ast.Constant(value=0 | "/dev/stdin"), *_]) if _name(
            function
        ) in ("open", "fdopen", "read"):
            return True
        case ast.Call(func=function, args=given):
            return "input" in map(_name, [function, *given[:1]])  # as in iter(input, "")
    return _name(node) in ("stdin", "__stdin__")


def _mentions_protocol(node: ast.AST) -> bool:
    """Whether this is part of the answer to `hello`."""
    match node:
        case ast.Constant(value=str() | bytes() as value):
            return bool(re.match(r"""b?'(protocol'$|\{ ?"protocol" ?:)""", repr(value)))
    return isinstance(node, ast.keyword) and node.arg == "protocol"


def _imported(node: ast.AST) -> list[str]:
    match node:
        case ast.Import(names=names):
            return [one.name for one in names]
        case ast.ImportFrom(module=module, names=names):
            return [f"{module}.{one.name}" if module else one.name for one in names]
    return []


def _read_javascript(source: str) -> SourceInfo:
    code = _COMMENT_OR_STRING.sub(" ", source)
    strings = [one.strip("\"'`") for one in _COMMENT_OR_STRING.findall(source)]
    reads = re.search(r"\bstdin\b|\breadFileSync\(\s*0|\breadSync\(\s*0", code)
    reads_stdin = bool(reads) or "/dev/stdin" in strings
    defined = re.findall(r"\b(?:function|const|let|var)\s+(choose|main)\b", code)
    exports = bool(re.search(r"\bexports?\b", code))
    has_choose = exports and (
        "choose" in defined or bool(re.search(r"(?<!\.)\bchoose\b|\bexports\.choose\b", code))
    )
    return SourceInfo(
        defines_entry=has_choose or bool(defined),
        has_choose=has_choose,
        greets=_greets(source),
        is_for_host=exports or "choose" in defined,
        reads_stdin=reads_stdin,
        speaks_protocol=reads_stdin,
        mentions={one for one in strings if re.fullmatch(r"\.\.?/[^\0]{1,200}", one)},
    )


def _read_java(source: str) -> SourceInfo:
    code = _COMMENT_OR_STRING.sub(" ", source)
    package = re.search(r"\bpackage\s+(\w+(?:\.\w+)*)\s*;", code)
    imports_view = bool(re.search(r"\bwartable\s*\.\s*(\*|\w*View\b)", code))
    found = SourceInfo(
        greets=not imports_view and _greets(source),
        reads_stdin=bool(re.search(r"\bSystem\s*\.\s*in\b", code)),
        mentions=set(re.findall(r"\w+", code)),
        package=package[1] if package else "",
    )
    depth, is_public = 0, False
    signs = r"[{}]|\bpublic\b|\b(?:class|interface|enum|record)\s+(\w+)|\bvoid\s+(main)\s*\("
    for sign in re.finditer(f"{signs}|{_JAVA_CHOOSE}", code):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if sign[1] and depth == 0:
            found.types.append(sign[1])
            found.public_type = sign[1] if is_public else found.public_type
        elif sign[2] and depth <= 1 and not found.has_main:
            found.has_main = True
            found.main_type = found.types[-1] if depth and found.types else ""
        elif sign[3] and depth == 1 and found.types:
            is_first = not found.choose_type or found.types[-1] == found.public_type
            found.choose_type = found.types[-1] if is_first else found.choose_type
        is_public = sign[0] == "public"
    found.speaks_protocol = found.reads_stdin
    found.reads_stdin &= found.has_main
    found.has_choose = bool(found.choose_type)
    found.is_for_host = imports_view or not found.has_main
    return found


def _greets(source: str) -> bool:
    return bool(_GREETING.search(_COMMENT_OR_STRING.sub(r" \1", source)))


def with_seeds(java: str) -> str:
    """Each `new Random()` takes its seed from `Math.random`, which the host seeds."""
    seed = "(long) (java.lang.Math.random() * 1e15)"
    either = re.compile(f"{_COMMENT_OR_STRING.pattern}|(?P<new>{_NEW_RANDOM.pattern})", re.DOTALL)
    return either.sub(lambda found: found[0] + seed * bool(found["new"]), java)
