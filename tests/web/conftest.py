from contextlib import ExitStack

import pytest
from support.http_client import Caller
from support.server import Server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def call(server):
    """Makes a visitor with a cookie of their own."""
    with ExitStack() as sockets:
        yield lambda site=server, **headers: Caller(site, sockets, headers)


@pytest.fixture
def friends(call):
    """Starts a match by link, and gives its key and the sockets of seat 0 and seat 1."""

    def start(game, **request):
        ann, bob = call(), call()
        key = ann.create(game, by_link=True, names=["Ann"], **request)
        first = ann.open(key)
        joining = {"invitation": first.room["invitation"], "name": "Bob"}
        assert bob.ask("POST", f"/api/matches/{key}/join", joining).status == 200
        return key, first.until(lambda: first.match["names"][1] == "Bob"), bob.open(key)

    return start


def pytest_itemcollected(item):
    if item.path.name != "test_links.py":
        item.add_marker("slow")
