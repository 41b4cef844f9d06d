"""Tries a bot out for its author: checks it for faults, and tells how it did at the goals."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from wartable.classroom.goals import LOOKS, GoalGame
from wartable.classroom.rubric import Rubric
from wartable.engine.errors import printable
from wartable.engine.game import Game
from wartable.engine.options import Options
from wartable.play.controllers import Forfeit
from wartable.play.loop import YOUR_BOT, play_in_turn
from wartable.programs.explanations import error_message, explained, fatal_trace
from wartable.programs.player import ProgramController
from wartable.programs.program import Program
from wartable.words import counted, listed

NAME_COLUMN = 40  # at most, in a class's check
OTHERS_SHOWN = 5
ZEROS = {
    "forfeited": "it forfeited",
    "capped": "it had not finished when the turns ran out",
    "died": "it died",
    "lost": "it lost",
    "finished": "it finished with nothing",
}
STOPS = {
    "forfeited": "The run stopped at a forfeit. Fix that first.",
    "capped": "The run stopped, because most games never ended. Does your bot repeat its moves?",
}


@dataclass(frozen=True)
class CheckResult:
    program: Program
    result: str  # if it has no fault
    forfeit: Forfeit | None = None
    where: str = ""
    games: int = 0  # with the one that it forfeited

    def data(self) -> dict[str, Any]:
        program = self.program
        return {
            "name": program.name,
            "id": program.student.id if program.student else "",
            "file": program.entry,
            "other_files": list(program.other_entries),
            "games": self.games,
            "forfeit": forfeit_data(program.name, self.forfeit),
        }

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


def as_json(game: Game, results: Sequence[CheckResult]) -> str:
    return json.dumps({"game": game.name, "bots": [one.data() for one in results]}, indent=2)


def forfeit_data(name: str, forfeit: Forfeit | None) -> dict[str, str] | None:
    if forfeit is None:
        return None
    return {"reason": forfeit.reason, "explanation": "\n".join(explained(name, forfeit))}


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
            where = where if program.command else ""
            return CheckResult(program, "", played.forfeit, where, number + 1)
        wins, score = wins + (seat in played.outcome.winners), score + played.scores[seat]
    is_alone = game.rules_for(options).seats == 1
    result = (
        f"scored {score / games:z,.1f} on average" if is_alone else f"won {wins} against random"
    )
    many = counted(games, "game")
    told = f"played {many} of {game.title} without a fault, and {result}"
    return CheckResult(program, told, games=games)


def labels(programs: Sequence[Program]) -> list[str]:
    """Padded to one width in a terminal, where a Chinese character takes two columns."""
    names = list(map(_label, programs))
    width = min(max(map(cell_len, names)), NAME_COLUMN)
    return [name + " " * (width - cell_len(name)) for name in names]


def _label(program: Program) -> str:
    """Its name, with its student's id."""
    number = f" ({program.student.id})" if program.student and program.student.id else ""
    return program.name.removesuffix(number) + number


def merit(one: GoalGame, rubric: Rubric) -> tuple[int, ...]:
    """Lower is worse: a forfeit, then a loss at an earlier goal, by more, or sooner."""
    if one.played.forfeit:
        return (-2,)
    scores = one.played.scores
    lead = scores.pop(one.seat) - max(scores, default=0)
    if not scores:
        return 0, lead
    place = rubric.goals.index(one.attempt.goal)
    result = 1 if one.has_won else -1 if one.played.outcome.winners else 0
    return result, -place if one.has_won else place, lead, one.played.moves


def goal_lines(goal: dict[str, Any]) -> str:
    """One of the `goals` of a climb's report."""
    verdict = ("met" if goal["met"] else "missed") + "?" * goal["borderline"]
    points = f"{goal['points']} of {counted(goal['out_of'], 'point')}"
    return f"{verdict:8}{goal['name']} ({points})\n{'':8}{goal['requirement']}. {goal['result']}."


def closing_lines(report: dict[str, Any]) -> Iterator[str]:
    """What follows the goals: the scores, the mark and the next thing to do."""
    if scores := report["scores"]:
        yield f"\nMean scores over the same {counted(scores['games'], 'game')}:"
        yield _row("your bot", scores["mean"])
        for one in scores["levels"]:
            yield _row(f"{one['level']} ({one['player']})", one["mean"])
    for reason, games in report["zeros"].items():
        yield f"It scored 0 in {games} of {counted(report['games'], 'game')}: {ZEROS[reason]}."
    yield ""
    unsure = [goal for goal in report["goals"] if goal["borderline"]]
    if unsure:
        more = any(goal["games"] < LOOKS[-1] for goal in unsure)
        advice = f" To play as many games as grading does, add --games {LOOKS[-1]}." * more
        yield f"? means that other games might give the other verdict.{advice}"
    if report["mark"] is not None:
        yield f"Your bot is heading for a mark of {report['mark']} out of {report['out_of']}."
    elif not report["rubric_rules"]:
        yield "These are not the rubric's rules, so there is no mark."
    if report["stopped"]:
        yield STOPS[report["stopped"]]
    for goal in report["goals"]:
        if goal["name"] == report["next_goal"]:
            told = f"Next goal: {goal['name']}. {goal['hint']}".strip()
            yield from map(printable, told.expandtabs().splitlines())


def _row(who: str, score: float) -> str:
    return f"  {who:22}{score:10,.1f}"
