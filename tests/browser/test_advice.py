"""Hints and odds beside a match."""


def test_a_hint_can_be_played_and_marks_the_match(visit):
    ann = visit().set_up("field", seed=1).start()
    ann.page.locator(".odds").get_by_text("60").wait_for()
    ann.button("Hint").click()
    take = ann.button("Play it")
    action = ann.page.locator(".hint b").text_content()
    assert any(f"Hint: {action}" in line for line in ann.spoken())
    ann.check_accessible()
    ann.pause()
    take.click()
    ann.page.locator(".log li").first.wait_for()
    assert ann.settled().frame["assists"] == ["hint"]
    ann.button("Odds").click()
    assert ann.page.locator(".odds").text_content() == ""
