"""Calls a player's Python function, giving it by name only what it asks for."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from wartable.engine.bots import Bot, Seat
from wartable.engine.calling import Call, NotOffered
from wartable.engine.errors import BadInput, IllegalMove, quoted

if TYPE_CHECKING:
    from wartable.engine.match import Match

Chooser = Callable[..., str]

# How to make each value, from the match, the mover and the legal moves.
_OFFERED: dict[str, Callable[["Match", int, list[str]], object]] = {
    "view": lambda match, seat, _: match.view(seat),
    "legal": lambda _, __, legal: legal.copy(),
    "events": lambda match, seat, _: match.events_since_choice(seat),
    "seat": lambda _, seat, __: seat,
    "seats": lambda match, *_: match.seats,
    "game": lambda match, *_: match.game.name,
    "options": lambda match, *_: match.game.open_options(match.options),
    "observation": lambda match, seat, _: match.observation(seat).tolist(),
    "actions": lambda match, *_: match.rules.actions.copy(),
    "guess": lambda match, seat, _: partial(match.guess, seat),
}
_OFFERED_NAMES = tuple(_OFFERED)

_calls: WeakKeyDictionary[Chooser, dict[tuple[str, ...], Call]] = WeakKeyDictionary()


class FunctionBot(Bot):
    """A function in one of a match's seats, for `Match.play_out`."""

    def __init__(self, function: Chooser, match: "Match") -> None:
        self._function, self._match = function, match

    def choose(self, seat: Seat) -> int:
        return self._match.rules.numbers[ask_function(self._function, self._match)]


def ask_function(function: Chooser, match: "Match") -> str:
    """The function's move. As with a bot's file, it is not asked when there is only one."""
    seat, legal = match.to_move, match.legal()
    if len(legal) == 1:
        return legal[0]
    call = _call_of(function, _OFFERED_NAMES)
    action = call(function, {name: _OFFERED[name](match, seat, legal) for name in call.names})
    if not isinstance(action, str) or action not in legal:
        fault = f"The function answered {quoted(action)}, which is not a legal move."
        advice = f" Return a move's name from `legal`, such as {quoted(legal[0])}."
        raise IllegalMove(fault if isinstance(action, str) else fault + advice)
    return str(action)


def call_by_name(function: Chooser, offered: Mapping[str, Callable[[], object]]) -> object:
    """Each offered value is made only if the function takes it."""
    call = _call_of(function, tuple(offered))
    return call(function, {name: offered[name]() for name in call.names})


def _call_of(function: Chooser, offered: tuple[str, ...]) -> Call:
    try:
        calls = _calls.get(function) or _calls.setdefault(function, {})  # the first is quicker
    except TypeError:  # it has no hash, or allows no weak reference
        calls = {}
    if offered not in calls:
        try:
            calls[offered] = Call(function, offered)
        except NotOffered as name:
            raise BadInput(
                f"A player's function cannot take {quoted(str(name))}. "
                f"It may take any of: {', '.join(offered)}."
            ) from None
    return calls[offered]
