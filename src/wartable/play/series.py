"""A series of games between a person's own bot and a built-in level."""

from collections.abc import Callable
from contextlib import suppress

from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput
from wartable.engine.game import OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import Options
from wartable.play.controllers import Controller, SimulatedController
from wartable.play.loop import FinishedGame, play_game

YOUR_BOT = OUTSIDE + "Your bot"  # as a record names it


def _as_named(player: str, seat: int) -> str:
    return player.removeprefix(OUTSIDE)


def play_in_turn(
    player: Controller,
    name: str,
    rival: str,
    game: Game,
    options: Options,
    seed: int,
    number: int,
    shown: Callable[[str, int], str] = _as_named,
) -> tuple[int, FinishedGame]:
    """Plays one game of a series against a built-in bot. The player's seat rotates."""
    seats = range(game.rules_for(options).seats)
    seat = number % len(seats)
    players = {one: player if one == seat else SimulatedController(rival) for one in seats}
    recorded = [name if one == seat else rival for one in seats]
    match = Match(game, options, Seed.of(seed).game(number).number(), players=recorded)
    with suppress(BadInput):  # a game may want names that differ, or shorter ones
        match.assign_seats(list(map(shown, recorded, seats)), recorded)
    return seat, play_game(match, players)
