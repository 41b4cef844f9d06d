"""Who knows which card, and what a guess does with the rest."""

from collections import Counter
from copy import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wartable.plugin import NOBODY, Deck, Rules, Seed, State

VIEWERS = (NOBODY, 0, 1, 2)


def dice(number):
    return Seed.of(number).dice(0, 0)


class Table(State):
    def __init__(self, cards=Deck.STANDARD, each=3, seed=1):
        super().__init__(Rules(3, ["go"]), Seed.of(seed))
        self.deck = Deck(self.dice, cards)
        self.hands = [self.deck.hand(seat, each) for seat in range(3)]
        self.up, self.down = self.deck.pile(), self.deck.pile(face_up=False)

    def piles(self):
        return [self.deck, *self.hands, self.up, self.down]

    def view(self, seat):
        return [pile.seen_by(seat) for pile in self.piles()]


def seen(pile, seat):
    return pile.seen_by(seat)["cards"]


def guesses(table, seat, count=200):
    return [table.guess(seat, dice(number)) for number in range(count)]


def test_a_standard_deck_has_52_cards_with_short_names():
    assert len(set(Deck(dice(1)))) == 52
    assert {"10♥", "Q♠"} < set(Deck.STANDARD)
    assert list(Deck(dice(1))) == list(Deck(dice(1))) != list(Deck(dice(2)))


@pytest.mark.parametrize("form", [iter, set, frozenset, tuple])
def test_a_deck_is_the_same_whatever_holds_its_names(form):
    names = sorted(Deck.STANDARD)
    assert list(Deck(dice(1), form(names))) == list(Deck(dice(1), names))


def test_a_hand_is_sorted_and_only_its_owner_sees_it():
    hand = Table().hands[1]
    assert hand.seen_by(1) == {"cards": sorted(hand, key=Deck.STANDARD.index)}
    assert seen(hand, 0) == seen(hand, NOBODY) == [None] * 3


def test_a_card_taken_from_a_face_up_pile_stays_known_until_one_leaves_unseen():
    table = Table()
    hand, card = table.hands[0], table.deck[-1]
    table.deck.deal(table.up)
    table.up.deal(hand)
    hand.move(next(one for one in hand if one != card), table.up)
    assert seen(hand, 1) == [card, None, None]
    assert all(card in guess.hands[0] for guess in guesses(table, 1))
    hand.move(card, table.down)
    assert (seen(hand, 1), seen(table.down, 1)) == ([None, None], [None])
    assert seen(table.down, 0) == [card]


@pytest.mark.parametrize("shown", [False, True])
def test_a_passed_card_is_known_to_the_giver(shown):
    table = Table()
    table.hands[0].move(card := table.hands[0][1], table.hands[1], shown)
    assert seen(table.hands[1], 0) == [card, None, None, None]
    assert (card in seen(table.hands[1], 2)) == shown


def test_a_card_shown_to_one_seat_is_kept_in_its_guesses_alone():
    table = Table()
    table.deck.show(top := table.deck[-1], to=2)
    assert [seen(table.deck, seat)[-1] for seat in VIEWERS] == [None, None, None, top]
    assert {guess.deck[-1] for guess in guesses(table, 2)} == {top}
    assert len({guess.deck[-1] for guess in guesses(table, 1)}) > 40
    table.deck.shuffle(table.dice)
    assert not any(seen(table.deck, 2))


def test_playing_one_of_two_equal_cards_does_not_betray_the_other():
    table = Table("AAAAAA", each=2)
    table.hands[0].show(["A"], to=1)
    table.hands[0].show(["A"], to=2)
    table.hands[0].move("A", table.up)
    assert seen(table.hands[0], 1) == seen(table.hands[0], 2) == [None]


def test_a_guess_puts_each_unseen_card_in_each_place_alike():
    table = Table("ABCDEF", each=1)
    counts = Counter(guess.hands[1][0] for guess in guesses(table, 0, 2000))
    assert set(counts) == set("ABCDEF") - set(table.hands[0])
    assert all(330 < count < 470 for count in counts.values())


def test_a_guess_deals_no_card_to_a_hand_that_lacks_it_even_when_one_deal_alone_fits():
    table = Table("ABC", each=1)
    first, second, third = (hand[0] for hand in table.hands)
    table.hands[0].lacks([second, third])
    table.hands[1].lacks([third])
    deals = {tuple(hand[0] for hand in guess.hands) for guess in guesses(table, NOBODY)}
    assert deals == {(first, second, third)}


def test_a_hand_that_draws_may_hold_anything_again():
    table = Table("ABCDEF", each=1)
    table.hands[0].lacks(table.deck)
    table.deck.deal(table.hands[0])
    assert len({card for guess in guesses(table, NOBODY) for card in guess.hands[0]}) == 6


def test_hands_are_dealt_again_even_if_the_state_keeps_no_deck():
    table = Table()
    del table.deck
    assert len({guess.hands[1][0] for guess in guesses(table, 0)}) > 10


def test_a_copy_shares_no_pile_with_its_original():
    table = Table()
    before, copy = table.fingerprint(), table.copy()
    assert copy.fingerprint() == before
    copy.deck.deal(copy.hands[0])
    assert table.fingerprint() == before != copy.fingerprint()


def test_a_pile_takes_what_ordinary_python_would():
    table, one = Table(), np.int64(1)
    hand = table.deck.hand(one, one + 2)
    assert hand[1:] == list(reversed(hand))[1::-1] == [hand[one], hand[-1]]
    hand.move(card := hand[0], table.deck.pile(one, face_up=0), shown=1)
    hand.show([hand[0]], to=one + 1)
    assert seen(table.deck.piles[-1], one) == [None, card]
    assert table.deck.piles[-1].seen_by(0, played_by=one) == {"cards": [card]}


def test_a_games_own_kind_of_deck_is_copied_with_its_attributes():
    class Shoe(Deck):
        def __init__(self, dice):
            super().__init__(dice, "AABB")
            self.cut = 3

    table = Table()
    table.shoe = Shoe(table.dice)
    shoe = table.guess(0, dice(1)).shoe
    assert (type(shoe), shoe.cut, sorted(shoe)) == (Shoe, 3, list("AABB"))


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda table: table.up.deal(table.down), "1 cards cannot be dealt from a pile of 0"),
        (lambda table: table.up.move("Q♠", table.down), "holds 0 of 'Q♠'"),
        (lambda table: table.up.move(None, table.down), "holds 0 of None"),
        (lambda table: table.hands[0].lacks(Deck.STANDARD), "does not lack"),
        (lambda table: table.deck.deal(Table().up), "another deck"),
        (lambda table: table.deck.hand(NOBODY), "no seat -1"),
        (lambda table: Deck(table.dice, [1, 2]), "text"),
        (lambda table: copy(table.hands[0]), "one pile only"),
    ],
)
def test_a_slip_in_the_rules_is_named(slip, words):
    with pytest.raises(ValueError, match=words):
        slip(Table())


PILE = st.integers(0, 5)
STEP = st.tuples(
    st.sampled_from(["deal", "move", "show", "shuffle"]), PILE, PILE, st.integers(0, 9)
)


@given(st.lists(STEP, max_size=25))
def test_after_any_play_a_guess_keeps_all_that_was_seen_and_nothing_else(steps):
    table = Table("AAABBBCCDDEF", each=2)
    for verb, source, target, number in steps:
        pile, to = table.piles()[source], table.piles()[target]
        if pile and verb == "deal":
            pile.deal(to)
        elif pile and verb == "move":
            pile.move(pile[number % len(pile)], to, shown=number > 7)
        elif pile and verb == "show":
            pile.show([pile[number % len(pile)]], to=target if target < 3 else None)
        else:
            pile.shuffle(table.dice)
    for seat in VIEWERS:
        guess = table.guess(seat, dice(1))
        assert guess.view(seat) == table.view(seat)
        assert sorted(card for pile in guess.piles() for card in pile) == list("AAABBBCCDDEF")
        assert guess.guess(seat, dice(2)).fingerprint() == table.guess(seat, dice(2)).fingerprint()
