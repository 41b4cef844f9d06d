"""Fixtures and settings for the whole suite."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real files from other people's programs, which are not ours to distribute."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data files are absent")
    return folder


def pytest_addoption(parser):
    parser.addoption("--scale", type=int, default=1, help="multiplies the kills and typed lines")


@pytest.fixture
def scale(request):
    return request.config.getoption("--scale")


def pytest_sessionfinish(session):
    """CI installs all that the tests need, so a skip there hides something."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI") == "true":
        print(f"\nCI allows no skip, and {len(skipped)} were made.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
