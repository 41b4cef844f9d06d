"""The rules, players and seed of a run. With its number, they decide each game."""

import random
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import isfinite
from typing import Any

from wartable.config.settings import Settings
from wartable.engine.bots import Bot
from wartable.engine.contract import Rules, winner_code
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput, Fault, quoted, unknown
from wartable.engine.functions import FunctionBot
from wartable.engine.game import OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import Options, changes_of
from wartable.engine.outputs import RECORD, write_output
from wartable.engine.playout import CAPPED, Results, play_games
from wartable.engine.registry import find_game, is_installed
from wartable.engine.saves import dumps
from wartable.engine.work import completed
from wartable.play.controllers import (
    Controller,
    LocalController,
    SimulatedController,
    controllers_of,
)
from wartable.play.loop import FinishedGame, play_game
from wartable.programs.program import MachineFault, Program
from wartable.runs.packing import Function
from wartable.submissions.discovery import as_recorded

# One game's steps, as a record holds them, and then the items of its `stand_ins`.
Steps = tuple[str | tuple[int, int], ...]


@contextmanager
def _restoring_generators() -> Iterator[None]:
    """Puts back the caller's states of `random` and of NumPy's global generator."""
    import numpy as np

    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def _seed_generators(match: Match) -> None:
    """So that a user's function that uses chance does the same each time in this game."""
    import numpy as np

    seed = int(Seed.of(match.seed).dice(BOTS + match.seats, 0).lane())
    random.seed(seed)
    np.random.seed(seed)


class Crash(Fault):
    """It holds only text and bytes, so that it can come back from a worker."""

    def __init__(self, message: str, file_name: str, record: bytes) -> None:
        super().__init__(message, file_name, record)
        self.message = message
        self.file_name = file_name
        self.record = record

    @staticmethod
    def of(error: Exception, game: str, number: int, seed: int, match: Match | None) -> "Crash":
        message, record = f"Game {number} from seed {seed} crashed", b""
        if match is not None:
            steps = [step.text for step in match.steps]
            if failed := steps[match.step_count :]:
                message += f" on move {match.move_count + 1}, '{failed[0]}'"
            with suppress(Exception):  # the rules may crash in this too
                record = _record(match, steps[: match.step_count])
        trace = "".join(traceback.format_exception(error, chain=False))
        return Crash(f"{trace}{message}.", f"{game}-crash-{number}.json", record)

    def write_record(self) -> None:
        if self.record:
            with suppress(OSError):
                write_output(self.file_name, self.record, RECORD)
                self.message += f" Its record, up to the move before, is {self.file_name}."

    def __str__(self) -> str:
        return self.message


def _record(crashed: Match, steps: list[str]) -> bytes:
    """The crashed match stopped in mid-move, so the steps are replayed in a new one."""
    match = Match(crashed.game, crashed.options, crashed.seed, crashed.names, crashed.players)
    completed(match.restoring(steps, len(steps)))
    match.stand_ins.update(crashed.stand_ins)
    return dumps(match)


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
    # A game that is not installed. Its name may pass to a newer one, while results still need it.
    own_game: Game | None = None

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
            own_game=None if is_installed(game) else game,
        )
        experiment.check_players()
        game.check_players(experiment.recorded_players, seats)
        return experiment

    @property
    def game(self) -> Game:
        return (self.own_game or find_game(self.name)).at_version(self.rules_version)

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
        if not self.has_outside_player:
            try:
                return self._play_bots(first, end)
            except Exception:
                for number in range(first, end):  # replay one by one, to find any game that crashed
                    self.play_one(number)
                raise
        results = Results()
        with _restoring_generators() if self.functions or self.metrics else nullcontext():
            for number in range(first, end):
                played = self._play_match(number)
                match, outcome = played.match, played.outcome
                if steps is not None:
                    steps.append((*[step.text for step in match.steps], *match.stand_ins.items()))
                results.winners.append(CAPPED if outcome.capped else winner_code(outcome.winners))
                results.steps.append(played.moves)
                results.scores.extend(played.scores)
                results.metrics.extend(outcome.metrics.values())
                if self.metrics:
                    results.metrics.extend(self._own_metrics(match, number))
                if forfeit := played.forfeit:
                    results.forfeits.append(f"{self.players[forfeit.seat]} {forfeit.reason}")
        if self.programs:
            from wartable.programs.player import CLIENTS

            CLIENTS.clear_soon()
        return results

    def play_one(self, number: int) -> FinishedGame:
        """Plays one game as a Match. That is slower, but keeps moves and allows outside players."""
        with _restoring_generators() if self.functions else nullcontext():
            return self._play_match(number)

    def match_of(self, number: int, steps: Steps | None = None) -> Match:
        """One of the games, from the steps that were kept of it or else by playing it again."""
        if steps is None:
            match = self.play_one(number).match
        else:
            match = self._new_match(number)
            texts = [step for step in steps if isinstance(step, str)]
            completed(match.restoring(texts, len(texts)))
            match.stand_ins.update(one for one in steps if not isinstance(one, str))
        _check_room(match)
        return match

    def changes(self) -> dict[str, Any]:
        """The options that differ from the game's defaults."""
        return changes_of(self.options)

    def _new_match(self, number: int) -> Match:
        seed = Seed.of(self.seed).game(number).number()
        return Match(self.game, self.options, seed, players=self.recorded_players)

    def _play_bots(self, first: int, end: int) -> Results:
        bots, seed = list(map(self.game.bot, self.players)), Seed.of(self.seed)
        if not self.metrics:
            return play_games(self.rules(), bots, seed, first, end, self.game.cap(self.options))
        match, results = self._new_match(first), Results()
        with _restoring_generators():
            for number in range(first, end):
                match.restart(seed.game(number).number())
                match.play_out(bots, may_be_slow=end - first == 1)
                _check_room(match)  # so that a metric never changes a result
                results.add(match.last_state(), match.move_count)
                results.metrics.extend(self._own_metrics(match, number))
        return results

    def _play_match(self, number: int) -> FinishedGame:
        match = None
        try:
            match = self._new_match(number)
            if self.functions:
                _seed_generators(match)
            if any(name in self.programs for name in self.players):
                return play_game(match, controllers_of(match, partial(self._controller, number)))
            match.play_out([self._bot(name, match) for name in self.players])
            outcome = match.outcome
            assert outcome is not None
            return FinishedGame(match, outcome, [], [{}] * match.seats)
        except Exception as error:
            if match and self.functions:
                mover = "" if match.outcome else f", on a move of {self.players[match.to_move]}'s"
                error.add_note(f"This was in game {number} from seed {self.seed}{mover}.")
            # An error in a user's function is passed on unchanged.
            was_in_a_move = match is None or match.step_count < len(match.steps)
            if isinstance(error, BadInput | MachineFault) or (self.functions and not was_in_a_move):
                raise
            raise Crash.of(error, self.name, number, self.seed, match) from None

    def _bot(self, name: str, match: Match) -> Bot:
        if name in self.functions:
            return FunctionBot(self.functions[name].call, match)
        return match.game.bot(name)

    def _controller(self, number: int, recorded: str) -> Controller:
        """For a game with a program in it, which needs the loop that deals with forfeits."""
        from wartable.programs.player import ProgramController

        name = recorded.removeprefix(OUTSIDE)
        if name in self.functions:
            return LocalController(self.functions[name].call)
        if name in self.programs:
            return ProgramController(self.programs[name], number)
        return SimulatedController(name)

    def _own_metrics(self, match: Match, number: int) -> list[Any]:
        """Each gets a copy of the match, so that it may undo."""
        _seed_generators(match)
        try:
            return [_number(name, one.call(match.copy())) for name, one in self.metrics.items()]
        except Exception as error:
            error.add_note(f"This was in game {number} from seed {self.seed}.")
            raise


def _check_room(match: Match) -> None:
    """A simulation keeps no steps, so its game can go on after a match would be full."""
    if match.is_full:
        raise BadInput(
            f"With these options a match holds at most {match.step_count:,} steps. Lower max_turns."
        )


def _number(metric: str, value: Any) -> Any:
    if not (hasattr(value, "__float__") and isfinite(value)):
        raise BadInput(f"The metric {quoted(metric)} must give a number, not {quoted(value)}.")
    return int(value) if value == int(value) else float(value)
