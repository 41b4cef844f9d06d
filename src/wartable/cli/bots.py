"""The commands for outside bots and their tournaments."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wartable.cli import flags
from wartable.cli.flags import app, with_flags
from wartable.engine.match import checked_seed
from wartable.engine.settings import Settings

if TYPE_CHECKING:
    from wartable.lab.crew import Crew
    from wartable.lab.variants import Base
    from wartable.outside.programs import Limits

bot = typer.Typer(help="Start a bot of your own, or check one.", no_args_is_help=True)
app.add_typer(bot, name="bot")


@app.command()
@with_flags(base=flags.base, crew=flags.crew)
def tournament(
    base: "Base",
    crew: "Crew",
    games: Annotated[
        int, typer.Option("--games", metavar="N", min=1, help="For each pairing, or lone player.")
    ] = 20,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Keep results here, and resume.")
    ] = None,
    as_json: flags.AsJson = False,
    as_csv: flags.AsCsv = False,
) -> None:
    """Rank the --players and every outside bot by a round robin."""
    from wartable.lab.output import Output
    from wartable.tournament.command import run

    run(base, games, crew, Output(as_json, as_csv, None), out)


@bot.command()
def new(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Where to write it.")
    ] = None,
    language: Annotated[
        str | None,
        typer.Option("--language", help="python, java or javascript; else by the file's ending."),
    ] = None,
) -> None:
    """Write a working bot to start from."""
    from wartable.outside.workshop import write_starter

    written = write_starter(file, language)
    print(f"Wrote {written}. Next: wartable bot check GAME {written}")


@bot.command()
@with_flags(settings=flags.settings, limits=flags.limits)
def check(
    settings: "Settings",
    limits: "Limits",
    command: Annotated[str, typer.Argument(metavar="BOT", help="A file, a folder or a command.")],
    games: flags.Games = 10,
    seed: flags.SeedText = "1",
) -> None:
    """Play a bot against `random`, and say exactly what is wrong with it, if anything."""
    from wartable.outside import programs, workshop

    program = programs.named("The bot", command, limits)
    is_sound, report = workshop.check(
        program, settings.game, settings.options(), checked_seed(seed), games
    )
    print(report.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    raise typer.Exit(0 if is_sound else 1)
