"""Matches between friends, by link."""

import re

import pytest
from support.http_client import upload

from wartable.engine.saves import loads


def test_a_third_visitor_can_only_watch(call):
    ann, bob, cat = call(), call(), call()
    key = ann.create("field", by_link=True)
    joining = {"invitation": ann.open(key).room["invitation"], "name": "Bob"}
    watcher = cat.open(key)
    assert watcher.room["invitation"] is None
    assert cat.ask("POST", f"/api/matches/{key}/join", joining | {"invitation": "é"}).status == 403
    assert bob.ask("POST", f"/api/matches/{key}/join", joining).status == 200
    assert cat.ask("POST", f"/api/matches/{key}/join", joining).status == 409
    assert (watcher.synced().match["seat"], watcher.match["legal"]) == (None, [])
    for command in ("play", "undo", "agree", "resign", "rematch", "sit", "take_back"):
        assert "watching" in watcher.command(command, "capture 1,1")["error"]
    assert cat.ask("DELETE", f"/api/matches/{key}").status == 403
    assert (key in bob.unfinished(), key in cat.unfinished()) == (True, False)


def test_nobody_moves_for_their_friend(friends):
    _, _, bob = friends("field")
    assert bob.command("play", "capture 1,1") == {"error": "It is not your move."}


def test_a_run_of_actions_cannot_spill_into_the_friends_turn(friends):
    _, ann, bob = friends("field")
    assert "not your move" in ann.command("play", "capture 1,1", "capture 2,2")["error"]
    assert bob.synced().match["to_move"] == 0


def test_a_move_sent_from_two_tabs_applies_once(call):
    pilot = call()
    key = pilot.create("skywars", changes={"spawn_chance": "0"})
    tabs = [pilot.open(key), pilot.open(key)]
    for tab in tabs:
        tab.send("play", "passive")
    assert sorted(next(iter(tab.answer())) for tab in tabs) == ["done", "stale"]
    assert [tab.synced().match["view"]["moves"] for tab in tabs] == [1, 1]


def test_undo_needs_the_others_consent(friends):
    _, ann, bob = friends("field")
    start = ann.match["view"]
    ann.play("capture 1,1").command("undo")
    assert "has not asked" in ann.command("agree")["error"]
    assert bob.synced().room["undo_asked_by"] == 0
    bob.command("refuse")
    assert (ann.synced().match["to_move"], ann.room["undo_asked_by"]) == (1, None)
    ann.command("undo")
    bob.synced().command("agree")
    assert (ann.synced().match["view"], ann.match["assists"]) == (start, ["undo"])


def test_a_request_to_undo_lapses_with_the_next_move(friends):
    _, ann, bob = friends("field")
    ann.play("capture 1,1").command("undo")
    assert "has not asked" in bob.play("capture 2,2").command("agree")["error"]


def test_after_resigning_friends_swap_seats_for_one_rematch(friends):
    _, ann, bob = friends("battleship")
    assert "not over" in ann.command("rematch")["error"]
    bob.command("resign")
    assert ann.synced().match["verdict"] == "Ann wins!"
    assert "cannot" in ann.command("undo")["error"]
    ann.command("rematch")
    assert bob.synced().room["rematch"] is None
    bob.command("rematch")
    offered = bob.room["rematch"]
    assert ann.synced().room["rematch"] == offered
    again = bob.caller.open(offered).match
    assert (again["seat"], again["names"], again["outcome"]) == (0, ["Bob", "Ann"], None)


@pytest.mark.parametrize(
    ("game", "players", "names", "after"),
    [
        ("field", ["human", "human"], ["Ann", "Bob"], ["Bob", "Ann"]),
        ("field", ["human", "human"], [], ["Player 2", "Player 1"]),
        ("armies", ["human", "human"], ["Ann"], ["Blue army", "Ann"]),
        ("field", ["human", "random"], ["Ann"], ["Ann", "Computer"]),
    ],
)
def test_at_one_device_people_swap_seats_for_a_rematch(call, game, players, names, after):
    device = call()
    line = device.open(device.create(game, players=players, names=names))
    if line.match["seat"] is None:
        line.command("sit")
    line.command("resign")
    line.send("rematch")
    while "go" not in (message := line.read()):
        assert "error" not in message
    assert device.open(message["go"]).match["names"] == after


def without_hinted_ships(message):
    """A hinted fleet is drawn afresh for each match, so that nobody else can look it up."""
    return re.sub(r"place \w+ \w+", "place", message) if message.startswith('{"hint"') else message


@pytest.mark.parametrize(
    ("game", "changes", "secrets", "answer"),
    [
        ("battleship", {"fleet": "2"}, (["place A1 down"], ["place H8 across"]), ["place C3 down"]),
        (
            "armies",
            {"draft": "true", "units": "1"},
            (["enlist archers"], ["enlist infantry"]),
            ["enlist spearmen"],
        ),
    ],
)
def test_matches_that_differ_in_a_secret_send_the_same_bytes(
    friends, call, game, changes, secrets, answer
):
    transcripts = []
    for secret in secrets:  # each match has a seed of its own, too
        key, ann, bob = friends(game, changes=changes)
        ann.play(*secret)
        assert bob.until(lambda bob=bob: bob.match["legal"]).command("hint") == {"done": "hint"}
        bob.play(*answer).command("play", "no such move")
        lines = [bob, bob.caller.open(key), call().open(key)]
        refusals = [
            bob.caller.ask("GET", f"/api/matches/{key}/{it}") for it in ("record", "replay")
        ]
        assert [refusal.status for refusal in refusals] == [403, 403]
        sent = [[without_hinted_ships(text) for text in line.received] for line in lines]
        transcripts.append([*sent, *(refusal.body for refusal in refusals)])
    assert transcripts[0] == transcripts[1]


def test_advice_on_a_shot_is_the_same_bytes_wherever_the_ship_lies(friends):
    transcripts = []
    for secret in ("place A1 down", "place H8 across"):
        _, ann, bob = friends("battleship", changes={"fleet": "2"})
        ann.play(secret)
        bob.play("place C3 down")
        ann.synced().play("J1")
        bob.until(lambda bob=bob: bob.match["legal"])
        assert [bob.command(do) for do in ("odds", "hint")] == [{"done": "odds"}, {"done": "hint"}]
        transcripts.append(bob.play("E5").received)
    assert transcripts[0] == transcripts[1]


@pytest.mark.parametrize(
    ("request_", "told"),
    [
        ({"seed": "1"}, "no seed"),
        ({"changes": {"solo": "true"}}, "game for two"),
        ({"files": {"layout": [upload("f", b"A1 down 2")] * 2}, "changes": {"fleet": "2"}}, "own"),
    ],
)
def test_the_host_cannot_set_up_a_friends_secrets(call, request_, told):
    answer = call().ask("POST", "/api/matches", {"game": "battleship", "by_link": True, **request_})
    assert (answer.status, told in answer.json["error"]) == (400, True)


def test_a_finished_record_is_handed_out(friends):
    key, ann, _ = friends("field")
    ann.play("capture 1,1").command("resign")
    record = ann.caller.ask("GET", f"/api/matches/{key}/record").body
    assert (loads(record).outcome.winner, loads(record).names) == (1, ("Ann", "Bob"))


def test_a_friend_is_not_asked_for_an_undo_that_cannot_be(friends):
    _, ann, bob = friends("field")
    ann.play("capture 1,1")
    assert bob.synced().command("undo") == {"error": "There is nothing to undo."}
    assert ann.synced().room["undo_asked_by"] is None


def test_an_empty_order_cannot_make_a_friends_move_stale(friends):
    _, ann, bob = friends("field")
    bob.command("play")
    assert ann.command("play", "capture 1,1") == {"done": "play"}


def test_no_hint_is_made_from_what_the_friend_knows(friends):
    _, ann, bob = friends("armies")
    for line in (ann, bob):
        line.until(lambda line=line: line.match["legal"]).play(line.match["legal"][0])
    assert (bob.match["legal"], bob.match["to_move"]) == (["clash"], 0)
    assert bob.command("hint") == {"error": "There is nothing to choose here."}


def test_a_host_whom_nobody_joined_keeps_their_seat_in_a_rematch_that_exists(call):
    ann = call()
    line = ann.open(ann.create("field", by_link=True, names=["Ann"]))
    for command in ("resign", "rematch"):
        line.command(command)
    assert ann.ask("DELETE", f"/api/matches/{line.room['rematch']}").status == 200
    line.command("rematch")
    again = ann.open(line.room["rematch"]).first["match"]
    assert (again["seat"], again["names"][0]) == (0, "Ann")


def test_a_socket_that_asks_for_heartbeats_gets_one_in_a_silence(call):
    ann = call()
    assert ann.open(ann.create("skywars"), "?heartbeat").read() == {}
