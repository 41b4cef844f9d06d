"""What Armies sends to its page."""

import json

import wartable
from wartable.games.armies.ui import page
from wartable.games.armies.ui.page import PAGE
from wartable.play.session import Session
from wartable.service import limits, views


def fought(**options):
    """A finished match, and its true course."""
    match = wartable.new("armies", seed=1, **options)
    match.play("defensive")
    match.play("mixed")
    course = [[0, *(size * match.options.soldiers for size in match.options.units)]]
    while not match.outcome:
        clash = next(event for event in match.play("clash") if event["kind"] == "clash")
        course.append([clash["round"], *clash["soldiers"]])
    return match, course


def test_a_long_course_is_thinned_and_keeps_both_ends():
    match, course = fought(soldiers=1000, luck=(0.01, 0.02))
    sent = PAGE.recap(match, 0)["course"]
    assert len(course) > page.MOST_POINTS >= len(sent) - 1
    assert (sent[0], sent[-1]) == (course[0], course[-1])
    assert all(point == course[point[0]] for point in sent)


def test_a_vast_battles_course_stops_early(monkeypatch):
    match, course = fought()
    assert PAGE.recap(match, 0)["course"] == course
    monkeypatch.setattr(page, "MOST_UNIT_CLASHES", 100)
    assert PAGE.recap(match.copy(), 0)["course"] == course[:3]


def test_a_resignation_before_the_battle_shows_no_strategy():
    match = wartable.new("armies", seed=1)
    match.play("defensive")
    match.resign(1)
    assert PAGE.recap(match, 1)["strategies"] is None
    assert PAGE.statistics(match) == {"Units": [20, 20]}


def test_the_course_follows_steps_back_and_a_new_line_of_play():
    match, course = fought()
    for move in (5, 3, 4):
        match.seek(move)
        assert PAGE.recap(match, 0)["course"] == course[: move - 1]
    match.seek(1)
    match.play("defensive")
    clash = next(event for event in match.play("clash") if event["kind"] == "clash")
    assert PAGE.recap(match, 0)["course"] == [course[0], [1, *clash["soldiers"]]] != course[:2]


def log_of(match):
    return [event["text"] for event in json.loads(views.frame(Session(match), 0, None))["events"]]


def test_the_log_has_a_line_for_the_draft_and_one_for_each_clash():
    match = wartable.new("armies", seed=1, draft=True, units=3)
    for kind in ("archers", "spearmen", "archers", *["infantry"] * 3):
        match.play(f"enlist {kind}")
    for action in ("mixed", "aggressive"):
        match.play(action)
    while not match.outcome:
        match.play("clash")
    log = log_of(match)
    assert log[:3] == [
        "Blue army enlists Archers × 2 and Spearmen × 1.",
        "Blue army chooses the mixed strategy.",
        "The armies meet, and every unit has its orders.",
    ]
    clashes = [f"Clash {number + 1}" for number in range(match.view(0)["round"])]
    assert [line.partition(":")[0] for line in log[3:]] == clashes


def test_the_log_of_a_long_battle_reaches_its_start():
    match, course = fought(soldiers=1000, luck=(0.01, 0.02))
    assert len(course) > limits.LOG_EVENTS
    assert log_of(match)[0] == "Blue army chooses the defensive strategy."


def test_the_end_says_which_type_won_the_battle_and_marks_the_last_to_fall():
    match, _ = fought(army0={"archers": 6}, army1={"spearmen": 1})
    assert PAGE.why(match, 0) == (
        "Your archers destroyed all of Red army's units: archers beat spearmen."
    )
    assert PAGE.why(match, 1).startswith("Blue army's archers destroyed all of your")
    assert PAGE.recap(match, 0)["last_fallen"] == [[], [0]]
    match.undo()
    match.resign(0)
    assert (PAGE.why(match, 0), PAGE.recap(match, 0)["last_fallen"]) == ("", None)
