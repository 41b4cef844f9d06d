"""Trying again: a practice game from a position in a match."""

from wartable.engine.errors import BadInput
from wartable.engine.game import HUMAN, OUTSIDE
from wartable.engine.match import Match
from wartable.play.session import usual_names


def practice_from(old: Match, moves: int, seat: int) -> Match:
    """A person takes the seat after so many moves. The computer plays all the other seats."""
    if seat not in range(old.seats):
        raise BadInput(f"This match has no seat {seat}.")
    if not 0 <= moves <= old.move_count:
        raise BadInput(f"This match has no move {moves:,}.")
    game, match = old.game, old.copy()
    match.seek(moves)
    if match.outcome:
        raise BadInput("The game is over here. Go back to an earlier move.")
    before = old.players or (HUMAN,) * old.seats
    computer = game.levels["medium"]
    players = [computer if one == HUMAN or one.startswith(OUTSIDE) else one for one in before]
    players[seat] = HUMAN
    names = usual_names(game, players)
    if before[seat] == HUMAN and old.names[seat].casefold() not in map(str.casefold, names):
        names[seat] = old.names[seat]
    match.assign_seats(names, players)
    match.begin_practice(seat)
    return match
