"""Two sets of rules on the same seeds, and how their results differ."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import sub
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
from wartable.lab.tally import (
    Tally,
    Timing,
    added_counts,
    columns,
    endings,
    gather,
    has_ending,
    play_chunk,
)
from wartable.runs import intervals
from wartable.runs.arguments import Arguments, Metrics, Players, checked_games
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import Interval, mean_interval, mean_of
from wartable.runs.pool import Progress, WorkerPool, progress_bar
from wartable.runs.report import Findings, TextTable, interval_columns, interval_text
from wartable.runs.variants import (
    Baseline,
    described,
)
from wartable.words import counted

if TYPE_CHECKING:
    from wartable.runs.figures import Plots

RuleSet = Mapping[str, Any] | FilePath


@dataclass
class PairedTallies:
    """Two experiments' tallies on shared seeds, and counts of their differences game by game."""

    one: Tally = field(default_factory=Tally)
    other: Tally = field(default_factory=Tally)
    differences: dict[str, Counter[int]] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return self.one.games

    def plus(self, later: "PairedTallies") -> "PairedTallies":
        differences = added_counts(self.differences, later.differences)
        return PairedTallies(self.one.plus(later.one), self.other.plus(later.other), differences)


class Comparison(ResultWithRows):
    def __init__(
        self,
        experiments: list[Experiment],
        labels: list[str],
        pairs: PairedTallies,
        timing: Timing,
        rows: RowCollector,
    ) -> None:
        findings = _findings(experiments, labels, pairs, timing)
        super().__init__(findings, dict(zip("AB", experiments, strict=True)), timing.stopped)
        self._pairs, self._rows = pairs, rows

    def match(self, number: int, rules: str = "A") -> Match:
        """One of the games, under rule set "A" or "B"."""
        if rules not in self.experiments:
            raise BadInput(f"The rule sets are 'A' and 'B', not {quoted(rules)}.")
        index = "AB".index(rules)
        tally = (self._pairs.one, self._pairs.other)[index]
        return self._match(index, self.experiments[rules], tally, number)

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
    one, other = experiments = [base.rule_set(rule_set) for rule_set in rule_sets]
    if len(one.players) != len(other.players):
        raise BadInput("The two rule sets must have the same number of seats.")
    labels = [{"rules": "A"}, {"rules": "B"}]
    with pool, rows.taking(experiments, labels), progress_bar(games) as progress:
        pairs, timing = _tally_pairs(one, other, games, pool, progress, rows)
        rows.is_cut_short = bool(timing.stopped)
    if timing.stopped and not pairs.games:
        raise timing.stopped
    return Comparison(experiments, list(map(described, rule_sets)), pairs, timing, rows)


def _tally_pairs(
    one: Experiment,
    other: Experiment,
    games: int,
    pool: WorkerPool,
    progress: Progress,
    rows: RowCollector,
) -> tuple[PairedTallies, Timing]:
    def take(chunk: PairedTallies) -> None:
        if chunk.one.rows and chunk.other.rows:
            rows.add({0: chunk.one.rows, 1: chunk.other.rows})
        progress(chunk.games)

    job = partial(paired_chunk, one, other, with_rows=rows.wants_rows)
    return gather(PairedTallies(), pool, job, games, take)


def paired_chunk(
    one: Experiment, other: Experiment, first: int, end: int, with_rows: bool = False
) -> PairedTallies:
    both = [play_chunk(experiment, first, end, None, with_rows) for experiment in (one, other)]
    results, tallies = zip(*both, strict=True)
    before, after = (
        {
            name: _flags(played.winners, code)
            for name, code in endings(len(experiment.players)).items()
        }
        | columns(experiment, played)
        for experiment, played in zip((one, other), results, strict=True)
    )
    differences = {name: Counter(map(sub, after[name], before[name])) for name in before}
    return PairedTallies(tallies[0], tallies[1], differences)


def _flags(winners: list[int], ending: int) -> list[bool]:
    codes = {code for code in set(winners) if has_ending(code, ending)}
    return [code in codes for code in winners]


def _findings(
    experiments: list[Experiment], labels: list[str], pairs: PairedTallies, timing: Timing
) -> Findings:
    tallies, codes = (pairs.one, pairs.other), endings(len(experiments[0].players))
    differences, rows, shown = {}, [], []
    for name, counts in pairs.differences.items():
        if name in codes:
            values = [tally.count(codes[name]) / tally.games for tally in tallies]
            interval: Interval | None = intervals.paired_shares(counts)
        else:
            values, interval = (
                [mean_of(one.metrics[name]) for one in tallies],
                mean_interval(counts),
            )
        form = SHARE if name in codes else MEAN
        signed = form.replace(":", ":+z")
        clear = "yes" if interval and (interval[0] > 0 or interval[1] < 0) else ""
        differences[name] = {"mean": mean_of(counts), "ci95": interval}
        rows.append({"measure": name, "games": pairs.games, "a": values[0], "b": values[1]})
        rows[-1] |= {"difference": mean_of(counts)} | interval_columns(interval)
        change = signed.format(mean_of(counts)), interval_text(interval, signed)
        shown.append((name, *map(form.format, values), *change, clear))
    a, b = (simulation_data(*both, timing) for both in zip(experiments, tallies, strict=True))
    return Findings(
        title_of(
            experiments[0],
            f"{counted(pairs.games, 'game')} each,",
            timing.seconds,
            timing.interrupted,
        ),
        [TextTable(("", "A", "B", "B - A", "95% interval", "differs"), shown)],
        {key: a[key] for key in ("game", "games", "seed", "interrupted")}
        | {"a": a, "b": b, "differences": differences},
        rows,
        [
            f"A is {labels[0]}, and B is {labels[1]}. Both play the same seeds.",
            *forfeit_notes(*tallies),
        ],
    )
