# mypyc: compile
"""One player's strength, purse and lines.

A tally is one number with a counter for each line, so that a square joins all its lines in one
addition. A counter starts short of FULL by the line's length, and reaches it on a path.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

COUNTER_BITS: Final = 5
MOST_LINES: Final = 12  # ten columns and two diagonals
FULL: Final = 1 << COUNTER_BITS - 1
ALL_FULL: Final[i64] = ((1 << COUNTER_BITS * MOST_LINES) - 1) // (2 * FULL - 1) * FULL


def tally_of(lines: list[int]) -> i64:
    """One on each of these lines' counters."""
    return sum(1 << COUNTER_BITS * line for line in lines)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Side:
    def __init__(
        self, seat: i64, attack: i64, defence: i64, hearts: i64, coins: i64, tally: i64
    ) -> None:
        self.seat = seat
        self.attack_sum = attack  # base, less sabotage, plus boosts held: it can be negative
        self.defence_sum = defence
        self.hearts = hearts
        self.coins = coins
        self.captured: i64 = 0
        self.lost: i64 = 0
        self.tally = tally

    @property
    def attack(self) -> i64:
        return self.attack_sum if self.attack_sum > 0 else i64(0)

    @property
    def defence(self) -> i64:
        return self.defence_sum if self.defence_sum > 0 else i64(0)

    @property
    def held(self) -> i64:
        return self.captured - self.lost

    def has_path(self) -> bool:
        return self.tally & ALL_FULL != 0

    def gaps(self, line: i64) -> i64:
        """How many of the line's squares this side lacks."""
        return FULL - (self.tally >> COUNTER_BITS * line & 2 * FULL - 1)

    def copy(self) -> Side:
        side = Side(
            self.seat, self.attack_sum, self.defence_sum, self.hearts, self.coins, self.tally
        )
        side.captured, side.lost = self.captured, self.lost
        return side
