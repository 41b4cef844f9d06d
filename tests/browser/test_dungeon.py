import pytest

PHONE = {"viewport": {"width": 390, "height": 800}}
CORRIDOR = "-----\n-G---\nPGEF-\n"


@pytest.fixture
def enter(visit, tmp_path):
    """Fills in the set-up page, with a map file."""

    def upload(drawn, settings=None, **options):
        file = tmp_path / "map.txt"
        file.write_text(drawn)
        player = visit(**(settings or {})).set_up("dungeon", seed=1, **options)
        player.page.get_by_label("Map file").set_input_files(file)
        return player

    return upload


def walk(player, *keys):
    for key in keys:
        player.press(key).settled()
    return player.frame["view"]


def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(enter):
    player = enter(CORRIDOR, damage=300).start()
    assert walk(player, "ArrowRight", "ArrowRight", "n")["position"] == [2, 3]
    view = walk(player, "ArrowRight", "Enter", "d")
    assert view["player"]["potions"] == 4
    while view["enemy"]:
        view = walk(player, "Enter")
    assert walk(player, "Enter")["position"] == [3, 3]
    walk(player, "ArrowRight")
    assert "You win!" in player.page.locator(".notice").text_content()
    spoken = player.spoken()
    assert [line for line in spoken if line in player.log()] == player.log()
    assert "In sight: gold up, an enemy right. The edge wraps: down leads to 2,1." in spoken


def test_a_phone_plays_by_touch_and_every_screen_is_accessible(enter):
    player = enter(CORRIDOR, PHONE | {"has_touch": True}, enemy_damage=5000).start()
    player.check_accessible()
    player.button("Step right to 2,3: gold").tap()
    gold = player.settled().frame["view"]["gold"]
    assert f"Gold{gold:,}" in player.page.get_by_label("Your character").text_content()
    for control in ("Walk right", "Fight"):
        player.button(control).tap()
        player.settled().check_accessible()
    player.button("Attack").tap()
    assert player.settled().is_over()
    assert player.page.locator(".fallen h2").text_content() == "You"
    player.check_accessible()


def test_a_bad_map_is_refused_with_its_place(enter):
    player = enter("--F\n-X-\n---\n")
    player.button("Start").click()
    problem = player.page.locator("form .problem", has_text="no sign of this game").text_content()
    assert "map.txt" in problem
    assert "2" in problem


def test_a_large_map_scrolls_and_wraps_with_the_player_in_view(enter):
    rows = ["-" * 60] * 59 + ["-" * 59 + "G"]
    rows[30] = "F" * 60
    player = enter("\n".join(rows), wrap_sight=True).start()
    assert player.page.locator(".lit").count() == 4
    player.button("Step left through the edge to 60,60: gold").click()
    player.settled()
    assert walk(player, "ArrowDown", *["ArrowLeft"] * 8)["position"] == [52, 1]
    hero, scene = (player.page.locator(name).bounding_box() for name in (".hero", ".scene"))
    middle = scene["x"] + scene["width"] / 2
    assert hero["x"] < middle < hero["x"] + hero["width"]
    assert scene["y"] < hero["y"] < scene["y"] + scene["height"] / 4
    assert player.page.locator(".lit").count() == 6


def test_a_fight_shows_criticals_and_potions_and_gives_way_to_the_map(enter):
    moving = {"reduced_motion": "no-preference"}
    player = enter(CORRIDOR, moving, critical=100, enemy_potions=0, memory=True).start()
    view = walk(player, "ArrowRight", "ArrowRight", "y", "a")
    fight, enemy = player.page.get_by_label("The fight"), view["enemy"]
    assert f"{enemy['health']:,} of {enemy['max_health']:,}" in fight.inner_text()
    assert "Critical! 180" in fight.inner_text()
    missing = view["player"]["max_health"] - view["player"]["health"]
    walk(player, "d")
    assert f"Potion: +{missing}" in fight.inner_text()
    while walk(player, "a")["enemy"]:
        assert fight.is_visible()
    fight.wait_for(state="hidden")
    assert player.page.locator(".remembered").count() == 2


def test_the_odds_are_on_the_buttons_that_take_them(enter):
    sure = {"critical": 0, "enemy_potions": 0, "enemy_damage": 5000, "damage": 5000}
    player = enter(CORRIDOR, **sure).start()
    walk(player, "ArrowRight", "ArrowRight")
    player.button("Fight").get_by_text("100% to win").wait_for()
    walk(player, "y")
    player.button("Attack").get_by_text("100% to win").wait_for()
    player.button("Drink").get_by_text("0% to win", exact=True).wait_for()
