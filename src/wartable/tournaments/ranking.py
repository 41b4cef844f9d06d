"""`wartable.tournament`. docs/notebooks.md describes it."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wartable.config.settings import settings_of
from wartable.engine.errors import BadInput
from wartable.engine.files import FilePath
from wartable.engine.match import Match
from wartable.engine.registry import GameArgument
from wartable.engine.saves import loads
from wartable.runs.arguments import Arguments, Players, checked_games
from wartable.runs.pool import progress_bar
from wartable.runs.report import Result, load_pandas
from wartable.runs.variants import checked_whole
from wartable.tournaments.games import Chunk, GameResult
from wartable.tournaments.results import load_game
from wartable.tournaments.tournament import Tournament

if TYPE_CHECKING:
    import pandas as pd

    from wartable.runs.figures import Plots


def tournament(
    game: GameArgument,
    *,
    players: Players = (),
    bots: FilePath | None = None,
    games: int = 20,
    seed: int | None = None,
    out: FilePath | None = None,
    workers: int | None = None,
    cluster: Any = None,
    sandbox: bool = True,
    preset: str | None = None,
    rules: FilePath | None = None,
    **options: object,
) -> "Ranking":
    """Rank the players, and any folder or zip of `bots`, by a round robin of `games` a pairing.

    A player is a bot's name, a function, or a Path to a bot's file. `out` is a folder to keep
    the results in and to resume from. With `sandbox=False`, bots' files run unconfined.
    """
    given = Arguments(
        settings_of(game, preset, rules, **options), players, seed, bots=bots, sandbox=sandbox
    )
    pool, games = given.pool(workers, cluster), checked_games(games)
    contest = Tournament(given.base, games, None if out is None else Path(out))
    kept: dict[int, tuple[GameResult, bytes]] = {}

    def keep(chunk: Chunk) -> None:
        kept.update({one.number: (one, log.record) for one, log in chunk if log})

    with pool, progress_bar(contest.games_left) as progress:
        contest.play(pool, progress, keep)
    contest.write_standings(by_command=False)
    return Ranking(contest, kept)


class Ranking(Result):
    """With a folder, the games are read from there. Otherwise `kept` has them, by number."""

    def __init__(self, contest: Tournament, kept: dict[int, tuple[GameResult, bytes]]) -> None:
        super().__init__(contest.standings.findings(), {"Options": contest.terms.experiment})
        self._folder, self._kept, self._measure = contest.folder, kept, contest.standings.measure
        results = [result for result, _ in kept.values()]
        if contest.folder:
            results = list(contest.folder.results(contest.terms))
        self._results = {one.number: one for one in sorted(results, key=lambda one: one.number)}

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each game: its number, who sat where, the winning seat and the scores."""
        results = self._results.values()
        shares_wins = any(result.shared_win for result in results)
        return load_pandas().DataFrame([_row(result, shares_wins) for result in results])

    def match(self, number: int) -> Match:
        """One of the games, finished, under the players' names."""
        number = checked_whole("A game's number", number, 0, max(self._results))
        if number not in self._results:
            raise BadInput(f"Game {number} was dropped when the entrants changed.")
        if self._folder:
            return load_game(self._folder, self._results[number]).match
        return loads(zlib.decompress(self._kept[number][1]))

    def _plots(self) -> "Plots":
        from wartable.runs.figures import Plots, estimates

        measure, rows = self._measure, []
        for row in self.summary["standings"]:
            ends = (row["ci95_low"], row["ci95_high"])
            rows.append((row["name"], row[measure], (row[measure],) * 2 if None in ends else ends))
        return Plots({measure: estimates(f"Each player's {measure}", rows, measure, None, False)})


def _row(result: GameResult, shares_wins: bool) -> dict[str, object]:
    def by_seat(name: str, values: Any) -> dict[str, object]:
        if len(values) == 1:
            return {name: values[0]}
        return {f"{name}_{seat}": value for seat, value in enumerate(values)}

    won = [seat in result.winners for seat in range(len(result.players))]
    return {
        "number": result.number,
        **by_seat("player", result.players),
        "winner": float("nan") if result.winner is None else result.winner,
        "capped": result.capped,
        **by_seat("score", result.scores),
        **(by_seat("won", won) if shares_wins else {}),
        "forfeit": result.reason,
    }
