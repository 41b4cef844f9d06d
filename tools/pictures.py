"""Takes the README's pictures: each game part of the way through a seeded match."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import wartable
from wartable.engine.game import HUMAN
from wartable.play.session import COMPUTER

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
# A game's seed, how many moves the experts make before the picture, and any options.
SCENES: dict[str, tuple[int, int, dict[str, object]]] = {
    "field": (3, 18, {}),
    "armies": (1, 5, {"units": 60}),
    "battleship": (2, 70, {}),
    "dungeon": (4, 40, {}),
    "skywars": (7, 24, {}),
}


def staged(game: str) -> wartable.Match:
    seed, moves, options = SCENES[game]
    match = wartable.new(game, seed=seed, **options)  # type: ignore[arg-type]
    while match.move_count < moves or match.to_move != 0:
        match.play(match.bot_move("expert"))
    match.assign_seats(["Blue", COMPUTER][: match.seats], [HUMAN, "level3"][: match.seats])
    return match


@contextmanager
def serving(folder: str) -> Iterator[str]:
    command = [sys.executable, "-m", "wartable", "serve", "--port", "0", "--data", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def photograph(page: Page, game: str, scratch: Path) -> None:
    staged(game).save(record := scratch / f"{game}.json")
    page.goto("/")
    page.get_by_label("Open a match from a record").set_input_files(record)
    page.wait_for_selector("main[data-busy=false]")
    page.wait_for_timeout(1000)  # for the odds
    page.screenshot(path=FOLDER / f"{game}.png")


def main(chromium: str) -> None:
    with TemporaryDirectory() as scratch, serving(scratch) as address, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            base_url=address, viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
        )
        page.add_init_script('localStorage.tips = "off"')
        for game in SCENES:
            photograph(page, game, Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1])
