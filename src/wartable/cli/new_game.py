"""The command that starts a game of your own."""

import re
from importlib.metadata import entry_points
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from wartable.cli.flags import Commands, app
from wartable.engine.errors import BadInput, quoted

LONGEST_NAME = 30

# Each file of a package, and its template.
_PACKAGE = {
    "pyproject.toml": "pyproject.toml.txt",
    "$package/__init__.py": "game.py.txt",
    "$package/rules.md": "rules.md.txt",
    "test_$name.py": "test.py.txt",
}
_AFTER_FILE = """Wrote $file, a working game for you to change. Next:
  wartable play $file
  wartable simulate $file
  python $file    (this checks the game)"""
_AFTER_PACKAGE = """Wrote the folder $name. The game's code is in $name/$package/__init__.py. Next:
  pip install -e ./$name pytest
  wartable play $name
  pytest $name"""

game = typer.Typer(help="Create a game of your own.", no_args_is_help=True, cls=Commands)
app.add_typer(game, name="game")


@game.command()
def new(
    title: Annotated[
        str, typer.Argument(metavar="NAME", help='The name of the game, such as "Crazy Eights".')
    ],
    as_package: Annotated[
        bool,
        typer.Option(
            "--package", help="Create a folder that pip can install, instead of one file."
        ),
    ] = False,
) -> None:
    """Create one file with a working game in it, for you to change."""
    fields = _fields(title)

    def filled(template: str) -> str:
        text = files("wartable.cli").joinpath("starters", template).read_text("utf-8")
        return Template(text).substitute(fields)

    target = Path(fields["name" if as_package else "file"])
    try:
        if as_package:
            target.mkdir()
            for place, template in _PACKAGE.items():
                path = target / Template(place).substitute(fields)
                path.parent.mkdir(exist_ok=True)
                path.write_text(filled(template), "utf-8")
        else:
            with target.open("x", encoding="utf-8") as file:
                file.write(f"{filled('game.py.txt')}\n{filled('check.py.txt')}")
    except FileExistsError:
        raise BadInput(f"{target} already exists. Move it, or choose another name.") from None
    except OSError as error:
        raise BadInput(f"{target} was not written: {error.strerror}.") from None
    print(Template(_AFTER_PACKAGE if as_package else _AFTER_FILE).substitute(fields))


def _fields(title: str) -> dict[str, str]:
    if len(title) > LONGEST_NAME or not re.fullmatch(r"[A-Za-z][A-Za-z0-9 _-]*", title):
        raise BadInput(
            f"{quoted(title)} cannot be the name of a game. Start with a letter, and use up to "
            f"{LONGEST_NAME} English letters, digits, spaces and hyphens."
        )
    words = [word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", title)]
    name = "".join(words).lower()
    if name in entry_points(group="wartable.games").names:
        raise BadInput(f"A game named {name} is already installed. Choose another name.")
    # A game named `chess` or `random` must not hide another module.
    is_module = not Path(f"{name}.py").exists() and (found := find_spec(name)) and found.origin
    return {
        "name": name,
        "file": f"{name}_game.py" if is_module else f"{name}.py",
        "package": f"wartable_{name}",
        "title": " ".join(words),
        "Class": "".join(words),
    }
