"""One tap to play, from the home page."""

from contextlib import closing
from datetime import UTC, datetime

from playwright.sync_api import expect
from support.browser import PHONE

from wartable.store.matches import MatchStore


def card(visitor, title):
    return visitor.go("/").page.locator(".game", has=visitor.page.get_by_role("link", name=title))


def tap(visitor, place, name):
    place.get_by_role("button", name=name).click()
    visitor.page.wait_for_url("**/match/*")
    return visitor.settled().page.url.rpartition("/")[2]


def finish(visitor, server, key, bots):
    """The match is played out in the database, with a bot's moves for each seat."""
    with closing(MatchStore(server.folder)) as store:
        session = store.load(key)
        while not session.match.outcome:
            session.play(session.match.bot_move(bots[session.match.to_move]))
        store.save(session)
    visitor.page.reload()
    visitor.settled()
    return session.match


def test_a_win_is_shown_at_home_and_leads_to_the_next_level(visit, server):
    ann = visit(**PHONE)
    tap(ann, card(ann, "Field"), "Original")
    assert ann.frame["players"] == ["human", "classic"]
    key = tap(ann, card(ann, "Battleship"), "Level 1")
    assert ann.frame["players"] == ["human", "level1"]
    with closing(MatchStore(server.folder)) as store:
        session = store.load(key)
        session.resign(1)
        store.save(session)
    ann.page.reload()
    expect(ann.settled().page.locator(".ladder")).to_contain_text("You beat level 1 of")
    expect(ann.page.locator(".ladder")).not_to_contain_text("help")
    ann.button("Play level 2").click()
    ann.page.wait_for_url(lambda address: key not in address)
    assert ann.settled().frame["players"] == ["human", "level2"]
    place = card(ann, "Battleship")
    expect(place.get_by_role("img", name="Level 1: beaten")).to_be_visible()
    expect(place.get_by_role("button", name="Level 2")).to_be_visible()
    expect(ann.page.locator(".home > :first-child a").first).to_contain_text("Battleship, level 2")
    ann.check_accessible()


def test_a_win_with_a_hint_says_so(visit, server):
    ann = visit()
    key = tap(ann, card(ann, "Field"), "Level 1")
    with closing(MatchStore(server.folder)) as store:
        session = store.load(key)
        session.hint()
        session.resign(1)
        store.save(session)
    ann.page.reload()
    expect(ann.settled().page.locator(".ladder")).to_contain_text("with help!")


def test_the_days_game_goes_by_the_players_date_and_gives_a_line_to_share(visit, server):
    ann = visit(timezone_id="Pacific/Auckland", **PHONE)
    ann.context.clock.set_fixed_time(datetime(2027, 3, 4, 20, tzinfo=UTC))
    key = tap(ann, card(ann, "Sky Wars"), "Today's game")
    assert tap(ann, card(ann, "Sky Wars"), "Today's game") == key
    match = finish(ann, server, key, ["level2"])
    assert match.seed == 20270305
    expect(ann.page.locator(".result .medal[data-state=beaten]").first).to_be_visible()
    ann.button("Share").click()
    line = ann.page.locator(".day-line").text_content()
    assert line.startswith("Wartable Sky Wars 2027-03-05 ★")
    assert line.endswith(f"score {match.outcome.scores[0]}")
    expect(card(ann, "Sky Wars")).to_contain_text(f"You scored {match.outcome.scores[0]}")
