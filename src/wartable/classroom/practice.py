"""Tries a bot out for its author: checks it for faults, and plays it against each level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from wartable.engine.errors import printable
from wartable.engine.game import Game
from wartable.engine.options import Options
from wartable.play.controllers import Forfeit, SimulatedController
from wartable.play.loop import FinishedGame
from wartable.play.series import YOUR_BOT, play_in_turn
from wartable.programs.explanations import error_message, explained, fatal_trace
from wartable.programs.player import ProgramController
from wartable.programs.program import Program
from wartable.words import counted, listed

NAME_COLUMN = 40  # at most, in a class's check
OTHERS_SHOWN = 5


@dataclass(frozen=True)
class CheckResult:
    program: Program
    result: str  # if it has no fault
    forfeit: Forfeit | None = None
    where: str = ""

    def report(self) -> str:
        lines = [f"{self.program.name} {self.result}."]
        if self.forfeit:
            lines = [*filter(None, [self.where]), *explained(self.program.name, self.forfeit)]
        return "\n".join([*lines, *which_file(self.program)])

    def line(self) -> str:
        """The report in one line, without the bot's name."""
        entry = f"{self.program.entry} " if self.program.entry else "It "
        others = _others(self.program)
        if self.forfeit is None:
            return f"ok     {entry}{self.result}.{others}"
        error = error_message(fatal_trace(self.forfeit.reason, self.forfeit.stderr))
        error = error[:120].removesuffix(".")
        told = f"{self.forfeit.reason}: {error}" if error else self.forfeit.reason
        return f"FAULT  {entry}{printable(told)}.{others}"


def which_file(program: Program) -> list[str]:
    """A line that says which file was run, unless the user named that very file."""
    is_named = program.origin and program.origin.name == program.entry
    if not program.entry or (is_named and not program.other_entries):
        return []
    return [f"The file that was run is {program.entry}.{_others(program)}"]


def _others(program: Program) -> str:
    others = list(program.other_entries if program.entry else ())
    if len(others) > OTHERS_SHOWN:
        others[OTHERS_SHOWN - 1 :] = [f"{len(others) - OTHERS_SHOWN + 1:,} more"]
    return f" Not run, but could also be the bot: {listed(others)}." if others else ""


def check(program: Program, game: Game, options: Options, seed: int, games: int) -> CheckResult:
    """Play it in each seat against `random`, until it shows a fault."""
    wins, score = 0, 0
    for number in range(games):
        player = ProgramController(program, number)
        seat, played = play_in_turn(player, YOUR_BOT, "random", game, options, seed, number)
        if played.forfeit:
            where = f"In game {number + 1}, in seat {seat}, after {counted(played.moves, 'move')}:"
            return CheckResult(program, "", played.forfeit, where if program.command else "")
        wins, score = wins + (played.outcome.winner == seat), score + played.scores[seat]
    is_alone = game.rules_for(options).seats == 1
    result = f"scored {score / games:,.1f} on average" if is_alone else f"won {wins} against random"
    many = counted(games, "game")
    return CheckResult(program, f"played {many} of {game.title} without a fault, and {result}")


def labels(programs: Sequence[Program]) -> list[str]:
    """Padded to one width in a terminal, where a Chinese character takes two columns."""
    names = list(map(label, programs))
    width = min(max(map(cell_len, names)), NAME_COLUMN)
    return [name + " " * (width - cell_len(name)) for name in names]


def label(program: Program) -> str:
    """Its name, with its student's id."""
    number = f" ({program.student.id})" if program.student and program.student.id else ""
    return program.name.removesuffix(number) + number


@dataclass(frozen=True)
class PracticeGame:
    title: str
    seat: int
    played: FinishedGame
    level: int = 0  # from the easiest

    @property
    def has_won(self) -> bool:
        return self.played.outcome.winner == self.seat

    @property
    def has_lost(self) -> bool:
        return self.played.outcome.winner not in (None, self.seat)

    def merit(self) -> tuple[int, ...]:
        """Lower is worse: a forfeit, then a loss to an easier level, by more, or sooner."""
        scores = self.played.scores
        lead = scores.pop(self.seat) - max(scores, default=0)
        if self.played.forfeit:
            return (-2,)
        if not scores:
            return 0, lead
        level = -self.level if self.has_won else self.level
        return self.has_won - self.has_lost, level, lead, self.played.moves


class Practice:
    """Every level gets the same seeds. The first forfeit ends it."""

    def __init__(self, program: Program, game: Game, options: Options, seed: int) -> None:
        self._program = program
        self._game = game
        self._terms = (game, options, seed)
        self._is_alone = game.rules_for(options).seats == 1
        self.worst: PracticeGame | None = None

    def play(self, games: int) -> Iterator[str]:
        """A line of results as each level is finished."""
        lines = self._alone(games) if self._is_alone else self._against_levels(games)
        for line in lines:
            if self.worst and self.worst.played.forfeit:
                return
            yield line

    def _against_levels(self, games: int) -> Iterator[str]:
        for place, (level, rival) in enumerate(self._game.levels.items()):
            results = [(one.has_won, one.has_lost) for one in self._series(games, rival, place)]
            won, lost = map(sum, zip(*results, strict=True))
            drew = f", drew {games - won - lost}" if won + lost < games else ""
            yield f"Against {f'{level} ({rival}):':22}won {won}{drew} and lost {lost}"

    def _alone(self, games: int) -> Iterator[str]:
        total = sum(one.played.scores[0] for one in self._series(games, "", 0))
        yield f"Mean scores over the same {counted(games, 'game')}:"
        yield _row("your bot", total / games)
        for level, name in self._game.levels.items():
            total = sum(
                play_in_turn(SimulatedController(name), name, "", *self._terms, number)[1].scores[0]
                for number in range(games)
            )
            yield _row(f"{level} ({name})", total / games)

    def _series(self, games: int, rival: str, level: int) -> Iterator[PracticeGame]:
        for number in range(games):
            player = ProgramController(self._program, number)
            seat, played = play_in_turn(player, YOUR_BOT, rival, *self._terms, number)
            title = f"game {number + 1}" + (f" against {rival}" if rival else "")
            one = PracticeGame(title, seat, played, level)
            self.worst = min(self.worst or one, one, key=PracticeGame.merit)
            yield one
            if played.forfeit:
                return


def _row(who: str, score: float) -> str:
    return f"  {who:22}{score:10,.1f}"
