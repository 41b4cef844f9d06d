import json

PHONE = {"width": 390, "height": 800}


def army(visitor, name):
    return visitor.page.get_by_role("group", name=name)


def choose(visitor, strategy):
    visitor.my_move_or_the_end()
    visitor.page.get_by_role("button", name=strategy).click()
    return visitor.settled()


def press(visitor, *buttons):
    for name in buttons:
        visitor.button(name).click()
        visitor.settled()
    return visitor


def fight_to_the_end(visitor):
    visitor.button("To the end").click()
    visitor.page.locator(".status").get_by_text("The game is over").wait_for()
    return visitor.settled()


def chart_points(visitor):
    return len(visitor.page.locator("polyline.seat-0").get_attribute("points").split())


def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(visit):
    general = visit().set_up("armies", seed=1, draft=True)
    for name in ("Blue army", "Red army"):
        army(general, name).get_by_label("Units", exact=True).fill("4")
    general.start().tab_to(general.page.get_by_role("spinbutton").first).press("4")
    general.tab_to(general.button("Enlist")).press("Enter")
    general.page.get_by_text("Choose your strategy").wait_for()
    general.tab_to(general.page.get_by_role("button", name="Aggressive"))
    while general.my_move_or_the_end():
        general.press("Enter")
    assert general.frame["view"]["armies"][0]["enlisted"] == [4, 0, 0, 0, 0, 0]
    assert [line for line in general.spoken() if line in general.log()] == general.log()


def test_a_custom_army_is_drawn_with_its_orders_losses_and_chart(visit):
    general = visit(reduced_motion="no-preference").set_up("armies", seed=2)
    army(general, "Blue army").get_by_label("Composition").select_option("Custom")
    army(general, "Blue army").get_by_label("Spearmen").fill("7")
    choose(general.start(), "Defensive").my_move_or_the_end()
    assert general.frame["view"]["armies"][0]["enlisted"] == [3, 3, 3, 3, 3, 7]
    assert general.page.locator(".lines .guard.seat-0").count() == 22
    assert general.page.locator(".lines .attack.seat-1").count() == 20
    left = press(general, "Next clash").frame["view"]["armies"][0]["units"]["soldiers"]
    losses = general.page.locator(".ranks.seat-0 .loss").all_text_contents()
    assert [int(loss[1:]) for loss in losses] == [50 - n for n in left if n < 50] != []
    general.button("Play").click()
    general.page.get_by_role("heading", name="Clash 3").wait_for()
    fought = press(general, "Pause").frame["view"]["round"]
    general.page.wait_for_timeout(1000)
    assert chart_points(general) == fought + 1
    assert chart_points(press(general, "Undo")) == general.frame["view"]["round"] + 1 <= fought


def test_friends_draft_in_secret_by_link_and_either_fights_the_clashes(visit):
    host = visit().set_up("armies", "A friend, by link").start()
    guest = visit(viewport=PHONE).join(host)
    guest.page.get_by_role("spinbutton").last.fill("21")
    guest.page.get_by_text("That is 1 too many.").wait_for()
    guest.page.get_by_role("spinbutton").last.fill("20")
    press(host, "Fill the rest at random", "Enlist")
    guest.my_move_or_the_end()
    guest.check_accessible()
    press(guest, "Enlist")
    choose(host, "Cooperative")
    guest.my_move_or_the_end()
    assert guest.frame["view"]["armies"][0]["enlisted"] is None
    guest.page.get_by_text("Drafted in secret").wait_for()
    guest.check_accessible()
    press(choose(guest, "Random"), "Next clash").check_accessible()
    fight_to_the_end(guest)
    host.page.locator(".status").get_by_text("The game is over").wait_for()
    assert host.frame["view"]["armies"][1]["enlisted"] == [0, 0, 0, 0, 0, 20]
    assert chart_points(host) == host.frame["view"]["round"] + 1


def test_big_armies_are_drafted_and_fought_as_totals_in_small_frames(visit):
    general = visit(viewport=PHONE).set_up("armies", seed=1, draft=True)
    army(general, "Blue army").get_by_label("Units", exact=True).fill("1200")
    army(general, "Red army").get_by_label("Composition").select_option("Custom")
    army(general, "Red army").get_by_label("Spearmen").fill("400")
    general.check_accessible()
    press(general.start(), "Fill the rest at random", "Enlist")
    general.page.get_by_text("Choose your strategy").wait_for()
    choose(general, "Aggressive").my_move_or_the_end()
    assert len(json.dumps(press(general, "Next clash").frame)) < 4000
    assert general.page.locator(".totals tbody tr").count() == 12
    general.check_accessible()
    assert fight_to_the_end(general).frame["outcome"]["winner"] == 0


def test_an_added_type_bears_its_code_and_a_replay_keeps_its_chart(visit, tmp_path):
    rules = tmp_path / "ogres.toml"
    rules.write_text('[[types]]\nname = "ogres"\ncode = "OG"\n')
    general = visit().set_up("armies", seed=1)
    general.page.get_by_label("Rules file").set_input_files(rules)
    choose(general.start(), "Mixed").my_move_or_the_end()
    assert "OG" in general.page.locator(".unit .emblem").all_text_contents()
    fight_to_the_end(general).page.get_by_role("link", name="Replay").click()
    for move in (3, 4, 5, 3):
        general.page.get_by_role("slider").fill(str(move))
        general.page.locator(".status").get_by_text(f"Move {move} of").wait_for()
    assert chart_points(general) == 4
    assert not general.button("Next clash").is_visible()


def test_each_strategy_bears_its_forecast(visit):
    general = visit().set_up("armies", seed=1).start()
    general.page.locator(".forecast").get_by_text("Wins").first.wait_for()
    assert general.page.locator(".forecast").get_by_text("Wins").count() == 4
    general.check_accessible()
