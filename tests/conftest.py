"""Fixtures and settings for the whole suite."""

import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from wartable.engine import registry
from wartable.programs.program import Limits

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would every command that the tests try to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Every core has a test to run already, and BLAS's idle threads spin in each process that starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

collect_ignore = ["clients"]  # they need PyTorch, so only `make test-clients` runs them

NOT_OURS = "the real data files are absent"

# Started late, this would keep one core busy long after the others had finished.
LONGEST = "conformance/test_builds_agree.py"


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
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))


@pytest.fixture(autouse=os.name == "nt")
def _no_sandbox(monkeypatch):
    """Windows has none, so the tests run bots as a teacher there does: with `--no-sandbox`."""
    make = Limits.__init__

    def unconfined(limits, *given, **named):
        make(limits, *given, **named)
        object.__setattr__(limits, "sandbox", False)

    monkeypatch.setattr(Limits, "__init__", unconfined)


@pytest.fixture(autouse=True)
def _no_games_left_behind():
    yield
    registry.OWN.clear()


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: left out on Windows, which has no such thing")
    config.addinivalue_line("markers", "calibration: too long for all but `make calibrate`")


def pytest_addoption(parser):
    parser.addoption("--scale", type=int, default=1, help="multiplies the kills and typed lines")
    parser.addoption("--calibrate", action="store_true", help="runs calibrations at full length")


@pytest.fixture
def calibrating(request):
    """True under `make calibrate`. Otherwise a long calibration takes its quick form."""
    return request.config.getoption("--calibrate")


@pytest.fixture
def scale(request):
    return request.config.getoption("--scale")


def short_id(item):
    return item.nodeid.removeprefix("tests/")


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the marks
def pytest_collection_modifyitems(config, items):
    unwanted = {"posix": os.name != "posix", "calibration": not config.getoption("--calibrate")}
    for mark in filter(unwanted.get, unwanted):
        config.hook.pytest_deselected(items=[one for one in items if one.get_closest_marker(mark)])
        items[:] = [one for one in items if not one.get_closest_marker(mark)]
    items.sort(key=lambda item: not short_id(item).startswith(LONGEST))


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all the tests and all that they import


def pytest_sessionfinish(session):
    """CI installs all that it can, so any other skip there hides something."""
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    skipped = [one for one in stats.get("skipped", ()) if NOT_OURS not in str(one.longrepr)]
    if skipped and os.environ.get("CI") == "true":
        print(f"\nCI allows no skip, and {len(skipped)} were made.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
