"""A report on a game's design: its seats, its skill, its actions and its suspense."""

from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import TYPE_CHECKING, Any

from wartable.config.settings import Settings, settings_of
from wartable.engine.errors import quoted
from wartable.engine.files import FilePath
from wartable.engine.registry import GameArgument
from wartable.lab.measure import Samples, Survey
from wartable.lab.trials import STAGES
from wartable.runs.arguments import Arguments
from wartable.runs.experiment import Experiment
from wartable.runs.intervals import Z, bounded_mean, histogram, mean_interval, mean_of, wilson
from wartable.runs.pool import STOPS, WorkerPool
from wartable.runs.report import Findings, Result, TextTable, interval_columns, interval_text
from wartable.runs.variants import checked_whole
from wartable.words import counted, listed

if TYPE_CHECKING:
    from wartable.runs.figures import Plots

Data = dict[str, Any]

MOST_GAMES = 100_000  # each one's results are kept
FALSE_FINDINGS = 0.05  # the most that chance may give, of reports with any
KNOWN = 0.8  # the favourite's share of wins, from which the winner counts as known
HARMLESS = 0.2  # of a seat's even share: a habit that loses less does about as well as thought
UNAVOIDABLE = 0.8  # of its usual plays: a kind that keeps these under a ban was only put off
MOST_NAMED = 3
SHARE, MEAN, POINTS = "{:z.1%}", "{:z,.1f}", "{:+z.1%}"
MEANS = {
    "length": "actions in a game",
    "choices": "choices at each move",
    "score": "score",
    "lead_changes": "changes of lead",
}


class Analysis(Result):
    def _plots(self) -> "Plots":
        from wartable.lab import plots

        return plots.of_analysis(self.findings.data)


def analyse(
    game: GameArgument,
    *,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    cluster: Any = None,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> Analysis:
    """Measure a game's fairness, its skill, the worth of its actions and its suspense.

    `games` is the number for each measure. Without it, this takes about two minutes on two cores.
    Other keywords are the game's options, as for `wartable.new`.
    """
    settings = settings_of(game, preset, rules, **options)
    given = Arguments(settings, (), seed)
    result = run_analysis(settings, given.base.seed, games, given.pool(workers, cluster))
    result.raise_if_stopped()
    return result


def run_analysis(settings: Settings, seed: int, games: int | None, pool: WorkerPool) -> Analysis:
    """A stopped run returns the steps that it finished, with the cause. With none, it raises."""
    games = None if games is None else checked_whole("games", games, 1, MOST_GAMES)
    survey = Survey(Experiment.of(settings, (), seed), games, pool)
    experiment, samples, stopped = survey.experiment, survey.samples, None
    with pool:
        try:
            survey.measure()
            if valued := _valued(experiment, samples):
                survey.measure_habit(valued[0])
        except STOPS as error:
            if not samples.plain:
                raise
            stopped = error
    data = _data(experiment, samples)
    data["interrupted"] = bool(stopped)
    z, valued, habit = _bar(experiment, samples), _valued(experiment, samples), samples.habit
    data["habit"] = {"name": valued[0], **_estimate("loss", habit, -1)} if habit else None
    data["findings"] = [
        *_on_seats(data, samples, z),
        *_on_skill(samples, z),
        *_on_actions(data, [one for one in data["actions"] if one["name"] in valued], habit, z),
        *_on_unavoidable(data),
        *_on_suspense(data, samples, z),
    ]
    title = f"{experiment.game.title}: an analysis from seed {seed}"
    title += ", interrupted" if stopped else ""
    notes = _notes(data, survey.step)
    findings = Findings(title, _tables(data), data, _rows(data), notes, data["findings"])
    return Analysis(findings, {"Options": experiment}, stopped)


def _bar(experiment: Experiment, samples: Samples) -> float:
    """The standard errors that a finding needs, by Bonferroni's correction."""
    others = 2  # the habit and the favourite are a test each
    tests = len(experiment.players) + len(samples.duels) + len(samples.losses) + others
    return NormalDist().inv_cdf(1 - FALSE_FINDINGS / 2 / tests)


def _valued(experiment: Experiment, samples: Samples) -> list[str]:
    """The kinds of action that are shown to matter, from the one of most worth."""
    z, losses = _bar(experiment, samples), samples.losses
    kinds = [kind for kind in losses if _least(losses[kind], z) > 0]
    return sorted(kinds, key=lambda kind: -fmean(losses[kind]))


def _least(values: Sequence[float], z: float, lowest: float = -1) -> float:
    return bounded_mean(values, lowest, 1, z)[0]


def _estimate(name: str, values: Sequence[float], lowest: float = 0) -> Data:
    return {name: fmean(values), "ci95": bounded_mean(values, lowest, 1, Z), "games": len(values)}


def _mean(values: Sequence[float]) -> Data | None:
    counts: Counter[Any] = Counter(values)
    if not counts:
        return None
    return {"mean": mean_of(counts), "ci95": mean_interval(counts), "games": len(values)}


def _data(experiment: Experiment, samples: Samples) -> Data:
    plain, games, seats = samples.plain, len(samples.plain), len(experiment.players)
    wins = Counter(seat for game in plain for seat in game.winners)
    played, offered, taken = map(samples.total, ("played", "offered", "taken"))
    lengths = [game.length for game in plain]
    actions: list[Data] = [
        {
            "name": kind,
            "per_game": played[kind] / games,
            "use": taken[kind] / offered[kind] if offered[kind] else None,
            "still_played": samples.still_played[kind],
            **_estimate("worth", losses, -1),
        }
        for kind, losses in samples.losses.items()
    ]
    ladder = [
        {"level": upper, "below": lower, **_estimate("wins", shares), "games": 2 * len(shares)}
        for (lower, upper), shares in samples.duels.items()
    ]
    stages = zip(*[right for right, _ in samples.suspense], strict=True)
    return {
        "game": experiment.name,
        "options": experiment.changes(),
        "seed": str(experiment.seed),
        "player": experiment.players[0],
        "games": games,
        "capped": sum(game.is_capped for game in plain),
        "draws": sum(not (game.winners or game.is_capped) for game in plain if seats > 1),
        "length": (_mean(lengths) or {}) | {"histogram": histogram(Counter(lengths))},
        "choices": _mean([game.choices for game in plain]),
        "score": _mean([game.score for game in plain if seats == 1]),
        "seats": [
            {"seat": at, "wins": wins[at] / games, "ci95": wilson(wins[at], games), "games": games}
            for at in range(seats)
        ],
        "ladder": ladder,
        "slow_levels": samples.slow_levels,
        "actions": sorted(actions, key=lambda one: -one["worth"]),
        "untested_kinds": len({*played, *offered}) - len(actions) if actions else 0,
        "favourite": [
            {"played": stage / STAGES, **_estimate("wins", right)}
            for stage, right in enumerate(stages)
        ],
        "lead_changes": _mean([changes for _, changes in samples.suspense]),
    }


def _on_seats(data: Data, samples: Samples, z: float) -> list[str]:
    seats = len(data["seats"])
    if seats == 1:
        return []
    even, span, found = fmean(one["wins"] for one in data["seats"]), 1 - 1 / seats, []
    for one in sorted(data["seats"], key=lambda one: -one["wins"]):
        edges = [(one["seat"] in g.winners) - len(g.winners) / seats for g in samples.plain]
        low, high = bounded_mean(edges, -span, span, z)
        if low > 0 or high < 0:
            found.append(
                f"Seat {one['seat']} has {'an advantage' if low > 0 else 'a disadvantage'}: "
                f"it wins {one['wins']:.0%} of games, and the average seat wins {even:.0%}."
            )
    return found[:1] or [
        f"No seat was shown to have an advantage, in {counted(data['games'], 'game')}."
    ]


def _on_skill(samples: Samples, z: float) -> list[str]:
    if not samples.duels:
        return []
    better = [rung[1] for rung, shares in samples.duels.items() if _least(shares, z, 0) > 0.5]
    if not better:
        return [
            "No level was shown to beat the one below it. More games may show that skill counts."
        ]
    beat = "each beat" if better[1:] else "beats"
    return [f"Skill counts: {listed(better)} {beat} the level below."]


def _on_actions(data: Data, valued: list[Data], habit: list[float], z: float) -> list[str]:
    if not valued:
        if all(one["still_played"] >= UNAVOIDABLE for one in data["actions"]):
            return []
        games = counted(data["actions"][0]["games"], "game")
        return [f"No kind of action was shown to matter, in {games}. More may show one."]
    found = [
        f"{quoted(one['name'])} matters: a seat that may not choose it wins "
        f"{one['worth'] * 100:.0f} fewer games in 100."
        for one in valued[:MOST_NAMED]
    ]
    if habit and bounded_mean(habit, -1, 1, z)[1] < HARMLESS / max(len(data["seats"]), 2):
        found.append(
            f"Always choosing {quoted(valued[0]['name'])} may be a dominant strategy: with no "
            f"thought, that does about as well as {data['player']}, or better."
        )
    return found


def _on_unavoidable(data: Data) -> list[str]:
    names = [quoted(one["name"]) for one in data["actions"] if one["still_played"] >= UNAVOIDABLE]
    if not names:
        return []
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} other kinds"]
    return [
        f"No ban stops {listed(names)}: a seat is forced to play such an action later. "
        "Its worth shows only what choosing the moment gives, so it may be far stronger."
    ]


def _on_suspense(data: Data, samples: Samples, z: float) -> list[str]:
    """It tells of a winner who is known from half-way or sooner, and stays so."""
    known = None
    for stage in reversed(range(len(data["favourite"]))):
        if _least([right[stage] for right, _ in samples.suspense], z, 0) < KNOWN:
            break
        known = data["favourite"][stage]
    if not known or known["played"] > 0.5:
        return []
    when = f"after {known['played']:.0%} of a game" if known["played"] else "before the first move"
    return [f"The winner is known early: the favourite {when} wins {known['wins']:.0%} of games."]


def _tables(data: Data) -> list[TextTable]:
    def cells(one: Data, key: str, form: str = SHARE) -> tuple[str, ...]:
        return form.format(one[key]), interval_text(one["ci95"], form), f"{one['games']:,}"

    def use(one: Data) -> tuple[str, str]:
        chosen = "forced" if one["use"] is None else f"{one['use']:.0%}"
        return chosen, MEAN.format(one["per_game"])

    last = ("95% interval", "games")
    means = [(label, *cells(data[key], "mean", MEAN)) for key, label in MEANS.items() if data[key]]
    seats = [(f"seat {one['seat']}", *cells(one, "wins")) for one in data["seats"]]
    rungs = [(f"{one['level']} v {one['below']}", *cells(one, "wins")) for one in data["ladder"]]
    kinds = [(one["name"], *cells(one, "worth", POINTS), *use(one)) for one in data["actions"]]
    stages = [(f"{one['played']:.0%}", *cells(one, "wins")) for one in data["favourite"]]
    tables = [
        TextTable(("", "mean", *last), means),
        TextTable(("", "wins", *last), seats * any(one["wins"] for one in data["seats"])),
        TextTable(("levels", "wins", *last), rungs),
        TextTable(("action", "worth", *last, "use", "times a game"), kinds),
        TextTable(("game played", "favourite wins", *last), stages),
    ]
    return [table for table in tables if table.rows]


def _rows(data: Data) -> list[dict[str, object]]:
    found = [(key, "", data[key], "mean") for key in MEANS if data[key]]
    for part, name, value in (
        ("seats", "seat", "wins"),
        ("ladder", "level", "wins"),
        ("actions", "name", "worth"),
        ("favourite", "played", "wins"),
    ):
        found += [(part, str(one[name]), one, value) for one in data[part]]
    return [
        {"measure": part, "of": name, "games": one["games"], "mean": one[value]}
        | interval_columns(one["ci95"])
        for part, name, one, value in found
    ]


def _notes(data: Data, step: str) -> list[str]:
    notes = [f"Except between levels, {data['player']} plays every seat. Other players may differ."]
    if data["actions"]:
        notes += [
            "Worth is the share of wins that a seat loses when it may not choose that kind of "
            "action.",
            "Use is how often a kind was chosen, when it and another kind were both legal.",
        ]
    if data["score"]:
        notes.append("Two lone players play the same seed, and the higher score counts as a win.")
    if data["favourite"]:
        notes.append("The favourite is the seat that wins most random games from that point.")
    if data["draws"]:
        notes.append(f"Nobody won {data['draws']:,} of {counted(data['games'], 'game')}.")
    if data["capped"]:
        notes.append(f"{counted(data['capped'], 'game')} ran too long, and had no winner.")
    if data["slow_levels"]:
        notes.append(f"Too slow to measure in this run: {listed(data['slow_levels'])}.")
    if rare := data["untested_kinds"]:
        notes.append(f"Only the commonest kinds of action were tested, and not {rare:,} others.")
    if data["interrupted"]:
        notes.append(f"The run stopped at '{step}'. That step and any later ones are left out.")
    return notes
