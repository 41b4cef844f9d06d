"""A card game with 66 actions, some of which name seats, and with a text for each card."""

from wartable.plugin import Deck, Game, Rules, State

TEXTS = {
    "Guard": "Name a card in a rival's hand. If it is there, you score 3.",
    "Thief": "Take 2 points from a rival.",
    "Mason": "Build in a region, and score 1. <b>Nothing</b> [red]else[/red] happens.",
    "Queen": "She does nothing, but a Guard may find her.",
}
BUILDINGS = ("farm", "mill", "inn", "keep", "wall", "dock", "mine", "well", "barn", "forge")
ACTIONS = [
    *(
        f"build {what} {where}"
        for what in BUILDINGS
        for where in ("north", "east", "south", "west")
    ),
    *(f"accuse seat {seat} of {card}" for seat in range(3) for card in TEXTS),
    *(f"rob seat {seat}" for seat in range(3)),
    *(f"discard {card}" for card in TEXTS),
    *(f"bid {coins}" for coins in (5, 4, 3, 2, 1, 0)),
    "pass",
]


class CourtRules(Rules):
    def __init__(self, options):
        super().__init__(3, ACTIONS)

    def start(self, seed):
        return Court(self, seed)


class Court(State):
    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.deck = Deck(self.dice, list(TEXTS) * 4)
        self.hands = [self.deck.hand(seat, 3) for seat in range(3)]
        self.table = self.deck.pile(1)
        self.turns = [0, 0, 0]

    def objection(self, action):
        name = ACTIONS[action]
        if f"seat {self.to_move}" in name:
            return "Choose a rival."
        is_missing = name.startswith("discard") and name[8:] not in self.hands[self.to_move]
        return "You do not hold that." if is_missing else None

    def apply(self, action):
        if ACTIONS[action].startswith("discard"):
            self.hands[self.to_move].move(ACTIONS[action][8:], self.table)
        self.turns[self.to_move] += 1
        self.report("moves", seat=self.to_move, action=ACTIONS[action])
        self.to_move = (self.to_move + 1) % 3
        if self.turns[2] == 6:
            self.finish(0)

    def view(self, seat):
        seats = [{"hand": hand.seen_by(seat)} for hand in self.hands]
        return {"seats": seats, "table": self.table.seen_by(seat)}


COURT = Game(name="court", title="Court", summary="Find her.", rules=CourtRules, card_texts=TEXTS)
