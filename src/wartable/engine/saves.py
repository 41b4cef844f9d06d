"""Turns a match into the bytes of its record, and a record back into a match."""

import copyreg

from wartable.engine import record as records
from wartable.engine.errors import BadInput, BadRecord, printable, quoted
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.engine.options import build
from wartable.engine.record import Record
from wartable.engine.registry import stored_game
from wartable.engine.seeds import checked_seed
from wartable.engine.work import Work, completed


def dumps(match: Match) -> bytes:
    return records.encode(match.to_record())


def loads(data: str | bytes) -> Match:
    """Stored pickles name this function, so it must stay here."""
    return completed(loading(data))


def loading(data: str | bytes, game: Game | None = None) -> Work[Match]:
    record = records.decode(data)
    match = yield from replaying(record, game)
    if match.digest(record) != record.digest:
        raise BadRecord("this record was altered or damaged: its digest does not agree.")
    return match


def replaying(record: Record, game: Game | None = None) -> Work[Match]:
    """Replay a record, checking every step but not the digest. Its game is found, unless given."""
    if game and game.name != record.game:
        raise BadRecord(f"this is a match of {quoted(record.game)}, not of {quoted(game.name)}.")
    try:
        game = (game or stored_game(record.game)).at_version(record.rules_version)
        options = build(game.options, record.options)
        match = Match(game, options, checked_seed(record.seed), record.names, record.players)
    except BadInput as error:
        raise BadRecord(printable(str(error))) from None
    yield from match.restoring(record.actions, record.position)
    for seat, moves in record.stand_ins.items():
        if seat not in range(match.seats) or moves < 0 or not match.can_stand_in():
            raise BadRecord("this record's stand-ins do not fit its seats.")
        match.stand_ins[seat] = moves
    match.rerolls, match.assists = record.rerolls, set(record.assists)
    return match


# A compiled state does not pickle, so a match pickles as its record.
copyreg.pickle(Match, lambda match: (loads, (dumps(match),)))
