"""The findings of `simulate`, `sweep` and `compare`."""

from collections import Counter
from typing import Any

from wartable.engine.contract import NOBODY
from wartable.engine.playout import CAPPED, is_compiled
from wartable.lab.simulation import PairedTallies, Tally, Timing, endings
from wartable.lab.sweep import Sweep, SweepPoint
from wartable.runs import intervals
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import Interval, mean_interval, mean_of, wilson
from wartable.runs.report import Findings, TextTable, interval_columns, interval_text
from wartable.words import counted

PERCENTS = {"min": 0, "5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95, "max": 100}
SHARE, MEAN = "{:.1%}", "{:,.2f}"


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else MEAN.format(value)


def _title(experiment: Experiment, games: str, seconds: float, interrupted: bool) -> str:
    stopped = ", then interrupted" if interrupted else ""
    return (
        f"{experiment.game.title}: {games} from seed {experiment.seed}, in {seconds:.2f} s{stopped}"
    )


def _forfeits(*tallies: Tally) -> list[str]:
    count, reasons = sum(one.forfeits for one in tallies), [one.first_forfeit for one in tallies]
    first = next(filter(None, reasons), "")
    return [f"{counted(count, 'game')} ended in a forfeit. In the first, {first}."] * bool(count)


def _metric(counts: Counter[int]) -> dict[str, Any]:
    spread = intervals.quantiles(counts, tuple(PERCENTS.values()))
    return {
        "mean": mean_of(counts),
        "ci95": mean_interval(counts),
        "sd": intervals.deviation(counts),
        "quantiles": dict(zip(PERCENTS, spread, strict=True)),
        "histogram": intervals.histogram(counts),
    }


def simulation_data(experiment: Experiment, tally: Tally, timing: Timing) -> dict[str, Any]:
    wins = [tally.winners[seat] for seat in range(len(experiment.players))]
    return {
        "game": experiment.name,
        "players": experiment.players,
        "options": experiment.changes(),
        "games": tally.games,
        "seed": str(experiment.seed),
        "wins": wins,
        "wins_ci95": [wilson(count, tally.games) for count in wins],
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


def of_simulation(experiment: Experiment, tally: Tally, timing: Timing) -> Findings:
    data, games = simulation_data(experiment, tally, timing), tally.games
    rows: list[dict[str, object]] = []
    shares, means, spreads = [], [], []
    for name, code in endings(len(experiment.players)).items():
        count, player = tally.winners[code], experiment.players[code] if code >= 0 else ""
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
    title = _title(experiment, counted(games, "game"), timing.seconds, timing.interrupted)
    return Findings(title, tables, data, rows, _forfeits(tally))


def of_comparison(
    experiments: list[Experiment], labels: list[str], pairs: PairedTallies, timing: Timing
) -> Findings:
    tallies, codes = (pairs.one, pairs.other), endings(len(experiments[0].players))
    differences, rows, shown = {}, [], []
    for name, counts in pairs.differences.items():
        if name in codes:
            values = [tally.winners[codes[name]] / tally.games for tally in tallies]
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
        _title(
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
            *_forfeits(*tallies),
        ],
    )


def of_sweep(sweep: Sweep) -> Findings:
    first, keys = sweep.points[0], [axis.key for axis in sweep.axes]
    metrics = sweep.metric_names
    judges_every_seat = any(point.target.is_for_every_seat for point in sweep.points)
    shown = [
        (
            *point.values,
            "none" if point.share is None else SHARE.format(point.share),
            interval_text(point.interval, SHARE),
            *[_least_fair(point)] * judges_every_seat,
            f"{point.tally.winners[CAPPED]:,}",
            *[MEAN.format(mean_of(point.tally.metrics[name])) for name in metrics],
            point.fairness.replace("unfair", ""),
        )
        for point in sweep.points
    ]
    shares = ["seat 0 wins", "95% interval", *["least fair seat"] * judges_every_seat]
    header = (*keys, *shares, "capped", *metrics, "")
    crossings = [
        {keys[0]: value, **dict(zip(keys[1:], rest, strict=True))}
        for rest, value in sweep.crossings()
    ]
    target = f"{first.target.value * 100:.4g}%" if sweep.shared_target else "an equal share"
    band = (
        f"{first.target.tolerance * 100:g} points of {target}"
        + ", for every seat" * judges_every_seat
    )
    notes = [f"fair: the whole interval is within {band}. unsure: part of it is."]
    if any(point.leaves_out_games for point in sweep.points):
        notes.append("The shares leave out draws and capped games.")
    notes += [f"Seat 0 crosses {target} near {_place(crossing)}." for crossing in crossings]
    if crossings and judges_every_seat:
        notes.append("The game may still be unfair to the other seats there.")
    notes += _forfeits(*[point.tally for point in sweep.points])
    seconds = sum(point.timing.seconds for point in sweep.points)
    games = f"{counted(first.tally.games, 'game')} at each of {counted(len(shown), 'point')},"
    data = {
        "game": first.experiment.name,
        "seed": str(first.experiment.seed),
        "interrupted": bool(sweep.stopped),
    }
    points = [
        {"at": dict(zip(keys, point.values, strict=True)), "share": point.share}
        | {"share_ci95": point.interval, "fairness": point.fairness}
        | simulation_data(point.experiment, point.tally, point.timing)
        for point in sweep.points
    ]
    return Findings(
        _title(first.experiment, games, seconds, bool(sweep.stopped)),
        [TextTable(header, shown, labels=len(keys))],
        data | {"points": points, "crossings": crossings},
        [_sweep_row(sweep, point) for point in sweep.points],
        notes,
    )


def _least_fair(point: SweepPoint) -> str:
    seat = point.tally.least_fair_seat(point.seats)
    share = point.share_of(seat)
    return "none" if share is None else f"seat {seat}: {SHARE.format(share)}"


def _place(crossing: dict[str, Any]) -> str:
    return ", ".join(
        f"{key}={float(f'{value:.3g}'):g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in crossing.items()
    )


def _sweep_row(sweep: Sweep, point: SweepPoint) -> dict[str, object]:
    tally = point.tally
    return {
        **{axis.key: value for axis, value in zip(sweep.axes, point.values, strict=True)},
        "games": tally.games,
        **{name: tally.winners[code] for name, code in endings(point.seats).items()},
        "share": point.share,
        **interval_columns(point.interval),
        "fairness": point.fairness,
        **{f"mean {name}": mean_of(counts) for name, counts in tally.metrics.items()},
    }
