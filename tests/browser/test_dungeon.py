from itertools import combinations

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE

CORRIDOR = "-----\n-G---\nPGEF-\n"
PLAIN = {"critical": 0, "enemy_critical": 0, "enemy_potions": 0, "enemy_health": 400}
SIDEWAYS = PHONE | {"viewport": {"width": 664, "height": 340}}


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


def test_the_finish_is_drawn_in_line_with_the_other_cells(enter):
    page = enter("---\nPF-\n").start().page
    tops = page.locator(".cell.finish").evaluate_all("all => all.map(c => c.offsetTop)")
    assert page.locator(".hero").evaluate("cell => cell.offsetTop") in tops


@pytest.mark.site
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
    player.check_log_was_spoken()
    spoken = player.spoken()
    edge = "A step down crosses the edge of the map, to 2,1."
    assert f"You see gold above, an enemy to the right. {edge}" in spoken


def test_a_phone_plays_by_touch_and_every_screen_is_accessible(enter):
    player = enter(CORRIDOR, PHONE, enemy_damage=5000).start()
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
    killer = player.page.get_by_label("the enemy that killed you").locator(".killer")
    assert [killer.get_attribute(axis) for axis in ("cx", "cy")] == ["3.5", "3.5"]
    player.check_accessible()


def test_a_bad_map_is_refused_with_its_place(enter):
    player = enter("--F\n-X-\n---\n")
    player.button("Start").click()
    problem = player.page.locator("form .problem", has_text="is not a sign").text_content()
    assert "map.txt" in problem
    assert "2" in problem


def test_a_large_map_scrolls_and_wraps_with_the_player_in_view(enter):
    rows = ["-" * 60] * 59 + ["-" * 59 + "G"]
    rows[30] = "F" * 60
    player = enter("\n".join(rows), wrap_sight=True).start()
    assert player.page.locator(".lit").count() == 9
    player.button("Step left through the edge to 60,60: gold").click()
    player.settled()
    assert walk(player, "ArrowDown", *["ArrowLeft"] * 8)["position"] == [52, 1]
    hero, scene = (player.page.locator(name).bounding_box() for name in (".hero", ".scene"))
    middle = scene["x"] + scene["width"] / 2
    assert hero["x"] < middle < hero["x"] + hero["width"]
    assert hero["y"] < scene["y"] + scene["height"] / 2 < hero["y"] + hero["height"]
    assert player.page.locator(".labels .own").all_text_contents() == ["52", "1"]
    assert player.page.locator(".lit").count() == 9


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
    assert player.page.locator('.remembered[style*="--x: -2; --y: 0"]').count() == 1
    assert player.page.locator('.fog[style*="--x: 0; --y: -2"]').count() == 1


def test_the_odds_are_on_the_buttons_that_take_them(enter):
    sure = {"critical": 0, "enemy_potions": 0, "enemy_damage": 5000, "damage": 5000}
    player = enter(CORRIDOR, **sure).start()
    walk(player, "ArrowRight", "ArrowRight")
    player.button("Fight").get_by_text("100% to win").wait_for()
    walk(player, "y")
    player.button("Attack").get_by_text("100% to win").wait_for()
    player.button("Drink").get_by_text("0% to win", exact=True).wait_for()


def test_a_chance_that_rests_on_potions_says_so_on_its_button(enter):
    player = enter(CORRIDOR, PHONE, health=120, **PLAIN).start()
    walk(player, "ArrowRight", "ArrowRight")
    expect(player.button("Fight")).to_contain_text("100% with potions, 0% without")
    walk(player, "y")
    expect(player.button("Attack")).to_contain_text("100% with potions")
    assert player.button("Attack").evaluate("one => one.scrollHeight <= one.clientHeight")
    assert "%" not in player.button("Drink").text_content()


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, DESKTOP], ids=["phone", "sideways", "desktop"])
def test_every_stage_fits_the_screen_and_nothing_moves(enter, device):
    player = enter(CORRIDOR, device, damage=5000).start()
    page, frames = player.page, []

    def check(*parts):
        player.check_in_view(".character .stats div", ".gauge", player.button("Hint"), *parts)
        assert page.locator(".stats").evaluate_all(
            "all => all.every(one => one.scrollWidth <= one.clientWidth)"
        )
        frames.append(page.locator(".scene").bounding_box())

    check(".pad button", ".step", ".sight")
    assert page.locator(".hero").bounding_box()["width"] > (44 if device is SIDEWAYS else 70)
    assert page.locator(".walking .keys").is_visible() == (device is DESKTOP)
    walk(player, "ArrowRight", "ArrowRight")
    check(".facing button", ".latest")
    walk(player, "y")
    check(".fighting button", ".plate .stats div", ".latest")
    assert all(frame == frames[0] for frame in frames)
    walk(player, "a", "ArrowRight")
    player.check_in_view(".ending .sheet", ".character")
    page.goto(page.url.replace("/match/", "/replay/"))
    page.locator(".move-list li").first.wait_for()
    assert page.locator(".board").evaluate("board => board.scrollHeight <= board.clientHeight")
    for part in (".hero", ".character", ".scrubber"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS], ids=["phone", "sideways"])
def test_taps_on_one_spot_never_take_a_decision(enter, device):
    player = enter("PF-E\n", device, **PLAIN).start()
    boxes = {"pad": player.page.locator(".pad").bounding_box()}
    spot = middle(player.button("Walk left"))
    for _ in range(3):
        player.page.touchscreen.tap(*spot)
        player.settled()
    assert player.frame["view"]["phase"] == "facing"
    boxes["Fight"] = player.button("Fight").bounding_box()
    assert not overlap(player.button("Decline").bounding_box(), boxes["pad"])
    walk(player, "y")
    boxes |= {name: player.button(name).bounding_box() for name in ("Attack", "Fight on")}
    assert not any(overlap(*pair) for pair in combinations(boxes.values(), 2))
    drink = player.button("Drink").bounding_box()
    assert not overlap(drink, boxes["Fight"])
    assert drink["width"] < min(boxes[name]["width"] for name in ("Attack", "Fight on"))


def test_quick_taps_and_keys_all_walk(enter):
    player = enter("P" + "-" * 18 + "F\n", PHONE).start()
    for control in (player.button("Walk right"), player.page.locator(".step").nth(2)):
        control.evaluate("control => { for (const _ of [1, 2, 3]) control.click(); }")
        player.page.touchscreen.tap(*middle(control))
        player.settled()
    expect(player.page.locator(".latest")).to_have_text("You walk right to 9,1.")
    player.press(*["ArrowRight"] * 5)
    expect(player.page.locator(".latest")).to_have_text("You walk right to 14,1.")


def test_fight_on_stops_for_a_potion_and_at_the_kill(enter):
    player = enter("PEEF\n", health=100, potions=1, potion_drop=0, **PLAIN).start()
    walk(player, "ArrowRight", "y")
    player.button("Fight on").click()
    player.page.get_by_text("next blow could kill you").wait_for()
    assert player.settled().frame["view"]["player"]["health"] == 10
    assert player.button("Fight on").get_attribute("aria-disabled") == "true"
    walk(player, "d", "f")
    player.page.get_by_label("The fight").wait_for(state="hidden")
    view = walk(player, "ArrowRight", "y")
    assert (view["kills"], view["enemy"]["health"]) == (1, 400)
    assert player.button("Fight on").is_visible()


def test_fight_on_is_off_in_a_fight_that_nobody_can_win(enter):
    player = enter("PEF\n", damage=10, enemy_damage=0).start()
    walk(player, "ArrowRight", "y")
    expect(player.page.locator(".warning")).to_contain_text("Nobody can win")
    assert player.button("Fight on").get_attribute("aria-disabled") == "true"


def test_the_small_map_shows_the_path_also_after_an_undo_and_a_reload(enter):
    player = enter("F----\n-----\nP-E--\n", damage=5000).start()
    path = player.page.locator(".overview .path")
    walk(player, "ArrowRight", "ArrowRight", "y", "a")
    two_steps = "M1.5 3.5l0.5 0M2.5 3.5l-0.5 0M2.5 3.5l0.5 0M3.5 3.5l-0.5 0"
    expect(path).to_have_attribute("d", two_steps)
    walk(player, "ArrowUp")
    three_steps = f"{two_steps}M3.5 3.5l0 -0.5M3.5 2.5l0 0.5"
    expect(path).to_have_attribute("d", three_steps)
    player.page.reload()
    expect(path).to_have_attribute("d", three_steps)
    player.settled().button("Undo").click()
    expect(path).to_have_attribute("d", two_steps)


def test_a_first_game_points_at_the_finish_and_says_what_dying_costs(enter):
    player = enter("P-EF\n", PHONE | {"tips": True}, damage=5000).start()
    page = player.page
    expect(page.get_by_text("Find the finish, with as much gold as you can.")).to_be_visible()
    expect(page.get_by_text("This is you.").first).to_be_visible()
    walk(player, "ArrowRight", "ArrowRight")
    expect(page.get_by_text("you lose all your gold and score 0").first).to_be_visible()
    walk(player, "y", "a")
    expect(page.get_by_text("This is the finish.").first).to_be_visible()


def test_fight_on_stops_behind_the_rules(enter):
    # Only a critical blow does harm, so the fight is long but can be won.
    player = enter("PEF\n", damage=11, enemy_damage=0).start()
    walk(player, "ArrowRight", "y")
    player.button("Fight on").click()
    player.button("Stop").wait_for()
    player.button("Rules").click()
    expect(player.page.locator(".fight-on")).to_contain_text("Fight on")


def test_the_hint_and_the_last_step_are_marked_and_enemies_differ(enter):
    player = enter("F----\nE-E--\nPGE--\n", damage=5000).start()
    page = player.page
    player.button("Hint").click()
    expect(page.locator(".pad .hinted")).to_have_accessible_name("Walk right")
    expect(page.locator(".step.hinted")).to_have_accessible_name("Step right to 2,3: gold")
    walk(player, "ArrowRight")
    assert (page.locator(".hinted").count(), page.locator(".last.right").count()) == (0, 1)
    looks = page.locator(".lit use").evaluate_all("all => all.map(one => one.href.baseVal)")
    assert len(set(looks)) == len(looks) == 3
    walk(player, "ArrowRight", "y", "a", "ArrowUp", "y", "a")
    page.reload()
    page.locator(".last.up").wait_for()


def test_the_end_shows_the_whole_map_the_path_and_the_statistics(enter):
    player = enter("G--E\n----\nPGFE\n", damage=5000).start()
    walk(player, "ArrowRight", "ArrowLeft", "ArrowLeft", "y", "a")
    assert "G--E" not in "".join(player.received)
    walk(player, "ArrowLeft")
    assert player.frame["recap"] == {
        "rows": ["G--E", "----", "--F-"],
        "steps": [[1, 3, "right"], [2, 3, "left"], [1, 3, "left"], [4, 3, "left"]],
        "critical_factor": 2,
    }
    whole = player.page.get_by_label("The whole map, with your path")
    assert (whole.locator("use").count(), whole.locator(".path").count()) == (4, 1)
    player.page.locator(".result summary").click()
    for row in ("Piles of gold found 1 of 2", "Enemies killed 1 of 2", "Steps taken 4"):
        player.page.get_by_role("row", name=row).wait_for()
