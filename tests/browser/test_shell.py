"""What every game's page shares."""

from contextlib import closing

import pytest
from support.file_cases import UNUSABLE
from support.server import Server

import wartable
from wartable.store.matches import MatchStore


def moves(pilot):
    return int(pilot.page.locator(".stats dd").first.text_content())


def test_the_home_page_lists_the_games_and_a_match_to_go_on_with(visit):
    pilot = visit(viewport={"width": 390, "height": 800})
    address = pilot.set_up("skywars").start().press("m").settled().page.url
    pilot.page.goto("/")
    pilot.page.get_by_text("Your unfinished matches").wait_for()
    assert pilot.page.locator(".game h2").all_text_contents()[:5] == [
        *("Field", "Armies", "Battleship", "Dungeon", "Sky Wars")
    ]
    pilot.check_accessible()
    pilot.page.locator(".saved a").first.click()
    assert (moves(pilot.settled()), pilot.page.url) == (1, address)
    pilot.button("Rules").click()
    assert "no ship can leave" in pilot.page.get_by_role("dialog").text_content()
    pilot.check_accessible()


def test_a_bad_option_is_explained_and_the_form_kept(visit):
    pilot = visit().set_up("skywars", size=99, spawn_chance="1/2")
    pilot.button("Start").click()
    pilot.page.get_by_text("Size must be a whole number from 2 to 12").wait_for()
    assert pilot.field("spawn_chance").input_value() == "1/2"


@pytest.mark.parametrize(
    ("data", "told"),
    [*UNUSABLE.values(), ("0;0;1.000".encode("utf-16"), "line 1: the point in '1.000'")],
    ids=[*UNUSABLE, "doubtful"],
)
def test_a_refused_upload_is_explained(visit, tmp_path, data, told):
    (tmp_path / "my.txt").write_bytes(data)
    ann = visit().set_up("field")
    ann.page.get_by_label("Boosts file").set_input_files(tmp_path / "my.txt")
    ann.button("Start").click()
    assert ann.page.locator("form .problem", has_text=told).text_content().startswith("my.txt")
    ann.button("Remove this file").click()  # so the match has not begun without it
    ann.start()


def test_a_misspelt_address_is_answered_with_the_games_names(visit):
    page = visit().page
    page.goto("/new/feild")
    assert "field, armies" in page.get_by_text("Unknown game 'feild'").text_content()


@pytest.mark.parametrize("seed", [0, 2**32, 2**53 + 1, 2**64 - 1])
def test_a_seed_survives_the_page(visit, server, seed):
    pilot = visit().set_up("skywars", seed=seed).start()
    with closing(MatchStore(server.folder)) as store:
        assert store.load(pilot.page.url.rpartition("/")[2]).match.seed == seed


def test_a_friends_move_is_spoken(visit):
    ann = visit().set_up("field", "A friend, by link").start()
    bob = visit().join(ann, "Bob")
    ann.my_move_or_the_end()
    ann.page.get_by_role("button", name="1,1:").click()
    bob.my_move_or_the_end()
    assert [line for line in bob.spoken() if line in bob.log()] == bob.log() != []


def test_a_name_is_shown_as_typed(visit):
    ann = visit().set_up("field", "A friend, by link")
    ann.page.get_by_label("Your name").fill("<b>x</b>")
    bob = visit().join(ann.start(), "李小龙")
    assert bob.page.locator(".status").text_content() == "Waiting for <b>x</b>"
    assert bob.page.locator("main b", has_text="x").count() == 0


def test_friends_resign_and_meet_in_the_rematch(visit):
    ann = visit().set_up("field", "A friend, by link").start()
    ann.check_accessible()
    bob = visit().join(ann, "Bob")
    ann.button("Copy").wait_for(state="hidden")
    ann.settled().page.get_by_role("button", name="1,1:").click()
    ann.button("Resign").click()
    ann.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    old = ann.page.url
    for friend, answer in ((ann, "Rematch"), (bob, "Accept")):
        friend.button(answer).wait_for()
        friend.pause().button(answer).click()
    ann.page.wait_for_url(lambda url: url != old)
    bob.page.wait_for_url(ann.page.url)
    assert bob.my_move_or_the_end()


def test_a_second_tab_follows_the_first(visit):
    pilot = visit().set_up("skywars", spawn_chance=0).start()
    tab = pilot.new_tab()
    tab.goto(pilot.page.url)
    tab.get_by_role("button", name="Move", exact=True).click()
    pilot.page.locator(".log").get_by_text("Move 1:").wait_for()
    pilot.settled().press("m").settled().page.reload()
    assert moves(pilot.settled()) == 2


@pytest.mark.parametrize("lost", ["the order", "the answer"])
def test_a_move_applies_once_when_the_link_drops_around_it(visit, lost):
    pilot, dropped = visit(), []

    def relay(page_side):
        server_side = page_side.connect_to_server()

        def forward(message):
            if dropped or '"play"' not in message:
                server_side.send(message)
                return
            dropped.append(message)
            if lost == "the order":
                page_side.close()
            else:
                server_side.on_message(lambda _: page_side.close())
                server_side.send(message)

        page_side.on_message(forward)

    pilot.page.route_web_socket("**/socket*", relay)
    pilot.set_up("skywars", spawn_chance=0).start().press("m")
    pilot.page.locator(".log").get_by_text("Move 1:").wait_for()
    assert (len(dropped), moves(pilot.settled())) == (1, 1)
    assert moves(pilot.press("m").settled()) == 2


def test_a_move_made_while_the_server_is_down_is_played_when_it_returns(visit, tmp_path):
    with Server(tmp_path) as server:
        pilot = visit(server).set_up("skywars", spawn_chance=0).start()
        server.kill()
        pilot.page.locator(".status").get_by_text("Reconnecting").wait_for()
        pilot.press("m", "m")
        server.start()
        assert moves(pilot.settled()) == 1


def test_a_record_uploads_replays_and_downloads(visit, tmp_path):
    match = wartable.new("skywars", seed=2**53 + 1)
    while not match.outcome:
        match.play("passive")
    match.save(tmp_path / "game.json")
    pilot = visit()
    pilot.page.goto("/")
    pilot.page.get_by_label("Open a match from a record").set_input_files(tmp_path / "game.json")
    pilot.page.get_by_role("link", name="Replay and review").click()
    slider = pilot.page.get_by_role("slider")
    for key, told in (
        ("End", "The master ship is lost"),
        ("Home", "Move 0 "),
        ("ArrowRight", "Move 1 "),
    ):
        slider.press(key)
        pilot.page.locator(".status").get_by_text(told).wait_for()
    assert moves(pilot) == 1
    pilot.check_accessible()
    with pilot.page.expect_download() as download:
        pilot.page.get_by_role("link", name="Record").click()
    copy = wartable.load(download.value.path())
    assert (copy.seed, copy.outcome) == (match.seed, match.outcome)


def test_a_second_request_to_undo_replaces_the_first_on_both_pages(visit):
    ann = visit().set_up("field", "A friend, by link").start()
    bob = visit().join(ann, "Bob")
    for friend, square in ((ann, "1,1:"), (bob, "2,2:")):
        friend.my_move_or_the_end()
        friend.page.get_by_role("button", name=square).click()
        friend.settled()
    ann.my_move_or_the_end()
    for asker, other in ((ann, bob), (bob, ann)):
        asker.settled().button("Undo").click()
        other.button("Agree").wait_for()
    assert bob.button("Agree").count() == 0


def test_a_held_enter_does_not_end_the_hand_over(visit):
    pilot = visit()
    pilot.page.goto("/")
    wanted = {"game": "battleship", "players": ["human", "human"]}
    key = pilot.page.request.post("/api/matches", data=wanted).json()["key"]
    pilot.page.keyboard.down("Enter")
    pilot.page.goto(f"/match/{key}")
    sit = pilot.page.get_by_role("button", name="I am ")
    sit.focus()
    pilot.page.keyboard.down("Enter")  # a repeat, since the key was never let go
    pilot.page.keyboard.up("Enter")
    pilot.settled()
    assert sit.is_visible()
    pilot.page.keyboard.press("Enter")
    sit.wait_for(state="hidden")
