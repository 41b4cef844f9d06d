"""Checks that a seat learns nothing beyond what it has seen.

They compare views with guesses, so they cannot find a secret that both give away. For that, a
game needs its own test of two matches that differ only in the secret.
"""

from collections.abc import Iterator

from wartable.engine.contract import NOBODY, Event, State, apply_with_events, seen_by
from wartable.engine.dice import Seed
from wartable.testing.trial import Trial, play_on

LEAST_SEED_DIGITS = 10  # a shorter seed could turn up in a view by chance
POSITIONS = 40  # the first ones, where most games deal and set up; after them, every tenth
OTHER_MOVES = 4
OTHER_ROLLS = 8
OTHER_STARTS = 40
MOST_STARTS = 1_000  # if none of the first look alike. Enough for three cards face up

World = tuple[State, list[Event]]  # a position, and the events that led to it


def seed_is_never_shown(trial: Trial) -> None:
    seed = str(trial.seed)
    if len(seed) < LEAST_SEED_DIGITS:
        seed_is_never_shown(Trial(trial.game, trial.options, steps=trial.steps))
        return
    for step, state in trial.positions():
        views = [state.view(viewer) for viewer in trial.viewers]
        trial.require(seed not in repr(views), step, "a view holds the seed")
    for step, event in trial.events():
        trial.require(seed not in repr(event), step, "an event holds the seed")


def guesses_agree_with_the_view(trial: Trial) -> None:
    for step, state in trial.positions():
        before, dice = trial.snapshot(state), trial.dice(step)
        for seat in trial.viewers:
            guess = state.guess(seat, dice)
            same = guess.view(seat) == state.view(seat) and guess.to_move == state.to_move
            trial.require(same, step, f"seat {seat} can tell a guess from the game")
            if seat == state.to_move and not state.over:
                trial.require(guess.legal() == state.legal(), step, "a guess has other moves")
            play_on(guess, dice, 3)
        trial.require(trial.snapshot(state) == before, step, "guessing changed the game")


def guesses_depend_only_on_what_was_seen(trial: Trial) -> None:
    """A game and a guess at it differ only in secrets, so a guess at each must be the same."""
    for step, state in trial.positions():
        for seat in trial.viewers:
            worlds = (state, state.guess(seat, trial.dice(2 * step + 1)))
            futures = []
            for world in worlds:
                dice = trial.dice(2 * step)
                guess = world.guess(seat, dice)
                futures.append(
                    (trial.snapshot(guess), play_on(guess, dice, 3), trial.snapshot(guess))
                )
            trial.require(futures[0] == futures[1], step, f"a guess tells seat {seat} a secret")


def guesses_keep_nothing_unseen(trial: Trial) -> None:
    """Finds what a game hides from a seat but leaves in its guess, where the expert would use it.

    It makes pairs of games that differ in one move or in chance. If a seat is shown the same of
    both, its guesses at them must be the same too.
    """
    if not _compare(trial, 0, _starts(trial, OTHER_STARTS), None):
        _compare(trial, 0, _starts(trial, MOST_STARTS), None)
    for step, state in trial.positions():
        if step < len(trial.actions) and (step < POSITIONS or step % 10 == 0):
            _compare(trial, step + 1, list(_after_other_moves(trial, step, state)), state.to_move)
            _compare(trial, step + 1, list(_after_other_rolls(trial, step, state)), None)


def _starts(trial: Trial, count: int) -> list[World]:
    return [(trial.rules.start(Seed.of(trial.seed).game(number)), []) for number in range(count)]


def _after_other_moves(trial: Trial, step: int, state: State) -> Iterator[World]:
    legal = state.legal()
    trial.dice(step).shuffle(legal)
    return (_after(state.copy(), action) for action in legal[:OTHER_MOVES])


def _after_other_rolls(trial: Trial, step: int, state: State) -> Iterator[World]:
    for number in range(OTHER_ROLLS):
        twin = state.copy()
        twin.dice = trial.dice(number)
        yield _after(twin, trial.actions[step])
        if twin.dice.lane() == trial.dice(number).lane():  # the move has no chance in it
            return


def _after(state: State, action: int) -> World:
    return state, apply_with_events(state, action)


def _compare(trial: Trial, step: int, worlds: list[World], chooser: int | None) -> bool:
    """Returns whether any two worlds looked alike. The chooser knows which one it chose."""
    seats, any_alike = trial.rules.seats, False
    for seat in [*range(seats), NOBODY] if seats > 1 else [0]:
        alike: dict[str, State] = {}
        for state, events in worlds:
            if seat == chooser or state.over:
                continue
            legal = state.legal() if state.to_move == seat else None
            sight = repr((state.view(seat), seen_by(seat, events), state.to_move, legal))
            if (first := alike.setdefault(sight, state)) is not state:
                any_alike = True
                one, other = (world.guess(seat, trial.dice(step)) for world in (first, state))
                if one.fingerprint() != other.fingerprint():
                    trial.require(False, step, _fault(seat, one, other))
    return any_alike


def _fault(seat: int, one: State, other: State) -> str:
    kept = []
    for name, value in getattr(other, "__dict__", {}).items():
        mixed = one.copy()
        setattr(mixed, name, value)
        if mixed.fingerprint() != one.fingerprint():
            kept.append(f"`{name}`")
    who = "a spectator" if seat == NOBODY else f"seat {seat}"
    return (
        f"{who} cannot see {' or '.join(kept) or 'a part of the position'}, but its guess keeps "
        "it, so the expert would peek. Show it in the view or an event, or else keep it in a "
        "Secret, a Deck or a Sealed, or replace it in `redraw_secrets`"
    )
