"""The commands that put a person at the table."""

import os
import sys
from contextlib import closing
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wartable.cli import flags
from wartable.cli.flags import app, with_flags
from wartable.engine.errors import BadInput, printable
from wartable.engine.playout import is_compiled
from wartable.engine.registry import open_game
from wartable.store.matches import MatchStore
from wartable.submissions.discovery import Program, as_recorded

if TYPE_CHECKING:
    from wartable.engine.match import Match
    from wartable.runs.variants import Baseline
    from wartable.terminal.replay import Commentary

RecordPath = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="The file of a saved game.")
]
ReplayPath = Annotated[
    Path | None,
    typer.Argument(
        metavar="[FILE]", help="The file of a saved game, or a tournament's --out folder."
    ),
]
GameNumber = Annotated[
    int | None,
    typer.Option(
        "--game", metavar="N", help="The number of a game in that tournament. The first is 0."
    ),
]
OutcomePath = Annotated[
    Path | None,
    typer.Option(
        "--outcome",
        metavar="FILE",
        help="Some games write their result to a file of their own. Write it to this file instead.",
    ),
]


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version, and whether it is compiled.")
    ] = False,
) -> None:
    if version:
        build = "compiled" if is_compiled() else "interpreted"
        print(f"wartable {metadata.version('wartable')} ({build})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from wartable.terminal.app import opened

        with opened(MatchStore()) as terminal:
            terminal.menu()


@app.command(epilog="Example: wartable play GAME --players human,expert")
@with_flags(base=flags.base)
def play(base: "Baseline", outcome: OutcomePath = None, data: flags.DataFolder = None) -> None:
    """Play a game in this terminal.

    Each player is `human` or the name of a bot. Wartable asks for anything that you leave out.
    Every move is saved, so you can quit and go on later with `wartable resume`.
    """
    from wartable.terminal.app import opened, with_usual_files
    from wartable.terminal.dialogue import SetUp

    set_up = SetUp(
        with_usual_files(base.settings), as_recorded(base.named_players(), base.programs)
    )
    if base.programs and not set_up.players:
        raise BadInput(
            "Add --players to say who plays against the bot, as in: --players human,NAME"
        )
    if set_up.players:
        base.settings.game.check_players(set_up.players, set_up.seats())
    with opened(MatchStore(data), outcome) as terminal:
        terminal.programs = base.programs
        terminal.play(set_up, base.seed)


@app.command()
@with_flags(_=flags.game_files, programs=flags.programs)
def resume(
    _: None,
    programs: dict[str, Program],
    file: RecordPath = None,
    outcome: OutcomePath = None,
    data: flags.DataFolder = None,
) -> None:
    """Continue a saved game.

    Without FILE, this continues the unfinished game that you played last.
    """
    from wartable.terminal.app import opened, to_resume
    from wartable.tournaments.public import for_visitors

    with closing(MatchStore(data)) as store:
        session = to_resume(store, file)
        with opened(store, outcome) as terminal:
            terminal.programs = programs | for_visitors(programs)  # as `serve` names them
            terminal.go_on(session)


@app.command()
@with_flags(_=flags.game_files)
def replay(
    _: None,
    file: ReplayPath = None,
    game: GameNumber = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Only check that the saved game is undamaged.")
    ] = False,
    data: flags.DataFolder = None,
) -> None:
    """Watch a saved game, one turn at a time.

    Without FILE, this shows the game that you finished last.
    """
    from wartable.terminal.app import opened
    from wartable.terminal.replay import verified

    with closing(MatchStore(data)) as store:
        match, commentary = _to_watch(store, file, game)
        if verify:
            print(verified(match))
            return
        with opened(store) as terminal:
            terminal.replay(match, commentary)


@app.command()
@with_flags(_=flags.game_files)
def review(
    _: None, file: ReplayPath = None, game: GameNumber = None, data: flags.DataFolder = None
) -> None:
    """Review a game: its result, its worst mistakes, and luck.

    Without FILE, this reviews the game that you finished last.
    """
    from wartable.terminal.replay import print_review

    with closing(MatchStore(data)) as store:
        print_review(_to_watch(store, file, game)[0])


def _to_watch(
    store: MatchStore, path: Path | None, number: int | None
) -> "tuple[Match, Commentary | None]":
    from wartable.terminal.app import to_replay
    from wartable.terminal.replay import Commentary

    if number is None:
        if path and os.path.isdir(path):  # noqa: PTH112 (it never raises)
            raise BadInput(
                f"{printable(str(path))} is a folder. For a game of a tournament, add --game N."
            )
        return to_replay(store, path), None
    if path is None:
        raise BadInput("--game needs a tournament's folder, as in: wartable replay DIR --game 7")
    from wartable.tournaments.results import SavedTournament

    kept = SavedTournament(path).game(number)
    opening = printable(f"Game {number}: {' against '.join(kept.result.players)}.")
    return kept.match, Commentary(opening, kept.printed, kept.forfeit)


@app.command(epilog="Example: wartable serve --open")
@with_flags(_=flags.game_files, programs=flags.programs)
def serve(
    _: None,
    programs: dict[str, Program],
    host: Annotated[
        str,
        typer.Option(
            "--host",
            metavar="H",
            help="Where to listen. With 0.0.0.0, other computers can connect.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            "--port",
            metavar="P",
            min=0,
            max=65535,
            help="The port to listen on. With 0, any free port is used.",
        ),
    ] = 8000,
    data: flags.DataFolder = None,
    open_page: Annotated[
        bool, typer.Option("--open", help="Open the page in your browser.")
    ] = False,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-host",
            metavar="NAME",
            help="Also answer to this host name, such as games.example.org.",
        ),
    ] = None,
    proxies: Annotated[
        list[str] | None,
        typer.Option(
            "--trust-proxy",
            metavar="ADDRESS",
            help="Trust a reverse proxy on another host. Give its address or its network.",
        ),
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(
            "--results",
            metavar="DIR",
            help="Show the tournament in this --out folder, at /results.",
        ),
    ] = None,
) -> None:
    """Start a web server, to play in a browser.

    Visitors can also play against any bot that you add with --bot or --bots.
    Press Ctrl-C to stop the server.
    """
    from wartable.programs.player import ProgramController
    from wartable.store.matches import rename_bots
    from wartable.tournaments.public import for_visitors, public_renames
    from wartable.web.server import run

    with closing(MatchStore(data)) as store:
        rename_bots(store.database, public_renames(programs))
    bots = {
        name: partial(ProgramController, program)
        for name, program in for_visitors(programs).items()
        if not program.problem
    }
    for program in programs.values():
        if program.problem:
            print(printable(f"{program.name} cannot play: it {program.problem}."), file=sys.stderr)
    tournament = None
    if results:
        from wartable.tournaments.results import SavedTournament
        from wartable.tournaments.site import routes

        tournament = partial(routes, SavedTournament(results))
    run(host, port, data, names or [], proxies or [], open_page, bots, tournament)


@app.command()
def rules(
    game: flags.GameName,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the page as Markdown.")
    ] = False,
    preset: Annotated[
        str | None, typer.Option("--preset", metavar="NAME", help="Show the rules of this preset.")
    ] = None,
) -> None:
    """Show a game's rules, options and players, and what a bot sees."""
    from wartable.terminal.reference import print_reference

    print_reference(open_game(game), markdown, preset)
