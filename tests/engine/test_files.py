"""Saving over a file changes what it holds, and nothing else about it."""

import os
import stat
from pathlib import Path

import pytest

import wartable
from wartable.engine.files import write_atomically

pytestmark = pytest.mark.posix


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def old_file(mode):
    file = Path("game.json")
    file.write_bytes(b"old")
    file.chmod(mode)
    return file


def mode_of(file):
    return stat.S_IMODE(os.stat(file).st_mode)  # noqa: PTH116 (it may be a descriptor)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o400, 0o755], ids=oct)
def test_a_save_keeps_the_mode(mode):
    wartable.new("field").save(file := Path("game.json"))
    file.chmod(mode)
    wartable.new("field", seed=7).save(file)
    assert (mode_of(file), wartable.load(file).seed) == (mode, 7)


@pytest.mark.parametrize("text", ["def choose(): ...", '{"game": "field", "rules_version": 1}'])
def test_a_save_never_replaces_another_kind_of_file(text):
    Path("mine.json").write_text(text)
    with pytest.raises(FileExistsError, match="is not a saved game"):
        wartable.new("field").save("mine.json")
    assert Path("mine.json").read_text() == text


def test_a_new_file_gets_the_usual_mode():
    write_atomically("new.json", b"new")
    assert mode_of("new.json") == 0o644


def test_the_draft_of_a_private_file_is_private_from_the_start(monkeypatch):
    file, modes, real_open = old_file(0o600), [], os.open

    def watched_open(*arguments, **keywords):
        descriptor = real_open(*arguments, **keywords)
        modes.append(mode_of(descriptor))
        return descriptor

    monkeypatch.setattr(os, "open", watched_open)
    write_atomically(file, b"new")
    assert modes == [0o600]


def test_a_file_stays_private_where_modes_cannot_be_set(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    file = old_file(0o640)
    monkeypatch.setattr(os, "chmod", refuse)
    write_atomically(file, b"new")
    assert (mode_of(file), file.read_bytes()) == (0o600, b"new")


def test_a_saved_file_has_a_new_time():
    file = old_file(0o600)
    os.utime(file, (0, 0))
    write_atomically(file, b"")
    assert file.stat().st_mtime > 0


def test_a_symlink_stays_and_its_target_keeps_its_mode():
    file, link = old_file(0o600), Path("link.json")
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (link.is_symlink(), mode_of(file), file.read_bytes()) == (True, 0o600, b"new")


def test_a_symlink_to_nothing_gets_its_target():
    Path("link.json").symlink_to("target.json")
    write_atomically("link.json", b"new")
    assert Path("target.json").read_bytes() == b"new"


def test_a_loop_of_symlinks_is_an_ordinary_error():
    Path("link.json").symlink_to("link.json")
    with pytest.raises(OSError, match="symbolic links"):
        write_atomically("link.json", b"new")


def test_a_failure_names_the_file_that_was_asked_for():
    with pytest.raises(FileNotFoundError, match=r"no/such\.json"):
        write_atomically("no/such.json", b"")
