"""Bots' fingerprints as Wartable 0.1.0 computed them, so that its tournaments still resume."""

import hashlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

NONE = hashlib.sha256().hexdigest()[:16]  # of a submission with nothing to run

_ENTRY_FILES = ("run", "bot.py", "main.py", "bot.js", "main.js", "bot.java", "main.java")
_RUNNERS = {".js": b"node", ".mjs": b"node", ".cjs": b"node", ".java": b"java"}


def of_command(words: Sequence[str], folder: Path) -> str:
    digest = hashlib.sha256()
    for word in words:
        is_own = word != sys.executable and os.path.isfile(folder / word)  # noqa: PTH113 (it never raises)
        digest.update((folder / word).read_bytes() if is_own else os.fsencode(Path(word).name))
    return digest.hexdigest()[:16]


def of_path(path: Path) -> str:
    if path.is_dir():
        files = {file.name.lower(): file for file in path.iterdir() if _could_run(file)}
        entries = [files[entry] for entry in _ENTRY_FILES if entry in files]
        entries += files.values() if len(files) == 1 else ()
        return of_path(entries[0]) if entries else NONE
    if not _could_run(path):
        return NONE
    data, runner = path.read_bytes(), _RUNNERS.get(path.suffix.lower(), b"")
    if path.suffix.lower() == ".py":
        runner = os.fsencode(Path(sys.executable).name)
        runner += b"" if re.search(rb"\bstdin\b|\binput\(", data) else b"-Phost.py"
    return hashlib.sha256(runner + data).hexdigest()[:16]


def _could_run(file: Path) -> bool:
    suffix = file.suffix.lower()
    is_program = suffix in ("", ".sh", ".exe") and os.access(file, os.X_OK)
    return (
        file.is_file() and os.access(file, os.R_OK) and (is_program or suffix in (".py", *_RUNNERS))
    )
