"""A review in words, the same for the terminal and the page."""

from dataclasses import dataclass

from wartable.analysis.luck import LuckTotal
from wartable.analysis.review import Alternative, Review, SeatReview
from wartable.words import counted, percent

# Luck is named once it is as rare as this share of games.
_DEGREES = {0.025: "very {}", 0.1: "{}", 0.3: "a little {}"}
_RAREST = 1_000


@dataclass(frozen=True)
class Remark:
    text: str
    detail: str = ""
    move: int | None = None  # the position that it is about


def sections(review: Review) -> dict[str, list[Remark]]:
    is_alone = len(review.seats) == 1  # the story of a game for one says "you" too
    names = ["You" if is_alone else seat.name for seat in review.seats]
    mark = "" if is_alone else "%"
    turning = [
        Remark(
            f"Move {one.move:,}: {standing_title(review)} goes from "
            f"{_number(one.before)}{mark} to {_number(one.after)}{mark}.",
            one.story,
            one.move,
        )
        for one in review.turning_points
    ]
    instead = [_instead(one, names[one.seat], review.cost_unit) for one in review.alternatives]
    seats = list(zip(names, review.seats, strict=True))
    luck = [_luck("" if is_alone else name, total) for name, seat in seats for total in seat.luck]
    return {
        "Turning points": turning or [Remark("None.")],
        "The expert would have played": instead or [Remark("Nothing better.")],
        "Play": [_play(name, seat, review.cost_unit) for name, seat in seats],
        "Luck": luck or [Remark("There is no luck to report for this game.")],
    }


def standing_title(review: Review) -> str:
    whose = f"{review.seats[0].name}'s" if len(review.seats) > 1 else "the"
    return f"{whose} {review.standing_name}"


def _instead(one: Alternative, name: str, unit: str) -> Remark:
    text = f"Move {one.move:,}: {name} chose {one.played}, but {one.expert} was better."
    if one.first_move < one.move:
        text = f"Moves {one.first_move:,} to {one.move:,}: {name} had a better choice."
    detail = f"That cost about {_number(one.cost)} {unit}. The hint was: {one.reason}"
    return Remark(text, detail, one.first_move - 1)


def _play(name: str, seat: SeatReview, unit: str) -> Remark:
    choices = counted(seat.choices, "choice")
    sound = f"{name} played as well as the expert in {seat.sound:,} of {choices}."
    return Remark(
        sound, f"Together, the other choices cost {_number(seat.cost)} {unit}." if seat.cost else ""
    )


def _luck(name: str, total: LuckTotal) -> Remark:
    usual = f"against {_number(total.expected)} expected"
    if total.chances and len(total.chances) == 1:
        usual = f"with a chance of {percent(total.expected)}"
    what = f"{name}, {total.what}" if name else total.what.capitalize()
    return Remark(f"{what}: {_number(total.actual)}, {usual}.", _how_lucky(total))


def _how_lucky(total: LuckTotal) -> str:
    rarity, is_good = total.rarity(), total.sigmas() > 0
    degree = next((words for share, words in _DEGREES.items() if rarity <= share), None)
    if degree is None or total.variance == 0:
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
