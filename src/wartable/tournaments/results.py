"""Reads a tournament's folder: the standings, each entrant's games, and any one game."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from wartable.engine.errors import BadInput, BadRecord, printable, unknown
from wartable.engine.match import Match
from wartable.engine.saves import loads
from wartable.tournaments.folder import TERMS, ResultsFolder
from wartable.tournaments.games import GameResult, with_player_names
from wartable.tournaments.standings import Standings


@dataclass(frozen=True)
class SavedGame:
    result: GameResult
    match: Match  # finished, under the bots' names
    printed: list[dict[int, str]]  # for each seat, by the number of the move; 0 is the start-up
    forfeit: str  # who forfeited and why; empty if nobody did


class SavedTournament:
    """A read-only view of a results folder, as it was when this object was made."""

    def __init__(self, path: Path | str) -> None:
        self.folder = ResultsFolder(Path(path))
        terms = self.folder.terms()
        if terms is None:
            raise BadInput(
                f"{self.folder.shown} is not a tournament's --out folder: it has no {TERMS}."
            )
        self.terms = terms
        self._results = {result.number: result for result in self.folder.results(terms)}
        self._by_entrant: defaultdict[str, list[GameResult]] = defaultdict(list)
        for _, result in sorted(self._results.items()):
            for name in set(result.players):  # one entrant may fill several seats
                self._by_entrant[name].append(result)

    def standings(self) -> list[dict[str, Any]]:
        """As `--json` prints them, best first."""
        return self._standings

    def games_of(self, name: str) -> list[GameResult]:
        if name not in self.terms.players:
            raise BadInput(unknown("entrant", name, self.terms.players))
        return list(self._by_entrant[name])

    def game(self, number: int) -> SavedGame:
        return load_game(self.folder, self.result(number))

    def result(self, number: int) -> GameResult:
        if not 0 <= number < self.terms.end:
            raise BadInput(
                f"There is no game {number}: this tournament's are 0 to {self.terms.end - 1}."
            )
        if not self.terms.has_game(number):
            raise BadInput(f"Game {number} was dropped when the entrants changed.")
        if number not in self._results:
            raise BadInput(f"Game {number} has not been played yet. Resume the tournament.")
        return self._results[number]

    @cached_property
    def _standings(self) -> list[dict[str, Any]]:
        standings = Standings(self.terms)
        for result in self._results.values():
            standings.add(result)
        return standings.rows()


def load_game(folder: ResultsFolder, result: GameResult) -> SavedGame:
    kept = folder.record(result)
    if kept is None:
        raise BadInput(
            f"Game {result.number} has no record in {folder.shown}. "
            "An earlier Wartable kept records only of forfeits."
        )
    try:
        match = loads(kept[0])
    except BadRecord as error:
        raise BadRecord(f"{folder.shown}, game {result.number}: {error}") from None
    sentences = [f"{result.players[seat]} {reason}." for seat, reason in result.forfeits.items()]
    return SavedGame(
        result, with_player_names(match, match.players), kept[1], printable(" ".join(sentences))
    )
