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
from wartable.lab.tally import Batch, Keep, Run, endings, play_run
from wartable.runs import intervals
from wartable.runs.arguments import Arguments, Metrics, Players, checked_games
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import mean_interval, mean_of, wilson
from wartable.runs.pool import WorkerPool
from wartable.runs.report import Findings, Result, TextTable, interval_columns, interval_text
from wartable.runs.variants import Baseline, checked_whole
from wartable.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from wartable.runs.figures import Plots

PERCENTS = {"min": 0, "5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95, "max": 100}
SHARE, MEAN = "{:z.1%}", "{:z,.2f}"


class ResultWithRows(Result):
    """A result with a row for each game."""

    def __init__(self, run: Run, findings: Findings, experiments: dict[str, Experiment]) -> None:
        super().__init__(findings, experiments, run.timing.stopped)
        self._run = run

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each game: its number, winner, steps, whether capped, scores and metrics."""
        return self._run.rows.to_pandas()

    def _match(self, index: int, number: int) -> Match:
        batch = self._run.batches[index]
        number = checked_whole("A game's number", number, 0, batch.tally.games - 1)
        kept = batch.tally.kept
        steps = kept.steps if kept and kept.number == number else None
        return batch.experiment.match_of(number, steps or self._run.rows.steps_of(index, number))


class Simulation(ResultWithRows):
    def match(self, number: int) -> Match:
        """One of the games, finished. Undo steps back through it."""
        return self._match(0, number)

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
    base: Baseline, games: int, pool: WorkerPool, rows: RowCollector, keep: Keep = None
) -> Simulation:
    experiment = base.varied({})
    run = play_run([[experiment]], [{}], games, pool, rows, keep)
    return Simulation(run, _findings(run), {"Options": experiment})


def _findings(run: Run) -> Findings:
    [batch] = run.batches
    data, tally, games = simulation_data(batch), batch.tally, batch.tally.games
    rows: list[dict[str, object]] = []
    shares, means, spreads = [], [], []
    for name, code in endings(len(data["players"])).items():
        count, player = tally.count(code), data["players"][code] if code >= 0 else ""
        interval = wilson(count, games)
        share = SHARE.format(count / games), interval_text(interval, SHARE)
        shares.append((name, player, f"{count:,}", *share))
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
    notes = forfeit_notes(run)
    if shared := sum(one["games"] for one in data["shared_wins"]):
        notes.insert(
            0, f"{counted(shared, 'game')} had a shared win, which counts for each of its seats."
        )
    return Findings(title_of(run, counted(games, "game")), tables, data, rows, notes)


def simulation_data(batch: Batch) -> dict[str, Any]:
    experiment, tally, timing = batch.experiment, batch.tally, batch.timing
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


def title_of(run: Run, games: str) -> str:
    first = run.batches[0].experiment
    title = f"{first.game.title}: {games} from seed {first.seed}, in {run.timing.seconds:.2f} s"
    return title + ", then interrupted" * run.timing.interrupted


def forfeit_notes(run: Run) -> list[str]:
    count = sum(one.tally.forfeits for one in run.batches)
    first = next((one.tally.first_forfeit for one in run.batches if one.tally.forfeits), "")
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
