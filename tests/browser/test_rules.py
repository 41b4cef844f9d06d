import re

import pytest
from markdown_it import MarkdownIt

import wartable
from wartable.config.rulebook import filled

# What the dialog says, with each sign as the characters that the terminal has for it.
WORDS = """book => {
  const copy = book.cloneNode(true);
  for (const picture of copy.querySelectorAll(".picture")) picture.remove();
  for (const sign of copy.querySelectorAll(".rule-sign")) sign.replaceWith(sign.ariaLabel);
  return copy.textContent;
}"""
TEXT_OF = """html => {
  const page = new DOMParser().parseFromString(html, "text/html").body;
  for (const part of page.querySelectorAll("h1, pre")) part.remove();
  return page.textContent;
}"""
CHANGES = {
    "field": {"size": 4, "diagonals": False, "sabotage": "clear"},
    "armies": {"draft": True, "defensive_bonus": 0},
    "battleship": {"solo": True, "touching": False},
    "dungeon": {"loot": 77, "enemies": 2, "enemy_potions": 0},
    "skywars": {"steer": True, "enemies": [{"name": "<b>{{size}}</b>", "look": "<"}]},
}
CREATE = """async body => {
  const { request } = await import("/static/kit/api.js");
  return (await request("/api/matches", body)).key;
}"""


def open_rules(visitor):
    visitor.button("Rules").click()
    book = visitor.page.locator(".rulebook")
    book.wait_for()
    return book


@pytest.mark.parametrize(
    "game", [*list(CHANGES)[:-1], pytest.param("skywars", marks=pytest.mark.site)]
)
def test_the_dialog_says_what_the_terminal_says_of_this_match(visit, game):
    player = visit(viewport={"width": 320, "height": 640})
    player.go("/")
    key = player.page.evaluate(CREATE, {"game": game, "options": CHANGES[game]})
    player.go(f"/match/{key}")
    book = open_rules(player.settled())

    match = wartable.new(game, **CHANGES[game])
    html = MarkdownIt("js-default").render(filled(match.game, match.options))
    shown, wanted = book.evaluate(WORDS), player.page.evaluate(TEXT_OF, html)
    assert re.sub(r"\s", "", shown) == re.sub(r"\s", "", wanted)
    assert book.locator(".picture use").count() >= 2
    assert book.evaluate("book => book.scrollWidth <= book.clientWidth")


def test_the_rules_follow_the_form_and_stay_with_the_replay(visit):
    player = visit().set_up("field", size=8)
    book = open_rules(player)
    assert "8 by 8" in book.text_content()
    assert book.locator(".picture use").count() == 8
    player.check_accessible()
    player.button("Close").click()

    page = player.start().page
    player.button("Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    page.locator(".result table").wait_for(state="attached")
    page.goto(page.url.replace("/match/", "/replay/"))
    assert "8 by 8" in open_rules(player).text_content()
