"""Armies in the browser before the battle: the set-up page, the draft and its hints."""

import json

from support.armies_page import army, chart, choose, fight_to_the_end, press, reload, set_up
from support.browser import PHONE


def picks(visitor):
    return [int(one.input_value()) for one in visitor.page.locator(".draft input").all()]


def ask_for_a_hint(visitor):
    press(visitor, "Hint").button("Play it").wait_for()
    return next(one["hint"] for one in map(json.loads, visitor.received[::-1]) if "hint" in one)


def hinted_army(visitor):
    actions, types = ask_for_a_hint(visitor)["actions"], visitor.frame["view"]["types"]
    return [actions.count(f"enlist {kind['name']}") for kind in types]


def test_picks_are_kept_through_a_hint_a_reload_and_an_undo(visit):
    general = visit(**PHONE).set_up("armies", seed=1, draft=True).start()
    general.page.get_by_role("spinbutton", name="Infantry").fill("18")
    press(general, *["More Spearmen"] * 3, "Fewer Infantry")
    own = [0, 0, 0, 17, 0, 2]
    place = general.page.locator(".counters").bounding_box()
    assert hinted_army(general) != picks(general) == own
    assert general.page.locator(".counters").bounding_box() == place
    general.check_in_view(".suggestion:not(:empty)", general.button("Use the hint"))
    assert picks(reload(general)) == own
    press(general, "More Archers", "Enlist").page.get_by_text("Choose your strategy").wait_for()
    general.my_move_or_the_end()
    assert picks(press(general, "Undo")) == [1, *own[1:]]


def test_a_hint_fills_in_a_whole_army_and_marks_a_strategy(visit):
    general = visit().set_up("armies", seed=1, draft=True).start()
    hinted = hinted_army(general)
    assert (picks(general), sum(hinted)) == (hinted, 20)
    assert picks(press(general, "Clear", "More Archers", "Use the hint")) == hinted
    press(general, "Enlist").page.get_by_text("Choose your strategy").wait_for()
    general.my_move_or_the_end()
    assert general.frame["view"]["armies"][0]["enlisted"] == hinted
    strategy = ask_for_a_hint(general)["action"]
    assert general.page.locator(".strategies .hinted").text_content().lower().startswith(strategy)


def test_a_phone_shows_the_whole_hint_and_then_the_whole_draft(visit):
    general = visit(**PHONE).set_up("armies", seed=1, draft=True).start()
    is_whole = "words => words.scrollHeight <= words.clientHeight + 1"
    assert all(hinted_army(general))  # every type, so the longest sentence
    assert general.page.locator(".hint").evaluate(is_whole)
    press(general, "Enlist").page.get_by_text("Choose your strategy").wait_for()
    latest = general.page.locator(".latest")
    assert "Archers" in latest.text_content()
    assert "Spearmen" in latest.text_content()
    assert latest.evaluate(is_whole)


def test_at_one_device_nobody_finds_the_others_picks(visit):
    pair = set_up(visit(), 3, "A friend, here", draft=True).start()
    if pair.button("I am Blue army").is_visible():
        press(pair, "I am Blue army")
    press(pair, *["More Infantry"] * 3, "Enlist").button("I am Red army").wait_for()
    assert picks(pair.pause()) == []
    assert picks(press(pair, "I am Red army")) == [0] * 6


def test_a_rematch_keeps_the_draft(visit):
    general = set_up(visit(**PHONE), 3, seed=1, draft=True).start()
    press(general, "More Archers", "More Spearmen", "More Spearmen", "Enlist")
    fight_to_the_end(choose(general, "Aggressive"))
    general.button("Rematch").click()
    general.page.get_by_text("This is the army that you used last time.").wait_for()
    assert picks(general) == [1, 0, 0, 0, 0, 2]


def test_a_rematch_at_one_device_gives_each_person_only_their_own_draft(visit):
    pair = set_up(visit(), 1, "A friend, here", draft=True).start()

    def sit(name):
        pair.button(f"I am {name}").or_(pair.button("Enlist")).first.wait_for()
        if pair.settled().button(f"I am {name}").is_visible():
            press(pair, f"I am {name}")
        return pair

    press(sit("Blue army"), "More Archers", "Enlist", "I am Red army", "More Spearmen", "Enlist")
    choose(press(pair, "I am Blue army"), "Aggressive")
    fight_to_the_end(choose(press(pair, "I am Red army"), "Aggressive"))
    address = pair.page.url
    pair.button("Rematch").click()
    pair.page.wait_for_url(lambda url: url != address)
    assert picks(sit("Blue army")) == [0, 0, 0, 0, 0, 1]  # the two have swapped seats
    press(pair, "Enlist").button("I am Red army").wait_for()
    assert picks(pair.pause()) == []
    assert picks(press(pair, "I am Red army")) == [1, 0, 0, 0, 0, 0]


def test_friends_draft_in_secret_by_link_and_either_fights_the_clashes(visit):
    host = visit().set_up("armies", "A friend, by link").start()
    guest = visit(**PHONE).join(host)
    guest.page.get_by_role("spinbutton").last.fill("21")
    guest.page.get_by_text("That is 1 too many.").wait_for()
    guest.page.get_by_role("spinbutton").last.fill("20")
    guest.check_in_view(".heading p")
    press(host.settled(), "Fill the rest at random", "Enlist")
    guest.my_move_or_the_end()
    guest.check_accessible()
    press(guest, "Enlist")
    choose(host, "Cooperative")
    guest.my_move_or_the_end()
    assert guest.frame["view"]["armies"][0]["enlisted"] is None
    guest.page.locator(".sealed.seat-0").get_by_text("Drafted in secret").wait_for()
    guest.check_accessible()
    press(choose(guest, "Random"), "Next clash").check_accessible()
    fight_to_the_end(guest)
    host.page.locator(".status").get_by_text("The game is over").wait_for()
    assert host.frame["view"]["armies"][1]["enlisted"] == [0, 0, 0, 0, 0, 20]
    assert len(chart(host)) == host.frame["view"]["round"] + 1


def test_a_rules_file_fills_in_both_armies_and_the_form_is_played(visit, tmp_path):
    rules = tmp_path / "ogres.toml"
    rules.write_text(
        "units = [7, 9]\narmy1 = {ogres = 4}\n"
        '[[types]]\nname = "ogres"\n[[types]]\nname = "elves"\n'
    )
    general = visit().set_up("armies", seed=1)
    general.page.get_by_label("Rules file").set_input_files(rules)
    general.page.get_by_text("their own table of unit types").wait_for()
    assert army(general, "Blue army").get_by_label("Units", exact=True).input_value() == "7"
    assert army(general, "Red army").get_by_label("Ogres").input_value() == "4"
    army(general, "Red army").get_by_label("Elves").fill("2")
    blue, red = general.start().frame["view"]["armies"]
    assert (blue["size"], red["enlisted"][-2:], red["size"]) == (7, [4, 2], 6)


def test_an_error_names_the_army_and_the_type_in_words(visit):
    general = visit().set_up("armies")
    army(general, "Red army").get_by_label("Composition").select_option("Custom")
    army(general, "Red army").get_by_label("Heavy cavalry").fill("-1")
    general.button("Start").click()
    problem = general.page.get_by_role("alert").get_by_text("Red army: heavy cavalry")
    problem.wait_for()
    army(general, "Red army").get_by_label("Heavy cavalry").fill("1")
    problem.wait_for(state="hidden")
