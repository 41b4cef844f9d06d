"""Keeps an output from replacing an input, or a file of another kind.

A file's kind is told from what it holds, so links and other spellings of a path change nothing.
"""

import codecs
import errno
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO

import msgspec

from wartable.engine.files import MEGABYTE, FilePath, write_atomically
from wartable.engine.record import MAX_RECORD_BYTES


@dataclass(frozen=True)
class FileKind:
    name: str  # as in "it is not a saved game"
    recognises: Callable[[BinaryIO], bool]


def starts_with(pattern: bytes) -> Callable[[BinaryIO], bool]:
    return lambda stream: bool(re.match(pattern, _start(stream, MEGABYTE)))


def _start(stream: BinaryIO, size: int) -> bytes:
    """Without the changes that an editor on Windows makes."""
    return stream.read(size).removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def _is_record(stream: BinaryIO) -> bool:
    try:
        fields = msgspec.json.decode(_start(stream, MAX_RECORD_BYTES), type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False
    return fields.keys() >= {"game", "rules_version", "actions"}


RECORD = FileKind("a saved game", _is_record)


def check_replaceable(path: FilePath, kind: FileKind, inputs: Iterable[Path] = ()) -> None:
    """Raises FileExistsError if writing here would lose anything but an output of this kind."""
    if not holds_data(path):
        return
    if any(one.exists() and one.samefile(path) for one in inputs):
        cause = "it is an input of this run"
    else:
        with Path(path).open("rb") as stream:
            if kind.recognises(stream):
                return
        cause = f"it already exists, and is not {kind.name}"
    raise FileExistsError(errno.EEXIST, f"{cause}. Give another name", os.fspath(path))


def write_output(path: FilePath, data: bytes, kind: FileKind, inputs: Iterable[Path] = ()) -> None:
    check_replaceable(path, kind, inputs)
    write_atomically(path, data)


def holds_data(path: FilePath) -> bool:
    """An empty file has nothing to lose, and nor has a device or a pipe."""
    return Path(path).is_file() and Path(path).stat().st_size > 0


def unused_path(wanted: Path) -> Path:
    """The path itself, or else the first free one of name-2, name-3 and so on."""
    paths = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))
