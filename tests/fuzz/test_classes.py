"""Whatever a class's zip holds, it is unpacked whole and in its place, or refused in words."""

import io
import re
import warnings
import zipfile
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import damage
from support.application import check_error

from wartable import BadInput
from wartable.programs.program import Limits
from wartable.submissions import archives, roster
from wartable.submissions.archives import BadSubmission, Member, Usage
from wartable.submissions.corrections import Corrections

BOT = b"def choose(view, legal):\n    return legal[-1]\n"
# https://learn.microsoft.com/windows/win32/fileio/naming-a-file
DEVICES = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"]
DEVICES += [port + digit for port in ("COM", "LPT") for digit in "123456789¹²³"]

PIECES = ["..", ".", "/", "\\", "C:", "\\\\?\\", "//host/", ":", "?", "*", " ", "\t", "\x1b", "~1"]
PIECES += ["a", "A", "bot", "Bot", "run", "é", "e\u0301", "x" * 130, ".py", ".js", ".zip", "-1"]
PIECES += ["nul", "Con", "com1", "LPT²", "conin$"]
STUDENTS = ["", "ann/", "ann_1_2_", "ann_1_3_", "Ann_1_assignsubmission_file_"]
STUDENTS += ["Ann_1_assignsubmission_file_/", "Ann_1_assignsubmission_onlinetext_/"]
SOURCES = [BOT, b"", b"\xff\0", b"#!", b"import a.bot\n", b"require('../a'); process.stdin"]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files:
            with warnings.catch_warnings(action="ignore"):  # about a name that comes twice
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
plain_files = st.tuples(names, st.sampled_from(SOURCES))
inner_zips = st.builds(
    lambda name, files, splice: (f"{name}.zip", splice(zipped(files))),
    names,
    st.lists(plain_files, max_size=3),
    damage.in_bytes(2),
)
students_files = st.builds(
    lambda student, file: (student + file[0], file[1]),
    st.sampled_from(STUDENTS),
    plain_files | inner_zips,
)


@settings(max_examples=200)
@given(st.lists(students_files, max_size=5), damage.in_bytes(), st.booleans())
def test_any_zip_is_a_class_or_is_refused(files, splice, is_windows):
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as folder:
        patch.setattr(archives, "IS_WINDOWS", is_windows or archives.IS_WINDOWS)
        path = Path(folder, "class.zip")
        path.write_bytes(splice(zipped(files)))
        try:
            roster.is_class(path)
            programs = roster.read_classes([path], Limits(), Corrections()).programs
        except BadInput as error:
            check_error(str(error))
            assert re.match(rf"{re.escape(str(path))} (must|has|is neither)", str(error))  # noqa: PT017
        else:
            for program in programs:
                check_error(program.name)
                check_error(program.problem or program.entry)


@settings(max_examples=200)
@given(st.lists(names, max_size=4), st.booleans())
def test_every_file_is_unpacked_inside_the_target_unless_it_is_refused(paths, is_windows):
    paths = {tuple(path.split("/")) for path in paths if not archives.is_zip(path)}
    contents = {parts: ascii(parts).encode() for parts in paths}
    members = [Member(parts, 1, lambda data=data: data) for parts, data in sorted(contents.items())]
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as folder:
        patch.setattr(archives, "IS_WINDOWS", is_windows or archives.IS_WINDOWS)
        (target := Path(folder, *"abcde")).mkdir(parents=True)
        try:
            archives.unpack(members, target, Usage())
        except BadSubmission as refusal:
            check_error(str(refusal))
        else:
            written = [file.read_bytes() for file in target.rglob("*") if file.is_file()]
            assert sorted(written) == sorted(contents.values())
        for file in set(Path(folder).rglob("*")) - {target, *target.parents}:
            parts = file.relative_to(target).parts
            assert not is_windows or all(map(is_plain_on_windows, parts)), parts


def is_plain_on_windows(name):
    return (
        PureWindowsPath("folder", name).parts == ("folder", name)
        and not re.search(r'[\0-\x1f<>:"|?*]|[. ]\Z', name)
        and name.partition(".")[0].rstrip(" ").upper() not in DEVICES
    )


@pytest.mark.parametrize("device", DEVICES)
def test_a_name_that_windows_takes_for_a_device_is_changed(device, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "IS_WINDOWS", True)
    names = [device, f"{device.lower()}.tar.gz", f"{device} .py"]
    archives.unpack([Member((name,), 0, bytes) for name in names], tmp_path, Usage())
    assert {file.name for file in tmp_path.iterdir()} == {f"_{name}" for name in names}


@pytest.mark.parametrize("names", [("a?.py", "a*.py"), ("a.", "a "), ("Bot.py", "bot.py")])
def test_one_file_never_replaces_another_with_a_similar_name(names, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "IS_WINDOWS", True)
    members = [Member((name,), 1, name.encode) for name in names]
    try:
        archives.unpack(members, tmp_path, Usage())
    except BadSubmission as refusal:
        assert "cannot tell apart" in str(refusal)  # noqa: PT017
    else:  # this disk tells capitals from small letters
        assert {file.read_text("utf-8") for file in tmp_path.iterdir()} == {*names}
