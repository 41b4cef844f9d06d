"""Sky Wars' set-up page, with its editor for the types of enemy."""

import tomllib

from support.browser import PHONE

USUAL = ["BattleStar", "BattleCruiser", "BattleShooter"]


def add_type(pilot, **fields):
    pilot.button("Add a type").click()
    card = pilot.page.locator(".enemy-type").last
    for label, value in fields.items():
        card.get_by_label(label).fill(str(value))
    return card


def listed(pilot):
    return pilot.page.locator(".enemy-type summary .label").all_text_contents()


def played(pilot):
    return [one["name"] for one in pilot.start().frame["view"]["types"]]


def test_a_new_type_is_previewed_saved_and_played(visit, tmp_path):
    pilot = visit(**PHONE).set_up("skywars")
    card = add_type(pilot, Name="<b>Wraith", Look="W", Weight=3, Speed=2, Strength=0)
    assert "50% of new enemies. Flies 2 squares a move, harmless." in card.inner_text()
    assert card.locator("svg > text").text_content() == "W"
    pilot.check_accessible()
    pilot.page.get_by_role("radio", name="The game of skill").check()
    with pilot.page.expect_download() as download:
        pilot.button("Save rules").click()
    download.value.save_as(tmp_path / "mine.toml")
    rules = tomllib.loads((tmp_path / "mine.toml").read_text("utf-8"))
    wraith = {"name": "<b>Wraith", "look": "W", "weight": 3, "speed": 2, "strength": 0}
    assert (rules["steer"], rules["enemies"][3]) == (True, wraith)
    assert played(pilot) == [*USUAL, "<b>Wraith"]
    pilot.check_in_view(".sky", ".roster li")


def test_a_rules_file_fills_the_editor_in_and_can_be_edited(visit, tmp_path):
    (tmp_path / "more.toml").write_text("[enemies.Mine]\nspeed = 0\n")
    pilot = visit().set_up("skywars")
    pilot.page.get_by_label("Rules file").set_input_files(tmp_path / "more.toml")
    pilot.page.get_by_text("Stays on the hole").wait_for()
    assert listed(pilot) == [*USUAL, "Mine"]
    pilot.page.locator(".enemy-type summary").first.click()
    pilot.button("Remove").click()
    assert played(pilot) == [*USUAL[1:], "Mine"]


def test_a_bad_type_is_explained_until_it_is_put_right(visit):
    pilot = visit().set_up("skywars")
    card, problem = add_type(pilot, Name="BattleStar"), pilot.page.locator(".problem")
    pilot.button("Start").click()
    problem.get_by_text("Enemies must differ in name, but 'BattleStar' is used again.").wait_for()
    card.get_by_label("Name").fill("Dart")
    card.get_by_label("Speed").fill("99")
    problem.get_by_text("Enemies: speed must be a whole number from 0 to 20").wait_for()
    pilot.button("Back to the usual types").click()
    pilot.page.locator(".problem:empty").wait_for(state="attached")
    assert played(pilot) == USUAL


def test_no_limit_is_called_that(visit):
    pilot = visit().set_up("skywars")
    field = pilot.field("aggressive_moves")
    assert (field.input_value(), field.get_attribute("placeholder")) == ("", "No limit")
    assert pilot.start().page.locator(".score dd").last.text_content() == "No limit"


def test_types_outlast_a_reset_and_a_reload_even_while_they_are_faulty(visit):
    pilot = visit().set_up("skywars")
    add_type(pilot, Name="Dart", Speed=99)
    pilot.button("Back to the usual types").click()
    pilot.button("Undo").click()
    pilot.page.reload()
    pilot.page.locator(".enemy-type summary", has_text="Dart").click()
    speed = pilot.page.locator(".enemy-type").last.get_by_label("Speed")
    assert speed.input_value() == "99"
    speed.fill("2")
    assert played(pilot) == [*USUAL, "Dart"]
