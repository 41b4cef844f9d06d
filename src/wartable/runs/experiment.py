"""The rules, players and seed of a run. With its number, they decide each game."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any

from wartable.config.settings import Settings
from wartable.engine.contract import NOBODY, Rules
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput, quoted, unknown
from wartable.engine.game import OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import Options, changes_of
from wartable.engine.playout import CAPPED, Results, play_games
from wartable.engine.registry import find_game
from wartable.engine.work import completed
from wartable.play.controllers import (
    Controller,
    LocalController,
    SimulatedController,
    controllers_of,
)
from wartable.play.loop import FinishedGame, play_game
from wartable.programs.program import Program
from wartable.runs.crash import Crash
from wartable.runs.functions import Function, seeded_generators
from wartable.submissions.discovery import as_recorded

Steps = tuple[str, ...]  # one game's steps, as a record holds them


@dataclass(frozen=True)
class Experiment:
    name: str
    rules_version: int
    options: Options
    players: tuple[str, ...]
    seed: int
    programs: Mapping[str, Program] = field(default_factory=dict)  # used before a built-in name
    functions: Mapping[str, Function] = field(default_factory=dict)  # so are these
    metrics: Mapping[str, Function] = field(default_factory=dict)  # the caller's own

    @staticmethod
    def of(
        settings: Settings,
        players: Sequence[str],
        seed: int,
        programs: Mapping[str, Program] | None = None,
        functions: Mapping[str, Function] | None = None,
    ) -> "Experiment":
        """A checked experiment. With no players named, every seat gets `random`."""
        game, options = settings.game, settings.options()
        seats = game.rules_for(options).seats
        experiment = Experiment(
            game.name,
            game.rules_version,
            options,
            tuple(players) or ("random",) * seats,
            seed,
            programs or {},
            functions or {},
        )
        experiment.check_players()
        game.check_players(experiment.recorded_players, seats)
        return experiment

    @property
    def game(self) -> Game:
        return find_game(self.name).at_version(self.rules_version)

    @property
    def metric_names(self) -> list[str]:
        return [*self.game.metrics, *self.metrics]

    @property
    def has_outside_player(self) -> bool:
        """Whether a program or a function plays. Its games may go differently if replayed."""
        return any(name in self.programs or name in self.functions for name in self.players)

    @property
    def recorded_players(self) -> list[str]:
        names = as_recorded(self.players, self.programs)
        return [OUTSIDE + name if name in self.functions else name for name in names]

    def rules(self) -> Rules:
        return self.game.rules_for(self.options)

    def seated(self, players: Sequence[str]) -> "Experiment":
        return replace(self, players=tuple(players))

    def check_players(self) -> None:
        known = [*self.game.players, *self.programs, *self.functions]
        for player in self.players:
            if player not in known:
                raise BadInput(unknown(f"{self.game.title} player", player, known))

    def play(self, first: int, end: int, steps: list[Steps] | None = None) -> Results:
        """With an outside player, each game's steps are added to `steps`."""
        if not (self.has_outside_player or self.metrics):
            bots, cap = list(map(self.game.bot, self.players)), self.game.cap(self.options)
            try:
                return play_games(self.rules(), bots, Seed.of(self.seed), first, end, cap)
            except Exception:
                for number in range(first, end):  # replay one by one, to find the game
                    self.play_one(number)
                raise
        results = Results()
        for number in range(first, end):
            played = self.play_one(number)
            if steps is not None and self.has_outside_player:
                steps.append(tuple(step.text for step in played.match.steps))
            outcome = played.outcome
            winner = NOBODY if outcome.winner is None else outcome.winner
            results.winners.append(CAPPED if outcome.capped else winner)
            results.steps.append(played.moves)
            results.scores.extend(played.scores)
            results.metrics.extend(outcome.metrics.values())
            results.metrics.extend(self._own_metrics(played.match, number))
            if forfeit := played.forfeit:
                results.forfeits.append(f"{self.players[forfeit.seat]} {forfeit.reason}")
        if self.programs:
            from wartable.programs.pool import CLIENTS

            CLIENTS.clear_soon()
        return results

    def play_one(self, number: int) -> FinishedGame:
        """Plays one game as a Match. That is slower, but keeps moves and allows outside players."""

        def player(recorded: str) -> Controller:
            name = recorded.removeprefix(OUTSIDE)
            if name in self.functions:
                return LocalController(self.functions[name].call)
            if name in self.programs:
                from wartable.programs.player import ProgramController

                return ProgramController(self.programs[name], number)
            return SimulatedController(name)

        match = None
        try:
            match = self._new_match(number)
            with self._calling_functions(match, number) if self.functions else nullcontext():
                return play_game(match, controllers_of(match, player))
        except Exception as error:
            # An error in a user's function is passed on unchanged.
            was_in_a_move = match is None or match.step_count < len(match.steps)
            if isinstance(error, BadInput) or (self.functions and not was_in_a_move):
                raise
            raise Crash.of(error, self.name, number, self.seed, match) from None

    def match_of(self, number: int, steps: Steps | None = None) -> Match:
        """One of the games, from the steps that were kept of it or else by playing it again."""
        if steps is None:
            match = self.play_one(number).match
        else:
            match = self._new_match(number)
            completed(match.restoring(steps, len(steps)))
        if (
            match.outcome
            and match.outcome.capped
            and match.move_count < self.game.cap(self.options)
        ):
            raise BadInput(f"With these options a match holds at most {match.step_count:,} steps.")
        return match

    def changes(self) -> dict[str, Any]:
        """The options that differ from the game's defaults."""
        return changes_of(self.options)

    def _new_match(self, number: int) -> Match:
        seed = Seed.of(self.seed).game(number).number()
        return Match(self.game, self.options, seed, players=self.recorded_players)

    @contextmanager
    def _calling_functions(self, match: Match, number: int) -> Iterator[None]:
        """Seeds the users' functions from the game, and adds the game's number to any error."""
        with seeded_generators(Seed.of(match.seed).dice(BOTS + match.seats, 0).lane()):
            try:
                yield
            except Exception as error:
                mover = "" if match.outcome else f", on a move of {self.players[match.to_move]}'s"
                error.add_note(f"This was in game {number} from seed {self.seed}{mover}.")
                raise

    def _own_metrics(self, match: Match, number: int) -> list[Any]:
        """Each gets a copy of the match, so that it may undo."""
        if not self.metrics:
            return []
        with self._calling_functions(match, number):
            return [_number(name, one.call(match.copy())) for name, one in self.metrics.items()]


def _number(metric: str, value: Any) -> float:
    if not (hasattr(value, "__float__") and isfinite(value)):
        raise BadInput(f"The metric {quoted(metric)} must give a number, not {quoted(value)}.")
    return int(value) if value == int(value) else float(value)
