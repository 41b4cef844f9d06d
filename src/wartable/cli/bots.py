"""The commands for outside bots and their tournaments."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wartable.cli import class_flags, flags
from wartable.cli.flags import app, with_flags
from wartable.config.settings import Settings
from wartable.engine.errors import BadInput, printable
from wartable.engine.game_file import as_typed
from wartable.engine.registry import all_games, open_game
from wartable.engine.seeds import checked_seed

if TYPE_CHECKING:
    from wartable.classroom.climb import Climb
    from wartable.classroom.goals import GoalGame
    from wartable.engine.options import Options
    from wartable.programs.program import Limits, Program
    from wartable.runs.pool import WorkerPool
    from wartable.submissions.corrections import Corrections, Entrants

Debug = Annotated[
    bool,
    typer.Option(
        "--debug", help="Open Python's debugger when the bot reaches breakpoint() or has an error."
    ),
]

bot = typer.Typer(
    help="Create, check or try out a bot of your own.", no_args_is_help=True, cls=flags.Commands
)
app.add_typer(bot, name="bot")


@app.command(epilog="Example: wartable tournament GAME --bots export.zip --out results")
@with_flags(settings=flags.settings, entrants=flags.entrants, pool=flags.pool)
def tournament(
    settings: "Settings",
    entrants: "Entrants",
    pool: "WorkerPool",
    players: flags.Players = None,
    seed: flags.SeedText = None,
    games: Annotated[
        int,
        typer.Option(
            "--games",
            metavar="N",
            min=1,
            help="How many games each pair plays. In a one-player game, how many each bot plays.",
        ),
    ] = 20,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="DIR",
            help="Save the results in this folder. Repeat the command to continue a tournament "
            "that was stopped, or to add late bots.",
        ),
    ] = None,
    feedback: Annotated[
        bool,
        typer.Option(
            "--feedback", help="Write a page of feedback for each bot's author. Needs --out."
        ),
    ] = False,
    hide_names: Annotated[
        bool,
        typer.Option("--hide-names", help="Leave the other students' names out of the feedback."),
    ] = False,
    as_json: flags.AsJson = False,
    as_csv: flags.AsCsv = False,
) -> None:
    """Play bots against each other, and rank them.

    Every bot plays every other. Add built-in bots with --players, and other bots with --bot
    or --bots.
    """
    from wartable.cli.tournament import run
    from wartable.runs.report import Output
    from wartable.tournaments.folder import ResultsFolder

    old = ResultsFolder(out).terms() if out and entrants.absent else None
    entrants.checked([*old.players, *(one.id for one in old.students.values())] if old else ())
    base = flags.baseline(settings, entrants, players, seed)
    run(base, games, pool, Output(as_json, as_csv, None), out, feedback, hide_names)


@bot.command(epilog="Example: wartable bot new mine.py --game GAME")
def new(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="The file to create, such as mine.py, mine.js or Mine.java."
        ),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(
            "--language",
            metavar="NAME",
            help="python, java or javascript. By default, the ending of FILE decides.",
        ),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="Include a simple strategy for this game."),
    ] = None,
) -> None:
    """Create a working bot, for you to improve."""
    from wartable.classroom.starter import write_starter

    by_file = (one for one in all_games() if file and one.name == file.stem.lower())
    chosen = open_game(game) if game else next(by_file, None)
    path = write_starter(file, language, chosen)
    written = printable(str(path))
    if path.suffix == ".java":
        _say("The folder wartable, beside your bot, is for your editor. You need not hand it in.")
    command = f"try {as_typed(chosen)}" if chosen else "check GAME"
    _say(f"Wrote {written}. Next: wartable bot {command} {written}")


@bot.command(epilog="Example: wartable bot check GAME mine.py")
@with_flags(settings=flags.settings, limits=flags.limits, corrections=class_flags.corrections)
def check(
    settings: "Settings",
    limits: "Limits",
    corrections: "Corrections",
    command: Annotated[
        str | None,
        typer.Argument(
            metavar="BOT",
            help="The bot's file, folder, zip or command. Or a folder or zip with many bots.",
        ),
    ] = None,
    folders: flags.BotsPaths = None,
    games: flags.Games = 10,
    seed: flags.SeedText = "1",
    debug: Debug = False,
    as_json: flags.AsJson = False,
) -> None:
    """Check that a bot plays without errors.

    One bot plays against `random` by the same rules as in `bot try`, and any error is explained.
    The bots of a whole class play by the same rules as in `tournament`, and each gets a line.
    """
    from wartable.classroom import practice
    from wartable.classroom.rubric import load_rubric
    from wartable.submissions import discovery, roster

    options, number = settings.options(), checked_seed(seed)
    if (command is None) == (not folders):
        raise BadInput(
            "Give either one bot or --bots FOLDER, as in: wartable bot check GAME bot.py"
        )
    if command is not None and not roster.is_class(Path(command)):
        if corrections.entries or corrections.replacements or corrections.withdrawn:
            raise BadInput("--entry, --replace and --withdraw are for a class. Give it to --bots.")
        program = _one_bot("The bot", command, limits, debug, as_json)
        own = _chosen_rules(settings) or load_rubric(settings.game).options
        if own != options:
            note = "This uses the rules of the goals. For the usual rules, add --preset standard."
            print(note, file=sys.stderr)
        checked = practice.check(program, settings.game, own, number, games)
        _say(practice.as_json(settings.game, [checked]) if as_json else checked.report())
        raise typer.Exit(1 if checked.forfeit else 0)
    if debug:
        raise BadInput("--debug works with one bot at a time. Give that bot's file or folder.")
    classes = folders or [Path(command or "")]
    programs = list(discovery.entrants((), classes, limits, corrections).checked().values())
    results = []
    for program, label in zip(programs, practice.labels(programs), strict=True):
        results.append(practice.check(program, settings.game, options, number, games))
        if not as_json:
            _say(f"{label}  {results[-1].line()}")
    if as_json:
        _say(practice.as_json(settings.game, results))
    faults = sum(one.forfeit is not None for one in results)
    print(f"{len(programs) - faults} of {len(programs)} played without a fault.", file=sys.stderr)
    if any(program.other_entries for program in programs):
        print('To run another of a student\'s files, add --entry "NAME=FILE".', file=sys.stderr)
    raise typer.Exit(1 if faults else 0)


@bot.command("try", epilog="Example: wartable bot try GAME mine.py")
@with_flags(settings=flags.settings, limits=flags.limits)
def try_out(
    settings: "Settings",
    limits: "Limits",
    command: Annotated[
        str, typer.Argument(metavar="BOT", help="The bot's file, folder, zip or command.")
    ],
    games: Annotated[
        int,
        typer.Option(
            "--games",
            metavar="N",
            min=1,
            max=1 << 32,
            help="The most games to play for each goal. Fewer are played once the result is clear.",
        ),
    ] = 100,
    rubric_file: Annotated[
        Path | None,
        typer.Option("--rubric", metavar="FILE", help="Use your teacher's rules and goals."),
    ] = None,
    seed: flags.SeedText = "1",
    debug: Debug = False,
    record: Annotated[
        Path | None,
        typer.Option("--record", metavar="FILE", help="Save the worst game to this file."),
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """See the mark that a bot is heading for, and watch its worst game.

    The bot plays for the same goals as in `wartable grade`, and by the same rules. You may choose
    other rules for practice, but then there is no mark.
    """
    from wartable.classroom import practice
    from wartable.classroom.climb import Climb
    from wartable.classroom.rubric import load_rubric
    from wartable.engine.outputs import RECORD
    from wartable.engine.saves import dumps
    from wartable.programs.explanations import explained
    from wartable.programs.player import ProgramController
    from wartable.runs.report import check_writable, write

    check_writable(record, RECORD)
    record = record and record.absolute()  # a debugged bot changes the working folder
    game, number = settings.game, checked_seed(seed)
    rubric = load_rubric(game, rubric_file)
    options = _chosen_rules(settings)
    program = _one_bot("Your bot", command, limits, debug, as_json)
    for line in () if as_json else practice.which_file(program):
        _say(line)
    climb = Climb(partial(ProgramController, program), game, rubric, number, games, options)
    worst = _worst_game(climb, is_told=not as_json, is_counted=not debug and sys.stderr.isatty())
    played, report = worst.played, climb.report()
    if record:
        write(record, dumps(played.match), RECORD)
    if as_json:
        forfeit = practice.forfeit_data("Your bot", played.forfeit)
        _say(json.dumps(report | {"file": program.entry, "forfeit": forfeit}, indent=2))
    else:
        told = list(explained("Your bot", played.forfeit)) if played.forfeit else []
        closing = [*practice.closing_lines(report), f"\nIts worst result was {worst.title}.", *told]
        _say("\n".join(closing).removeprefix("" if climb.finished else "\n"))
        if played.moves:
            _watch(worst, "".join(told[:1]))
    raise typer.Exit(1 if played.forfeit else 0)


def _chosen_rules(settings: "Settings") -> "Options | None":
    has_rules = settings.preset or settings.rules or settings.changes or settings.files
    return settings.options() if has_rules else None


def _worst_game(climb: "Climb", is_told: bool, is_counted: bool) -> "GoalGame":
    """Plays the climb, and tells each goal's verdict as soon as it has one."""
    from wartable.classroom.practice import goal_lines, merit

    worst, told = None, 0
    for one in climb.play():
        worst = min(worst or one, one, key=lambda played: merit(played, climb.rubric))
        is_between_goals = len(climb.finished) > told or climb.stopped
        if is_counted:
            count = "" if is_between_goals else f"Goal {told + 1}, game {one.number}"
            print(f"\r{count:20}\r", end="", file=sys.stderr, flush=True)
        if is_told and len(climb.finished) > told:
            _say(goal_lines(climb.goals()[told]))
        told = len(climb.finished)
    assert worst
    return worst


def _one_bot(name: str, command: str, limits: "Limits", debug: bool, as_json: bool) -> "Program":
    from wartable.submissions.discovery import named

    if debug and as_json:
        raise BadInput("The debugger writes to the screen, so give --debug or --json, not both.")
    program = named(name, command, limits)
    if not debug:
        return program
    from wartable.programs.debugging import debugged

    return debugged(program)


def _watch(worst: "GoalGame", closing: str) -> None:
    from wartable.store.matches import MatchStore
    from wartable.terminal.app import opened
    from wartable.terminal.replay import Commentary

    played, opening = worst.played, ""
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        opening = f"Your bot's worst result: {worst.title}."
        try:  # the replay takes the whole screen, and would hide the results
            input("\nPress Enter to watch that game, or Ctrl-C to stop. ")
        except (EOFError, KeyboardInterrupt):
            print()
            return
    with opened(MatchStore(None)) as terminal:
        terminal.replay(played.match, Commentary(opening, played.printed, closing))


def _say(text: str) -> None:
    print(text, flush=True)
