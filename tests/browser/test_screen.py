"""The screen that every match is played on, and its result."""

import json
import re
from itertools import pairwise

import pytest
from support.browser import DESKTOP, PHONE

import wartable

COUNT_NOTES = """window.notes = 0;
window.pitches = [];
for (const kind of [OscillatorNode, AudioBufferSourceNode]) {
    const { start } = kind.prototype;
    kind.prototype.start = function (...given) {
        window.notes += 1;
        window.pitches.push(this.frequency?.value);
        start.apply(this, given);
    };
}"""


def box(visitor, selector):
    return visitor.page.locator(selector).bounding_box()


def resign(visitor):
    visitor.pause().button("Resign").click()
    visitor.pause().page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    visitor.page.locator(".result table").wait_for(state="attached")
    return visitor.pause()


def details(visitor):
    visitor.page.locator(".result summary").click()
    return visitor.pause().page.locator(".result").inner_text()


def open_record(visitor, match, folder):
    match.save(folder / "game.json")
    visitor.go("/").page.get_by_label("Open a match from a record").set_input_files(
        folder / "game.json"
    )
    return visitor.settled()


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_notice_or_hint_moves_the_board_or_the_tools(visit, screen):
    ann = visit(**screen).set_up("field", "A friend, by link").start()
    places = box(ann, ".board"), box(ann, ".tools")
    bob = visit().join(ann, "Bob")
    ann.button("Copy").wait_for(state="hidden")
    ann.my_move_or_the_end()
    assert (box(ann, ".board"), box(ann, ".tools")) == places
    ann.page.get_by_role("button", name="1,1:").click()
    bob.my_move_or_the_end()
    bob.page.get_by_role("button", name="2,2:").click()
    ann.my_move_or_the_end()
    ann.settled().button("Undo").click()
    ann.button("Withdraw").wait_for()
    assert (box(ann, ".board"), box(ann, ".tools")) == places


@pytest.mark.parametrize(
    "size", [(320, 568), (664, 390), (1280, 800)], ids=["phone", "landscape", "desktop"]
)
def test_the_result_leaves_the_board_in_view_and_folds_its_details_away(visit, size):
    ann = visit(viewport={"width": size[0], "height": size[1]})
    resign(ann.set_up("field").start())
    ann.check_in_view(".board", ".result h2", ".why", ".actions .button", ann.button("Rematch"))
    board, result = box(ann, ".board"), box(ann, ".result")
    is_below = result["y"] >= board["y"] + board["height"]
    assert is_below or result["x"] >= board["x"] + board["width"]
    record = ann.page.get_by_role("link", name="Record")
    assert not record.is_visible()
    assert "Turns played" not in ann.page.locator(".result").inner_text()
    assert "Turns played" in details(ann)
    assert record.is_visible()
    ann.check_in_view(ann.button("Undo"))


def test_a_long_reason_takes_room_from_the_board_and_is_not_cut_off(visit):
    def with_a_long_reason(route):
        route.fulfill(json=route.fetch().json() | {"why": "It ended for many reasons. " * 4})

    ann = visit(viewport={"width": 320, "height": 568}).set_up("field").start()
    ann.page.route("**/result", with_a_long_reason)
    resign(ann).page.get_by_text("many reasons").wait_for()
    parts = [box(ann, part) for part in (".board", ".result h2", ".why", ".actions")]
    assert all(one["y"] + one["height"] <= below["y"] for one, below in pairwise(parts))
    ann.check_in_view(".board", ann.button("Rematch"))


def test_a_win_a_loss_and_a_watched_end_each_have_their_own_look_and_sound(visit):
    ann, bob, watcher = everyone = visit(**PHONE), visit(), visit()
    for one in everyone:
        one.context.add_init_script(COUNT_NOTES)
    ann.set_up("field", "A friend, by link").start()
    warning = ann.page.locator(".invite").get_by_text("only on this computer")
    ann.check_in_view(warning)
    assert warning.evaluate("note => note.scrollWidth <= note.clientWidth")
    bob.join(ann, "Bob")
    watcher.go(ann.page.url).settled().button("OK").click()
    ann.my_move_or_the_end()
    ann.page.get_by_role("button", name="1,1:").click()
    bob.my_move_or_the_end()
    resign(ann.settled())
    endings = [one.page.locator(".result").get_attribute("data-ending") for one in everyone]
    assert endings == ["lose", "win", "end"]
    steps = [one.page.evaluate("Math.sign(pitches.at(-1) - pitches.at(-2))") for one in everyone]
    assert steps == [-1, 1, 0]


def test_a_resignation_among_several_is_no_win_or_loss_for_the_others(visit):
    frame = {"outcome": {"winners": [0]}, "players": ["human"] * 3, "by_link": True}
    frame["resignation"] = {"seat": 2, "cause": "resign"}
    script = """async (frame) => {
        const { endingOf } = await import("/static/kit/stage.js");
        return [0, 1, 2].map((seat) => endingOf({ ...frame, seat }));
    }"""
    assert visit().go("/").page.evaluate(script, frame) == ["end", "end", "lose"]


def test_sounds_play_until_they_are_muted_and_stay_muted(visit):
    pilot = visit()
    pilot.context.add_init_script(COUNT_NOTES)
    pilot.set_up("skywars", spawn_chance=0).start().press("m").settled()
    assert pilot.page.evaluate("notes") > 0
    pilot.button("Turn sound off").click()
    pilot.page.reload()
    pilot.settled().press("m").settled()
    assert (len(pilot.log()), pilot.page.evaluate("notes")) == (2, 0)


def test_keys_typed_while_a_move_is_on_its_way_are_kept(visit):
    pilot, held = visit(), []

    def relay(page_side):
        server_side = page_side.connect_to_server()

        def hold_the_first_move(message):
            is_first_move = not held and json.loads(message)["do"] == "play"
            held.append(message) if is_first_move else server_side.send(message)

        page_side.on_message(hold_the_first_move)
        pilot.release = lambda: server_side.send(held[0])

    pilot.page.route_web_socket("**/socket*", relay)
    pilot.set_up("skywars", spawn_chance=0).start().button("Odds").wait_for()
    pilot.press("m", "m", "m").page.wait_for_selector("main[data-busy=true]")
    assert pilot.log() == []
    pilot.release()
    pilot.page.locator(".log").get_by_text("Move 3:").wait_for()


def test_the_result_says_how_it_ended_who_had_help_and_how_you_have_done(visit):
    ann = visit(**PHONE).set_up("field", hearts=7)
    ann.page.get_by_label("Your name").fill("Ann")
    ann.start().button("Hint").click()
    ann.button("Play it").wait_for()
    assert "Ann resigns" in resign(ann).page.locator(".why").inner_text()
    ann.check_accessible()
    result = details(ann)
    assert "Ann used hints." in result
    assert "you have won 0 of 1 match against" in result
    ann.check_in_view(".result h2", ann.button("Rematch"))
    ann.check_accessible()
    old = ann.page.url
    ann.button("Rematch").click()
    ann.page.wait_for_url(lambda url: url != old)
    result = details(resign(ann.settled()))
    assert "you have won 0 of 2 matches against" in result
    assert "Nobody used hints or undo." in result


def test_a_match_deleted_in_another_tab_says_so(visit):
    pilot = visit().set_up("skywars").start()
    pilot.page.request.delete(f"/api/matches/{pilot.page.url.rpartition('/')[2]}")
    pilot.page.get_by_role("heading", name="This match has been deleted.").wait_for()
    assert "Your move" not in pilot.page.title()


@pytest.mark.parametrize("address", ["/nowhere", "/match/nothing", "/replay/nothing", "/new/a/b"])
def test_an_unknown_address_is_a_page_that_leads_home(visit, address):
    page = visit().page
    page.goto(address)
    page.get_by_role("link", name="Back to the games").click()
    page.get_by_text("Take your seat").wait_for()


def test_a_replay_has_its_board_moves_and_verdict_in_one_view(visit, tmp_path):
    match = wartable.new("field", seed=1, size=3)
    while not match.outcome:
        match.play(match.bot_move("classic"))
    ann = open_record(visit(**DESKTOP), match, tmp_path)
    ann.page.get_by_role("link", name="Replay and review").click()
    ann.page.locator(".verdict").wait_for()
    ann.check_in_view(".board", ".move-list", ".verdict", ".scrubber")
    ann.press("End", "ArrowLeft")
    ann.page.locator(".status").get_by_text(f"Move {match.move_count - 1} of").wait_for()
    told = [match.game.tell(event, match.names) for event in match.history(0)]
    assert " ".join(ann.page.locator(".move-list span").all_text_contents()) == " ".join(told)
    current = ann.page.locator(".move-list [aria-current]")
    assert current.get_attribute("value") == str(match.move_count - 1)
    ann.check_in_view(current)


def test_a_replay_shows_how_far_its_review_has_come(visit):
    ann = resign(visit(**DESKTOP).set_up("field").start())
    progress = ann.page.get_by_role("progressbar", name="Reviewing the match: 42%")
    ann.page.route("**/review?progress=1", lambda route: route.fulfill(json={"progress": 0.42}))
    ann.page.get_by_role("link", name="Replay and review").click()
    progress.wait_for()
    ann.page.unroute_all(behavior="ignoreErrors")
    ann.page.locator(".verdict").wait_for()
    assert not progress.count()


def test_a_replay_plays_to_its_end_and_then_from_its_start(visit, tmp_path):
    match = wartable.new("dungeon", seed=1)
    while not match.outcome:
        match.play(match.bot_move("random"))
    ann = open_record(visit(fake_clock=True), match, tmp_path)
    ann.page.get_by_role("link", name="Replay and review").click()
    status = ann.page.locator(".status")
    status.get_by_text("Move 0 of").wait_for()
    ann.press("End", "ArrowLeft").button("Play").click()
    status.get_by_text(f"Move {match.move_count} of").wait_for()
    ann.button("Play").wait_for()
    ann.stop_clock().button("Play").click()
    status.get_by_text(re.compile("Move [01] of")).wait_for()
    ann.button("Pause").click()
    ann.button("Play").wait_for()
