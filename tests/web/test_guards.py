"""Who is let in, and the limits."""

import json
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from support.commands import piped
from support.http_client import upload
from support.server import Server
from support.service import Clock
from websockets.exceptions import ConnectionClosed, InvalidStatus

from wartable.service import limits


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example:80"},
        {"Host": "192.0.2.1"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_and_given_no_cookie(call, headers):
    stranger = call(**headers)
    assert stranger.ask("POST", "/api/matches", {"game": "field"}).status == 403
    assert stranger.ask("GET", "/api/matches").status == 403
    assert "Cookie" not in stranger.headers


def test_a_socket_from_another_site_is_refused(call):
    key = call().create("field")
    with pytest.raises(InvalidStatus):
        call(Origin="https://elsewhere.example").open(key)


@pytest.mark.parametrize("address", ["/", "/static/main.js", "/api/games", "/nothing"])
def test_every_answer_has_the_strict_policy(call, address):
    policy = call().ask("GET", address).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    "address",
    ["/static/../routes.py", "/static/%2e%2e/routes.py", "/games/field/rules.py", "/static/%00"],
)
def test_no_address_names_a_path(call, address):
    assert call().ask("GET", address).status == 404


def test_no_option_names_a_path(call, tmp_path):
    (tmp_path / "map.txt").write_text("-F\n--\n")
    rules = upload("rules.toml", f"map = {json.dumps(str(tmp_path / 'map.txt'))}".encode())
    for request in ({"changes": {"map": str(tmp_path / "map.txt")}}, {"rules": rules}):
        assert call().ask("POST", "/api/matches", {"game": "dungeon", **request}).status == 400


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[" * 100_000,
        {"game": "field", "path": "x"},
        {"game": "chess"},
        {"game": "field", "players": ["classic", "classic"]},
        {"game": "field", "players": ["human", "sh"]},
        {"game": "field", "players": ["human", "bot:sh"]},
        {"game": "field", "names": ["\x1b[31m"]},
        {"game": "armies", "changes": {"units": "100001"}},
        {"game": "field", "files": {"map": [upload("map.txt", b"-F")]}},
    ],
    ids=lambda body: str(body)[:50],
)
def test_a_bad_request_is_told_why(call, body):
    answer = call().ask("POST", "/api/matches", body)
    assert (answer.status, len(answer.json["error"]) > 10) == (400, True)


def test_a_request_past_the_limit_is_refused_unread(call):
    answer = call(Content_Length=str(limits.REQUEST_BYTES + 1)).ask("POST", "/api/records")
    assert answer.status == 413


def test_junk_on_a_socket_is_answered_and_too_much_closes_it(call):
    ann = call()
    line = ann.open(ann.create("skywars"))
    for junk in ("", "{", '{"do": "cheat"}', b"\xff", '{"do": "play", "revision": 1e999}'):
        line.socket.send(junk)
        assert "cannot be read" in line.read()["error"]
    line.play("passive").socket.send(" " * (limits.MESSAGE_BYTES + 1))
    with pytest.raises(ConnectionClosed):
        line.read()


def test_a_flood_on_a_socket_ends_it(call):
    ann = call()
    line = ann.open(ann.create("skywars"))
    for _ in range(100_000):
        line.socket.send("{")
        if (message := line.read()).get("fatal"):
            break
    assert "Too many messages" in message["error"]


def test_an_allowance_refills_at_its_rate_even_after_the_clock_is_set_back():
    clock = Clock()
    limiter = limits.RateLimiter(2, clock)
    for clock.now, granted in ((100, 2 * limits.BURST_SECONDS), (103, 6), (50, 0), (51, 2)):
        assert sum(limiter.take() for _ in range(100)) == granted


def test_a_shared_server_shows_visitors_only_their_own_matches(call, tmp_path):
    piped("play", "skywars", "--data", tmp_path, typed=["1"])
    with Server(tmp_path, "--allow-host", "games.example") as shared:
        ann, bob = call(shared), call(shared)
        key = ann.create("field")
        assert (ann.unfinished(), bob.unfinished()) == ([key], [])
        assert bob.open(key).first == {"error": "There is no such match.", "fatal": True}
        assert bob.ask("DELETE", f"/api/matches/{key}").status == 404
        proxied = call(shared, Host="games.example", Origin="https://games.example")
        for _ in range(limits.MATCHES_PER_VISITOR):
            last = proxied.create("skywars")
        assert proxied.ask("POST", "/api/matches", {"game": "skywars"}).status == 429
        proxied.ask("DELETE", f"/api/matches/{last}")
        assert proxied.create("skywars")


def test_a_proxy_that_was_not_announced_opens_nobodys_matches(call):
    ann = call()
    assert ann.create("field") in ann.unfinished()
    assert call(X_Forwarded_For="192.0.2.1").unfinished() == []


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_only_a_trusted_proxy_is_believed(tmp_path):
    def cookie_through(server, proxy):
        with closing(HTTPConnection("127.0.0.1", server.port, source_address=(proxy, 0))) as line:
            line.request("GET", "/api/matches", headers={"X-Forwarded-Proto": "https"})
            return line.getresponse().headers["Set-Cookie"]

    with Server(tmp_path, "--trust-proxy", "127.0.1.0/24") as server:
        proxies = "127.0.0.1", "127.0.1.7", "127.0.2.7"
        assert ["Secure" in cookie_through(server, one) for one in proxies] == [True, True, False]


def test_a_proxy_is_named_by_its_address(tmp_path):
    ran = piped("serve", "--port", 0, "--data", tmp_path, "--trust-proxy", "nginx")
    assert (ran.status, "takes an address such as" in ran.err) == (2, True)


def test_a_port_in_use_gets_a_plain_message(server, tmp_path):
    ran = piped("serve", "--port", server.port, "--data", tmp_path)
    assert (ran.status, f"Port {server.port} is in use" in ran.err) == (2, True)


def test_a_match_played_alone_has_the_limit_on_windows_too(call):
    ann = call()
    key = ann.create("skywars")
    lines = [ann.open(key) for _ in range(limits.SOCKETS_PER_SEAT + 1)]
    assert ["error" in line.first for line in lines[-2:]] == [False, True]
