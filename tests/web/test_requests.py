"""What friends by link ask of each other, and what they choose at the same time."""

from support.friends import meets

ONE_SHIP = {"fleet": "2"}
DRAFT = {"draft": "true", "units": "3"}


@meets
async def test_fleets_are_placed_side_by_side(meeting):
    ann, bob = await meeting.start("battleship", changes={"fleet": "3,2"})
    assert "place A1 down" in bob.match["early"]
    assert await bob.give("prepare", "place A1 down", "place A2 across") is not None
    assert await bob.give("prepare", "place A1 down", "place C1 down") is None
    assert (bob.match["early"], ann.room["ready"]) == ([], [1])
    assert (await meeting.open("Bob")).match["prepared"] == ["place A1 down", "place C1 down"]
    await ann.play("auto")
    assert bob.match["view"]["seas"][1]["ships"] == [["A1", "A2", "A3"], ["C1", "C2"]]
    assert (bob.match["prepared"], ann.match["view"]["placing"]) == ([], False)


@meets
async def test_drafts_and_then_strategies_are_chosen_side_by_side(meeting):
    ann, bob = await meeting.start("armies", changes=DRAFT)
    assert await bob.give("prepare", *["enlist archers"] * 3) is None
    assert "nothing more" in await bob.give("prepare", "aggressive")
    await ann.play(*["enlist infantry"] * 3)
    assert await bob.give("prepare", "defensive") is None
    await ann.play("aggressive")
    assert (ann.match["legal"], bob.match["view"]["armies"][1]["strategy"]) == (
        ["clash"],
        "defensive",
    )


@meets
async def test_an_open_move_cannot_be_prepared(meeting):
    _, bob = await meeting.start("field")
    assert bob.match["early"] == []
    assert "nothing more" in await bob.give("prepare", "capture 1,1")


@meets
async def test_nothing_that_a_friend_is_sent_counts_secret_actions(meeting):
    async def seen_by_others(*commands):
        ann, bob = await meeting.start("battleship", changes={"fleet": "3,2"})
        cat, seen = await meeting.open("Cat"), []
        for command in commands:
            assert await ann.give(*command) is None
        await bob.play("auto")
        [listed, *_] = (await meeting.service.list_matches(bob.visitor))["unfinished"]
        for window in (bob, cat, await meeting.open("Bob")):
            seen += [one for one in window.received if "place" not in str(one.get("match"))]
            seen += [one["match"]["revision"] for one in window.received if "match" in one]
        meeting.clock.now += 1
        return seen, listed["moves"]

    first, second = ("play", "place A1 down"), ("play", "place C1 down")
    slowly = await seen_by_others(first, ("take_back",), first, second)
    assert slowly == await seen_by_others(("play", "auto"))


@meets
async def test_an_undo_request_names_every_move_that_would_go(meeting):
    ann, bob = await meeting.start("battleship", changes={"fleet": "3"})
    await ann.play("place A1 down"), await bob.play("place A1 down")
    await ann.play("J10"), await bob.play("A1"), await bob.play("A2")
    await ann.give("undo")
    told = [event["text"] for event in (await meeting.open("Cat")).match["events"]]
    assert bob.room["undo_moves"] == told[-3:]
    await bob.give("agree")
    assert ann.latest("notice") == "Bob agreed to your undo."


@meets
async def test_an_undo_takes_back_a_whole_draft(meeting):
    ann, bob = await meeting.start("armies", changes=DRAFT)
    await ann.play(*["enlist archers"] * 3)
    await bob.play(*["enlist archers"] * 3)
    await ann.give("undo")
    assert bob.room["undo_moves"] == ["Ann's whole draft.", "Bob's whole draft."]
    await bob.give("agree")
    assert sum(ann.match["view"]["armies"][0]["enlisted"]) == 0


@meets
async def test_placing_never_reopens_once_a_shot_was_fired(meeting):
    ann, bob = await meeting.start("battleship", changes=ONE_SHIP)
    assert (ann.match["can_undo"], bob.match["can_undo"]) == (False, False)
    await ann.play("place A1 down"), await bob.play("place A1 down"), await ann.play("J10")
    assert (ann.match["can_undo"], bob.match["can_undo"]) == (True, False)
    assert "no fleet can be changed" in await bob.give("undo")
    await ann.give("undo"), await bob.give("agree")
    assert "no fleet can be changed" in await ann.give("undo")


@meets
async def test_the_asker_is_told_of_a_refusal_and_of_a_move_in_place_of_an_answer(meeting):
    ann, bob = await meeting.start("field")
    await ann.play("capture 1,1")
    await ann.give("undo"), await bob.give("refuse")
    assert ann.latest("notice") == "Bob refused your undo."
    await ann.give("undo"), await bob.play("capture 2,2")
    assert ann.latest("notice") == "Bob played on, so nothing was undone."
    assert (bob.latest("notice"), ann.room["undo_asked_by"]) == (None, None)


@meets
async def test_a_rematch_is_an_offer_and_a_run_of_them_keeps_score(meeting):
    ann, bob = await meeting.start("field", move_seconds=60, advice=False)
    await bob.give("resign")
    await ann.give("offer"), await bob.give("decline")
    assert (ann.room["rematch_declined_by"], ann.room["rematch"]) == (1, None)
    await bob.give("offer")
    assert (ann.room["rematch_wanted_by"], bob.latest("go")) == ([1], None)
    await ann.give("offer")
    meeting.key = ann.latest("go")
    assert bob.latest("go") == meeting.key
    bob = await meeting.open("Bob")
    assert (bob.match["seat"], bob.room["wins"]) == (0, [0, 1])
    assert (bob.room["seconds_left"], bob.room["advice"]) == (60, False)
    await bob.give("resign")
    assert bob.room["wins"] == [0, 2]


@meets
async def test_a_rematch_does_not_begin_without_the_player_who_offered_it(meeting):
    ann, bob = await meeting.start("field", move_seconds=30)
    await bob.give("resign"), await ann.give("offer"), await ann.close()
    await bob.give("offer")
    assert (bob.latest("go"), bob.room["rematch_wanted_by"]) == (None, [1])
    assert bob.latest("notice") == "The rematch will wait for Ann to come back."
    ann = await meeting.open("Ann")
    await ann.give("offer")
    assert ann.latest("go") == bob.latest("go") is not None


@meets
async def test_with_days_for_a_move_an_offer_of_a_rematch_stands(meeting):
    ann, bob = await meeting.start("field", move_seconds=86_400)
    await bob.give("resign"), await ann.give("offer"), await ann.close()
    await bob.give("offer")
    assert bob.latest("go") == bob.room["rematch"] is not None


@meets
async def test_hints_and_odds_follow_the_invitation_and_their_use_is_shown(meeting):
    ann, _ = await meeting.start("field", advice=False)
    assert {await ann.give(do) for do in ("hint", "odds")} == {
        "Hints and odds are off in this match."
    }
    ann, bob = await meeting.start("field", advice=True)
    await ann.give("odds")
    assert bob.room["help_used"] == "Ann used odds."
    await ann.give("hint")
    assert bob.room["help_used"] == "Ann used hints and odds."
    await bob.give("resign")
    assert (await meeting.service.result(bob.visitor, meeting.key))["help"] == bob.room["help_used"]


@meets
async def test_anyone_who_opens_a_match_is_told_its_rules_and_free_seats(meeting):
    await meeting.invite("battleship", preset="spaced", changes={"size": "12"})
    room = (await meeting.open("Cat")).room
    assert room["rules"] == "Spaced rules (ships never touch: more skill than luck), size 12"
    assert (room["free_seats"], room["invitation"]) == ([1], None)


@meets
async def test_whoever_chooses_early_has_hints_and_odds_and_can_undo_freely(meeting):
    ann, bob = await meeting.start("armies", changes={"units": "2"})
    assert [await bob.give(do) for do in ("odds", "hint")] == [None, None]
    assert bob.latest("hint")["action"] in bob.latest("odds")["figures"]["strategies"]
    assert ann.room["help_used"] == "Bob used hints and odds."
    await bob.give("prepare", "mixed")
    assert bob.match["can_undo"]
    await bob.give("undo")
    assert (bob.match["prepared"], ann.room["ready"], ann.room["undo_asked_by"]) == ([], [], None)


@meets
async def test_a_request_to_undo_and_an_offer_of_a_rematch_outlast_a_restart(meeting):
    ann, bob = await meeting.start("field")
    await ann.play("capture 1,1"), await ann.give("undo")
    asked = bob.room["undo_moves"]
    await meeting.restart(1)
    bob = await meeting.open("Bob")
    assert (bob.room["undo_asked_by"], bob.room["undo_moves"]) == (0, asked)
    assert await bob.give("agree") is None
    assert (bob.match["to_move"], bob.room["undo_asked_by"]) == (0, None)
    await bob.give("resign"), await bob.give("offer")
    await meeting.restart(1)
    assert (await meeting.open("Ann")).room["rematch_wanted_by"] == [1]


@meets
async def test_no_command_starts_a_rematch_that_a_friend_has_not_agreed_to(meeting):
    ann, bob = await meeting.start("field", move_seconds=30)
    await bob.give("resign"), await ann.give("rematch")
    assert (bob.room["rematch"], bob.room["rematch_wanted_by"]) == (None, [0])
    await bob.give("offer")
    first, meeting.key = meeting.key, bob.latest("go")
    await (await meeting.open("Bob")).give("abort")
    for friend in (ann, bob):
        await meeting.service.delete(friend.visitor, meeting.key)
    meeting.key = first
    await ann.give("rematch")
    assert (bob.room["rematch"], bob.room["rematch_wanted_by"]) == (None, [0])


@meets
async def test_either_friend_can_change_a_fleet_until_the_other_is_ready(meeting):
    for seat, command in enumerate(("play", "prepare")):
        friends = await meeting.start("battleship", changes=ONE_SHIP)
        changer, other = friends[seat], friends[1 - seat]
        await changer.give(command, "place A1 down")
        assert (other.room["ready"], changer.match["can_take_back"]) == ([seat], True)
        assert changer.room["may_abort"]
        assert await changer.give("take_back") is None
        assert (other.room["ready"], changer.room["may_abort"]) == ([], True)
        await changer.give(command, "place C1 down"), await other.play("auto")
        assert changer.match["view"]["seas"][seat]["ships"] == [["C1", "C2"]]
        assert (changer.match["assists"], changer.match["can_take_back"]) == ([], False)
        assert await changer.give("take_back") is not None
        assert not changer.room["may_abort"]


@meets
async def test_changing_a_fleet_keeps_the_ships_that_the_friend_has_placed(meeting):
    ann, bob = await meeting.start("battleship", changes={"fleet": "3,2"})
    await ann.play("auto"), await bob.play("place A1 down")
    assert await ann.give("take_back") is None
    assert (bob.match["prepared"], ann.room["ready"]) == (["place A1 down"], [])
    await ann.play("auto"), await bob.play("place C1 down")
    assert bob.match["view"]["seas"][1]["ships"] == [["A1", "A2", "A3"], ["C1", "C2"]]
