"""A review in words, the same for the terminal, the page and a student's feedback."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from wartable.analysis.luck import LuckTotal
from wartable.analysis.review import Moment, SeatReview
from wartable.engine.match import Match
from wartable.words import counted, listed, percent

# Luck is named once it is as rare as this share of games.
_DEGREES = {0.025: "very {}", 0.1: "{}", 0.3: "a little {}"}
_RAREST = 1_000
_NOTABLE = 0.1  # luck this rare, over all its kinds, belongs in the verdict
_MOST_NAMED = 6  # kinds of action in one turn


@dataclass(frozen=True)
class Scene:
    """One mistake. Its position is the one after `move - 1` moves."""

    move: int
    headline: str
    detail: str
    played: tuple[str, ...]
    better: tuple[str, ...]
    played_text: str
    better_text: str


@dataclass(frozen=True)
class Story:
    seat: int
    name: str
    verdict: str
    moments: list[Scene]  # the costliest first
    luck: list[str]


def story(match: Match, found: SeatReview) -> Story:
    scenes = [_scene(match, moment, found) for moment in found.moments()]
    luck = [_luck(total) for total in found.luck if total.variance > 0]
    verdict = " ".join(filter(None, [_result(match, found.seat), _play(found), _fortune(found)]))
    return Story(found.seat, match.names[found.seat], verdict, scenes, luck)


def _result(match: Match, seat: int) -> str:
    outcome = match.outcome
    if outcome is None or outcome.capped:
        return ""
    if match.seats == 1:
        return f"You scored {outcome.scores[0]:,}."
    if not outcome.winners:
        return "Nobody won."
    if match.is_cut_short:
        return ""
    return "You won." if seat in outcome.winners else "You lost."


def _play(found: SeatReview) -> str:
    death = (
        f" {found.sound_death.lesson.headline} {found.sound_death.lesson.detail}"
        if found.sound_death
        else ""
    )
    if not found.choices:
        return f"You had no choice to make.{death}"
    if not found.mistakes:
        return f"The review found no clear mistake.{death}"
    count, worst = len(found.mistakes), found.mistakes[0].move
    which = "at move" if count == 1 else "and the worst was move"
    return f"You made {counted(count, 'clear mistake')}, {which} {worst:,}.{death}"


def _fortune(found: SeatReview) -> str:
    """Among several kinds of luck, one is often rare, so the bar rises with their number."""
    totals = [total for total in found.luck if total.variance > 0]
    notable = {one.sigmas() > 0 for one in totals if one.rarity() * len(totals) <= _NOTABLE}
    if len(notable) != 1 or found.sound_death:
        return ""
    return "Luck was on your side." if notable.pop() else "Luck was against you."


def _scene(match: Match, moment: Moment, found: SeatReview) -> Scene:
    lesson, played = moment.lesson, moment.played
    repeats = sum(one.kind == moment.kind for one in found.mistakes) - 1
    again = f" You made a mistake like this on {counted(repeats, 'other move')}." * (repeats > 0)
    words = [_in_words([*map(match.label, turn)]) for turn in (played, lesson.better)]
    return Scene(moment.move, lesson.headline, lesson.detail + again, played, lesson.better, *words)


def _in_words(actions: Sequence[str]) -> str:
    """A draft of like actions reads as "enlist 5 heavy cavalry and 3 archers"."""
    counts = Counter(actions).most_common()
    verbs = {action.partition(" ")[0] for action in actions}
    verb = f"{verbs.pop()} " if len(verbs) == 1 < len(actions) else ""
    named = [action.removeprefix(verb) for action, _ in counts]
    if len(counts) < len(actions):
        named = [
            f"{n:,} {name.replace('_', ' ')}" for name, (_, n) in zip(named, counts, strict=True)
        ]
    return verb + listed(named[:_MOST_NAMED] + ["others"] * (len(named) > _MOST_NAMED))


def _luck(total: LuckTotal) -> str:
    if total.is_final:  # it happens once at most, so what matters is when
        length = "a long" if total.sigmas() > 0 else "a short"
        length = length if total.rarity() <= max(_DEGREES) else "about the usual"
        return f"For the risks that you took, you lasted {length} time. {_how_lucky(total)}"
    usual = f"against {_number(total.expected)} expected"
    if total.chances and len(total.chances) == 1:
        usual = f"from one try with a chance of {percent(total.expected)}"
    return f"{total.what.capitalize()}: {_number(total.actual)}, {usual}. {_how_lucky(total)}"


def _how_lucky(total: LuckTotal) -> str:
    rarity, is_good = total.rarity(), total.sigmas() > 0
    degree = next((words for share, words in _DEGREES.items() if rarity <= share), None)
    if degree is None:
        return "That is nothing unusual."
    verdict = degree.format("lucky" if is_good else "unlucky").capitalize()
    often = f"fewer than 1 game in {_RAREST:,}"
    if rarity * _RAREST >= 1:
        often = f"1 game in {round(1 / rarity):,}"
    return f"{verdict}: {often} goes this {'well' if is_good else 'badly'}."


def _number(value: float) -> str:
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 1 else 2
    text = f"{value:,.{digits}f}"
    return text.rstrip("0").removesuffix(".") if digits else text
