"""Matches last in the browser's own storage, offline and through a new release."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support.site import RedirectingHandler, StaticHost

import wartable

pytestmark = pytest.mark.site

# It stands before the worker's own code.
FULL_DISK = """IDBObjectStore.prototype.put = () => {
    throw new DOMException("full", "QuotaExceededError");
};
"""


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(Path(os.environ["WARTABLE_SITE"]), tmp_path / "any" / "path")


def calm(visitor):
    return visitor.set_up("skywars", spawn_chance=0).start()


def await_move(page, number):
    page.locator(".log").get_by_text(f"Move {number}:").wait_for()


def test_two_tabs_share_a_match_and_no_move_is_lost(visit, server):
    pilot = calm(visit()).press("m").settled()
    tab = pilot.new_tab()
    tab.goto(pilot.page.url)
    await_move(tab, 1)
    pilot.press("m").settled()
    tab.keyboard.press("m")  # for a position that has passed, so this tab only catches up
    await_move(tab, 2)
    pilot.page.close()
    tab.wait_for_selector("main[data-busy=false]")
    tab.keyboard.press("m")
    await_move(tab, 3)
    tab.reload()
    await_move(tab, 3)
    assert tab.locator(".log li").count() == 3
    assert all(address.startswith(server.address) for address in pilot.requests)


def publish(site, release):
    worker, index = site / "offline.js", site / "index.html"
    worker.write_text(worker.read_text().replace('"version": "', f'"version": "{release}'))
    index.write_text(re.sub("<body.*?>", f'<body data-release="{release}">', index.read_text()))


def test_it_works_offline_and_new_releases_keep_the_saves(visit, copy):
    with StaticHost(copy, RedirectingHandler) as host:
        pilot = calm(visit(host)).press("m").settled()
        page = pilot.page
        page.wait_for_function("() => navigator.serviceWorker.controller !== null")
        for release in ("second", "third"):
            publish(copy, release)
            page.reload()
            pilot.button("Reload").click()
            page.wait_for_selector(f"body[data-release={release}]")
            assert len(page.evaluate("caches.keys()")) == 1
    page.reload()  # with the host gone
    pilot.settled().press("m")
    await_move(page, 2)
    assert page.get_by_text("A new version is ready").count() == 0
    # The workers were not changed under the open tab, which can hang its next reload.
    assert page.evaluate("navigator.serviceWorker.ready.then(one => one.waiting !== null)")


def test_a_tab_that_chose_later_is_not_reloaded_by_another(visit, copy):
    with StaticHost(copy) as host:
        ann = visit(host).go("/")
        ann.page.wait_for_function("() => navigator.serviceWorker.controller !== null")
        publish(copy, "second")
        tab = ann.new_tab()
        tab.goto(host.address)
        ann.button("Later").click()
        tab.get_by_role("button", name="Reload").click()
        tab.get_by_text("You chose Later in another tab").wait_for()
        assert len(tab.evaluate("caches.keys()")) == 2
        ann.page.close()
        while tab.evaluate("navigator.locks.query().then(locks => locks.held.length)"):
            pass
        tab.get_by_role("button", name="Reload").click()
        tab.wait_for_selector("body[data-release=second]")


def test_a_missing_or_damaged_download_is_reported(visit, copy):
    wasm = copy / "pyodide" / "pyodide.asm.wasm"
    start = wasm.read_bytes()[:1000]
    wasm.unlink()
    with StaticHost(copy) as host:
        ann = visit(host).go("/new/field")
        ann.page.get_by_text("pyodide.asm.wasm could not be downloaded").wait_for()
        wasm.write_bytes(start)
        ann.button("Try again").click()
        ann.page.get_by_text("could not start: WebAssembly").wait_for()
        assert ann.page.get_by_label("Loading the games").count() == 0


def test_a_browser_that_will_not_promise_to_keep_work_lets_it_be_downloaded(visit):
    pilot = visit()
    pilot.context.add_init_script("navigator.storage.persist = async () => 'keep' in localStorage")
    calm(pilot).press("m").settled().go("/")
    pilot.button("Download your work").click()
    with pilot.page.expect_download() as download:
        pilot.page.get_by_role("dialog").get_by_role("button", name="Sky Wars").click()
    assert wartable.load(download.value.path()).view(0)["moves"] == 1
    pilot.page.evaluate("localStorage.keep = 1")
    pilot.go("/new/field").page.reload()
    pilot.button("Start").wait_for()
    assert pilot.page.get_by_text("may erase").count() == 0


def test_when_storage_is_full_the_page_says_so_and_hands_over_the_record(visit, copy):
    shelf = copy / "site" / "shelf.js"
    shelf.write_text(FULL_DISK + shelf.read_text())
    with StaticHost(copy) as host:
        pilot = calm(visit(host)).press("m").settled()
        assert pilot.page.get_by_text("nothing is saved").is_visible()
        with pilot.page.expect_download() as download:
            pilot.button("Download this match").click()
    assert wartable.load(download.value.path()).view(0)["moves"] == 1
