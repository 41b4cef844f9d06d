"""Armies' battle in the browser."""

import json
import re
from itertools import combinations

import pytest
from support.armies_page import (
    army,
    chart,
    choose,
    draw_up,
    fight_to_the_end,
    jump,
    press,
    reload,
    set_up,
    wait_for_the_end,
)
from support.browser import DESKTOP, PHONE

import wartable

# How many of the field's pixels are plainly blue, and how far across they lie on average.
BLUE = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, across] = [0, 0];
    for (let at = 0; at < data.length; at += 4)
        if (data[at + 3] > 120 && data[at + 2] > data[at] + 60) {
            count += 1;
            across += ((at / 4) % canvas.width) / canvas.width;
        }
    return [count, across / count];
}"""
# Keeps the box of each label in the latest painting of the field.
NOTE_LABELS = """() => {
    const pen = document.querySelector("canvas").getContext("2d");
    const [clear, write] = [pen.clearRect.bind(pen), pen.fillText.bind(pen)];
    pen.clearRect = (...area) => { window.labels = []; clear(...area) };
    pen.fillText = (words, x, y, most) => {
        const size = pen.measureText(words);
        const half = Math.min(size.width, most) / 2;
        const [up, down] = [size.actualBoundingBoxAscent, size.actualBoundingBoxDescent];
        labels.push([x - half, x + half, y - up, y + down]);
        write(words, x, y, most);
    };
}"""
STOP_THE_CLOCK = "() => { const at = performance.now(); performance.now = () => at + skipped }"


def blue_host(visitor):
    return visitor.page.locator("canvas").evaluate(BLUE)


def facts(visitor, seat):
    return visitor.page.locator(f".unit-list .seat-{seat} .facts").all_text_contents()


def clashes_by_frame(visitor):
    frames = [one["match"] for one in map(json.loads, visitor.received) if "match" in one]
    counts = [sum(event["kind"] == "clash" for event in one["events"]) for one in frames]
    return [count for count in counts if count]


@pytest.mark.site
def test_the_game_can_be_finished_by_keyboard_and_every_event_is_spoken(visit):
    general = set_up(visit(), 4, seed=1, draft=True)
    general.start().tab_to(general.page.get_by_role("spinbutton").first).press("4")
    general.tab_to(general.button("Enlist")).press("Enter")
    general.page.get_by_text("Choose your strategy").wait_for()
    general.tab_to(general.page.get_by_role("button", name="Aggressive"))
    while general.my_move_or_the_end():
        general.press("Enter")
    assert general.frame["view"]["armies"][0]["enlisted"] == [4, 0, 0, 0, 0, 0]
    general.check_log_was_spoken()


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_phase_fits_the_screen_and_the_battle_moves_no_control(visit, device):
    general = visit(**device).set_up("armies", seed=1, draft=True).start()
    always = (".banner", ".ask-hint")
    general.check_in_view(*always, ".counter", ".draft button", ".draft input")
    press(general, "Fill the rest at random", "Enlist").page.locator(".choosing").wait_for()
    general.my_move_or_the_end()
    general.check_in_view(*always, ".strategies button", ".muster li", "canvas")
    choose(general, "Mixed").button("Next clash").wait_for()
    general.my_move_or_the_end()
    parts = general.page.locator(".ground, .pace > *").all()
    boxes = [part.bounding_box() for part in parts]
    press(general, "Next clash", "Next clash")
    general.check_in_view(*always, "canvas", ".chart", ".command select", ".command button")
    general.page.get_by_label("Detail").select_option("Totals by type")
    general.check_in_view(".totals tr")
    press(general, "List the units").check_in_view(".unit-list", ".pace")
    assert [part.bounding_box() for part in parts] == boxes
    fight_to_the_end(press(general, "List the units")).page.locator(".result h2").wait_for()
    general.check_in_view(".result h2", ".banner", "canvas")
    assert "last blow" in general.page.locator(".caption").text_content()
    general.page.locator(".result summary").click()
    general.page.get_by_text("Clashes fought").wait_for()
    general.page.get_by_role("link", name="Replay").click()
    for move in (0, 41, 44):
        jump(general, move)
        assert general.page.locator(".board").evaluate("b => b.scrollHeight <= b.clientHeight")
        assert general.page.locator("canvas").bounding_box()["height"] > 300


@pytest.mark.parametrize("units", [5, 300, 3000])
def test_a_host_advances_and_thins_out(visit, units):
    general = draw_up(set_up(visit(**PHONE), units, seed=1), "Aggressive")
    at_first, stood = blue_host(general)
    assert blue_host(press(general, "Next clash"))[1] > stood + 0.03
    assert blue_host(press(general, *["Next clash"] * 4))[0] < at_first * 0.6


def test_attackers_charge_and_come_back(visit):
    general = visit(reduced_motion="no-preference").set_up("armies", seed=1)
    draw_up(general, "Aggressive")
    general.page.evaluate(STOP_THE_CLOCK)
    general.button("Next clash").click()
    general.page.get_by_role("heading", name="Clash 1").wait_for()
    places = []
    for milliseconds in (350, 1000):
        general.page.evaluate(f"skipped += {milliseconds}; new Promise(requestAnimationFrame)")
        places.append(blue_host(general)[1])
    assert places[0] > places[1] + 0.05


def test_no_two_labels_meet_during_a_clash(visit):
    general = visit(reduced_motion="no-preference", **PHONE).set_up("armies", seed=1)
    draw_up(general, "Mixed").page.evaluate(STOP_THE_CLOCK)
    general.page.evaluate(NOTE_LABELS)
    general.button("Next clash").click()
    general.page.get_by_role("heading", name="Clash 1").wait_for()
    for milliseconds in (250, 150, 150, 1000):
        general.page.evaluate(f"skipped += {milliseconds}; new Promise(requestAnimationFrame)")
        labels = general.page.evaluate("labels")
        assert len(labels) >= 30
        for (left, right, top, foot), other in combinations(labels, 2):
            assert right < other[0] or other[1] < left or foot < other[2] or other[3] < top


def test_a_custom_army_is_shown_with_its_orders_losses_and_chart(visit):
    general = visit(reduced_motion="no-preference", fake_clock=True).set_up("armies", seed=2)
    army(general, "Blue army").get_by_label("Composition").select_option("Custom")
    army(general, "Blue army").get_by_label("Spearmen").fill("7")
    press(draw_up(general, "Defensive"), "List the units")
    assert general.frame["view"]["armies"][0]["enlisted"] == [3, 3, 3, 3, 3, 7]
    assert sum(bool(re.search(r"defends \D+\d", one)) for one in facts(general, 0)) == 22
    assert sum(bool(re.search(r"attacks \D+\d", one)) for one in facts(general, 1)) == 20
    left = press(general, "Next clash").frame["view"]["armies"][0]["units"]["soldiers"]
    losses = re.findall(r"lost (\d+)", " ".join(facts(general, 0)))
    assert list(map(int, losses)) == [50 - n for n in left if n < 50] != []
    general.button("Play").click()
    # A slow machine can miss any one clash as it goes by.
    general.page.get_by_role("heading", name=re.compile(r"Clash ([3-9]|\d\d)")).wait_for()
    fought = press(general.pause(), "Pause").frame["view"]["round"]
    general.let_pass(seconds=3)
    assert len(chart(general)) == fought + 1
    assert len(chart(press(general, "Undo"))) == general.frame["view"]["round"] + 1 <= fought


def test_a_tap_names_a_unit_and_its_orders(visit):
    general = draw_up(set_up(visit(**PHONE), 1, seed=1), "Aggressive")
    box = general.page.locator("canvas").bounding_box()
    general.page.touchscreen.tap(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    words = general.page.locator(".caption").text_content()
    assert re.fullmatch(r"\D+ 1: 50 soldiers, attacks \D+ 1", words)


@pytest.mark.parametrize("units", [20, 6000])
def test_both_display_modes_tell_of_every_unit_at_any_size(visit, units):
    general = press(draw_up(set_up(visit(), units, seed=1), "Mixed"), *["Next clash"] * 3)
    same = wartable.new("armies", seed=1, units=(units, units))
    for action in ("mixed", "aggressive", "clash", "clash", "clash"):
        same.play(action)
    soldiers = same.view(0)["armies"][0]["units"]["soldiers"][-100:]
    with_strengths = blue_host(general)[0]
    press(general, "List the units")
    if units > 100:
        general.page.get_by_label("Units shown").select_option("Units 5,901 to 6,000")
    assert [int(re.match(r"\d*", one)[0] or 0) for one in facts(general, 0)] == soldiers
    general.page.get_by_label("Detail").select_option("Only the fallen")
    assert [one == "fallen" for one in facts(general, 0)] == [n == 0 for n in soldiers]
    assert not re.search("soldier|lost", " ".join(facts(general, 0)))
    assert blue_host(reload(general))[0] > with_strengths  # every survivor is drawn whole


def test_play_hurries_the_quiet_clashes_unless_it_is_slow(visit):
    general = draw_up(set_up(visit(), 300, seed=1), "Aggressive")
    general.page.get_by_label("Speed").select_option("Fast")
    general.button("Play").click()
    beats = clashes_by_frame(wait_for_the_end(general))
    assert beats[:4] == [1, 1, 1, 1]
    assert len(beats) < general.frame["view"]["round"] * 0.7

    general = draw_up(visit().set_up("armies", seed=1, soldiers=1000, luck="0.01,0.02"), "Mixed")
    general.page.get_by_label("Speed").select_option("Slow")
    general.button("Play").click()
    general.page.get_by_role("heading", name=re.compile(r"Clash ([2-9]|\d\d)")).wait_for()
    assert set(clashes_by_frame(general)) == {1}


def test_play_stops_behind_the_rules(visit):
    general = draw_up(visit(fake_clock=True).set_up("armies", seed=1), "Mixed")
    general.page.get_by_label("Speed").select_option("Fast")
    fought = press(general.stop_clock(), "Play", "Rules").frame["view"]["round"]
    general.let_pass(seconds=3)
    assert (general.frame["view"]["round"], general.frame["outcome"]) == (fought, None)


def test_the_chart_is_the_same_after_a_reload_or_a_jump(visit):
    general = press(draw_up(visit().set_up("armies", seed=1), "Mixed"), *["Next clash"] * 5)
    after_five = chart(general)
    assert len(after_five) == 6
    assert chart(reload(general)) == after_five
    whole = chart(fight_to_the_end(general))
    assert chart(reload(general)) == whole
    general.page.get_by_role("link", name="Replay").click()
    assert chart(jump(general, 2 + len(whole) - 1)) == whole
    assert chart(jump(general, 2 + 5)) == after_five


def test_both_armies_are_named_and_both_strategies_shown_at_the_end(visit):
    general = visit().set_up("armies", seed=1)
    general.page.get_by_label("Your name").fill("Romans")
    general.page.get_by_label("The computer's side").fill("<b>Gauls")
    press(draw_up(general, "Mixed"), "Next clash")
    assert general.page.locator(".banner h2").all_text_contents() == ["Romans", "<b>Gauls"]
    assert reload(general).frame["recap"]["strategies"] is None
    assert general.page.locator(".strategy").all_text_contents() == ["Mixed", "Secret plan"]
    fight_to_the_end(general).page.locator(".result summary").click()
    row = general.page.get_by_role("row", name="Strategy")
    row.wait_for()
    assert row.get_by_role("cell").all_text_contents() == ["Mixed", "Aggressive"]
    assert general.page.locator(".strategy").all_text_contents() == ["Mixed", "Aggressive"]


def test_a_forecast_comes_only_when_it_is_asked_for(visit):
    general = visit(**PHONE).set_up("armies", seed=1).start()
    general.page.get_by_text("Press Odds").wait_for()
    press(general, "Odds").page.locator(".forecast").get_by_text("Wins").first.wait_for()
    assert general.page.locator(".forecast").get_by_text("Wins").count() == 4
    odds = next(one["odds"] for one in map(json.loads, general.received) if "odds" in one)
    assumes = general.page.locator(".assumes")
    assert assumes.text_content() == odds["figures"]["assumes"]
    assert assumes.evaluate("line => line.scrollHeight <= line.clientHeight + 1")
    general.check_accessible()

    general = visit(fake_clock=True).set_up("armies", seed=1)
    press(draw_up(general, "Mixed"), "Next clash").let_pass(seconds=3)
    assert not any("odds" in json.loads(one) for one in general.received)


def test_big_armies_are_drafted_and_fought_in_small_frames(visit):
    general = visit(**PHONE).set_up("armies", seed=1, draft=True)
    army(general, "Blue army").get_by_label("Units", exact=True).fill("1200")
    army(general, "Red army").get_by_label("Composition").select_option("Custom")
    army(general, "Red army").get_by_label("Spearmen").fill("400")
    general.check_accessible()
    general.start().check_in_view(".counter", general.page.get_by_text("The enemy has 400"))
    press(general, "Fill the rest at random", "Enlist")
    choose(general, "Aggressive").my_move_or_the_end()
    assert len(json.dumps(press(general, "Next clash").frame)) < 4000 + 2 * (1200 + 415)
    general.page.get_by_label("Detail").select_option("Totals by type")
    assert general.page.locator(".totals tbody td").count() == 6 * 4
    general.check_accessible()
    press(general, "List the units").check_accessible()
    assert fight_to_the_end(general).frame["outcome"]["winner"] == 0


def test_an_added_type_bears_its_code_and_a_replay_keeps_its_chart(visit, tmp_path):
    rules = tmp_path / "ogres.toml"
    rules.write_text('[[types]]\nname = "ogres"\ncode = "OG"\n')
    general = visit().set_up("armies", seed=1)
    general.page.get_by_label("Rules file").set_input_files(rules)
    press(draw_up(general, "Mixed"), "List the units")
    assert "OG" in general.page.locator(".unit .emblem").all_text_contents()
    fight_to_the_end(general).page.get_by_role("link", name="Replay").click()
    for move in (3, 4, 5, 3):
        jump(general, move)
        assert len(chart(general)) == move - 1
    assert not general.button("Next clash").is_visible()
