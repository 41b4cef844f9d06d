import json
import re

import pytest
from support.browser import DESKTOP, IS_IN_VIEW, PHONE
from support.server import Server

import wartable

SEAS = (".theirs .water", ".ours .water", ".ruler", ".caption h2", ".tally")


def cell(visitor, sea, name):
    return visitor.page.locator(f'.{sea} [data-cell="{name}"]')


def pick(visitor, sea, *names):
    for name in names:
        visitor.my_move_or_the_end()
        cell(visitor, sea, name).click()
        visitor.settled()


def click(visitor, name):
    visitor.button(name).click()
    return visitor.settled()


def own_ships(visitor):
    return visitor.frame["view"]["seas"][visitor.frame["seat"]]["ships"]


def hulls(visitor, sea):
    """The first cell of each afloat ship that is drawn."""
    ships = visitor.page.locator(f".{sea} .water .afloat").all()
    return sorted(ship.get_attribute("data-at") for ship in ships)


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def bring_fleet(visitor, text):
    with visitor.page.expect_file_chooser() as chooser:
        visitor.button("Fleet file").click()
    chooser.value.set_files({"name": "f.txt", "mimeType": "text/plain", "buffer": text.encode()})


def lay_out(visitor, text):
    bring_fleet(visitor, text)
    visitor.page.wait_for_selector(".harbour[aria-busy=false]")
    for line in text.splitlines():
        visitor.page.locator(f'.berths [data-at="{line.split()[0]}"]').first.wait_for()
    return visitor.pause()


def place(visitor, text):
    return click(lay_out(visitor, text), "Ready")


def arranging(visitor, text, **options):
    """A new match whose fleet is laid out, but not yet ready."""
    fleet = ",".join(line.split()[-1] for line in text.splitlines())
    return lay_out(visitor.set_up("battleship", seed=1, fleet=fleet, **options).start(), text)


def laid(visitor):
    """The cells of the fleet that is being arranged."""
    cells = visitor.page.locator(".berths [data-ship]")
    return set(cells.evaluate_all("cells => cells.map(one => one.dataset.cell)"))


def boxes(visitor):
    return [visitor.page.locator(f".{sea} .water").bounding_box() for sea in ("theirs", "ours")]


def resign(visitor):
    visitor.button("Resign").click()
    visitor.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    visitor.page.locator(".result summary").wait_for()
    return visitor.settled()


@pytest.mark.site
def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(visit):
    admiral = arranging(visit(), "A1 across 2\nC1 across 1", size=3)
    admiral.tab_to(cell(admiral, "berths", "A1")).press("Enter", "r", "ArrowRight", "Enter")
    admiral.press("ArrowLeft")  # with no ship in hand, only the focus moves
    admiral.tab_to(admiral.button("Ready")).press("Enter").settled()
    assert own_ships(admiral) == [["B1", "B2"], ["C1"]]
    for key in ["Right", "Right", "Down", "Left", "Left", "Down", "Right", "Right", "Up"]:
        if admiral.my_move_or_the_end():
            admiral.press("Enter").settled().press(f"Arrow{key}")
    assert not admiral.my_move_or_the_end()
    admiral.check_log_was_spoken()


def test_any_ship_is_dragged_and_a_clash_holds_back_ready(visit):
    admiral = arranging(visit(), "A1 across 3\nJ2 down 3\nA9 across 1")
    page = admiral.page
    page.mouse.move(**middle(cell(admiral, "berths", "B1")))
    page.mouse.down()
    page.mouse.move(**middle(cell(admiral, "berths", "J4")))
    assert page.locator(".hull.held.bad").get_attribute("data-at") == "H4"
    assert "overlap" in page.locator(".harbour .prompt").text_content()
    assert admiral.button("Ready").is_disabled()
    page.mouse.move(**middle(cell(admiral, "berths", "C4")))
    page.mouse.up()
    assert page.locator(".hull.bad").count() == 0
    click(admiral, "Turn")
    assert hulls(admiral, "berths") == ["A9", "C3", "J2"]

    bring_fleet(admiral, "A1 across 3\nJ2 across 3\nA9 across 1")
    page.locator(".toast").get_by_text("line 2").wait_for()
    page.reload()
    assert own_ships(admiral.settled()) == []
    assert own_ships(click(admiral, "Ready")) == [["C3", "C4", "C5"], ["J2", "J3", "J4"], ["A9"]]
    assert admiral.frame["assists"] == []
    admiral.my_move_or_the_end()
    assert hulls(click(admiral, "Undo"), "berths") == ["A9", "C3", "J2"]


def test_a_finger_moves_ships_and_every_screen_is_accessible(visit):
    admiral = visit(**PHONE).set_up("battleship")
    admiral.check_accessible()
    page = arranging(admiral, "A1 across 3\nA3 across 2\nE1 across 1", size=5).page
    for name in "A1", "A1", "D2":  # pick it up, turn it, and move it
        cell(admiral, "berths", name).tap()
    assert laid(admiral) == {"D2", "D3", "D4", "A3", "B3", "E1"}
    start, end = (middle(cell(admiral, "berths", name)) for name in ("B3", "C5"))
    screen = admiral.context.new_cdp_session(page)
    for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.locator('.berths [data-at="B5"]').wait_for()
    admiral.check_accessible()
    assert own_ships(click(admiral, "Ready")) == [["D2", "D3", "D4"], ["B5", "C5"], ["E1"]]

    pick(admiral, "theirs", "B2")
    assert re.fullmatch(
        "B2, (miss|hit|sunk), last shot", cell(admiral, "theirs", "B2").get_attribute("aria-label")
    )
    theirs, ours = boxes(admiral)
    assert theirs["width"] > 1.5 * ours["width"]
    admiral.check_accessible()


def test_ships_that_must_not_touch_are_warned_of_at_a_corner(visit):
    admiral = arranging(visit(), "A1 across 2\nE5 across 1", touching=False)
    for name, clashing in ("E5", 0), ("C2", 2), ("D2", 0):
        cell(admiral, "berths", name).click()
        assert admiral.page.locator(".hull.bad").count() == clashing
    assert own_ships(click(admiral, "Ready"))[1] == ["D2"]


@pytest.mark.parametrize(
    "options",
    [{}, {"touching": False}, {"size": 7, "touching": False}],
    ids=["standard", "spaced", "crowded"],
)
def test_shuffle_gives_new_fleets_that_the_rules_accept(visit, options):
    admiral = visit().set_up("battleship", seed=1, **options).start()
    # A crowded sea has few fleets, so with the browser's own dice some would repeat by chance.
    admiral.page.evaluate(
        "() => { let n = 1; Math.random = () => (n = n * 48271 % 2147483647) / 2147483647 }"
    )
    fleets = []
    for _ in range(12):
        admiral.button("Shuffle").click()
        assert admiral.page.locator(".hull.bad").count() == 0
        fleets.append(frozenset(laid(admiral)))
    assert len(set(fleets)) > 8  # more than one fleet's reflections
    assert {name for ship in own_ships(click(admiral, "Ready")) for name in ship} == fleets[-1]


def test_hints_are_shown_on_the_board_and_the_last_shots_outlast_a_reload(visit):
    admiral = visit().set_up("battleship", seed=1).start()
    page, dealt = admiral.page, laid(admiral)
    click(admiral, "Hint")
    assert page.locator(".berths .hinted").count() == 10
    hinted = laid(admiral)
    assert {name for ship in own_ships(click(admiral, "Play it")) for name in ship} == hinted
    assert hinted != dealt

    pick(admiral, "theirs", "B2")
    admiral.my_move_or_the_end()
    click(admiral, "Hint")
    name = page.locator(".theirs .hinted").get_attribute("data-cell")
    assert page.locator(".hint b").text_content() == f"{name}. "
    page.reload()
    admiral.settled()
    assert page.locator(".theirs [data-last]").get_attribute("data-cell") == "B2"
    assert page.locator(".ours [data-last]").count() == 1


def test_each_answer_has_its_own_sound(visit):
    page = visit().set_up("battleship").start().page
    sounds = page.evaluate(
        """async () => {
            const sheet = document.querySelector('link[href$="/sea.css"]').href;
            const { soundOf } = await import(sheet.replace("sea.css", "view.js"));
            const shots = ["miss", "hit", "sunk"].map((result) => ({ kind: "shot", result }));
            return [...shots, { kind: "place" }].map((event) => soundOf(event));
        }"""
    )
    assert sounds == ["splash", "hit", "blast", None]


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_stage_of_a_match_fits_the_screen_and_the_seas_stay_still(visit, device):
    admiral = visit(**device).set_up("battleship", seed=1).start()
    page = admiral.page
    admiral.check_in_view(".berths .water", ".ruler", ".orders button", ".prompt", ".ask-hint")
    assert page.locator(".keys:visible").count() == (device is DESKTOP)
    click(admiral, "Ready").my_move_or_the_end()
    before = boxes(admiral)
    assert before[0]["width"] >= 310
    name = page.locator(".theirs h2").bounding_box()
    assert 0 < before[0]["y"] - name["y"] < 80  # just above its sea
    pick(admiral, "theirs", "A1", "B2", "G2")
    admiral.my_move_or_the_end()
    click(admiral, "Hint").check_in_view(*SEAS, ".prompt", ".legend", ".hint", ".tools button")
    assert page.locator(".keys:visible").count() == (device is DESKTOP)

    assert boxes(admiral) == before

    resign(admiral).check_in_view(".result", *SEAS)
    page.locator(".result summary").click()
    assert (
        page.locator(".result tr", has_text="Shots fired").locator("td").first.inner_text() == "3"
    )

    page.goto(page.url.replace("/match/", "/replay/"))
    page.locator(".move-list li").first.wait_for()
    admiral.press("End").page.locator(".theirs [data-last]").wait_for()
    # On a phone the moves and the review lie below, so the page may scroll but the board may not.
    assert page.locator(".board").evaluate("one => one.scrollHeight <= one.clientHeight")
    parts = page.locator(", ".join([*SEAS, ".scrubber"])).filter(visible=True).all()
    assert [one.evaluate(IS_IN_VIEW) for one in parts] == [True] * 11


def test_a_shot_waits_in_sight_until_the_connection_is_back(visit, tmp_path):
    with Server(tmp_path) as server:
        gunner = visit(server, **PHONE).set_up("battleship", seed=1, solo=True).start()
        page = gunner.page
        server.kill()
        page.locator(".status").get_by_text("Reconnecting").wait_for()
        gunner.press("ArrowRight", "ArrowDown", "Enter")
        page.get_by_text("Waiting to fire at B2").wait_for()
        gunner.pause().press("ArrowDown", "Enter")
        assert page.locator("[data-waiting]").get_attribute("data-cell") == "B2"
        server.start()
        page.locator('.theirs [data-cell="B2"][data-mark]').wait_for()
        assert gunner.settled().page.locator("[data-waiting]").count() == 0
        assert "Waiting" not in page.locator(".foot .prompt").text_content()


def test_a_first_game_teaches_the_extra_shot_and_that_ships_never_touch(visit):
    both = at_one_device(visit(tips=True), touching=False)
    both.page.get_by_text("Sink all their ships before they sink yours.").wait_for()
    pick(both, "theirs", "A4")
    both.page.locator(".tip", has_text="A hit earns another shot.").wait_for()
    pick(both, "theirs", "B4")
    both.page.locator(".tip", has_text="Ships never touch").wait_for()
    empty = both.page.locator(".theirs [data-empty]").all()
    assert " ".join(one.get_attribute("data-cell") for one in empty) == "A3 B3 C3 C4 A5 B5 C5"


def test_a_solo_game_on_the_largest_sea_fits_a_phone(visit):
    gunner = visit(**PHONE).set_up("battleship", seed=1, size=26, solo=True).start()
    pick(gunner, "theirs", "Z26")
    assert "fires at Z26" in gunner.log()[-1]
    assert gunner.page.locator(".sea h2:visible").all_text_contents() == ["The hidden fleet"]
    corner = cell(gunner, "theirs", "Z26")
    assert corner.bounding_box()["width"] >= 24
    row_number = gunner.page.locator(".theirs .of-rows").get_by_text("26")
    assert abs(middle(row_number)["y"] - middle(corner)["y"]) < 2
    click(gunner, "Hint").check_in_view(".chart", ".hinted")


def hand_to(both, name):
    both.button(f"I am {name}").wait_for()
    assert both.page.locator(".water .afloat").count() == 0
    assert both.page.locator(".cell[aria-label*=ship]").count() == 0
    both.check_in_view(".hand-over")
    return click(both.pause(), f"I am {name}")


def at_one_device(visitor, **options):
    """Two people with their fleets placed, and the first about to fire."""
    both = visitor.set_up("battleship", "A friend, here", fleet="2,1", **options).start()
    place(hand_to(both, "Player 1"), "A1 across 2\nD1 across 1")
    place(hand_to(both, "Player 2"), "A4 across 2\nD4 across 1")
    return hand_to(both, "Player 1")


def test_two_people_at_one_device_see_only_their_own_fleets(visit):
    both = at_one_device(visit(**PHONE))
    assert (hulls(both, "ours"), hulls(both, "theirs")) == (["A1", "D1"], [])
    pick(both, "theirs", "B2")
    hand_to(both, "Player 2")
    assert (hulls(both, "ours"), hulls(both, "theirs")) == (["A4", "D4"], [])
    assert cell(both, "ours", "B2").get_attribute("aria-label") == "B2, miss, last shot"
    pick(both, "theirs", "A1", "B1", "D1")
    assert "Player 2 wins" in both.page.locator(".notice").text_content()
    assert both.page.locator(".water .afloat:visible").count() == 2
    assert both.page.locator(".water .wreck:visible").count() == 2
    assert both.page.locator(".last-blow").get_attribute("data-at") == "D1"
    both.check_accessible()


def test_each_miss_is_seen_to_land_where_it_was_aimed_before_the_hand_over(visit):
    both = at_one_device(visit(**PHONE))
    landed = """() => {
        const mark = document.querySelector('.theirs [data-cell="F6"][data-mark=miss]');
        const isCovered = Boolean(document.querySelector(".hand-over"));
        return mark && { isCovered, x: mark.getBoundingClientRect().x };
    }"""
    for name in "Player 2", "Player 1":
        aimed = cell(both, "theirs", "F6").bounding_box()["x"]
        cell(both, "theirs", "F6").tap()
        assert both.page.wait_for_function(landed).json_value() == {"isCovered": False, "x": aimed}
        hand_to(both, name)


# Stops the page's clock, so that a press comes at once however slow the machine is.
STOP_CLOCK = "{ const at = performance.now() - skipped; performance.now = () => at + skipped; }"


@pytest.mark.parametrize("by", ["tap", "key"])
def test_pressing_again_after_a_miss_does_not_show_the_other_fleet(visit, by):
    both = at_one_device(visit(**PHONE))
    page, target, sit = both.page, cell(both, "theirs", "E8"), both.button("I am Player 2")
    page.evaluate(STOP_CLOCK)
    target.focus()
    press = (
        (lambda at: page.touchscreen.tap(**at)) if by == "tap" else lambda _: both.press("Enter")
    )
    for _ in range(2):
        press(middle(target))
    sit.wait_for()
    if by == "key":
        both.press("Tab")
    for _ in range(3):  # a run of presses that goes on as the button comes up
        press(middle(sit))
        page.evaluate("window.skipped += 200")
    both.settled()
    assert (both.frame["seat"], page.locator(".water .afloat").count()) == (None, 0)
    assert "E8: miss" in both.log()[-1]
    press(middle(sit))
    sit.wait_for(state="hidden")
    assert hulls(both.settled(), "ours") == ["A4", "D4"]


@pytest.mark.parametrize("by", ["tap", "key"])
def test_undo_does_not_resume_play_after_a_resignation_showed_both_fleets(visit, by):
    both = resign(at_one_device(visit(**PHONE)))
    assert both.page.locator(".water .afloat").count() == 4
    both.page.locator(".result summary").click()
    undo = both.button("Undo")
    assert undo.is_disabled()
    undo.tap(force=True) if by == "tap" else undo.press("Enter")
    both.settled().page.reload()
    assert both.settled().is_over()


def test_a_fleet_that_was_begun_elsewhere_can_be_changed(visit, tmp_path):
    match = wartable.new("battleship", seed=1, fleet=(3, 1))
    match.play("place B2 down")
    match.save(tmp_path / "begun.json")
    admiral = visit()
    admiral.page.goto("/")
    admiral.page.locator("input[type=file]").set_input_files(tmp_path / "begun.json")
    assert {"B2", "B3", "B4"} < laid(hand_to(admiral, "Player 1"))
    hand_to(place(admiral, "E5 across 3\nA1 across 1"), "Player 2")
    assert hulls(hand_to(click(admiral, "Ready"), "Player 1"), "ours") == ["A1", "E5"]


def test_a_friend_arranges_a_fleet_while_the_host_does(visit):
    host = visit().set_up("battleship", "A friend, by link", fleet="2").start()
    guest = visit().join(host, "Grace")
    place(guest, "C3 down 2").page.get_by_text("You are ready.").wait_for()
    assert guest.page.locator(".harbour h2").text_content() == "Your fleet is ready"
    place(host, "A1 across 2").page.get_by_text("Pick a cell to fire at.").wait_for()
    guest.page.locator('.ours [data-at="C3"]').wait_for()
    assert own_ships(guest) == [["C3", "C4"]]


def record_answers(visitor):
    """Keeps the headers and body of each answer about matches, even as the page moves on."""
    answers = []

    def keep(route):
        response = route.fetch()
        answers.append(f"{response.headers} {response.text()}")
        route.fulfill(response=response)

    visitor.context.route(re.compile("/api/(?!games)"), keep)
    return answers


def cells_named(text):
    return set(re.findall(r"(?<![\w-])[A-F][1-6](?![\w-])", text))


def check_frame_is_blind(message, hidden_seats):
    """Returns the message without its legal moves, which name every cell that is not yet shot."""
    sent = json.loads(message)
    if frame := sent.get("match"):
        legal = frame.pop("legal")
        assert not frame.pop("early") or not frame["view"]["seas"][frame["seat"]]["ready"]
        if frame.pop("recap"):  # the same fleet in every match, which may name any cell
            assert not frame["view"]["seas"][frame["seat"]]["ready"]
        for seat in hidden_seats:
            sea = frame["view"]["seas"][seat]
            assert sea["ships"] is None
            assert set(sea["marks"]) <= set(".oxX")
            if legal and not frame["view"]["placing"]:
                assert len(legal) == sea["marks"].count(".")
    return json.dumps(sent)


def test_a_match_by_link_sends_nobody_an_afloat_ship_of_another_or_the_seed(visit):
    host, guest, watcher = visitors = visit(), visit(), visit()
    answers = {visitor: record_answers(visitor) for visitor in visitors}
    # The fleets and the misses share no cell's name, so a name in the traffic tells whose it is.
    fleets = [{"A1", "B1", "C1", "E2", "F2"}, {"B6", "C6", "D6", "E5", "F5"}]
    secrets = {host: [1], guest: [0], watcher: [0, 1]}
    shot, checked = set(), dict.fromkeys(visitors, 0)

    def check_traffic(mover):
        for visitor, seats in secrets.items():
            while visitor.frame["revision"] < mover.frame["revision"]:
                visitor.page.wait_for_timeout(10)
            messages = visitor.received[checked[visitor] :]
            checked[visitor] += len(messages)
            texts = [check_frame_is_blind(message, seats) for message in messages]
            unshot = set().union(*(fleets[seat] for seat in seats)) - shot
            assert cells_named(" ".join(texts + answers[visitor])) & unshot == set()

    host.set_up("battleship", "A friend, by link", size=6, fleet="3,2").start()
    guest.join(host, "Grace")
    watcher.page.goto(host.page.url)
    watcher.settled()
    place(host, "A1 across 3\nE2 across 2")
    place(guest, "B6 across 3\nE5 across 2")
    host.page.get_by_text("Pick a cell to fire at.").wait_for()
    check_traffic(host)
    turns = [(host, "B6 A3"), (guest, "E2 F2 A1 B3"), (host, "C6 D6 E5")]
    for mover, names in turns:
        for name in names.split():
            pick(mover, "theirs", name)
            shot.add(name)
            check_traffic(mover)
    record = host.page.url.replace("/match/", "/api/matches/") + "/record"
    for visitor in visitors:
        answers[visitor].append(visitor.page.reload().text())
        visitor.settled()
        for address in record, record.replace("/record", "/replay"):
            refusal = visitor.context.request.get(address)
            assert 400 <= refusal.status < 500
            answers[visitor].append(refusal.text())
    check_traffic(host)
    assert (hulls(watcher, "ours"), hulls(watcher, "theirs")) == ([], [])
    before_the_end = {one: " ".join(one.received + answers[one]) for one in visitors}
    assert fleets[0] <= cells_named(json.dumps(host.frame["view"]))

    pick(host, "theirs", "F5")
    seed = str(host.context.request.get(record).json()["seed"])
    assert len(seed) > 8
    for visitor, sea in (host, "ours"), (guest, "theirs"), (watcher, "ours"):
        assert seed not in before_the_end[visitor]
        assert '"seed"' not in before_the_end[visitor]
        visitor.page.get_by_text("The game is over").first.wait_for()
        assert hulls(visitor, sea) == ["A1"]


def test_the_heat_map_is_drawn_on_the_enemys_sea_when_asked_for(visit):
    admiral = visit().set_up("battleship", seed=1, size=3, fleet="2").start()
    click(admiral, "Ready").my_move_or_the_end()
    heated = admiral.page.locator("[data-heat]")
    assert heated.count() == 0
    admiral.button("Odds").click()
    admiral.page.locator(".odds").get_by_text("B2 is likeliest to hit: 33%").wait_for()
    assert heated.count() == 9
    drawn = [
        cell(admiral, "theirs", name).get_attribute("data-heat") for name in ("A1", "B1", "B2")
    ]
    assert drawn == ["17", "25", "33"]
    admiral.check_accessible()
    admiral.button("Odds").click()
    assert heated.count() == 0


def test_the_experts_fleet_gets_a_heat_map_with_no_percentages(visit):
    admiral = visit().set_up("battleship", seed=1, touching=False)
    admiral.page.get_by_label("Difficulty").select_option("level5")
    click(admiral.start(), "Ready").my_move_or_the_end()
    admiral.button("Odds").click()
    admiral.page.locator(".odds").get_by_text("There are no percentages").wait_for()
    assert admiral.page.locator('[data-heat=""]:not([title])').count() == 100
