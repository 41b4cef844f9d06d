from pathlib import Path

import pytest
from support.browser import DESKTOP, PHONE

SURE = {"attack": 100, "seed": 1}  # every capture succeeds
HERE = "A friend, here"
SCREENS = pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
PARTS = (".plot", ".end", ".ruler", ".side", ".side dd", ".hearts", ".last-move")
BOXES = "parts => parts.map(part => JSON.stringify(part.getBoundingClientRect()))"
OVERFLOWING = """parts => parts.filter(part => part.scrollWidth > part.clientWidth + 1
    || part.scrollHeight > part.clientHeight + 1).map(part => part.textContent)"""
COUNT_NOTES = """() => {
    const { start } = AudioScheduledSourceNode.prototype;
    window.notes = [];
    AudioScheduledSourceNode.prototype.start = function (at) {
        notes.push(this.type);
        start.call(this, at);
    };
}"""


def bring_boosts(player, text):
    file = {"name": "boosts.txt", "mimeType": "text/plain", "buffer": text.encode()}
    player.page.get_by_label("Boosts file").set_input_files(file)
    return player


def duel(visit, screen=DESKTOP, **options):
    """Two people at one device, with sure captures and no boosts."""
    player = visit(**screen).set_up("field", HERE, **SURE | options)
    return bring_boosts(player, "0,0,0").start()


def square(player, place):
    return player.page.get_by_role("button", name=f"{place}:")


def pick(player, *places):
    for place in places:
        square(player, place).click()
        player.my_move_or_the_end()


def offer(player, words):
    return player.page.get_by_role("button", name=words)


def buy(player, words):
    offer(player, words).click()
    player.pause().button("Accept").click()
    player.my_move_or_the_end()


def check_nothing_is_cut(player):
    assert (
        player.page.locator(".side, .side h2, .last-move, .offer, .deal").evaluate_all(OVERFLOWING)
        == []
    )


def downloaded(player, file):
    with player.page.expect_download() as download:
        player.pause().page.get_by_role("link", name=file).click()
    return Path(download.value.path()).read_text().splitlines()


def figures(player, seat):
    """Attack, defence and coins, as shown."""
    shown = player.page.locator(f".side.seat-{seat} dd").all_text_contents()
    return [int(figure.replace(",", "")) for figure in shown]


@pytest.mark.site
def test_a_game_by_keyboard_is_spoken_and_ends_with_the_outcome_file(visit):
    player = duel(visit, size=3, hearts=1)
    strike = player.button("Strike")
    assert strike.is_disabled()
    assert "Needs a path" in player.page.locator("#strike-reason").text_content()
    for arrows in ("Left", "Right", "Down Left", "Right", "Down Left", "Right"):
        player.press(*(f"Arrow{way}" for way in arrows.split()), "Enter").settled()
    assert player.page.locator(".path").count() == 2
    assert square(player, "1,2").text_content() == "1,2: held by Player 1, on a path"
    player.tab_to(strike).press("Enter").settled()
    assert player.is_over()
    winning = player.page.locator(".plot.winning").all_text_contents()
    assert [one.partition(":")[0] for one in winning] == ["1,1", "1,2", "1,3"]
    assert player.page.locator(".side.seat-1 .hearts").get_attribute("aria-label") == "Hearts: 0"
    assert [line for line in player.spoken() if line in player.log()] == player.log()
    player.tab_to(player.page.locator(".result summary")).press("Enter")
    with player.page.expect_download() as download:
        player.tab_to(player.page.get_by_role("link", name="outcome.txt")).press("Enter")
    assert Path(download.value.path()).read_text() == (
        "Name: Player 1\nTurns played: 4\nAttack: 100\nDefence: 7\n"
        "Squares captured: 3\nSquares lost: 0\nResult: won\n"
    )


def test_nothing_is_cut_on_a_narrow_phone(visit):
    player = duel(visit, PHONE, attack=5, defence=0, coins="1500,10000")
    for place in "1,1", "2,2", None:
        for width in 390, 320:
            player.page.set_viewport_size({"width": width, "height": 568})
            check_nothing_is_cut(player)
        if place:
            pick(player, place)


def test_a_first_game_states_the_goal_and_points_to_each_thing_in_turn(visit):
    player = visit(tips=True, **PHONE).set_up("field", HERE, seed=1, size=3, attack=14, defence=9)
    page = bring_boosts(player, "0,0,0").start().page
    page.get_by_text("Fill a dotted line, then strike 3 times to win.").wait_for()
    page.locator(".tip", has_text="Fill a dotted line from top to bottom.").wait_for()
    player.press("ArrowLeft", "Enter").settled()
    page.locator(".tip", has_text="Pay coins to lower their defence.").wait_for()
    for arrows in ("Right", "Down Left", "Right", "Down Left"):
        player.press(*(f"Arrow{way}" for way in arrows.split()), "Enter").settled()
    page.locator(".tip", has_text="They have a path, so they can strike.").wait_for()
    player.press("ArrowRight", "Enter").settled()
    page.get_by_text("You have a path. Strike 3 times to win.").wait_for()
    page.locator(".tip", has_text="Strike to take one of their hearts.").wait_for()


def test_both_sides_latest_rolls_show_every_die_even_after_a_reload(visit):
    player = visit(reduced_motion="no-preference").set_up("field", seed=1).start()
    pick(player, "2,3")
    for _ in range(2):
        sums = [
            "".join(f"[{die.get_attribute('aria-label')}]" for die in one.locator(".die").all())
            + one.locator(".total").text_content()
            for one in player.page.locator(".sum").all()
        ]
        rolls = [line.split(": ")[1] for line in player.log() if " against " in line]
        assert rolls == [f"{sums[2]} against {sums[3]}.", f"{sums[0]} against {sums[1]}."]
        for die in player.page.locator(".die").all():
            assert die.locator("circle").count() == int(die.get_attribute("aria-label"))
        player.page.reload()
        player.settled()


def test_an_offer_is_declined_for_nothing_or_accepted_at_its_price(visit):
    player = duel(visit, attack=9)
    before = player.frame
    assert "None to take" in offer(player, "Take a square").text_content()
    offer(player, "Lower their defence").click()
    player.pause().button("Decline").click()
    assert player.settled().frame == before
    price = before["view"]["prices"]["attack"]
    assert f"{price:,}" in offer(player, "Lower their attack").text_content()
    offer(player, "Lower their attack").click()
    player.pause().press("Enter").settled()
    assert [figures(player, 0), figures(player, 1)] == [[9, 7, 3000 - price], [7, 7, 10_000]]


def test_taking_a_square_asks_which(visit):
    player = duel(visit)
    pick(player, "4,2")
    price = player.frame["view"]["prices"]["square"]
    offer(player, "Take a square").click()
    for key in ("Enter", "Escape", "Enter", "Enter", "ArrowLeft", "Enter"):
        player.pause().press(key)
    player.page.locator("#toast").get_by_text("They do not hold that square").wait_for()
    assert figures(player.settled(), 1)[2] == 10_000
    player.press("ArrowRight", "Enter").settled()
    assert "seat-1" in square(player, "4,2").get_attribute("class")
    assert figures(player, 1)[2] == 10_000 - price


def test_a_bad_boosts_file_is_explained_and_a_good_one_is_drawn(visit):
    player = visit(viewport={"width": 390, "height": 800}).set_up("field", size=10, **SURE)
    bring_boosts(player, "1,2,3\n4,x,6\n")
    player.button("Start").click()
    problem = player.page.locator(".problem").filter(has_text="not a whole number").text_content()
    assert "boosts.txt" in problem
    assert "line 2" in problem
    bring_boosts(player, "damage,defence,coins\n4,-3,1500\n")
    boosted = player.start().page.locator(".plot:has(.boost)")
    assert boosted.locator(".boost span").all_text_contents() == ["+4", "-3", "+1.5K"]
    assert "free, +4 attack, -3 defence, +1,500 coins" in boosted.text_content()
    tag, plot = boosted.locator(".boost").bounding_box(), boosted.bounding_box()
    assert max(tag["width"], tag["height"]) <= plot["width"]
    boosted.click()
    player.my_move_or_the_end()
    assert "The square gives Player 1 +4 attack, -3 defence and +1,500 coins." in player.log()


def test_it_is_accessible_on_a_phone(visit):
    player = visit(viewport={"width": 390, "height": 800})
    player.page.goto("/new/field")
    player.button("Start").wait_for()
    assert player.field("size").is_visible()
    player.check_accessible()
    player.set_up("field", HERE, size=3, hearts=1, attack_dice=10, die_sides=20, **SURE).start()
    pick(player, "1,1", "2,1", "1,2", "2,2", "1,3")
    offer(player, "Take a square").click()
    player.check_accessible()
    player.pause().press("Enter").check_accessible()
    player.press("Escape")
    pick(player, "2,3")
    player.button("Strike").click()
    assert player.settled().is_over()
    player.check_accessible()


def test_the_odds_stand_beside_each_move_until_switched_off(visit):
    player = visit().set_up("field", seed=1).start()
    moves = player.page.locator(".moves")
    moves.get_by_text("Capture a square (60% chance)").wait_for()
    assert "Your chance: 60% → 78%" in offer(player, "Lower their defence").text_content()
    assert "Their chance: 60% → 40%" in offer(player, "Lower their attack").text_content()
    player.button("Odds").click()
    assert "%" not in moves.text_content()


@SCREENS
def test_every_size_of_board_fits_with_the_controls_and_both_sides_figures(visit, screen):
    player = visit(**screen)
    for size in range(3, 11):
        player.set_up("field", seed=1, size=size).start()
        pick(player, "2,3")
        player.check_in_view(".offer", ".latest", player.button("Hint"), *PARTS[1:])
        player.check_in_view(square(player, "1,1").first, square(player, f"{size},{size}"))
        check_nothing_is_cut(player)
        plot = square(player, "2,2").bounding_box()
        assert min(plot["width"], plot["height"]) >= min(40, 280 / size)


@SCREENS
def test_nothing_moves_in_a_whole_game_and_its_replay_fits(visit, screen):
    player = duel(visit, screen, size=3, hearts=1, weaken_by=9)
    parts = player.page.locator(".plots, .side, .moves")
    places = parts.evaluate_all(BOXES)
    buy(player, "Lower their defence")
    buy(player, "Lower their defence")
    offer(player, "Lower their attack").click()
    player.check_in_view(".deal button", "#question", *PARTS)
    check_nothing_is_cut(player)
    assert parts.evaluate_all(BOXES) == places
    player.press("Escape").pause()
    pick(player, "1,1", "2,1", "1,2", "2,2", "1,3", "3,3")
    assert parts.evaluate_all(BOXES) == places
    player.button("Strike").click()
    assert player.settled().is_over()
    player.check_in_view(".plot.winning")
    player.page.get_by_role("link", name="Replay and review").click()
    player.page.locator(".move-list li").first.wait_for()
    player.press("End").page.locator(".side.seat-0").get_by_text("Strike!").wait_for()
    for part in (*PARTS, ".scrubber"):
        boxes = [one.bounding_box() for one in player.page.locator(part).all()]
        assert max(box["y"] + box["height"] for box in boxes) <= screen["viewport"]["height"]
    assert player.page.locator(".board, .side").evaluate_all(OVERFLOWING) == []


def test_the_computers_sabotage_shows_on_the_board_even_after_a_reload(visit):
    player = visit(**PHONE).set_up("field", seed=1).start()
    pick(player, "2,3", "3,3")
    for _ in range(2):
        told = player.page.locator(".side.seat-1 .last-move")
        assert told.text_content() == "Sabotage!Lowered Player 1's attack"
        assert player.page.locator(".side.seat-0 .lowered").text_content() == "Attack3"
        player.check_in_view(told, ".lowered")
        player.page.reload()
        player.settled()


@pytest.mark.parametrize(("diagonals", "lines"), [(True, 6), (False, 4)])
def test_the_ends_the_lines_and_the_coordinates_are_marked(visit, diagonals, lines):
    page = duel(visit, size=4, diagonals=diagonals).page
    top, bottom = (page.get_by_text(f"Player {n}'s end").bounding_box() for n in (2, 1))
    assert top["y"] < page.locator(".plots").bounding_box()["y"] < bottom["y"]
    assert page.locator(".lines path").count() == lines
    assert page.locator(".ruler").all_text_contents() == ["1234", "1234"]


def test_a_deficit_is_shown_and_an_idle_sabotage_is_warned_of_with_the_odds_off(visit):
    player = duel(visit, PHONE, attack=5, weaken_by=8)
    player.button("Odds").click()
    assert "No effect" not in offer(player, "Lower their attack").text_content()
    buy(player, "Lower their attack")
    assert player.page.locator(".side.seat-1 .attack dd").text_content() == "0 (\u22123)"
    pick(player, "1,1")
    assert "No effect" in offer(player, "Lower their attack").text_content()
    before = player.frame
    offer(player, "Lower their attack").click()
    player.check_in_view(player.page.get_by_text("their attack is already 0"))
    check_nothing_is_cut(player)
    assert player.pause().press("Enter").settled().frame == before  # Enter declines


def test_hints_and_last_moves_are_marked(visit):
    player, verbs = duel(visit, size=3, attack=5, hearts=1, coins="20000,3000"), set()
    while len(verbs) < 3:  # the expert soon weakens, captures and takes a square
        player.button("Hint").click()
        hint = player.settled().page.locator(".hint b").text_content().strip(". ")
        verb, _, target = hint.partition(" ")
        marks = {
            "capture": [f"{target}:"],
            "sabotage": [f"{target}:", "Take a square"],
            "weaken": [f"Lower their {target}"],
        }[verb]
        hinted = player.page.locator(".hinted").all_text_contents()
        assert all(map(str.startswith, hinted, marks))
        assert len(hinted) == len(marks)
        mover = player.frame["to_move"]
        player.button("Play it").click()
        assert player.settled().page.locator(".hinted").count() == 0
        marked = player.page.locator(f".plot:has(.marker.seat-{mover})").all_text_contents()
        assert [one.partition(":")[0] for one in marked] == [target] * ("," in target)
        verbs.add(verb)


@pytest.mark.parametrize("company", [None, HERE])
def test_a_double_click_on_a_failed_capture_spends_one_turn(visit, company):
    player = visit().set_up("field", company, seed=1, defence=100).start()
    # The page's clock stands still, so the second click is quick however slow the machine is.
    player.page.evaluate("{ const at = performance.now(); performance.now = () => at + skipped; }")
    square(player, "2,3").click()
    player.page.locator(".log li").nth(0 if company else 1).wait_for()
    player.page.wait_for_selector("main[data-busy=false]")
    log = player.log()
    square(player, "2,3").click()
    assert player.settled().log() == log
    pick(player, "2,3")
    assert len(player.log()) > len(log)


def test_each_person_has_an_outcome_file_and_the_result_counts_in_plain_words(visit):
    player = duel(visit, PHONE, size=3, hearts=1)
    pick(player, "1,1", "2,1", "1,2")
    price = player.frame["view"]["prices"]["attack"]
    buy(player, "Lower their attack")
    pick(player, "1,3", "2,2")
    player.button("Hint").click()
    assert player.settled().page.locator(".hinted .name").text_content() == "Strike"
    player.button("Strike").click()
    player.page.get_by_text("Player 1 won 3 of 3 rolls and struck along column 1.").first.wait_for()
    player.page.locator(".result summary").click()
    player.page.get_by_role("rowheader", name="Turns played").wait_for()
    rows = player.page.locator(".result tr").all()
    assert [row.locator("th, td").all_text_contents() for row in rows[1:]] == [
        ["Turns played", "4"],
        ["Hearts left", "1", "0"],
        ["Squares captured", "3", "2"],
        ["Squares lost", "0", "0"],
        ["Rolls won", "3 of 3", "2 of 2"],
        ["Coins spent", "0", f"{price:,}"],
    ]
    first, second = (downloaded(player, file) for file in ("outcome.txt", "outcome-Player-2.txt"))
    assert (first[0], first[-1]) == ("Name: Player 1", "Result: won")
    assert (second[0], second[-1]) == ("Name: Player 2", "Result: lost")


def test_a_sabotage_sounds_unlike_a_capture(visit):
    player = duel(visit)
    player.page.evaluate(COUNT_NOTES)
    pick(player, "1,1")
    capture = set(player.page.evaluate("notes.splice(0)"))
    buy(player, "Lower their attack")
    assert (capture, set(player.page.evaluate("notes"))) == ({"triangle"}, {"sawtooth"})


@SCREENS
def test_only_a_screen_with_a_keyboard_has_a_keyboard_tip(visit, screen):
    tablet_or_desktop = screen | DESKTOP
    assert duel(visit, tablet_or_desktop).page.locator(".keys").is_visible() == (screen is DESKTOP)
