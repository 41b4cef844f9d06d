"""Temporary folders: those for bots' unpacked files, and the one that each confined bot runs in."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from wartable.engine.errors import printable
from wartable.engine.files import MEGABYTE
from wartable.programs import janitor
from wartable.programs.program import MachineFault

MOST_COPIED = 8 * MEGABYTE  # a larger file is linked, so the bot can read it but not change it
LEAST_ROOM = MEGABYTE // 4

_LEFT_OUT = (".git", "__pycache__")
_LINKED = ("node_modules", ".venv", "venv")  # thousands of files, which a bot only reads


@contextmanager
def disk_faults() -> Iterator[None]:
    """Around work on temporary files, whose failure is never a bot's fault."""
    try:
        yield
    except OSError as error:
        raise MachineFault(
            f"This computer could not keep a bot's temporary files: {printable(str(error))}. "
            "Make room on the disk, or set TMPDIR to a folder on another, and run it again."
        ) from None


def check_room(folder: str | None = None) -> None:
    """Raises MachineFault if the temporary disk is full. Only writing also finds a quota."""
    with disk_faults(), tempfile.TemporaryFile(dir=folder) as trial:
        trial.write(bytes(LEAST_ROOM))


@cache
def _scratch() -> str:
    folder = tempfile.mkdtemp(prefix=janitor.folder_prefix(janitor.own_prefix()))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def new_folder() -> Path:
    """A private folder, which lasts as long as this process."""
    with disk_faults():
        return Path(tempfile.mkdtemp(dir=_scratch())).resolve()


class Workplace:
    """A copy of a bot's files, in which it may write. The originals stay as they were."""

    def __init__(self, own_files: Sequence[str], folder: str) -> None:
        self.home = new_folder()
        self.linked: list[Path] = []  # the originals that it needs to read
        own = [Path(one) for one in own_files]
        folders = [one if one.is_dir() else one.parent for one in own]
        self._top = Path(os.path.commonpath([folder, *folders]))
        self._copy = self.home / "bot"
        with disk_faults():
            self._moved(Path(folder)).mkdir(parents=True)
            for one in own:
                self._moved(one).parent.mkdir(parents=True, exist_ok=True)
                self._add(one)

    def place_of(self, word: str) -> str:
        """A word of the bot's command. If it names something that was copied, the copy's name."""
        is_own = Path(word).is_relative_to(self._top) and os.path.lexists(self._moved(Path(word)))
        return str(self._moved(Path(word))) if is_own else word

    def as_original(self, output: str) -> str:
        """The copy's name differs each time, and means nothing to the bot's author."""
        output = output.replace(self._copy.as_uri(), self._top.as_uri())
        return output.replace(str(self._copy), str(self._top))

    def without_copy(self, line: bytes) -> bytes:
        return line.replace(os.fsencode(self._copy) + b"/", b"")

    def remove(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)

    def _moved(self, path: Path) -> Path:
        return self._copy / path.relative_to(self._top)

    def _add(self, path: Path) -> None:
        copy = self._moved(path)
        is_there = copy.is_symlink() or copy.is_file()
        # The bot's folder may hold the temporary one, and with it other bots.
        if is_there or path.name in _LEFT_OUT or path == self.home.parent:
            return
        if path.is_symlink():  # never followed, since it may lead to a classmate's file
            copy.symlink_to(self.place_of(str(path.readlink())))
        elif not os.access(path, os.R_OK):
            return
        elif path.name in _LINKED or (path.is_file() and path.stat().st_size > MOST_COPIED):
            copy.symlink_to(path)
            self.linked.append(path)
        elif path.is_dir():
            copy.mkdir(exist_ok=True)
            for inner in path.iterdir():
                self._add(inner)
        elif path.is_file():
            shutil.copyfile(path, copy)
            copy.chmod(path.stat().st_mode & 0o777 | 0o600)
