"""Who has the owner's view, on a machine with other accounts."""

import os
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from support.commands import piped, wait_until
from support.server import Server

from wartable.web.guard import FILE_NAME, Owner


def owner_of(server, call):
    return call(server, Authorization=f"Bearer {server.token}")


def test_only_the_printed_token_opens_the_owners_matches_and_it_outlasts_a_restart(call, tmp_path):
    piped("play", "skywars", "--data", tmp_path, typed=["1"])
    with Server(tmp_path) as server:
        owner = owner_of(server, call)
        keys = [owner.create("field"), *owner.unfinished()[1:]]
        assert len(keys) == 2
        server.kill()
        server.start()
        # A browser sends its cookie to every port, so another account may have it.
        with_cookie = call(server, Cookie=owner.headers["Cookie"])
        guessing = [call(server, Authorization=f"Bearer {one}") for one in ("", "é", "a" * 32)]
        for other in (call(server), with_cookie, *guessing):
            assert other.unfinished() == []
            for key in keys:
                assert other.ask("DELETE", f"/api/matches/{key}").status == 404
                assert other.open(key).first["error"] == "There is no such match."
        assert owner.unfinished() == keys
        assert call(server).open(keys[1], f"?token={server.token}").match["game"] == "skywars"
        assert server.token not in server.log()


def test_a_server_that_other_machines_can_reach_has_no_owner(call, tmp_path):
    piped("play", "skywars", "--data", tmp_path, typed=["1"])
    token = Owner(tmp_path).token
    with Server(tmp_path, "--allow-host", "games.example") as server:
        assert server.printed_address == f"{server.address}/"
        assert call(server, Authorization=f"Bearer {token}").unfinished() == []


@pytest.mark.parametrize("damage", [b"", b"\xff short\n"])
def test_a_damaged_token_is_replaced(tmp_path, damage):
    (tmp_path / FILE_NAME).write_bytes(damage)
    token = Owner(tmp_path).token
    assert (len(token), Owner(tmp_path).token) == (32, token)


def test_the_browser_is_opened_with_no_token_in_its_arguments(call, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    prelude = "import sys, webbrowser; webbrowser.open = lambda at: sys.stderr.write(at + '\\n')"
    with Server(tmp_path, "--open", prelude=prelude) as server:
        wait_until(lambda: "file:" in server.log())
        [launcher] = tmp_path.glob("*.html")
        assert url2pathname(urlsplit(server.log().splitlines()[-1]).path) == str(launcher)
        assert server.token not in server.log()
        assert server.printed_address in launcher.read_text("utf-8")
        assert os.name != "posix" or launcher.stat().st_mode & 0o077 == 0
        owner_of(server, call).unfinished()
        assert not launcher.exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
@pytest.mark.parametrize("is_new", [True, False])
def test_other_accounts_can_read_no_file_of_an_open_data_folder(call, tmp_path, is_new):
    tmp_path.chmod(0o755)
    if not is_new:
        piped("play", "skywars", "--data", tmp_path, typed=["1"])
        (tmp_path / "wartable.sqlite3").chmod(0o644)
    with Server(tmp_path) as server:
        owner_of(server, call).create("field")
        files = [tmp_path / FILE_NAME, *tmp_path.glob("wartable.*")]
        assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
