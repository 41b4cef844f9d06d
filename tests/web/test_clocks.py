"""Clocks, and the other ways in which a match between friends can end early."""

import pytest
from support.friends import meeting_in, meets
from support.service import run

from wartable import BadInput
from wartable.engine.saves import loads
from wartable.service import limits
from wartable.service.messages import Join
from wartable.store.seating import Visitor


@meets
async def test_whoever_runs_out_of_time_loses_and_the_record_says_so(meeting):
    ann, bob = await meeting.start("field", move_seconds=30)
    await meeting.wait(29)
    await ann.play("capture 1,1")
    assert bob.room["seconds_left"] == 30
    await meeting.wait(29)
    assert bob.match["outcome"] is None
    await meeting.wait(1)
    assert bob.match["verdict"] == "Bob ran out of time. Ann wins!"
    assert bob.room["seconds_left"] is None
    match = loads(await meeting.service.record(ann.visitor, meeting.key))
    assert match.verdict() == bob.match["verdict"]


@meets
async def test_time_runs_out_with_nobody_watching(meeting):
    ann, bob = await meeting.start("field", move_seconds=60)
    await ann.play("capture 1,1")
    await ann.close(), await bob.close()
    await meeting.wait(60)
    [listed] = (await meeting.service.list_matches(ann.visitor))["finished"]
    assert listed["result"].verdict == "Bob ran out of time. Ann wins!"


@meets
async def test_the_clock_waits_for_the_friend_and_a_match_that_never_began_has_no_loser(meeting):
    alone = await meeting.invite("field", move_seconds=30)
    await meeting.wait(40)
    assert "when every seat is taken" in await alone.give("play", "capture 1,1")
    ann, _ = await meeting.start("field", move_seconds=30)
    await meeting.wait(30)
    assert ann.match["verdict"] == "Ann did not start the match. Nobody wins."
    assert ann.match["outcome"]["winner"] is None


def test_downtime_costs_nobody(tmp_path):
    async def scenario():
        async with meeting_in(tmp_path) as before:
            ann, _ = await before.start("field", move_seconds=60)
            await ann.play("capture 1,1")
            await before.wait(20)
        async with meeting_in(tmp_path, before.clock.now + 86_400) as after:
            after.key = before.key
            bob = await after.open("Bob")
            await after.wait(1)
            left = bob.room["seconds_left"]
            await after.wait(40)
            return left, bob.match["verdict"]

    assert run(scenario()) == (40, "Bob ran out of time. Ann wins!")


@meets
async def test_a_move_just_before_a_crash_has_its_whole_time(meeting):
    await meeting.wait(1)
    meeting.clock.now += 5_000  # no clock is running, so no heartbeat is stored
    ann, _ = await meeting.start("field", move_seconds=30)
    meeting.clock.now += 600
    await meeting.service.check_clocks()
    assert ann.room["seconds_left"] == 30


@meets
async def test_placing_and_taking_back_a_ship_wins_no_time(meeting):
    ann, _ = await meeting.start("battleship", move_seconds=30)
    await meeting.wait(20)
    await ann.play("place A1 across")
    assert await ann.give("take_back") is None
    assert ann.room["seconds_left"] == 10


@meets
async def test_a_battle_that_only_needs_watching_has_no_clock(meeting):
    ann, bob = await meeting.start("armies", move_seconds=30)
    await ann.play("aggressive"), await bob.play("defensive")
    await meeting.wait(40)
    assert (ann.match["legal"], ann.room["seconds_left"]) == (["clash"], None)


@meets
async def test_a_clock_is_within_its_limits(meeting):
    for seconds in (0, 29, limits.LONGEST_MOVE + 1):
        with pytest.raises(BadInput, match="from 30 seconds to 14 days"):
            await meeting.invite("field", move_seconds=seconds)


@meets
async def test_a_player_may_abort_only_before_their_first_move(meeting):
    ann, bob = await meeting.start("field")
    await ann.play("capture 1,1")
    assert (ann.room["may_abort"], bob.room["may_abort"]) == (False, True)
    assert "only resign" in await ann.give("abort")
    assert await bob.give("abort") is None
    assert (ann.match["outcome"]["winner"], ann.room["wins"]) == (None, [0, 0])


@meets
async def test_the_win_can_be_claimed_only_from_a_mover_who_has_stayed_away(meeting):
    ann, bob = await meeting.start("field")
    await ann.play("capture 1,1")
    await meeting.wait(limits.AWAY_SECONDS)
    assert "who has left" in await ann.give("claim")
    await bob.close()
    assert ann.room["seconds_to_claim"] == limits.AWAY_SECONDS
    await meeting.wait(limits.AWAY_SECONDS - 1)
    assert "who has left" in await ann.give("claim")
    await meeting.wait(1)
    assert await ann.give("claim") is None
    assert ann.match["verdict"] == "Bob left the match. Ann wins!"


@meets
async def test_with_days_for_a_move_going_away_is_no_loss(meeting):
    ann, bob = await meeting.start("field", move_seconds=86_400)
    await ann.play("capture 1,1")
    await bob.close()
    await meeting.wait(limits.AWAY_SECONDS)
    assert "who has left" in await ann.give("claim")


@meets
async def test_whichever_friend_is_not_ready_in_time_loses(meeting):
    for command, loser in (("play", "Bob"), ("prepare", "Ann")):
        ann, bob = await meeting.start("battleship", move_seconds=30)
        assert await (ann if command == "play" else bob).give(command, "auto") is None
        await meeting.wait(30)
        assert ann.match["verdict"].startswith(f"{loser} ran out of time.")


@meets
async def test_the_shortest_restart_costs_the_mover_nothing(meeting):
    ann, _ = await meeting.start("field", move_seconds=30)
    await ann.play("capture 1,1")
    await meeting.wait(28)
    for seconds in (0.5, 4):
        await meeting.restart(seconds)
        assert (await meeting.open("Bob")).room["seconds_left"] == 2


@meets
async def test_a_host_who_gets_ready_and_leaves_does_not_lose_on_time(meeting):
    for game, choice in (("battleship", "auto"), ("armies", "defensive")):
        ann = await meeting.invite(game, move_seconds=30)
        assert not ann.room["awaits_friend"]
        await ann.play(choice), await ann.close()
        await meeting.wait(40)
        joining = Join(ann.room["invitation"], "Bob")
        await meeting.service.join(Visitor("Bob", is_local=False), meeting.key, joining)
        bob = await meeting.open("Bob")
        assert (bob.room["ready"], bob.room["seconds_left"]) == ([0], 30)
        await meeting.wait(30)
        assert bob.match["verdict"].startswith("Bob ran out of time.")


@meets
async def test_choices_made_at_once_have_one_deadline_for_each_round(meeting):
    ann, bob = await meeting.start(
        "armies", move_seconds=30, changes={"draft": "true", "units": "2"}
    )
    await meeting.wait(10)
    await ann.play(*["enlist archers"] * 2)
    await meeting.wait(5)
    assert await ann.give("undo") is None
    await ann.play(*["enlist infantry"] * 2)
    assert (bob.room["seconds_left"], bob.match["assists"]) == (15, [])
    await bob.play(*["enlist archers"] * 2)
    assert ann.room["seconds_left"] == 30
    await meeting.wait(29)
    await ann.play("defensive")
    assert bob.room["seconds_left"] == 1


@meets
async def test_time_away_outlasts_a_reload_and_a_restart_but_leaves_out_downtime(meeting):
    ann, bob = await meeting.start("field")
    await ann.play("capture 1,1"), await bob.close()
    await meeting.wait(100)
    await ann.close()
    assert (await meeting.open("Ann")).room["seconds_to_claim"] == 20
    await meeting.restart(3_600)
    assert (await meeting.open("Ann")).room["seconds_to_claim"] == 20
    await meeting.wait(20)
    await meeting.restart(3_600)
    ann = await meeting.open("Ann")
    assert ann.room["seconds_to_claim"] == 0
    await (await meeting.open("Bob")).close()
    assert ann.room["seconds_to_claim"] == limits.AWAY_SECONDS


@meets
async def test_a_friend_who_was_there_at_a_crash_has_time_to_come_back(meeting):
    ann, _ = await meeting.start("field")
    await ann.play("capture 1,1")
    await meeting.wait(limits.AWAY_SECONDS)
    await meeting.restart(3_600)
    assert (await meeting.open("Ann")).room["seconds_to_claim"] == limits.AWAY_SECONDS


@meets
async def test_the_clock_runs_for_the_mover_or_for_all_who_still_choose_in_secret(meeting):
    ann, bob = await meeting.start("field", move_seconds=30)
    assert bob.room["awaited"] == [0]
    await ann.play("capture 1,1")
    assert bob.room["awaited"] == [1]
    await bob.give("resign")
    assert ann.room["awaited"] == []

    ann, bob = await meeting.start("battleship", changes={"fleet": "2,2"}, move_seconds=30)
    for ship, awaited in (("A1", [0, 1]), ("C1", [0])):
        assert await bob.give("prepare", f"place {ship} down") is None
        assert ann.room["awaited"] == awaited
