# mypyc: compile
"""What a game's rules provide. Undo, records, bots and front ends are built on this alone."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from wartable.engine.dice import Dice, Seed
from wartable.engine.errors import BadInput, DeadEnd, quoted

# As a winner: a draw or a lone player's loss. As a viewer: a spectator.
NOBODY: Final = -1

MOST_SEATS: Final = 8

QUICK_DRAWS: Final = 4  # the fewest random draws before it pays to remember the refused actions

# Views and events are plain JSON data, the same for Python, the page and an outside bot.
View = Mapping[str, Any]
Event = dict[str, Any]


def winner_code(seats: Iterable[int]) -> int:
    """Any winners as one number: NOBODY, a seat, or for several, minus the sum of their bits.

    States, digests and tallies hold this number. It is -3 or less for a shared win.
    """
    winners = set(seats)
    if len(winners) > 1:
        return -sum([1 << seat for seat in winners])
    return winners.pop() if winners else NOBODY


def is_shared(code: i64) -> bool:
    return code <= -3


def is_winner(seat: i64, code: i64) -> bool:
    return seat >= 0 and (-code >> seat) & 1 == 1 if is_shared(code) else seat == code != NOBODY


def winners_in(code: i64) -> tuple[int, ...]:
    return tuple([seat for seat in range(MOST_SEATS) if is_winner(seat, code)])


@mypyc_attr(allow_interpreted_subclasses=True)
class Rules:
    """A game under one set of options. It is made once and shared by every state."""

    def __init__(self, seats: int, actions: list[str], actions_per_turn: int = 1) -> None:
        if not 1 <= seats <= MOST_SEATS:
            raise BadInput(f"A game has 1 to {MOST_SEATS} seats, not {seats}.")
        self.seats = seats
        self.actions = actions  # an action is an index into these names
        self.numbers = {name: number for number, name in enumerate(actions)}
        self.actions_per_turn = actions_per_turn

    def start(self, seed: Seed) -> "State":
        raise NotImplementedError


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """A position, secrets and dice included. Only the engine holds the real one."""

    def __init__(self, rules: Rules, dice: Dice) -> None:
        self.seats: i64 = rules.seats
        self.action_count: i64 = len(rules.actions)
        self.dice = dice
        self.to_move: i64 = 0
        self.over = False
        self.winner: i64 = NOBODY  # see `winner_code`
        # Set by rules whose slow moves have stopped getting anywhere. A match then ends as capped.
        self.is_endless = False
        self.events: list[Event] | None = None  # None while nobody listens

    def objection(self, action: i64) -> str | None:
        """Why the mover may not take this action, or None if they may."""
        raise NotImplementedError

    def apply(self, action: i64) -> None:
        """Take an action that is known to be legal."""
        raise NotImplementedError

    def view(self, seat: i64) -> View:
        """All that a seat, or NOBODY, may know, as new data."""
        raise NotImplementedError

    def copy(self) -> "State":
        raise NotImplementedError

    def continues_turn(self) -> bool:
        """Whether the mover is part of the way through a turn of several actions, as in a draft."""
        return False

    def sealed_choices_left(self) -> i64:
        """How many seats, counting the mover, have yet to make a simultaneous secret choice."""
        return 0

    def redraw_secrets(self, seat: i64) -> None:
        """Replace all that the seat has not seen by a draw from the dice. See `guess`."""

    def metrics(self) -> list[int]:
        """The values of the game's metrics, in the order that it names them."""
        return []

    def score(self, seat: i64) -> int:
        """Higher is better."""
        return 1 if is_winner(seat, self.winner) else 0

    def fingerprint(self) -> list[int]:
        """The position as numbers, for a record's digest. Changing it changes the rules version."""
        return self.metrics()

    def legal(self) -> list[int]:
        return [action for action in range(self.action_count) if self.objection(action) is None]

    def random_action(self, dice: Dice) -> i64:
        """The `random` player's move. Drawing until one is legal is quicker than listing them."""
        for _draw in range(self.action_count // 8 + QUICK_DRAWS):  # few of these repeat
            action = dice.below(self.action_count)
            if self.objection(action) is None:
                return action
        return _draw_among_few(self, dice)

    def guess(self, seat: i64, dice: Dice) -> "State":
        """A whole position that agrees with what the seat has seen, and depends on nothing else."""
        guess = self.copy()
        guess.dice = dice.fork()
        guess.redraw_secrets(seat)
        return guess

    def finish(self, winner: object) -> None:
        """End the game. The winner is a seat, a list of the seats that share the win, or NOBODY."""
        if isinstance(winner, int) and NOBODY <= winner < int(self.seats):
            self.winner = winner
        else:
            self.winner = _checked_winner(winner, self.seats)
        self.over = True

    def has_won(self, seat: i64) -> bool:
        """Alone or with others. The engine uses `is_winner`, as a game may have this name too."""
        return is_winner(seat, self.winner)

    def resign(self, seat: i64) -> None:
        """End the game. The other seat with the best score wins, unless there is a tie."""
        self.report("resign", seat=seat)
        leaders = [other for other in range(self.seats) if other != seat]
        if len(leaders) > 1:
            best = max([self.score(other) for other in leaders])
            leaders = [other for other in leaders if self.score(other) == best]
        self.finish(leaders[0] if len(leaders) == 1 else NOBODY)

    def report(self, kind: str, **facts: object) -> None:
        """Tell what happened: to everyone, or with `only=seat` to that seat alone.

        Hot rules test `self.events` first, so that bulk runs never build the facts.
        """
        if self.events is not None:
            facts["kind"] = kind
            self.events.append(facts)

    def take_progress(self, original: "State") -> None:
        """For `copy`: copy the fields that this base class owns."""
        self.to_move = original.to_move
        self.over = original.over
        self.winner = original.winner
        self.is_endless = original.is_endless


def _draw_among_few(state: State, dice: Dice) -> i64:
    """Go on drawing, but ask about no action twice: a plug-in's `objection` is slow."""
    left = count = state.action_count
    refused = vec[bool]([False] * count)
    while left > 0:
        action = dice.below_unchecked(count)
        if not refused[action]:
            if state.objection(action) is None:
                return action
            refused[action] = True
            left -= 1
    raise DeadEnd


def _checked_winner(given: Any, seats: int) -> int:
    if isinstance(given, Integral) and int(given) in range(NOBODY, seats):
        return int(given)
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
        given = list(given)
        are_numbers = all(type(one) is not bool and isinstance(one, Integral) for one in given)
        if are_numbers and all(0 <= one < seats for one in given):
            return winner_code([int(one) for one in given])
    raise BadInput(
        f"finish takes a seat from 0 to {seats - 1}, a list of such seats, or NOBODY, "
        f"not {quoted(given)}."
    )


def apply_with_events(state: State, action: i64) -> list[Event]:
    """Take a legal action, and return all its events, secret ones included."""
    events: list[Event] = []
    state.events = events
    state.apply(action)
    state.events = None
    return events


def legal_names(rules: Rules, state: State) -> list[str]:
    names = rules.actions
    return [names[action] for action in state.legal()]


def seen_by(seat: int, events: list[Event]) -> list[Event]:
    if seat == NOBODY:  # a spectator. An event with `only=NOBODY` is hidden from them too
        return [event for event in events if "only" not in event]
    return [event for event in events if event.get("only", seat) == seat]
