"""Two matches that differ only in Ann's secrets give everyone else the same page."""

import os
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.browser import PHONE
from support.plugin import search_path
from support.server import Server
from support.twins import armies, battleship, check_alike, for_all_twins

from wartable.play.session import Session
from wartable.store.matches import MatchStore

pytestmark = pytest.mark.skipif("WARTABLE_SITE" in os.environ, reason="it uses the page's socket")

# `say` gives a command on the page's own socket, so that one script can play any game.
# Short waits end at once and long ones never, so that no page depends on the machine's pace.
HARNESS = """{
    let socket, revision;
    window.WebSocket = class extends WebSocket {
        constructor(address) {
            super(address);
            socket = this;
            this.addEventListener("message", ({ data }) => {
                revision = JSON.parse(data).match?.revision ?? revision;
            });
        }
    };
    window.say = (command, actions) => new Promise((done, fail) => {
        socket.addEventListener("message", ({ data }) => {
            const answer = JSON.parse(data);
            if (answer.error || answer.stale) fail(new Error(data));
            if (answer.done === command) done();
        });
        socket.send(JSON.stringify({ do: command, revision, actions }));
    });
    const wait = setTimeout;
    window.setTimeout = (then, delay) => delay > 2000 ? 0 : wait(then, 0);
    window.luck = 1;
    Math.random = () => (window.luck = window.luck * 48271 % 2147483647) / 2147483647;
}"""
EVERYTHING = """async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const all = (kind) => [...document.querySelectorAll(kind)];
    const key = location.pathname.split("/").pop();
    return [
        ...document.documentElement.outerHTML.split(/(?=<)/),
        ...all("input, select").map((field) => field.value),
        ...all("canvas").map((canvas) => canvas.toDataURL()),
        ...Object.entries(localStorage).filter(([name]) => name.includes(key)).map(String).sort(),
    ].map((part) => part.replaceAll(key, "KEY"));
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", search_path())
        server = Server(tmp_path_factory.mktemp("twins"))
    with server:
        yield server


@pytest.fixture
def person(visit, site):
    def arrive(**settings):
        visitor = visit(site, **settings)
        visitor.context.add_init_script(HARNESS)
        visitor.folder = site.folder
        return visitor

    return arrive


def begin(host, twin, by_link=False):
    """A match by link takes no seed, so the twin is stored with the seats of one that is made."""
    match = twin.match()
    wanted = {"game": twin.game, "options": twin.options, "by_link": by_link}
    wanted |= {"names": match.names, "players": match.players}
    made = host.page.request.post("/api/matches", data=wanted).json()
    session = Session(match, by_link=by_link)
    with closing(MatchStore(host.folder)) as store:
        store.save(session, store.seating(made["key"]), time.time())
        store.delete(made["key"])
    return host.go(f"/match/{session.key}").settled()


def say(visitor, command, actions=()):
    visitor.page.evaluate("([command, actions]) => say(command, actions)", [command, list(actions)])
    return visitor.settled()


def everything(visitor):
    return say(visitor, "sync").page.evaluate(EVERYTHING)


def ponder(ann, luck):
    """Ann leaves what traces she can: a hint, and a choice that the page remembers."""
    say(ann, "hint").page.evaluate(f"window.luck = {luck}")
    for name in ("Shuffle", "Clear", "Fill the rest at random"):
        if ann.button(name).is_visible():
            ann.pause().button(name).click()
    ann.page.evaluate("window.luck = 1")


def pages_at_one_device(device, twin, luck):
    begin(device, twin)
    pages = []
    for actions in [*twin.turns, None]:
        if device.frame["seat"] is None:
            pages.append(everything(device))
            say(device, "sit")
        if device.frame["seat"] == 0:
            ponder(device, luck)
        else:
            pages.append(everything(device))
        if actions:
            say(device, "play", actions)
    return pages


@for_all_twins
def test_at_one_device_the_others_get_the_same_page(person, twins):
    device, (one, other) = person(), twins()
    check_alike(pages_at_one_device(device, one, 12345), pages_at_one_device(device, other, 67890))


def pages_by_link(seated, watcher, twin, luck):
    ann, *friends = seated
    begin(ann, twin, by_link=True)
    for friend, name in zip(friends, ("Bob", "Cat"), strict=False):
        friend.join(ann, name)
    for other in (*friends, watcher):  # afresh, without what was said while they joined
        other.page.goto("about:blank")
    for other in (*friends, watcher):
        other.go(ann.page.url).settled()
    pages = []
    for actions in twin.turns:
        mover = seated[say(ann, "sync").frame["to_move"]]
        if mover is ann:
            ponder(ann, luck)
        say(say(mover, "sync"), "play", actions)
        pages += [everything(other) for other in (*friends, watcher)]
    return pages


@for_all_twins
def test_by_link_the_friends_and_a_watcher_get_the_same_page(person, twins):
    one, other = twins()
    watcher, *seated = (person() for _ in range(one.match().seats + 1))
    check_alike(
        pages_by_link(seated, watcher, one, 12345), pages_by_link(seated, watcher, other, 67890)
    )


def test_red_is_not_shown_blues_strategy_and_chooses_again_only_if_blue_agrees(person):
    both = begin(person(**PHONE), armies()[0])
    say(say(say(both, "play", ["defensive"]), "sit"), "play", ["mixed"])
    assert [army["strategy"] for army in both.frame["view"]["armies"]] == [None, None]
    assert "defensive" not in " ".join(both.log() + both.spoken()).lower()

    for answer, phase in (("Refuse", "battle"), ("Agree", "strategy")):
        both.button("Undo").click()
        expect(both.page.locator(".hand-over h2")).to_have_text("Undo Bob's last turn?")
        expect(both.page.locator(".hand-over p")).to_contain_text("Ann must agree")
        assert both.settled().frame["view"]["phase"] == "battle"
        both.check_in_view(both.button(answer))
        both.button(answer).click()
        both.button(answer).wait_for(state="detached")
        assert both.settled().frame["view"]["phase"] == phase
    expect(both.button("I am Bob")).to_be_visible()


def test_a_battle_at_one_device_is_fought_and_a_clash_undone_without_a_question(person):
    both = begin(person(), armies()[0])
    say(say(say(both, "play", ["defensive"]), "sit"), "play", ["mixed"])
    for name, clashes in (("Next clash", 1), ("Undo", 0), ("Redo", 1)):
        both.button(name).click()
        assert both.settled().frame["view"]["round"] == clashes
    both.button("To the end").click()
    expect(both.page.locator(".status")).to_have_text("The game is over")


def test_a_shot_is_taken_back_only_if_the_other_agrees(person):
    twin = battleship()[0]
    both = begin(person(), twin)
    for actions in [*twin.turns[:2], ["A3"]]:
        say(say(both, "sit"), "play", actions)
    hit = both.log()
    say(say(both, "undo"), "sit")
    assert (both.frame["seat"], both.log()[-1]) == (None, hit[-1])
    assert hit[-1] not in say(both, "agree").log()


@pytest.mark.parametrize("by", ["tap", "key"])
def test_slow_presses_in_one_place_never_end_the_hand_over(person, by):
    twin = battleship()[0]
    twin.options["size"] = 10
    both = begin(person(**PHONE), twin)
    for actions in twin.turns[:2]:
        say(say(both, "sit"), "play", actions)
    for row in range(1, 11):
        target = say(both, "sit").page.locator(f'.theirs [data-cell="F{row}"]')
        box = target.bounding_box()
        target.focus()
        for _ in range(3):
            if by == "tap":
                both.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            else:
                both.press("Enter")
            both.page.locator(".hand-over").wait_for()
            assert both.settled().frame["seat"] is None
