"""Connections that stall, die, or are too many."""

import socket
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from support.commands import wait_until
from support.http_client import upload
from support.server import Server

HEAD = b"POST /api/records HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n"
SMALL_LIMITS = """
from wartable.service import limits
limits.SILENT_SECONDS, limits.PING_SECONDS, limits.PONG_SECONDS = 1, 0.2, 2
"""


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hasty"), prelude=SMALL_LIMITS) as server:
        yield server


def line_to(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=60)


def read_to_the_end(line):
    return line.makefile("rb", buffering=0).readall()


@pytest.mark.parametrize("sent", [b"", HEAD[:30], HEAD + b"{"], ids=["nothing", "header", "body"])
def test_a_request_that_stalls_is_hung_up_on(hasty, sent):
    with line_to(hasty) as line:
        line.sendall(sent)
        assert line.recv(100) == b""


def test_so_is_one_that_trickles(hasty):
    def trickle(line):
        for _ in range(600):
            line.sendall(b" ")
            time.sleep(0.1)

    with line_to(hasty) as line:
        line.sendall(HEAD)
        with pytest.raises(ConnectionError):
            trickle(line)


def test_a_socket_that_answers_no_ping_is_dropped_and_a_quiet_one_is_not(call, hasty):
    ann = call(hasty)
    key = ann.create("skywars")
    quiet = ann.open(key)
    with line_to(hasty) as dead:
        dead.sendall(
            f"GET /api/matches/{key}/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            f"Cookie: {ann.headers['Cookie']}\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        assert read_to_the_end(dead).endswith(b"keepalive ping timeout")
    assert quiet.play("passive").match["view"]["moves"] == 1


def test_half_sent_uploads_hold_only_so_much_and_small_requests_go_on(call, tmp_path):
    prelude = "from wartable.service import limits; limits.HELD_BYTES = 200_000"
    with Server(tmp_path, prelude=prelude) as server:
        with line_to(server) as alone:
            alone.sendall(HEAD + bytes(200_001))
            assert alone.recv(12) == b"HTTP/1.1 503"
        ann, record = call(server), upload("game.json", bytes(20_000))

        def is_turned_away():
            answer = ann.ask("POST", "/api/records", record)
            return answer.status == 503 and "busy with other uploads" in answer.json["error"]

        with ExitStack() as held:
            # Each is too small to be refused, so it does not matter whose bytes are read first.
            for _ in range(13):
                held.enter_context(line_to(server)).sendall(HEAD + bytes(16_000))
            wait_until(is_turned_away)
            assert ann.create("field")
        wait_until(lambda: not is_turned_away())


@pytest.mark.parametrize(("hard", "told"), [(1024, (200, False)), (200, (503, True))])
def test_the_limit_on_files_is_raised_or_else_the_server_says_it_is_full(
    call, tmp_path, hard, told
):
    pytest.importorskip("resource")
    prelude = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (100, {hard}))"
    with Server(tmp_path, prelude=prelude) as server:
        ann = call(server)
        playing = ann.open(ann.create("skywars"))
        with ExitStack() as held:
            lines = [
                held.enter_context(closing(HTTPConnection("127.0.0.1", server.port)))
                for _ in range(120)
            ]
            for line in lines:
                line.connect()
            line.request("GET", "/api/matches")
            answer = line.getresponse()
            assert (answer.status, b"is full" in answer.read()) == told
            playing.play("passive")
        wait_until(lambda: ann.ask("GET", "/api/matches").status == 200)
