"""Armies in the browser: compact frames for large armies, the battle's course, and its result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from weakref import WeakKeyDictionary

from wartable.engine.contract import Event, View
from wartable.engine.dice import Seed
from wartable.engine.match import Match
from wartable.engine.steps import Step
from wartable.games.armies.options import ArmiesOptions
from wartable.games.armies.rules import BATTLE, ArmiesRules, War
from wartable.games.armies.ui.narration import STRATEGY_SUMMARIES, Narrator, side_names, type_words
from wartable.service import limits
from wartable.service.page import Page
from wartable.words import counted

MOST_IN_FULL = 60  # units a side; larger armies are packed
SAMPLED_TARGETS = 24
MOST_POINTS = 500  # in the chart
MOST_UNIT_CLASHES = 20_000_000  # replayed for the chart: a few seconds at most
MOST_RETOLD = 2_000  # units in both armies; telling a larger battle again takes too long
MOST_RETOLD_EVENTS = 20_000
MOST_MARKED = 50  # of the units that fell last
_SEATS = (0, 1)

_Points = list[tuple[int, list[int]]]  # each with the count of steps that led to it
_COURSES: WeakKeyDictionary[Match, tuple[list[Step], _Points]] = WeakKeyDictionary()


def _trim_view(view: View) -> View:
    view, armies = {**view, "strategies": STRATEGY_SUMMARIES}, view["armies"]
    if view["phase"] != "battle" or all(army["size"] <= MOST_IN_FULL for army in armies):
        return view
    return {**view, "armies": [{**army, "units": _packed(army["units"])} for army in armies]}


def _packed(units: View) -> View:
    """A character for each unit's soldiers and one for its stance, and a few attackers' targets."""
    stances = zip(units["soldiers"], units["attacking"], strict=True)
    attackers = [unit for unit, (soldiers, attacks) in enumerate(stances) if soldiers and attacks]
    sample = attackers[:: len(attackers) // SAMPLED_TARGETS + 1]
    return {
        "left_by_type": units["left_by_type"],
        "soldiers_by_type": units["soldiers_by_type"],
        "packed": {
            "soldiers": "".join([chr(ord("0") + soldiers) for soldiers in units["soldiers"]]),
            "attacking": "".join(["1" if attacks else "0" for attacks in units["attacking"]]),
            "target": {str(unit): units["target"][unit] for unit in sample},
        },
    }


def _trim_event(event: Event) -> Event:
    """The event's text and the view already say what these lists do."""
    kept = {key: value for key, value in event.items() if key not in ("fallen", "felled_by")}
    return kept | {"fell": sum(map(len, event["fallen"]))} if "fallen" in event else kept


def _condense(events: Iterable[Event]) -> Iterator[Event]:
    """One line for a draft, and none for orders, which the field shows."""
    for (kind, seat), run in groupby(events, lambda event: (event["kind"], event.get("seat"))):
        if kind == "enlist":
            yield {"kind": "draft", "seat": seat, "army": Counter(event["type"] for event in run)}
        elif kind != "orders":
            yield from run
        elif seat == 1 and any(event["reason"] == "opening" for event in run):
            yield {"kind": "meeting"}


def _log_length(match: Match) -> int:
    is_vast = sum(_rules(match).sizes) > MOST_RETOLD
    return limits.LOG_EVENTS if is_vast else MOST_RETOLD_EVENTS


def _rules(match: Match) -> ArmiesRules:
    assert isinstance(match.rules, ArmiesRules)
    return match.rules


def _narrator(match: Match) -> Narrator:
    assert isinstance(match.options, ArmiesOptions)
    return Narrator(match.options)


def _recap(match: Match, viewer: int | None) -> dict[str, object]:
    return {
        "course": _course(match),
        "strategies": _strategies(match) if match.outcome else None,
        "drafted": _rules(match).drafts,
        "last_fallen": _last_fallen(match),
    }


def _last_clash(match: Match) -> Event | None:
    """The clash that ended the battle by destroying an army, if one did."""
    latest = match.latest_events(None, 1) if match.outcome else []
    return next((one for one in latest if one["kind"] == "clash" and 0 in one["units"]), None)


def _last_fallen(match: Match) -> list[list[int]] | None:
    """By seat, the places of a destroyed army's last units."""
    if (clash := _last_clash(match)) is None:
        return None
    split = _narrator(match).split
    return [
        [] if left else [split(label)[1] - 1 for label in fallen[:MOST_MARKED]]
        for left, fallen in zip(clash["units"], clash["fallen"], strict=True)
    ]


def _why(match: Match, viewer: int | None) -> str:
    """Which of the winner's types did the most, and to whom."""
    if (last := _last_clash(match)) is None:
        return ""
    if not any(last["units"]):
        return "The last units of both armies fell in the same clash."
    winner, narrator = 0 if last["units"][0] else 1, _narrator(match)
    sides = side_names(match.names)
    whose = "Your" if winner == viewer else f"{sides[winner]}'s"
    rival = "your" if 1 - winner == viewer else f"{sides[1 - winner]}'s"
    events = match.latest_events(None, _log_length(match))
    clashes = [event for event in events if event["kind"] == "clash"]
    if clashes[0]["round"] > 1:  # the battle is too long to go through again
        return f"{whose} last {counted(max(last['units']), 'unit')} outlasted all of {rival} units."
    felled = [one[1:] for clash in clashes for one in narrator.fellings(clash) if one[0] == winner]
    hitter, count = Counter(hitter for hitter, _ in felled).most_common(1)[0]
    prey = Counter(victim for by, victim in felled if by == hitter).most_common(1)[0][0]
    share = f"{count:,} of {rival} {len(felled):,}" if count < len(felled) else f"all of {rival}"
    deed = f"{whose} {type_words(hitter)} destroyed {share} units"
    if narrator.beats(hitter, prey):
        return f"{deed}: {type_words(hitter)} beat {type_words(prey)}."
    return f"{deed}."


def _course(match: Match) -> list[list[int]]:
    """Each clash's number and both sides' soldiers. It stops early in a huge battle."""
    # A replay asks at every step back, so the points of undone steps are found and kept too.
    steps = list(match.steps)
    if match not in _COURSES or _COURSES[match][0] != steps:
        _COURSES[match] = steps, _points(match)
    course = [point for count, point in _COURSES[match][1] if count <= match.step_count]
    return course[: -1 : len(course) // MOST_POINTS + 1] + course[-1:]


def _points(match: Match) -> _Points:
    war, seed = match.first_state(), Seed.of(match.seed)
    assert isinstance(war, War)
    points: _Points = []
    work = 0
    for count, step in enumerate(match.steps, start=1):
        step.apply(war, seed)
        if war.phase == BATTLE and war.rounds == len(points):
            points.append((count, [war.rounds, *(war.soldiers_left(seat) for seat in _SEATS)]))
            work += len(war.units.living)
        if work > MOST_UNIT_CLASHES:
            break
    return points


def _strategies(match: Match) -> list[str] | None:
    """None if the battle never began, since an undo would make them secrets again."""
    views = [match.view(seat) for seat in _SEATS]
    if views[0]["phase"] != "battle":
        return None
    return [view["armies"][seat]["strategy"] for seat, view in enumerate(views)]


def _statistics(match: Match) -> Mapping[str, Sequence[int | str]]:
    view, strategies = match.view(None), _strategies(match)
    armies = view["armies"]
    if strategies is None:
        return {"Units": [army["size"] for army in armies]}
    return {
        "Strategy": [strategy.capitalize() for strategy in strategies],
        "Units left": [
            f"{sum(army['units']['left_by_type']):,} of {army['size']:,}" for army in armies
        ],
        "Soldiers left": [sum(army["units"]["soldiers_by_type"]) for army in armies],
        "Clashes fought": [view["round"]],
    }


PAGE = Page(
    up_front=("draft",),
    by_link={"draft": True},
    trim_view=_trim_view,
    trim_event=_trim_event,
    condense=_condense,
    log_length=_log_length,
    recap=_recap,
    why=_why,
    statistics=_statistics,
    names_computer=True,
)
