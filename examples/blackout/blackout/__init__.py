"""Blackout, or Oh Hell: bid how many tricks you will take, and take exactly that many."""

from typing import Annotated

from wartable.plugin import NOBODY, Deck, Game, Options, Rules, Sealed, Seed, State, View, about

CARDS = Deck.STANDARD  # from low to high in each suit, and spades, the trumps, come last
BIDS = (1, 2, 3, 4, 5, 6, 7, 8, 0)  # so that a menu's second entry bids 2


class BlackoutOptions(Options, frozen=True, kw_only=True):
    seats: Annotated[int, about("Players", 3, 6)] = 4
    cards: Annotated[int, about("Cards in each hand of the first round", 1, 8)] = 5


class BlackoutRules(Rules):
    def __init__(self, options: BlackoutOptions) -> None:
        super().__init__(options.seats, [*(f"bid {bid}" for bid in BIDS), *CARDS])
        self.cards = options.cards

    def start(self, seed: Seed) -> State:
        return Blackout(self, seed)


class Blackout(State):
    def __init__(self, rules: BlackoutRules, seed: Seed) -> None:
        super().__init__(rules, seed)
        self.points = [0] * self.seats
        self.deal(rules.cards, leader=0)

    def deal(self, cards: int, leader: int) -> None:
        self.cards, self.to_move, deck = cards, leader, Deck(self.dice)
        self.hands = [deck.hand(seat, cards) for seat in range(self.seats)]
        self.trick, self.played, self.tricks = deck.pile(), deck.pile(), [0] * self.seats
        self.bids = Sealed(self)

    def objection(self, action: int) -> str | None:
        card, hand = self.rules.actions[action], self.hands[self.to_move]
        if self.bids.waiting:
            is_bid = action < len(BIDS) and BIDS[action] <= self.cards
            return None if is_bid else f"Bid from 0 to {self.cards}."
        if card not in hand:
            return "Play a card from your hand."
        led = (self.trick[0] if self.trick else card)[-1]
        return "Follow suit." if card[-1] != led and any(led in one for one in hand) else None

    def apply(self, action: int) -> None:
        if not self.bids.waiting:
            self.play(self.rules.actions[action])
        elif self.bids.choose(action):
            for seat, bid in self.bids.actions.items():
                self.report("bids {bid}", seat=seat, bid=BIDS[bid])

    def play(self, card: str) -> None:
        self.hands[self.to_move].move(card, self.trick)
        self.report("plays {card}", seat=self.to_move, card=card)
        if card[-1] != (led := self.trick[0][-1]):
            self.hands[self.to_move].lacks(one for one in CARDS if led in one)
        self.to_move = (self.to_move + 1) % self.seats
        if len(self.trick) == self.seats:
            best = max((one for one in self.trick if one[-1] in (led, "♠")), key=CARDS.index)
            self.to_move = (self.to_move + list(self.trick).index(best)) % self.seats
            self.tricks[self.to_move] += 1
            self.report("takes the trick", seat=self.to_move)
            if not any(self.hands):
                self.score_round()
            self.pause()
            self.trick.deal(self.played, self.seats)
        if not any(self.hands):
            self.end_round()

    def score_round(self) -> None:
        for seat, tricks in enumerate(self.tricks):
            points = tricks + (10 if tricks == BIDS[self.bids.actions[seat]] else 0)
            self.points[seat] += points
            self.report("scores {points}", seat=seat, points=points)

    def end_round(self) -> None:
        if self.cards > 1:
            self.deal(self.cards - 1, leader=self.bids.seats[1])
        else:
            most = max(self.points)
            self.finish(self.points.index(most) if self.points.count(most) == 1 else NOBODY)

    def score(self, seat: int) -> int:
        return self.points[seat]

    def view(self, seat: int) -> View:
        bids = [None if one is None else BIDS[one] for one in self.bids.seen_by(seat)]
        seats = [
            {
                "hand": self.hands[s].seen_by(seat),
                "bid": bids[s],
                "tricks": self.tricks[s],
                "points": self.points[s],
                "played": self.trick.seen_by(seat, played_by=s),
            }
            for s in range(self.seats)
        ]
        return {"seats": seats, "suit_led": self.trick[0][-1] if self.trick else "-"}


GAME = Game(
    name="blackout",
    title="Blackout",
    summary="Bid how many tricks you will take, and take exactly that many.",
    options=BlackoutOptions,
    rules=BlackoutRules,
    narrate=lambda event, names: f"{names[event['seat']]} {event['kind'].format(**event)}.",
)
