"""Times the built static site on loopback, in Chromium, and weighs it."""

import statistics
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import perf_counter
from zlib import compress

from playwright.sync_api import Page, sync_playwright

SITE = Path(__file__).parents[1] / "dist" / "site"
ROUNDS = 3


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


def first_move(page: Page) -> tuple[float, float]:
    """Seconds from opening Field's set-up page to a move shown, and then to the expert's answer."""
    page.goto("about:blank")
    began = perf_counter()
    page.goto("#/new/field")
    page.get_by_label("Difficulty").select_option("expert")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="3,3:").click()  # which the first tip points at
    page.locator(".log .seat-0").first.wait_for()
    moved = perf_counter()
    page.locator(".log .seat-1").first.wait_for()
    return moved - began, perf_counter() - moved


def main(chromium: str) -> None:
    packed = sum(len(compress(file.read_bytes())) for file in SITE.rglob("*") if file.is_file())
    print(f"All files, compressed: {packed / 1e6:.1f} MB")
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(SITE)))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    readings = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        for _ in range(ROUNDS):
            address = f"http://127.0.0.1:{host.server_port}/"
            with browser.new_context(base_url=address, reduced_motion="reduce") as context:
                page = context.new_page()
                cold, answer = first_move(page)
                page.wait_for_function("() => navigator.serviceWorker.controller !== null")
                readings.append((cold, first_move(page)[0], answer))
    names = ("First move, first visit", "First move, later visit", "The expert's answer")
    for name, seconds in zip(names, zip(*readings, strict=True), strict=True):
        print(f"{name}: {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
