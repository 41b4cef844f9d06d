"""The bot page's runs at the goals, and the positions of their games."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import msgspec

from static_site.own_bot import MOST_PRINTED, BotHost, OwnBot, fault_of
from wartable.classroom.climb import Climb
from wartable.classroom.goals import GoalGame
from wartable.classroom.rubric import load_rubric
from wartable.config.rules_file import write_rules
from wartable.config.settings import Settings
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.engine.saves import dumps, loads
from wartable.engine.view_fields import reference
from wartable.play.controllers import Controller
from wartable.service import views
from wartable.service.page import page_of

MOST_PRINTED_IN_A_GAME = 200_000
EXAMPLE_MOVES = 30


class Run:
    """It plays one game each time that it is asked, so the page can show results as they come."""

    def __init__(self, host: BotHost, game: Game, preset: str, code: str) -> None:
        """With "" for a preset, the rules are the rubric's."""
        self._new_bot, self._code = partial(OwnBot, host, code), code
        options = Settings(game, preset).options() if preset else None
        self._climb = Climb(self._player, game, load_rubric(game), options=options)
        self._steps = self._play()

    def _player(self, number: int) -> OwnBot:
        self._bot = self._new_bot()
        return self._bot

    def step(self) -> dict[str, Any] | None:
        """None once the run is over."""
        return next(self._steps, None)

    def _play(self) -> Iterator[dict[str, Any]]:
        for one in self._climb.play():
            report = self._climb.report(with_scores=False)
            yield {"game": self._described(one), "report": report}
        if self._climb.stopped != "forfeited":
            for scores in self._climb.growing_scores():
                yield {"game": None, "report": report | {"scores": scores}}

    def _described(self, one: GoalGame) -> dict[str, Any]:
        match, forfeit = one.played.match, one.played.forfeit
        why = one.why_zero and not forfeit and page_of(match.game).why(match, one.seat)
        return {
            "goal": self._climb.attempts.index(one.attempt),
            "title": one.title,
            "seat": one.seat,
            "result": _result(one),
            "is_poor": bool(one.why_zero) if match.seats == 1 else not one.has_won,
            "why_zero": (why or match.verdict()) if one.why_zero else None,
            "fault": forfeit and fault_of(forfeit, self._code),
            "record": dumps(match).decode(),
            "asked": self._bot.asked,
            "printed": _shortened(self._bot.printed),
        }


def _result(one: GoalGame) -> str:
    match = one.played.match
    if one.played.forfeit:
        return "Forfeit"
    if match.seats == 1:
        return f"{one.score:,}"
    return "Won" if one.has_won else "Lost" if match.placings()[one.seat] > 1 else "Drew"


def _shortened(printed: dict[int, str]) -> dict[str, str]:
    """If a game's output is too long to store, each move keeps an equal share: its end."""

    def total(share: int) -> int:
        return sum(min(len(text), share) for text in printed.values())

    share = bisect_right(range(1, MOST_PRINTED + 1), MOST_PRINTED_IN_A_GAME, key=total)
    return {
        str(move): text if len(text) <= share else f"…{text[len(text) - share :]}"
        for move, text in printed.items()
    }


@lru_cache(maxsize=1)
def _loaded(record: str) -> tuple[Match, int]:
    match = loads(record)
    return match, match.move_count


def position(record: str, seat: int, move: int | None) -> bytes:
    """What the board shows, and what the bot was given, before this move or else at the end."""
    match, length = _loaded(record)
    match.seek(length if move is None else move - 1)
    frame = views.position(match, seat, match.latest_events(seat, 4), fresh=True)
    legal = [] if match.outcome else match.legal()
    return msgspec.json.encode({"frame": frame, "view": match.view(seat), "legal": legal})


def task_of(game: Game) -> dict[str, Any]:
    """What the page shows before any run. The build works it out."""
    rubric = load_rubric(game)
    graded = [name for name in game.all_presets if Settings(game, name).options() == rubric.options]
    match = Match(game, rubric.options, seed=1)
    last_choice = 0
    while match.outcome is None and match.move_count < EXAMPLE_MOVES:
        last_choice = match.move_count if len(match.legal()) > 1 else last_choice
        match.play(match.bot_move("random"))
    match.seek(last_choice)
    example = position(dumps(match).decode(), match.to_move, None)
    return {
        "report": Climb(lambda _: Controller(), game, rubric).report(),
        "graded_preset": graded[0] if graded else "",
        "rules": {"name": "rules.toml", "data": write_rules(game.name, rubric.options).encode()},
        "fields": reference(game),
        "example": msgspec.Raw(example),
    }
