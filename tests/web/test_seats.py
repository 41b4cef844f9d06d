"""A seat on several devices, and a match on each player's own list."""

import pytest
from support.friends import meets

from wartable.service.messages import Refused


@meets
async def test_a_seat_link_gives_the_seat_until_it_is_revoked(meeting):
    service = meeting.service
    ann, bob = await meeting.start("battleship")
    phone, key = await meeting.open("Ann's phone"), meeting.key
    with pytest.raises(Refused, match="not a player"):
        await service.make_seat_link(phone.visitor, key)
    secret = await service.make_seat_link(ann.visitor, key)
    with pytest.raises(Refused, match="another seat"):
        await service.follow_seat_link(bob.visitor, key, secret)
    await service.follow_seat_link(phone.visitor, key, secret)
    await phone.play("auto")
    assert ann.match["view"] == phone.match["view"]
    assert len((await service.list_matches(phone.visitor))["unfinished"]) == 1
    await service.revoke_seat_link(ann.visitor, key)
    assert (phone.match["seat"], phone.match["view"]["seas"][0]["ships"]) == (None, None)
    with pytest.raises(Refused, match="revoked"):
        await service.follow_seat_link(phone.visitor, key, secret)
    assert secret not in str(bob.received)


@meets
async def test_whoever_finds_a_link_cannot_lock_out_the_seats_owner(meeting):
    ann, _ = await meeting.start("field")
    finder = await meeting.open("Finder")
    secret = await meeting.service.make_seat_link(ann.visitor, meeting.key)
    await meeting.service.follow_seat_link(finder.visitor, meeting.key, secret)
    await meeting.service.revoke_seat_link(finder.visitor, meeting.key)
    await meeting.service.revoke_seat_link(ann.visitor, meeting.key)
    assert (ann.match["seat"], finder.match["seat"]) == (0, None)


@meets
async def test_a_second_device_follows_its_player_into_the_rematch(meeting):
    ann, bob = await meeting.start("field")
    phone = await meeting.open("Ann's phone")
    secret = await meeting.service.make_seat_link(ann.visitor, meeting.key)
    await meeting.service.follow_seat_link(phone.visitor, meeting.key, secret)
    await bob.give("resign"), await bob.give("offer"), await phone.give("offer")
    meeting.key = phone.latest("go")
    assert (await meeting.open("Ann's phone")).match["seat"] == 1


@meets
async def test_each_friend_clears_a_finished_match_from_their_own_list(meeting):
    service = meeting.service
    ann, bob = await meeting.start("field")
    with pytest.raises(Refused, match="Resign it first"):
        await service.delete(ann.visitor, meeting.key)
    await ann.give("resign")
    await service.delete(ann.visitor, meeting.key)
    lists = [(await service.list_matches(one.visitor))["finished"] for one in (ann, bob)]
    assert [len(one) for one in lists] == [0, 1]
    await service.delete(bob.visitor, meeting.key)
    with pytest.raises(Refused, match="no such match"):
        await service.record(bob.visitor, meeting.key)


async def on_another_device(meeting, window, name):
    device = await meeting.open(name)
    secret = await meeting.service.make_seat_link(window.visitor, meeting.key)
    await meeting.service.follow_seat_link(device.visitor, meeting.key, secret)
    return device


async def play_again(meeting):
    ann, bob = await meeting.open("Ann"), await meeting.open("Bob")
    await bob.give("resign"), await bob.give("offer"), await ann.give("offer")
    meeting.key = ann.latest("go")
    return meeting.key


@meets
async def test_revoking_on_a_second_device_signs_that_one_out_too(meeting):
    ann, _ = await meeting.start("field")
    phone = await on_another_device(meeting, ann, "Phone")
    assert (ann.room["by_seat_link"], phone.room["by_seat_link"]) == (False, True)
    await meeting.service.revoke_seat_link(phone.visitor, meeting.key)
    assert "watching" in await phone.give("play", "capture 1,1")
    await ann.play("capture 1,1")


@meets
async def test_revoking_in_any_match_of_a_run_reaches_all_the_others(meeting):
    for pressed_in in (0, 1, 2):
        ann, bob = await meeting.start("field")
        await on_another_device(meeting, ann, "Finder")
        await on_another_device(meeting, bob, "Bob's phone")
        keys = [meeting.key, *[await play_again(meeting) for _ in range(3)]]
        deleted = keys.pop(1)
        for friend in (ann, bob):
            await meeting.service.delete(friend.visitor, deleted)
        finder = await meeting.open("Finder")
        assert finder.match["seat"] == 1
        await meeting.service.revoke_seat_link(ann.visitor, keys[pressed_in])
        assert finder.match["seat"] is None
        for meeting.key in keys:
            assert (await meeting.open("Finder")).match["seat"] is None
            assert (await meeting.open("Bob's phone")).match["seat"] is not None


@meets
async def test_whoever_finds_a_link_does_not_become_the_owner_of_a_rematch(meeting):
    ann = await meeting.invite("field")
    finder = await on_another_device(meeting, ann, "Finder")
    await finder.give("resign"), await finder.give("offer")
    await meeting.service.revoke_seat_link(ann.visitor, meeting.key)
    meeting.key = finder.latest("go")
    assert [(await meeting.open(name)).match["seat"] for name in ("Ann", "Finder")] == [0, None]
