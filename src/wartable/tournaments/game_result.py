"""What is stored of one tournament game."""

from dataclasses import dataclass

import msgspec


class GameResult(msgspec.Struct, omit_defaults=True):
    """A line of the journal."""

    number: int
    players: tuple[str, ...]  # by seat
    winner: int | None
    scores: list[int]
    capped: bool = False
    forfeiter: int | None = None
    reason: str = ""
    other_forfeits: dict[int, str] = {}  # when several bots failed
    placings: list[int] = []  # from 1, in a game of more than two seats
    shared_win: tuple[int, ...] = ()  # the seats, if several won. `winner` is then None

    @property
    def winners(self) -> tuple[int, ...]:
        return self.shared_win if self.winner is None else (self.winner,)

    @property
    def forfeits(self) -> dict[int, str]:
        """The reason of each seat that forfeited."""
        first = {} if self.forfeiter is None else {self.forfeiter: self.reason}
        return first | self.other_forfeits

    def best_seat(self, name: str) -> int:
        """The entrant's seat. If it fills several, the one that was placed highest."""
        own = [seat for seat, player in enumerate(self.players) if player == name]
        return min(own, key=self.placings.__getitem__) if self.placings else own[0]

    def ending(self, seat: int) -> str:
        """Which of the standings' counts this game adds to."""
        if seat in self.winners:
            return "wins"
        if self.capped:
            return "capped"
        is_draw = not self.winners and len(self.players) > 1 and seat not in self.forfeits
        return "draws" if is_draw and (not self.placings or self.placings[seat] == 1) else "losses"


@dataclass(frozen=True)
class GameLog:
    record: bytes  # this and `printed` are compressed
    printed: bytes
    forfeit_reports: dict[int, str]  # by seat


Chunk = list[tuple[GameResult, GameLog | None]]
