"""Matches in words: a visitor's list on the home page, and each one's rules and result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from time import process_time
from typing import Any

import msgspec

from wartable.config.option_text import as_typed
from wartable.config.options import changed
from wartable.engine.errors import BadInput
from wartable.engine.game import HUMAN, OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.engine.registry import find_game
from wartable.play.session import Session
from wartable.service import ladder
from wartable.service.jobs import MatchJobs, finished
from wartable.service.page import page_of
from wartable.service.secret_turns import early_actions
from wartable.service.views import may_move_now
from wartable.store.matches import MatchStore, Result, Summary
from wartable.store.seating import Seating, Visitor
from wartable.words import counted

PAGE_LENGTH = 12  # finished matches
UNFINISHED_PAGE_LENGTH = 200
MOST_CHANGES = 3  # named in a match's line on the home page
# Older databases stored no results. Finding one takes a replay, which must not delay the page.
CATCH_UP_SECONDS, CATCH_UP_MOVES = 1, 2_000


def list_matches(jobs: MatchJobs, visitor: Visitor, page: int) -> dict[str, object]:
    store, most = jobs.store, UNFINISHED_PAGE_LENGTH
    read_finished = partial(store.recent, True, PAGE_LENGTH + 1, visitor, page * PAGE_LENGTH)
    _add_results(store, read_finished())
    unfinished, ended = store.recent(False, most + 1, visitor, page * most), read_finished()
    listed: dict[str, object] = {
        "unfinished": list(map(_entry, unfinished[:most])),
        "has_more_unfinished": len(unfinished) > most,
        "finished": list(map(_entry, ended[:PAGE_LENGTH])),
        "has_more": len(ended) > PAGE_LENGTH,
    }
    if page == 0:
        listed["waiting"] = _waiting_for(store, visitor, jobs.clock())
        listed["progress"] = ladder.progress(store, visitor)
    return listed


def _waiting_for(store: MatchStore, visitor: Visitor, now: float) -> list[dict[str, object]]:
    """The matches in which a friend waits for the visitor. The most urgent comes first."""
    waiting: list[dict[str, object]] = []
    for key in store.live_links(visitor):
        with suppress(BadInput):  # it may be damaged, or its game no longer installed
            session, seating = store.load(key), store.seating(key)
            match, seat = session.match, seating.seat_of(visitor.token)
            if seat is None or not (wants := _wanted_from(seat, session, seating)):
                continue
            deadline = seating.deadline if wants == "move" and seat == match.to_move else None
            waiting.append(
                {
                    "key": key,
                    "game": match.game.name,
                    "friends": [match.names[one] for one in seating.holders if one != seat],
                    "wants": wants,
                    "seconds_left": None if deadline is None else max(deadline - now, 0),
                }
            )
    return waiting


def _wanted_from(seat: int, session: Session, seating: Seating) -> str | None:
    details = seating.details
    if seating.free_seats(session.people):
        return None
    if details.undo and seat not in details.undo.agreed:
        return "undo"
    if session.match.outcome:
        offered = details.rematch_wanted_by
        return "rematch" if offered and seat not in offered else None
    return "move" if may_move_now(session, seat) or early_actions(session, seat) else None


def _add_results(store: MatchStore, ended: list[Summary]) -> None:
    deadline = process_time() + CATCH_UP_SECONDS
    for one in ended:
        if one.result is None and one.moves <= CATCH_UP_MOVES and process_time() < deadline:
            with suppress(BadInput):  # it may be damaged, or its game no longer installed
                store.add_result(store.load(one.key))


def _entry(summary: Summary) -> dict[str, object]:
    entry = dict(vars(summary))
    del entry["options"], entry["seed"]  # they would give away secrets and dice
    try:
        game = find_game(summary.game)
        options = msgspec.json.decode(summary.options, type=dict[str, Any])
        entry["rules"] = rules_in_words(game, options)
        entry["opponent"] = opponent_in_words(game, summary.players)
    except BadInput:  # its game is no longer installed
        pass
    except (msgspec.DecodeError, TypeError, RecursionError):
        entry["is_damaged"] = True
    return entry


def result(jobs: MatchJobs, key: str, visitor: Visitor) -> dict[str, object]:
    store, session, seating = jobs.store, finished(jobs.session(key)), jobs.seating(key)
    if store.result_of(key) is None:
        store.add_result(session)
    viewer = session.people[0] if len(session.people) == 1 else None
    if seating.by_link:
        viewer = seating.seat_of(visitor.token)
    return {
        "why": session.notes.get("forfeit") or _why(session.match, viewer),
        "statistics": _statistics(session.match),
        "best": _best_so_far(session, store.results_like(key, visitor)),
        "help": session.help_used(seating.details.odds_users) or "Nobody used hints or undo.",
        "ladder": ladder.standing(store, visitor, key, session.match),
    }


def _why(match: Match, viewer: int | None) -> str:
    """The game's own reason, or else the last thing that happened, unless the verdict says it."""
    if not match.resignation and (reason := page_of(match.game).why(match, viewer)):
        return reason
    last = "".join(map(match.tell, match.latest_events(None, 1)))
    return "" if last in str(match.verdict()) else last


def _statistics(match: Match) -> Mapping[str, Sequence[int | str]]:
    if match.practice:  # a game's own figures would count what was played before it too
        moves = match.move_count - match.practice.move_count - bool(match.resignation)
        return {"Moves since the practice began": [moves]}
    if own := page_of(match.game).statistics:
        return own(match)
    assert match.outcome is not None
    metrics = match.outcome.metrics.items()
    return {"Score": match.outcome.scores} | {_label(name): [value] for name, value in metrics}


def _best_so_far(session: Session, earlier: Sequence[Result] | None) -> str:
    """`earlier` has the visitor's earlier results like this one, or is None if it is not theirs."""
    match, outcome = session.match, session.match.outcome
    if outcome is None or earlier is None or len(session.people) != 1:
        return ""
    if match.seats > 1:
        seat = session.people[0]
        wins = (seat in outcome.winners) + sum(one.is_won_by(seat) for one in earlier)
        played = counted(len(earlier) + 1, "match", "matches")
        return f"With these rules, you have won {wins:,} of {played} against this opponent."
    if not earlier:
        return "This is your first score with these rules."
    best = max(earlier, key=lambda one: (one.scores[0], not one.is_assisted))
    score = f"{best.scores[0]:,}{', with help' if best.is_assisted else ''}"
    if outcome.scores[0] > best.scores[0]:
        return f"This is your best score with these rules! Your best before was {score}."
    return f"Your best score with these rules before this one was {score}."


def rules_in_words(game: Game, options: Mapping[str, Any], explained: bool = False) -> str:
    """The nearest preset, and how the options differ from it. It shows no file's contents."""
    files = {kind.option: flag for flag, kind in game.files.items()}
    differences = {}
    for name, preset in game.all_presets.items():
        usual = plain(changed(game.options(), preset.changes))
        differences[name] = [key for key, value in options.items() if usual.get(key) != value]
    nearest = min(differences, key=lambda name: len(differences[name]))
    changes = [_change(key, options[key], files.get(key)) for key in differences[nearest]]
    if len(changes) > MOST_CHANGES and not explained:
        changes[MOST_CHANGES - 1 :] = [f"{len(changes) - MOST_CHANGES + 1} more changes"]
    meaning = f" ({game.all_presets[nearest].summary})" if explained and game.presets else ""
    return ", ".join([f"{_label(nearest)} rules{meaning}", *changes])


def opponent_in_words(game: Game, players: Sequence[str]) -> str:
    """The level of the bot that a person faces, or else its name."""
    bots = dict.fromkeys(player for player in players if player != HUMAN)
    levels = {bot: level for level, bot in game.levels.items()}
    levels |= {bot: f"level {number}" for number, bot in enumerate(game.ladder, start=1)}
    return (
        ", ".join(levels.get(bot, bot.removeprefix(OUTSIDE)) for bot in bots)
        if HUMAN in players
        else ""
    )


def _change(name: str, value: object, file: str | None) -> str:
    words, typed = _label(file or name).lower(), as_typed(value)
    if isinstance(value, bool):
        return words if value else f"no {words}"
    return f"own {words}" if file or typed is None or len(typed) > 12 else f"{words} {typed}"


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()
