"""The one loop that drives players: in the terminal, on the server and in tournaments."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from wartable.engine import steps
from wartable.engine.contract import Event
from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput
from wartable.engine.game import OUTSIDE, Game, Outcome
from wartable.engine.match import Match
from wartable.engine.options import Options
from wartable.play.controllers import Controller, Forfeit, LocalController, SimulatedController
from wartable.play.session import Session

YOUR_BOT = OUTSIDE + "Your bot"  # as a record names it
_STAND_IN = LocalController("random")  # every game has this bot


def take_turns(session: Session, players: Mapping[int, Controller]) -> Iterator[Forfeit | None]:
    """Play until the match ends or a person must move. It yields after each move or forfeit."""
    match = session.match
    while match.outcome is None and not session.awaits_person():
        seat = match.to_move
        player = _STAND_IN if seat in match.stand_ins else players[seat]
        try:
            session.play(player.choose(match))
        except Forfeit as forfeit:
            forfeit.seat = seat
            session.forfeit(seat)
            yield forfeit
        else:
            yield None


@dataclass(frozen=True)
class FinishedGame:
    match: Match
    outcome: Outcome
    forfeits: Sequence[Forfeit]  # in the order in which they happened
    printed: Sequence[Mapping[int, str]]  # each seat's `Player.printed`

    @property
    def forfeit(self) -> Forfeit | None:
        return self.forfeits[0] if self.forfeits else None

    @property
    def moves(self) -> int:
        return self.match.move_count - (self.match.resignation is not None)

    @property
    def scores(self) -> list[int]:
        """A forfeit scores nothing."""
        losers = {forfeit.seat for forfeit in self.forfeits}
        return [0 if seat in losers else score for seat, score in enumerate(self.outcome.scores)]


class _BotsOnlySession(Session):
    """It is never stored or undone, so a step only has to pass its events to the players."""

    def __init__(self, match: Match, players: Mapping[int, Controller]) -> None:
        super().__init__(match)
        self._new_events: dict[int, list[Event]] = {}
        for seat, player in players.items():
            if player.wants_events:
                player.new_events = self._new_events[seat] = []

    def awaits_person(self) -> bool:
        return False

    def play(self, action: str) -> None:
        self.match.play(action)
        self._note_events()

    def _note_events(self) -> None:
        for seat, events in self._new_events.items():
            events += self.match.events(seat)


def play_game(match: Match, players: Mapping[int, Controller]) -> FinishedGame:
    """A whole game with no person in it. If none of several players can begin, nobody wins."""
    session, forfeits = _BotsOnlySession(match, players), []
    for seat, player in players.items():
        try:
            player.begin(match, seat)
        except Forfeit as forfeit:
            forfeit.seat = seat
            forfeits.append(forfeit)
    if len(forfeits) == match.seats > 1:
        session.resign(forfeits[0].seat, steps.ABORT)
    for failed in forfeits:
        if match.outcome is None:
            session.forfeit(failed.seat)
    forfeits += filter(None, take_turns(session, players))
    outcome = match.outcome
    assert outcome is not None
    game = FinishedGame(match, outcome, forfeits, [one.printed for one in players.values()])
    for seat, player in players.items():
        if all(failed.seat != seat for failed in forfeits):
            player.end(match, game.scores)
    return game


def play_in_turn(
    player: Controller,
    name: str,
    rival: str,
    game: Game,
    options: Options,
    seed: int,
    number: int,
    shown: Callable[[str, int], str] = lambda player, seat: player.removeprefix(OUTSIDE),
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
