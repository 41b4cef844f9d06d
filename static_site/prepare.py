"""The part of the build that runs in Pyodide, so that what it makes suits that Python."""

import importlib.util
import marshal
import shutil
import sys
import zipfile
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from static_site.bot_runs import task_of
from wartable.classroom.starter import starter_text
from wartable.config import text
from wartable.engine.game import HUMAN, Game
from wartable.engine.match import Match
from wartable.engine.parts import find_path
from wartable.engine.registry import all_games
from wartable.play.session import Session
from wartable.service.catalogue import describe
from wartable.service.messages import NewMatch
from wartable.service.new_match import preview
from wartable.service.page import page_of

UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # bytecode that is never compared with its source
# Not anyio, which reads its own source.
LIBRARIES = ("chardet", "msgspec", "starlette", "typing_extensions")
SOURCELESS = ("analysis", "config", "play", "service", "store")  # of Wartable's own packages
# Patterns of the files that are left out.
UNUSED = (
    *("*.pyi", "*.c", "*.h", "*/static/*", "bin/*", "idna/*", "chardet/*.yaml"),
    *("anyio/_backends/_trio.py", "anyio/pytest_plugin.py", "starlette/testclient.py"),
    *("wartable/*/starters/*", "wartable/*/handout.md"),
    *("wartable/cli/*", "wartable/lab/*", "wartable/openspiel/*", "wartable/rl/*"),
    *("wartable/submissions/*", "wartable/terminal/*", "wartable/testing/*"),
    *("wartable/tournaments/*", "wartable/games/*/ui/dialogue.py"),
    # These are loaded only for the build.
    *("static_site/prepare.py", "wartable/*/starter.py", "wartable/*/java_views.py"),
)
PARTLY_USED = (  # only what has been loaded is packed
    *("librt/*", "static_site/*", "wartable/classroom/*"),
    *("wartable/programs/*", "wartable/runs/*", "wartable/web/*"),
)
# A bot may import the rest. These need a network, or stand in for C modules that Pyodide has.
UNUSED_STANDARD = (
    *("ftplib.py", "imaplib.py", "poplib.py", "smtplib.py", "wsgiref/*", "xmlrpc/*"),
    *("http/cookiejar.py", "http/server.py", "_pydatetime.py", "_pyio.py"),
)


def prepare(packages: str, out: str) -> None:
    games, folder = all_games(), Path(out)
    for game in games:
        _load_all_of(game)
        if static := find_path(game.package, "static"):
            shutil.copytree(
                str(static), folder / "games" / game.name, copy_function=shutil.copyfile
            )
    text.decode("sample", "é".encode("cp1252"))  # loads what reads an upload
    # With these the home page and the set-up page need no engine.
    known = {
        "games": [describe(game) for game in games],
        "previews": {game.name: _previews(game) for game in games},
    }
    for game in games:
        task = task_of(game) | {"starter": starter_text(Path("bot.py"), game)}
        (folder / "site" / f"task-{game.name}.json").write_bytes(msgspec.json.encode(task))
    (folder / "site" / "known.json").write_bytes(msgspec.json.encode(known))
    _pack(Path(packages), folder / "site" / "packages.zip")
    _compile_standard_library(folder / "pyodide" / "python_stdlib.zip")


def _load_all_of(game: Game) -> None:
    page_of(game)
    options = game.options()
    match = Match(game, options, 1, players=[HUMAN] * game.rules_for(options).seats)
    Session(match).play(match.legal()[0])
    game.part("analysis")


def _previews(game: Game) -> dict[str, object]:
    return {name: preview(NewMatch(game.name, preset=name), ()) for name in game.all_presets}


def _bytecode(source: bytes, name: str, is_stripped: bool) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True, optimize=2 if is_stripped else 0)
    return importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


def _loaded_files() -> set[str | None]:
    return {getattr(module, "__file__", None) for module in list(sys.modules.values())}


def _is_among(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _pack(packages: Path, target: Path) -> None:
    """Compiling takes most of a start, so what has been loaded goes as bytecode.

    A library's source is then left out, to save room. A game's stays: its parts are found by it.
    """
    loaded = _loaded_files()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for file in sorted(packages.rglob("*.*")):
            name = file.relative_to(packages)
            if not file.is_file() or _is_among(str(name), UNUSED):
                continue
            if _is_among(str(name), PARTLY_USED) and str(file) not in loaded:
                continue
            content, is_library = file.read_bytes(), name.parts[0].startswith(LIBRARIES)
            is_library |= name.parts[0] == "wartable" and name.parts[1] in SOURCELESS
            if str(file) in loaded and file.suffix == ".py":
                cached = f"{name}c" if is_library else importlib.util.cache_from_source(str(name))
                archive.writestr(cached, _bytecode(content, str(file), is_library))
                if is_library:
                    continue
            archive.writestr(str(name), content)


def _compile_standard_library(target: Path) -> None:
    loaded = {file.partition(".zip/")[2]: file for file in filter(None, _loaded_files())}
    with zipfile.ZipFile(target) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for name, content in files.items():
            if name in loaded:
                # Pyodide's own modules read their docstrings.
                archive.writestr(
                    f"{name}c", _bytecode(content, loaded[name], "pyodide" not in name)
                )
            elif not _is_among(name, UNUSED_STANDARD):
                archive.writestr(name, content)
