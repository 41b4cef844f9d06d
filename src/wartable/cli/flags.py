"""The arguments that several commands share."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from wartable.cli.class_flags import corrections
from wartable.config import text
from wartable.config.settings import Folder, Settings
from wartable.engine.errors import BadInput, printable
from wartable.engine.registry import all_games, open_game
from wartable.engine.seeds import checked_seed
from wartable.submissions import discovery
from wartable.submissions.corrections import Corrections, Entrants
from wartable.submissions.discovery import Limits, Program

if TYPE_CHECKING:
    from wartable.runs.pool import WorkerPool
    from wartable.runs.variants import Baseline

_FILES = "wartable.files"  # where the context keeps the paths given, by flag


class Commands(TyperGroup):
    """Refuses two slips that Typer would accept: a repeated flag, and a flag taken as a value."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _add_file_flags(command, rest, ctx.resilient_parsing)
        if command and not ctx.resilient_parsing:
            trial = typer.Context(command, ctx, resilient_parsing=True)
            values, _, given = command.make_parser(trial).parse_args(list(rest))
            for flag, times in Counter(given).items():
                if not isinstance(flag, TyperOption) or flag.multiple or flag.is_flag:
                    continue
                if str(values.get(flag.name or "")).startswith("--"):
                    raise BadInput(f"{flag.opts[0]} needs a value before the next flag.")
                if times > 1:
                    raise BadInput(
                        f"{flag.opts[0]} takes one value, but is given {times} times. Give it once."
                    )
        return name, command, rest


def _add_file_flags(command: Any, words: list[str], is_completing: bool) -> None:
    """Give a command that takes --set a flag for each file that some game declares."""
    taken = {flag: place for place, one in enumerate(command.params) for flag in one.opts}
    given = {word.partition("=")[0] for word in words if word.startswith("-")}
    # Loading every game slows the start, so it waits for a flag that the command lacks.
    if "--set" not in taken or (given <= taken.keys() and not is_completing):
        return
    kinds = {flag: kind for game in reversed(all_games()) for flag, kind in game.files.items()}
    for flag, kind in kinds.items():
        if f"--{flag}" not in taken:

            def keep(ctx: Any, _: object, given: Any, flag: str = flag) -> None:
                if given:
                    paths = [given] if isinstance(given, str) else given
                    ctx.meta.setdefault(_FILES, {})[flag] = paths

            option = TyperOption(
                param_decls=[f"--{flag}"],
                metavar="FILE",
                help=kind.help,
                multiple=kind.per_seat,
                expose_value=False,
                callback=keep,
            )
            command.params.insert(taken["--set"] + 1, option)


app = typer.Typer(
    cls=Commands,
    help="Play five turn-based games, write bots for them, and test how fair their rules are.\n\n"
    "Run wartable with no command to choose a game from a menu.",
    epilog="To read about one command, add --help to it, as in: wartable play --help",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="The game's name, or the .py file of your own game. "
        "Run wartable with no command to see the games.",
        autocompletion=lambda: [game.name for game in all_games()],
    ),
]
Players = Annotated[
    list[str] | None,
    typer.Option(
        "--players",
        metavar="A,B",
        help="The players' names, in order, with commas between. Repeat it to add more. "
        "`wartable rules GAME` lists the players.",
    ),
]
SeedText = Annotated[
    str | None,
    typer.Option(
        "--seed",
        metavar="N",
        help="A whole number from 0 to 2^64-1. The same seed gives the same dice.",
    ),
]
PresetName = Annotated[
    str | None,
    typer.Option(
        "--preset",
        metavar="NAME",
        help="Start from one of the game's ready-made sets of options. "
        "`wartable rules GAME` lists them.",
    ),
]
RulesPath = Annotated[
    Path | None,
    typer.Option(
        "--rules", metavar="FILE.toml", help="Read the game's options from this rules file."
    ),
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change one of the game's options. Repeat it to change more. "
        "`wartable rules GAME` lists the options.",
    ),
]
DataFolder = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="Keep the automatically saved games in this folder, and not in the usual one.",
    ),
]
BotsPaths = Annotated[
    list[Path] | None,
    typer.Option(
        "--bots",
        metavar="FOLDER",
        help="Use every bot in this folder or zip, such as an export from Moodle or Canvas. "
        "Repeat it to add more.",
    ),
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV instead of a table.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


Games = Annotated[
    int, typer.Option("--games", metavar="N", min=1, max=1 << 32, help="How many games to play.")
]
Workers = Annotated[
    int | None,
    typer.Option(
        "--workers",
        metavar="N",
        min=1,
        max=1024,
        help="How many processes play at once. The default is one for each core.",
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster",
        metavar="ADDRESS",
        help="Play on a Dask cluster. Give its scheduler's address. Needs the cluster extra.",
    ),
]

Command = Callable[..., Any]


def with_flags(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command whole groups of flags, which Typer cannot share by itself.

    Each group is a function of its flags, and its result is passed under the group's name.
    """

    def extend(command: Command) -> Command:
        shared = {name: signature(group).parameters for name, group in groups.items()}
        own = [one for name, one in signature(command).parameters.items() if name not in groups]

        @wraps(command)
        def run(**given: object) -> Any:
            built = {
                name: groups[name](**{flag: given.pop(flag) for flag in group})
                for name, group in shared.items()
            }
            return command(**built, **given)

        every = [one for group in shared.values() for one in group.values()] + own
        flat = [one.replace(kind=Parameter.KEYWORD_ONLY) for one in every]
        run.__dict__["__signature__"] = Signature(flat)
        run.__annotations__ = {one.name: one.annotation for one in flat}
        return run

    return extend


def settings(
    context: typer.Context,
    game: GameName,
    preset: PresetName = None,
    rules: RulesPath = None,
    changes: Changes = None,
) -> Settings:
    from wartable.runs.variants import key_and_value

    chosen = Settings(open_game(game), preset, text.read(rules) if rules else None, folder=Folder())
    seen: dict[str, str] = {}
    for key, value in map(key_and_value, changes or ()):
        if seen.setdefault(key.lower(), value) != value:
            raise BadInput(f"--set gives {printable(key)} two different values. Give it once.")
        chosen.changes[key] = value
    for flag, paths in context.meta.get(_FILES, {}).items():
        chosen.files[flag] = [text.read(Path(path)) for path in paths]
    return chosen


def game_files(
    paths: Annotated[
        list[Path] | None,
        typer.Option(
            "--game-file",
            metavar="FILE.py",
            help="Also use the game that this file defines. Repeat it to add more.",
        ),
    ] = None,
) -> None:
    for path in paths or ():
        open_game(path)


def finite(number: float) -> float:
    """For a flag that takes a fraction. A range lets `nan` through, and an open one `inf`."""
    if not math.isfinite(number):
        raise typer.BadParameter(
            f"{number} cannot be used here. Give an ordinary number, such as 2.5."
        )
    return number


def limits(
    start_timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            min=0.01,
            callback=finite,
            help="How long an outside bot may take to start.",
        ),
    ] = Limits.start_seconds,
    move_timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            min=0.01,
            callback=finite,
            help="How long an outside bot may take for one move.",
        ),
    ] = Limits.move_seconds,
    memory: Annotated[
        int,
        typer.Option(
            metavar="MB",
            min=1,
            help="How much memory an outside bot may use, with any processes it starts.",
        ),
    ] = Limits.megabytes,
    no_sandbox: Annotated[
        bool,
        typer.Option(
            "--no-sandbox",
            help="Let outside bots use your files and the network, like any program that you run.",
        ),
    ] = False,
) -> Limits:
    return Limits(start_timeout, move_timeout, memory, sandbox=not no_sandbox)


@with_flags(limits=limits, corrections=corrections)
def entrants(
    limits: Limits,
    corrections: Corrections,
    commands: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="NAME=COMMAND",
            help="Add an outside bot (one that is not built in) as a player called NAME. "
            "COMMAND is its file, its folder, its zip or a command that runs it. "
            "Repeat it to add more.",
        ),
    ] = None,
    folders: BotsPaths = None,
) -> Entrants:
    if commands or folders:
        from wartable.programs import janitor

        janitor.own_prefix()  # before any worker starts, so that this process clears up after all
    return discovery.entrants(commands or (), folders or (), limits, corrections)


@with_flags(entrants=entrants)
def programs(entrants: Entrants) -> dict[str, Program]:
    return entrants.checked()


@with_flags(settings=settings, entrants=entrants)
def base(
    settings: Settings, entrants: Entrants, players: Players = None, seed: SeedText = None
) -> "Baseline":
    entrants.checked()
    return baseline(settings, entrants, players, seed)


def baseline(
    settings: Settings, entrants: Entrants, players: Players = None, seed: SeedText = None
) -> "Baseline":
    """Unlike `base`, this lets --withdraw name a student who is no longer in the class."""
    from wartable.runs.variants import Baseline, player_list

    named = [player for some in players or () for player in player_list(some)]
    found = Baseline(settings, named, checked_seed(seed), seed is not None, entrants.by_name())
    return replace(found, withdrawn=(*entrants.withdrawn, *entrants.absent))


def pool(workers: Workers = None, cluster: Cluster = None) -> "WorkerPool":
    from wartable.runs.pool import WorkerPool

    return WorkerPool(workers, cluster)
