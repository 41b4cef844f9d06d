import pytest


def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(visit):
    pilot = visit().set_up("skywars", seed=1).start()
    pilot.tab_to(pilot.button("Move"))
    while pilot.my_move_or_the_end():
        pilot.press("Enter")
    assert "The master ship is lost" in pilot.page.locator(".notice").text_content()
    assert [line for line in pilot.spoken() if line in pilot.log()] == pilot.log()


def test_switching_mode_spends_no_move(visit):
    pilot = visit().set_up("skywars", seed=1).start()
    pilot.button("Aggressive").click()
    assert pilot.frame["view"]["moves"] == 0
    pilot.press("m").settled()
    assert pilot.log()[0].endswith("aggressive.")


def test_redo_repeats_and_a_fresh_move_rerolls(visit):
    pilot = visit().set_up("skywars", seed=1).start()
    before = pilot.press("m").settled().frame["view"]
    pilot.button("Undo").click()
    pilot.settled().button("Redo").click()
    assert pilot.settled().frame["view"] == before
    pilot.button("Undo").click()
    assert pilot.settled().press("m").settled().frame["assists"] == ["reroll", "undo"]


def test_auto_play_runs_until_it_is_paused(visit):
    pilot = visit().set_up("skywars", spawn_chance=0).start()
    pilot.button("Auto-play").click()
    pilot.page.locator(".log").get_by_text("Move 2:").wait_for()
    pilot.button("Pause").click()
    moves = pilot.settled().frame["view"]["moves"]
    pilot.page.wait_for_timeout(900)
    assert pilot.frame["view"]["moves"] == moves


def test_a_pilot_steers_by_the_lit_squares(visit):
    pilot = visit().set_up("skywars", seed=1, steer=True).start()
    (x, y), heading = pilot.frame["view"]["master"], pilot.frame["legal"][0].split()[0]
    pilot.button(f"Fly {heading}").click()
    across, down = (
        ("east" in heading) - ("west" in heading),
        ("sou" in heading) - ("nor" in heading),
    )
    assert pilot.settled().frame["view"]["master"] == [x + across, y + down]


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_crowded_square_shows_every_ship_of_an_added_type(visit, tmp_path, motion):
    rules = tmp_path / "mines.toml"
    rules.write_text('spawn_chance = 1\n[[enemies]]\nname = "<b>Mine</b>"\nlook = "M"\nspeed = 0\n')
    pilot = visit(reduced_motion=motion).set_up("skywars", seed=3, size=8)
    pilot.page.get_by_label("Rules file").set_input_files(rules)
    pilot.start()
    for _ in range(5):
        pilot.press("m").settled()
    pilot.page.wait_for_function("() => document.getAnimations().length === 0")
    boxes = [ship.bounding_box() for ship in pilot.page.locator(".craft.enemy").all()]
    assert len({(round(box["x"]), round(box["y"])) for box in boxes}) == 5
    assert pilot.page.locator(".craft.enemy").all_text_contents() == ["M"] * 5
    assert pilot.page.locator(".roster .label").text_content() == "<b>Mine</b>"


def test_it_is_accessible_on_a_phone(visit):
    pilot = visit(viewport={"width": 390, "height": 800}).set_up("skywars", steer=True)
    pilot.check_accessible()
    pilot.start().press("ArrowUp").settled().check_accessible()


def test_the_risks_are_on_the_modes_and_the_lit_squares(visit):
    pilot = visit().set_up("skywars", seed=1, size=2, steer=True, spawn_chance=1, passive_limit=1)
    pilot.start()
    squares, modes = (pilot.page.locator(f"{part} .risk") for part in (".square", ".modes"))
    squares.first.wait_for()
    assert squares.all_text_contents() == ["100%", "0%", "0%"]
    assert modes.all_text_contents() == ["0%–100% fatal", "0% fatal"]
    pilot.check_accessible()
    pilot.button("Aggressive").click()
    assert squares.all_text_contents() == ["0%"] * 3
    pilot.button("Odds").click()
    assert pilot.page.locator(".risk").count() == 0
