"""Friends by link, each at their own page."""

import json
import re

import segno
from playwright.sync_api import expect
from support.browser import PHONE


def invite(visit, game, clock="None", **settings):
    ann = visit(**settings).set_up(game, "A friend, by link")
    ann.page.get_by_label("Your name").fill("Ann")
    ann.page.get_by_label("Clock").select_option(label=clock)
    return ann.start()


def meet(visit, game, **settings):
    ann = invite(visit, game, **settings)
    bob = visit().join(ann, "Bob")
    ann.button("Copy").wait_for(state="hidden")
    return ann.settled(), bob


def last_room(visitor):
    messages = map(json.loads, reversed(visitor.received))
    return next(message["room"] for message in messages if "room" in message)


def test_an_invitation_has_a_true_qr_code_and_states_its_terms(visit):
    ann = invite(visit, "field", "1 minute a move", **PHONE)
    address = ann.page.get_by_label("Send your friend this link").input_value()
    ann.button("Share").click()
    drawn = ann.page.locator(".qr-code path").get_attribute("d")
    rows = segno.make_qr(address, error="l").matrix
    squares = [f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, on in enumerate(row) if on]
    assert drawn == "".join(squares)
    ann.check_accessible()
    bob = visit(**PHONE)
    bob.page.goto(address)
    terms = bob.page.locator("form.notice").inner_text()
    assert "Ann invites you" in terms
    assert "The time limit is 1 minute a move. Hints and odds are off." in terms
    bob.check_in_view("form.notice")
    bob.settled().button("Take the seat").click()
    assert bob.page.get_by_role("timer").inner_text()[:3] in ("1:0", "0:5", "0:4")
    assert bob.button("Hint").is_hidden()


def test_a_watcher_is_told_who_plays_and_can_follow_the_rematch(visit):
    ann, bob = meet(visit, "field")
    cat = visit()
    cat.page.goto(ann.page.url)
    cat.page.locator(".notice").get_by_text("you are watching Ann against Bob").wait_for()
    ann.page.get_by_role("button", name="1,1:").click()
    ann.button("Resign").click()
    ann.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    for friend, answer in ((ann, "Rematch"), (bob, "Accept")):
        friend.button(answer).wait_for()
        friend.pause().button(answer).click()
    cat.page.get_by_role("link", name="Watch the rematch").click()
    cat.page.locator(".notice").get_by_text("you are watching Bob against Ann").wait_for()
    bobs, anns = cat.page.locator(".player-bars li").all()
    expect(bobs.get_by_role("img")).to_have_accessible_name("1 win")
    expect(anns.get_by_role("img")).to_have_accessible_name("0 wins")


def test_you_are_told_when_a_friend_joins_leaves_or_is_back_but_not_of_a_reload(visit):
    ann = invite(visit, "field", "1 minute a move", fake_clock=True, **PHONE).stop_clock()
    toast, (own, friend) = ann.page.locator("#toast"), ann.page.locator(".player-bars li").all()
    expect(friend).to_have_text("Free seat")
    bob = visit().join(ann, "Bob")
    expect(toast).to_have_text("Bob has joined.")
    expect(own.get_by_role("timer")).to_be_visible()
    expect(friend).to_have_text("Bobhere1:00")
    ann.let_pass(7).check_in_view(".player-bars li")

    def hear(present):
        while last_room(ann)["present"] != present:
            ann.settled()
        return ann.settled()

    address = bob.page.url
    bob.go("about:blank")
    hear([0]).let_pass(3)
    expect(friend).to_have_text("Bobhere1:00")
    bob.go(address)
    hear([0, 1]).let_pass(6)
    assert (toast.text_content(), friend.text_content()) == ("", "Bobhere1:00")

    bob.go("about:blank")
    hear([0]).let_pass(9)
    assert (toast.text_content(), friend.text_content()) == ("Bob has left.", "Bobaway1:00")
    bob.go(address)
    expect(toast).to_have_text("Bob is back.")


def test_copy_works_on_plain_http(visit):
    ann = invite(visit, "field")
    ann.page.evaluate("delete Navigator.prototype.clipboard")  # only a secure page has it
    address = ann.page.get_by_label("Send your friend this link").input_value()
    ann.button("Copy").click()
    ann.page.get_by_text("The link is copied.").wait_for()
    name = ann.set_up("field", "A friend, by link").page.get_by_label("Your name")
    name.fill("")
    name.press("ControlOrMeta+V")
    assert name.input_value() == address


def test_a_seat_moves_to_another_device_and_is_taken_back(visit):
    ann, _ = meet(visit, "field")
    ann.button("Players").click()
    ann.page.get_by_text("Play on another device").click()
    ann.button("Make my link").click()
    phone = visit(**PHONE)
    phone.page.goto(ann.page.get_by_label("Your private link").input_value())
    assert phone.my_move_or_the_end()
    assert "#" not in phone.page.url
    ann.button("Revoke").click()
    phone.page.locator(".status").get_by_text("Watching").wait_for()


def test_revoking_on_the_second_device_warns_and_then_signs_it_out(visit):
    ann, _ = meet(visit, "field")
    ann.button("Players").click()
    ann.page.get_by_text("Play on another device").click()
    ann.button("Make my link").click()
    phone = visit(**PHONE)
    phone.page.goto(ann.page.get_by_label("Your private link").input_value())
    phone.settled().button("Players").click()
    phone.page.get_by_text("Play on another device").click()
    phone.button("Revoke").click()
    phone.button("Revoke and sign out").click()
    phone.page.locator(".status").get_by_text("Watching").wait_for()


def test_the_tab_says_when_it_is_your_move(visit):
    ann, bob = meet(visit, "field")
    assert (ann.page.title()[:11], bob.page.title()[:7]) == ("● Your move", "Waiting")


def test_a_rematch_can_be_declined(visit):
    ann, bob = meet(visit, "field")
    bob.button("Abort").click()
    bob.page.get_by_role("dialog").get_by_role("button", name="Abort").click()
    ann.button("Rematch").wait_for()
    ann.pause().button("Rematch").click()
    bob.button("Decline").wait_for()
    bob.pause().button("Decline").click()
    ann.page.locator(".result").get_by_text("Bob declined a rematch.").wait_for()


def test_the_win_can_be_claimed_after_choosing_to_wait(visit):
    def without_the_wait(page_side):
        page_side.connect_to_server().on_message(
            lambda one: page_side.send(re.sub(r'("seconds_to_claim": ?)\d+', r"\g<1>0", one))
        )

    ann, bob = invite(visit, "field"), visit()
    bob.page.route_web_socket("**/socket*", without_the_wait)
    bob.join(ann, "Bob")
    ann.page.close()
    bob.button("Wait").wait_for()
    bob.pause().button("Wait").click()
    bob.button("Players").click()
    bob.page.get_by_role("dialog").get_by_role("button", name="Claim the win").click()
    # The server still counts the wait, so its refusal shows that the claim was sent.
    bob.page.get_by_text("You can claim the win only from a friend who has left.").wait_for()


def test_a_replay_opens_from_the_players_own_seat(visit):
    _, bob = meet(visit, "field")
    bob.button("Abort").click()
    bob.page.get_by_role("dialog").get_by_role("button", name="Abort").click()
    bob.button("Rematch").wait_for()
    bob.pause().page.get_by_role("link", name="Replay and review").click()
    assert bob.page.get_by_label("Point of view").input_value() == "1"
    bob.go("/").page.locator(".saved a").click()
    bob.page.locator(".review").get_by_text("For Bob").wait_for()


def test_a_connection_that_dies_in_silence_is_replaced(visit):
    pilot, sockets = visit(), []

    def relay(page_side):
        sockets.append(page_side)
        server_side = page_side.connect_to_server()
        server_side.on_message(lambda one: one != "{}" and page_side.send(one))

    pilot.page.clock.install()
    pilot.page.route_web_socket("**/socket*", relay)
    pilot.set_up("skywars").start()
    pilot.page.clock.run_for(15_000)
    pilot.page.locator(".status").get_by_text("Your move").wait_for()
    assert len(sockets) > 1


def test_the_second_player_places_a_fleet_without_waiting_and_can_change_it(visit):
    ann, bob = meet(visit, "battleship")
    bob.button("Ready").click()
    ann.page.locator(".status").get_by_text("Bob is ready").wait_for()
    bob.settled().button("Change").click()
    bob.settled().button("Shuffle").click()
    bob.pause().button("Ready").click()
    bob.settled().page.reload()
    bob.page.get_by_text("You are ready.").wait_for()
    chosen = bob.frame["prepared"]
    ann.settled().button("Ready").click()
    bob.page.get_by_text("Your sea").wait_for()
    ships = bob.frame["view"]["seas"][1]["ships"]
    assert [ship[0] for ship in ships] == [action.split()[1] for action in chosen]


def test_the_second_player_drafts_and_chooses_a_strategy_without_waiting(visit):
    ann, bob = meet(visit, "armies")
    for friend in (bob, ann):
        friend.settled().button("Fill the rest at random").click()
        friend.button("Enlist").click()
        friend.button("Enlist").wait_for(state="hidden")
    for friend in (bob, ann):
        friend.page.get_by_role("button", name="Defensive").wait_for()
        assert friend.settled().page.get_by_text("Press Odds").count() == 0  # they are off
        friend.settled().page.get_by_role("button", name="Defensive").click()
        friend.settled()
    assert ann.frame["legal"] == ["clash"]


def test_a_host_can_get_ready_change_the_fleet_and_leave_before_the_friend_joins(visit):
    ann = invite(visit, "battleship", "1 minute a move", **PHONE)
    ann.settled().button("Ready").click()
    ann.page.get_by_text("You are ready.").wait_for()
    ann.settled().page.reload()
    ann.settled().pause().button("Change").click()
    ann.settled().button("Shuffle").click()
    ann.pause().button("Ready").click()
    ann.page.get_by_text("You are ready.").wait_for()
    bob = visit().join(ann, "Bob")
    ann.page.close()
    bob.page.locator(".status").get_by_text("Ann is ready").wait_for()
    bob.settled().pause().button("Ready").click()
    bob.page.get_by_text("Your sea").wait_for()
