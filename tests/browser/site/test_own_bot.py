"""Writing a bot in the page."""

import ast
import json

import pytest
from playwright.sync_api import expect
from support.browser import PHONE
from support.commands import piped

pytestmark = pytest.mark.site

TALKING = 'def choose(legal):\n    print("<i>thinking</i>")\n    return legal[0]\n'
LOOPING = "def choose(legal):\n    while True:\n        pass\n"
DEAF = "def choose(legal):\n    return sum(range(10**12))\n"
SLOW = "import time\ndef choose(legal):\n    time.sleep(2.5)\n    return legal[0]\n"
ECHOING = "def choose(view, legal):\n    print([view, legal])\n    return legal[-1]\n"
CRASHING = "def choose(view):\n    x = 1\n    return view['nothing']\n"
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


def run_one_game(student):
    student.button("Run").click()
    student.page.locator(".played button").first.wait_for()
    student.button("Stop").click()


def move_in_field(student):
    student.settled().page.get_by_role("button", name="2,2:").click()


def test_the_home_page_leads_to_one_screen_with_the_task_the_code_and_a_board(visit):
    student = visit().go("/")
    page = student.page
    page.get_by_role("link", name="A bot for Field").click()
    page.get_by_text("Next goal: Plays legally").wait_for()
    student.check_in_view(".next", page.get_by_text("def choose"), ".board", ".given pre")
    student.check_accessible()
    student.button("Fields of view").click()
    page.get_by_role("dialog").get_by_text('view["size"]').wait_for()


def test_the_page_and_the_terminal_give_the_same_results(visit):
    student = visit().go("/bot/skywars")
    page = student.page
    write(student, "import random\ndef choose(legal):\n    return random.choice(legal)\n")
    student.button("Run").click()
    code_of(student)
    report = json.loads(piped("bot", "try", "skywars", "bot.py", "--json").out)
    page.locator(".standing", has_text=f"Mark: {report['mark']} out of 100.").wait_for()
    page.get_by_text(f"Next goal: {report['next_goal']}").wait_for()
    page.get_by_text("Mean scores in the same").wait_for()
    for goal, row in zip(report["goals"], page.locator(".goals li").all(), strict=True):
        assert goal["result"] in row.inner_text()
    student.check_accessible()
    student.button("Run").click()
    page.get_by_text(f"Last time: {report['goals'][1]['result']}").first.wait_for()
    page.get_by_label("Preset").select_option("standard")
    page.get_by_text("These rules are for practice").wait_for()
    assert "Last time" not in page.locator(".task").inner_text()


def test_each_step_shows_what_the_bot_was_given_and_what_it_printed(visit):
    student = write(visit().go("/bot/skywars"), ECHOING)
    run_one_game(student)
    for choice in (1, 2):
        student.page.get_by_text(f"Choice {choice} of").wait_for()
        printed, legal, view = map(
            ast.literal_eval, student.page.locator(".given pre").all_text_contents()
        )
        assert printed == [view, legal]
        student.button("Next move").click()


def test_on_a_phone_run_shows_its_result_and_a_zero_has_its_reason(visit):
    student = visit(**PHONE).go("/bot/dungeon")
    write(student, 'def choose(legal):\n    return "fight" if "fight" in legal else legal[0]\n')
    student.button("Run").click()
    student.page.get_by_text("Scored 0 in").wait_for()
    for part in (".standing", ".scores"):
        expect(student.page.locator(part)).to_be_in_viewport(ratio=1)


def test_stop_ends_a_slow_bot_and_the_next_run_does_not_wait_for_it(visit):
    student = write(visit().go("/bot/dungeon"), "def choose(): 1 / 0")
    student.button("Run").click()
    student.page.locator(".fault", has_text="ZeroDivision").wait_for()  # Python has started
    write(student, SLOW).button("Run").click()  # its first game would take many minutes
    student.button("Stop").click()
    student.page.locator(".standing", has_text="Stopped after 0 games").wait_for()
    write(student, CRASHING).button("Run").click()
    student.page.locator(".fault", has_text="KeyError").wait_for()


def test_a_match_keeps_its_code_and_a_crash_links_to_its_line(visit):
    student = write(visit().go("/bot/field"), CRASHING)
    page = student.page
    student.button("Play against it").click()
    match = student.settled().page.url
    write(student.go("/bot/field"), f"half = (\n\n{CRASHING}")
    page.goto(match)
    page.reload()
    move_in_field(student)
    page.locator(".result").get_by_text("raised KeyError at line 3").wait_for()
    page.get_by_role("link", name="Open line 3 in the editor").click()
    assert "nothing" in page.locator(".cm-line:has(.cm-lintRange-error)").inner_text()


def test_a_hang_costs_only_its_own_match(visit):
    student = write(visit().go("/bot/field"), TALKING)
    student.button("Play against it").click()
    healthy = student.settled().page.url
    write(student.go("/bot/field"), DEAF).button("Play against it").click()
    move_in_field(student)
    student.page.locator(".result").get_by_text("took more than 3 s to move").wait_for()
    student.page.goto(healthy)
    move_in_field(student)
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
    student = write(visit().go("/bot/field"), FLOODING)
    page, games = student.page, student.page.locator(".played button")
    student.button("Run").click()
    games.nth(5).wait_for()
    student.button("Stop").click()
    shortened = 0
    for number in range(6):
        games.nth(number).click()
        student.button("Review").click()
        page.wait_for_url("**/replay/*")
        shortened += page.locator(".move-list pre").first.text_content().startswith("…xxx")
        page.go_back()
    assert shortened > 0  # the others end before the bot has printed too much
    assert 500_000 < page.evaluate(STORED_BYTES) < 1_300_000
    student.button("All your work").click()
    student.button("Delete 5 watched test games").click()
    student.button("Delete").click()
    student.button("Delete 5 watched test games").wait_for(state="detached")
    assert page.evaluate(STORED_BYTES) < 100_000


def test_a_fault_points_at_its_line_and_no_endless_loop_loses_the_code(visit):
    student = visit().go("/bot/skywars")
    page = student.page
    write(student, CRASHING)
    student.button("Run").click()
    page.locator(".fault").get_by_text("raised KeyError at line 3").wait_for()
    assert "nothing" in page.locator(".cm-lintRange-error").last.locator("..").inner_text()
    assert "own_bot.py" not in page.locator(".fault pre").inner_text()
    write(student, LOOPING).button("Run").click()
    page.locator(".fault").get_by_text("It was stopped at line").wait_for()
    write(student, DEAF).button("Run").click()
    page.locator(".fault").get_by_text("Your bot would not stop").wait_for()
    page.reload()
    assert code_of(student) == DEAF


def test_code_that_was_written_to_be_run_by_hand_plays(visit):
    ending = 'input("Press Enter")\nimport sys\nsys.exit()\n'
    student = write(visit().go("/bot/field"), f"!pip install numpy\n{TALKING}{ending}")
    run_one_game(student)
    student.page.locator(".printed", has_text="<i>thinking</i>").wait_for()
