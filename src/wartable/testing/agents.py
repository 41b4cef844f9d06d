"""Checks of what learning agents are given, and of the shortcuts that an encoding takes."""

import json
from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from librt.vecs import vec
from mypy_extensions import i32

from wartable.encoding.base import NOT_FORCED, Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.encoding.observer import Observer
from wartable.engine.contract import State
from wartable.engine.errors import BadInput, quoted
from wartable.engine.view_parts import is_board, is_cards
from wartable.testing.trial import Trial

MOST_GAMES = 40  # that are played to find two views with one observation


def every_position_can_be_observed(trial: Trial) -> None:
    step = 0
    try:
        observer = Observer(trial.game, trial.rules, False, "float32")
        for step, state in trial.positions():  # noqa: B007 (a failure reports it)
            for seat in range(trial.rules.seats):
                observer.observe(state, seat)
    except Exception as error:  # an environment would stop on any
        cause = str(error).rstrip(".") if isinstance(error, BadInput) else repr(error)
        trial.require(False, step, f"a learning environment would fail. {cause}")


def views_that_differ_give_observations_that_differ(trial: Trial) -> None:
    """Key by key, since whole views seldom repeat. A game's own encoding may sum a view up."""
    observer = Observer(trial.game, trial.rules, False, "float32")
    if observer.encoding.spelling is None:
        return
    parts = {one.name: slice(one.start, one.start + one.length) for one in observer.encoding.parts}
    has_deck = bool(getattr(trial.start(), "names_of_cards", list)())
    seen: dict[tuple[str, bytes], Any] = {}
    keys, steps = trial.start().view(0).keys(), trial.steps
    for number in range(MOST_GAMES):
        game = replace(trial, seed=trial.seed ^ number, steps=steps)
        for step, state in game.positions():
            for seat in range(state.seats):
                view, numbers = state.view(seat), observer.observe(state, seat)
                for name, value in view.items():
                    shown = numbers[parts[name]].tobytes() if name in keys & parts.keys() else b""
                    meant = _meant(value, has_deck)
                    # A key that the first view lacks is not observed at all.
                    other = seen.setdefault((name, shown), meant if name in keys else "absent")
                    if other != meant:
                        both = " and ".join(quoted(json.dumps(one), 80) for one in (other, meant))
                        fault = f"a learning agent cannot tell the view's {name} apart: {both}"
                        game.require(False, step, fault)
        if (steps := steps - len(game.actions)) <= 0:
            break


def _meant(value: Any, has_deck: bool) -> Any:
    """What an observation promises to keep, apart from the boards, which become planes."""
    if is_board(value):
        return "a board"
    if has_deck and is_cards(value):  # of two equal cards, only the upper one's place is given
        cards = value["cards"]
        places = {card: place for place, card in enumerate(cards) if card}
        return {card: [count, places.get(card)] for card, count in Counter(cards).items()}
    if isinstance(value, Mapping):
        return {key: _meant(entry, has_deck) for key, entry in value.items()}
    if isinstance(value, list):
        return [_meant(entry, has_deck) for entry in value]
    return array("f", [value])[0] if isinstance(value, float) else value


def an_encoding_agrees_with_the_rules(trial: Trial) -> None:
    if (module := trial.game.part("encoding")) is None:
        return
    encoding: Encoding = module.ENCODING(trial.rules)
    actions = vec[i32](trial.actions)
    last_moves: dict[int, tuple[int, ObservationBuffer]] = {}  # by seat
    for step, state in trial.positions():
        if state.over:
            break
        seat, legal, fresh = state.to_move, state.legal(), _written(encoding, state)
        marked = [action for action, mark in enumerate(fresh.masks) if mark]
        trial.require(marked == sorted(legal), step, "the mask is wrong")
        forced = legal[0] if len(legal) == 1 else NOT_FORCED
        trial.require(encoding.forced_action(state) == forced, step, "`forced_action` is wrong")
        if encoding.can_update and seat in last_moves:
            first, kept = last_moves[seat]
            encoding.update(state, seat, kept, actions, first, step)
            is_same = [*kept.cells, *kept.masks] == [*fresh.cells, *fresh.masks]
            trial.require(is_same, step, "`update` leaves something stale")
        last_moves[seat] = step, fresh


def _written(encoding: Encoding, state: State) -> ObservationBuffer:
    buffer = encoding.buffer(1, False)
    for action in range(state.action_count):  # `mark_legal` must write its zeros too
        buffer.allow(action, True)
    encoding.observe(state, state.to_move, buffer)
    encoding.mark_legal(state, buffer)
    return buffer
