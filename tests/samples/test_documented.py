"""The manual lists the versions, public names and addresses that the code has."""

import re
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock, Mock

import pytest

from wartable.config import rules_file
from wartable.engine import record
from wartable.engine.registry import find_game
from wartable.store.database import MIGRATIONS
from wartable.tournaments import site, terms
from wartable.web.assets import asset_routes
from wartable.web.routes import application

DOCS = Path(__file__).parents[2] / "docs"
FORMATS = (DOCS / "formats.md").read_text("utf-8")


def test_the_versions():
    games = map(find_game, ["field", "armies", "battleship", "dungeon", "skywars"])
    versions = {game.title: game.rules_version for game in games}
    versions |= {"Record": record.FORMAT, "Rules file": rules_file.FORMAT}
    versions |= {"Database": len(MIGRATIONS), "Tournament folder": terms.FORMAT}
    listed = re.findall(r"^\| ([\w ]+) \| (\d+) \|", FORMATS, re.MULTILINE)
    assert {name: int(version) for name, version in listed}.items() >= versions.items()


@pytest.mark.parametrize("module", ["", ".rl", ".openspiel", ".plugin", ".testing"])
def test_the_public_names(module):
    if module == ".openspiel":
        pytest.importorskip("pyspiel")
    rows = re.findall(rf"^\| `wartable{re.escape(module)}`: (.*?) \|", FORMATS, re.MULTILINE)
    listed = re.findall(r"`(\w+)`", " ".join(rows))
    assert sorted(listed) == sorted(import_module(f"wartable{module}").__all__)


def test_the_servers_addresses():
    routes = application(Mock(), [*site.routes(MagicMock(), Mock()), *asset_routes(())]).routes
    served = {
        (method, route.path)
        for route in routes
        for method in getattr(route, "methods", ["WebSocket"])
        if route.path.startswith("/api/") and method != "HEAD"
    }
    page = (DOCS / "server.md").read_text("utf-8")
    assert set(re.findall(r"^\| (\w+) \| `(/api/\S+)`", page, re.MULTILINE)) == served
