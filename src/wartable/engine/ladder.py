"""A game's levels. Each has lapses, in which it plays as a novice would. The top one has none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wartable.engine.bots import Bot, Seat
from wartable.engine.dice import Dice, odds

_HOW_OFTEN = ((0.9, ""), (0.4, "often "), (0.1, "sometimes "), (0, "now and then "))


def fresh_dice(seat: Seat) -> Dice:
    return seat.dice


@dataclass(frozen=True)
class Ladder:
    novice: Callable[[], Bot]
    flaw: str  # the novice's, to complete "It ..."
    lapses: Sequence[float]  # for each level below the expert, the share of its choices
    careful: Callable[[], Bot] | None = None  # who makes the other choices, if not the expert
    # The dice that decide on a lapse. A game can give the same ones until a plan is carried out.
    mood: Callable[[Seat], Dice] = fresh_dice
    seconds: float = 0.015  # about how long the expert takes over a game, for `analyse` to plan by

    def summary(self, lapses: float) -> str:
        if lapses == 0:
            return "plays soundly, but has no special plan"
        return next(words for least, words in _HOW_OFTEN if lapses > least) + self.flaw


class Level(Bot):
    def __init__(self, ladder: Ladder, lapses: float, expert: Callable[[], Bot]) -> None:
        self._novice, self._careful = ladder.novice(), (ladder.careful or expert)()
        self._odds, self._mood = odds(lapses), ladder.mood

    def choose(self, seat: Seat) -> int:
        is_lapse = self._mood(seat).happens(self._odds)
        return (self._novice if is_lapse else self._careful).choose(seat)
