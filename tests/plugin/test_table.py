"""What makes a plug-in's table easy to follow: pauses, steps, names and cards' texts."""

import io
import json
from dataclasses import replace

import pytest
from rich.console import Console
from support.commands import Terminal
from support.court_game import ACTIONS, COURT, TEXTS
from support.plugin import search_path
from support.twins import Twin, game_named

from wartable import BadInput
from wartable.engine.match import Match
from wartable.engine.view_parts import wording
from wartable.play.session import Session
from wartable.service.replays import Replay
from wartable.service.views import frame
from wartable.terminal.dialogue import Dialogue, Turn
from wartable.terminal.screen import ScrollingScreen


def blackout(moves, by_link=True):
    session = Session(Twin("blackout", {"seats": 3, "cards": 2}, []).match(), by_link=by_link)
    for _ in range(moves):
        session.play(session.match.legal()[0])
    return session


def pauses(session, viewer):
    return json.loads(frame(session, viewer, None))["pauses"]


def piles(pause, name):
    return [own[name]["cards"] for own in pause["view"]["seats"]]


@pytest.mark.parametrize("viewer", [0, 1, 2, None])
def test_a_pause_shows_the_whole_trick_and_only_the_viewers_hand(viewer):
    session = blackout(6)
    [pause] = pauses(session, viewer)
    assert piles(pause, "played") == [[step.text] for step in session.match.steps[3:]]
    assert [hand != [None] for hand in piles(pause, "hand")] == [s == viewer for s in range(3)]
    assert pause["text"].endswith("takes the trick.")
    assert all("views" not in event for event in session.match.history(viewer))


def test_a_rounds_last_trick_waits_for_each_person_until_they_move():
    session = blackout(10)  # Bob has made the first bid of the next round
    assert [len(pauses(session, seat)) for seat in range(3)] == [1, 0, 1]
    assert piles(pauses(session, 0)[0], "hand") == [[], [], []]


def test_a_shared_screen_and_a_replay_show_the_games_last_trick():
    session = blackout(15, by_link=False)
    replayed = json.loads(Replay(session).frame(15, 0, fresh=True))["pauses"]
    for [pause] in (pauses(session, 0), replayed):
        assert all(piles(pause, "played"))


def test_a_pause_in_bluff_shows_the_old_dice_and_not_the_new():
    session = Session(Twin("bluff", {}, []).match(), by_link=True)
    dice = [session.match.view(seat)["seats"][seat]["dice"] for seat in (0, 1)]
    session.play("raise 1")
    session.play("call")
    assert [own["dice"] for own in pauses(session, 0)[0]["view"]["seats"]] == dice


def test_blackouts_records_have_the_digest_that_they_were_released_with():
    game = game_named("blackout")
    match = Match(game, game.options(), seed=1)
    while not match.outcome:
        match.play(match.bot_move("random"))
    record = match.to_record()
    record.format = 4  # as it was stored then
    assert match.digest(record).startswith("2d59d1b12938b2fa05e6d31b397f3d57")


@pytest.mark.slow
def test_at_one_terminal_each_person_sees_the_trick_after_their_hand_over():
    play = "play blackout --players human,human,random --set seats=3 --set cards=2 --seed 1"
    screen = Terminal(*play.split(), PYTHONPATH=search_path())
    screen.sees("your name").types("Ann", "Bob")
    for name in ("Ann", "Bob") * 2:
        screen.sees(f"Hand over to {name}").types("").sees(f"{name}, your move").types("1")
    screen.sees("Press Enter to continue").types("").sees("Hand over to Ann").types("")
    assert "takes the trick. Press Enter to continue" in screen.sees("to continue").text
    assert screen.types("quit").status() == 0


def chosen(monkeypatch, *typed, names=("Ann", "Bob [b]", "Cat")):
    """The action that these answers choose, and all that was shown."""
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
    match = Match(COURT, COURT.options(), 1, names, ["human"] * 3)
    dialogue = Dialogue(COURT, ScrollingScreen(Console(file=io.StringIO(), width=200)))
    dialogue.names = names
    dialogue.draw(match.view(0), 0)
    [action] = dialogue.choose(Turn(Session(match), 0, match.view(0)))
    return action, dialogue.screen.console.file.getvalue()


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        (["1", "2", "3"], "build mill south"),
        (["build", "mill", "south"], "build mill south"),
        (["build mill", "", "Build inn", "west"], "build inn west"),
        (["build", "mill south"], "build mill south"),
        (["build mill south"], "build mill south"),
        (["build", "rob seat 2"], "rob seat 2"),
        (["rob cat"], "rob seat 2"),
        (["rob", "Bob [b]"], "rob seat 1"),
        (["accuse", "cat", "queen"], "accuse seat 2 of Queen"),
        (["bid", "1"], "bid 1"),
        (["bid", "6", "0"], "bid 0"),
    ],
)
def test_a_move_is_typed_in_steps_or_whole(monkeypatch, typed, action):
    assert chosen(monkeypatch, *typed)[0] == action


def test_the_terminal_shows_steps_names_texts_and_the_rules_reasons(monkeypatch):
    _, shown = chosen(monkeypatch, "rob ann", "rob", "1")
    assert len(ACTIONS) == 66
    assert "1 build …   2 accuse …   3 rob …   4 discard …   5 bid …   6 pass" in shown
    assert "1 Bob [b]   2 Cat" in shown
    assert "Choose a rival." in shown
    assert (TEXTS["Mason"] in shown, TEXTS["Guard"] in shown) == (True, False)


def test_players_with_one_name_are_told_apart(monkeypatch):
    assert chosen(monkeypatch, "rob", "2", names=("Ann", "Bob", "Bob"))[0] == "rob seat 2"


def test_seats_that_are_counted_from_one_get_no_names():
    assert wording(["rob seat 1", "rob seat 2"], ["Ann", "Bob"])("rob seat 1")[-1] == "1"


def test_card_texts_must_be_text():
    with pytest.raises(BadInput, match="card_texts"):
        replace(COURT, card_texts={"Guard": 3})
