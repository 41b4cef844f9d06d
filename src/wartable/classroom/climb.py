"""A student's own run at a rubric's goals, for `bot try` and the bot page.

It measures as grading does, but stops sooner. The static site imports this.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import Any

from wartable.classroom.goals import LOOKS, Attempt, GoalGame, play_goal, requirement
from wartable.classroom.rubric import Rubric, general_rubric, total
from wartable.engine.game import Game
from wartable.engine.options import Options
from wartable.play.controllers import Controller, SimulatedController
from wartable.play.loop import play_in_turn

USUAL_GAMES = 100  # for a goal, at most
MOST_STUCK = 3  # a capped game is long, so a bot that goes round in circles is stopped early


class Climb:
    """`player` makes the bot for the game with that number.

    With `options` other than the rubric's, the results are practice, and there is no mark.
    """

    def __init__(
        self,
        player: Callable[[int], Controller],
        game: Game,
        rubric: Rubric,
        seed: int = 1,
        games: int = USUAL_GAMES,
        options: Options | None = None,
    ) -> None:
        options = rubric.options if options is None else options
        seats = game.rules_for(options).seats
        self.has_own_rules = options != rubric.options
        if seats != game.rules_for(rubric.options).seats:
            rubric = general_rubric(game, options)
        self.game, self.rubric = game, replace(rubric, options=options)
        self.attempts = [Attempt(goal, seats) for goal in rubric.goals]
        self.stopped: str | None = None  # "forfeited" or "capped", if that ended the run early
        self._player, self._seed, self._games = player, seed, games
        self._done = 0  # goals
        self._stuck = 0
        self._first_scores: list[int] = []
        self._zeros: Counter[str] = Counter()

    @property
    def games(self) -> int:
        return sum(attempt.games for attempt in self.attempts)

    @property
    def finished(self) -> list[Attempt]:
        """The goals that have a verdict so far."""
        return self.attempts[: self._done]

    def play(self) -> Iterator[GoalGame]:
        """Yields after each game. A forfeit ends the run, and so do mostly capped games."""
        for attempt in self.attempts:
            games = play_goal(attempt, self._player, self.game, self.rubric, self._seed)
            for one in islice(games, self._games):
                self._note(one)
                yield one
                if self.stopped:
                    return

    def _note(self, one: GoalGame) -> None:
        attempt = one.attempt
        if attempt.seats == 1 and attempt is self.attempts[0] and one.number <= LOOKS[0]:
            self._first_scores.append(one.score)
        if reason := one.why_zero:
            self._zeros[reason] += 1
        self._stuck += one.is_stuck
        if one.played.forfeit:
            self.stopped = "forfeited"
        elif self._stuck >= MOST_STUCK and 2 * self._stuck > self.games:
            self.stopped = "capped"
        is_cut_short = self.stopped and not attempt.is_over
        self._done += not is_cut_short and (attempt.is_over or one.number == self._games)

    def goals(self) -> list[dict[str, Any]]:
        return [_goal(one, place < self._done) for place, one in enumerate(self.attempts)]

    def report(self, with_scores: bool = True) -> dict[str, Any]:
        """As JSON data, at any point of the run. docs/bots.md describes it."""
        is_whole = self._done == len(self.attempts)
        has_mark = is_whole and not self.has_own_rules
        missed = [one.goal.name for one in self.finished if not one.is_met]
        return {
            "game": self.game.name,
            "rubric_rules": not self.has_own_rules,
            "goals": self.goals(),
            "mark": total([one.points for one in self.attempts]) if has_mark else None,
            "out_of": self.rubric.points,
            "next_goal": missed[0] if missed else None,
            "stopped": self.stopped,
            "games": self.games,
            "zeros": dict(self._zeros),
            "scores": self._scores if with_scores and (is_whole or self.stopped) else None,
        }

    @cached_property
    def _scores(self) -> dict[str, Any] | None:
        return [None, *self.growing_scores()][-1]

    def growing_scores(self) -> Iterator[dict[str, Any]]:
        """A lone player's mean beside the levels', over one more of its first games each time."""
        terms = (self.game, self.rubric.options, self._seed)
        scores: dict[str, list[int]] = {name: [] for name in self.game.levels.values()}
        for games in range(1, len(self._first_scores) + 1):
            for name, own in scores.items():
                _, played = play_in_turn(SimulatedController(name), name, "", *terms, games - 1)
                own.append(played.scores[0])
            levels = [
                {"level": level, "player": name, "mean": fmean(scores[name])}
                for level, name in self.game.levels.items()
            ]
            yield {"games": games, "mean": fmean(self._first_scores[:games]), "levels": levels}


def _goal(attempt: Attempt, has_verdict: bool) -> dict[str, Any]:
    goal, games = attempt.goal, attempt.games
    return {
        "name": goal.name,
        "requirement": requirement(goal),
        "hint": goal.hint,
        "out_of": goal.points,
        "points": attempt.points if has_verdict else 0,
        "met": attempt.is_met if has_verdict else None,
        "borderline": has_verdict and (not attempt.is_over or attempt.is_borderline),
        "result": attempt.result() if games else "Not played",
        "target": goal.target,
        "measured": attempt.measured if games else None,
        "games": games,
    }
