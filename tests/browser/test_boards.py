"""Plug-ins' boards and cards, in the plain view."""

import os

import pytest
from support import grid_games
from support.browser import DESKTOP, PHONE
from support.court_game import TEXTS
from support.plugin import ROOT, search_path
from support.server import Server

SCREENS = pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
CREATE = """async body => (await fetch("/api/matches", {
    method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body),
})).json()"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")
    path = [search_path(), grid_games.install(folder / "games"), ROOT / "tests"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, path)))
        running = Server(folder)
    with running:
        yield running


def start(visitor, game, players, names=(), **options):
    body = {"game": game, "players": players, "names": names, "seed": "1", "options": options}
    key = visitor.go("/").page.evaluate(CREATE, body)["key"]
    return visitor.go(f"/match/{key}").settled()


def cell(visitor, name):
    return visitor.page.locator(f'.cell[aria-label^="{name},"]').first


def cells(visitor, kind):
    labels = visitor.page.locator(f".cell{kind}").evaluate_all("all => all.map(c => c.ariaLabel)")
    return sorted(label.partition(",")[0] for label in labels)


def click(visitor, *names):
    for name in names:
        cell(visitor, name).click()
    return visitor.settled()


@SCREENS
def test_breakthrough_is_played_to_the_end_by_pairs_of_cells(visit, screen):
    both = start(visit(**screen), "breakthrough", ["human", "human"], ["Ann", "Bob"])
    both.check_in_view(".cell", ".side", ".tools button")
    box = cell(both, "a1").bounding_box()
    assert box["width"] >= 40
    assert cells(both, ".next") == [f"{column}2" for column in "abcdefgh"]
    assert cells(click(both, "b2"), ".next") == ["a3", "b3", "c3"]
    assert cells(click(both, "h2"), ".next") == ["g3", "h3"]
    both.check_accessible()
    assert cells(click(both, "h2"), "[aria-pressed]") == []

    race = "a2-a3 h7-h6 a3-a4 h6-h5 a4-a5 h5-h4 a5-a6 h4-h3 a6-b7 h3-g2"
    for move in race.split():
        assert cells(click(both, *move.split("-")), ".last") == sorted(move.split("-"))
    assert cell(both, "g2").get_attribute("aria-label") == "g2, Bob's pawn, last move"
    assert cell(both, "a1").bounding_box() == box
    assert click(both, "b7", "a8").frame["verdict"] == "Ann wins!"

    both.page.goto(both.page.url.replace("/match/", "/replay/"))
    both.page.get_by_label("Next move").click()
    both.page.get_by_label("a3, Ann's pawn, last move").wait_for()
    assert cell(both, "a1").bounding_box()["width"] >= 30


def test_the_keyboard_plays_a_hint_and_keeps_its_place(visit):
    ann = start(visit(), "breakthrough", ["human", "random"], size=6)
    ann.tab_to(ann.page.locator(".cells")).press("Enter")
    assert cells(ann, "[aria-pressed]") == ["a2"]
    assert cells(ann.press("Escape"), "[aria-pressed]") == []
    ann.press("ArrowRight", "Enter", "ArrowUp", "Enter").settled().my_move_or_the_end()
    assert ann.log()[0] == "Player 1 moves to b3 from b2."
    assert ann.page.evaluate("document.activeElement.ariaLabel") == "b3, Player 1's pawn"

    ann.button("Hint").click()
    hint = ann.page.locator(".hint b").text_content().strip(". ")
    assert cells(ann, ".hinted") == sorted(hint.split("-"))


@SCREENS
def test_eight_seats_fit_and_a_cell_with_two_moves_asks_which(visit, screen):
    names = [f"Player number {seat:06}" for seat in range(8)]
    people = start(visit(**screen), "stones", ["human"] * 8, names)
    assert people.page.locator(".moves button").all_text_contents() == ["Pass"]
    click(people, "i9").check_in_view(".cell", ".side", ".shared", ".moves button")
    assert cell(people, "i9").bounding_box()["width"] >= 28
    click(people, "b1").check_in_view(".cell", ".moves button")
    assert people.page.locator(".moves button").all_text_contents() == ["Stone b1", "King b1"]
    people.button("King b1").click()
    people.page.get_by_label(f"b1, {names[1]}'s king").wait_for()
    assert cell(people, "b1").text_content() == "K"
    people.check_accessible()


def test_cells_play_the_actions_that_the_board_gives_them(visit):
    both = start(visit(**PHONE), "drop", ["human", "human"])
    click(both, "b2")
    assert list(both.frame["view"]["board"]["pieces"]) == ["b1"]
    assert cells(click(both, "b2"), ".next") == ["a1", "a2", "c1", "c2"]
    both.check_in_view(".cell")


@SCREENS
def test_blackout_is_played_to_the_end_by_its_cards(visit, screen):
    ann = start(visit(**screen), "blackout", ["human", *["random"] * 5], seats=6, cards=2)
    assert ann.page.get_by_label("2 cards, face down").count() == 5
    assert ann.page.locator(".hand .playing-card").count() == 2
    cards = ann.page.locator("button.playing-card")
    tricks = 0
    while True:
        goes_on = ann.my_move_or_the_end()
        while ann.button("Continue").count():
            tricks += 1
            if tricks == 1:
                ann.page.reload()
            assert ann.settled().page.locator(".side [data-card]").count() == 6
            assert not ann.page.locator(".result").is_visible()
            ann.check_in_view(".playing-card", ".side", ".continue")
            ann.button("Continue").click()
        if not goes_on:
            break
        ann.check_in_view(".playing-card", ".side")
        if ann.frame["legal"][0].startswith("bid"):
            assert cards.count() == 0
            ann.button("Bid 1").click()
        else:
            shown = cards.evaluate_all("all => all.map(card => card.dataset.card)")
            assert shown == ann.frame["legal"]
            cards.last.click()
        ann.settled()
    assert sum(line.startswith("Player 1 plays") for line in ann.log()) == tricks == 3
    assert ann.page.locator(".result").is_visible()


def test_the_largest_hand_fits_a_phone_and_a_hint_marks_a_card(visit):
    ann = start(visit(**PHONE), "blackout", ["human", *["random"] * 5], seats=6, cards=8)
    ann.check_in_view(".playing-card", ".side", ".moves button")
    ends = ann.page.locator(".side h2 span:last-child").evaluate_all("""all => all.map(one => [
        one.textContent,
        one.getBoundingClientRect().right <= one.closest(".side").getBoundingClientRect().right,
    ])""")
    assert ends == [[f" {number}", True] for number in range(1, 7)]
    ann.button("Bid 2").click()
    ann.settled().my_move_or_the_end()
    ann.check_accessible()
    ann.button("Hint").click()
    hint = ann.page.locator(".hint b").text_content().strip(". ")
    assert ann.page.locator(".hand .hinted").get_attribute("data-card") == hint


def test_three_friends_seat_a_bot_on_purpose_and_see_whose_answer_an_undo_awaits(visit):
    ann = visit(**PHONE).set_up("blackout", "A friend, by link")
    ann.page.get_by_label("Your name").first.fill("Ann")
    ann.start()
    bob, cat = (visit(**PHONE).join(ann, name) for name in ("Bob", "Cat"))
    cat.button("Add bots").click()
    cat.page.get_by_role("dialog").get_by_role("button", name="Add bots").click()
    for friend in (ann, bob, cat):
        friend.button("Share").wait_for(state="hidden")
        friend.settled().button("Bid 0").click()
        friend.settled()
    ann.page.locator("button.playing-card").first.wait_for()
    ann.settled().page.locator("button.playing-card").first.click()
    ann.settled().button("Undo").click()
    bob.button("Agree").wait_for()
    before = bob.pause().button("Refuse").bounding_box()
    bob.button("Agree").click()
    for friend in (bob, ann):
        friend.page.locator(".notice").get_by_text("Waiting for Cat").wait_for()
    assert bob.button("Refuse").bounding_box() == before


def test_of_cards_with_one_name_only_that_in_the_hand_is_played(visit):
    ann = start(visit(), "twin", ["human", "random"])
    assert ann.page.locator('[data-card="Lamp"]').count() == 3
    assert ann.page.locator("button.playing-card").all_text_contents() == ["Rug", "Lamp"]
    assert ann.page.locator(".hand button.playing-card").count() == 1


@SCREENS
def test_the_result_has_room_for_eight_long_names(visit, screen):
    names = [f"Player number {seat:06}" for seat in range(8)]
    people = start(visit(**screen), "stones", ["human"] * 8, names, columns=2, rows=2)
    for name in ("a2", "b2"):
        click(people, name)
    click(people, "b1").button("King b1").click()
    people.page.locator(".result summary").click()
    people.page.get_by_text(f"Score: {names[7]}").wait_for()
    assert people.page.locator(".result").evaluate("one => one.scrollWidth <= one.clientWidth")


def move_buttons(visitor):
    return visitor.page.locator(".moves button").all_text_contents()


def test_many_actions_are_chosen_in_steps_and_name_players(visit):
    names = ["Ann", "<i>Bob</i> B_", "Cat"]
    ann = start(visit(**PHONE), "court", ["human", "random", "random"], names)
    assert move_buttons(ann) == ["Build …", "Accuse …", "Rob …", "Bid …", "Pass"]
    ann.button("Build …").dblclick()
    assert len(move_buttons(ann)) == 11
    ann.check_in_view(".playing-card", ".moves button")
    ann.pause().button("mill …").tap()
    assert move_buttons(ann) == ["north", "east", "south", "west", "Back"]
    ann.press("Escape", "Escape").pause().button("Accuse …").tap()
    ann.pause().button(f"{names[1]} of …").tap()
    assert move_buttons(ann) == [*TEXTS, "Back"]  # also the cards that are in her hand
    ann.check_accessible()
    ann.pause().page.locator(".moves").get_by_text("Queen").tap()
    assert "accuse seat 1 of Queen" in ann.settled().log()[0]


def test_a_card_is_read_by_a_first_tap_or_by_pointing(visit):
    ann = start(visit(**PHONE), "court", ["human", "random", "random"])
    card = ann.page.locator(".hand button").first
    name = card.text_content()
    card.tap()
    assert TEXTS[name] in ann.page.locator(".card-text").text_content()
    assert ann.settled().log() == []
    assert ann.page.locator("[aria-pressed=true].playing-card").count() == 0
    card.tap()
    assert ann.page.locator("[aria-pressed=true].playing-card").count() > 0

    bob = start(visit(), "court", ["human", "random", "random"])
    card = bob.page.locator(".shared .playing-card")
    card.hover()
    assert TEXTS[card.text_content()] in bob.page.locator(".card-text").text_content()
