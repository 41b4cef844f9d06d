"""Plays a tournament's games, and gives what is stored of each: its result and its log."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import msgspec

from wartable.engine.errors import BadInput
from wartable.engine.files import MEGABYTE
from wartable.engine.game import OUTSIDE
from wartable.engine.match import Match
from wartable.engine.names import gist
from wartable.engine.saves import dumps
from wartable.programs.explanations import full_report
from wartable.programs.player import CLIENTS
from wartable.programs.program import Program
from wartable.runs.packing import Function
from wartable.tournaments.terms import Terms

PRINTED_IN_GAME = 64 * 1024  # bytes kept of one bot's output
PRINTED_IN_ALL = 2048 * MEGABYTE
SHORTEST_CUT = 200  # bytes: a move's output is never cut shorter than this
CUT = " [cut]\n"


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


@dataclass(frozen=True)
class PendingGames:
    """The games still to play. Each depends only on its players and its seed."""

    terms: Terms
    programs: Mapping[str, Program]
    pending: Sequence[range]  # their numbers
    keeps_logs: bool
    functions: Mapping[str, Function]

    def __call__(self, first: int, end: int) -> Chunk:
        games = [self._play(number) for number in islice(self._numbers(first), end - first)]
        CLIENTS.clear_soon()
        return games

    def _numbers(self, skipped: int) -> Iterator[int]:
        for numbers in self.pending:
            yield from numbers[skipped:]
            skipped = max(skipped - len(numbers), 0)

    def _play(self, number: int) -> tuple[GameResult, GameLog | None]:
        terms, players = self.terms, self.terms.seated(number)
        functions = {name: one for name, one in self.functions.items() if name in players}
        experiment = replace(
            terms.experiment,
            players=players,
            seed=terms.table_seed(number),
            programs=self.programs,
            functions=functions,
        )
        played = experiment.play_one(terms.seed_number(number))
        outcome = played.outcome
        result = GameResult(number, players, outcome.winner, played.scores, outcome.capped)
        if len(outcome.winners) > 1:
            result.shared_win = outcome.winners
        if first := played.forfeit:
            result.forfeiter, result.reason = first.seat, first.reason
            result.other_forfeits = {one.seat: one.reason for one in played.forfeits[1:]}
        if len(players) > 2:
            places = enumerate(played.match.placings())
            result.placings = [
                len(players) if seat in result.forfeits else at for seat, at in places
            ]
        if not self.keeps_logs:
            return result, None
        room = min(PRINTED_IN_GAME, PRINTED_IN_ALL // (terms.total * terms.seats))
        printed = [shortened(output, room) for output in played.printed]
        reports = {one.seat: full_report(players[one.seat], one) for one in played.forfeits}
        record = dumps(with_player_names(played.match, played.match.players))
        packed = zlib.compress(msgspec.json.encode(printed))
        return result, GameLog(zlib.compress(record), packed, reports)


def shortened(printed: Mapping[int, str], room: int) -> dict[int, str]:
    """At most `room` bytes. Long outputs are cut first, and then early ones are dropped."""
    texts = {move: text.encode("utf-8", "replace") for move, text in printed.items()}
    share, left = room, room
    for index, size in enumerate(sorted(map(len, texts.values()))):
        if size > left // (len(texts) - index):
            share = max(left // (len(texts) - index), SHORTEST_CUT)
            break
        left -= size
    kept = {}
    for move in sorted(texts, reverse=True):
        text = texts[move]
        if len(text) > share:
            text = text[: share - len(CUT)] + CUT.encode()
        room -= len(text)
        if room < 0:
            break
        kept[move] = text.decode("utf-8", "ignore")
    return dict(sorted(kept.items()))


def with_player_names(match: Match, players: Sequence[str]) -> Match:
    """Names each seat after its player, within the length that the game allows."""
    least, most = match.game.name_length
    whole = [player.removeprefix(OUTSIDE) for player in players]
    names = [name if len(name) <= most else f"{name[: most - 1]}…" for name in whole]
    names = [name if len(name) >= least else f"Bot {name}" for name in names]
    if len({tuple(gist(name)) for name in names}) < len(names):
        names = [f"{name[: most - 2]} {seat + 1}" for seat, name in enumerate(names)]
    match.assign_seats(match.names, players)
    with suppress(BadInput):  # a game with stricter names keeps its usual ones
        match.assign_seats(names, players)
    return match
