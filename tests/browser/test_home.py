"""The home page of a server's owner."""

from contextlib import closing

from playwright.sync_api import expect
from support.server import Server

import wartable
from wartable.play.session import Session, with_people
from wartable.service.listing import UNFINISHED_PAGE_LENGTH
from wartable.store.matches import MatchStore
from wartable.web.guard import Owner


def test_the_owner_reaches_every_unfinished_match_and_a_stranger_none(visit, tmp_path):
    with closing(MatchStore(tmp_path)) as store:
        for number in range(UNFINISHED_PAGE_LENGTH + 1):
            store.save(Session(with_people(wartable.new("skywars")), f"m{number}"), now=number)
    with Server(tmp_path) as server:
        stranger = visit(server).go("/").page
        stranger.get_by_text("open the whole address that it printed").wait_for()
        assert stranger.locator(".saved").count() == 0

        owner = visit(server).go(Owner(tmp_path).launcher_for(server.printed_address, tmp_path))
        expect(owner.page.locator(".saved")).to_have_count(UNFINISHED_PAGE_LENGTH)
        assert owner.page.url == f"{server.address}/"
        assert server.token not in str(owner.context.cookies())
        owner.button("Show older matches").click()
        expect(owner.page.locator(".saved")).to_have_count(UNFINISHED_PAGE_LENGTH + 1)
        expect(owner.button("Show older matches")).to_be_hidden()
        owner.page.locator(".saved a").last.click()
        owner.page.wait_for_url("**/match/m0")
        assert owner.settled().frame["game"] == "skywars"
