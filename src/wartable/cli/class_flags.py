"""The flags with which a teacher corrects a class."""

from pathlib import Path
from typing import Annotated

import typer

from wartable.engine.errors import BadInput, quoted
from wartable.submissions.corrections import Corrections


def corrections(
    entries: Annotated[
        list[str] | None,
        typer.Option(
            "--entry",
            metavar="NAME=FILE",
            help="Run this one of a student's files. NAME is their name or id in --bots. "
            "Repeat it for more students.",
        ),
    ] = None,
    replacements: Annotated[
        list[str] | None,
        typer.Option(
            "--replace",
            metavar="NAME=PATH",
            help="Use this file, folder or zip instead of all that a student handed in. "
            "Repeat it for more students.",
        ),
    ] = None,
    withdrawn: Annotated[
        list[str] | None,
        typer.Option(
            "--withdraw", metavar="NAME", help="Leave a student out. Repeat it for more students."
        ),
    ] = None,
) -> Corrections:
    paths = _by_name("--replace", replacements, "email/bot.py")
    return Corrections(
        _by_name("--entry", entries, "my_bot.py"),
        {name: Path(path).expanduser() for name, path in paths.items()},
        withdrawn or (),
    )


def _by_name(flag: str, given: list[str] | None, example: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for one in given or ():
        name, _, value = one.partition("=")
        if not (name and value):
            raise BadInput(f'{flag} needs a name and a file, as in: {flag} "Ann Lee={example}"')
        if values.setdefault(name, value) != value:
            raise BadInput(f"{flag} names {quoted(name)} twice. Give it once.")
    return values
