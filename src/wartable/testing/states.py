"""Checks of a game's rules, used directly and not through a match."""

import json
from numbers import Real

from wartable.engine.contract import Event, winner_code, winners_in
from wartable.engine.dice import Seed
from wartable.testing.trial import Trial, play_on


def legal_actions_are_those_without_objection(trial: Trial) -> None:
    names = trial.rules.actions
    trial.require(len(set(names)) == len(names), 0, "two actions share a name")
    dice = trial.dice(1)
    for step, state in trial.positions():
        if state.over:
            break
        before, legal = trial.snapshot(state), state.legal()
        allowed = [action for action in range(len(names)) if state.objection(action) is None]
        trial.require(sorted(legal) == allowed, step, "`legal` and `objection` disagree")
        trial.require(bool(legal), step, "the game goes on with no legal action")
        trial.require(state.random_action(dice) in legal, step, "`random_action` is illegal")
        trial.require(trial.snapshot(state) == before, step, "asking what is legal changed it")
        for action in {legal[0], legal[-1], legal[dice.below(len(legal))]}:
            after = state.copy()
            after.apply(action)
            seats = trial.viewers
            trial.require(after.to_move in seats[1:], step, f"{names[action]} leaves no mover")
            is_known = after.winner == winner_code({*winners_in(after.winner)} & {*seats})
            trial.require(is_known, step, f"{names[action]} gives a strange winner")


def scores_and_metrics_are_numbers(trial: Trial) -> None:
    """Play would accept other types, but compiled simulations would stop at them."""
    names = list(trial.game.metrics)
    for step, state in trial.positions():
        values = state.metrics()
        trial.require(
            isinstance(values, list)
            and len(values) == len(names)
            and all(isinstance(value, Real) for value in values),
            step,
            "`metrics()` must return a list with a number for each name in the Game's "
            f"metrics, {names}, but it returned {values!r}",
        )
        for score in map(state.score, range(state.seats)):
            trial.require(isinstance(score, int), step, f"the score {score!r} is not an int")


def same_seed_gives_same_game(trial: Trial) -> None:
    # The first game has used the shared rules by now; the twin's are new.
    trial.require(len(trial.actions) > 0, 0, "the game is over before it starts")
    twin = trial.game.new_rules(trial.options).start(Seed.of(trial.seed))
    for step, state in trial.positions():
        if step > 0:
            twin.apply(trial.actions[step - 1])
        same = trial.snapshot(twin) == trial.snapshot(state)
        trial.require(same, step, "one seed gave two games")


def copies_are_independent(trial: Trial) -> None:
    follower = trial.start()
    for step, state in trial.positions():
        before, copy = trial.snapshot(state), state.copy()
        trial.require(trial.snapshot(copy) == before, step, "a copy differs from its original")
        play_on(copy, trial.dice(step), 5)
        trial.require(trial.snapshot(state) == before, step, "playing a copy changed its original")
        if step > 0:
            follower = follower.copy()
            follower.apply(trial.actions[step - 1])
        trial.require(trial.snapshot(follower) == before, step, "a copy plays on differently")


def events_change_nothing(trial: Trial) -> None:
    with_events = trial.start()
    events: list[Event] = []
    with_events.events = events
    for step, state in trial.positions():
        if step > 0:
            with_events.apply(trial.actions[step - 1])
        same = trial.snapshot(with_events) == trial.snapshot(state)
        trial.require(same, step, "the game differs when events are on")
        _clear_deeply(events)  # as a careless listener might


def views_and_events_are_plain_data(trial: Trial) -> None:
    for step, state in trial.positions():
        before = trial.snapshot(state)
        for viewer in trial.viewers:
            view = state.view(viewer)
            trial.require(_is_json(view), step, f"the view of seat {viewer} is not JSON data")
            _clear_deeply(view)
        trial.require(trial.snapshot(state) == before, step, "editing a view changed the game")
    for step, event in trial.events():
        trial.require(_is_json(event), step, f"the event {event['kind']} is not JSON data")


def every_event_narrates(trial: Trial) -> None:
    names = trial.game.seat_names[: trial.rules.seats]
    for step, event in trial.events():
        words = trial.game.tell(event, names)
        trial.require(bool(words.strip()), step, f"the event {event['kind']} has no words")


def _is_json(data: object) -> bool:
    try:
        return bool(json.loads(json.dumps(data, allow_nan=False)) == data)
    except (TypeError, ValueError):
        return False


def _clear_deeply(data: object) -> None:
    if isinstance(data, dict | list):
        for entry in list(data.values() if isinstance(data, dict) else data):
            _clear_deeply(entry)
        data.clear()
