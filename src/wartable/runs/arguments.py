"""Reads the arguments of Python's callers, as `cli/flags.py` reads a command's."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from wartable.config.settings import Settings
from wartable.engine.errors import BadInput, quoted
from wartable.engine.files import FilePath
from wartable.engine.game import HUMAN
from wartable.engine.match import Match
from wartable.engine.names import clean_name
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Limits, Program
from wartable.runs.packing import Function, name_of
from wartable.runs.pool import WorkerPool
from wartable.runs.variants import (
    MOST_POINTS,
    Axis,
    Baseline,
    checked_whole,
    label_of,
    player_list,
)
from wartable.submissions import discovery

MOST_GAMES = 1 << 32
MOST_WORKERS = 1_024

PlayerArgument = str | Callable[..., str] | os.PathLike[str]
Players = Sequence[PlayerArgument] | PlayerArgument
Metrics = Mapping[str, Callable[[Match], float]]
Vary = Mapping[str, Iterable[Any] | str]


class Arguments:
    """Gives each function and program a name, since the rest of the lab knows players by name."""

    def __init__(
        self,
        settings: Settings,
        players: Players,
        seed: int | None,
        metrics: Metrics | None = None,
        bots: FilePath | None = None,
        sandbox: bool = True,
    ) -> None:
        if not isinstance(sandbox, bool):
            raise BadInput(f"sandbox is True or False, not {quoted(sandbox)}.")
        self._limits = Limits(sandbox=sandbox)
        self._taken = {HUMAN, *settings.game.players}
        self._functions: dict[str, Function] = {}
        self._programs: dict[str, Program] = {}
        self._paths: dict[Path, str] = {}
        if bots is not None:
            self._add_programs(discovery.gather((), [Path(bots)], self._limits).values())
        self.base = Baseline(
            settings,
            self._names(players),
            checked_seed(seed),
            seed is not None,
            self._programs,
            self._functions,
            _metrics(metrics or {}, settings),
        )

    def changes(self, given: Mapping[str, Any]) -> dict[str, object]:
        return {key: self._value(key, value) for key, value in given.items()}

    def axes(self, vary: Vary) -> list[Axis]:
        if not isinstance(vary, Mapping) or not vary:
            raise BadInput('vary gives the values of each option, as {"size": [3, 4, 5]}.')
        return [self._axis(str(key), values) for key, values in vary.items()]

    def pool(self, workers: int | None, cluster: Any) -> WorkerPool:
        """Call this last. Functions go to other processes only if the caller asks for that."""
        functions = [*self._functions.values(), *self.base.metrics.values()]
        if workers is not None:
            workers = checked_whole("workers", workers, 1, MOST_WORKERS)
        if cluster is None and (workers or 1) == 1:
            return WorkerPool(1 if functions else workers)
        for function in functions:
            function.packed  # noqa: B018 (it raises now, before any worker starts)
        return WorkerPool(workers, None if cluster is None else _address(cluster))

    def _axis(self, key: str, values: Iterable[Any] | str) -> Axis:
        if isinstance(values, str):
            return Axis(key, values)
        if not isinstance(values, Iterable):
            raise BadInput(f"Give a list of values for {quoted(key)}, not {quoted(values)}.")
        first = [value for value, _ in zip(values, range(MOST_POINTS + 1), strict=False)]
        if not 0 < len(first) <= MOST_POINTS:
            raise BadInput(f"Give {quoted(key)} from 1 to {MOST_POINTS:,} values.")
        plain = [self._value(key, value) for value in first]
        return Axis(key, given={label_of(value): value for value in plain})

    def _value(self, key: str, value: Any) -> object:
        if key.partition(".")[0] == "players":
            return ",".join(self._names(value))
        return value.tolist() if hasattr(value, "tolist") else value  # NumPy values become Python's

    def _names(self, players: Players) -> list[str]:
        if isinstance(players, str):
            return player_list(players)
        several = isinstance(players, Iterable) and not callable(players)
        return [self._name(one) for one in (players if several else [players])]  # type: ignore[union-attr]

    def _name(self, player: object) -> str:
        if isinstance(player, str):
            return player
        if isinstance(player, os.PathLike):
            return self._program(Path(player))
        if not callable(player):
            raise BadInput(
                f"A player is a bot's name, a function or a Path to a bot, not {quoted(player)}."
            )
        for name, known in self._functions.items():
            if known.call == player:
                return name
        name = self._free_name(name_of(player))
        self._functions[name] = Function(name, player)
        return name

    def _program(self, path: Path) -> str:
        if path not in self._paths:
            if not path.exists():
                raise BadInput(f"There is no bot at {quoted(str(path), 200)}.")
            name = self._paths[path] = self._free_name(path.resolve().stem)
            self._add_programs([discovery.named(name, str(path), self._limits)])
        return self._paths[path]

    def _add_programs(self, programs: Iterable[Program]) -> None:
        from wartable.programs import janitor

        janitor.own_prefix()  # before any worker starts, so that this process cleans up their bots
        self._programs |= {program.name: program for program in programs}
        self._taken |= {name.lower() for name in self._programs}

    def _free_name(self, wanted: str) -> str:
        stem = clean_name(wanted.replace(",", ";")[:90] or "function", (1, 100))
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name.lower() not in self._taken)
        self._taken.add(name.lower())
        return name


def checked_games(games: int) -> int:
    return checked_whole("games", games, 1, MOST_GAMES)


def _metrics(metrics: Metrics, settings: Settings) -> dict[str, Function]:
    if not isinstance(metrics, Mapping) or not all(
        isinstance(name, str) and callable(function) for name, function in metrics.items()
    ):
        raise BadInput("metrics gives a function of a Match for each name, as {'name': function}.")
    for name in metrics:
        is_ending = name in ("draws", "capped") or name.startswith("seat ")
        if is_ending or name in (*settings.game.metrics, "score", "share", "edge", "wins"):
            raise BadInput(f"The name {quoted(name)} is taken. Give your metric another.")
    return {name: Function(name, function) for name, function in metrics.items()}


def _address(cluster: Any) -> str:
    """The scheduler's address, from a string, a Dask cluster or a Dask client."""
    scheduler = getattr(cluster, "scheduler", None)
    address = getattr(cluster, "scheduler_address", None) or getattr(scheduler, "address", cluster)
    if not isinstance(address, str):
        raise BadInput(f"cluster is a Dask scheduler's address or a Client, not {quoted(cluster)}.")
    return address
