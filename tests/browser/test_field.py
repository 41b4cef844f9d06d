from pathlib import Path

SURE = {"attack": 100, "seed": 1}  # every capture succeeds
HERE = "A friend, here"


def bring_boosts(player, text):
    file = {"name": "boosts.txt", "mimeType": "text/plain", "buffer": text.encode()}
    player.page.get_by_label("Boosts file").set_input_files(file)
    return player


def duel(visit, **options):
    """Two people at one device, with sure captures and no boosts."""
    return bring_boosts(visit().set_up("field", HERE, **SURE, **options), "0,0,0").start()


def square(player, place):
    return player.page.get_by_role("button", name=f"{place}:")


def pick(player, *places):
    for place in places:
        square(player, place).click()
        player.my_move_or_the_end()


def offer(player, words):
    return player.page.get_by_role("button", name=words)


def figures(player, seat):
    """Attack, defence and coins, as shown."""
    shown = player.page.locator(f".side.seat-{seat} dd").all_text_contents()
    return [int(figure.replace(",", "")) for figure in shown]


def test_a_game_by_keyboard_is_spoken_and_ends_with_the_outcome_file(visit):
    player = duel(visit, size=3, hearts=1)
    strike = player.button("Strike")
    assert strike.is_disabled()
    assert "You need a path" in player.page.locator("#strike-reason").text_content()
    player.tab_to(square(player, "1,1"))
    for arrows in ("", "Right", "Down Left", "Right", "Down Left", "Right"):
        player.press(*(f"Arrow{way}" for way in arrows.split()), "Enter").settled()
    assert player.page.locator(".path").count() == 2
    assert square(player, "1,2").text_content() == "1,2: held by Player 1, on a path"
    player.tab_to(strike).press("Enter").settled()
    assert player.is_over()
    assert player.page.locator(".side.seat-1 .hearts").get_attribute("aria-label") == "Hearts: 0"
    assert [line for line in player.spoken() if line in player.log()] == player.log()
    with player.page.expect_download() as download:
        player.tab_to(player.page.get_by_role("link", name="outcome.txt")).press("Enter")
    assert Path(download.value.path()).read_text() == (
        "Name: Player 1\nTurns played: 4\nAttack: 100\nDefence: 7\n"
        "Squares captured: 3\nSquares lost: 0\nResult: won\n"
    )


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
        assert rolls == [f"{sums[0]} against {sums[1]}.", f"{sums[2]} against {sums[3]}."]
        for die in player.page.locator(".die").all():
            assert die.locator("circle").count() == int(die.get_attribute("aria-label"))
        player.page.reload()
        player.settled()


def test_an_offer_is_declined_for_nothing_or_accepted_at_its_price(visit):
    player = duel(visit)
    before = player.frame
    assert "They hold none" in offer(player, "Take a square").text_content()
    offer(player, "Lower their defence").click()
    player.button("Decline").click()
    assert player.settled().frame == before
    price = before["view"]["prices"]["attack"]
    assert f"{price:,}" in offer(player, "Lower their attack").text_content()
    offer(player, "Lower their attack").click()
    player.press("Enter").settled()
    assert [figures(player, 0), figures(player, 1)] == [[100, 7, 3000 - price], [98, 7, 10_000]]


def test_taking_a_square_asks_which(visit):
    player = duel(visit)
    pick(player, "4,2")
    price = player.frame["view"]["prices"]["square"]
    offer(player, "Take a square").click()
    player.press("Enter", "Escape", "Enter", "Enter", "ArrowLeft", "Enter")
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
    player.press("Enter").check_accessible()
    player.press("Escape")
    pick(player, "2,3")
    player.button("Strike").click()
    assert player.settled().is_over()
    player.check_accessible()


def test_the_odds_stand_beside_each_move_until_switched_off(visit):
    player = visit().set_up("field", seed=1).start()
    moves = player.page.locator(".moves")
    moves.get_by_text("Capture (60%)").wait_for()
    assert "Your captures: 60% to 78%" in offer(player, "Lower their defence").text_content()
    assert "Their captures: 60% to 40%" in offer(player, "Lower their attack").text_content()
    player.button("Odds").click()
    assert "%" not in moves.text_content()
