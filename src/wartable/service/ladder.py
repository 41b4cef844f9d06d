"""The levels that a visitor has beaten, a lone player's medals, and the game of the day.

With several players, a level is an opponent. With one, it is a score to reach on the same seed.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any

import msgspec

from wartable.config.options import changed
from wartable.engine.errors import BadInput
from wartable.engine.game import HUMAN, Game
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.engine.registry import find_game
from wartable.engine.work import Work
from wartable.service.jobs import MatchJobs
from wartable.store.matches import MatchStore, Medals, Summary
from wartable.store.seating import Visitor

LISTED_DAYS = 5
MOST_UNMEASURED = 3  # matches of one game that a home page has measured


def level_of(game: Game, player: str) -> int | None:
    """From 1. The expert is the top level under another name."""
    if player in game.ladder:
        return game.ladder.index(player) + 1
    return len(game.ladder) if player == "expert" else None


def level_beaten(game: Game, players: Sequence[str], winners: Sequence[int]) -> int | None:
    """The lowest of the levels that lost, where one person won and all the others were levels."""
    if players.count(HUMAN) != 1 or players.index(HUMAN) not in winners:
        return None
    losers = [level_of(game, one) or 0 for seat, one in enumerate(players) if seat not in winners]
    return min(losers, default=0) or None


def day_of(seed: int | str) -> str | None:
    """The game of the day has the date as its seed, such as 20270102."""
    if len(digits := str(seed)) != len("20270102"):
        return None
    try:
        return date.fromisoformat(digits).isoformat()
    except ValueError:
        return None


def scores_to_reach(match: Match) -> Work[list[int]]:
    """What the levels score with this match's seed and options.

    Luck can put a weak level ahead of a strong one, so the scores are sorted.
    """
    game, scores = match.game, list[int]()
    for level in game.ladder:
        trial = Match(game, match.options, match.seed, players=[level])
        while (outcome := trial.outcome) is None:
            trial.play(trial.bot_move(level))
            yield len(scores) / len(game.ladder)
        scores.append(max(outcome.scores[0], 1))  # no medal is free
    return sorted(scores)


def award_medals(jobs: MatchJobs, key: str) -> Work[Medals]:
    """A finished match's are kept with its result. Before the end, the levels play each time."""
    if (result := jobs.store.result_of(key)) and result.medals:
        return result.medals
    session = yield from jobs.store.loading(key)
    match = session.match
    if match.seats > 1:
        raise BadInput("Only a game for one player has medals.")
    if match.practice:
        raise BadInput("A practice game wins no medals.")
    if match.outcome is None:  # a search or other rules may be slow, and a map's gold is a secret
        is_told = match.game.skills and plain(match.options) == _recommended_options(match.game)
        return Medals((yield from scores_to_reach(match)) if is_told else [], 0)
    targets, score = (yield from scores_to_reach(match)), match.outcome.scores[0]
    # An equal score is enough, because a level may have played perfectly.
    medals = Medals(targets, 0 if match.resignation else sum(score >= one for one in targets))
    jobs.store.add_result(session, medals)
    return medals


def standing(
    store: MatchStore, visitor: Visitor, key: str, match: Match
) -> dict[str, object] | None:
    """What a finished match means for the ladder."""
    game, outcome = match.game, match.outcome
    if outcome is None or match.practice:
        return None
    beaten = level_beaten(game, match.players, outcome.winners)
    if not beaten and match.seats > 1:
        return None
    attempts = _attempts(store, visitor).get(game.name, [])
    alike = [one.key for one in attempts if one.seed == str(match.seed)]
    counts = key in alike
    return {
        "title": game.title,
        "levels": len(game.ladder),
        "beaten": beaten,
        "counts": counts,
        "day": day_of(match.seed) if counts and match.seats == 1 else None,
        "attempt": alike.index(key) + 1 if counts else 1,
    }


def progress(store: MatchStore, visitor: Visitor) -> dict[str, object]:
    """By game, for those that the visitor has played on their recommended rules."""
    played = _attempts(store, visitor).items()
    return {name: _progress(find_game(name), attempts) for name, attempts in played}


def _progress(game: Game, attempts: list[Summary]) -> dict[str, object]:
    alone = [one for one in attempts if one.players == [HUMAN]]
    days = [
        {"day": day, "key": one.key, "score": one.result.scores[0] if one.result else None}
        for one in alone
        if (day := day_of(one.seed))
    ]
    unmeasured = [one.key for one in alone if one.result and not one.result.medals]
    unaided = [one for one in attempts if one.result and not one.result.is_assisted]
    return {
        "beaten": sorted({level for one in attempts for level in _levels_won(game, one)}),
        "unaided": sorted({level for one in unaided for level in _levels_won(game, one)}),
        "days": days[-LISTED_DAYS:],
        "unmeasured": unmeasured[-MOST_UNMEASURED:],
    }


def _levels_won(game: Game, attempt: Summary) -> Sequence[int]:
    if (result := attempt.result) is None:
        return []
    if result.medals:
        return range(1, result.medals.earned + 1)
    winners = list(filter(result.is_won_by, range(len(attempt.players))))
    level = level_beaten(game, attempt.players, winners)
    return [level] if level else []


def _attempts(store: MatchStore, visitor: Visitor) -> dict[str, list[Summary]]:
    """Those on each game's recommended rules, oldest first."""
    found = defaultdict(list)
    for one in store.attempts(visitor):
        if _is_recommended(one.game, one.options):
            found[one.game].append(one)
    return found


@lru_cache(maxsize=32)
def _is_recommended(name: str, stored: str) -> bool:
    """An option that was added after the match was stored is taken to have its default."""
    # The match may be damaged, or its game no longer installed.
    with suppress(BadInput, msgspec.DecodeError, TypeError, RecursionError):
        game = find_game(name)
        options = plain(game.options()) | msgspec.json.decode(stored, type=dict[str, Any])
        return options == _recommended_options(game)
    return False


def _recommended_options(game: Game) -> dict[str, Any]:
    return plain(changed(game.options(), game.all_presets[game.recommended].changes))
