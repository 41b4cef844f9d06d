"""One student's page, with the records that it refers to.

It shows a rival's name and moves, but never the rival's output or why it forfeited.
"""

import base64
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from rich.color import parse_rgb_hex
from rich.terminal_theme import TerminalTheme

from wartable.analysis.review import review
from wartable.analysis.review_text import Scene, story
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import OUTSIDE
from wartable.engine.match import Match
from wartable.engine.saves import dumps
from wartable.engine.steps import has_moved
from wartable.programs.explanations import fatal_trace
from wartable.programs.program import Program
from wartable.runs.report import template
from wartable.terminal.still import OffScreen
from wartable.tournaments.feedback_files import PAGE
from wartable.tournaments.folder import ResultsFolder
from wartable.tournaments.game_result import GameResult
from wartable.tournaments.games import with_player_names
from wartable.tournaments.results import SavedGame, load_game
from wartable.tournaments.standings import by_fault, tell_fault
from wartable.tournaments.terms import Terms
from wartable.words import counted, listed

MOST_LOSSES = 3
PICTURE_COLUMNS = {"wide": 72, "narrow": 40}  # the page shows the one that suits the screen
PICTURE_LINES = 60

# Black, red, green, yellow, blue, magenta, cyan and white, to be read on the page's dark panel.
_COLOURS = ["14130f", "ff7b72", "7ee787", "f2cc60", "79c0ff", "d2a8ff", "76e3ea", "ffffff"]
_RGB = [parse_rgb_hex(colour) for colour in _COLOURS]
_THEME = TerminalTheme(_RGB[0], _RGB[-1], [*_RGB], [parse_rgb_hex("8b8b8b"), *_RGB[1:]])

MOST_FORFEITS = 3  # kinds that are shown in full
FIRST_LINES, LAST_LINES, LINE_LENGTH = 8, 32, 300  # shown of a long text


@dataclass(frozen=True)
class Picture:
    html: str
    columns: int


@dataclass(frozen=True)
class CostlyMove:
    scene: Scene
    pictures: dict[str, Picture]  # what the bot could see when it chose, for each kind of screen
    printed: str


@dataclass
class GameSection:
    """A game on the page."""

    heading: str
    where: str
    file: str = ""
    note: str = ""
    advice: str = ""
    report: str = ""
    output: str = ""
    output_label: str = ""  # an error needs none
    verdict: str = ""
    luck: Sequence[str] = ()
    moves: list[CostlyMove] = field(default_factory=list)


def chosen_losses(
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


def add_review(shown: GameSection, match: Match, seat: int, printed: Mapping[int, str]) -> None:
    """It raises BadInput if the game is too long to review."""
    told, match = story(match, review(match, [seat])[0]), match.copy()
    shown.verdict, shown.luck = told.verdict, told.luck
    for scene in told.moments:
        match.seek(scene.move - 1)
        output = "".join(printed.get(scene.move + part, "") for part in range(len(scene.played)))
        pictures = {kind: _picture(match, seat, width) for kind, width in PICTURE_COLUMNS.items()}
        shown.moves.append(CostlyMove(scene, pictures, output))


def _picture(match: Match, seat: int, columns: int) -> Picture:
    """The terminal's picture, which every game has."""
    screen = OffScreen(match.game, match.names, columns)
    lines = screen.lines(match.view(seat), seat)[:PICTURE_LINES]
    for line in lines:
        line.rstrip()
    html = screen.html(lines, _THEME)
    return Picture(html, max((line.cell_len for line in lines), default=1))


@dataclass(frozen=True)
class Level:
    level: str
    player: str
    folder: ResultsFolder  # where its games are kept
    games: Sequence[GameResult]  # against the student's bot; with one seat, the level's own games


@dataclass(frozen=True)
class PageData:
    """All that a page is made from, small enough to send to a worker."""

    terms: Terms
    folder: ResultsFolder
    row: dict[str, Any]  # of the standings
    ranks: Mapping[str, int]
    games: Sequence[GameResult]
    levels: Sequence[Level]
    hide_names: bool
    program: Program


def feedback_files(entry: PageData) -> dict[str, bytes]:
    """The page and its records, by their file names."""
    return _FeedbackPage(entry).files()


class _FeedbackPage:
    def __init__(self, entry: PageData) -> None:
        self.entry = entry
        self.name: str = entry.row["name"]
        self.records: dict[str, bytes] = {}

    def files(self) -> dict[str, bytes]:
        entry, terms = self.entry, self.entry.terms
        forfeits = self._forfeits()
        losses = [self._loss(index, *lost) for index, lost in enumerate(self._losses(), 1)]
        html = template("wartable.classroom.feedback", "page.html").render(
            excerpt=excerpt,
            counted=counted,
            title=terms.definition.title,
            row=entry.row,
            program=entry.program,
            has_stand_ins=terms.seats > 2,
            wins_by_forfeit=sum(
                _forfeit_decided(game, self.name) and game.best_seat(self.name) in game.winners
                for game in entry.games
            ),
            entrants=len(entry.ranks),
            is_alone=terms.seats == 1,
            levels=[self._against(level) for level in entry.levels],
            forfeits=forfeits,
            losses=losses,
            records={name: base64.b64encode(data).decode() for name, data in self.records.items()},
        )
        return {PAGE: html.encode("utf-8", "replace"), **self.records}

    def _against(self, level: Level) -> dict[str, object]:
        row = {"level": level.level, "player": level.player}
        if self.entry.terms.seats == 1:
            return row | {"score": fmean(game.scores[0] for game in level.games)}
        tally = Counter(game.ending(game.players.index(self.name)) for game in level.games)
        even = tally["draws"] + tally["capped"]
        forfeits = sum(game.players.index(self.name) in game.forfeits for game in level.games)
        return row | {
            "wins": tally["wins"],
            "even": even,
            "losses": tally["losses"],
            "forfeits": forfeits,
        }

    def _forfeits(self) -> list[GameSection]:
        """An example of each of the commonest kinds."""
        folder, shown = self.entry.folder, []
        games: defaultdict[str, list[GameResult]] = defaultdict(list)
        for game in self.entry.games:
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
        entry = self.entry
        lost = [(entry.folder, game) for game in chosen_losses(self.name, entry.games, entry.ranks)]
        for level in entry.levels:
            if level.player not in entry.ranks and entry.terms.seats > 1:
                games = chosen_losses(self.name, level.games, {level.player: 1})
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
        bots = self.entry.terms.bots
        players = [OUTSIDE * (name in bots) + self._shown_name(name) for name in game.players]
        self.records[file], shown.file = dumps(with_player_names(kept.match, players)), file
        return kept

    def _without_paths(self, error: BadInput) -> str:
        """The error's message, unless it would show a student the teacher's folder."""
        is_private = self.entry.folder.shown in str(error)
        return "This game's record was not kept." if is_private else str(error)

    def _shown_name(self, name: str) -> str:
        is_classmate = name != self.name and name in self.entry.terms.bots
        return "Classmate" if self.entry.hide_names and is_classmate else name

    def _where(self, folder: ResultsFolder, game: GameResult) -> str:
        """Games are numbered in the order of names, so a number would give a name away."""
        rivals = [self._shown_name(name) for name in game.players if name != self.name]
        against = f" against {listed(rivals)}".replace(" Classmate", " a classmate") * bool(rivals)
        stand_ins = " A stand-in played for a rival that failed." * (
            bool(game.forfeits) and not _forfeit_decided(game, self.name)
        )
        if self.entry.hide_names or folder.path != self.entry.folder.path:
            return against and f"A game{against}.{stand_ins}"
        return f"Game {game.number}{against}.{stand_ins}"


def add_report(shown: GameSection, reason: str, report: str) -> None:
    """Puts first any advice, and the error or else the last output. The rest are details."""
    # Its first line is the reason, which the heading gives.
    details, _, output = report.partition("\n")[2].partition("Its output ends:\n")
    shown.advice, _, details = f"\n{details}".partition("\n\n")  # a blank line ends any advice
    shown.advice = shown.advice.strip()
    is_compilers = reason.startswith("does not compile")
    shown.output = output if is_compilers else fatal_trace(reason, output)
    if not shown.output:
        shown.output = "".join(output.splitlines(keepends=True)[-FIRST_LINES:])
        shown.output_label = "Your bot's last output:"
    if earlier := output.removesuffix(shown.output):
        details += f"Its earlier output:\n{earlier}"
    shown.report = details.strip()


def excerpt(text: str) -> str:
    lines = [printable(line) for line in text.expandtabs().splitlines()]
    if (left_out := len(lines) - FIRST_LINES - LAST_LINES) > 1:
        lines[FIRST_LINES:-LAST_LINES] = [f"[{left_out:,} lines are left out]"]
    return "\n".join(line[:LINE_LENGTH] + " …" * (len(line) > LINE_LENGTH) for line in lines)
