"""Writing a bot in the page."""

import pytest
from support.commands import piped

pytestmark = pytest.mark.site

TALKING = 'def choose(legal):\n    print("<i>thinking</i>")\n    return legal[0]\n'
LOOPING = "def choose(legal):\n    while True:\n        pass\n"
DEAF = "def choose(legal):\n    return sum(range(10**12))\n"
FLOODING = 'def choose(legal):\n    print("x" * 5000)\n    return legal[0]\n'
FILL_STORAGE = """for (let size = 2 ** 23; size >= 1; size /= 2)
    try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size) } catch {}"""
STORED_BYTES = """() => new Promise((done) => {
    indexedDB.open(`wartable ${location.pathname}`).onsuccess = ({ target }) => {
        const file = target.result.transaction("saves").objectStore("saves").get("file");
        file.onsuccess = () => done(file.result.length);
    };
})"""


def write(student, code):
    student.page.get_by_label("Your bot's code").click()
    student.press("Control+a").page.keyboard.insert_text(code)
    return student


def code_of(student):
    with student.page.expect_download() as download:
        student.button("Download").click()
    download.value.save_as(download.value.suggested_filename)
    return download.value.path().read_text()


def test_the_starter_plays_every_level_and_is_a_file_that_a_tournament_takes(visit):
    student = visit().go("/bot/field")
    student.button("Run").click()
    student.page.get_by_text("Won", exact=False).first.wait_for()
    student.page.get_by_role("heading", name="Hard (level8)").wait_for()
    student.button("Stop").click()
    assert "of 10: likely" in student.page.locator(".trial p").first.text_content()
    student.check_accessible()
    assert "def choose" in code_of(student)
    ran = piped("tournament", "field", "--bot", "a=bot.py", "--players", "random", "--games", 2)
    assert (ran.status, "forfeited" in ran.out) == (0, False)


def test_a_game_opens_with_the_bots_prints_and_a_person_can_play_it(visit):
    student = write(visit().go("/bot/field"), TALKING)
    student.button("Run").click()
    student.page.locator(".played button").first.wait_for()
    student.button("Stop").click()
    student.page.locator(".played button").first.click()
    assert student.page.locator(".move-list pre").first.inner_text().strip() == "<i>thinking</i>"
    student.page.go_back()
    student.button("Play against it").click()
    student.settled().page.get_by_role("button", name="2,2:").click()
    student.page.locator(".log li.seat-1").first.wait_for()
    assert student.settled().frame["outcome"] is None


def test_code_follows_another_tab_and_full_storage_is_announced(visit):
    student = visit(service_workers="block")
    student.context.route(
        "**/worker.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    first, second = student.go("/bot/field").page, student.new_tab()
    student.go("/bot/field", second)
    second.get_by_label("Your bot's code").wait_for()
    write(student, "# newer")
    second.get_by_text("# newer").click()
    second.keyboard.press("End")
    second.keyboard.insert_text(" and newest")
    first.get_by_text("# newer and newest").wait_for()
    first.evaluate(FILL_STORAGE)
    write(student, TALKING).page.get_by_text("Your code is not saved").wait_for()
    assert code_of(student) == TALKING
    first.evaluate("delete localStorage.filler")
    write(student, LOOPING).page.get_by_text("Your code is not saved").wait_for(state="hidden")
    first.reload()
    assert code_of(student) == LOOPING


def test_watched_games_take_little_room_and_can_be_deleted(visit):
    student = write(visit().go("/bot/battleship"), FLOODING)
    page, games = student.page, student.page.locator(".played button")
    student.button("Run").click()
    games.nth(5).wait_for()
    student.button("Stop").click()
    shortened = 0
    for number in range(6):
        games.nth(number).click()
        page.wait_for_url("**/replay/*")
        shortened += page.locator(".move-list pre").first.text_content().startswith("…xxx")
        page.go_back()
    assert shortened > 0  # the others end before the bot has printed too much
    assert 900_000 < page.evaluate(STORED_BYTES) < 1_300_000
    student.button("All your work").click()
    student.button("Delete 5 watched test games").click()
    student.button("Delete").click()
    student.button("Delete 5 watched test games").wait_for(state="detached")
    assert page.evaluate(STORED_BYTES) < 100_000


def test_a_fault_points_at_its_line_and_no_endless_loop_loses_the_code(visit):
    student = visit().go("/bot/skywars")
    page = student.page
    write(student, "def choose(view):\n    x = 1\n    return view['nothing']\n")
    student.button("Run").click()
    page.get_by_text("raised KeyError at line 3").wait_for()
    assert "nothing" in page.locator(".cm-lintRange-error").last.locator("..").inner_text()
    assert "own_bot.py" not in page.locator(".workshop pre").inner_text()
    write(student, LOOPING).button("Run").click()
    page.get_by_text("took more than 3 seconds, and was stopped at line").wait_for()
    write(student, DEAF).button("Run").click()
    page.get_by_text("Your bot would not stop").wait_for()
    page.reload()
    assert code_of(student) == DEAF


def test_code_that_was_written_to_be_run_by_hand_plays(visit):
    ending = 'input("Press Enter")\nimport sys\nsys.exit()\n'
    student = write(visit().go("/bot/field"), f"!pip install numpy\n{TALKING}{ending}")
    student.button("Run").click()
    student.page.locator(".played button").first.wait_for()
    student.button("Stop").click()
    student.page.locator(".played button").first.click()
    student.page.locator(".move-list pre", has_text="thinking").first.wait_for()
