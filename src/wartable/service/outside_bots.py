"""The bots that the server was started with. A visitor can choose one, but cannot add any."""

from collections.abc import Callable, Mapping

from wartable.engine.errors import BadInput, quoted
from wartable.engine.game import HUMAN, OUTSIDE
from wartable.play.controllers import Controller, LocalController
from wartable.play.session import Session

MOST_PLAYING = 32

Offered = Mapping[str, Callable[[], Controller]]  # for each name, a function that makes its player


class OutsideBots:
    """A bot may remember its game, so each match keeps its player from move to move."""

    def __init__(self, offered: Offered) -> None:
        self.offered = offered
        self._playing: dict[tuple[str, int], Controller] = {}  # the one last used comes last

    def controllers_of(self, session: Session) -> dict[int, Controller]:
        return {
            seat: self._outside(session.key, seat, name)
            if name.startswith(OUTSIDE)
            else LocalController(name)
            for seat, name in enumerate(session.match.players)
            if name != HUMAN
        }

    def release(self, key: str) -> None:
        for place in [place for place in self._playing if place[0] == key]:
            self._playing.pop(place).stop()

    def _outside(self, key: str, seat: int, recorded: str) -> Controller:
        name = recorded.removeprefix(OUTSIDE)
        if name not in self.offered:
            raise BadInput(
                f"This match needs the bot {quoted(name)}, which is not here. "
                "Give it to `wartable serve` or `wartable resume` with --bot NAME=COMMAND."
            )
        player = self._playing.pop((key, seat), None) or self.offered[name]()
        self._playing[key, seat] = player
        if len(self._playing) > MOST_PLAYING:
            self._playing.pop(next(iter(self._playing))).stop()
        return player
