"""The plots of each kind of result."""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.ticker import PercentFormatter

from wartable.engine.errors import printable
from wartable.lab.fairness import Sweep, SweepPoint
from wartable.runs.figures import COLOURS, Plot, Plots, estimates
from wartable.runs.intervals import Interval, mean_interval, mean_of
from wartable.runs.variants import Axis, as_number

MARKERS = "osD^vP"
MOST_ROWS = 12
NARROW = 4.8  # inches, at which the labels can be read on a phone


def histograms(name: str, runs: dict[str, dict[str, Any]]) -> Plot:
    def draw(axes: Axes) -> None:
        for index, (label, run) in enumerate(runs.items()):
            bins = run["metrics"][name]["histogram"]
            gap = bins[1][0] - bins[0][1] if bins[1:] else 1  # bins of fractions touch
            edges = [low - gap / 2 for low, _, _ in bins] + [bins[-1][1] + gap / 2]
            heights = [games / run["games"] / (high - low + gap) for low, high, games in bins]
            axes.stairs(heights, edges, fill=True, color=COLOURS[index], alpha=0.25)
            axes.stairs(
                heights, edges, color=COLOURS[index], linestyle=("-", "--")[index], label=label
            )
        axes.set(xlabel=name, ylabel="share of games, for each value" if gap else "density")
        if gap:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.locator_params("x", integer=True)
        if len(runs) > 1:
            axes.legend(frameon=False)

    return Plot.drawn(f"The spread of {name}", draw)


def of_simulation(data: dict[str, Any]) -> Plots:
    rows = [
        (f"seat {seat}, {player}", data["wins"][seat] / data["games"], data["wins_ci95"][seat])
        for seat, player in enumerate(data["players"])
    ]
    plots = Plots()
    if any(data["wins"]):
        even = sum(data["wins"]) / data["games"] / len(rows) if len(rows) > 1 else None
        plots["wins"] = estimates("Wins", rows, "share of games", even, True)
    plots.update({name: histograms(name, {"": data}) for name in data["metrics"]})
    return plots


def of_analysis(data: dict[str, Any]) -> Plots:
    def rows(part: str, label: str, value: str) -> list[tuple[str, float, Interval]]:
        return [(_short(label.format_map(one)), one[value], one["ci95"]) for one in data[part]]

    def draw_favourite(axes: Axes) -> None:
        played = [one["played"] for one in data["favourite"]]
        _, wins, intervals = zip(*rows("favourite", "", "wins"), strict=True)
        lows, highs = zip(*intervals, strict=True)
        axes.fill_between(played, lows, highs, color=COLOURS[0], alpha=0.2, lw=0)
        axes.plot(played, wins, "o-", color=COLOURS[0], clip_on=False)
        axes.set(xlabel="share of the game played", ylabel="the favourite wins", ylim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    plots, seats = Plots(), rows("seats", "seat {seat}", "wins")
    if levels := rows("ladder", "{level}", "wins"):
        plots["ladder"] = estimates("Skill", levels, "wins against the level below", 0.5, True)
    if kinds := rows("actions", "{name}", "worth"):
        caption = "The actions of most worth" if kinds[MOST_ROWS:] else "The worth of each action"
        plots["actions"] = estimates(caption, kinds[:MOST_ROWS], "wins lost without it", 0, True)
    if seats[1:]:
        even = sum(wins for _, wins, _ in seats) / len(seats)
        plots["seats"] = estimates("Wins by seat", seats, "share of games", even, True)
    if data["favourite"]:
        caption = "How early the winner is known, with 95% intervals"
        plots["favourite"] = Plot.drawn(caption, draw_favourite)
    run = {"games": data["games"], "metrics": {"length": data["length"]}}
    plots["length"] = histograms("length", {"": run})
    for plot in plots.values():
        plot.set_figwidth(NARROW)
        plot.axes[0].locator_params("x", nbins=5, steps=[1, 2, 5, 10])
    return plots


def _short(label: str) -> str:
    return printable(label if len(label) <= 24 else label[:23] + "…")


def of_comparison(data: dict[str, Any]) -> Plots:
    runs = {"A": data["a"], "B": data["b"]}
    rows = [
        (name, one["mean"], one["ci95"])
        for name, one in data["differences"].items()
        if name not in data["a"]["metrics"]
    ]
    plots = Plots(wins=estimates("B less A", rows, "difference in share of games", 0, True))
    plots.update({name: histograms(name, runs) for name in data["a"]["metrics"]})
    return plots


def of_sweep(sweep: Sweep) -> Plots:
    plots = Plots()
    if any(point.share for point in sweep.points):
        draw = _grid if len(sweep.axes) > 1 else _shares
        plots["wins"] = Plot.drawn("Seat 0's wins", lambda axes: draw(axes, sweep), 4)
    plots.update({name: _means(sweep, name) for name in sweep.metric_names})
    return plots


def of_search(
    tried: Sequence[tuple[float, float]],
    found: tuple[float, float] | None,
    band: Interval,
    label: str,
    percent: bool,
) -> Plots:
    """Each point is the size of a change, and what was measured with it."""

    def draw(axes: Axes) -> None:
        axes.axhspan(*band, color=COLOURS[3], alpha=0.2, linewidth=0, label="target")
        changes, values = zip(*tried, strict=True)
        axes.plot(changes, values, "o", color=COLOURS[0], alpha=0.5, markersize=4, label="tried")
        if found:
            axes.plot(*found, "*", color=COLOURS[1], markersize=14, label="found")
        axes.set(xlabel="size of the change (1 is about one option's whole range)", ylabel=label)
        if percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))

    return Plots(search=Plot.drawn("The rules that were tried", draw))


def _means(sweep: Sweep, name: str) -> Plot:
    def measure(point: SweepPoint) -> tuple[float, Interval | None]:
        return mean_of(point.tally.metrics[name]), mean_interval(point.tally.metrics[name])

    caption = f"Mean {name}, with 95% intervals"
    return Plot.drawn(caption, lambda axes: _lines(axes, sweep, name, measure))


def _shares(axes: Axes, sweep: Sweep) -> None:
    style: dict[str, Any] = {"color": COLOURS[3], "alpha": 0.2, "label": "fair"}
    if target := sweep.shared_target:
        axes.axhspan(*target.band, linewidth=0, **style)
    else:
        places = _places(sweep.axes[0])
        bands = [(places[point.values[0]], *point.target.band) for point in sweep.points]
        axes.vlines(*zip(*bands, strict=True), linewidth=16, **style)
    _lines(axes, sweep, "seat 0 wins, with 95% intervals", lambda one: (one.share, one.interval))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)


def _is_numeric(axis: Axis) -> bool:
    return None not in map(as_number, axis.values)


def _places(axis: Axis) -> dict[str, float]:
    """Where each value is drawn: a number at itself, and anything else in order."""
    if _is_numeric(axis):
        return {value: as_number(value) or 0 for value in axis.values}
    return {value: place for place, value in enumerate(axis.values)}


def _lines(
    axes: Axes,
    sweep: Sweep,
    label: str,
    measure: Callable[[SweepPoint], tuple[float | None, Interval | None]],
) -> None:
    across = sweep.axes[0]
    places, is_numeric = _places(across), _is_numeric(across)
    series = list(dict.fromkeys(point.values[1:] for point in sweep.points))
    for index, rest in enumerate(series):
        found = [(places[p.values[0]], *measure(p)) for p in sweep.points if p.values[1:] == rest]
        known = sorted((x, y, interval or (y, y)) for x, y, interval in found if y is not None)
        axes.errorbar(
            [x for x, _, _ in known],
            [y for _, y, _ in known],
            [[y - low for _, y, (low, _) in known], [high - y for _, y, (_, high) in known]],
            color=COLOURS[index % len(COLOURS)],
            marker=MARKERS[(index + index // len(MARKERS)) % len(MARKERS)],
            markersize=4,
            linestyle="-" if is_numeric else "",
            label=rest[0] if rest else None,
        )
    axes.set(xlabel=across.key, ylabel=label)
    if all(isinstance(cell, int) for cell in across.cells.values()):
        axes.locator_params("x", integer=True)
    if not is_numeric:
        axes.set_xticks(range(len(places)), list(places), rotation=20, ha="right")
    if len(series) > 1:
        axes.legend(title=sweep.axes[1].key, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _grid(axes: Axes, sweep: Sweep) -> None:
    down, across = sweep.axes
    shares = [[float("nan")] * len(across.values) for _ in down.values]
    target = sweep.shared_target
    for point in sweep.points:
        row, column = down.values.index(point.values[0]), across.values.index(point.values[1])
        if point.share is not None:
            shares[row][column] = point.share - (0 if target else point.target.value)
            if len(across.values) <= 12 and len(down.values) <= 16:
                mark = {"fair": " fair", "unsure": " ?"}.get(point.fairness, "")
                ink = "white" if abs(point.share - point.target.value) > 0.3 else "black"
                axes.text(
                    column, row, f"{point.share:.0%}{mark}", ha="center", va="center", color=ink
                )
    mesh = axes.pcolormesh(
        range(len(across.values)),
        range(len(down.values)),
        shares,
        cmap="RdBu",
        norm=CenteredNorm(target.value if target else 0, 0.5),
    )
    label = "seat 0 wins" if target else "seat 0 wins, above an equal share"
    axes.figure.colorbar(mesh, format=PercentFormatter(1), label=label)
    axes.set_xticks(range(len(across.values)), across.values)
    if len("  ".join(across.values)) > 50:
        axes.tick_params("x", labelrotation=90)
    axes.set_yticks(range(len(down.values)), down.values)
    axes.set(xlabel=across.key, ylabel=down.key)
    axes.invert_yaxis()
