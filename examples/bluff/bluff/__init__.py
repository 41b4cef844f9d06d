"""Bluff: bid on the total of all the dice, of which you see only your own."""

from collections.abc import Sequence
from typing import Annotated

from wartable.plugin import Dice, Event, Game, Options, Rules, Secret, Seed, State, View, about

RAISES = (1, 2, 4)
CALL = len(RAISES)


class BluffOptions(Options, frozen=True, kw_only=True):
    dice: Annotated[int, about("Dice in each hand", 1, 8)] = 3
    points: Annotated[int, about("Points that win", 1, 9)] = 3


class BluffRules(Rules):
    def __init__(self, options: BluffOptions) -> None:
        super().__init__(seats=2, actions=[*(f"raise {step}" for step in RAISES), "call"])
        self.options = options
        self.floor = 5 * options.dice - 1

    def roll(self, dice: Dice) -> list[int]:
        return sorted(dice.between(1, 6) for _ in range(self.options.dice))

    def start(self, seed: Seed) -> State:
        return Bluff(self, seed)


class Bluff(State):
    rules: BluffRules

    def __init__(self, rules: BluffRules, seed: Seed) -> None:
        super().__init__(rules, seed)
        self.points = [0, 0]
        self.deal()

    def deal(self) -> None:
        self.hands = [Secret(seat, self.rules.roll, self.dice) for seat in (0, 1)]
        self.bid = self.rules.floor

    def objection(self, action: int) -> str | None:
        if action == CALL:
            return "Nobody has bid yet." if self.bid == self.rules.floor else None
        too_high = self.bid + RAISES[action] > 12 * self.rules.options.dice
        return "The dice cannot add up to that." if too_high else None

    def apply(self, action: int) -> None:
        if action == CALL:
            self.show_down(caller=self.to_move, bidder=1 - self.to_move)
        else:
            self.bid += RAISES[action]
            self.report("bid", seat=self.to_move, bid=self.bid)
            self.to_move = 1 - self.to_move

    def show_down(self, caller: int, bidder: int) -> None:
        for hand in self.hands:
            hand.reveal()
        sums = [sum(hand.value) for hand in self.hands]
        scorer = bidder if sum(sums) >= self.bid else caller
        self.points[scorer] += 1
        self.report("call", seat=caller, bid=self.bid, sums=sums, scorer=scorer)
        self.pause()
        if self.points[scorer] == self.rules.options.points:
            self.finish(scorer)
        else:
            self.to_move = 1 - scorer
            self.deal()

    def view(self, seat: int) -> View:
        seats = [{"dice": self.hands[s].seen_by(seat), "points": self.points[s]} for s in (0, 1)]
        return {"bid": self.bid, "points_to_win": self.rules.options.points, "seats": seats}


def narrate(event: Event, names: Sequence[str]) -> str:
    name, bid = names[event["seat"]], event["bid"]
    if event["kind"] == "bid":
        return f"{name} bids {bid}."
    one, other = event["sums"]
    shown = f"The hands make {one} + {other} = {one + other}"
    return f"{name} calls {bid}. {shown}, so {names[event['scorer']]} scores."


GAME = Game(
    name="bluff",
    title="Bluff",
    summary="Bid on the total of all the dice, of which you see only your own.",
    options=BluffOptions,
    rules=BluffRules,
    narrate=narrate,
)
