"""One random game to run checks on, and ways to compare its positions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from wartable.engine.contract import NOBODY, Event, Rules, State, apply_with_events
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.errors import DeadEnd
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.engine.options import Options

SEED = 0xC0FFEE_5EED_F00D_77
STEPS = 300


class Nonconformance(AssertionError):
    """A game breaks the contract. The message says how, and after how many actions."""


@dataclass(frozen=True)
class Trial:
    game: Game
    options: Options
    seed: int = SEED
    steps: int = STEPS

    @cached_property
    def rules(self) -> Rules:
        return self.game.rules_for(self.options)

    @cached_property
    def actions(self) -> list[int]:
        return play_on(self.start(), self.dice(0), self.steps)

    @property
    def moves(self) -> list[str]:
        return [self.rules.actions[action] for action in self.actions]

    @property
    def viewers(self) -> range:
        """A spectator, then each seat."""
        return range(NOBODY, self.rules.seats)

    @property
    def has_own_advice(self) -> bool:
        """If not, the generic search gives advice. That is slow, so it is checked only briefly."""
        return "expert" in self.game.bots or self.game.part("analysis") is not None

    def start(self) -> State:
        return self.rules.start(Seed.of(self.seed))

    def match(self) -> Match:
        return Match(self.game, self.options, self.seed)

    def moves_for(self, match: Match) -> Iterator[str]:
        """The moves, for as long as `max_turns` lets the match take them."""
        return takewhile(lambda _: match.outcome is None, self.moves)

    def dice(self, number: int) -> Dice:
        return Seed.of(self.seed).dice(BOTS, number)

    def positions(self) -> Iterator[tuple[int, State]]:
        """One state as it passes through the game, from the start to the last position."""
        state = self.start()
        yield 0, state
        for step, action in enumerate(self.actions, start=1):
            state.apply(action)
            yield step, state

    def events(self) -> Iterator[tuple[int, Event]]:
        state = self.start()
        for step, action in enumerate(self.actions, start=1):
            yield from ((step, event) for event in apply_with_events(state, action))

    def snapshot(self, state: State) -> str:
        """All that can be learned of a position, secrets included, frozen as text."""
        progress = (state.to_move, state.over, state.winner, state.dice.lanes())
        views = [state.view(viewer) for viewer in self.viewers]
        return repr((progress, state.fingerprint(), state.metrics(), views))

    def require(self, holds: bool, step: int, fault: str) -> None:
        if not holds:
            raise Nonconformance(
                f"{self.game.title}, seed {self.seed}, after {step} actions: {fault}."
            )


def play_on(state: State, dice: Dice, steps: int) -> list[int]:
    """Play at random. Most moves avoid the game's `random_action`, which may skip some actions."""
    actions: list[int] = []
    with suppress(DeadEnd):  # the first check reports it
        while not state.over and len(actions) < steps:
            own = dice.below(4) == 0
            action = state.random_action(dice) if own else State.random_action(state, dice)
            state.apply(action)
            actions.append(action)
    return actions
