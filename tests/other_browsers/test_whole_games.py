"""Every game is played to its end with the mouse and the keyboard, and then replayed."""

import pytest
from selenium.webdriver import Keys

pytestmark = pytest.mark.browsers
SURE_CAPTURES = {"size": 3, "hearts": 1, "attack": 100}


def check_layout_follows_the_window(player):
    player.driver.set_window_size(500, 900)
    player.find(".log-switch")
    player.driver.set_window_size(1280, 900)
    player.find(".log-panel")


def check_result_and_replay(player):
    player.find(".result td")
    check_layout_follows_the_window(player)
    [verdict] = player.texts(".result h2")
    player.click(".result a", "Replay")
    player.find(".move-list li")
    player.find(".review h2")
    player.click("[aria-label='Next move']").find(".move-list [aria-current]")
    player.press(Keys.END).find(".status", verdict)
    return verdict


def test_a_script_error_would_be_noticed(player):
    player.go("/").find(".game")
    player.driver.execute_script(
        "document.head.appendChild(document.createElement('script')).src = '/static/faulty.js'"
    )
    player.until(
        lambda: player.driver.execute_script("return /broken/.test(sessionStorage.errors)")
    )
    assert "Error: two" in player.new_errors()


def test_armies(player):
    player.set_up("armies", seed=1).click("[name=draft]").start()
    player.click("[aria-label='More Archers']").click("button", "Fill the rest").press(Keys.TAB)
    player.click("button", "Enlist").settled().my_move_or_the_end()
    player.click(".strategies button", "Defensive").settled().my_move_or_the_end()
    player.click("button", "Next clash").find(".round", "Clash 1")
    player.settled().press(Keys.ENTER).find(".round", "Clash 2")
    player.settled().click("button", "To the end")
    check_result_and_replay(player)


def test_battleship(player):
    player.set_up("battleship", seed=1, size=4, fleet="3").start()
    ship, water = ".berths [data-ship]", ".berths .cell:not([data-ship])"
    goal = player.find(water).get_attribute("data-cell")
    player.drag(ship, water).find(f"{ship}[data-cell={goal}]")
    player.click("button", "Ready").settled().my_move_or_the_end()
    player.click(".theirs [data-cell=A1]").settled().my_move_or_the_end()
    player.press(Keys.RIGHT, Keys.ENTER).find(".theirs [data-cell=B1][data-mark]")
    while player.my_move_or_the_end():
        player.click("button", "Hint").click(".theirs .hinted")
    check_result_and_replay(player)


def test_dungeon(player, tmp_path):
    (path := tmp_path / "map.txt").write_text("-----\nPGEF-\n", "utf-8")
    player.set_up("dungeon", seed=1, damage=5000)
    player.find(".fields [type=file]:not([accept])").send_keys(str(path))
    player.find(".canvas")
    player.start().click("[aria-label='Walk right']").settled()
    player.press(Keys.RIGHT).settled().press("y").settled().find(".arena:not(.shut)")
    while player.shown(".fighting"):
        player.click(".controls .attack").settled()
    player.press(Keys.RIGHT).find(".ending .path")
    check_result_and_replay(player)


def capture(player, square):
    assert player.my_move_or_the_end()
    player.click(".plot", f"{square}:").settled()


def test_field(player):
    player.set_up("field", "A friend, here", seed=1, **SURE_CAPTURES).start()
    for square in ("1,1", "2,1", "1,2", "2,2", "1,3"):
        capture(player, square)
    player.press(Keys.RIGHT, Keys.ENTER).find(".plot.held", "2,3:")
    player.settled().click("button", "Strike")
    assert check_result_and_replay(player) == "Player 1 wins!"


def test_skywars(player):
    player.set_up("skywars", seed=1, spawn_chance=1, aggressive_limit=1)
    assert player.find(".enemy-type").rect["height"] < 100  # a picture can grow to fill the form
    check_layout_follows_the_window(player.start())
    player.click("button", "Aggressive").click(".move").find(".log li", "aggressive")
    while player.my_move_or_the_end():
        player.press("m")
    check_result_and_replay(player)


def test_a_plug_in_with_a_board(player):
    player.set_up("breakthrough", "A friend, here", size=6).start()
    for move in ["a2-a3", "f5-f4", "a3-a4", "f4-f3", "a4-b5", "f3-e2"]:
        for cell in move.split("-"):
            player.click(f".cell[aria-label^={cell}]")
        player.find(f"main[data-busy=false] .last[aria-label^={cell}]")
    player.click(".cell[aria-label^=b5]").press(Keys.UP, Keys.LEFT, Keys.ENTER)
    assert check_result_and_replay(player) == "Player 1 wins!"


def test_firefox_invites_webkit_by_link(visit):
    ann, bob = visit("firefox"), visit("webkit")
    ann.set_up("field", "A friend, by link", **SURE_CAPTURES).start()
    bob.driver.get(ann.find(".invite input").get_property("value"))
    bob.fill(".notice input", "Bob").press(Keys.ENTER)
    ann.find(".side", "Bob")
    for row in "123":
        capture(ann, f"1,{row}")
        capture(bob, f"2,{row}")
    ann.my_move_or_the_end()
    ann.click("button", "Strike")
    assert (ann.settled().my_move_or_the_end(), bob.my_move_or_the_end()) == (False, False)
    assert ann.log() == bob.log()
    assert check_result_and_replay(bob) == check_result_and_replay(ann)
