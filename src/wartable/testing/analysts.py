"""Checks of hints, odds and reviews."""

from itertools import islice
from math import isfinite

from wartable.analysis.review import review
from wartable.engine.advice import advice_dice
from wartable.engine.analyst import analyst_for
from wartable.engine.bots import Seat
from wartable.testing.trial import Trial

POSITIONS = 8  # advice is much slower than a move, so it is sampled
REVIEWED_MOVES = 12
SEARCHED = 2  # in place of either, where the generic search gives the advice


def advice_shows_no_secret_and_changes_nothing(trial: Trial) -> None:
    analyst = analyst_for(trial.game, trial.rules)
    stride = len(trial.actions) // (POSITIONS if trial.has_own_advice else SEARCHED) + 1
    for step, state in trial.positions():
        if step % stride or state.over:
            continue
        before, mover = trial.snapshot(state), state.to_move
        worlds = (state, state.guess(mover, trial.dice(step + 1)))
        hints = [analyst.hint(Seat(world, mover, advice_dice())) for world in worlds]
        odds = [analyst.odds(Seat(world, mover, advice_dice())) for world in worlds]
        action = trial.rules.numbers.get(hints[0].action)
        trial.require(action in state.legal(), step, "a hint is not a legal move")
        trial.require(hints[0] == hints[1], step, "a hint depends on a secret")
        trial.require(odds[0] == odds[1], step, "the odds depend on a secret")
        trial.require(trial.snapshot(state) == before, step, "advice changed the game")


def a_match_can_be_reviewed(trial: Trial) -> None:
    match = trial.match()
    moves = REVIEWED_MOVES if trial.has_own_advice else SEARCHED
    for move in islice(trial.moves_for(match), moves):
        match.play(move)
    for found in review(match, range(match.seats)):
        numbers = [one.lesson.cost for one in found.mistakes]
        numbers += [luck.sigmas() for luck in found.luck]
        is_finite = all(map(isfinite, numbers))
        trial.require(is_finite, match.move_count, "a review has a figure that is not finite")
        for one in found.mistakes:
            position = match.copy()
            position.seek(one.move - 1)
            is_legal = one.lesson.better[0] in position.legal()
            trial.require(is_legal, one.move, "a review's better move is not legal")
