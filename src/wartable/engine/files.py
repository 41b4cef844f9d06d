"""Writes files safely."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

MEGABYTE = 1 << 20

FilePath = str | os.PathLike[str]


def write_atomically(path: FilePath, data: bytes) -> None:
    """Replace the file whole or not at all. It keeps its permissions, and a symlink stays one."""
    try:
        old = Path(path).stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # a device or a pipe must not be replaced
        Path(path).write_bytes(data)
        return
    file = Path(path).resolve()
    draft = file.with_name(f".wartable-{os.urandom(6).hex()}.tmp")
    try:
        with open_draft(draft, file) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        if error.filename:  # the draft's name would mean nothing to the caller
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def open_draft(draft: Path, file: Path) -> BinaryIO:
    """Create the file that will take another's place, with that one's permissions."""
    old = file.stat() if file.exists() else None
    # The draft starts private, because whoever opens it early can read it later.
    stream = open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666))  # noqa: SIM115
    if old:
        _copy_permissions(file, old, draft)
    return stream


def _copy_permissions(file: Path, old: os.stat_result, draft: Path) -> None:
    """Copy as much as the system allows. If it refuses, the draft stays private."""
    if sys.platform != "win32":  # there, a file takes its permissions from its folder
        with suppress(OSError):  # only root may give a file to another user
            os.chown(draft, old.st_uid, -1)
        with suppress(OSError):
            if draft.stat().st_gid != old.st_gid:  # the old mode must not admit a new group
                os.chown(draft, -1, old.st_gid)
            shutil.copystat(file, draft)  # the mode, and on Linux any access control list
            os.utime(draft)
