import pytest
from support.browser import DESKTOP, PHONE

CONTROLS = (".sky", ".ruler", ".modes button", ".auto", ".score dd", ".roster li")
COUNT_NOTES = """window.notes = 0;
    const start = AudioScheduledSourceNode.prototype.start;
    AudioScheduledSourceNode.prototype.start = function (at) { notes += 1; start.call(this, at); };
"""


def start(visitor, preset="Standard", **options):
    visitor.set_up("skywars", **options).page.get_by_role("radio", name=preset).check()
    return visitor.start()


def click(pilot, *names):
    for name in names:
        pilot.button(name).click()
        pilot.settled()
    return pilot


def modes(pilot):
    """The mode that the ship is drawn in, and the one that the switch is set to."""
    drawn = "aggressive" if pilot.page.locator(".master.aggressive").count() else "passive"
    return drawn, pilot.page.locator(".modes [aria-pressed=true]").get_attribute("data-mode")


def trail(pilot):
    return ends(pilot.page.locator(".trail line"))


def ends(line):
    return [float(line.get_attribute(end)) + 0.5 for end in ("x1", "y1", "x2", "y2")]


@pytest.mark.site
def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(visit):
    pilot = visit().set_up("skywars", seed=1).start()
    pilot.tab_to(pilot.button("Move"))
    while pilot.my_move_or_the_end():
        pilot.press("Enter")
    assert "The master ship is lost" in pilot.page.locator(".notice").text_content()
    pilot.check_log_was_spoken()


def test_switching_mode_spends_no_move(visit):
    pilot = visit().set_up("skywars", seed=1).start()
    pilot.button("Aggressive").click()
    assert pilot.frame["view"]["moves"] == 0
    pilot.press("m").settled()
    assert pilot.log()[0].endswith("in aggressive mode.")


def test_redo_repeats_and_a_fresh_move_rerolls(visit):
    pilot = visit().set_up("skywars", seed=1).start()
    before = pilot.press("m").settled().frame["view"]
    pilot.button("Undo").click()
    pilot.settled().button("Redo").click()
    assert pilot.settled().frame["view"] == before
    pilot.button("Undo").click()
    assert pilot.settled().press("m").settled().frame["assists"] == ["reroll", "undo"]


def test_auto_play_runs_until_it_is_paused(visit):
    pilot = visit(fake_clock=True).set_up("skywars", spawn_chance=0).start().stop_clock()
    pilot.button("Auto-play").click()
    for _ in range(2):
        moves = pilot.settled().frame["view"]["moves"]
        assert pilot.let_pass(seconds=3).frame["view"]["moves"] > moves
    pilot.button("Pause").click()
    moves = pilot.settled().frame["view"]["moves"]
    pilot.let_pass(seconds=3)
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
    assert squares.all_text_contents() == ["100% risk", "safe", "safe"]
    assert modes.all_text_contents() == ["0%–100% risk", "safe"]
    powers = pilot.page.locator(".power").all_text_contents()
    assert powers == ["Beats no enemy", "Beats 2 enemies"]
    pilot.check_accessible()
    pilot.button("Aggressive").click()
    assert squares.all_text_contents() == ["safe"] * 3
    pilot.button("Odds").click()
    assert pilot.page.locator(".risk").count() == 0


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize(("preset", "size"), [("Standard", 4), ("Pilot", 4), ("Pilot", 12)])
def test_all_is_in_view_and_nothing_moves(visit, device, preset, size):
    pilot = start(visit(**device), preset, seed=7, size=size)
    parts = [pilot.page.locator(part) for part in (".sky", ".modes", ".auto")]
    before = [part.bounding_box() for part in parts]
    for press in ("Hint", "Play it", "Undo"):
        click(pilot, press).check_in_view(*CONTROLS, pilot.button("Hint"))
        assert [part.bounding_box() for part in parts] == before
    assert pilot.page.locator(".keys").is_visible() == (device is DESKTOP)
    assert pilot.page.locator(".of-rows span").last.text_content() == str(size)


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_result_is_in_plain_words_and_the_replay_fits(visit, device):
    pilot = start(visit(**device), seed=1, size=2, spawn_chance=1).press("f", "m").settled()
    pilot.press("f")
    while pilot.my_move_or_the_end():
        pilot.press("m")
    view, rows = pilot.frame["view"], pilot.page.locator(".result tr")
    pilot.page.locator(".result summary").click()
    assert rows.all_text_contents() == [
        f"Moves flown (the score){view['moves']}",
        "Aggressive moves made1",
        f"Enemies destroyed{view['kills']}",
        f"Enemies left in the sky{len(view['enemies'])}",
    ]
    pilot.page.get_by_role("link", name="Replay").click()
    pilot.page.get_by_role("slider").press("ArrowRight")
    pilot.page.locator(".master.aggressive").wait_for()
    board = pilot.page.locator(".board")
    assert board.evaluate("one => one.scrollHeight - one.clientHeight") <= 1
    sky = pilot.page.locator(".sky").bounding_box()
    assert sky["width"] > 340
    assert sky["y"] + sky["height"] < pilot.page.get_by_role("slider").bounding_box()["y"]


def test_undo_and_redo_draw_the_mode_that_was_flown(visit):
    pilot = start(visit(), seed=7).press("f", *"m" * 9).settled().press(*"m" * 9).settled()
    assert pilot.frame["view"]["moves"] == 18
    assert modes(click(pilot, "Undo", "Passive")) == ("passive", "passive")
    assert modes(click(pilot, "Redo")) == ("aggressive", "aggressive")
    assert modes(click(pilot, "Passive", "Move", "Undo")) == ("aggressive", "aggressive")


def test_a_hint_is_played_in_its_mode_and_leaves_the_ship_passive(visit):
    pilot = start(visit(), seed=7, steer=True)
    square = pilot.page.locator(".hinted")
    for control in (square, pilot.button("Play it")):
        click(pilot, "Hint")
        action = f"{square.get_attribute('data-heading')} aggressive"
        assert pilot.page.locator(".hint b").text_content() == f"{action}. "
        assert square.locator(".hinted-mode").text_content() == "aggressive"
        control.click()
        assert pilot.settled().frame["view"]["mode"] == "aggressive"
        assert (modes(pilot), square.count()) == (("passive", "passive"), 0)
    click(pilot, "Hint", "Passive")  # the player overrules the hint
    assert square.count() == 0


def test_the_last_blow_is_marked_and_outlasts_a_reload(visit):
    pilot = start(visit(), seed=7)
    while pilot.my_move_or_the_end():
        before = pilot.frame["view"]["enemies"]
        pilot.press("m")
    view = pilot.frame["view"]
    flights = zip(before, view["enemies"], strict=False)
    attacks = [
        one["square"] + now["square"] for one, now in flights if now["square"] == view["master"]
    ]
    for _ in range(2):
        assert [ends(line) for line in pilot.page.locator(".attack line").all()] == attacks != []
        assert pilot.page.locator(".square.fatal").count() == 1
        pilot.page.reload()
        pilot.settled()


def test_the_last_aggressive_move_is_drawn_so_and_the_next_is_passive(visit):
    pilot = start(visit(), seed=7, aggressive_moves=1).press("f", "m").settled()
    assert modes(pilot) == ("aggressive", "passive")
    assert modes(pilot.press("m").settled()) == ("passive", "passive")


def test_a_switch_and_the_last_move_are_kept_through_a_hint_and_a_reload(visit):
    pilot = start(visit(), seed=7)
    origin = pilot.frame["view"]["master"]
    flight = origin + pilot.press("m").settled().frame["view"]["master"]
    assert trail(pilot) == flight
    click(pilot, "Aggressive", "Hint").page.reload()
    assert modes(pilot.settled()) == ("aggressive", "aggressive")
    assert trail(pilot) == flight


def test_keys_typed_ahead_are_all_played_in_order(visit):
    pilot = start(visit(), spawn_chance=0)
    pilot.press(*"mmfmmfm").page.locator(".log").get_by_text("Move 5:").wait_for()
    flown = [line.split()[-2] for line in pilot.log()]
    assert flown == ["passive", "passive", "aggressive", "aggressive", "passive"]


def test_quick_taps_on_move_all_count(visit):
    pilot = start(visit(**PHONE), spawn_chance=0)
    for _ in range(3):
        pilot.button("Move").tap()
        pilot.page.wait_for_selector("main[data-busy=false]")
    assert pilot.settled().frame["view"]["moves"] == 3


def test_a_pilot_steers_by_letter_keys(visit):
    pilot = start(visit(), "Pilot", seed=7, size=12)
    x, y = pilot.frame["view"]["master"]
    assert pilot.press("q").settled().frame["view"]["master"] == [x - 1, y - 1]
    assert pilot.press("s").settled().frame["view"]["master"] == [x - 1, y]
    assert modes(pilot) == ("passive", "passive")


def test_auto_play_stops_for_the_rules(visit):
    pilot = start(visit(fake_clock=True), spawn_chance=0)
    click(pilot, "Auto-play", "Rules").page.get_by_role("dialog").wait_for()
    moves = pilot.settled().frame["view"]["moves"]
    pilot.let_pass(seconds=3)
    assert pilot.frame["view"]["moves"] == moves


def test_auto_play_leaves_a_pilot_the_aggressive_moves(visit):
    pilot = click(start(visit(), "Pilot", spawn_chance=0), "Aggressive", "Auto-play")
    pilot.page.locator(".log").get_by_text("Move 2:").wait_for()
    click(pilot, "Aggressive").button("Auto-play").wait_for()
    assert pilot.frame["view"]["aggressive_left"] == 10


def test_a_move_makes_a_sound(visit):
    pilot = visit()
    pilot.context.add_init_script(COUNT_NOTES)
    assert click(start(pilot, spawn_chance=0), "Move").page.evaluate("notes") == 1


def test_a_first_flight_is_taught_with_this_match_s_numbers(visit):
    pilot = visit(tips=True, **PHONE)
    options = {"size": 12, "spawn_chance": 1, "aggressive_limit": 5, "aggressive_moves": 4}
    pilot.set_up("skywars", seed=7, steer=True, **options).start()
    assert "survive" in pilot.page.locator(".goal").text_content()
    lessons = ("Tap a lit square", "2 enemies on your square", "4 enemies at once. You have 4 such")
    for lesson in lessons:
        assert lesson in pilot.page.locator(".tip p").text_content()
        pilot.press("w").settled()
