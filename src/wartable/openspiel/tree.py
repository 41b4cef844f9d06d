"""A game as a tree with chance nodes, which is how OpenSpiel thinks of one.

Rules roll their own dice and never list what could come up. So here chance picks a number, and the
number decides the dice. That happens after each move is chosen, so no search can foresee a roll.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, Self

from msgspec import json

from wartable.engine.contract import Event, Rules, State, apply_with_events, seen_by, winners_in
from wartable.engine.dice import BOTS, PLAY, Seed
from wartable.engine.errors import BadInput, IllegalMove, quoted
from wartable.engine.game import Game
from wartable.engine.options import Options
from wartable.engine.playout import play_at_random
from wartable.engine.registry import find_game

CHANCE_OUTCOMES = 256
SEED_BYTES = 4  # the chance nodes that begin a game
TRIAL_GAMES, TRIAL_MOVES = 200, 20_000  # played at random, to find a win that all seats share


@dataclass(frozen=True)
class Tree:
    game: Game
    options: Options

    @cached_property
    def rules(self) -> Rules:
        return self.game.rules_for(self.options)

    @cached_property
    def is_zero_sum(self) -> bool:
        """Not for a lone player, or if all seats can win together, as far as random play shows."""
        seats, moves_left = self.rules.seats, TRIAL_MOVES
        for number in range(TRIAL_GAMES if seats > 1 and self.game.can_share_wins else 0):
            seed = Seed.of(number)
            state = self.rules.start(seed)
            most = min(moves_left, self.game.cap(self.options))
            moves_left -= play_at_random(state, seed.dice(BOTS, 0), most)
            if len(winners_in(state.winner)) == seats:
                return False
        return seats > 1

    def check_action(self, action: int) -> None:
        if not 0 <= action < len(self.rules.actions):
            raise IllegalMove(f"Actions run from 0 to {len(self.rules.actions) - 1}, not {action}.")

    def action_name(self, action: int) -> str:
        self.check_action(action)
        return self.rules.actions[action]

    def root(self) -> "Node":
        return Node(self, self.game.cap(self.options), (b"",) * self.rules.seats)

    def __reduce__(self) -> tuple[Any, ...]:
        return _stored_tree, (self.game.name, self.game.rules_version, json.encode(self.options))


class Guess(NamedTuple):
    """A step from a position to another that the seat cannot tell from it."""

    seat: int
    seed: int


Step = int | Guess


@dataclass(frozen=True)
class Node:
    """A node never changes, so OpenSpiel's clones can share it."""

    tree: Tree
    moves_left: int
    memories: tuple[bytes, ...]  # by seat, a digest of all that it has seen and done
    seed: bytes = b""
    state: State | None = None  # None until the seed is complete
    waiting: int | None = None  # a move that is chosen, and waits for its dice
    path: tuple[Any, ...] = ()  # the way here, as a linked list: the earlier path, and a step

    @property
    def is_chance(self) -> bool:
        return self.state is None or self.waiting is not None

    @property
    def is_over(self) -> bool:
        state = self.state
        return state is not None and (state.over or state.is_endless or self.moves_left == 0)

    def returns(self) -> list[float]:
        """A lone player's score. Else the winners share 1 and the others -1, if that can be."""
        seats = len(self.memories)
        if self.state is None or not self.is_over:
            return [0.0] * seats
        if seats == 1:
            return [float(self.state.score(0))]
        winners = winners_in(self.state.winner)
        if winners and not self.tree.is_zero_sum:
            return [1.0 if seat in winners else -1.0 for seat in range(seats)]
        if len(winners) in (0, seats):
            return [0.0] * seats
        gain, loss = 1 / len(winners), -1 / (seats - len(winners))
        return [gain if seat in winners else loss for seat in range(seats)]

    def view_text(self, seat: int) -> str:
        return "" if self.state is None else json.encode(self.state.view(seat)).decode()

    def after(self, step: Step) -> "Node":
        if isinstance(step, Guess):
            changes = self._guess(step)
        elif self.is_chance:
            changes = self._chance(step)
        else:
            changes = self._choose(step)
        return replace(self, path=(self.path, step), **changes)

    def _chance(self, outcome: int) -> dict[str, Any]:
        if not 0 <= outcome < CHANCE_OUTCOMES:
            raise IllegalMove(f"Chance picks from 0 to {CHANCE_OUTCOMES - 1}, not {outcome}.")
        if self.state is None or self.waiting is None:
            seed = self.seed + bytes([outcome])
            if len(seed) < SEED_BYTES:
                return {"seed": seed}
            return {"seed": seed, "state": self.tree.rules.start(Seed.of(int.from_bytes(seed)))}
        state = self.state.copy()
        # The new dice depend on the old too, so every chance node offers a different sample.
        state.dice.take_after(Seed(state.dice.lane(), state.dice.lane()).dice(PLAY, outcome))
        return self._moved(state, apply_with_events(state, self.waiting), self.memories)

    def _choose(self, action: int) -> dict[str, Any]:
        before = self.state
        assert before is not None
        if self.is_over:
            raise IllegalMove("The game is over.")
        self.tree.check_action(action)
        if (objection := before.objection(action)) is not None:
            raise IllegalMove(objection)
        mover, memories = before.to_move, list(self.memories)
        memories[mover] = _remember(memories[mover], [[before.view(mover), action]])
        trial = before.copy()
        events = apply_with_events(trial, action)
        if trial.dice.lanes() != before.dice.lanes():  # the move rolls dice
            return {"waiting": action, "memories": tuple(memories)}
        return self._moved(trial, events, memories)

    def _moved(
        self, state: State, events: list[Event], memories: Iterable[bytes]
    ) -> dict[str, Any]:
        told = tuple(_remember(one, seen_by(seat, events)) for seat, one in enumerate(memories))
        return {
            "state": state,
            "memories": told,
            "waiting": None,
            "moves_left": self.moves_left - 1,
        }

    def _guess(self, guess: Guess) -> dict[str, Any]:
        seats = range(len(self.memories))
        if guess.seat not in seats:
            raise BadInput(
                f"There is no seat {quoted(guess.seat)}: they run from 0 to {seats[-1]}."
            )
        if self.state is None or self.is_chance:
            raise BadInput("A chance node cannot be resampled. Apply one of its outcomes first.")
        return {
            "state": self.state.guess(guess.seat, Seed.of(guess.seed).dice(BOTS, 0)),
            # What the others remember is as secret as what they hold.
            "memories": tuple(self.memories[seat] if seat == guess.seat else b"" for seat in seats),
            "seed": b"",
        }

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A compiled state does not pickle, so this stores the steps that led to it."""
        steps, path = [], self.path
        while path:
            path, step = path
            steps.append(step)
        return _stored_node, (self.tree, steps[::-1])


def _remember(memory: bytes, facts: Iterable[object]) -> bytes:
    for fact in facts:
        memory = blake2b(memory + json.encode(fact), digest_size=12).digest()
    return memory


def _stored_tree(name: str, rules_version: int, options: bytes) -> Tree:
    game = find_game(name).at_version(rules_version)
    return Tree(game, json.decode(options, type=game.options))


def _stored_node(tree: Tree, steps: list[Step]) -> Node:
    node = tree.root()
    for step in steps:
        node = node.after(step)
    return node
