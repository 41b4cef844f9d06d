"""Matches against the bot that is written in the page. Each keeps the code that it began with."""

from functools import partial

from static_site.own_bot import NAME, BotHost, OwnBot
from wartable.engine.game import OUTSIDE
from wartable.play.session import Session
from wartable.service.jobs import MatchJobs
from wartable.store.seating import Seating


class SiteJobs(MatchJobs):
    """The code is among a match's notes, so no record or link ever holds it."""

    def __init__(self, usual: MatchJobs, host: BotHost) -> None:
        super().__init__(usual.store, usual.clock, {NAME: self._new_bot})
        self._host = host
        self._bot_of_match = partial(OwnBot, host, None)

    def add(self, session: Session, seating: Seating, visitor: str) -> str:
        key = super().add(session, seating, visitor)
        if OUTSIDE + NAME in session.match.players:
            with self.changing(session):
                self._code_of(session)
        return key

    def let_bots_move(self, session: Session) -> None:
        if OUTSIDE + NAME not in session.match.players:
            return super().let_bots_move(session)
        self._bot_of_match = partial(OwnBot, self._host, self._code_of(session), session.key)
        self._host.fault = None
        super().let_bots_move(session)
        if fault := self._host.fault:
            session.notes["bot_fault"] = fault
            session.notes["forfeit"] = f"{session.notes['forfeit']} {fault['advice']}".rstrip()
        return None

    def _new_bot(self) -> OwnBot:
        return self._bot_of_match()

    def _code_of(self, session: Session) -> str | None:
        """A match that has none yet takes the editor's."""
        if (code := self._host.codes.get(session.match.game.name)) is not None:
            session.notes.setdefault("bot_code", code)
        return session.notes.get("bot_code")
