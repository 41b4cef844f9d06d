"""Fixtures and settings for the whole suite."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would every command that the tests try to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

NOT_OURS = "the real data files are absent"


@pytest.fixture(scope="session")
def shared_data():
    """Real files from other people's programs, which are not ours to distribute."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NOT_OURS)
    return folder


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """No test writes into the checkout, or into its user's own saved games."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WARTABLE_DATA", str(tmp_path / "data"))


def pytest_addoption(parser):
    parser.addoption("--scale", type=int, default=1, help="multiplies the kills and typed lines")


@pytest.fixture
def scale(request):
    return request.config.getoption("--scale")


def pytest_sessionfinish(session):
    """CI installs all that it can, so any other skip there hides something."""
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    skipped = [one for one in stats.get("skipped", ()) if NOT_OURS not in str(one.longrepr)]
    if skipped and os.environ.get("CI") == "true":
        print(f"\nCI allows no skip, and {len(skipped)} were made.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
