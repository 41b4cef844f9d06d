"""The rules, players and seed of a run. With its number, they decide each game."""

import os
import random
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from math import isfinite
from typing import Any

from wartable.config.settings import Settings
from wartable.engine.bots import Bot
from wartable.engine.contract import Rules, winner_code
from wartable.engine.dice import BOTS, Seed
from wartable.engine.ended import EndedMatch
from wartable.engine.errors import BadInput, Fault, quoted, unknown
from wartable.engine.game import OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import Options, changes_of
from wartable.engine.outputs import RECORD, write_output
from wartable.engine.playout import CAPPED, Results, play_games, play_out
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
from wartable.runs.packing import pack
from wartable.submissions.discovery import as_recorded

# One game's steps, as a record holds them, and then the items of its `stand_ins`.
Steps = tuple[str | tuple[int, int], ...]


class Function:
    """It pickles even if it is a closure, a lambda or from a notebook's cell."""

    def __init__(self, name: str, function: Callable[..., Any] | None, packed: bytes = b"") -> None:
        self.name = name
        self._function = function
        self._received = packed
        self._key = os.urandom(8)  # so that a worker never reuses an earlier run's copy

    @property
    def call(self) -> Callable[..., Any]:
        """A worker unpacks it here, inside the job, so that a failure reaches the caller."""
        if self._function is None:
            self._function = _unpack(self.name, self._key, self._received)
        return self._function

    @cached_property
    def packed(self) -> bytes:
        return self._received or _pack(self.name, self.call)

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.name, None, self.packed), {"_key": self._key}


def name_of(function: Callable[..., Any]) -> str:
    inner = _without_partial(function)
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _without_partial(function: Callable[..., Any]) -> Callable[..., Any]:
    return function if hasattr(function, "__name__") else getattr(function, "func", function)


def _pack(name: str, function: Callable[..., Any]) -> bytes:
    try:
        return pack(function, [getattr(_without_partial(function), "__module__", "")])
    except Exception as error:  # an object's own pickling can fail in any way
        raise BadInput(
            f"The function {quoted(name)} cannot be sent to workers: {error}. "
            "Leave out workers and cluster to run it here."
        ) from error


@lru_cache(maxsize=64)
def _unpack(name: str, key: bytes, packed: bytes) -> Callable[..., Any]:
    import cloudpickle

    try:
        function: Callable[..., Any] = cloudpickle.loads(packed)
    except (ImportError, AttributeError) as error:
        raise BadInput(
            f"A worker cannot load the function {quoted(name)}: {error}. "
            "Install what it uses on every worker."
        ) from error
    return function


@contextmanager
def seeded_generators(seed: int) -> Iterator[None]:
    """Seeds `random` and NumPy's global generator, and then puts the caller's states back."""
    import numpy as np

    states = random.getstate(), np.random.get_state()
    _seed_generators(seed)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def _seed_generators(seed: int) -> None:
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)


def _functions_seed(game: Seed, seats: int) -> int:
    return game.dice(BOTS + seats, 0).lane()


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
            bots, cap = list(map(self.game.bot, self.players)), self.game.cap(self.options)
            if self.metrics:
                return self._play_and_measure(bots, cap, first, end)
            try:
                return play_games(self.rules(), bots, Seed.of(self.seed), first, end, cap)
            except Exception:
                for number in range(first, end):  # replay one by one, to find the game
                    self.play_one(number)
                raise
        results = Results()
        for number in range(first, end):
            played = self.play_one(number)
            if steps is not None:
                texts = [step.text for step in played.match.steps]
                steps.append((*texts, *played.match.stand_ins.items()))
            outcome = played.outcome
            results.winners.append(CAPPED if outcome.capped else winner_code(outcome.winners))
            results.steps.append(played.moves)
            results.scores.extend(played.scores)
            results.metrics.extend(outcome.metrics.values())
            results.metrics.extend(self._own_metrics(played.match, number))
            if forfeit := played.forfeit:
                results.forfeits.append(f"{self.players[forfeit.seat]} {forfeit.reason}")
        if self.programs:
            from wartable.programs.player import CLIENTS

            CLIENTS.clear_soon()
        return results

    def _play_and_measure(self, bots: list[Bot], cap: int, first: int, end: int) -> Results:
        """Built-in bots play in the compiled loop. A metric that reads the history pays for it."""
        game, rules, results = self.game, self.rules(), Results()
        with seeded_generators(0):
            for number in range(first, end):
                seed = Seed.of(self.seed).game(number)
                try:
                    state = rules.start(seed)
                    results.add(state, play_out(state, bots, seed, cap, end - first == 1))
                except Exception:
                    self.play_one(number)  # which reports the crash, with its record
                    raise
                _seed_generators(_functions_seed(seed, rules.seats))
                try:
                    for name, metric in self.metrics.items():
                        match = EndedMatch(game, rules, state, partial(self.match_of, number))
                        results.metrics.append(_number(name, metric.call(match)))
                except Exception as error:
                    error.add_note(f"This was in game {number} from seed {self.seed}.")
                    raise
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
            if isinstance(error, BadInput | MachineFault) or (self.functions and not was_in_a_move):
                raise
            raise Crash.of(error, self.name, number, self.seed, match) from None

    def match_of(self, number: int, steps: Steps | None = None) -> Match:
        """One of the games, from the steps that were kept of it or else by playing it again."""
        if steps is None:
            match = self.play_one(number).match
        else:
            match = self._new_match(number)
            texts = [step for step in steps if isinstance(step, str)]
            completed(match.restoring(texts, len(texts)))
            match.stand_ins.update(one for one in steps if not isinstance(one, str))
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
        with seeded_generators(_functions_seed(Seed.of(match.seed), match.seats)):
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


def _number(metric: str, value: Any) -> Any:
    if not (hasattr(value, "__float__") and isfinite(value)):
        raise BadInput(f"The metric {quoted(metric)} must give a number, not {quoted(value)}.")
    return int(value) if value == int(value) else float(value)
