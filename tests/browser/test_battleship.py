import json
import re

PHONE = {"width": 390, "height": 800}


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


def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(visit):
    admiral = visit().set_up("battleship", seed=1, size=3, fleet="2,1").start()
    admiral.tab_to(cell(admiral, "berths", "A1")).press("ArrowRight", "r", "Enter").settled()
    admiral.press("ArrowRight", "Enter").settled()
    assert own_ships(admiral) == [["B1", "B2"], ["C1"]]
    for key in ["Right", "Right", "Down", "Left", "Left", "Down", "Right", "Right", "Up"]:
        if admiral.my_move_or_the_end():
            admiral.press("Enter").settled().press(f"Arrow{key}")
    assert not admiral.my_move_or_the_end()
    assert [line for line in admiral.spoken() if line in admiral.log()] == admiral.log()


def test_ships_are_dragged_refused_taken_back_and_read_from_a_file(visit):
    admiral = visit().set_up("battleship", seed=1, fleet="3,3,1").start()
    page = admiral.page
    page.mouse.move(**middle(page.locator(".dock svg")))
    page.mouse.down()
    page.mouse.move(**middle(cell(admiral, "berths", "J4")))
    assert page.locator(".hull.bad").get_attribute("data-at") == "I4"
    page.mouse.move(**middle(cell(admiral, "berths", "C4")))
    assert page.locator(".hull.good").get_attribute("data-at") == "B4"
    page.mouse.up()
    assert own_ships(admiral.settled()) == [["B4", "C4", "D4"]]

    pick(click(admiral, "Rotate"), "berths", "C3")
    assert "overlap" in page.locator(".toast").text_content()
    pick(admiral, "berths", "F3")
    assert own_ships(admiral)[1] == ["F3", "F4", "F5"]
    assert hulls(click(admiral, "Take back"), "berths") == ["B4"]

    bring_fleet(admiral, "A1 across 3\nJ2 across 3\nA9 across 1")
    page.locator(".toast").get_by_text("line 2").wait_for()
    assert hulls(admiral, "berths") == ["B4"]
    bring_fleet(admiral, "A9 across 1\nA1 across 3\nJ2 down 3")
    page.get_by_text("Pick a cell to fire at.").wait_for()
    assert hulls(admiral, "ours") == ["A1", "A9", "J2"]
    assert admiral.frame["assists"] == []


def test_a_finger_plays_on_a_phone_and_every_screen_is_accessible(visit):
    admiral = visit(viewport=PHONE, has_touch=True).set_up("battleship", size=5, fleet="3,2,1")
    admiral.check_accessible()
    page = admiral.start().page
    cell(admiral, "berths", "A1").tap()
    page.get_by_text("1 of 3 placed").wait_for()
    admiral.settled()
    dock, berth = middle(page.locator(".dock use").last), middle(cell(admiral, "berths", "C5"))
    screen = admiral.context.new_cdp_session(page)
    for kind, points in ("touchStart", [dock]), ("touchMove", [berth]), ("touchEnd", []):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.get_by_text("2 of 3 placed").wait_for()
    assert own_ships(admiral) == [["A1", "B1", "C1"], ["B5", "C5"]]
    admiral.check_accessible()

    pick(click(admiral.settled(), "Fill the rest"), "theirs", "B2")
    assert re.fullmatch(
        "B2, (miss|hit|sunk), last shot", cell(admiral, "theirs", "B2").get_attribute("aria-label")
    )
    theirs, ours = (page.locator(f".{sea} .water").bounding_box() for sea in ("theirs", "ours"))
    assert theirs["width"] > 1.5 * ours["width"]
    admiral.check_accessible()


def test_a_solo_game_on_the_largest_sea_fits_a_phone(visit):
    gunner = visit(viewport=PHONE).set_up("battleship", seed=1, size=26, solo=True).start()
    pick(gunner, "theirs", "Z26")
    assert "fires at Z26" in gunner.log()[-1]
    assert gunner.page.locator(".sea:visible h2").all_text_contents() == ["The hidden fleet"]
    corner = cell(gunner, "theirs", "Z26")
    assert corner.bounding_box()["width"] >= 24
    row_number = gunner.page.locator(".theirs .numbers").get_by_text("26")
    assert abs(middle(row_number)["y"] - middle(corner)["y"]) < 2
    assert gunner.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_people_at_one_device_see_only_their_own_fleets(visit):
    both = visit(viewport=PHONE).set_up("battleship", "A friend, here", size=4, fleet="2,1").start()

    def hand_to(name):
        both.button(f"I am {name}").wait_for()
        assert both.page.locator(".water .afloat").count() == 0
        assert both.page.locator(".cell[aria-label*=ship]").count() == 0
        return click(both, f"I am {name}")

    pick(hand_to("Player 1"), "berths", "A1", "D1")
    pick(hand_to("Player 2"), "berths", "A4", "D4")
    hand_to("Player 1")
    assert (hulls(both, "ours"), hulls(both, "theirs")) == (["A1", "D1"], [])
    pick(both, "theirs", "B2")
    hand_to("Player 2")
    assert (hulls(both, "ours"), hulls(both, "theirs")) == (["A4", "D4"], [])
    assert cell(both, "ours", "B2").get_attribute("aria-label") == "B2, miss, last shot"
    pick(both, "theirs", "A1", "B1", "D1")
    assert "Player 2 wins" in both.page.locator(".notice").text_content()
    assert both.page.locator(".water .afloat:visible").count() == 2
    assert both.page.locator(".water .wreck:visible").count() == 2
    both.check_accessible()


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
    pick(host, "berths", "A1", "E2")
    bring_fleet(guest, "B6 across 3\nE5 across 2")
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
    click(admiral, "Fill the rest").my_move_or_the_end()
    heated = admiral.page.locator("[data-heat]")
    assert heated.count() == 0
    admiral.button("Odds").click()
    admiral.page.locator(".odds").get_by_text("Exact, over 12 layouts").wait_for()
    assert heated.count() == 9
    drawn = [
        cell(admiral, "theirs", name).get_attribute("data-heat") for name in ("A1", "B1", "B2")
    ]
    assert drawn == ["17", "25", "33"]
    admiral.check_accessible()
    admiral.button("Odds").click()
    assert heated.count() == 0
