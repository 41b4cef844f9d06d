"""Runs a tournament, new or resumed. It prints nothing."""

import os
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

import msgspec

from wartable.engine.errors import BadInput
from wartable.engine.options import plain
from wartable.runs.experiment import Experiment
from wartable.runs.pool import Progress, WorkerPool
from wartable.runs.variants import Baseline
from wartable.tournaments.folder import ResultsFolder
from wartable.tournaments.game_result import Chunk, GameResult
from wartable.tournaments.games import PendingGames
from wartable.tournaments.resuming import check_same_tournament, entered_by_file, resumed
from wartable.tournaments.standings import Standings
from wartable.tournaments.terms import MOST_GAMES, Terms


class Tournament:
    """With a `rival`, the other entrants play only against that one."""

    def __init__(
        self, base: Baseline, games: int, out: Path | None = None, rival: str | None = None
    ) -> None:
        self.folder = ResultsFolder(out) if out else None
        old = self.folder.terms() if self.folder else None
        self.base = resumed(base, old) if old else base
        self.terms = _terms(self.base, games, rival, old)
        self.joined: list[str] = []  # entrants that are new since the folder was last used
        self.changed: list[str] = []  # entrants whose code has changed since then
        self.entered_by_file = entered_by_file(base.programs.values(), old) if old else []
        self.standings = Standings(self.terms)
        self._played = bytearray(self.terms.total)  # a flag for each game
        if self.folder:
            if old:
                self._carry_over(self.folder, old)
            self.folder.claim(self.terms)
            for result in self.folder.results(self.terms):
                self._add(result)

    @property
    def games_left(self) -> int:
        return self.terms.total - self.standings.played

    def play(
        self,
        pool: WorkerPool,
        progress: Progress,
        keep_elsewhere: Callable[[Chunk], None] | None = None,  # if there is no folder
    ) -> None:
        """Play the games that are left, on a pool that is open."""
        pending = [range(*gap.span()) for gap in re.finditer(b"\0+", self._played)]
        keeps_logs = bool(self.folder or keep_elsewhere)
        job = PendingGames(self.terms, self.base.programs, pending, keeps_logs, self.base.functions)
        with self.folder.appending() if self.folder else nullcontext(keep_elsewhere) as keep:
            # A pairing that is split between workers starts its bots in each of them.
            for chunk in pool.chunks(job, self.games_left, group=self.terms.games):
                if keep:
                    keep(chunk)
                for result, _ in chunk:
                    self._add(result)
                progress(len(chunk))

    def write_standings(self, by_command: bool = True) -> None:
        """Write the leaderboard and the CSV, if there is a folder."""
        if self.folder:
            from wartable.runs.report import page

            findings, options = self.standings.findings(), {"Options": self.terms.experiment}
            self.folder.write("leaderboard.html", page(findings, {}, options, by_command))
            # A byte order mark tells Excel that the file is UTF-8.
            self.folder.write("standings.csv", findings.csv().encode("utf-8-sig"))

    def _add(self, result: GameResult) -> None:
        self.standings.add(result)
        self._played[result.number] = True

    def _carry_over(self, folder: ResultsFolder, old: Terms) -> None:
        """Check that the command fits the folder, and drop the games of bots that have changed."""
        terms, programs = self.terms, self.base.programs
        check_same_tournament(old, terms, folder.shown)
        digests = terms.bots
        if old.format == 1:
            digests = {name: program.released_digest for name, program in programs.items()}
        self.joined = [name for name in terms.players if name not in old.players]
        self.changed = [name for name in old.players if digests.get(name) != old.bots.get(name)]
        changed = set(self.changed)
        # When neither bot had code, format 1 gave one of them a win. Play those games again.
        empty = {name for name, one in programs.items() if old.format == 1 and not one.command}
        if changed or len(empty) > 1:
            folder.forget(
                old, lambda game: bool(changed & {*game.players}) or empty >= {*game.players}
            )


def _terms(base: Baseline, games: int, rival: str | None, old: Terms | None) -> Terms:
    programs = base.programs
    entrants = sorted({*base.named_players(), *programs})
    experiment = Experiment.of(base.settings, (), base.seed, programs, base.functions)
    experiment.seated(entrants).check_players()
    seats = len(experiment.players)
    if len(entrants) < 2:
        raise BadInput("A tournament needs two players or more: give --players, --bot or --bots.")
    terms = Terms(
        game=experiment.name,
        rules_version=experiment.rules_version,
        seed=str(experiment.seed),
        games=games + -games % seats,
        players=entrants,
        late=[*old.late, *(name for name in entrants if name not in old.players)] if old else [],
        rival=rival,
        bots={name: program.digest for name, program in programs.items()}
        # We cannot tell whether a function has changed, so its games are always played again.
        | {name: os.urandom(8).hex() for name in base.functions},
        students={name: one.student for name, one in programs.items() if one.student},
        limits=next((asdict(program.limits) for program in programs.values()), None),
        options=msgspec.to_builtins(plain(experiment.options)),
    )
    if terms.total > MOST_GAMES:
        raise BadInput(f"That is {terms.total:,} games, and the limit is {MOST_GAMES:,}.")
    return terms
