"""Lists and unpacks zips and folders, within limits. Nothing is written outside the target."""

import errno
import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from wartable.engine.errors import BadInput, Fault, printable, quoted
from wartable.engine.files import MEGABYTE
from wartable.programs.sources import starts_as_executable

MOST_BYTES, MOST_FILES = 100 * MEGABYTE, 5000  # of one submission, unpacked
MOST_CLASS_BYTES, MOST_CLASS_FILES = 2000 * MEGABYTE, 100_000
MOST_NESTED = 3  # zips within zips, in one submission
MOST_PARTS = 30  # in a path
IS_WINDOWS = os.name == "nt"

_CLUTTER = {"__macosx", "__pycache__", "venv", "site-packages", "thumbs.db", "desktop.ini"}
# What Windows would refuse in a file's name, drop from it, or take for a drive or a device.
_NOT_ON_WINDOWS = re.compile(
    r'[\0-\x1f<>:"|?*\\]|[. ]\Z'
    r"|^(?=(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|\Z))",
    re.IGNORECASE,
)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
    *(ValueError, OverflowError, NotImplementedError, RuntimeError),
)
_IS_UTF8, _IS_ENCRYPTED = 0x800, 0x1  # among a zip entry's flags


class BadSubmission(Exception):
    """A submission cannot be used. The message completes a sentence such as "Ann's bot ..."."""


@dataclass(frozen=True)
class Member:
    """A file or a subfolder, in a zip or a folder. A subfolder has no `read`."""

    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] | None = None


@dataclass
class Usage:
    size: int = 0
    files: int = 0


def is_clutter(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name.lower() in _CLUTTER


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def readable(name: str) -> str:
    """A file's name as text, even if the system could not decode it."""
    try:
        name.encode()
    except UnicodeError:
        data = name.encode("utf-8", "surrogateescape" if os.name == "posix" else "replace")
        name = data.decode("cp1252", "replace")
    return unicodedata.normalize("NFC", name)


@contextmanager
def members_of(path: Path) -> Iterator[list[Member]]:
    """Everything in a folder or a zip, except links and clutter such as `__MACOSX`."""
    if path.is_dir():
        yield list(_in_folder(path))
    else:
        with _opened(path, readable(path.name)) as archive:
            yield _in_zip(archive)


def unpack(members: Sequence[Member], target: Path, whole_class: Usage) -> list[str]:
    """Write one submission, and unpack the zips inside it. Returns why any such zip failed."""
    usage, complaints = Usage(), []

    def write_all(members: Sequence[Member], folder: Path, depth: int) -> None:
        # If a zip has one name twice, the later file replaces the earlier, as it does in unzip.
        files = list({one.parts: one for one in members if one.read}.values())
        _count(files, usage, whole_class)
        for member in files:
            name, place = member.parts[-1], _place(member, folder)
            if not is_zip(name):
                _write(place, content(member), name)
                continue
            try:
                if depth == MOST_NESTED:
                    raise BadSubmission(f"has zips within zips, more than {MOST_NESTED} deep")
                with _opened(BytesIO(content(member)), name) as archive:
                    write_all(_in_zip(archive), place, depth + 1)
            except BadSubmission as refusal:
                shutil.rmtree(place, ignore_errors=True)  # half of a bot must not play
                complaints.append(str(refusal))

    write_all(members, target, 0)
    return complaints


def _count(files: Sequence[Member], usage: Usage, whole_class: Usage) -> None:
    size = sum(one.size for one in files)
    if usage.size + size > MOST_BYTES or usage.files + len(files) > MOST_FILES:
        raise BadSubmission(
            f"is too large: unpacked, it may hold {MOST_BYTES // MEGABYTE} MB "
            f"and {MOST_FILES:,} files"
        )
    for one in (usage, whole_class):
        one.size += size
        one.files += len(files)
    if whole_class.size > MOST_CLASS_BYTES or whole_class.files > MOST_CLASS_FILES:
        raise BadInput(
            f"The class is too large: unpacked, it may hold {MOST_CLASS_BYTES // MEGABYTE:,} MB "
            f"and {MOST_CLASS_FILES:,} files."
        )


def _place(member: Member, folder: Path) -> Path:
    path = quoted("/".join(member.parts), 60)
    if {"..", ""} & {*member.parts}:
        raise BadSubmission(f"has a file that would be unpacked outside its folder: {path}")
    if len(member.parts) > MOST_PARTS:
        raise BadSubmission(f"has a file more than {MOST_PARTS} folders deep: {path}")
    if IS_WINDOWS:
        return folder.joinpath(*(_NOT_ON_WINDOWS.sub("_", part) for part in member.parts))
    return folder.joinpath(*member.parts)


def content(member: Member) -> bytes:
    assert member.read
    try:
        return member.read()
    except _DAMAGE:
        raise BadSubmission(
            f"has a file that cannot be read: {quoted(member.parts[-1], 60)}"
        ) from None


def _write(file: Path, data: bytes, name: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_file() and file.read_bytes() != data:  # as Bot.py is bot.py on Windows and macOS
            raise BadSubmission(
                f"has two files whose names this computer cannot tell apart: {quoted(name, 60)}. "
                "Rename or remove one"
            )
        file.write_bytes(data)
        if starts_as_executable(data):  # an upload loses its permissions
            file.chmod(0o700)
    except (OSError, UnicodeError) as error:
        check_disk(error)
        cause = getattr(error, "strerror", "this computer cannot store its name")
        raise BadSubmission(
            f"has a file that cannot be unpacked: {quoted(name, 60)}: {cause}"
        ) from None


def check_disk(error: Exception) -> None:
    """A full disk stops the run. It is never a fault in a student's work."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise Fault(
            "The disk for temporary files is full, so the bots cannot be unpacked. "
            "Free some space, or set TMPDIR to a folder on another disk."
        ) from None


def _opened(file: Path | BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except _DAMAGE:
        raise BadSubmission(
            f"cannot be unpacked: {printable(name)} is damaged, or is not a zip"
        ) from None


def _in_zip(archive: zipfile.ZipFile) -> list[Member]:
    members = []
    for entry in archive.infolist():
        name = entry.filename
        if not entry.flag_bits & _IS_UTF8:
            with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if not parts or any(map(is_clutter, parts)) or stat.S_ISLNK(entry.external_attr >> 16):
            continue
        read = None if name.endswith("/") else partial(_unzip, archive, entry)
        members.append(Member(parts, entry.file_size, read))
    return members


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _IS_ENCRYPTED:
        raise BadSubmission("has a zip with a password. Zip it again without one")
    # With any other method, zipfile may unpack far more bytes than `read` asks for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadSubmission("has a zip of an unusual kind. Zip it again with the Deflate method")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)


def _in_folder(root: Path) -> Iterator[Member]:
    for folder, inner, names in os.walk(root):
        above = tuple(map(readable, Path(folder).relative_to(root).parts))
        inner[:] = sorted(name for name in inner if not is_clutter(name))
        yield from (Member((*above, readable(name))) for name in inner)
        for file in (Path(folder, name) for name in sorted(names) if not is_clutter(name)):
            if not file.is_symlink() and file.is_file():
                yield Member((*above, readable(file.name)), file.stat().st_size, file.read_bytes)
