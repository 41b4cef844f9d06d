# mypyc: compile
"""Whole games between bots, with no events and no history."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from wartable.engine.bots import Bot, RandomBot, Seat, ask
from wartable.engine.contract import Rules, State
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.interrupts import allow_interrupt

CAPPED: Final = -2  # in place of a winner
# For Ctrl-C. One check costs about as much as three quick moves.
MOVES_PER_CHECK: Final = 64
QUICK_MOVES_PER_CHECK: Final = 512  # in games that are known to be quick


def is_compiled() -> bool:
    return not __file__.endswith(".py")


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class SeatedBot:
    def __init__(self, bot: Bot, state: State, seat: i64, seed: Seed) -> None:
        self.bot: Final = bot
        self.is_random: Final = isinstance(bot, RandomBot)
        self.dice: Final = seed.dice(BOTS + seat, 0)
        self.seat: Final = Seat(state, seat, self.dice)


@final
class Results:
    """Columns with an entry for each game played."""

    def __init__(self) -> None:
        self.winners: list[int] = []
        self.steps: list[int] = []
        self.scores: list[int] = []  # game after game, seat after seat
        self.metrics: list[int] = []  # game after game, each in the order of the metrics' names
        self.forfeits: list[str] = []  # the reasons, for the few games that have one

    def add(self, state: State, steps: i64) -> None:
        self.steps.append(steps)
        self.winners.append(state.winner if state.over else CAPPED)
        for seat in range(state.seats):
            self.scores.append(state.score(seat))
        self.metrics.extend(state.metrics())


def play_at_random(state: State, dice: Dice, most: i64) -> i64:
    steps: i64 = 0
    while not (state.over or state.is_endless) and steps < most:
        state.apply(state.random_action(dice))
        steps += 1
        if steps & (MOVES_PER_CHECK - 1) == 0:
            allow_interrupt()
    return steps


def play_out(state: State, bots: list[Bot], seed: Seed, cap: i64, may_be_slow: bool = False) -> i64:
    """Play until the end or the cap, and return the number of actions.

    If one move may be slow, Ctrl-C is checked for after every move.
    """
    check_mask: i64 = i64(0) if may_be_slow else i64(QUICK_MOVES_PER_CHECK - 1)
    # Unlike a list, a vec needs no type check at each move.
    players = vec[SeatedBot]([SeatedBot(bots[at], state, at, seed) for at in range(len(bots))])
    steps: i64 = 0
    while not (state.over or state.is_endless) and steps < cap:
        mover = players[state.to_move]
        # `ask` would give the same random move, by a longer chain of reads.
        action = state.random_action(mover.dice) if mover.is_random else ask(mover.bot, mover.seat)
        state.apply(action)
        steps += 1
        if steps & check_mask == 0:
            allow_interrupt()
    return steps


def play_games(
    rules: Rules, bots: list[Bot], seed: Seed, first: i64, end: i64, cap: i64
) -> Results:
    """Play the games numbered from `first` up to `end`. Each depends on its number alone."""
    results = Results()
    may_be_slow = end - first == 1  # callers ask for one game until they know that games are quick
    for number in range(first, end):
        game_seed = seed.game(number)
        state = rules.start(game_seed)
        results.add(state, play_out(state, bots, game_seed, cap, may_be_slow))
    return results
