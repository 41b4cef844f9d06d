"""The ways that a match begins in the browser: from the form, from a record, or after another."""

import secrets
from collections.abc import Collection
from contextlib import suppress

from wartable.config import rulebook, text
from wartable.config.option_text import as_typed
from wartable.config.options import changed, fields
from wartable.config.rules_file import write_rules
from wartable.config.settings import Settings
from wartable.engine.errors import BadInput, BadRecord, IllegalMove
from wartable.engine.game import HUMAN, OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import Options, plain
from wartable.engine.registry import find_game
from wartable.engine.saves import loading
from wartable.engine.seeds import checked_seed
from wartable.engine.work import Work
from wartable.play.session import Session, person_name, practice_from, usual_names, with_people
from wartable.service import ladder, limits
from wartable.service.jobs import MatchJobs, finished
from wartable.service.messages import NewMatch, TryAgain, Upload
from wartable.store.seating import Seating, Visitor


def create(jobs: MatchJobs, request: NewMatch, visitor: str) -> str:
    match, seating = from_form(request, visitor, jobs.bots.offered)
    return jobs.add(Session(match), seating, visitor)


def from_form(request: NewMatch, visitor: str, bots: Collection[str] = ()) -> tuple[Match, Seating]:
    game = find_game(request.game)
    rules = source_of(request.rules) if request.rules else None
    settings = Settings(game, request.preset, rules, request.options | request.changes)
    settings.files = {flag: list(map(source_of, sent)) for flag, sent in request.files.items()}
    options = settings.options()
    seats = game.rules_for(options).seats
    players = request.players[:seats] or [HUMAN, *[next(iter(game.players))] * (seats - 1)]
    seating = Seating({0: visitor})
    if request.by_link:
        _check_by_link(request, game, options, seats)
        # The host and one friend at least. Any other seat is a friend's, unless a bot is given.
        players = [HUMAN, HUMAN, *request.players[2:], *[HUMAN] * seats][:seats]
        seating.invitation = secrets.token_urlsafe(18)
        seating.move_seconds, seating.details.advice = request.move_seconds, request.advice
    elif request.move_seconds is not None:
        raise BadInput("Only a match by link can have a clock.")
    game.check_players(players, seats)
    if any(one.startswith(OUTSIDE) and one.removeprefix(OUTSIDE) not in bots for one in players):
        raise BadInput("Outside bots play only if the server's command line gives them.")
    if HUMAN not in players:
        raise BadInput("A match in the browser needs a person in one seat.")
    names = usual_names(game, players)
    for seat, name in enumerate(request.names[:seats]):
        if name.strip():
            names[seat] = person_name(name) if players[seat] == HUMAN else name
    match = Match(game, options, checked_seed(request.seed or None), names, players)
    return match, seating


def preview_form(jobs: MatchJobs, request: NewMatch) -> dict[str, object]:
    return preview(request, jobs.bots.offered)


def preview(request: NewMatch, bots: Collection[str]) -> dict[str, object]:
    """The options that a form would be played with, so that it can show them."""
    match, _ = from_form(request, "", bots)
    options = match.options
    return {
        "seats": match.seats,
        "options": plain(options),
        "typed": {name: as_typed(getattr(options, name)) for name in fields(type(options))},
        "rule_facts": rulebook.facts(match.game, options),
        "rules_file": write_rules(match.game.name, options),
    }


def store_upload(jobs: MatchJobs, record: Upload, visitor: Visitor) -> Work[str]:
    """Store a record as a match, and return its key. If the visitor has it already, use that."""
    try:
        match = with_people((yield from loading(source_of(record).text)))
    except BadRecord as error:
        raise text.Source(record.name, "").error(str(error)) from None
    for key in jobs.store.keys_like(match, visitor):
        with suppress(BadRecord):  # the record may be meant to replace a damaged match
            if (yield from jobs.store.loading(key)).match.to_record() == match.to_record():
                return key
    session = Session(match, notes={"imported": True})
    return jobs.add(session, Seating({0: visitor.token}), visitor.token)


def practise(jobs: MatchJobs, key: str, start: TryAgain, visitor: str) -> str:
    match = practice_from(finished(jobs.session(key)).match, start.move, start.seat)
    return jobs.add(Session(match), Seating({0: visitor}), visitor)


def begin_rematch(jobs: MatchJobs, key: str, visitor: str) -> Seating:
    """Friends share one rematch, whoever asks first."""
    old, seating = jobs.session(key).match, jobs.seating(key)
    if old.outcome is None:
        raise IllegalMove("This match is not over yet.")
    if not (seating.by_link and jobs.store.revision_of(seating.rematch)):
        match, again = rematch(old, seating, visitor, jobs.clock())
        seating.rematch = jobs.add(Session(match), again, visitor)
        jobs.store.save_seating(key, seating)
    return seating


def rematch(old: Match, seating: Seating, visitor: str, now: float) -> tuple[Match, Seating]:
    """The same options and players again. People who play each other move on one seat."""
    names, players, again = old.names, old.players, Seating({0: visitor})
    if start := old.practice:
        return practice_from(old, start.move_count, start.step.seat), again
    if seating.by_link:
        again.invitation, again.move_seconds = secrets.token_urlsafe(18), seating.move_seconds
        again.details.advice = seating.details.advice
        again.holders, again.devices = dict(seating.holders), dict(seating.devices)
    people = players.count(HUMAN)
    is_shared = len(seating.holders) == people if seating.by_link else people > 1
    if is_shared:
        names, players = _names_moved_on(old), (*players[1:], players[0])
    if is_shared and seating.by_link:
        moved = [(seat - 1) % old.seats for seat in range(old.seats)]
        again.holders = {moved[seat]: holder for seat, holder in seating.holders.items()}
        again.devices = {device: moved[seat] for device, seat in seating.devices.items()}
        again.details.wins = {moved[seat]: won for seat, won in enumerate(wins(old, seating))}
    newest = find_game(old.game.name)
    match = with_people(Match(newest, _options_again(old), None, names, players))
    again.restart_clock(Session(match), now)
    return match, again


def _names_moved_on(match: Match) -> tuple[str, ...]:
    """A name such as "Red army" belongs to its side, so it stays with the seat."""
    usual = match.game.seat_names
    sides = [name for name in usual if not name.startswith("Player ")]
    moved = (*match.names[1:], match.names[0])
    return tuple(usual[seat] if name in sides else name for seat, name in enumerate(moved))


def next_level(jobs: MatchJobs, key: str, visitor: str) -> str:
    """The same options and names, against the level above the one that was beaten."""
    old = finished(jobs.session(key)).match
    game = find_game(old.game.name)
    beaten = ladder.level_beaten(game, old.players, old.outcome.winners if old.outcome else ())
    if beaten is None or beaten == len(game.ladder) or old.practice:
        raise BadInput("Only a win against a level below the top leads to a next level.")
    players = [one if one == HUMAN else game.ladder[beaten] for one in old.players]
    match = Match(game, _options_again(old), None, old.names, players)
    return jobs.add(Session(match), Seating({0: visitor}), visitor)


def _options_again(old: Match) -> Options:
    """A seat's own file, such as a fleet, is no secret once its match is over."""
    files = {kind.option: () for kind in old.game.files.values() if kind.per_seat}
    return changed(old.options, files)


def wins(match: Match, seating: Seating) -> list[int]:
    """Each seat's wins in a series of rematches, including this match."""
    winners = match.outcome.winners if match.outcome else ()
    return [seating.details.wins.get(seat, 0) + (seat in winners) for seat in range(match.seats)]


def _check_by_link(request: NewMatch, game: Game, options: Options, seats: int) -> None:
    """Whoever sets up a match by link must not come to know their friend's secrets."""
    if seats < 2:
        raise BadInput("Only a game for two or more can be played by link.")
    seconds = request.move_seconds
    if seconds is not None and not limits.SHORTEST_MOVE <= seconds <= limits.LONGEST_MOVE:
        days = limits.LONGEST_MOVE // limits.DAY
        raise BadInput(f"A clock gives from {limits.SHORTEST_MOVE} seconds to {days} days a move.")
    if request.seed:
        raise BadInput("A match by link takes no seed: whoever chose it would know the dice.")
    for flag, kind in game.files.items():
        if kind.per_seat and len(getattr(options, kind.option)) > 1:
            raise BadInput(f"In a match by link, your friend brings their own {flag}.")


def source_of(upload: Upload) -> text.Source:
    return text.decode(upload.name, upload.data)
