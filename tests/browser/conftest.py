import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support.browser import Visitor
from support.server import Server
from support.site import SiteVisitor, StaticHost

SITE = os.environ.get("WARTABLE_SITE")  # `make test-site` sets it to the built site
# The shell is Chromium without its windows, which are dear to build for each visitor.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
FEATURES_OFF = (
    # Each visitor's window would build these, at more cost than the page under test.
    "SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
    # This flag replaces Playwright's, which keeps these from calling out or upsetting a test.
    "AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter",
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
    "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose,ThirdPartyStoragePartitioning",
)
FLAGS = ("--disable-quic", "--disable-gpu", f"--disable-features={','.join(FEATURES_OFF)}")


expect.set_options(timeout=90_000 if SITE else 20_000)
collect_ignore = [] if SITE else ["site"]


def pytest_itemcollected(item):
    if not item.name.startswith("test_switching_mode"):  # so that `make quick` opens one page
        item.add_marker("slow")


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("WARTABLE_BROWSER") or next(
        filter(None, map(shutil.which, NAMES)), None
    )
    if program is None:
        pytest.skip("no Chromium is on the PATH, and WARTABLE_BROWSER names none")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with StaticHost(Path(SITE)) if SITE else Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Makes a visitor with a browser profile of their own. No page may log an error."""
    visitors = []

    def arrive(site=server, *, fake_clock=False, tips=False, **settings):
        settings = {
            "reduced_motion": "reduce",
            "viewport": {"width": 1280, "height": 800},
        } | settings
        kind = SiteVisitor if SITE else Visitor
        context = browser.new_context(base_url=site.address, **settings)
        if not tips:
            context.add_init_script('try { localStorage.tips = "off" } catch {}')
        if fake_clock:
            context.clock.install()
        visitors.append(kind(context))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
    if any(visitor.missed_axe for visitor in visitors):
        pytest.skip("only the accessibility check, which needs axe-core: run `npm install`")
