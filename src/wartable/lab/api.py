"""`wartable.simulate`, `sweep`, `compare` and `balance`. docs/notebooks.md describes them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wartable.config.settings import settings_of
from wartable.engine.errors import BadInput, quoted
from wartable.engine.files import FilePath
from wartable.lab import runs
from wartable.lab.results import Comparison, Simulation, SweepResult
from wartable.lab.rows import RowCollector
from wartable.runs.arguments import Arguments, Metrics, Players, Vary, checked_games
from wartable.runs.report import Result

if TYPE_CHECKING:
    from wartable.lab.balance.result import Balance

R = TypeVar("R", bound=Result)
RuleSet = Mapping[str, Any] | FilePath


def simulate(
    game: str,
    *,
    players: Players = (),
    games: int = 1_000,
    seed: int | None = None,
    metrics: Metrics | None = None,
    workers: int | None = None,
    cluster: Any = None,
    keep_rows: bool = True,
    rows_file: FilePath | None = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> Simulation:
    """Play many games. A player is a bot's name, a function, or a Path to a bot's file.

    `metrics` adds measures of your own, as functions of a finished Match. Other keywords are
    the game's options, as for `wartable.new`.
    """
    given = Arguments(settings_of(game, preset, rules, **options), players, seed, metrics)
    pool, rows = given.pool(workers, cluster), _row_collector(keep_rows, rows_file)
    return _unless_stopped(runs.simulate(given.base, checked_games(games), pool, rows))


def sweep(
    game: str,
    vary: Vary,
    *,
    players: Players = (),
    games: int = 10_000,
    seed: int | None = None,
    target: float | None = None,
    tolerance: float = 2,
    metrics: Metrics | None = None,
    workers: int | None = None,
    cluster: Any = None,
    keep_rows: bool = True,
    rows_file: FilePath | None = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> SweepResult:
    """Simulate at each value of one or two options, as `vary={"size": [3, 4, 5]}`.

    `target` and `tolerance`, in percent, say which share of wins is fair for seat 0.
    """
    given = Arguments(settings_of(game, preset, rules, **options), players, seed, metrics)
    axes = given.axes(vary)
    pool, rows = given.pool(workers, cluster), _row_collector(keep_rows, rows_file)
    return _unless_stopped(
        runs.sweep(given.base, axes, target, tolerance, checked_games(games), pool, rows)
    )


def compare(
    game: str,
    a: RuleSet,
    b: RuleSet,
    *,
    players: Players = (),
    games: int = 10_000,
    seed: int | None = None,
    metrics: Metrics | None = None,
    workers: int | None = None,
    cluster: Any = None,
    keep_rows: bool = True,
    rows_file: FilePath | None = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> Comparison:
    """Play two rule sets on the same seeds. Each is a dict of changes, a preset or a rules file."""
    given = Arguments(settings_of(game, preset, rules, **options), players, seed, metrics)
    rule_sets = [_rule_set(given, one) for one in (a, b)]
    pool, rows = given.pool(workers, cluster), _row_collector(keep_rows, rows_file)
    return _unless_stopped(runs.compare(given.base, rule_sets, checked_games(games), pool, rows))


def balance(
    game: str,
    vary: Vary,
    *,
    players: Players = (),
    games: int = 20_000,
    seed: int | None = None,
    measure: str = "share",
    target: float | None = None,
    tolerance: float | None = None,
    metrics: Metrics | None = None,
    workers: int | None = None,
    cluster: Any = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> "Balance":
    """Find the smallest change that meets a target, as `vary={"coins.0": "3000..15000"}`.

    `measure` is "share" for seat 0's wins, "edge" for the first player's, or a metric's name.
    """
    from wartable.lab.balance.run import balance

    given = Arguments(settings_of(game, preset, rules, **options), players, seed, metrics)
    axes = given.axes(vary)
    pool = given.pool(workers, cluster)
    return balance(given.base, axes, measure, target, tolerance, checked_games(games), pool)


def _rule_set(given: Arguments, rule_set: RuleSet) -> str | Mapping[str, object]:
    if isinstance(rule_set, Mapping):
        return given.changes(rule_set)
    if not isinstance(rule_set, str | os.PathLike):
        raise BadInput(f"A rule set is a dict, a preset or a .toml file, not {quoted(rule_set)}.")
    return os.fspath(rule_set)


def _unless_stopped(result: R) -> R:
    """Raises Ctrl-C again, so that the caller's code does not continue with too few games."""
    result.raise_if_stopped()
    return result


def _row_collector(keep_rows: bool, rows_file: FilePath | None) -> RowCollector:
    return RowCollector(keep_rows, None if rows_file is None else Path(rows_file))
