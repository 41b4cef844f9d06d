"""Two sets of rules on the same seeds, and how their results differ."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from wartable.config.settings import settings_of
from wartable.engine.errors import BadInput, quoted
from wartable.engine.files import FilePath
from wartable.engine.match import Match
from wartable.engine.registry import GameArgument
from wartable.lab.rows import RowCollector
from wartable.lab.simulate import (
    MEAN,
    SHARE,
    ResultWithRows,
    forfeit_notes,
    simulation_data,
    title_of,
)
from wartable.lab.tally import Run, endings, play_run
from wartable.runs.arguments import Arguments, Metrics, Players, checked_games
from wartable.runs.intervals import Interval, mean_interval, mean_of, paired_shares
from wartable.runs.pool import WorkerPool
from wartable.runs.report import Findings, TextTable, interval_columns, interval_text
from wartable.runs.variants import Baseline, described
from wartable.words import counted

if TYPE_CHECKING:
    from wartable.runs.figures import Plots

RuleSet = Mapping[str, Any] | FilePath


class Comparison(ResultWithRows):
    def match(self, number: int, rules: str = "A") -> Match:
        """One of the games, under rule set "A" or "B"."""
        if rules not in self.experiments:
            raise BadInput(f"The rule sets are 'A' and 'B', not {quoted(rules)}.")
        return self._match("AB".index(rules), number)

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_comparison(self.findings.data)


def compare(
    game: GameArgument,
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
    sandbox: bool = True,
    **options: object,
) -> Comparison:
    """Play two rule sets on the same seeds. Each is a dict of changes, a preset or a rules file."""
    settings = settings_of(game, preset, rules, **options)
    given = Arguments(settings, players, seed, metrics, sandbox=sandbox)
    rule_sets = [_rule_set(given, one) for one in (a, b)]
    pool, rows = given.pool(workers, cluster), RowCollector(keep_rows, rows_file)
    result = run_comparison(given.base, rule_sets, checked_games(games), pool, rows)
    result.raise_if_stopped()
    return result


def _rule_set(given: Arguments, rule_set: RuleSet) -> str | Mapping[str, object]:
    if isinstance(rule_set, Mapping):
        return given.changes(rule_set)
    if not isinstance(rule_set, str | os.PathLike):
        raise BadInput(f"A rule set is a dict, a preset or a .toml file, not {quoted(rule_set)}.")
    return os.fspath(rule_set)


def run_comparison(
    base: Baseline,
    rule_sets: Sequence[str | Mapping[str, object]],
    games: int,
    pool: WorkerPool,
    rows: RowCollector,
) -> Comparison:
    a, b = map(base.rule_set, rule_sets)
    if len(a.players) != len(b.players):
        raise BadInput("The two rule sets must have the same number of seats.")
    run = play_run([[a, b]], [{"rules": "A"}, {"rules": "B"}], games, pool, rows)
    return Comparison(run, _findings(run, list(map(described, rule_sets))), {"A": a, "B": b})


def _findings(run: Run, labels: list[str]) -> Findings:
    a, b = map(simulation_data, run.batches)
    tallies, codes = [batch.tally for batch in run.batches], endings(len(a["players"]))
    differences, rows, shown = {}, [], []
    for name, counts in tallies[1].differences.items():
        interval: Interval | None
        if name in codes:
            values = [tally.count(codes[name]) / tally.games for tally in tallies]
            form, interval = SHARE, paired_shares(counts)
        else:
            values = [mean_of(tally.metrics[name]) for tally in tallies]
            form, interval = MEAN, mean_interval(counts)
        signed = form.replace(":", ":+")
        clear = "yes" if interval and (interval[0] > 0 or interval[1] < 0) else ""
        differences[name] = {"mean": mean_of(counts), "ci95": interval}
        rows.append({"measure": name, "games": a["games"], "a": values[0], "b": values[1]})
        rows[-1] |= {"difference": mean_of(counts)} | interval_columns(interval)
        change = signed.format(mean_of(counts)), interval_text(interval, signed)
        shown.append((name, *map(form.format, values), *change, clear))
    data = {key: a[key] for key in ("game", "games", "seed", "interrupted")}
    return Findings(
        title_of(run, f"{counted(a['games'], 'game')} each,"),
        [TextTable(("", "A", "B", "B - A", "95% interval", "differs"), shown)],
        data | {"a": a, "b": b, "differences": differences},
        rows,
        [f"A is {labels[0]}, and B is {labels[1]}. Both play the same seeds.", *forfeit_notes(run)],
    )
