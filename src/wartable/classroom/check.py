"""Tries a bot out, and tells its author what is wrong."""

from contextlib import suppress
from dataclasses import dataclass

from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import OUTSIDE, Game
from wartable.engine.match import Match
from wartable.engine.options import Options
from wartable.play.controllers import Controller, Forfeit, SimulatedController
from wartable.play.loop import FinishedGame, play_game
from wartable.programs.explanations import explained
from wartable.programs.player import ProgramController
from wartable.programs.program import Program
from wartable.programs.stack_traces import error_message, fatal_trace
from wartable.words import counted

YOUR_BOT = OUTSIDE + "Your bot"  # as a record names it


def play_in_turn(
    player: Controller, name: str, rival: str, game: Game, options: Options, seed: int, number: int
) -> tuple[int, FinishedGame]:
    """Plays one game of a series against a built-in bot. The player's seat rotates."""
    seats = range(game.rules_for(options).seats)
    seat = number % len(seats)
    players = {one: player if one == seat else SimulatedController(rival) for one in seats}
    recorded = [name if one == seat else rival for one in seats]
    match = Match(game, options, Seed.of(seed).game(number).number(), players=recorded)
    with suppress(BadInput):  # a game may want names that differ, or shorter ones
        match.assign_seats([one.removeprefix(OUTSIDE) for one in recorded], recorded)
    return seat, play_game(match, players)


@dataclass(frozen=True)
class CheckResult:
    program: Program
    result: str  # if it has no fault
    forfeit: Forfeit | None = None
    where: str = ""

    def report(self) -> str:
        if self.forfeit is None:
            return f"{self.program.name} {self.result}."
        return "\n".join([*filter(None, [self.where]), *explained(self.program.name, self.forfeit)])

    def line(self) -> str:
        """The report in one line, without the bot's name."""
        entry = f"{self.program.entry} " if self.program.entry else "It "
        if self.forfeit is None:
            return f"ok     {entry}{self.result}."
        error = error_message(fatal_trace(self.forfeit.reason, self.forfeit.stderr))
        error = error[:120].removesuffix(".")
        told = f"{self.forfeit.reason}: {error}" if error else self.forfeit.reason
        return f"FAULT  {entry}{printable(told)}."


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


def label(program: Program) -> str:
    """Its name, with its student's id."""
    number = f" ({program.student.id})" if program.student and program.student.id else ""
    return program.name.removesuffix(number) + number
