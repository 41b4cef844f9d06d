"""A simulation's results, as JSON data and as a table."""

from typing import Any

from wartable.engine.playout import is_compiled
from wartable.lab.intervals import mean_interval, mean_of, wilson
from wartable.lab.simulation import Plan, Tally


def summary(plan: Plan, tally: Tally) -> dict[str, Any]:
    seats = len(plan.players)
    return {
        "game": plan.game.name,
        "players": list(plan.players),
        "games": tally.games,
        "seed": str(plan.seed),
        "wins": [tally.winners[seat] for seat in range(seats)],
        "draws": tally.draws(seats),
        "capped": tally.capped,
        "steps": tally.steps,
        "seconds": round(tally.seconds, 6),
        "compiled": is_compiled(),
        "metrics": {
            name: {"mean": mean_of(counts), "ci95": mean_interval(counts)}
            for name, counts in tally.metrics.items()
        },
    }


def table(plan: Plan, tally: Tally) -> str:
    games, seats = tally.games, len(plan.players)
    counts = {f"seat {n} ({name}) wins": tally.winners[n] for n, name in enumerate(plan.players)}
    counts |= {"draws": tally.draws(seats)} if seats > 1 else {}
    counts |= {"capped": tally.capped}
    lines = [
        f"{plan.game.title}: {games:,} games from seed {plan.seed}, in {tally.seconds:.2f} s",
        "",
        f"{'':28}{'games':>12}{'share':>9}   95% interval",
    ]
    for label, count in counts.items():
        low, high = wilson(count, games)
        lines.append(f"{label:28}{count:>12,}{count / games:>9.1%}   {low:.1%} to {high:.1%}")
    lines += ["", f"{'':40}{'mean':>9}   95% interval"]
    for name, values in tally.metrics.items():
        interval = mean_interval(values)
        span = "{:,.2f} to {:,.2f}".format(*interval) if interval else "needs two games"
        lines.append(f"{name:37}{mean_of(values):>12,.2f}   {span}")
    return "\n".join(lines)
