"""A match of more than two seats, by link."""

from unittest.mock import patch

import pytest
from support import race_game
from support.friends import meets
from support.service import exchange, run, service_in

from wartable.service.messages import Join, NewMatch, Refused
from wartable.store.seating import LOOK_SECONDS, Visitor

FOUR = {"seats": "4", "goal": "99"}


@pytest.fixture(autouse=True)
def _race(monkeypatch):
    race_game.install(monkeypatch)


async def three_friends(meeting, **request):
    ann, bob = await meeting.start("race", changes=FOUR, **request)
    joining = Join(ann.room["invitation"], "Cat")
    await meeting.service.join(Visitor("Cat", is_local=False), meeting.key, joining)
    return ann, bob, await meeting.open("Cat")


@meets
async def test_friends_and_a_bot_take_turns_under_a_clock_and_keep_their_secrets(meeting):
    friends = await three_friends(meeting, players=[*["human"] * 3, "random"], move_seconds=30)
    for friend in friends:
        await meeting.wait(20)
        await friend.play("walk")
    ann = await meeting.open("Ann")
    assert ann.match["names"] == ["Ann", "Bob", "Cat", "Computer"]
    assert (ann.match["to_move"], ann.room["seconds_left"]) == (0, 30)
    for seat, friend in enumerate(friends):
        known = [part["mascot"] is not None for part in friend.match["view"]["seats"]]
        assert known == [other == seat for other in range(4)]


@meets
async def test_bots_take_the_seats_that_nobody_came_for(meeting):
    alone = await meeting.invite("race", changes=FOUR)
    with pytest.raises(Refused, match="once a friend has joined"):
        await meeting.service.seat_bots(alone.visitor, meeting.key)
    ann, bob = await meeting.start("race", changes=FOUR | {"goal": "9"})
    await ann.play("walk"), await bob.play("walk")
    await meeting.service.seat_bots(ann.visitor, meeting.key)
    assert (ann.match["to_move"], ann.room["seat_is_open"]) == (0, False)
    assert ann.match["names"] == ["Ann", "Bob", "Computer 3", "Computer 4"]


@meets
async def test_an_undo_needs_every_friend(meeting):
    ann, bob, cat = await three_friends(meeting)
    await ann.play("walk"), await bob.play("walk")
    await ann.give("undo"), await bob.give("agree")
    assert (cat.match["to_move"], len(cat.room["undo_moves"])) == (2, 2)
    await cat.give("agree")
    assert cat.match["to_move"] == 0


@meets
async def test_resigning_ends_it_for_all_and_a_rematch_moves_everyone_round(meeting):
    ann, bob, cat = await three_friends(meeting, players=[*["human"] * 3, "random"])
    await ann.play("walk")
    await cat.give("resign")
    assert bob.match["verdict"] == "Cat resigns. Of the others, Ann has the best score."
    for friend in (ann, bob, cat):
        assert friend.latest("go") is None
        await friend.give("offer")
    meeting.key = ann.latest("go")
    again = await meeting.open("Ann")
    assert (again.match["seat"], again.room["wins"]) == (3, [0, 0, 0, 1])
    assert again.match["players"] == ["human", "human", "random", "human"]


def test_a_device_is_never_handed_to_a_bot(tmp_path):
    ann = Visitor("Ann", is_local=False)
    commands = [("sit", 1, []), ("play", 1, ["walk"]), ("sit", 3, [])]

    async def told():
        async with service_in(tmp_path) as service:
            key = await service.create(ann, NewMatch("race", ["human", "random", "human"]))
            sent = [{"do": do, "revision": at, "actions": moves} for do, at, moves in commands]
            return await exchange(service, ann, key, *sent)

    shown = [(one["match"], one["room"]) for one in run(told()) if "match" in one]
    assert [frame["to_move"] for frame, room in shown if room["hand_over"]] == [0, 2]
    assert [frame["seat"] for frame, _ in shown] == [None, 0, None, None, None, 2]


@meets
async def test_a_clock_starts_after_the_time_to_look_at_each_pause(meeting):
    class Pausing(race_game.Race):
        def apply(self, action):
            if self.to_move == 0:
                self.pause()
            super().apply(action)

    players = [*["human"] * 3, "random"]
    with patch.object(race_game, "Race", Pausing):
        ann, bob, cat = await three_friends(meeting, players=players, move_seconds=30)
        assert ann.room["seconds_left"] == 30
        await ann.play("walk")
        assert len(bob.match["pauses"]) == 1
        await meeting.wait(LOOK_SECONDS + 29)
        await bob.play("walk")
        await meeting.wait(LOOK_SECONDS + 29)
        assert cat.match["outcome"] is None
        await meeting.wait(1)
        assert cat.match["verdict"].startswith("Cat ran out of time.")
