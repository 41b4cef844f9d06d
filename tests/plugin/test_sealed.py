"""Choices made at once: in a match, and between friends by link."""

import pytest
from support.friends import meets
from support.small_games import AUCTION, Seats, install_auction

from wartable.engine.match import Match
from wartable.plugin import Sealed
from wartable.service.messages import Join
from wartable.store.seating import Visitor


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    install_auction(monkeypatch)


def auction(*moves):
    match = Match(AUCTION, Seats(seats=3), seed=1)
    for move in moves:
        match.play(move)
    return match


def test_a_choice_is_seen_by_its_seat_alone_until_the_last_is_made():
    match = auction("2", "8")
    bids = [match.view(seat)["bids"] for seat in (0, 1, 2, None)]
    assert bids == [[0, None, None], [None, 3, None], [None] * 3, [None] * 3]
    assert match.play("4") == [{"kind": "bids", "bids": [0, 3, 1]}]


def test_choices_go_round_from_whoever_leads():
    match, movers = auction("2", "8", "4"), []
    while match.outcome is None:
        movers.append(match.to_move)
        match.play("6")
    assert movers == [1, 2, 0]


def test_a_guess_keeps_your_own_choice_and_draws_the_others_among_their_legal_ones():
    match = auction("2", "8", "4", "2", "6")
    shown = {tuple(match.guess(2, seed).play("4")[0]["bids"]) for seed in range(60)}
    assert shown == {(1, 0, 2), (1, 1, 2), (1, 2, 2)}


def test_only_the_seats_named_choose():
    state = auction().first_state()
    sealed = Sealed(state, [2, 0])
    assert (state.to_move, state.sealed_choices_left()) == (2, 2)
    assert (sealed.choose(1), state.to_move) == (False, 0)
    assert (sealed.choose(3), state.to_move, sealed.actions) == (True, 2, {2: 1, 0: 3})
    with pytest.raises(ValueError, match="not waiting for seat 2"):
        sealed.choose(0)


@pytest.mark.parametrize("seats", [[], [0, 0], [3]])
def test_seats_that_are_missing_or_repeated_are_refused(seats):
    with pytest.raises(ValueError, match="different seats"):
        Sealed(auction().first_state(), seats)


async def three_friends(meeting, **request):
    ann, bob = await meeting.start("auction", options={"seats": 3}, **request)
    joining = Join(ann.room["invitation"], "Cy")
    await meeting.service.join(Visitor("Cy", is_local=False), meeting.key, joining)
    return ann, bob, await meeting.open("Cy")


def shown(window):
    frames = [message["match"] for message in window.received if "match" in message]
    return [event["bids"] for frame in frames for event in frame["events"]]


@meets
async def test_friends_choose_in_any_order_whoever_leads(meeting):
    ann, bob, cy = await three_friends(meeting)
    assert bob.match["early"] == cy.match["early"] == ["2", "4", "6", "8"]
    before = ann.match
    assert await cy.give("prepare", "4") is await bob.give("prepare", "8") is None
    assert (ann.match, ann.room["ready"], cy.match["early"]) == (before, [1, 2], [])
    await ann.play("2")
    assert (shown(cy), ann.match["to_move"]) == ([[0, 3, 1]], 1)

    assert ann.match["early"] == ["4", "6", "8"]
    assert await ann.give("prepare", "2") == "You have used that."
    assert await ann.give("prepare", "8") is None
    await bob.play("2")
    assert (bob.match["early"], len(shown(cy))) == ([], 1)
    await cy.play("6")
    assert (shown(cy)[1], cy.match["outcome"]["winner"]) == ([3, 0, 2], 0)


@meets
async def test_choices_that_cross_on_the_way_all_count_but_only_once(meeting):
    ann, bob, cy = await three_friends(meeting)
    offered = cy.match["revision"]
    await ann.play("8")
    assert await cy.give("prepare", "4", revision=offered) is None
    assert await bob.give("prepare", "2", revision=offered) is None
    assert shown(ann) == [[3, 0, 1]]
    for late in (bob, cy):
        assert await late.give("prepare", "6", revision=offered) == "stale"


@meets
async def test_a_round_has_one_deadline_and_a_bid_can_change_until_it_ends(meeting):
    ann, bob, cy = await three_friends(meeting, move_seconds=30)
    for friend, bid in ((ann, "2"), (bob, "4")):
        await meeting.wait(10)
        await friend.play(bid)
    assert await ann.give("undo") is None
    assert (cy.room["seconds_left"], cy.room["ready"]) == (10, [1])
    await ann.play("6"), await cy.play("8")
    assert (shown(cy)[-1], cy.room["seconds_left"], cy.match["assists"]) == ([2, 1, 3], 30, [])
    await meeting.wait(10)
    await cy.play("2")  # Cy both ended the last round and leads this one
    assert (ann.room["seconds_left"], ann.room["ready"]) == (20, [2])
    assert await cy.give("undo") is None
    assert (cy.match["legal"], cy.room["undo_asked_by"]) == (["2", "4", "6"], None)


@meets
async def test_nobody_chooses_for_a_round_to_come(meeting):
    _, _, cy = await three_friends(meeting)
    assert "nothing more" in await cy.give("prepare", "4", "6")
    assert await cy.give("prepare", "4") is None
    assert "nothing more" in await cy.give("prepare", "6")


@meets
async def test_a_choice_can_be_undone_only_until_all_are_shown(meeting):
    ann, bob = await meeting.start("auction")
    await ann.play("2")
    assert ann.match["can_undo"]
    await bob.play("4")
    assert not ann.match["can_undo"]
    assert "has been shown" in await bob.give("undo")


@meets
async def test_an_early_choice_waits_behind_a_bot(meeting):
    players = ["human", "human", "lowest"]
    ann, bob = await meeting.start("auction", options={"seats": 3}, players=players)
    await ann.play("4")
    await bob.play("8")
    await ann.give("sync")  # it waits for the bot's move
    assert await ann.give("prepare", "6") is None
    await bob.play("2")
    await ann.give("sync")
    assert shown(ann) == [[1, 3, 0], [2, 0, 1]]
