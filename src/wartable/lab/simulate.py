"""Many games under one set of rules: who wins, and how each metric is spread."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from wartable.config.settings import settings_of
from wartable.engine.contract import NOBODY, is_shared, winners_in
from wartable.engine.files import FilePath
from wartable.engine.match import Match
from wartable.engine.playout import CAPPED, is_compiled
from wartable.engine.registry import GameArgument
from wartable.lab.rows import RowCollector
from wartable.lab.tally import Tally, Timing, endings, tally_games
from wartable.runs import intervals
from wartable.runs.arguments import Arguments, Metrics, Players, checked_games
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import mean_interval, mean_of, wilson
from wartable.runs.pool import WorkerPool, progress_bar
from wartable.runs.report import Findings, Result, TextTable, interval_columns, interval_text
from wartable.runs.variants import (
    Baseline,
    checked_whole,
)
from wartable.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from wartable.runs.figures import Plots

PERCENTS = {"min": 0, "5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95, "max": 100}
SHARE, MEAN = "{:.1%}", "{:,.2f}"


class ResultWithRows(Result):
    """A result with a row for each game."""

    _rows: RowCollector

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each game: its number, winner, steps, whether capped, scores and metrics."""
        return self._rows.to_pandas()

    def _match(self, index: int, experiment: Experiment, tally: Tally, number: int) -> Match:
        number = checked_whole("A game's number", number, 0, tally.games - 1)
        kept = tally.kept.steps if tally.kept and tally.kept.number == number else None
        return experiment.match_of(number, kept or self._rows.steps_of(index, number))


class Simulation(ResultWithRows):
    def __init__(
        self, experiment: Experiment, tally: Tally, timing: Timing, rows: RowCollector
    ) -> None:
        findings = _findings(experiment, tally, timing)
        super().__init__(findings, {"Options": experiment}, timing.stopped)
        self._experiment, self._tally, self._rows = experiment, tally, rows

    def match(self, number: int) -> Match:
        """One of the games, finished. Undo steps back through it."""
        return self._match(0, self._experiment, self._tally, number)

    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_simulation(self.findings.data)


def simulate(
    game: GameArgument,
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
    sandbox: bool = True,
    **options: object,
) -> Simulation:
    """Play many games. A player is a bot's name, a function, or a Path to a bot's file.

    `metrics` adds measures of your own, as functions of a finished Match. Other keywords are
    the game's options, as for `wartable.new`.
    """
    settings = settings_of(game, preset, rules, **options)
    given = Arguments(settings, players, seed, metrics, sandbox=sandbox)
    pool, rows = given.pool(workers, cluster), RowCollector(keep_rows, rows_file)
    result = run_simulation(given.base, checked_games(games), pool, rows)
    result.raise_if_stopped()
    return result


def run_simulation(
    base: Baseline, games: int, pool: WorkerPool, rows: RowCollector, keep: int | str | None = None
) -> Simulation:
    """A stopped run returns its finished games, with the cause. If it has none, it raises."""
    experiment = base.varied({})
    with pool, rows.taking([experiment], [{}]), progress_bar(games) as progress:
        tally, timing = tally_games(experiment, games, pool, progress, rows, keep=keep)
        rows.is_cut_short = bool(timing.stopped)
    if timing.stopped and not tally.games:
        raise timing.stopped
    return Simulation(experiment, tally, timing, rows)


def _findings(experiment: Experiment, tally: Tally, timing: Timing) -> Findings:
    data, games = simulation_data(experiment, tally, timing), tally.games
    rows: list[dict[str, object]] = []
    shares, means, spreads = [], [], []
    for name, code in endings(len(experiment.players)).items():
        count, player = tally.count(code), experiment.players[code] if code >= 0 else ""
        interval = wilson(count, games)
        shares.append(
            (
                name,
                player,
                f"{count:,}",
                SHARE.format(count / games),
                interval_text(interval, SHARE),
            )
        )
        rows.append({"measure": name, "games": games, "count": count, "mean": count / games})
        rows[-1] |= interval_columns(interval)
    for name, metric in data["metrics"].items():
        means.append((name, MEAN.format(metric["mean"]), interval_text(metric["ci95"], MEAN)))
        spreads.append((name, *map(_figure, metric["quantiles"].values())))
        rows.append({"measure": name, "games": games, "mean": metric["mean"], "sd": metric["sd"]})
        rows[-1] |= interval_columns(metric["ci95"]) | metric["quantiles"]
    tables = [TextTable(("", "player", "games", "share", "95% interval"), shares, labels=2)]
    if means:
        tables += [
            TextTable(("", "mean", "95% interval"), means),
            TextTable(("", *PERCENTS), spreads),
        ]
    title = title_of(experiment, counted(games, "game"), timing.seconds, timing.interrupted)
    return Findings(title, tables, data, rows, _shared_notes(data) + forfeit_notes(tally))


def _shared_notes(data: dict[str, Any]) -> list[str]:
    games = counted(sum(one["games"] for one in data["shared_wins"]), "game")
    note = f"{games} had a shared win, which counts for each of its seats."
    return [note] if data["shared_wins"] else []


def simulation_data(experiment: Experiment, tally: Tally, timing: Timing) -> dict[str, Any]:
    wins = [tally.count(seat) for seat in range(len(experiment.players))]
    return {
        "game": experiment.name,
        "players": experiment.players,
        "options": experiment.changes(),
        "games": tally.games,
        "seed": str(experiment.seed),
        "wins": wins,
        "wins_ci95": [wilson(count, tally.games) for count in wins],
        "shared_wins": [
            {"seats": list(winners_in(code)), "games": games}
            for code, games in sorted(tally.winners.items(), reverse=True)
            if is_shared(code)
        ],
        "draws": tally.winners[NOBODY] if len(wins) > 1 else 0,
        "capped": tally.winners[CAPPED],
        "forfeits": tally.forfeits,
        "steps": tally.steps,
        "longest": {"number": tally.longest[1], "steps": tally.longest[0]},
        "shortest": {"number": tally.shortest[1], "steps": tally.shortest[0]},
        "seconds": round(timing.seconds, 6),
        "interrupted": timing.interrupted,
        "compiled": is_compiled(),
        "metrics": {name: _metric(counts) for name, counts in tally.metrics.items()},
    }


def title_of(experiment: Experiment, games: str, seconds: float, interrupted: bool) -> str:
    stopped = ", then interrupted" if interrupted else ""
    return (
        f"{experiment.game.title}: {games} from seed {experiment.seed}, in {seconds:.2f} s{stopped}"
    )


def forfeit_notes(*tallies: Tally) -> list[str]:
    count, reasons = sum(one.forfeits for one in tallies), [one.first_forfeit for one in tallies]
    first = next(filter(None, reasons), "")
    return [f"{counted(count, 'game')} had a forfeit. In the first, {first}."] * bool(count)


def _metric(counts: Counter[int]) -> dict[str, Any]:
    spread = intervals.quantiles(counts, tuple(PERCENTS.values()))
    return {
        "mean": mean_of(counts),
        "ci95": mean_interval(counts),
        "sd": intervals.deviation(counts),
        "quantiles": dict(zip(PERCENTS, spread, strict=True)),
        "histogram": intervals.histogram(counts),
    }


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else MEAN.format(value)
