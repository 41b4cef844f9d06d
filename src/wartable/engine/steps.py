# mypyc: compile
"""The kinds of step in a match's history, and how a record spells them."""

import re
from collections.abc import Sequence
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from wartable.engine.contract import NOBODY, Rules, State
from wartable.engine.dice import LANE, PLAY, PRACTICE, Seed

REROLL: Final = "reroll"
TRY_AGAIN: Final = "practice"
# The ways in which a seat stops playing. After an abort, nobody has won.
RESIGN: Final = "resign"
TIME_OUT: Final = "timeout"
ABANDON: Final = "abandon"
FORFEIT: Final = "forfeit"
ABORT: Final = "abort"
_WORDS: Final = f"{REROLL}|{TRY_AGAIN} ([0-9])|{RESIGN}|{TIME_OUT}|{ABANDON}|{FORFEIT}|{ABORT}"
_ENGINE_STEP: Final = re.compile(f"({_WORDS}) ([0-9]{{1,10}})")


@mypyc_attr(acyclic=True)
class Step:
    def __init__(self, text: str) -> None:
        self.text: Final = text  # as a record holds it

    def apply(self, state: State, seed: Seed) -> None:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"


@final
@mypyc_attr(acyclic=True)
class Move(Step):
    def __init__(self, rules: Rules, action: i64, before: State) -> None:
        super().__init__(rules.actions[action])
        self.action: Final = action
        self.seat: Final = before.to_move
        self.continues_turn: Final = before.continues_turn()
        self.sealed_choices_left: Final = before.sealed_choices_left()  # counting this one

    def apply(self, state: State, seed: Seed) -> None:
        state.apply(self.action)


class Redraw(Step):
    """It changes only what chance has in store, and is not counted as a move."""


@final
class Reroll(Redraw):
    def __init__(self, rules: Rules, number: i64) -> None:
        super().__init__(_spell(rules, REROLL, number))
        self.number: Final = number

    def apply(self, state: State, seed: Seed) -> None:
        state.dice = seed.dice(PLAY, self.number)


@final
class Practice(Redraw):
    """A practice game begins here. The dice are new, and so is all that the seat has not seen."""

    def __init__(self, rules: Rules, seat: i64, number: i64) -> None:
        super().__init__(_spell(rules, f"{TRY_AGAIN} {seat}", number))
        self.seat: Final = seat
        self.number: Final = number

    def apply(self, state: State, seed: Seed) -> None:
        state.dice = seed.dice(PRACTICE, self.number)
        state.redraw_secrets(self.seat)


@final
class Resignation(Step):
    def __init__(self, rules: Rules, seat: i64, cause: str) -> None:
        super().__init__(_spell(rules, cause, seat))
        self.seat: Final = seat
        self.cause: Final = cause

    def apply(self, state: State, seed: Seed) -> None:
        state.resign(self.seat)
        if self.cause == ABORT:
            state.finish(NOBODY)
        for event in state.events or []:
            if event["kind"] == "resign" and self.cause != RESIGN:
                event["cause"] = self.cause


def read_engine_step(rules: Rules, text: str) -> Step | None:
    """The step that a record's text stands for, unless it names an action."""
    found = None if text in rules.numbers else _ENGINE_STEP.fullmatch(text)
    if found is None:
        return None
    number = int(found[3])
    if found[2]:
        seat = int(found[2])
        return Practice(rules, seat, number) if seat < rules.seats and number <= LANE else None
    if found[1] == REROLL:
        return Reroll(rules, number) if number <= LANE else None
    return Resignation(rules, number, found[1]) if number < rules.seats else None


def count_moves(rules: Rules, texts: Sequence[str]) -> int:
    """How many of a record's steps are not redraws."""
    return len([text for text in texts if not isinstance(read_engine_step(rules, text), Redraw)])


def _spell(rules: Rules, word: str, number: i64) -> str:
    """A game may have an action called `reroll 2`. The engine's step is then `reroll 02`."""
    digits = str(number)
    while f"{word} {digits}" in rules.numbers:
        digits = "0" + digits
    return f"{word} {digits}"


def has_moved(steps: Sequence[Step], seat: int) -> bool:
    return any(isinstance(step, Move) and step.seat == seat for step in steps)
