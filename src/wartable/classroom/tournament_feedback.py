"""Each student's feedback on a tournament, with their bot's results against the built-in levels.

A page shows a rival's name and moves, but never the rival's output or why it forfeited.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from wartable.classroom.feedback import (
    Files,
    GameSection,
    add_report,
    add_review,
    deliver,
    page_files,
)
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import OUTSIDE
from wartable.engine.saves import dumps
from wartable.engine.steps import has_moved
from wartable.programs.program import Program
from wartable.runs.pool import Progress, WorkerPool
from wartable.tournaments.folder import ResultsFolder
from wartable.tournaments.games import GameResult, with_player_names
from wartable.tournaments.results import SavedGame, SavedTournament, load_game
from wartable.tournaments.standings import by_fault, tell_fault
from wartable.tournaments.terms import Terms
from wartable.tournaments.tournament import Tournament
from wartable.words import counted, listed

MOST_LOSSES = 3
MOST_FORFEITS = 3  # kinds that are shown in full


@dataclass(frozen=True)
class Level:
    level: str
    player: str
    folder: ResultsFolder  # where its games are kept
    games: Sequence[GameResult]  # against the student's bot; with one seat, the level's own games


def _level_folders(terms: Terms, out: Path) -> Iterator[tuple[str, str, Path]]:
    """Each level, its player, and the folder that holds the games against it.

    With more than two seats, the main tournament's tables never set one bot against it alone.
    """
    for level, player in terms.definition.levels.items():
        if player not in terms.bots:  # an outside bot may have taken its name
            is_met = player in terms.players and terms.seats <= 2
            yield level, player, out if is_met else out / "levels" / player


def level_tournaments(main: Tournament, out: Path) -> Iterator[Tournament]:
    """One for each level that has its own folder. In each, all students get the same seeds."""
    for _, player, folder in _level_folders(main.terms, out):
        if folder != out:
            base = replace(main.base, players=[player], seed_was_given=True)
            yield Tournament(base, main.terms.games, folder, rival=player)


def write_feedback(
    out: Path,
    programs: Mapping[str, Program],
    hide_names: bool,
    pool: WorkerPool,
    progress: Progress,
) -> list[str]:
    """Returns how to upload it.

    The tournament and its `level_tournaments` must be finished, and any older feedback discarded.
    """
    results, levels = SavedTournament(out), []
    terms, rows = results.terms, {row["name"]: row for row in results.standings()}
    ranks = {name: row["rank"] for name, row in rows.items()}
    for level, player, place in _level_folders(terms, out):
        kept = results if place == out else SavedTournament(place)
        levels.append(Level(level, player, kept.folder, kept.games_of(player)))
    bots = {at: programs[name] for at, name in enumerate(terms.players) if name in terms.bots}

    def page_of(program: Program) -> _Page:
        name = program.name
        own = [
            replace(
                one, games=[game for game in one.games if {*game.players} <= {name, one.player}]
            )
            for one in levels
        ]
        games = results.games_of(name)
        return _Page(terms, results.folder, rows[name], ranks, games, own, hide_names, program)

    def pages() -> Iterator[Files]:
        for files in pool.each(_Page.files, map(page_of, bots.values())):
            yield files
            progress(1)

    return deliver(bots, pages(), out, results.folder.write)


@dataclass(frozen=True)
class _Page:
    """All that a page is made from, small enough to send to a worker."""

    terms: Terms
    folder: ResultsFolder
    row: dict[str, Any]  # of the standings
    ranks: Mapping[str, int]
    games: Sequence[GameResult]
    levels: Sequence[Level]
    hide_names: bool
    program: Program

    @property
    def name(self) -> str:
        return self.program.name

    def files(self) -> Files:
        return page_files(
            "feedback.html",
            self._forfeits(),
            [self._loss(index, *lost) for index, lost in enumerate(self._losses(), 1)],
            title=self.terms.definition.title,
            seats=self.terms.seats,
            program=self.program,
            row=self.row,
            wins_by_forfeit=sum(
                _forfeit_decided(game, self.name) and game.best_seat(self.name) in game.winners
                for game in self.games
            ),
            entrants=len(self.ranks),
            levels=[self._against(level) for level in self.levels],
        )

    def _against(self, level: Level) -> dict[str, object]:
        row = {"level": level.level, "player": level.player}
        if self.terms.seats == 1:
            return row | {"score": fmean(game.scores[0] for game in level.games)}
        tally = Counter(game.ending(game.players.index(self.name)) for game in level.games)
        forfeits = sum(game.players.index(self.name) in game.forfeits for game in level.games)
        even = tally["draws"] + tally["capped"]
        return row | {
            "wins": tally["wins"],
            "even": even,
            "losses": tally["losses"],
            "forfeits": forfeits,
        }

    def _forfeits(self) -> list[GameSection]:
        """An example of each of the commonest kinds."""
        folder, shown = self.folder, []
        games: defaultdict[str, list[GameResult]] = defaultdict(list)
        for game in self.games:
            if reason := game.forfeits.get(game.players.index(self.name)):
                games[reason].append(game)
        faults = by_fault({reason: len(lost) for reason, lost in games.items()})
        for index, fault in enumerate(faults[:MOST_FORFEITS], 1):
            reason = next(iter(fault))
            game = games[reason][0]
            heading = f"Your bot {tell_fault(fault)} ({counted(fault.total(), 'game')})"
            one = GameSection(printable(heading), self._where(folder, game))
            add_report(one, reason, folder.forfeit_report(game, game.players.index(self.name)))
            try:
                self._attach(one, folder, game, f"forfeit-{index}.json")
            except BadInput as error:
                one.note = self._without_paths(error)
            shown.append(one)
        return shown

    def _losses(self) -> list[tuple[ResultsFolder, GameResult]]:
        """The bot's losses in the tournament and, if those are few, one loss to each level."""
        lost = [(self.folder, game) for game in _chosen_losses(self.name, self.games, self.ranks)]
        for level in self.levels:
            if level.player not in self.ranks and self.terms.seats > 1:
                games = _chosen_losses(self.name, level.games, {level.player: 1})
                lost += [(level.folder, game) for game in games[:1]]
        return lost[:MOST_LOSSES]

    def _loss(self, index: int, folder: ResultsFolder, game: GameResult) -> GameSection:
        seat, is_alone = game.players.index(self.name), len(game.players) == 1
        heading = f"A score of {game.scores[0]:,}" if is_alone else f"Loss {index}"
        one = GameSection(heading, self._where(folder, game))
        try:
            kept = self._attach(one, folder, game, f"loss-{index}.json")
            add_review(one, kept.match, seat, kept.printed[seat])
        except BadInput as error:
            one.note = self._without_paths(error)
        return one

    def _attach(
        self, shown: GameSection, folder: ResultsFolder, game: GameResult, file: str
    ) -> SavedGame:
        kept = load_game(folder, game)
        if not has_moved(kept.match.steps, game.players.index(self.name)):
            return kept  # there is nothing to watch
        bots = self.terms.bots
        players = [OUTSIDE * (name in bots) + self._shown_name(name) for name in game.players]
        shown.record, shown.file = dumps(with_player_names(kept.match, players)), file
        return kept

    def _without_paths(self, error: BadInput) -> str:
        """The error's message, unless it would show a student the teacher's folder."""
        is_private = self.folder.shown in str(error)
        return "This game's record was not kept." if is_private else str(error)

    def _shown_name(self, name: str) -> str:
        is_classmate = name != self.name and name in self.terms.bots
        return "Classmate" if self.hide_names and is_classmate else name

    def _where(self, folder: ResultsFolder, game: GameResult) -> str:
        """Games are numbered in the order of names, so a number would give a name away."""
        rivals = [self._shown_name(name) for name in game.players if name != self.name]
        against = f" against {listed(rivals)}".replace(" Classmate", " a classmate") * bool(rivals)
        stand_ins = " A stand-in played for a rival that failed." * (
            bool(game.forfeits) and not _forfeit_decided(game, self.name)
        )
        if self.hide_names or folder.path != self.folder.path:
            return against and f"A game{against}.{stand_ins}"
        return f"Game {game.number}{against}.{stand_ins}"


def _chosen_losses(
    name: str, games: Sequence[GameResult], ranks: Mapping[str, int]
) -> list[GameResult]:
    """One loss to each rival that beat it, weakest rival first; then a second to each, and so on.

    A lone player gets its lowest scores. Games that a forfeit decided for it are left out.
    """
    played = [game for game in games if not _forfeit_decided(game, name)]
    if played and len(played[0].players) == 1:
        return sorted(played, key=lambda game: game.scores[0])[:MOST_LOSSES]
    by_winner: dict[str, list[GameResult]] = {}
    for game in played:
        winners = [game.players[seat] for seat in game.winners]
        if winners and name not in winners:
            by_winner.setdefault(winners[0], []).append(game)
    order = [
        ((index, -ranks[winner], game.number), game)
        for winner, lost in by_winner.items()
        for index, game in enumerate(lost[:MOST_LOSSES])
    ]
    return [game for _, game in sorted(order, key=lambda entry: entry[0])[:MOST_LOSSES]]


def _forfeit_decided(game: GameResult, name: str) -> bool:
    """Whether this bot forfeited, or all its rivals did."""
    working = [one for seat, one in enumerate(game.players) if seat not in game.forfeits]
    return bool(game.forfeits) and (name not in working or {*working} == {name})
