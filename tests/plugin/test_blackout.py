"""The example card game: its rules, and the front ends that it gets."""

import json
import re
from importlib import import_module
from pathlib import Path

import pytest
from support.commands import Terminal
from support.plugin import ROOT, command, python, search_path

from wartable.engine.match import Match
from wartable.plugin import Deck, Seed

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples" / "blackout"


@pytest.fixture
def game(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    return import_module("blackout").GAME


def dealt(game, *hands):
    """A first round with these hands, in which everyone has bid 1."""
    hands = [hand.split() for hand in hands]
    state = game.rules_for(game.options(seats=len(hands), cards=len(hands[0]))).start(Seed.of(1))
    deck = Deck(state.dice)
    state.hands = [deck.hand(seat) for seat in range(len(hands))]
    state.trick, state.played = deck.pile(), deck.pile()
    for hand, cards in zip(state.hands, hands, strict=True):
        for card in cards:
            deck.move(card, hand)
    return played(state, *["bid 1"] * len(hands))


def played(state, *moves):
    for move in moves:
        assert state.objection(state.rules.numbers[move]) is None
        state.apply(state.rules.numbers[move])
    return state


def test_you_must_follow_suit_if_you_can(game):
    state = played(dealt(game, "2♥ 3♥", "4♥ A♠", "5♣ 6♣"), "2♥")
    assert state.objection(state.rules.numbers["A♠"]) == "Follow suit."
    assert len(played(state, "4♥").legal()) == 2


@pytest.mark.parametrize(
    ("trick", "taker"), [("9♦ 10♦ 2♦", 1), ("2♦ A♥ A♣", 0), ("A♦ K♦ 2♠", 2), ("2♦ J♠ 3♠", 1)]
)
def test_the_highest_spade_or_card_of_the_suit_led_takes_the_trick_and_the_bonus(
    game, trick, taker
):
    state = played(dealt(game, *trick.split()), *trick.split())
    assert (state.winner, state.points) == (taker, [11 * (seat == taker) for seat in range(3)])


def test_the_taker_leads_and_the_first_lead_moves_on_with_each_round(game):
    state = played(dealt(game, "2♥ 3♥", "4♥ 5♥", "6♥ 7♥"), "2♥", "4♥", "6♥", "7♥", "3♥", "5♥")
    assert (state.points, state.to_move, len(state.hands[0])) == ([0, 0, 2], 1, 1)


def test_each_card_lies_by_its_player(game):
    state = played(dealt(game, "2♥ 3♥", "4♥ 5♥", "6♥ 7♥"), "2♥", "4♥", "6♥", "7♥", "3♥")
    for one in (state, state.copy(), state.guess(1, Seed.of(1).dice(0, 0))):
        assert [own["played"]["cards"] for own in one.view(1)["seats"]] == [["3♥"], [], ["7♥"]]


def test_a_guess_gives_no_heart_to_a_seat_that_could_not_follow_one(game):
    state = played(dealt(game, "2♥ 3♥ 4♥", "2♣ 3♣ 4♣", "5♥ 6♥ 7♥"), "2♥", "2♣")
    guesses = [state.guess(2, Seed.of(seed).dice(0, 0)) for seed in range(50)]
    assert {card[-1] for guess in guesses for card in guess.hands[1]} == set("♣♦♠")


def test_no_event_tells_of_a_bid_before_the_last(game):
    match = Match(game, game.options(seats=3), seed=1)
    assert [len(match.play("bid 2")) for _ in range(3)] == [0, 0, 3]


def test_it_conforms():
    flags = ("-p", "no:cacheprovider", "--disable-plugin-autoload")
    assert "1 passed" in python("-m", "pytest", *flags, EXAMPLE / "test_blackout.py")


def test_a_terminal_shows_your_own_hand_and_takes_a_card_by_its_letters():
    play = "play blackout --players human,random,random,random --seed 1"
    screen = Terminal(*play.split(), PYTHONPATH=search_path()).sees("Your name").types("Ann")
    cards = re.findall(r"(?:10|\w)[♣♦♥♠]", screen.sees("your move").text)
    assert len(cards) == 5
    screen.types("2").sees("Ann bids 2.").sees("your move")
    screen.types(cards[0].translate(str.maketrans("♣♦♥♠", "cdhs"))).sees("takes the trick")
    assert re.search(r"(Played +\[\w+.\].*){4}", screen.sees("Enter to continue").text, re.S)
    assert screen.types("quit").status() == 0


def test_six_play_to_the_end_and_the_record_loads():
    play = f"play blackout --players human{',random' * 5} --set seats=6 --set cards=2 --seed 1"
    said = command(play, ["Ann", *["1"] * 5, "save end.json"])
    assert len(re.findall(r" scores \d+\.", said)) == 12
    assert len(json.loads(Path("end.json").read_text("utf-8"))["actions"]) == 30
    command("replay end.json --verify")
