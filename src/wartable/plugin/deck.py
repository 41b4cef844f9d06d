# mypyc: compile
"""Cards that remember who has seen them, so that views and guesses need no code of the game's.

Compiled code enforces its types. So what a game passes in has loose ones, as in ordinary Python.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from operator import index
from typing import Any, ClassVar, Final, Self, SupportsIndex, overload

from mypy_extensions import mypyc_attr

from wartable.engine.contract import MOST_SEATS, NOBODY
from wartable.engine.dice import Dice

RANKS: Final = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS: Final = ("♣", "♦", "♥", "♠")
_STANDARD: Final = tuple(rank + suit for suit in SUITS for rank in RANKS)

# A set of viewers is a number with one bit for a spectator, and one for each seat.
EVERYONE: Final = (1 << MOST_SEATS + 1) - 1


def _bit(seat: SupportsIndex) -> int:
    return 1 << index(seat) + 1


@mypyc_attr(allow_interpreted_subclasses=True)
class Pile:
    """Some of a deck's cards, from the bottom to the top. A hand is kept in the deck's order."""

    def __init__(self, deck: "Deck", viewers: int) -> None:
        self.deck = deck
        self.viewers = viewers  # who sees every card that lies here
        self.is_hand = viewers not in (0, EVERYONE)
        self.cards: list[str] = []
        self.known_to: list[int] = []  # for each card, who knows that it is there
        # On the table, the seat from whose hand each card came. It is no part of the digest.
        self.players: list[int] = []
        self.lacked: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[str]:
        return iter(self.cards.copy())  # a loop may move the cards

    def __reversed__(self) -> Iterator[str]:
        return iter(self.cards[::-1])

    def __contains__(self, card: object) -> bool:
        return card in self.cards

    @overload
    def __getitem__(self, place: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: Any) -> Any:
        return self.cards[place]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {' '.join(self.cards)}>"

    def deal(self, to: "Pile", count: SupportsIndex = 1) -> None:
        """Move cards from the top, one by one."""
        if not 0 <= index(count) <= len(self):
            raise ValueError(f"{count} cards cannot be dealt from a pile of {len(self)}.")
        for _card in range(index(count)):
            if self.is_hand:
                self.move(self.cards[-1], to)
            else:
                self.players.pop()
                to.receive(self, self.cards.pop(), self.known_to.pop())

    def move(self, card: Any, to: "Pile", shown: object = False) -> None:
        """Move a chosen card. Those who see either pile see which, and with `shown` everyone."""
        place = self._places(card, 1)[0]
        witnesses = EVERYONE if shown else self.viewers | to.viewers
        del self.cards[place], self.known_to[place], self.players[place]
        if witnesses != EVERYONE:  # the others cannot tell which card went
            self.known_to = [viewers & witnesses for viewers in self.known_to]
        to.receive(self, card, witnesses)

    def show(self, cards: Iterable[Any], to: SupportsIndex | None = None) -> None:
        """Let one seat, or else everyone, see these cards where they lie."""
        for card, count in Counter([cards] if isinstance(cards, str) else cards).items():
            for place in self._places(card, count):
                self.known_to[place] |= EVERYONE if to is None else _bit(to)

    def lacks(self, cards: Iterable[str]) -> None:
        """Play has shown everyone that none of these is here. It holds until a card is added."""
        lacked = frozenset(cards)
        if held := sorted(lacked.intersection(self.cards)):
            raise ValueError(f"This pile does not lack {held[0]}.")
        self.lacked |= lacked

    def shuffle(self, dice: Dice) -> None:
        if not self.is_hand:
            dice.shuffle(self.cards)
            self.known_to = [self.viewers] * len(self)
            self.players = [NOBODY] * len(self)

    def seen_by(
        self, seat: SupportsIndex, played_by: SupportsIndex | None = None
    ) -> dict[str, list[str | None]]:
        """For a view: each card's name, or None where the seat has not seen it.

        With `played_by`, only the cards that came to this pile from that seat's hand.
        """
        bit = _bit(seat)
        cards = [
            card if self.known_to[place] & bit else None
            for place, card in enumerate(self.cards)
            if played_by is None or self.players[place] == index(played_by)
        ]
        if self.is_hand:  # a card's place in a sorted hand would hint at its neighbours
            cards.sort(key=lambda card: card is None)
        return {"cards": cards}

    # For the deck and the state

    def receive(self, source: "Pile", card: str, viewers: int) -> None:
        if source.deck is not self.deck:
            raise ValueError(
                "A card cannot move to a pile of another deck. "
                "To use cards again, deal them back to their own deck and shuffle it."
            )
        self.cards.append(card)
        self.known_to.append(viewers | self.viewers)
        is_played = source.is_hand and not self.is_hand
        self.players.append(source.viewers.bit_length() - 2 if is_played else NOBODY)
        self.lacked = frozenset()
        if self.is_hand:
            self.sort()

    def sort(self) -> None:
        """By insertion, since mostly only the last card is out of place."""
        order, cards, known = self.deck.order, self.cards, self.known_to
        for last in range(1, len(cards)):
            at = last
            while at and order[cards[at - 1]] >= order[cards[at]]:
                lower, upper = known[at - 1], known[at]
                # Of equal cards, the most widely seen goes last. It leaves first, and
                # reveals no other.
                if cards[at - 1] == cards[at]:
                    known[at - 1], known[at] = lower & upper, lower | upper
                else:
                    known[at - 1], known[at] = upper, lower
                    cards[at - 1], cards[at] = cards[at], cards[at - 1]
                at -= 1

    def contents(self) -> list[object]:
        """What goes into a record's digest."""
        return [self.viewers, self.cards, self.known_to, self.lacked]

    def __copy__(self) -> Self:
        raise ValueError("A card lies in one pile only. For a pile's names, use list(pile).")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        kind: Any = type(self)
        twin: Self = kind.__new__(kind)
        memo[id(self)] = twin
        if hasattr(self, "__dict__"):  # compiled, only a game's own subclass has one
            vars(twin).update(vars(self))
        twin.viewers, twin.is_hand, twin.lacked = self.viewers, self.is_hand, self.lacked
        twin.cards, twin.known_to = self.cards.copy(), self.known_to.copy()
        twin.players = self.players.copy()
        twin.deck = memo[id(self.deck)] if id(self.deck) in memo else deepcopy(self.deck, memo)
        return twin

    def _places(self, card: object, count: int) -> list[int]:
        places = [place for place, one in enumerate(self.cards) if one == card]
        if len(places) < count:
            raise ValueError(f"This pile holds {len(places)} of {card!r}, not {count}.")
        return places[-count:]


@mypyc_attr(allow_interpreted_subclasses=True)
class Deck(Pile):
    """A shuffled pile, face down, and all the hands and piles that are dealt from it."""

    STANDARD: ClassVar[tuple[str, ...]] = _STANDARD

    def __init__(self, dice: Dice, cards: Iterable[Any] = _STANDARD) -> None:
        names = list(cards)
        if not all(isinstance(card, str) for card in names):
            raise ValueError("A card is known by its name, which is text.")
        if isinstance(cards, (set, frozenset)):  # its own order differs between runs
            names.sort()
        super().__init__(self, 0)
        self.order: dict[str, int] = {card: place for place, card in enumerate(names)}
        self.piles: list[Pile] = []
        self.cards = names
        self.shuffle(dice)

    def hand(self, seat: SupportsIndex, count: SupportsIndex = 0) -> Pile:
        """Deal a new hand, which only this seat sees."""
        if not 0 <= index(seat) < MOST_SEATS:
            raise ValueError(f"There is no seat {seat} to hold a hand.")
        return self._new_pile(_bit(seat), count)

    def pile(self, count: SupportsIndex = 0, face_up: object = True) -> Pile:
        """Deal a new pile on the table."""
        return self._new_pile(EVERYONE if face_up else 0, count)

    def redraw(self, seat: int, dice: Dice) -> None:
        """Deal again the cards that the seat has not seen, among the places where they may be."""
        piles, own, public = [self, *self.piles], _bit(seat), _bit(NOBODY)
        places = [
            (pile, place)
            for pile in piles
            for place, viewers in enumerate(pile.known_to)
            if not viewers & own
        ]
        unseen = sorted(pile.cards[place] for pile, place in places)
        dealt = _dealt(unseen, [pile.lacked for pile, _ in places], dice)
        for (pile, place), card in zip(places, dealt, strict=True):
            pile.cards[place] = card
        for pile in piles:
            # What others were shown in private is a secret too.
            pile.known_to = [
                EVERYONE if viewers & public else viewers & own | pile.viewers
                for viewers in pile.known_to
            ]
            if pile.is_hand:
                pile.sort()

    def contents(self) -> list[object]:
        return [*super().contents(), self.piles]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = super().__deepcopy__(memo)
        twin.order = self.order
        twin.piles = [
            memo[id(pile)] if id(pile) in memo else pile.__deepcopy__(memo) for pile in self.piles
        ]
        return twin

    def _new_pile(self, viewers: int, count: SupportsIndex) -> Pile:
        pile = Pile(self, viewers)
        self.deal(pile, count)
        self.piles.append(pile)
        return pile


def _dealt(cards: list[str], lacked: list[frozenset[str]], dice: Dice) -> list[str]:
    """The cards in a random order, with none in a place that lacks it."""
    dice.shuffle(cards)
    if not any(lacked):
        return cards
    place_of: dict[int, int] = {}  # by a card's number in `cards`

    def fill(place: int, tried: set[int]) -> bool:
        """Take a free card, or else one whose holder can take another (Kuhn's matching)."""
        allowed = [number for number, card in enumerate(cards) if card not in lacked[place]]
        for number in sorted(allowed, key=place_of.__contains__):
            if number not in tried:
                tried.add(number)
                if number not in place_of or fill(place_of[number], tried):
                    place_of[number] = place
                    return True
        return False

    limited = [place for place, barred in enumerate(lacked) if barred]
    dice.shuffle(limited)
    for place in limited:
        fill(place, set())  # it cannot fail, since the real deal is one answer
    chosen = {place: cards[number] for number, place in place_of.items()}
    rest = [card for number, card in enumerate(cards) if number not in place_of]
    dice.shuffle(rest)  # the cards that were passed over would come first
    return [chosen[place] if place in chosen else rest.pop() for place in range(len(cards))]
