"""Checks of a game as people and bots meet it: through a match, and its advice."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import isfinite
from typing import Any

from wartable.analysis.review import review
from wartable.engine.advice import advice_dice
from wartable.engine.analyst import analyst_for
from wartable.engine.bots import Bot, Seat
from wartable.engine.dice import Seed
from wartable.engine.errors import IllegalMove
from wartable.engine.game import Player
from wartable.engine.match import Match
from wartable.engine.playout import play_out
from wartable.engine.saves import dumps, loading
from wartable.engine.work import completed
from wartable.testing.trial import Trial

JUNK: tuple[Any, ...] = ("", "no such move", "reroll 1", "resign 0", 0, -1, 2**64, 1.5, None, [])
POSITIONS = 8  # advice is much slower than a move, so it is sampled
REVIEWED_MOVES = 12
SEARCHED = 2  # in place of either, where the generic search gives the advice


def illegal_moves_are_refused(trial: Trial) -> None:
    for step, match in _stages(trial):
        before, legal = (dumps(match), _visible(match)), set(match.legal())
        for move in (*JUNK, *trial.rules.actions):
            is_legal = isinstance(move, str) and move in legal
            if not (is_legal or _refuses(partial(match.play, move))):
                trial.require(False, step, f"the illegal move {move!r} was accepted")
        trial.require((dumps(match), _visible(match)) == before, step, "a refusal changed the game")


def illegal_bots_are_refused(trial: Trial) -> None:
    state, count = trial.start(), len(trial.rules.actions)
    before, legal = trial.snapshot(state), state.legal()
    forbidden = [action for action in range(count) if action not in legal]
    for action in (-1, -count, count, 2**31, 2**63 - 1, *forbidden[:3]):
        bots: list[Bot] = [_FixedBot(action)] * trial.rules.seats
        refused = _refuses(partial(play_out, state, bots, Seed.of(trial.seed), 1))
        trial.require(refused, 0, f"a bot played the illegal action {action}")
        trial.require(trial.snapshot(state) == before, 0, "a refusal changed the game")
        game = replace(trial.game, bots={"fixed": Player("", partial(_FixedBot, action))})
        refused = _refuses(partial(Match(game, trial.options, trial.seed).bot_move, "fixed"))
        trial.require(refused, 0, f"a bot proposed the illegal action {action}")


def undo_and_redo_are_exact(trial: Trial) -> None:
    match = trial.match()
    seen, told = [_visible(match)], []
    for step, move in enumerate(trial.moves_for(match)):
        told.append(match.play(move))
        seen.append(_visible(match))
        match.undo()
        trial.require(_visible(match) == seen[-2], step, "undo led somewhere else")
        same = (match.play(move), _visible(match)) == (told[-1], seen[-1])
        trial.require(same, step, "the same move had another result after undo")
    for step in reversed(range(len(told))):
        match.undo()
        trial.require(_visible(match) == seen[step], step, "a run of undos led somewhere else")
    for step, events in enumerate(told):
        same = (match.redo(), _visible(match)) == (events, seen[step + 1])
        trial.require(same, step, "redo did not repeat what happened")


def records_are_exact(trial: Trial) -> None:
    for step, match in _stages(trial):
        record, visible = dumps(match), _visible(match)
        loaded = completed(loading(record, trial.game))
        same = (dumps(loaded), _visible(loaded)) == (record, visible)
        trial.require(same, step, "a load differs")
        if step > 0:
            loaded.undo()
            loaded = completed(loading(dumps(loaded), trial.game))
            loaded.redo()
            trial.require(_visible(loaded) == visible, step, "redo differs after a load")


def bots_play_legally(trial: Trial) -> None:
    for player in [one for one in trial.game.players if one not in trial.game.ladder[2:]]:
        match = trial.match()
        is_generic = player == "expert" and player not in trial.game.bots  # it is slow
        for step in range(1 if is_generic else trial.steps):
            if match.outcome is not None:
                break
            before = dumps(match)
            try:
                move = match.bot_move(player)
            except IllegalMove as error:
                trial.require(False, step, f"{player} is at fault: {str(error).rstrip('.')}")
            trial.require(match.bot_move(player) == move, step, f"{player} is not repeatable")
            trial.require(dumps(match) == before, step, f"asking {player} changed the game")
            match.play(move)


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


class _FixedBot(Bot):
    def __init__(self, action: int) -> None:
        self.action = action

    def choose(self, seat: Seat) -> int:
        return self.action


def _stages(trial: Trial) -> Iterator[tuple[int, Match]]:
    match = trial.match()
    yield 0, match
    for step, move in enumerate(trial.moves_for(match), start=1):
        match.play(move)
        yield step, match


def _visible(match: Match) -> str:
    views = [match.view(seat) for seat in (None, *range(match.seats))]
    return repr((match.to_move, match.outcome, views))


def _refuses(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except IllegalMove:
        return True
    return False
